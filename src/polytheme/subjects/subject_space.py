"""The subject space, in which statements are near if a coder would give them the same code.

The encoder puts "great food" near "great service". Here it is nearer to "the soup was cold".
Saved models depend on the weights and on `focus`.
"""

import json
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from safetensors import safe_open

from polytheme.arrays import Floats, group_max, group_sums, unit
from polytheme.language.analysis import Analysis
from polytheme.language.remarks import BACKGROUND, BOILERPLATE, GENERAL, NON_ANSWER, SUBJECT

_ASIDE = (0.45, 0.65)  # the shares of a text's words on subjects at which the rest stops counting


class Weights(NamedTuple):
    """All that `training/train_subjects.py` writes."""

    arrays: dict[str, Floats]
    catalogue: list[list[Any]]  # each subject's net, name, words and other names


@cache
def open_weights() -> Weights:
    """Return the weights that ship with the package."""
    with safe_open(Path(__file__).with_name("subjects.safetensors"), "np") as file:
        arrays = {name: file.get_tensor(name).astype(np.float32) for name in file.keys()}  # noqa: SIM118
        return Weights(arrays, json.loads(file.metadata()["catalogue"]))


def project(vectors: Floats) -> Floats:
    """Move unit vectors of the default encoder into the subject space."""
    matrix = open_weights().arrays["matrix"]
    return unit(vectors @ matrix[:-1] + matrix[-1])


def without_subject(analysis: Analysis) -> Floats:
    """Return statements x 2: how surely each is a general remark, and how surely background."""
    kinds, sizes = analysis.kinds, np.bincount(analysis.owner, minlength=len(analysis.texts))
    # "I was laid off" is background beside a complaint. In a text with no other point, it is it.
    points = kinds[:, [SUBJECT]] + kinds[:, [GENERAL]]
    elsewhere = group_max(points, np.arange(len(kinds)), sizes)[analysis.owner, 0]
    background = kinds[:, BACKGROUND] * elsewhere + kinds[:, BOILERPLATE]
    # So is "great hotel" in a text that is mostly about particular things.
    words = np.diff(analysis.words).ravel()
    on_subjects = np.bincount(analysis.owner, words * kinds[:, SUBJECT]) / np.bincount(
        analysis.owner, words
    ).clip(1)
    aside = np.interp(on_subjects, _ASIDE, (0, 1))[analysis.owner] * (sizes[analysis.owner] > 1)
    general = kinds[:, GENERAL] + kinds[:, NON_ANSWER]
    return np.stack([general * (1 - aside), background + general * aside], axis=1, dtype=np.float32)


def focus(analysis: Analysis) -> Analysis:
    """Move all vectors into the space. Those that have no subject are drawn away to two poles."""
    pulls, (general, background) = (
        np.square(without_subject(analysis)),
        open_weights().arrays["poles"],
    )
    vectors = unit(project(analysis.vectors) + pulls[:, :1] * general + pulls[:, 1:] * background)
    # A text is about its subjects, so its other statements count for less.
    weights = np.diff(analysis.words).ravel() * (1 + analysis.kinds[:, SUBJECT])
    texts = unit(group_sums(vectors, analysis.owner, weights, len(analysis.texts)))
    alone = np.bincount(analysis.owner)[analysis.owner] == 1
    texts[analysis.owner[alone]] = vectors[alone]
    return replace(analysis, vectors=vectors, text_vectors=texts)
