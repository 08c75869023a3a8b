"""Edits that need no texts: they change which clusters go under which name."""

from dataclasses import replace
from typing import Any

from polytheme.choices import ASPECTS
from polytheme.errors import InputError
from polytheme.model.codeframe import Codeframe, ThemeKey, ThemeKeys, check_name
from polytheme.model.corrected import words_of
from polytheme.model.taught import Brief
from polytheme.model.theme import count_rows
from polytheme.reading.codebook import Entry
from polytheme.reading.tone_words import read_limit
from polytheme.teaching.tone_limits import with_limits


def rename(codeframe: Codeframe, id: ThemeKey, name: str) -> Codeframe:
    """Give a theme another name."""
    place, themes = codeframe.place(id), list(codeframe.themes)
    check_free(codeframe, name, id)
    codeframe = with_limits(codeframe, {themes[place].id: Entry(name)}, new=False)
    themes[place] = replace(themes[place], name=name)
    return replace(codeframe, themes=tuple(themes))


def check_free(codeframe: Codeframe, name: object, themes: ThemeKeys) -> str:
    """Refuse a name that any but these themes has. Return it with its spacing tidied."""
    tidied = check_name(name)
    if (id := codeframe.named(tidied)) and codeframe.place(id) not in codeframe.places(themes):
        raise InputError(f"Another theme is called {name!r}. Merge the two, or rename it first.")
    return tidied


def limit(codeframe: Codeframe, id: ThemeKey, tone: str | None) -> Codeframe:
    """Give a theme only to statements of one tone, or with None to those of any."""
    theme = codeframe.themes[codeframe.place(id)]
    entry = Entry(theme.name, tone=read_limit(tone or "any", "The tone"))
    return with_limits(codeframe, {theme.id: entry}, new=False)


def drop(codeframe: Codeframe, id: ThemeKey) -> Codeframe:
    """Remove a theme. Its clusters stay in the coder, so that the other themes code as before."""
    place = codeframe.place(id)
    return replace(
        codeframe.grouping([id], None),
        themes=codeframe.themes[:place] + codeframe.themes[place + 1 :],
        clusters=codeframe.clusters[:place] + codeframe.clusters[place + 1 :],
        briefs={n: b for n, b in codeframe.briefs.items() if n != codeframe.themes[place].id},
    )


def merge(codeframe: Codeframe, ids: ThemeKeys) -> Codeframe:
    """Join themes under the first one's id and name."""
    places = codeframe.places(ids)
    if len(places) < 2:
        raise InputError("merge needs the ids of two or more themes.")
    parts = [codeframe.themes[place] for place in places]
    joined = codeframe.clusters_of(part.id for part in parts)
    lists: dict[str, Any] = {
        field: tuple(dict.fromkeys(item for part in parts for item in getattr(part, field)))
        for field in (*ASPECTS, "examples")
    }
    themes, clusters = list(codeframe.themes), list(codeframe.clusters)
    themes[places[0]] = replace(parts[0], count=count_rows(codeframe.overlaps, joined), **lists)
    clusters[places[0]] = joined
    briefs = {**codeframe.briefs, parts[0].id: Brief.joined([codeframe.brief(p.id) for p in parts])}
    coder = codeframe.coder.with_words(words_of(codeframe.coder.word_rules, joined))
    codeframe = replace(
        codeframe, coder=coder, themes=tuple(themes), clusters=tuple(clusters), briefs=briefs
    )
    for part in parts[1:]:
        codeframe = drop(codeframe, part.id)
    return codeframe
