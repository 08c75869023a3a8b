"""Describe fitted themes by their statements: name, aspects and examples."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from polytheme.arrays import Floats, Ints
from polytheme.choices import ASPECTS
from polytheme.fitting.naming import choose_names, numbered
from polytheme.fitting.own_names import Mention, Wording
from polytheme.fitting.profiles import Profile, draw_statements, profile_clusters
from polytheme.fitting.quotes import choose_quotes
from polytheme.fitting.sample import ScoredSample
from polytheme.language.phrases import telling_terms
from polytheme.model.theme import Theme
from polytheme.segments.excerpts import Excerpts

# Statements read for each theme: many for a few themes, fewer where there are many.
_READ_IN_ALL, _READ_EACH = 3000, (30, 100)
_ASPECT_WORDS = 8
GENERAL_NAME = "General remarks"


class Described(NamedTuple):
    """Themes that have no id or count yet, and what nets are made from. Both go by column."""

    themes: dict[int, Theme]
    profiles: dict[int, Profile]  # of the themes that have a subject


def describe_clusters(
    sample: ScoredSample, first: int, taken: Sequence[str], general: int | None = None
) -> Described:
    """Describe the clusters from column `first` on that some text has, largest first.

    None gets a name that is `taken`. `general` is the column of the general remarks, if any.
    """
    counts = (sample.coding.texts >= sample.threshold).T @ sample.copies
    columns = [column for column in range(first, len(counts)) if counts[column]]
    if not columns:
        return Described({}, {})
    columns.sort(key=lambda column: -counts[column])
    coding = sample.coding.gather([[column] for column in columns])
    evidence = coding.segment_evidence(sample.segments).tocsc()
    labels = (coding.texts >= sample.threshold).sum(axis=1)
    excerpts = sample.segments.excerpts(evidence, sample.copies, labels)
    size = int(np.clip(_READ_IN_ALL / len(columns), *_READ_EACH))
    drawn = [draw_statements(excerpts, cluster, size) for cluster in range(len(columns))]
    apart = columns.index(general) if general in columns else None
    profiles = dict(zip(columns, profile_clusters(excerpts, drawn, apart), strict=True))
    read = {
        c: _read_cluster(excerpts, *rows, profiles[c].centre)
        for c, rows in zip(columns, drawn, strict=True)
    }
    profiles = {column: profile for column, profile in profiles.items() if column != general}
    wordings = [read[column][0] for column in profiles]
    chosen = choose_names(wordings, [*profiles.values()], excerpts, [*taken, GENERAL_NAME])
    names = dict(zip(profiles, chosen, strict=True))
    themes, used = {}, [*taken, *filter(None, names.values())]
    for column, (_, theme) in read.items():
        plain = GENERAL_NAME if column == general else " ".join(theme.examples[0].split()[:4])[:24]
        used.append(name := names.get(column) or numbered(plain, used))
        themes[column] = replace(theme, name=name, general=column == general)
    return Described(themes, profiles)


def _read_cluster(
    excerpts: Excerpts, rows: Ints, weights: Floats, centre: Floats
) -> tuple[Wording, Theme]:
    """Parse some of a cluster's statements. Return their wording, and a nameless theme."""
    analysis = excerpts.analysis
    mentions, aspects = [], {aspect: Counter[str]() for aspect in ASPECTS}
    for row, weight in zip(rows.tolist(), weights.tolist(), strict=True):
        copies, phrases = int(excerpts.copies[analysis.owner[row]]), excerpts.phrases(row)
        lemmas = excerpts.lemmas(row).union(*(phrase.lemmas for phrase in phrases))
        mentions.append(Mention(weight, copies, phrases, lemmas))
        terms = ((term.aspect, term.lemma) for term in telling_terms(*excerpts.parse(row)))
        for aspect, lemma in dict.fromkeys(terms):
            aspects[aspect][lemma] += copies
    examples = choose_quotes(excerpts, rows, centre)
    objects, properties, behaviours = map(_shared_words, aspects.values())
    theme = Theme(0, "", 0, objects, properties, behaviours, examples)
    return Wording(mentions, centre), theme


def _shared_words(bag: Counter[str]) -> tuple[str, ...]:
    """Return the commonest words. One that a single statement uses stays out of the model."""
    words = [word for word, uses in bag.most_common() if uses > 1]
    return tuple(words[:_ASPECT_WORDS])
