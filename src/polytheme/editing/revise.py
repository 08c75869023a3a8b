"""Bring a model into line with a codebook."""

from collections.abc import Sequence
from dataclasses import replace

from polytheme.editing.regroup import drop, merge
from polytheme.editing.split import split, split_by_tone
from polytheme.fitting.codes import add_codes, learn_codes, with_parents
from polytheme.fitting.held_rows import HeldRows
from polytheme.model.codeframe import Codeframe
from polytheme.model.steps import code_columns
from polytheme.reading.codebook import Entry, as_one, joined
from polytheme.teaching.record import with_briefs
from polytheme.teaching.relearn import relearn
from polytheme.teaching.tone_limits import with_limits


def revise(codeframe: Codeframe, entries: Sequence[Entry], held: HeldRows, seed: int) -> Codeframe:
    """Apply an edited codebook. A theme whose row is gone is dropped, and a new row is learnt."""
    known, before = {theme.id for theme in codeframe.themes}, codeframe
    groups = joined(entries)
    for id in known - {entry.id for group in groups for entry in group}:
        codeframe = drop(codeframe, id)

    # Each row is compared with its theme before any merge, to see what the user changed in it.
    edited: dict[int, Entry] = {}
    for group in groups:
        ids = [entry.id for entry in group if entry.id is not None and entry.id in known]
        for id in ids:
            # Rows with no theme of their own add their examples to the group's first.
            more = [entry for entry in group if entry.id not in known and id == ids[0]]
            edited[id] = as_one([*(entry for entry in group if entry.id == id), *more])
    codes = code_columns(codeframe.coder.steps)
    codeframe = with_briefs(codeframe, edited, codes)
    codeframe = with_limits(codeframe, edited, new=False)
    changed = [id for id in edited if codeframe.brief(id) != before.brief(id)]
    reguided = codes.intersection(
        codeframe.clusters_of(id for id in changed if _guides(codeframe, id) != _guides(before, id))
    )

    kept: dict[int, Entry] = {}
    new = []
    for group in groups:
        if ids := list(dict.fromkeys(e.id for e in group if e.id is not None and e.id in known)):
            codeframe = merge(codeframe, ids) if len(ids) > 1 else codeframe
            kept[ids[0]] = group[0]
        elif group[0].action != "split":
            new.append(as_one(group))
    # All at once, so that two themes can swap names.
    themes = tuple(replace(theme, name=kept[theme.id].name) for theme in codeframe.themes)
    codeframe = with_parents(replace(codeframe, themes=themes), [*kept.values()])

    if new or reguided:
        sample = held.sample(codeframe.coder, seed)
        codeframe = learn_codes(codeframe, reguided, sample) if reguided else codeframe
        codeframe = add_codes(codeframe, new, sample) if new else codeframe
    if changed or any(entry.counter_examples for entry in new):
        codeframe = relearn(codeframe)
    for id, entry in kept.items():
        if entry.action == "split" and entry.number == "tone":
            codeframe = split_by_tone(codeframe, id, held)
        elif entry.action == "split":
            codeframe = split(codeframe, id, held, int(entry.number or 2))
    return codeframe


def _guides(codeframe: Codeframe, id: int) -> tuple[str, set[str]]:
    return codeframe.brief(id).description, {*(codeframe.brief(id).examples or ())}
