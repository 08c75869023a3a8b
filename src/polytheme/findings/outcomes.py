"""The figures of a study. A tuple of figures follows the order of the study's subjects."""

from typing import Literal, NamedTuple

Kind = Literal["segment", "period", "trend", "score", "wave"]


class Share(NamedTuple):
    """A share from 0 to 1 with its 95% interval. The mentions and the base are unweighted."""

    mentions: int
    base: int
    value: float
    low: float
    high: float


class Subject(NamedTuple):
    """A theme or a net, and its share of all answers."""

    name: str
    id: int | None  # None for a net
    themes: tuple[int, ...]
    rows: int  # the rows that have this subject, including those with no weight
    share: Share
    corrected: bool = False  # whether the share allows for coding error


class Opinion(NamedTuple):
    """How the answers speak of a subject. A mixed one counts as praise and as a complaint."""

    positive: int
    negative: int
    neutral: int
    mixed: int
    praise: Share  # of all answers
    complaints: Share

    @property
    def praising(self) -> int:
        """The rows with praise. Unlike `praise.mentions`, this counts those with no weight."""
        return self.positive + self.mixed

    @property
    def complaining(self) -> int:
        """The rows with a complaint, counted in the same way."""
        return self.negative + self.mixed


class Driver(NamedTuple):
    """How a complaint goes with the score, when all other praise and complaints are held fixed."""

    subject: Subject
    complaints: int  # among the answers that have a score
    effect: float
    low: float
    high: float
    cost: float  # how much better the mean score would be without these complaints


class Gap(NamedTuple):
    """Two shares or two means, with the 95% interval and p-value of their difference."""

    value: float
    base: int
    other: float
    other_base: int
    low: float
    high: float
    p: float

    @property
    def difference(self) -> float:
        """`value` minus `other`."""
        return self.value - self.other


class Comparison(NamedTuple):
    """The gap on one subject. A comparison that passes its test is a finding."""

    kind: Kind
    subject: Subject
    column: str
    gap: Gap
    part: str = ""  # the segment or periods that `gap.value` describes
    other_part: str = ""  # in a trend, the earlier periods


class Segment(NamedTuple):
    """The answers with one value in a column, or in one period."""

    name: str
    base: int
    effective: float
    shares: tuple[Share, ...]
    praise: tuple[Share, ...] = ()  # empty where sentiment is left out
    complaints: tuple[Share, ...] = ()


class Breakdown(NamedTuple):
    """Shares by the values of a column."""

    column: str
    segments: tuple[Segment, ...]  # largest first, or in order of time
    missing: int  # answers with no value
    places: tuple[tuple[int, ...], ...]  # each row's segments
    period: str | None = None  # for dates: "day", "week", "month", "quarter" or "year"

    @property
    def overlaps(self) -> bool:
        """Whether an answer is in several segments, as with a multi-select question."""
        return any(len(places) > 1 for places in self.places)

    @property
    def kind(self) -> Kind:
        """The kind of the findings on its segments."""
        return "period" if self.period else "segment"


class Rating(NamedTuple):
    """How the subjects go with a score."""

    column: str
    base: int
    mean: float | None
    missing: int
    comparisons: tuple[Comparison, ...]  # only subjects that some scored answers have and some lack
    drivers: tuple[Driver, ...] = ()  # the costliest first


class Weighting(NamedTuple):
    """The weight column, and how far weighting shrinks the sample."""

    column: str
    effective: float
    missing: int  # answers whose weight is 0 or missing
