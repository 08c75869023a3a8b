"""The texts whose themes a user has set, which overrules any score."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from polytheme.arrays import Floats
from polytheme.model.coding import Coding
from polytheme.model.layers import Layer, with_columns


class Correction(NamedTuple):
    """The clusters that a user gave a text, and those that they denied it."""

    given: tuple[int, ...]
    denied: tuple[int, ...]


def text_key(text: str) -> str:
    """Return the hash by which a model knows a corrected text, whatever its spacing."""
    plain = " ".join(text.split()).encode(errors="replace")
    return hashlib.blake2b(plain, digest_size=12).hexdigest()


def overrule(
    coding: Coding,
    texts: Sequence[str],
    corrections: Mapping[str, Correction],
    layers: Sequence[Layer],
    threshold: float,
) -> Coding:
    """Give the corrected ones among some texts the clusters that the user set."""
    found = ((row, corrections.get(text_key(text))) for row, text in enumerate(texts))
    corrected = {row: correction for row, correction in found if correction}
    if not corrected:
        return coding
    memberships, evidence = coding.texts.tolil(), coding.evidence.tolil()
    unexplained = csr_array((len(corrected), coding.texts.shape[1])).tolil()
    spans = []
    for n, (row, correction) in enumerate(corrected.items()):
        memberships[[row]] = after = _enforce(correction, memberships[[row]].toarray()[0], layers)
        rows = slice(*np.searchsorted(coding.owners, [row, row + 1]))
        evidence[rows] = shown = evidence[rows].toarray() * (after >= threshold)
        # Where no statement shows a theme that the user gave, the whole text is the evidence.
        unexplained[[n]] = after * (after >= threshold) * ~shown.any(axis=0)
        spans.append((len(texts[row]) - len(texts[row].lstrip()), len(texts[row].rstrip())))
    needed = np.flatnonzero(unexplained.tocsr().sum(axis=1))
    coding = replace(coding, texts=memberships.tocsr(), evidence=evidence.tocsr())
    owners = np.array([*corrected])[needed]
    return coding.with_spans(unexplained.tocsr()[needed], owners, np.array(spans)[needed])


def _enforce(correction: Correction, memberships: Floats, layers: Sequence[Layer]) -> Floats:
    memberships[list(correction.denied)] = 0
    memberships[list(correction.given)] = 1
    for layer, added in with_columns(layers):
        if added.start > max((*correction.given, *correction.denied)):
            layer.carry_correction(memberships, added)
    return memberships
