"""Take checked answers: texts whose themes a person has confirmed or corrected."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from polytheme.errors import InputError
from polytheme.model.codeframe import Codeframe, ThemeKey, ThemeKeys
from polytheme.model.corrected import Correction, text_key
from polytheme.model.taught import FEWEST_CHECKED, PICKED, UNPICKED
from polytheme.reading.tone_words import read_sentiment
from polytheme.teaching.record import with_checks
from polytheme.teaching.relearn import relearn
from polytheme.teaching.tone_limits import check_reads_tone, lift_contradicted

MOST_CHECKS = 20_000


def correct(codeframe: Codeframe, themes: Mapping[str, ThemeKeys]) -> Codeframe:
    """Give each text these themes and no other, and learn from all the checks so far."""
    wanted = {text: {*codeframe.places(keys)} for text, keys in themes.items() if text.strip()}
    if not wanted or not codeframe.themes:
        return codeframe
    corrections: dict[str, Correction] = {}
    every = {column for columns in codeframe.clusters for column in columns}
    for text, places in wanted.items():
        given = sorted(column for place in places for column in codeframe.clusters[place])
        denied = sorted(every - {*given})
        correction = Correction(tuple(given), tuple(denied))
        if corrections.setdefault(text_key(text), correction) != correction:
            raise InputError(
                f"The answer {text[:80]!r} is given twice with different themes, and differs only "
                "in its spacing. Copies of an answer share their themes: make them agree."
            )
    if (
        count := len({*corrections, *(codeframe.checks.keys if codeframe.checks else ())})
    ) > MOST_CHECKS:
        raise InputError(
            f"That makes {count:,} checked answers, and a model learns from up to {MOST_CHECKS:,}. "
            "Pass a random sample of them."
        )
    origin = PICKED if _looks_picked(codeframe, wanted) else UNPICKED
    coder = replace(codeframe.coder, corrections={**codeframe.coder.corrections, **corrections})
    coder = lift_contradicted(coder, {text: corrections[text_key(text)].given for text in wanted})
    return relearn(with_checks(replace(codeframe, coder=coder), [*wanted], origin))


def correct_sentiment(
    codeframe: Codeframe, given: Mapping[str, Mapping[ThemeKey, object]]
) -> Codeframe:
    """Set how some texts speak of some themes. Nothing is learnt from it for other texts."""
    check_reads_tone(codeframe.coder)
    sentiments = {key: dict(labels) for key, labels in codeframe.coder.sentiments.items()}
    for text, labels in given.items():
        for theme, label in labels.items():
            tone = read_sentiment(label, f"The sentiment of {text[:60]!r} on {theme!r}")
            columns = codeframe.clusters[codeframe.place(theme)]
            sentiments.setdefault(text_key(text), {}).update(dict.fromkeys(columns, tone))
    return replace(codeframe, coder=replace(codeframe.coder, sentiments=sentiments))


def _looks_picked(codeframe: Codeframe, wanted: Mapping[str, set[int]]) -> bool:
    """Whether answers are few, or are all ones that the model got wrong, or all right."""
    if len(wanted) < FEWEST_CHECKED:
        return True
    coder = codeframe.coder
    memberships = coder.code([*wanted]).gather(codeframe.clusters).texts.toarray()
    pairs = zip(memberships >= coder.rule.threshold, wanted.values(), strict=True)
    confirmed = np.mean([{*np.flatnonzero(labels)} == places for labels, places in pairs])
    return bool(confirmed in (0, 1))
