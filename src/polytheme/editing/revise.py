"""Bring a model into line with a codebook."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

from polytheme.editing.correct import correct
from polytheme.editing.matching import quotes, with_model_ids
from polytheme.editing.regroup import drop, merge
from polytheme.editing.split import split
from polytheme.fitting.codes import add_codes, with_parents
from polytheme.fitting.sample import draw_sample
from polytheme.model.codeframe import Codeframe
from polytheme.reading.codebook import Entry, as_one, joined
from polytheme.reading.values import Rows
from polytheme.settings import Settings


def revise(codeframe: Codeframe, entries: Sequence[Entry], rows: Rows, seed: int) -> Codeframe:
    """Apply an edited codebook. A theme whose row is gone is dropped, and a new row is learnt."""
    themes = {theme.id: theme for theme in codeframe.themes}
    groups = joined(with_model_ids(entries, codeframe))
    for id in themes.keys() - {entry.id for group in groups for entry in group}:
        codeframe = drop(codeframe, id)
    kept: dict[int, Entry] = {}
    new, lessons = [], dict[str, set[int]]()
    for group in groups:
        entry, ids = as_one(group), [e.id for e in group if e.id is not None and e.id in themes]
        if ids := list(dict.fromkeys(ids)):
            codeframe = merge(codeframe, ids) if len(ids) > 1 else codeframe
            kept[ids[0]] = entry
            for text in set(entry.examples).difference(*(quotes(themes[id]) for id in ids)):
                lessons.setdefault(text, set()).add(ids[0])
        elif entry.action != "split":
            new.append(entry)
    # All at once, so that two themes can swap names.
    codeframe = replace(
        codeframe, themes=tuple(replace(t, name=kept[t.id].name) for t in codeframe.themes)
    )
    if lessons:
        # An example adds a theme to its text, which keeps those that it has.
        memberships = codeframe.coder.code([*lessons]).gather(codeframe.clusters).texts.toarray()
        for wanted, row in zip(lessons.values(), memberships, strict=True):
            wanted.update(
                t.id for t in compress(codeframe.themes, row >= codeframe.coder.rule.threshold)
            )
        codeframe = correct(codeframe, lessons)
    codeframe = with_parents(codeframe, [*kept.values()])
    if new:
        settings = Settings(seed)
        sample = draw_sample(codeframe.coder, rows.distinct, rows.copies, settings)
        codeframe = add_codes(codeframe, new, sample, settings)
    for id, entry in kept.items():
        if entry.action == "split":
            codeframe = split(codeframe, id, rows, entry.number or 2)
    return codeframe
