"""Verb-argument structures, concepts, and their similarity against the plain formulas."""

import math
from itertools import combinations_with_replacement

import numpy as np
import pytest
from corpora import articles
from sklearn.feature_extraction.text import TfidfVectorizer

import polytheme as pt
from polytheme.concepts.counting import Term, count_concepts, read_concepts
from polytheme.concepts.pairs import all_pairs
from polytheme.encoding.bert import open_bert
from polytheme.language.analysis import parse_texts
from polytheme.language.structures import find_structures
from polytheme.language.tree import Tree

WORKED = (
    "Texas and Australia researchers have created industry-ready sheets of materials made from "
    "nanotubes that could lead to the development of artificial muscles."
)
TEXTS = [
    WORKED,
    "Artificial muscles lift heavy loads. Engineers tested the artificial muscles twice.",
    "Engineers built strong artificial muscles from nanotubes.",
    "Heavy loads",
    "",
    *articles(4)[0],
]


def structures(text):
    tree = Tree(parse_texts([text])[0][0], open_bert().tokenizer.knows)
    return {
        None if verb is None else tree.forms[verb]: {
            (role, " ".join(tree.forms[word] for word in words)) for role, _, words in arguments
        }
        for verb, arguments in find_structures(tree)
    }


@pytest.mark.parametrize(
    ("text", "verb", "arguments"),
    [
        (
            "The bill was signed by the mayor.",
            "signed",
            {("patient", "The bill"), ("agent", "by the mayor")},
        ),
        ("The book that I read sold well.", "read", {("patient", "The book"), ("agent", "I")}),
        ("We met a man who sells boats.", "sells", {("agent", "a man"), ("patient", "boats")}),
        ("They bought a table made from oak.", "made", {("patient", "a table")}),
        ("She persuaded him to leave.", "leave", {("agent", "him")}),
        ("She wants to stay.", "stay", {("agent", "She")}),
        ("They wash and dry the towels.", "wash", {("agent", "They"), ("patient", "the towels")}),
        ("They wash and dry the towels.", "dry", {("agent", "They"), ("patient", "the towels")}),
        ("The room was dirty.", "was", {("subject", "The room"), ("attribute", "dirty")}),
        ("Great food, slow service", None, {("topic", "Great food"), ("topic", "slow service")}),
    ],
)
def test_a_verb_gets_its_arguments_and_their_roles(text, verb, arguments):
    assert arguments <= structures(text)[verb]


def test_the_worked_example():
    assert [*structures(WORKED)] == ["created", "made", "lead"]
    (concepts,) = read_concepts([WORKED])
    expected = {"researcher": 1, "create": 1, "sheet": 1, "material": 2, "nanotube": 3, "lead": 3}
    expected["development artificial muscle"] = 3
    assert {concept: concepts[concept].ctf for concept in expected} == expected
    assert {counts.tf for counts in concepts.values()} == {1}


def test_a_documents_ctf_is_the_mean_over_the_sentences_that_have_the_concept():
    held, other = [Term((0,), ("tube",))], [Term((0,), ("sheet",))]
    assert count_concepts([[held] * 5, [held] * 3, [other]])["tube"][:2] == (2, 4)


def plain_similarity(documents, first, second, idf):
    def weight(document, concept):
        tf = document[concept].tf / math.hypot(*(counts.tf for counts in document.values()))
        ctf = document[concept].ctf / math.hypot(*(counts.ctf for counts in document.values()))
        return (tf + ctf) * idf(len(documents), sum(concept in other for other in documents))

    total = 0
    for a in first:
        for b in second:
            short, long = sorted([a, b], key=len)
            if a == b or (" " in short and f" {short} " in f" {long} "):
                length = len(long.split())
                ratio = min(max(length / first[a].span, length / second[b].span), 1)
                total += ratio * weight(first, a) * weight(second, b)
    return total


IDF = {
    "smooth": lambda n, df: 1 + math.log((1 + n) / (1 + df)),
    "paper": lambda n, df: math.log(n / df),
}


@pytest.mark.parametrize("form", IDF)
def test_the_index_and_all_pairs_follow_the_formulas(form):
    documents, index = list(read_concepts(TEXTS)), pt.ConceptIndex(similarity="concepts", idf=form)
    index.extend(TEXTS, range(len(TEXTS)))
    matrix = all_pairs(documents, "concepts")
    for i, j in combinations_with_replacement(range(len(TEXTS)), 2):
        expected = plain_similarity(documents, documents[i], documents[j], IDF[form])
        assert index.similarity(i, j) == index.similarity(j, i) == pytest.approx(expected)
        assert form == "paper" or matrix[i, j] == pytest.approx(expected) == matrix[j, i]
    assert index.similarity(0, 1) > 0 == index.similarity(0, 4)


def test_the_baseline_is_tf_idf_with_cosine():
    documents = list(read_concepts(TEXTS))
    words = [
        [w for w, counts in d.items() if " " not in w for _ in range(counts.tf)] for d in documents
    ]
    table = TfidfVectorizer(analyzer=list).fit_transform(words)
    assert np.allclose(all_pairs(documents, "tfidf"), (table @ table.T).toarray())
