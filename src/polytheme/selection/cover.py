"""Greedy cover of concepts and themes, within a budget."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from polytheme.arrays import Bools, Floats, unit
from polytheme.errors import check_count
from polytheme.language.analysis import Analysis
from polytheme.language.words import CJK
from polytheme.selection.balance import tone_counts, turns
from polytheme.selection.phrasing import Phrasing
from polytheme.selection.repeats import STOPS, letters
from polytheme.selection.standing import standing

_IDEOGRAPH = re.compile(f"[{CJK}]")
_ENDS = re.compile(rf"[{STOPS}]\W*$")
_THEME_SHARE = 0.35  # the part of a sentence's gain that depends on its themes' claims
REPEAT = 0.82  # a sentence with at least this cosine to a chosen one repeats it
# This lower cosine is enough if half of the sentence's keywords are already in the summary.
_REWORDING = 0.72


class Budget(NamedTuple):
    """The most that a summary may hold."""

    words: float
    sentences: float


@dataclass(frozen=True)
class Pool:
    """Distinct sentences to choose from."""

    analysis: Analysis  # with one sentence for each text
    voices: csr_array  # sources x sentences: a source counts once for each concept that it has
    themes: csr_array  # sentences x themes
    favour: Floats  # a factor on each sentence's worth, from its position or its relevance
    tones: Floats  # sentences x the three tones

    @property
    def centre(self) -> Floats:
        """The direction of all the sentences, with copies counted."""
        return unit((self.analysis.text_vectors * self.voices.sum(axis=0)[:, None]).sum(axis=0))

    @cached_property
    def _letters(self) -> NDArray[np.object_]:
        return np.array([*map(letters, self.analysis.texts)], object)

    def likeness(self, row: int) -> Floats:
        """Return each sentence's cosine to one, or 1 if it has the very same letters."""
        vectors = self.analysis.text_vectors
        same = self._letters == self._letters[row]
        return np.asarray(np.where(same, 1, vectors @ vectors[row]))


def make_budget(words: int | None, sentences: int | None = None) -> Budget:
    """Check a budget. None is no limit."""
    for name, limit in (("words", words), ("sentences", sentences)):
        if limit is not None:
            check_count(f"The number of {name}", limit, 1)
    return Budget(words or np.inf, sentences or np.inf)


def count_words(text: str) -> int:
    """Count the words between spaces. In scripts without spaces, two characters are a word."""
    return len(text.split()) + len(_IDEOGRAPH.findall(text)) // 2


def join(sentences: Sequence[str]) -> str:
    """Join sentences with spaces. After one that has no stop, a new line starts."""
    return "".join(text + (" " if _ENDS.search(text[-8:]) else "\n") for text in sentences).rstrip()


def cover(pool: Pool, budget: Budget, phrasing: Phrasing | None = None) -> list[int]:
    """Return the rows of the sentences to take, best first. None repeats another.

    `phrasing` is for a pool that is only a part of the sentences to summarise.
    """
    texts, vectors = pool.analysis.texts, pool.analysis.text_vectors
    if not texts:
        return []
    lengths = np.array([count_words(text) for text in texts], np.int64)
    phrasing = phrasing or Phrasing.of(texts, pool.voices)
    centrality = np.maximum(vectors @ pool.centre, 0.05)
    merit = centrality * standing(pool.analysis) * pool.favour / (lengths + 1)
    cells, sizes = pool.themes.tocoo(), pool.voices.sum(axis=0) @ pool.themes
    words = phrasing.keywords
    halves = words.sum(axis=1) / 2
    given, said = np.zeros(len(sizes)), np.zeros(words.shape[1])
    nearest = np.zeros(len(lengths))
    open_rows, left = np.asarray(vectors.any(axis=1)), budget.words
    # Very short sentences are ruled out after the first choice. They would be picked only because
    # they fit the last few words of the budget.
    scraps = lengths < min(np.median(lengths) / 4, 4)
    room = min(budget.sentences, budget.words / (np.median(lengths) + 1), len(lengths))
    sides = turns(tone_counts(pool.tones, pool.voices.sum(axis=0)), max(int(room), 1))
    chosen: list[int] = []
    while len(chosen) < budget.sentences and (open_rows := open_rows & (lengths <= left)).any():
        # Sentences are shared among themes by the Sainte-Laguë method: a theme's claim is its size,
        # and falls with each sentence that it has already been given.
        claims, claim = sizes / (1 + 2 * given), np.zeros(len(lengths))
        np.maximum.at(claim, cells.row, cells.data * claims[cells.col] / claims.max(initial=1e-9))
        gains = phrasing.gains * merit * (1 - _THEME_SHARE * (1 - claim))
        best = int(np.where(_in_turn(open_rows, pool.tones, chosen, sides), gains, -1).argmax())
        chosen.append(best)
        left -= int(lengths[best])
        phrasing = phrasing.after(best)
        given[cells.col[cells.row == best]] += 1
        said[words[[best]].indices] = 1
        nearest = np.maximum(nearest, pool.likeness(best))
        reworded = (nearest >= _REWORDING) & (words @ said >= halves)
        open_rows &= (nearest < REPEAT) & ~reworded & ~scraps
    return chosen


def _in_turn(open_rows: Bools, tones: Floats, chosen: list[int], sides: list[int]) -> Bools:
    """Narrow the choice to the smaller side, if the summary is short of it so far."""
    due = sides[: len(chosen) + 1]
    if len({*due}) < 2:
        return open_rows
    of_side = tones.argmax(axis=1) == next(side for side in due if side != due[0])
    behind = of_side[chosen].sum() < len(due) - due.count(due[0])
    return open_rows & of_side if behind and (open_rows & of_side).any() else open_rows
