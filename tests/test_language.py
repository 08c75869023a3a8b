import textwrap

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from polytheme.choices import ASPECTS
from polytheme.encoding.bert import open_bert
from polytheme.encoding.encoder import open_encoder
from polytheme.language import parsed
from polytheme.language.analysis import analyse
from polytheme.language.lemmas import lemma
from polytheme.language.non_answers import is_non_answer
from polytheme.language.parser import decode_tree
from polytheme.language.phrases import find_phrases
from polytheme.language.sentences import MAX_BYTES, split_sentences
from polytheme.language.tree import Tree
from polytheme.progress import silent

PROSE = (
    "The driver left the parcel with a neighbour across the road and nobody told us about it "
    "until the following Tuesday, when she knocked on our door."
)


@pytest.mark.parametrize(
    ("joiner", "sentences"),
    [
        (" ", ["Some parts (e.g. the lid) broke.", "Dr. Lee paid 3.50 for item no. 4."]),
        ("", ["love it.", "battery dies"]),
        (" ", ["We moved to ASP.NET last year.", "See example.com for more."]),
        ("\n", ["cheaper tickets", "more trains", "cleaner seats"]),
        ("\r\n", ["1. Cheaper tickets for the people who travel every day", "2. More trains"]),
        ("\n", [textwrap.fill(PROSE, 60), "It was wet."]),
        ("", ["the economy//", "the war"]),
        ("", ["价格太高了。", "我不会再买！", "真的"]),
        (" ", ["هل الخدمة جيدة؟", "نعم"]),
    ],
)
def test_sentence_boundaries(joiner, sentences):
    text = joiner.join(sentences)
    assert [text[start:end] for start, end in split_sentences(text)] == sentences


PIECES = st.sampled_from([*".!?([\"'。/\n\r\t ", "...", "Dr. ", "word ", "A", "한" * 150, "1. "])
TEXTS = st.lists(PIECES | st.text(max_size=5), max_size=40).map("".join)


@given(TEXTS)
def test_sentences_are_ordered_slices_that_cover_every_character(text):
    spans = split_sentences(text)
    edges = [edge for span in spans for edge in span]
    assert edges == sorted(edges)
    pieces = [text[start:end] for start, end in spans]
    assert "".join("".join(pieces).split()) == "".join(text.split())
    assert all(piece == piece.strip() and 0 < len(piece.encode()) <= MAX_BYTES for piece in pieces)


@given(st.integers(0, 2**32), st.integers(2, 12))
def test_any_scores_decode_to_one_tree(seed, size):
    scores = np.random.default_rng(seed).normal(size=(size, size)) - 1e4 * np.eye(size)
    heads = decode_tree(scores)
    assert (heads[1:] == 0).sum() == 1
    nodes = np.arange(size)
    for _ in range(size):
        nodes = heads[nodes]
    assert not nodes.any()


def read(text):
    return analyse([text], open_encoder(None), silent)


def tree_of(text):
    return Tree(read(text).sentences[0], open_bert().tokenizer.knows)


def test_tags_heads_and_lemmas():
    tree = tree_of("The waiters didn't bring our drinks.")
    assert tree.forms == ["The", "waiters", "did", "n't", "bring", "our", "drinks", "."]
    assert tree.tags == ["DET", "NOUN", "AUX", "PART", "VERB", "PRON", "NOUN", "PUNCT"]
    assert tree.heads == [1, 4, 4, 4, -1, 6, 4, 4]
    assert tree.lemmas == ["the", "waiter", "do", "not", "bring", "our", "drink", "."]


@pytest.mark.parametrize(
    "pair",
    ["hoping hope", "stopped stop", "cancelled cancel", "called call", "tried try", "thought think",
     "changed change", "opened open", "agreed agree", "need need", "fixes fix", "used use"],
)  # fmt: skip
def test_verb_lemmas(pair):
    form, base = pair.split()
    assert lemma(form, "VERB", open_bert().tokenizer.knows) == base


@pytest.mark.parametrize(
    ("text", "statements"),
    [
        ("Good pasta but we waited an hour", ["Good pasta", "we waited an hour"]),
        ("When we arrived, the room was dirty.", ["When we arrived", "the room was dirty"]),
        ("Nice and friendly staff.", ["Nice and friendly staff."]),
        ("taxes, health care and the war", ["taxes", "health care", "the war"]),
        ("the economy// no", ["the economy//"]),
    ],
)  # fmt: skip
def test_statements(text, statements):
    assert [text[start:end] for start, end in read(text).span] == statements


@pytest.mark.parametrize(
    ("text", "aspects"),
    [
        ("Young people like running.", (["people"], ["young"], ["like", "run"])),
        ("The rooms were not clean.", (["room"], ["not clean"], [])),
        ("They never picked up the phone.", (["phone"], [], ["not pick up"])),
    ],
)
def test_aspects(text, aspects):
    tree = tree_of(text)
    terms = list(tree.terms(0, len(tree.forms)))
    assert tuple([t.lemma for t in terms if t.aspect == name] for name in ASPECTS) == aspects


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("The service was slow.", "service"),
        ("I worry about his lack of experience.", "lack of experience"),
        ("He raised taxes.", "raising taxes"),
        ("My card doesn't work.", "card not working"),
        ("MY TOP-UP FAILED", "top-up"),
    ],
)
def test_phrases(text, phrase):
    tree = tree_of(text)
    assert phrase in {found.text for found in find_phrases(tree, 0, len(tree.forms))}


def test_non_answers():
    declined = ["N/A", "No comment.", "I don’t know", "nothing really", "no, that's all", "?", "12"]
    answered = ["No wifi", "nothing worked", "I don't know where it is", "not good", "none came"]
    assert list(filter(is_non_answer, declined + answered)) == declined


@given(st.lists(st.integers(-(2**15), 2**15 - 1), max_size=2000))
def test_kept_numbers_come_back_without_loss(numbers):
    kept = parsed._compressed(np.array(numbers, np.int16).tobytes())
    assert parsed._decompressed(kept).tolist() == numbers
