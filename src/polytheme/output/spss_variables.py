"""The variables of `coded.sav`: the user's own, and then the coding."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date, datetime, time, timedelta
from typing import Any, NamedTuple, get_args

import numpy as np

from polytheme.findings import Study
from polytheme.model.tones import LABELS
from polytheme.output.typed_columns import Typed, typed_column
from polytheme.reading.missing_values import SKIPPED, missing_codes, missing_reason
from polytheme.reading.table import Table, cell_text
from polytheme.reading.variable import SPSS_EPOCH, Variable
from polytheme.result.coded_rows import Status
from polytheme.result.sentiments import sentiment_heading

_MOST_MISSING, _MOST_DECIMALS = 3, 6  # SPSS can declare three single codes as missing
_TEXT = Variable("A", "nominal", display_width=30)
_FLAG = Variable("F1.0", "nominal", {0: "Not mentioned", 1: "Mentioned"})
_TONE = Variable("F1.0", "nominal", dict(enumerate(LABELS, 1)))
_STATUS = Variable("F1.0", "nominal", dict(enumerate(get_args(Status), 1)))
_CHECKED = Variable("F1.0", "nominal", {0: "No", 1: "Yes"})
_BY_KIND = {
    "text": _TEXT,
    "boolean": Variable("F1.0", "nominal", {0: "false", 1: "true"}),
    "date": Variable("DATE11", "scale", display_width=11),
    "datetime": Variable("DATETIME20", "scale", display_width=20),
    "duration": Variable("TIME11", "scale", display_width=11),
}


class Series(NamedTuple):
    """A variable with its values, which are texts or numbers. None and NaN are system-missing."""

    name: str  # as it is wanted, which SPSS may not allow
    label: str
    variable: Variable
    values: Any


def own_series(table: Table, place: int, study: Study) -> Series:
    """Return one of the user's columns: as their SPSS file had it, or with a type that fits."""
    name, about, cells = table.columns[place], table.about(place), table.column(place)
    if variable := about.variable:
        pairs = [*zip(table.column_codes(place), cells, strict=True)]
        if _describes(variable, pairs):
            codes = [cell if code is None else code for code, cell in pairs]
            return Series(name, about.wording, variable, codes)
    if name == study.question:
        return Series(name, table.wording(place), _TEXT, [*map(cell_text, cells)])
    typed = typed_column(cells)
    if typed.kind == "number":
        return Series(name, table.wording(place), *_numeric(typed, name in study.missing_notes))
    return Series(name, table.wording(place), _BY_KIND[typed.kind], [*map(_stored, typed.values)])


def coding_series(study: Study) -> Iterator[Series]:
    """Yield the coding. A row that is no answer is missing, so a flag's mean is its share."""
    result = study.result
    codes = {status: code for code, status in _STATUS.labels.items()}
    yield Series("coding_status", "Coding status", _STATUS, [codes[s] for s in result.status])
    answered, labelled = result.answered, result.labelled.tocsc()
    names = [f"theme_{theme.id}" for theme in study.themes]
    names += [f"net_{n}" for n in range(1, len(study.nets) + 1)]
    for name, subject in zip(names, study.subjects, strict=True):
        flags = labelled[:, result.codeframe.places(subject.themes)].sum(axis=1) > 0
        label = f"{subject.name} (net)" if subject.id is None else subject.name
        yield Series(name, label, _FLAG, _only(answered, flags))
    tones = result.mentions.table(len(result.themes)).tocsc()
    for n, theme in enumerate(result.themes if result.has_sentiment else ()):
        tone = tones[:, [n]].toarray()[result.rows.places, 0]
        yield Series(
            f"tone_{theme.id}", sentiment_heading(theme.name), _TONE, _only(tone > 0, tone)
        )
    checked = _only(answered, result.checked[result.rows.places])
    yield Series("checked", "Checked by a person", _CHECKED, checked)


def _only(kept: Any, values: Any) -> Any:
    return np.where(kept, values.astype(np.float32), np.float32("nan"))


def _describes(variable: Variable, pairs: Sequence[tuple[Any, object]]) -> bool:
    """Whether a variable gives each code its cell. Files that were stacked may disagree on it."""
    kind = str if variable.is_string else int | float
    values = ((cell if code is None else code, cell) for code, cell in pairs)
    return all(
        value is None or (isinstance(value, kind) and variable.shown(value) == cell)
        for value, cell in values
    )


def _numeric(typed: Typed, is_measure: bool) -> tuple[Variable, list[float | None]]:
    """Describe a column of numbers. In the score or the weight, the report's missing codes hold."""
    counts, labels = Counter(value for value in typed.values if value is not None), typed.labels
    missing = {
        code
        for code in missing_codes({code: labels.get(code, "") for code in counts})
        if is_measure or code == SKIPPED or missing_reason(labels.get(code, ""))
    }
    declared = sorted(missing, key=lambda code: (-counts[code], code))[:_MOST_MISSING]
    decimals = max(len(f"{n:.{_MOST_DECIMALS}f}".rstrip("0").partition(".")[2]) for n in counts)
    width = max(len(f"{n:.{decimals}f}") for n in counts)
    variable = Variable(
        f"F{max(width, 8)}.{decimals}",
        "ordinal" if labels else "scale",
        labels,
        [(code, code) for code in sorted(declared)],
    )
    lost = missing.difference(declared)
    return variable, [None if value in lost else value for value in typed.values]


def _stored(value: object) -> object:
    """Return a date or a duration as the seconds by which SPSS holds it."""
    if isinstance(value, date):
        moment = value if isinstance(value, datetime) else datetime.combine(value, time())
        value = moment - SPSS_EPOCH
    return value.total_seconds() if isinstance(value, timedelta) else value
