"""Steps: what revises the layers' draft text by text. All that a kind of step does is its class."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from polytheme.arrays import Bools, Floats, Ints, group_max, group_sums
from polytheme.clustering.scorer import Scorer
from polytheme.learning.learner import Learner
from polytheme.model.sheet import SMALLEST, Sheet, best_evidence, highest
from polytheme.model.tones import tone_of

Groups = tuple[tuple[int, ...], ...]  # for each of some themes, its columns in the coder


@dataclass(frozen=True, eq=False)
class Learnt:
    """Replaces the draft of some themes with what the learner makes of it."""

    learner: Learner
    groups: Groups

    def apply(self, sheet: Sheet) -> None:
        """Give all of a theme's clusters its new membership. A closed gate leaves them alone."""
        bags, learner, gates = sheet.bags, self.learner, self.learner.gates
        # Learners that differ only in their gates share a domain. One of checks is soon replaced.
        reading = sheet.once(
            learner.domain, partial(learner.read, bags, sheet.once), not learner.calibration
        )
        memberships, merit = learner.predict(
            bags, gathered(sheet.memberships, self.groups), reading
        )
        memberships[memberships < SMALLEST] = 0
        # The draft's evidence still counts, as far as the draft does.
        inside = sheet.within >= 0
        drafted = gathered(sheet.evidence[inside], self.groups)
        merit = merit + (1 - gates) * highest(drafted, sheet.within[inside], len(merit))
        evidence = best_evidence(memberships, merit.astype(np.float64), bags.owner, sheet.threshold)
        evidence = np.minimum(evidence, memberships[bags.owner])
        codes, columns = self.changed()
        sheet.memberships[:, columns] = memberships[:, codes]
        sheet.evidence[: len(evidence), columns] = np.round(evidence[:, codes], 3)
        sheet.evidence[len(evidence) :, columns] = 0

    def changed(self) -> tuple[Ints, Ints]:
        """Return the learner's code and the coder's column, for each cluster that it writes."""
        codes = np.flatnonzero(self.learner.gates).tolist()
        pairs = [(code, column) for code in codes for column in self.groups[code]]
        table = np.array(pairs, np.int64).reshape(-1, 2)
        return table[:, 0], table[:, 1]


@dataclass(frozen=True, eq=False)
class Parts:
    """Shares out a theme that was split: each piece of its evidence goes to one of the parts."""

    scorer: Scorer | None  # with None, the parts are the three tones
    whole: tuple[int, ...]
    first: int  # the column of the first part
    name: str  # the whole's, by which it is still learnt

    @property
    def columns(self) -> range:
        """The parts' columns."""
        return range(self.first, self.first + (self.scorer.width if self.scorer else 3))

    def apply(self, sheet: Sheet) -> None:
        """Fill the parts' columns."""
        whole, shown = (gathered(t, [self.whole]) for t in (sheet.memberships, sheet.evidence))
        texts, parts = self._choose(sheet, shown[:, 0] > 0)
        sheet.evidence[:, self.columns] = parts * shown
        best = highest(parts * shown, sheet.owners, len(whole))
        strongest = (best == best.max(axis=1, keepdims=True)) & (best > 0)
        memberships = np.where(
            whole >= sheet.threshold,
            np.where(strongest, whole, np.minimum(best, whole)),
            texts * whole,
        )
        sheet.memberships[:, self.columns] = memberships

    def _choose(self, sheet: Sheet, shown: Bools) -> tuple[Floats, Floats]:
        """Mark the part of each text and of each span. Only spans that are `shown` matter."""
        if self.scorer is None:
            tones = sheet.tones()
            of_texts = group_sums(tones, sheet.owners, np.ones(len(tones)), len(sheet.memberships))
            return np.eye(3)[tone_of(of_texts)], np.eye(3)[tone_of(tones)]
        one_hot, inside = np.eye(self.scorer.width), (sheet.within >= 0) & shown
        vectors = sheet.segments.vectors[sheet.segment_rows][sheet.within[inside]]
        texts = one_hot[
            self.scorer.score(sheet.segments.text_vectors[sheet.text_rows])[0].argmax(axis=1)
        ]
        parts = texts[sheet.owners]
        parts[inside] = one_hot[self.scorer.score(vectors)[0].argmax(axis=1)]
        return texts, parts


def guided(steps: Sequence[Learnt | Parts]) -> list[Learnt]:
    """Return the steps that give a user's codes their draft, from their names and examples."""
    return [step for step in steps if isinstance(step, Learnt) and not step.learner.calibration]


def splits_in(steps: Sequence[Learnt | Parts]) -> list[Parts]:
    """Return the steps that split themes, oldest first."""
    return [step for step in steps if isinstance(step, Parts)]


def with_parts(steps: Sequence[Learnt | Parts], columns: Iterable[int]) -> set[int]:
    """Return some clusters, and all the parts that they were split into."""
    found = {*columns}
    for split in splits_in(steps):
        found.update(() if found.isdisjoint(split.whole) else split.columns)
    return found


def wholes_of(steps: Sequence[Learnt | Parts], columns: Iterable[int]) -> set[int]:
    """Return the clusters that were split to give some others."""
    parts, wholes = {*columns}, set[int]()
    for split in reversed(splits_in(steps)):
        wholes.update(() if (parts | wholes).isdisjoint(split.columns) else split.whole)
    return wholes


def code_columns(steps: Sequence[Learnt | Parts]) -> set[int]:
    """Return the clusters that are a user's codes."""
    return {column for step in guided(steps) for group in step.groups for column in group}


def gathered(table: Floats, groups: Sequence[Sequence[int]]) -> Floats:
    """Make one column of each group of columns, holding their highest value."""
    columns = np.array([column for group in groups for column in group], np.int64)
    return np.ascontiguousarray(group_max(table.T, columns, np.array([*map(len, groups)])).T)
