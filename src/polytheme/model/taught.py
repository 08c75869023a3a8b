"""What a model keeps of its teaching, so that it can learn again from all of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from polytheme.arrays import Floats, Ints
from polytheme.learning.text_bags import Bags

# How a text came to be checked: as an example or counter-example of single themes, as an answer
# that someone picked, among many that show no sign of having been picked, or by someone who did not
# see the model's suggestions.
EXAMPLE, PICKED, UNPICKED, BLIND = range(4)
BY_LLM = 4  # only in a decision; a model holds such a text as an example, and lists it in `by_llm`
BY_A_PERSON = (PICKED, UNPICKED, BLIND)
FEWEST_CHECKED = 30  # with fewer, an interval for kappa is too wide to say anything
_MOST_SEGMENTS = 60  # of one checked text; more would slow learning, and teach no more


@dataclass(frozen=True)
class Brief:
    """What a user has said of one theme. Texts are masked, and map to their `text_key`."""

    description: str = ""
    examples: Mapping[str, str] | None = None  # None until the user gives or edits them
    counter_examples: Mapping[str, str] = field(default_factory=dict)
    unwanted_quotes: Sequence[str] = ()

    @classmethod
    def joined(cls, briefs: Sequence[Brief]) -> Brief:
        """Return the brief of a merged theme."""
        listed = [brief.examples for brief in briefs if brief.examples is not None]
        return cls(
            " ".join(filter(None, (brief.description for brief in briefs))),
            {text: key for texts in listed for text, key in texts.items()} if listed else None,
            {text: key for brief in briefs for text, key in brief.counter_examples.items()},
            [quote for brief in briefs for quote in brief.unwanted_quotes],
        )


@dataclass(frozen=True, eq=False)
class Checks:
    """The checked texts as vectors, in the order of their keys. The coder has their themes."""

    keys: Sequence[str]
    bags: Bags
    drafts: Floats  # their memberships when they were checked, without what checks had taught
    origins: Ints

    def only(self, rows: Ints) -> Checks:
        """Return some of the checks."""
        keys, bags = [self.keys[row] for row in rows.tolist()], self.bags.only(rows, _MOST_SEGMENTS)
        return Checks(keys, bags, self.drafts[rows], self.origins[rows])

    def after(self, earlier: Checks | None) -> Checks:
        """Join these to earlier checks, which they replace where the text is the same."""
        both = self
        if earlier is not None:
            widened = np.pad(
                earlier.drafts, ((0, 0), (0, self.drafts.shape[1] - earlier.drafts.shape[1]))
            )
            drafts, origins = (
                np.vstack([widened, self.drafts]),
                np.r_[earlier.origins, self.origins],
            )
            both = Checks(
                [*earlier.keys, *self.keys], earlier.bags.joined(self.bags), drafts, origins
            )
        latest = {key: row for row, key in enumerate(both.keys)}
        # An answer that was checked stays so when it is also given as an example, or put right.
        origins = np.zeros(len(both.keys), np.int64)
        np.maximum.at(origins, [latest[key] for key in both.keys], both.origins)
        rows = np.array([latest[key] for key in sorted(latest)], np.int64)
        return Checks(both.keys, both.bags, both.drafts, origins).only(rows)
