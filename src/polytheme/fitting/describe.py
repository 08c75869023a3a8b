"""Describe fitted themes by their statements: name, aspects and examples."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from polytheme.arrays import Floats, Ints
from polytheme.choices import ASPECTS
from polytheme.fitting.naming import Mention, Wording, choose_names
from polytheme.fitting.quotes import choose_quotes
from polytheme.fitting.sample import ScoredSample
from polytheme.language.phrases import telling_terms
from polytheme.model.theme import Theme
from polytheme.segments.excerpts import Excerpts

# Statements read for each theme: many for a few themes, fewer where there are many.
_READ_IN_ALL, _READ_EACH = 3000, (30, 100)
_ASPECT_WORDS = 8


def describe_clusters(sample: ScoredSample, first: int, taken: Sequence[str]) -> dict[int, Theme]:
    """Describe the clusters from column `first` on that some text has, largest first.

    The themes have no id or count yet, and none gets a name that is `taken`.
    """
    counts = (sample.coding.texts >= sample.threshold).T @ sample.copies
    columns = [column for column in range(first, len(counts)) if counts[column]]
    if not columns:
        return {}
    columns.sort(key=lambda column: -counts[column])
    coding = sample.coding.gather([[column] for column in columns])
    evidence = coding.segment_evidence(sample.segments).tocsc()
    labels = (coding.texts >= sample.threshold).sum(axis=1)
    excerpts = sample.segments.excerpts(evidence, sample.copies, labels)
    size = int(np.clip(_READ_IN_ALL / len(columns), *_READ_EACH))
    read = [_read_cluster(excerpts, cluster, size) for cluster in range(len(columns))]
    names = choose_names([wording for wording, _ in read], excerpts, taken)
    return {
        column: replace(theme, name=name)
        for column, (_, theme), name in zip(columns, read, names, strict=True)
    }


def _read_cluster(excerpts: Excerpts, cluster: int, size: int) -> tuple[Wording, Theme]:
    """Read up to `size` of a cluster's statements. Return their wording, and a nameless theme."""
    analysis, evidence = excerpts.analysis, excerpts.evidence
    cells = slice(*evidence.indptr[cluster : cluster + 2])
    rows = evidence.indices[cells]
    rows, weights = _sample(rows, evidence.data[cells], excerpts.copies[analysis.owner[rows]], size)
    mentions, aspects = [], {aspect: Counter[str]() for aspect in ASPECTS}
    for row, weight in zip(rows.tolist(), weights.tolist(), strict=True):
        copies, phrases = int(excerpts.copies[analysis.owner[row]]), excerpts.phrases(row)
        lemmas = excerpts.lemmas(row).union(*(phrase.lemmas for phrase in phrases))
        mentions.append(Mention(weight, copies, phrases, lemmas))
        terms = ((term.aspect, term.lemma) for term in telling_terms(*excerpts.parse(row)))
        for aspect, lemma in dict.fromkeys(terms):
            aspects[aspect][lemma] += copies
    centre = excerpts.centre(cluster, rows, weights)
    examples = choose_quotes(excerpts, rows, centre)
    objects, properties, behaviours = map(_shared_words, aspects.values())
    theme = Theme(0, "", 0, objects, properties, behaviours, examples)
    return Wording(mentions, centre, examples[0]), theme


def _sample(rows: Ints, scores: Floats, copies: Ints, size: int) -> tuple[Ints, Floats]:
    """Draw evenly from a theme's statements, by score and copies. Return them with weights."""
    weights = np.sqrt(copies)
    if len(rows) <= size:
        return rows, weights
    mass = np.cumsum(weights * np.square(scores))
    marks = (np.arange(size) + 0.5) * mass[-1] / size
    drawn, times = np.unique(np.searchsorted(mass, marks), return_counts=True)
    return rows[drawn], times.astype(np.float64)


def _shared_words(bag: Counter[str]) -> tuple[str, ...]:
    """Return the commonest words. One that a single statement uses stays out of the model."""
    words = [word for word, uses in bag.most_common() if uses > 1]
    return tuple(words[:_ASPECT_WORDS])
