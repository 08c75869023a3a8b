"""The tone of a span, and the rule that limits a theme to some tones."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from polytheme.arrays import Floats, Ints
from polytheme.choices import TONE_LIMITS
from polytheme.language.remarks import NEGATIVE, NEUTRAL, POSITIVE
from polytheme.model.sheet import Sheet, highest

LABELS = ("negative", "neutral", "positive", "mixed")
MIXED = 3
_ALLOWED = dict(
    zip(
        TONE_LIMITS,
        ([NEGATIVE], [NEUTRAL], [POSITIVE], [NEGATIVE, NEUTRAL], [NEUTRAL, POSITIVE]),
        strict=True,
    )
)


def tone_of(tones: Floats) -> Ints:
    """Return each row's likelier side, unless it is more likely neutral than on either side."""
    negative, neutral, positive = tones.T
    side = np.where(negative > positive, NEGATIVE, POSITIVE)
    return np.asarray(np.where(negative + positive > neutral, side, NEUTRAL))


class ToneLimit(NamedTuple):
    """Keeps a theme from the statements of some tones."""

    columns: tuple[int, ...]
    limit: str  # one of `TONE_LIMITS`
    inferred: bool = False  # from its name and examples, so that checked answers can lift it

    def allows(self, tones: Floats) -> Floats:
        """Return 1 for each span that may show the theme, and else 0."""
        return np.isin(tone_of(tones), _ALLOWED[self.limit]).astype(np.float64)

    def apply(self, sheet: Sheet) -> None:
        """Take away the evidence of other tones, and the labels that rest on it alone."""
        columns, allowed = list(self.columns), self.allows(sheet.tones())[:, None]
        sheet.evidence[:, columns] *= allowed
        memberships, count = sheet.memberships[:, columns], len(sheet.memberships)
        shown = highest(sheet.evidence[:, columns], sheet.owners, count)
        possible = highest(allowed, sheet.owners, count)
        labelled = memberships >= sheet.threshold
        sheet.memberships[:, columns] = np.where(labelled, shown, memberships * possible)


def limit_of(limits: Sequence[ToneLimit], columns: Sequence[int]) -> ToneLimit | None:
    """Return the limit that holds for all of a theme's clusters, if one does."""
    found = [limit for limit in limits if not {*limit.columns}.isdisjoint(columns)]
    covered = {column for limit in found for column in limit.columns}
    return found[0] if covered >= {*columns} and len({f.limit for f in found}) == 1 else None
