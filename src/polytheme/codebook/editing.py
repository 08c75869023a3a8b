"""Bring a model into line with a codebook."""

from collections.abc import Sequence
from dataclasses import replace

from polytheme.codebook.learning import add_codes
from polytheme.errors import InputError
from polytheme.reading.codebook import Entry
from polytheme.reading.table import fold
from polytheme.reading.values import Rows
from polytheme.themes.model import Model
from polytheme.themes.sample import draw_sample
from polytheme.themes.theme import Theme


def descends(entries: Sequence[Entry], model: Model) -> bool:
    """Whether a codebook is an edit of a model's: most rows with an id keep a name or a quote."""
    themes = {theme.id: theme for theme in model.themes}
    shared = [
        fold(entry.name) == fold(theme.name) or not _quotes(theme).isdisjoint(entry.examples)
        for entry in entries
        if (theme := themes.get(entry.id or 0))
    ]
    return sum(shared) >= max(len(shared) / 2, 1)


def _quotes(theme: Theme) -> set[str]:
    """Return a theme's examples as they come back from a file, which parts them at bars."""
    return {part.strip() for quote in theme.examples for part in quote.split("|")}


def joined(entries: Sequence[Entry]) -> list[list[Entry]]:
    """Put together the rows that are one theme: by their name, or by "merge into"."""
    by_id = {entry.id: entry for entry in entries}
    groups: dict[str, list[Entry]] = {}
    for entry in entries:
        target, seen = entry, {entry.id}
        while target.action == "merge":
            if target.number in seen or target.number not in by_id:
                raise InputError(
                    f"{entry.name!r} is to merge into {target.number}, but no row that stays has "
                    "that id. Correct its action."
                )
            seen.add(target.number)
            target = by_id[target.number]
        if target.action != "drop":
            groups.setdefault(fold(target.name), []).append(entry)
    return [sorted(own, key=lambda entry: entry.action == "merge") for own in groups.values()]


def as_one(group: Sequence[Entry]) -> Entry:
    """Return the first of some rows, with the examples of all."""
    examples = tuple(dict.fromkeys(text for entry in group for text in entry.examples))
    return group[0]._replace(examples=examples)


def with_parents(model: Model, entries: Sequence[Entry]) -> Model:
    """Put each theme that an entry names under that entry's parent."""
    ids = {fold(theme.name): theme.id for theme in model.themes}
    for entry in entries:
        if entry.parent is not None:
            model = model.group([ids[fold(entry.name)]], entry.parent or None)
    return model


def revise(model: Model, entries: Sequence[Entry], rows: Rows, seed: int) -> Model:
    """Apply an edited codebook. A theme whose row is gone is dropped, and a new row is learnt."""
    themes = {theme.id: theme for theme in model.themes}
    groups = joined(entries)
    for id in themes.keys() - {entry.id for group in groups for entry in group}:
        model = model.drop(id)
    kept: dict[int, Entry] = {}
    new, lessons = [], dict[str, set[int]]()
    for group in groups:
        entry, ids = as_one(group), [e.id for e in group if e.id is not None and e.id in themes]
        if ids := list(dict.fromkeys(ids)):
            model = model.merge(ids) if len(ids) > 1 else model
            kept[ids[0]] = entry
            for text in set(entry.examples).difference(*(_quotes(themes[id]) for id in ids)):
                lessons.setdefault(text, set()).add(ids[0])
        elif entry.action != "split":
            new.append(entry)
    # All at once, so that two themes can swap names.
    model = replace(model, themes=tuple(replace(t, name=kept[t.id].name) for t in model.themes))
    if lessons:
        had = model.assign([*lessons]).labels
        model = model.correct(
            {t: {*ids, *own} for (t, ids), own in zip(lessons.items(), had, strict=True)}
        )
    if new:
        sample = draw_sample(model.coder, rows.distinct, rows.copies, seed)
        model = add_codes(model, new, sample, seed)
    model = with_parents(model, [*kept.values(), *new])
    for id, entry in kept.items():
        if entry.action == "split":
            model = model.split(id, rows.texts, entry.number or 2)
    return model
