"""All that only the files of earlier releases need: three kinds of layer, and their headers."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from polytheme.arrays import Bools, Floats
from polytheme.clustering.scorer import soft_step
from polytheme.model.corrected import text_key
from polytheme.model.layers import Layer, Scores

Values = dict[str, Any]


class Beyond(Layer):
    """Adds clusters for the statements that the earlier ones, a user's codes, do not cover."""

    kind = "beyond"

    def _adjust(self, below: Scores, memberships: Floats, fit: Floats) -> tuple[Floats, Floats]:
        covered = below.memberships[:, self.columns].max(axis=1, keepdims=True, initial=0)
        return memberships * (1 - covered), fit


class Within(Layer):
    """Adds the parts of a theme that was split. They share out the whole theme's membership."""

    kind = "within"

    @property
    def is_consistent(self) -> bool:
        return bool(self.columns and self.width)

    def _adjust(self, below: Scores, memberships: Floats, fit: Floats) -> tuple[Floats, Floats]:
        whole, fits = below.memberships[:, self.columns], below.fits[:, self.columns]
        part = np.eye(self.width)[memberships.argmax(axis=1)]
        return part * whole.max(axis=1, keepdims=True), fits[range(len(fits)), whole.argmax(axis=1)]

    def barred(self, labelled: Bools, barred: Bools) -> Bools:
        return np.asarray(barred[:, self.columns].all(axis=1))

    def carry_correction(self, memberships: Floats, added: slice) -> None:
        whole = memberships[list(self.columns)].max()
        parts = np.minimum(memberships[added], whole)
        parts[parts.argmax()] = whole
        memberships[added] = parts


class Lessons(Layer):
    """Adds no cluster, but moves the earlier ones towards the corrections that a user made.

    A prototype is a corrected statement. It votes 1 for a cluster that it has, and -1 against.
    """

    kind = "lessons"

    @property
    def width(self) -> int:
        return 0

    @property
    def is_consistent(self) -> bool:
        return len(self.columns) == self.scorer.width

    def apply(self, below: Scores, vectors: Floats, stems: Sequence[str]) -> Scores:
        cosines, memberships = vectors @ self.scorer.prototypes.T, below.memberships.copy()
        for column, votes in zip(self.columns, self.scorer.votes.T, strict=True):
            yes, no = (cosines[:, votes == side].max(axis=1, initial=-1) for side in (1, -1))
            nearness = soft_step(np.maximum(yes, no) - self.scorer.floor)
            memberships[:, column] += nearness * ((yes > no) - memberships[:, column])
        return Scores(memberships, below.fits)


OLD_LAYERS = (Beyond, Within, Lessons)


def upgraded(header: Values, arrays: Values) -> tuple[Values, Values]:
    """Return a file's contents as this release would have written them."""
    if header["format"] < 2:
        # Format 1 has one scorer, for English statements, and neither nets nor corrections.
        layers = [{"kind": "beside", "columns": [], "scorer": header["scorer"]}]
        header |= {"layers": layers, "reader": None, "corrections": {}, "english": True}
        header |= {"answers": None, "parents": []}
        arrays |= {f"{name}.0": arrays[name] for name in ("prototypes", "votes")}
    if header["format"] < 3:
        header["layers"] = [{**layer, "cues": []} for layer in header["layers"]]
    if header["format"] < 4:
        header |= {"steps": [], "word_rules": [], "briefs": _briefs(header), "checks": None}
        header |= {"seed": None, "method": None}
    if header["format"] < 5:
        by = header["rule"].pop("by", None)
        # These limits stood for a rule that scores whole texts only.
        header["rule"]["whole_texts"] = header["rule"]["long_text"] == 10**9
        header |= {"statements": {"by": by}, "cleaner": {}, "tone_limits": [], "sentiments": {}}
        header |= {"wave": None}
    if header["format"] < 6:
        header |= {"llm": None, "by_llm": []}
    return header, arrays


def _briefs(header: Values) -> list[tuple[int, Values]]:
    """Find a user's examples. They stood in place of a theme's quotes, and were corrections."""
    briefs = []
    for theme in header["themes"]:
        examples = {text: text_key(text) for text in theme["examples"]}
        if 2 * len(header["corrections"].keys() & examples.values()) > len(examples):
            briefs.append((theme["id"], {"examples": examples}))
    return briefs
