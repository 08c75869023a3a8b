"""Bring a model into line with a codebook."""

import os
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from pathlib import Path

from polytheme.choices import MODEL_FILE
from polytheme.editing.correct import correct
from polytheme.editing.regroup import drop, merge
from polytheme.editing.split import split
from polytheme.encoding.encoder import EncoderChoice
from polytheme.fitting.codes import add_codes, with_parents
from polytheme.fitting.sample import draw_sample
from polytheme.model.codeframe import Codeframe
from polytheme.model.file import read_model
from polytheme.model.theme import Theme
from polytheme.reading.codebook import Entry, as_one, joined
from polytheme.reading.table import fold
from polytheme.reading.values import Rows
from polytheme.settings import Settings


def descends(entries: Sequence[Entry], codeframe: Codeframe) -> bool:
    """Whether a codebook is an edit of a model's: most rows with an id keep a name or a quote."""
    themes = {theme.id: theme for theme in codeframe.themes}
    shared = [
        fold(entry.name) == fold(theme.name) or not _quotes(theme).isdisjoint(entry.examples)
        for entry in entries
        if (theme := themes.get(entry.id or 0))
    ]
    return sum(shared) >= max(len(shared) / 2, 1)


def model_beside(
    codebook: object, entries: Sequence[Entry], encoder: EncoderChoice
) -> Codeframe | None:
    """Return the model in a codebook's folder, if the codebook is an edit of it."""
    if not isinstance(codebook, str | os.PathLike) or all(entry.id is None for entry in entries):
        return None
    path = Path(codebook).with_name(MODEL_FILE)
    saved = read_model(path, encoder) if path.is_file() else None
    return saved if saved and descends(entries, saved) else None


def _quotes(theme: Theme) -> set[str]:
    """Return a theme's examples as they come back from a file, which parts them at bars."""
    return {part.strip() for quote in theme.examples for part in quote.split("|")}


def revise(codeframe: Codeframe, entries: Sequence[Entry], rows: Rows, seed: int) -> Codeframe:
    """Apply an edited codebook. A theme whose row is gone is dropped, and a new row is learnt."""
    themes = {theme.id: theme for theme in codeframe.themes}
    groups = joined(entries)
    for id in themes.keys() - {entry.id for group in groups for entry in group}:
        codeframe = drop(codeframe, id)
    kept: dict[int, Entry] = {}
    new, lessons = [], dict[str, set[int]]()
    for group in groups:
        entry, ids = as_one(group), [e.id for e in group if e.id is not None and e.id in themes]
        if ids := list(dict.fromkeys(ids)):
            codeframe = merge(codeframe, ids) if len(ids) > 1 else codeframe
            kept[ids[0]] = entry
            for text in set(entry.examples).difference(*(_quotes(themes[id]) for id in ids)):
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
