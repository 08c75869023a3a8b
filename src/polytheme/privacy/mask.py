"""Replace what is private with dots, character for character, so that offsets stay valid."""

import re
from collections import Counter
from collections.abc import Container, Iterable, Sequence
from functools import lru_cache
from itertools import chain

from polytheme.language.sentences import Span
from polytheme.privacy.addresses import find_addresses
from polytheme.privacy.contacts import find_contacts
from polytheme.privacy.people import find_people
from polytheme.privacy.terms import active_terms, find_terms

DOT = "•"
_WORD = re.compile(r"[^\W\d_]+")


def mask(text: str) -> str:
    """Mask what someone wrote. Pass all of it, since one part can show what another is."""
    return _masked(text, active_terms())


def mask_label(label: str) -> str:
    """Mask a heading or a name that the analyst chose. A branch or a doctor in it stays."""
    return _dotted(label, chain(find_contacts(label), find_terms(label, active_terms())))


def private_words(texts: Sequence[str]) -> set[str]:
    """Return the words, in lower case, that are masked in most of their uses in some texts."""
    shown = [*map(mask, texts)]
    if shown == [*texts]:
        return set()
    uses, left = (Counter(_WORD.findall("\n".join(side).lower())) for side in (texts, shown))
    return {word for word, count in uses.items() if 2 * left[word] < count}


def mask_words(text: str, words: Container[str]) -> str:
    """Mask some `private_words` in a phrase that no longer has its context."""
    return _dotted(text, (word.span() for word in _WORD.finditer(text) if word[0].lower() in words))


# Several quotes are often cut from one long document.
@lru_cache(maxsize=256)
def _masked(text: str, terms: frozenset[str]) -> str:
    found = find_contacts(text), find_addresses(text), find_people(text), find_terms(text, terms)
    return _dotted(text, chain(*found))


def _dotted(text: str, spans: Iterable[Span]) -> str:
    pieces, done = [], 0
    for start, end in sorted(spans):
        if end > done:
            pieces += [text[done:start], DOT * (end - max(start, done))]
            done = end
    return "".join(pieces) + text[done:]
