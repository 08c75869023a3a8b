"""The addresses, within a report, of the answers behind each figure."""

from collections.abc import Mapping
from urllib.parse import urlencode

from polytheme.findings import Study
from polytheme.findings.outcomes import Breakdown, Comparison, Segment, Subject

# A smaller segment could point to the people in it, so it stays out of the page altogether.
FEWEST_PEOPLE = 5


def named_segments(breakdown: Breakdown) -> list[tuple[int, Segment]]:
    """Return the segments that a page may show, each with its place among all."""
    return [(n, s) for n, s in enumerate(breakdown.segments) if s.base >= FEWEST_PEOPLE]


class Links:
    """Writes the addresses that the page's script reads."""

    def __init__(self, study: Study) -> None:
        self._nets = {net: f"net-{n}" for n, net in enumerate(study.nets, 1)}
        self._segments: Mapping[tuple[str, str, str], dict[str, object]] = {
            (breakdown.kind, breakdown.column, segment.name): {f"by{number}": place}
            for number, breakdown in enumerate(study.breakdowns, 1)
            for place, segment in named_segments(breakdown)
        }

    def key(self, subject: Subject) -> str:
        """Return the value that stands for a theme or a net."""
        return self._nets.get(subject, str(subject.id))

    def to(
        self,
        subject: Subject | None,
        tone: str = "",
        segment: tuple[str, str, str] = ("", "", ""),
        together: Subject | None = None,
    ) -> str:
        """Link to a subject's answers. A segment is given by its kind, its column and its name."""
        values = {
            "theme": subject and self.key(subject),
            "tone": tone or None,
            **self._segments.get(segment, {}),
            "with": together and self.key(together),
        }
        return f"#answers?{urlencode({k: v for k, v in values.items() if v is not None})}"

    def of(self, finding: Comparison) -> str:
        """Link to the answers that a comparison is about."""
        return self.to(finding.subject, segment=(finding.kind, finding.column, finding.part))
