"""What a lookup returns."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from polytheme.concepts.database import Id


class ConceptMatch(NamedTuple):
    """A concept that two documents share."""

    concept: str  # as the new text has it
    matched: str  # as the stored document has it, which differs in a partial match
    ctf: float  # the mean of the two documents' ctf
    share: float  # of the weight of all that they share


@dataclass(frozen=True)
class Match:
    """A stored document that resembles a text, and why."""

    id: Id
    score: float
    # Gives the shared concepts with weights in any unit. Most matches are never explained.
    _shared: Callable[[], Iterable[ConceptMatch]] = field(repr=False, compare=False)

    @cached_property
    def concepts(self) -> tuple[ConceptMatch, ...]:
        """The matched concepts, largest share first."""
        found = sorted(self._shared(), key=lambda match: -match.share)
        total = sum(match.share for match in found) or 1
        return tuple(match._replace(share=match.share / total) for match in found)


def best_first(matches: Iterable[Match], top: int | None) -> list[Match]:
    """Sort matches. Ties go by id, so that the order of adding does not matter."""
    return sorted(matches, key=lambda match: (-match.score, str(match.id)))[:top]
