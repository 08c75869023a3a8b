"""Read a CoNLL-U treebank, rewrite it as people type, and score a parser on it.

Score the shipped parser: python training/treebank.py DATA/ewt_test.conllu
"""

import sys
from bisect import bisect_left
from dataclasses import dataclass, replace
from pathlib import Path

from polytheme.encoding.bert import Bert, open_bert
from polytheme.encoding.published import MINILM, STUDENT
from polytheme.language.parser import RELATIONS, TAGS, Marked, Parser, mark_words, open_parser


@dataclass(frozen=True)
class Word:
    form: str
    space: bool
    tag: str
    head: int  # -1 for the root
    relation: str


Sentence = list[Word]


def read(path: Path) -> list[Sentence]:
    sentences = []
    for block in path.read_text(encoding="utf-8").strip().split("\n\n"):
        words, joined_to, joined_space = [], 0, True
        for cells in (line.split("\t") for line in block.splitlines() if line[0] != "#"):
            space = "SpaceAfter=No" not in cells[9]
            if "-" in cells[0]:
                joined_to, joined_space = int(cells[0].split("-")[1]), space
            elif "." not in cells[0]:
                if int(cells[0]) <= joined_to:
                    space = int(cells[0]) == joined_to and joined_space
                relation = cells[7] if cells[7] in RELATIONS else cells[7].split(":")[0]
                words.append(Word(cells[1], space, cells[3], int(cells[6]) - 1, relation))
        sentences.append(words)
    return sentences


def lower(sentence: Sentence) -> Sentence:
    return [replace(word, form=word.form.lower()) for word in sentence]


def upper(sentence: Sentence) -> Sentence:
    return [replace(word, form=word.form.upper()) for word in sentence]


def unpunctuated(sentence: Sentence) -> Sentence:
    """Drop the punctuation marks that nothing depends on."""
    heads = {word.head for word in sentence}
    kept = [n for n, word in enumerate(sentence) if word.tag != "PUNCT" or n in heads]
    place = {old: new for new, old in enumerate(kept)} | {-1: -1}
    return [
        replace(w, head=place[w.head], space=w.space or n + 1 not in place)
        for n in kept
        for w in [sentence[n]]
    ]


def run_on(first: Sentence, second: Sentence) -> Sentence:
    """Join two sentences into one, as in an answer typed without stops."""
    root = next(n for n, word in enumerate(first) if word.head < 0)
    moved = [
        replace(word, head=root, relation="parataxis")
        if word.head < 0
        else replace(word, head=word.head + len(first))
        for word in second
    ]
    return [*first[:-1], replace(first[-1], space=True), *moved]


def spell(sentence: Sentence) -> tuple[str, list[tuple[int, int]]]:
    """Return the sentence's text and its words' offsets."""
    text, spans = "", []
    for word in sentence:
        spans.append((len(text), len(text) + len(word.form)))
        text += word.form + " " * word.space
    return text, spans


def tokenize(sentences: list[Sentence]) -> tuple[list[list[int]], list[Marked], list[list[int]]]:
    """Return token ids, marked words, and which gold word each marked one is."""
    spelt = [spell(sentence) for sentence in sentences]
    tokenizer, texts = open_bert().tokenizer, [text for text, _ in spelt]
    ids = tokenizer.ids(texts)
    starts = tokenizer.starts(texts, ids)
    marks = [mark_words(*words, its) for words, its in zip(spelt, starts, strict=True)]
    gold = [
        [bisect_left(spans, (start, 0)) for start, _ in marked.spans]
        for (_, spans), marked in zip(spelt, marks, strict=True)
    ]
    return ids, marks, gold


def score(bert: Bert, parser: Parser, sentences: list[Sentence]) -> str:
    """Score with gold tokens and universal relations. A word with no token counts as an error."""
    sentences = [sentence for sentence in sentences if sentence]
    ids, marks, gold = tokenize(sentences)
    tagged = attached = labelled = 0
    for rows, tables in bert.run(
        ids, lambda rows, _, states: (rows, parser.parse(states, [marks[r] for r in rows]))
    ):
        for row, table in zip(rows, tables, strict=True):
            places = [*gold[row], -1]
            for n, (tag, head, relation) in zip(gold[row], table, strict=True):
                word = sentences[row][n]
                same = RELATIONS[relation].split(":")[0] == word.relation.split(":")[0]
                tagged += TAGS[tag] == word.tag
                attached += places[head] == word.head
                labelled += places[head] == word.head and same
    total = sum(map(len, sentences)) / 100
    return f"UPOS {tagged / total:.2f}  UAS {attached / total:.2f}  LAS {labelled / total:.2f}"


def report(bert: Bert, parser: Parser, path: Path) -> None:
    sentences = read(path)
    for name, change in {
        "as written": list,
        "lower-cased": lower,
        "unpunctuated": unpunctuated,
        "both": lambda sentence: lower(unpunctuated(sentence)),
        "upper-cased": upper,
    }.items():
        print(f"{name:14}{score(bert, parser, [change(sentence) for sentence in sentences])}")


if __name__ == "__main__":
    for source in (MINILM, STUDENT):
        print("the student" if source.is_student else "MiniLM")
        report(open_bert(source), open_parser(source.is_student), Path(sys.argv[1]))
