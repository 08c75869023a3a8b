"""Work out which tones a user's code is for, from its cell, its name and its examples."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from polytheme.arrays import Floats, group_means
from polytheme.errors import InputError
from polytheme.language.remarks import NEGATIVE, POSITIVE
from polytheme.model.codeframe import Codeframe
from polytheme.model.coder import Coder
from polytheme.model.corrected import text_key
from polytheme.model.tones import LABELS, limit_of
from polytheme.reading.codebook import Entry
from polytheme.reading.tone_words import part_name

_LOADED = 0.75  # the probability from which a name is a complaint, or praise
_CONTRADICTIONS = 2  # checked answers that it takes to lift a limit that was only inferred


def check_reads_tone(coder: Coder) -> None:
    """Refuse to work with tones where they cannot be told."""
    if not coder.reads_tone:
        raise InputError("Sentiment is only for English answers, so this model has none.")


def with_limits(codeframe: Codeframe, entries: Mapping[int, Entry], new: bool) -> Codeframe:
    """Limit each theme as its entry says. A `new` code that says nothing is judged by its words."""
    coder = codeframe.coder
    for id, entry in entries.items():
        columns, name = codeframe.clusters_of([id]), codeframe.themes[codeframe.place(id)].name
        before = limit_of(coder.tone_limits, columns)
        cell = before.limit if before else ""
        if entry.tone is not None and entry.tone != cell:
            if limit := entry.tone.removeprefix("any"):
                check_reads_tone(coder)
            coder = coder.with_limit(columns, limit)
        elif not coder.reads_tone:
            continue
        elif (limit := part_name(entry.name)[1]) and (new or limit != part_name(name)[1]):
            coder = coder.with_limit(columns, limit)
        elif new:
            coder = coder.with_limit(columns, _inferred(coder, entry), inferred=True)
    return replace(codeframe, coder=coder)


def _inferred(coder: Coder, entry: Entry) -> str:
    """Bar praise from a code whose name and examples are all complaints, and the other way round.

    Outside feedback, neutral statements are let in, as "How do I report it?" is to "Lost card".
    """
    name, *examples = _mean_tones(coder, [entry.name, *(entry.examples or ())])
    for side, other, limit in (
        (NEGATIVE, POSITIVE, "not positive"),
        (POSITIVE, NEGATIVE, "not negative"),
    ):
        # With no examples, a name such as "Attitude" or "Support" is too little to go by.
        sure = name[side] >= _LOADED and (examples or " " in entry.name)
        if sure and all(example[side] > example[other] for example in examples):
            return LABELS[side] if coder.segmenter.focused else limit
    return ""


def _mean_tones(coder: Coder, texts: Sequence[str]) -> Floats:
    segments = coder.segment(texts)
    assert segments.tones is not None
    return group_means(segments.tones, segments.owner, len(texts))


def lift_contradicted(coder: Coder, known: Sequence[str]) -> Coder:
    """Lift each inferred limit that would have kept checked texts from the clusters they have."""
    limits = [limit for limit in coder.tone_limits if limit.inferred]
    keys = ((text, text_key(text)) for text in (known if limits else ()))
    said = {text: coder.corrections.get(key) for text, key in keys if key not in coder.by_llm}
    for limit in limits:
        texts = [text for text, its in said.items() if its and limit.columns[0] in its.given]
        segments = coder.segment(texts)
        assert segments.tones is not None
        allowed = np.bincount(segments.owner, limit.allows(segments.tones), len(texts))
        if (allowed[segments.answered] == 0).sum() >= _CONTRADICTIONS:
            coder = coder.with_limit(limit.columns, "")
    return coder
