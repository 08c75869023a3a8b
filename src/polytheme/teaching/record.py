"""Record what a user says of themes and of texts. `relearn` then learns from all of it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np

from polytheme.model.codeframe import Codeframe
from polytheme.model.corrected import Correction, WordRule, text_key, words_of
from polytheme.model.sent_on import masked_keys
from polytheme.model.taught import EXAMPLE, Brief, Checks
from polytheme.model.theme import Theme
from polytheme.privacy.mask import mask
from polytheme.reading.codebook import Entry, parted


def with_briefs(
    codeframe: Codeframe, entries: Mapping[int, Entry], code_columns: Collection[int]
) -> Codeframe:
    """Take each theme's description, examples and words from its entry, where that has them.

    A code's examples are its guides. All other examples and counter-examples become checks.
    """
    briefs, coder = dict(codeframe.briefs), codeframe.coder
    edited = {
        id: _edited(codeframe.brief(id), its, codeframe.themes[codeframe.place(id)])
        for id, its in entries.items()
    }
    coder = coder.without_llm([key for brief in edited.values() for _, key, _ in _listed(brief)])
    corrections, lessons = dict(coder.corrections), list[str]()
    for id, entry in entries.items():
        place, before = codeframe.place(id), codeframe.brief(id)
        columns = codeframe.clusters[place]
        briefs[id] = after = edited[id]
        for _, key, _ in _listed(before) - _listed(after):
            if not _is_checked(codeframe, key):
                _set(corrections, key, columns, None)
        for text, key, given in sorted(_listed(after) - _listed(before)):
            _set(corrections, key, columns, given)
            if not (given and any(column in code_columns for column in columns)):
                lessons.append(next(t for t in _texts(entry) if _shown(t) == text))
        old = words_of(coder.word_rules, columns)
        always = old.always if entry.always is None else entry.always
        never = old.never if entry.never is None else entry.never
        coder = coder.with_words(WordRule(columns, always, never))
    codeframe = replace(codeframe, coder=replace(coder, corrections=corrections), briefs=briefs)
    return with_checks(codeframe, lessons, EXAMPLE)


def with_checks(codeframe: Codeframe, texts: Sequence[str], origin: int) -> Codeframe:
    """Keep the vectors of texts that the coder has corrections for, and of no others."""
    coder, checks = codeframe.coder, codeframe.checks
    if texts := sorted({text_key(text): text for text in sorted(texts)}.values()):
        segments = coder.segment(texts)
        drafts = coder.drafter().score(segments).texts.toarray().astype(np.float32)
        origins = np.full(len(texts), origin)
        checks = Checks([*map(text_key, texts)], segments.bags(), drafts, origins).after(checks)
    if checks is not None:
        rows = np.flatnonzero([key in coder.corrections for key in checks.keys])
        checks = checks if len(rows) == len(checks.keys) else checks.only(rows)
    return replace(codeframe, checks=checks if checks and checks.keys else None)


def _edited(brief: Brief, entry: Entry, theme: Theme) -> Brief:
    """Return a brief with an entry's cells. The examples cell starts as the theme's quotes."""

    def keyed(texts: Sequence[str], known: Mapping[str, str]) -> dict[str, str]:
        # The key of a text that comes back masked is still that of the original.
        known = masked_keys(known)
        return {_shown(text): known.get(_shown(text)) or text_key(text) for text in texts}

    if entry.description is not None:
        brief = replace(brief, description=entry.description)
    if entry.counter_examples is not None:
        brief = replace(
            brief, counter_examples=keyed(entry.counter_examples, brief.counter_examples)
        )
    shown = [*map(mask, theme.examples if brief.examples is None else brief.examples)]
    if entry.examples is None or (shown and {*parted(shown)} == {*parted(entry.examples)}):
        return brief
    deleted = [quote for quote in theme.examples if quote in shown and quote not in entry.examples]
    examples = keyed(entry.examples, brief.examples or {})
    return replace(brief, examples=examples, unwanted_quotes=[*brief.unwanted_quotes, *deleted])


def _shown(text: str) -> str:
    return " ".join(mask(text).split())


def _texts(entry: Entry) -> tuple[str, ...]:
    return (*(entry.examples or ()), *(entry.counter_examples or ()))


def _listed(brief: Brief) -> set[tuple[str, str, bool]]:
    """Return each example and counter-example, with its key and whether it has the theme."""
    sides = (brief.examples or {}, True), (brief.counter_examples, False)
    return {(text, key, given) for texts, given in sides for text, key in texts.items()}


def _is_checked(codeframe: Codeframe, key: str) -> bool:
    checks = codeframe.checks
    return bool(checks and key in checks.keys and checks.origins[checks.keys.index(key)] != EXAMPLE)


def _set(
    corrections: dict[str, Correction], key: str, columns: tuple[int, ...], given: bool | None
) -> None:
    """Give a text some clusters, deny it them, or with None say nothing of them any more."""
    sides = [{*side} - {*columns} for side in corrections.pop(key, Correction())]
    if given is not None:
        sides[not given].update(columns)
    if any(sides):
        corrections[key] = Correction(*(tuple(sorted(side)) for side in sides))
