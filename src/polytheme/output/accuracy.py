"""Reliability as a table's rows, as JSON, and as a listing."""

from collections.abc import Iterator
from dataclasses import fields
from typing import Any

from polytheme.findings import Study, wording
from polytheme.findings.reliability import Agreement, Interval, Reliability
from polytheme.safe import printable

HEADINGS = ("checked", "kappa", "precision", "recall")
_MOST_LISTED = 20


def figures(agreement: Agreement) -> list[tuple[float | None, Interval | None]]:
    """Return kappa, precision and recall, each with its interval."""
    return [
        (agreement.kappa, agreement.interval),
        (agreement.precision, agreement.precision_interval),
        (agreement.recall, agreement.recall_interval),
    ]


def shown(agreement: Agreement) -> list[str]:
    """Return a cell for each of the headings."""
    cells = (
        f"{value:z.2f} ({interval[0]:z.2f} to {interval[1]:z.2f})" if interval else "-"
        for value, interval in figures(agreement)
    )
    return [f"{agreement.checked:,}", *cells]


def named(reliability: Reliability) -> list[tuple[int | None, str, Agreement]]:
    """Return all themes together, which have no id, and then each theme."""
    themes = ((id, theme.name, theme) for id, theme in reliability.themes.items())
    return [(None, "All themes", reliability), *themes]


def reliability_record(study: Study) -> dict[str, Any]:
    """Return the pooled figures, what they mean in words, and each theme's figures."""

    def record(agreement: Agreement) -> dict[str, Any]:
        return {f.name: _rounded(getattr(agreement, f.name)) for f in fields(Agreement)}

    reliability = study.reliability
    head = {**record(reliability), "blind": reliability.blind, "text": wording.accuracy_note(study)}
    head |= {"llm": record(reliability.llm)} if reliability.llm else {}
    if reliability.kappa is None:
        return head
    themes = [{"id": id, "name": name, **record(a)} for id, name, a in named(reliability)[1:]]
    disagreements = [disagreement._asdict() for disagreement in reliability.disagreements]
    return {**head, "themes": themes, "disagreements": disagreements}


def _rounded(value: Any) -> Any:
    return [*map(_rounded, value)] if isinstance(value, tuple) else value and round(value, 4)


def disagreements(study: Study) -> Iterator[list[object]]:
    """Yield each one's record number, its text, and the names of the missed and extra themes."""
    themes = study.reliability.themes
    for row, *sides in study.reliability.disagreements:
        names = ("; ".join(themes[id].name for id in ids) for ids in sides)
        yield [row + 1, study.result.texts[row], *names]


def reliability_listing(study: Study) -> str:
    """List the agreement with a person's codes, and the first rows on which they differ."""
    reliability = study.reliability
    rows = [[*HEADINGS, "theme"], *([*shown(a), printable(n)] for _, n, a in named(reliability))]
    widths = [max(len(row[n]) for row in rows) for n in range(len(HEADINGS))]
    lines = ["  ".join([*map(str.rjust, row, widths, strict=False), row[-1]]) for row in rows]
    count = len(reliability.disagreements)
    lines += ["", f"The model and the labels differ in {count:,} of {reliability.checked:,} rows."]
    for _, (record, text, missed, extra) in zip(
        range(_MOST_LISTED), disagreements(study), strict=False
    ):
        lines.append(f"  {record}: {printable(str(text))[:100]}")
        sides = {"missed": missed, "extra": extra}
        lines += [
            f"      {side}: {printable(str(names))}" for side, names in sides.items() if names
        ]
    return "\n".join([*lines, *["  --json lists them all."] * (count > _MOST_LISTED)])
