"""The words and phrases that a user wants masked, beside those that are found by their form."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache

from polytheme.errors import InputError
from polytheme.language.sentences import Span
from polytheme.language.words import LETTER

_active = ContextVar[frozenset[str]]("terms", default=frozenset())


@contextmanager
def masking(terms: str | Iterable[str]) -> Iterator[None]:
    """Also mask these words and phrases, in any case, in all that is made within this block."""
    token = _active.set(_active.get() | {*tidy_terms(terms)})
    try:
        yield
    finally:
        _active.reset(token)


def tidy_terms(terms: str | Iterable[str]) -> list[str]:
    """Return one term or several as a list, each on one line."""
    listed = [terms] if isinstance(terms, str) else [*terms]
    if wrong := [term for term in listed if not isinstance(term, str)]:
        raise InputError(f"A term to mask is {wrong[0]!r}. Give each as text.")
    return [*dict.fromkeys(filter(None, (" ".join(term.split()) for term in listed)))]


def active_terms() -> frozenset[str]:
    """Return the terms of the blocks that are open."""
    return _active.get()


def find_terms(text: str, terms: frozenset[str]) -> Iterator[Span]:
    """Yield the offsets of the terms, where they are whole words."""
    if terms:
        yield from (found.span() for found in _pattern(terms).finditer(text))


@lru_cache(maxsize=4)
def _pattern(terms: frozenset[str]) -> re.Pattern[str]:
    forms = {unicodedata.normalize(form, term) for term in terms for form in ("NFC", "NFD")}
    options = (
        re.sub("['’]", "['’]", re.escape(form)).replace(r"\ ", r"\s+")
        for form in sorted(forms, key=lambda form: (-len(form), form))
    )
    edge = rf"(?!(?<={LETTER}){LETTER})"
    return re.compile(rf"{edge}(?:{'|'.join(options)}){edge}", re.IGNORECASE)
