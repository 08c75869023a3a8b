"""Tell whether a codebook is an edit of a model's, and which theme each of its rows stands for."""

import os
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from polytheme.choices import MODEL_FILE
from polytheme.encoding.encoder import EncoderChoice
from polytheme.model.codeframe import Codeframe
from polytheme.model.corrected import words_of
from polytheme.model.file import read_model
from polytheme.model.tones import limit_of
from polytheme.privacy.mask import mask
from polytheme.reading.codebook import Entry, parted
from polytheme.reading.table import fold


def as_entries(codeframe: Codeframe) -> list[Entry]:
    """Return a model's codebook. Examples are the user's or, until they edit them, quotes."""
    entries, parents, coder = [], dict(codeframe.parents), codeframe.coder
    for theme, columns in zip(codeframe.themes, codeframe.clusters, strict=True):
        brief, words = codeframe.brief(theme.id), words_of(coder.word_rules, columns)
        limit = limit_of(coder.tone_limits, columns)
        entry = Entry(
            name=theme.name,
            id=theme.id,
            parent=parents.get(theme.id, ""),
            examples=tuple(map(mask, theme.examples if brief.examples is None else brief.examples)),
            description=brief.description,
            counter_examples=tuple(map(mask, brief.counter_examples)),
            always=words.always,
            never=words.never,
            tone=limit.limit if limit else "",
        )
        entries.append(entry)
    return entries


def descends(entries: Sequence[Entry], codeframe: Codeframe) -> bool:
    """Whether a codebook is an edit of a model's: most rows with its ids keep a name or a quote."""
    shared = {entry.id for entry in entries} & {theme.id for theme in codeframe.themes}
    return len(_recognised(entries, codeframe)) >= max(len(shared) / 2, 1)


def model_beside(
    codebook: object, entries: Sequence[Entry], encoder: EncoderChoice
) -> Codeframe | None:
    """Return the model in a codebook's folder, if the codebook is an edit of it."""
    if not isinstance(codebook, str | os.PathLike) or all(entry.id is None for entry in entries):
        return None
    path = Path(codebook).with_name(MODEL_FILE)
    saved = read_model(path, encoder) if path.is_file() else None
    return saved if saved and descends(entries, saved) else None


def with_model_ids(entries: Sequence[Entry], codeframe: Codeframe) -> list[Entry]:
    """Give the rows of an edited codebook the ids that their themes have in this model.

    Themes are numbered by size, so a fit on another processor can give the same ones other ids.
    """
    ids = _recognised(entries, codeframe)
    given = [entry.id for entry in entries if entry.id is not None]
    taken, fresh = {*ids.values()}, count(max(codeframe.last_id, *given, 0) + 1)
    ids |= {id: next(fresh) if id in taken else id for id in given if id not in ids}
    return [
        entry._replace(
            id=entry.id and ids[entry.id],
            number=_target(entry, ids),
        )
        for entry in entries
    ]


def _target(entry: Entry, ids: dict[int, int]) -> int | str | None:
    merges_by_id = entry.action == "merge" and isinstance(entry.number, int)
    return ids.get(int(entry.number or 0), entry.number) if merges_by_id else entry.number


def _recognised(entries: Sequence[Entry], codeframe: Codeframe) -> dict[int, int]:
    """Map rows' ids to themes' ids. Quotes go before names, since two themes can swap names."""
    ids: dict[int, int] = {}
    free = {
        t.id: {fold(t.name), *parted([*t.examples, *(codeframe.brief(t.id).examples or ())])}
        for t in codeframe.themes
    }
    for by_name, moved in ((False, False), (False, True), (True, False), (True, True)):
        for entry in entries:
            # A codebook that a user wrote can share names with the model by chance.
            if entry.id is None or entry.id in ids or (moved and not entry.exported):
                continue
            signs = [fold(entry.name)] if by_name else entry.examples or ()
            candidates = free.keys() if moved else free.keys() & {entry.id}
            if shown := [id for id in candidates if not free[id].isdisjoint(signs)]:
                ids[entry.id] = shown[0]
                del free[shown[0]]
    return ids
