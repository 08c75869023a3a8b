"""From segments to a draft of texts' memberships and evidence, by the layers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import cast

import numpy as np

from polytheme.arrays import BLOCK, Bools, Floats, Ints
from polytheme.clustering.scorer import soft_step
from polytheme.model.layers import Layer, score, with_columns
from polytheme.model.sheet import SMALLEST, Sheet, best_evidence
from polytheme.segments.base import Segments
from polytheme.segments.splitting import LONG_TEXT

_FEW_STATEMENTS = 8


@dataclass(frozen=True)
class Rule:
    """How scores become labels. A model keeps its rule, so a new default cannot change it."""

    threshold: float = 0.4  # a text has a theme at this membership or above
    margin: float = 0.15  # a statement that fits this much worse than its text counts half
    long_text: int = LONG_TEXT  # in tokens; only the statements of a longer text are scored
    whole_texts: bool = False  # for methods that know only whole texts: no segment adds a label
    crowding: float = 0  # how much better each of a text's many statements must fit


def drafts(segments: Segments, layers: Sequence[Layer], rule: Rule) -> Iterator[Sheet]:
    """Give each text the highest of its memberships as a whole, by its segments and by its cues."""
    short = segments.is_short(rule.long_text) | rule.whole_texts
    for texts, rows in _blocks(segments):
        yield _score_block(segments, texts, rows, short[texts], layers, rule)


def _blocks(segments: Segments) -> Iterator[tuple[slice, slice]]:
    """Yield runs of texts and their segments, small enough to score at once."""
    count = len(segments.texts)
    edges = sorted({*range(0, count, BLOCK), *segments.owner[::BLOCK].tolist(), count})
    for start, end in pairwise(edges):
        yield slice(start, end), slice(*np.searchsorted(segments.owner, [start, end]))


def _score_block(
    segments: Segments, texts: slice, rows: slice, short: Bools, layers: Sequence[Layer], rule: Rule
) -> Sheet:
    owner, vectors = segments.owner[rows] - texts.start, segments.vectors[rows]
    whole = score(layers, segments.text_vectors[texts])
    # Most texts are one statement, whose scores are known by now.
    of_segments, fits = whole.memberships[owner], whole.fits[owner]
    differ = (vectors != segments.text_vectors[texts][owner]).any(axis=1)
    of_segments[differ], fits[differ] = score(layers, vectors[differ])

    # A fragment such as "when will it come?" fits the prototypes far worse than its text does.
    trust = np.where(short[owner, None], soft_step(fits - whole.fits[owner] + rule.margin), 1)
    trust *= not rule.whole_texts
    # Among many statements, some fit any theme by chance. So each must fit better to count.
    power = (
        1 + rule.crowding * np.log(np.maximum(np.bincount(owner) / _FEW_STATEMENTS, 1))[owner, None]
    )
    of_segments = np.round((of_segments * trust) ** power, 3)
    as_whole = short & (np.bincount(owner, minlength=len(short)) > 0)
    uncued = np.maximum(
        np.round(whole.memberships * as_whole[:, None], 3),
        segments.pool(of_segments, rows, owner, len(short)),
    )

    cued, cue_spans, of_cues = _score_cues(segments, rows, layers, uncued.shape[1])
    of_cues, cue_owner = np.round((of_cues * trust[cued]) ** power[cued], 3), owner[cued]
    memberships = cast(Floats, uncued.copy())
    np.maximum.at(memberships, cue_owner, of_cues)
    memberships[memberships < SMALLEST] = 0
    memberships[_barred(layers, memberships >= rule.threshold)] = 0

    evidence = best_evidence(np.minimum(uncued, memberships), of_segments, owner, rule.threshold)
    spans, each = segments.span[rows], np.arange(len(owner))
    sheet = Sheet(segments, texts, rows, rule.threshold, memberships, evidence, owner, spans, each)
    # A cue is evidence only where it adds to what the statements show.
    raised, of_cues = memberships * (memberships > uncued), of_cues * (of_cues > uncued[cue_owner])
    sheet.add(best_evidence(raised, of_cues, cue_owner, rule.threshold), cue_owner, cue_spans, cued)
    return sheet


def _score_cues(
    segments: Segments, rows: slice, layers: Sequence[Layer], width: int
) -> tuple[Ints, Ints, Floats]:
    """For each use of a cue: its segment among `rows`, its span, and the memberships with it."""
    cues = {stem for layer in layers for stem in layer.cues}
    uses = [use for use in segments.word_uses(rows) if use.stem in cues] if cues else []
    table = np.array([use[:3] for use in uses], np.int64).reshape(-1, 3)
    cued, spans, stems = table[:, 0], table[:, 1:], [use.stem for use in uses]
    memberships = score(layers, segments.vectors[cued], stems)[0] if uses else np.empty((0, width))
    return cued - rows.start, spans, memberships


def _barred(layers: Sequence[Layer], labelled: Bools) -> Bools:
    barred = np.zeros_like(labelled)
    for layer, added in with_columns(layers):
        barred[:, added] = layer.barred(labelled, barred)[:, None]
    return barred
