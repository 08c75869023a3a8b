"""Add a user's codes to a codeframe, and learn them from their guides."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from polytheme.fitting.describe import describe_clusters
from polytheme.fitting.sample import Sample
from polytheme.learning.from_guides import learn_from_guides
from polytheme.model.codeframe import Codeframe
from polytheme.model.steps import Learnt, guided
from polytheme.model.theme import Theme
from polytheme.reading.codebook import Entry
from polytheme.reading.table import fold
from polytheme.teaching.guide_vectors import encode_guides
from polytheme.teaching.record import with_briefs
from polytheme.teaching.tone_limits import with_limits


def add_codes(codeframe: Codeframe, entries: Sequence[Entry], sample: Sample) -> Codeframe:
    """Add a theme for each entry. The entries' names must be distinct, and their ids free."""
    first, last = codeframe.coder.width, max(codeframe.last_id, *(e.id or 0 for e in entries))
    briefed: dict[int, Entry] = {}
    for entry in entries:
        last += entry.id is None
        briefed[last if entry.id is None else entry.id] = entry._replace(
            examples=entry.examples or ()
        )
    themes = [Theme(id, entry.name, 0, (), (), (), ()) for id, entry in briefed.items()]
    columns = range(first, first + len(themes))
    codeframe = replace(
        codeframe,
        coder=codeframe.coder.with_columns(len(themes)),
        themes=(*codeframe.themes, *themes),
        clusters=(*codeframe.clusters, *((column,) for column in columns)),
        last_id=last,
    )
    codeframe = with_limits(with_briefs(codeframe, briefed, {*columns}), briefed, new=True)
    codeframe = learn_codes(codeframe, columns, sample)
    # No other layer or step bears on the new codes, so none need be scored to describe them.
    coder = codeframe.coder
    alone = replace(coder, layers=(), steps=coder.steps[:1]).with_columns(coder.width)
    found = describe_clusters(sample.scored(alone), first, ()).themes
    described = (
        replace(found.get(column, theme), id=theme.id, name=theme.name)
        for column, theme in zip(columns, themes, strict=True)
    )
    codeframe = replace(codeframe, themes=(*codeframe.themes[: -len(themes)], *described))
    return with_parents(codeframe, entries)


def learn_codes(codeframe: Codeframe, columns: Iterable[int], sample: Sample) -> Codeframe:
    """Learn the codes in these columns afresh. All other themes compete, but do not change."""
    coder, wanted = codeframe.coder, {*columns}
    groups = [tuple(c for c in group if c in wanted) for group in codeframe.clusters]
    order = sorted(range(len(groups)), key=lambda place: not groups[place])
    themes = [codeframe.themes[place] for place in order]
    briefs = [codeframe.brief(theme.id) for theme in themes]
    # A discovered theme is known by its quotes. The quotes of a code only follow from its guides.
    examples = [
        [*(brief.examples or (() if groups[place] else theme.examples))]
        for place, theme, brief in zip(order, themes, briefs, strict=True)
    ]
    titles = [(theme.name, brief.description) for theme, brief in zip(themes, briefs, strict=True)]
    guides, codes = encode_guides(coder, titles, examples), tuple(filter(None, groups))
    learner = learn_from_guides(sample.bags, guides, len(codes), coder.segmenter.space.floor)

    # Codes are learnt first, since checks and splits start from them.
    steps = [Learnt(learner, codes)]
    for step in guided(coder.steps):
        kept = [wanted.isdisjoint(group) for group in step.groups]
        gates = step.learner.gates * np.array(kept)
        steps += [replace(step, learner=replace(step.learner, gates=gates))] * any(kept)
    later = [step for step in coder.steps if step not in guided(coder.steps)]
    return replace(codeframe, coder=replace(coder, steps=(*steps, *later)))


def with_parents(codeframe: Codeframe, entries: Sequence[Entry]) -> Codeframe:
    """Put each theme that an entry names under that entry's parent."""
    ids = {fold(theme.name): theme.id for theme in codeframe.themes}
    parents = {ids[fold(entry.name)]: entry.parent for entry in entries if entry.parent is not None}
    # All leave their nets first, so that a net whose every row is respelt takes the new spelling.
    codeframe = codeframe.grouping(parents, None)
    for id, parent in parents.items():
        codeframe = codeframe.grouping([id], parent or None)
    return codeframe
