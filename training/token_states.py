"""Encode labelled answers sentence by sentence, as the product reads them."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from studies import Stretch, Study

from polytheme.encoding.bert import open_bert
from polytheme.language.sentences import split_sentences


class Encoded(NamedTuple):
    study: Study
    states: np.ndarray  # tokens x the parser's layers and then the last one
    stretches: list[tuple[Stretch, np.ndarray]]  # each with a mask of its tokens


def encode(studies: Iterable[Study]) -> Iterator[Encoded]:
    """Yield each sentence that has a labelled stretch."""
    sentences = [
        (study, answer.text[start:end], start, inside)
        for study in studies
        for answer in study.answers
        for start, end in split_sentences(answer.text)
        if (inside := [s for s in answer.stretches if s.start < end and s.end > start])
    ]
    bert = open_bert()
    texts = [text for _, text, _, _ in sentences]
    ids = bert.tokenizer.ids(texts)
    token_starts = bert.tokenizer.starts(texts, ids)

    def joined(rows: list[int], last: np.ndarray, syntax: np.ndarray) -> Iterator:
        return zip(rows, np.concatenate([syntax, last], -1).astype(np.float16), strict=True)

    for batch in bert.run(ids, joined):
        for row, states in batch:
            study, _, offset, inside = sentences[row]
            # The special tokens at the two ends belong to no stretch.
            starts = offset + np.array([np.nan, *token_starts[row], np.nan])
            masks = [(s, (starts >= s.start) & (starts < s.end)) for s in inside]
            if masks := [(s, mask) for s, mask in masks if mask.any()]:
                yield Encoded(study, states, masks)
