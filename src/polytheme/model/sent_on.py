"""A model as its file shows it to others. Terms to mask can be added long after the fit."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from polytheme.choices import ASPECTS
from polytheme.cleaning.boilerplate import Cleaner
from polytheme.cleaning.shapes import masked_shapes
from polytheme.language.keywords import stem
from polytheme.model.codeframe import Codeframe
from polytheme.model.taught import Brief
from polytheme.model.theme import Theme
from polytheme.privacy.mask import mask
from polytheme.privacy.terms import active_terms


def sent_on(codeframe: Codeframe) -> Codeframe:
    """Mask a model's quotes and examples, and drop the user's terms from its lists of words."""
    coder, hidden = codeframe.coder, {stem(term.lower()) for term in active_terms()}
    common = coder.cleaner.common_words
    cleaner = Cleaner(masked_shapes(coder.cleaner.stock_phrases), common and _shown(common))
    layers = tuple(
        replace(layer, cues={cue: row for cue, row in layer.cues.items() if cue not in hidden})
        for layer in coder.layers
    )
    return replace(
        codeframe,
        coder=replace(coder, cleaner=cleaner, layers=layers),
        themes=tuple(map(_theme, codeframe.themes)),
        briefs={id: _brief(brief) for id, brief in codeframe.briefs.items()},
    )


def masked_keys(examples: Mapping[str, str]) -> dict[str, str]:
    """Mask a brief's examples. Each keeps the key of its original."""
    return {mask(text): key for text, key in examples.items()}


def _shown(words: Iterable[str]) -> tuple[str, ...]:
    return tuple(word for word in words if mask(word) == word)


def _theme(theme: Theme) -> Theme:
    objects, properties, behaviours = (_shown(getattr(theme, aspect)) for aspect in ASPECTS)
    theme = replace(theme, objects=objects, properties=properties, behaviours=behaviours)
    return replace(theme, examples=tuple(map(mask, theme.examples)))


def _brief(brief: Brief) -> Brief:
    return replace(
        brief,
        examples=brief.examples and masked_keys(brief.examples),
        counter_examples=masked_keys(brief.counter_examples),
        unwanted_quotes=[*map(mask, brief.unwanted_quotes)],
    )
