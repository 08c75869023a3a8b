"""The sentiment of each mention: of a theme in a text, from the words that are its evidence."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from polytheme.arrays import Floats, Ints, group_sums
from polytheme.language.remarks import NEGATIVE, NEUTRAL, POSITIVE
from polytheme.model.codeframe import Codeframe
from polytheme.model.coding import Coding
from polytheme.model.corrected import text_key
from polytheme.model.steps import wholes_of
from polytheme.model.tones import LABELS, MIXED, tone_of

_CLEAR = 0.6  # a mention is mixed if it has a span of each tone with this probability
_CORRECTED_SCORES = (-1, 0, 1, 0)  # for each of `LABELS`, when a user has set it


class Sentiment(NamedTuple):
    """How a text speaks of a theme. The score runs from -1 for negative to 1 for positive."""

    label: Literal["positive", "negative", "neutral", "mixed"]
    score: float


class Mentions(NamedTuple):
    """Every label of the distinct texts, in order of text and then of theme."""

    edges: Ints  # where each text's mentions start
    themes: Ints  # places in the codeframe
    labels: Ints  # places in `LABELS`
    scores: Floats

    def table(self, width: int) -> csr_array:
        """Return texts x themes, holding 1 more than the label's place where there is a mention."""
        return csr_array((self.labels + 1, self.themes, self.edges), (len(self.edges) - 1, width))


def find_mentions(codeframe: Codeframe, texts: Sequence[str], coding: Coding) -> Mentions:
    """Judge each label of a coding that has a column for each theme."""
    count, width = coding.texts.shape
    labelled = csr_array(coding.texts >= codeframe.coder.rule.threshold)
    labelled.sort_indices()
    keys = np.repeat(np.arange(count), np.diff(labelled.indptr)) * width + labelled.indices
    cells = coding.evidence.tocoo()
    shown = coding.owners[cells.row] * width + cells.col
    kept = np.isin(shown, keys)
    mention, tones = np.searchsorted(keys, shown[kept]), coding.tones[cells.row[kept]].astype("f4")
    sums = group_sums(tones, mention, cells.data[kept], len(keys))
    means = sums / np.maximum(sums.sum(axis=1, keepdims=True), 1e-9)
    clear = group_sums((tones >= _CLEAR).astype("f4"), mention, np.ones(len(tones)), len(keys)) > 0
    complains, praises = clear[:, NEGATIVE], clear[:, POSITIVE]
    # A fact beside an opinion does not make the opinion neutral.
    labels = np.select(
        [complains & praises, complains, praises], [MIXED, NEGATIVE, POSITIVE], tone_of(means)
    )
    scores = np.round(means[:, POSITIVE].astype(np.float64) - means[:, NEGATIVE], 3)
    mentions = Mentions(labelled.indptr, labelled.indices, labels.astype(np.int8), scores)
    steps = codeframe.coder.steps
    for row, text in enumerate(texts if codeframe.coder.sentiments else ()):
        given = codeframe.coder.sentiments.get(text_key(text), {})
        for cell in range(*mentions.edges[row : row + 2]) if given else ():
            columns = codeframe.clusters[mentions.themes[cell]]
            # What was said of a theme before it was split holds for its parts.
            known = given.keys() & columns or given.keys() & wholes_of(steps, columns)
            if said := {given[column] for column in known}:
                label = LABELS.index(said.pop()) if len(said) == 1 else MIXED
                mentions.labels[cell], mentions.scores[cell] = label, _CORRECTED_SCORES[label]
    return mentions


def count_opinions(mentions: Mentions, copies: Ints) -> tuple[int, int]:
    """Return how many of the rows' mentions are not neutral, and how many there are in all."""
    rows = np.repeat(copies, np.diff(mentions.edges))
    return int(rows[mentions.labels != NEUTRAL].sum()), int(rows.sum())


def sentiment_heading(name: str) -> str:
    """Return the heading of a theme's column of sentiment."""
    return f"{name} (sentiment)"


def worth_showing(opinions: int, mentions: int) -> bool:
    """Whether outputs show sentiment. Among requests or bare topics it would be mostly guesses."""
    return 2 * opinions > mentions
