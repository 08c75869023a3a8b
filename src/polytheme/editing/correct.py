"""Take checked answers: texts whose themes a person has confirmed or corrected."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from polytheme.errors import InputError
from polytheme.model.codeframe import Codeframe, ThemeKey, ThemeKeys
from polytheme.model.coder import Coder
from polytheme.model.corrected import Correction, text_key
from polytheme.model.steps import wholes_of, with_parts
from polytheme.model.taught import BY_LLM, EXAMPLE, FEWEST_CHECKED, PICKED, UNPICKED
from polytheme.reading.tone_words import read_sentiment
from polytheme.reading.values import read_rows
from polytheme.teaching.record import with_checks
from polytheme.teaching.relearn import relearn
from polytheme.teaching.tone_limits import check_reads_tone, lift_contradicted

MOST_CHECKS = 20_000


class Check(NamedTuple):
    """The themes that a text has and those that it lacks. Of any other theme it says nothing."""

    text: str
    given: Sequence[int]
    denied: Sequence[int]
    origin: int


def correct(codeframe: Codeframe, themes: Mapping[str, ThemeKeys]) -> Codeframe:
    """Give each text these themes and no other, and learn from all the checks so far."""
    return teach(codeframe, full_checks(codeframe, themes), codeframe.columns)


def full_checks(codeframe: Codeframe, themes: Mapping[str, ThemeKeys]) -> list[Check]:
    """Return the checks that give each text these themes and no other."""
    if not isinstance(themes, Mapping):
        raise InputError("Checks are a dict from each text to the ids of its themes.")
    pairs = zip(read_rows([*themes]).texts, themes.values(), strict=True)
    wanted = {text: {*codeframe.places(keys)} for text, keys in pairs if text.strip()}
    by_key: dict[str, set[int]] = {}
    for text, places in wanted.items():
        if by_key.setdefault(text_key(text), places) != places:
            raise InputError(
                f"The answer {text[:80]!r} is given twice with different themes, and differs only "
                "in its spacing. Copies of an answer share their themes: make them agree."
            )
    origin, ids = PICKED, codeframe.ids
    if len(wanted) >= FEWEST_CHECKED and ids:
        memberships = codeframe.coder.code([*wanted]).gather(codeframe.clusters).texts.toarray()
        pairs = zip(memberships >= codeframe.coder.rule.threshold, wanted.values(), strict=True)
        origin = origin_of([{*np.flatnonzero(labels)} == places for labels, places in pairs])
    given = {text: {ids[place] for place in places} for text, places in wanted.items()}
    return [Check(text, sorted(its), sorted({*ids} - its), origin) for text, its in given.items()]


def origin_of(confirmed: Sequence[bool]) -> int:
    """Take checks for picked if they are few, or if the model had them all wrong or all right."""
    return UNPICKED if len(confirmed) >= FEWEST_CHECKED and len({*confirmed}) == 2 else PICKED


def teach(
    codeframe: Codeframe,
    checks: Sequence[Check],
    columns: Mapping[int, Sequence[int]],
    corpus: Iterable[str] = (),
) -> Codeframe:
    """Lay checks over the earlier ones, and learn from all. `columns` has each theme's clusters.

    The texts that were checked earlier count against a theme's tone if they are in the `corpus`.
    """
    coder = codeframe.coder.without_llm([text_key(check.text) for check in checks])
    corrections, by_llm, taught = dict(coder.corrections), {*coder.by_llm}, dict[int, list[str]]()
    # A text is either a person's or a language model's, and a person's whichever came first.
    for text, *sides, origin in sorted(checks, key=lambda check: check.origin == BY_LLM):
        key = text_key(text)
        given, denied = ({c for id in ids for c in columns.get(id, ())} for ids in sides)
        if (given or denied) and not (origin == BY_LLM and key in corrections):
            corrections[key] = _laid_over(corrections.get(key, Correction()), given, denied, coder)
            taught.setdefault(EXAMPLE if origin == BY_LLM else origin, []).append(text)
            by_llm.update([key] * (origin == BY_LLM))
    if not (texts := [text for listed in taught.values() for text in listed]):
        return codeframe
    count = len({*map(text_key, texts), *(codeframe.checks.keys if codeframe.checks else ())})
    if count > MOST_CHECKS:
        raise InputError(
            f"That makes {count:,} checked answers, and a model learns from up to {MOST_CHECKS:,}. "
            "Pass a random sample of them."
        )
    coder = replace(coder, corrections=corrections, by_llm=frozenset(by_llm))
    codeframe = replace(codeframe, coder=lift_contradicted(coder, [*texts, *corpus]))
    for origin, listed in taught.items():
        codeframe = with_checks(codeframe, listed, origin)
    return relearn(codeframe)


def _laid_over(earlier: Correction, given: set[int], denied: set[int], coder: Coder) -> Correction:
    """Keep what was said earlier, except of these clusters and of their wholes and parts."""
    denied = with_parts(coder.steps, denied - given) - with_parts(coder.steps, given)
    outdated = given | denied | wholes_of(coder.steps, given | denied)
    for column in given:
        # A text that is given a theme which has since been split must get one of its parts.
        parts = with_parts(coder.steps, [column]) - {column}
        outdated |= parts if parts.isdisjoint(earlier.given) else set()
    given, denied = given | {*earlier.given} - outdated, denied | {*earlier.denied} - outdated
    return Correction(tuple(sorted(given)), tuple(sorted(denied)))


def correct_sentiment(
    codeframe: Codeframe, given: Mapping[str, Mapping[ThemeKey, object]]
) -> Codeframe:
    """Set how some texts speak of some themes. Nothing is learnt from it for other texts."""
    return set_sentiments(codeframe, read_mentions(codeframe, given), codeframe.columns)


class Mention(NamedTuple):
    """How a text speaks of the theme with this id."""

    text: str
    id: int
    label: str


def read_mentions(
    codeframe: Codeframe, given: Mapping[str, Mapping[ThemeKey, object]]
) -> list[Mention]:
    """Read the sentiment that a user gives each text on some themes."""
    if not isinstance(given, Mapping) or not all(isinstance(v, Mapping) for v in given.values()):
        raise InputError("correct_sentiment takes a dict from each text to a dict of themes.")
    check_reads_tone(codeframe.coder)
    return [
        Mention(
            text,
            codeframe.id_of(theme),
            read_sentiment(label, f"The sentiment of {text[:60]!r} on {theme!r}"),
        )
        for text, labels in zip(read_rows([*given]).texts, given.values(), strict=True)
        for theme, label in labels.items()
    ]


def set_sentiments(
    codeframe: Codeframe, mentions: Iterable[Mention], columns: Mapping[int, Sequence[int]]
) -> Codeframe:
    """Set the sentiment of some mentions. `columns` has each theme's clusters."""
    sentiments = dict(codeframe.coder.sentiments)
    for text, id, label in mentions:
        key, clusters = text_key(text), with_parts(codeframe.coder.steps, columns.get(id, ()))
        sentiments[key] = {**sentiments.get(key, {}), **dict.fromkeys(sorted(clusters), label)}
    return replace(codeframe, coder=replace(codeframe.coder, sentiments=sentiments))
