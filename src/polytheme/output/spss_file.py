"""Write `coded.sav`, within the limits of SPSS."""

import errno
import re
import unicodedata
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path
from typing import Any

import numpy as np

from polytheme.findings import Study
from polytheme.output.spss_variables import Series, coding_series, own_series
from polytheme.output.unique_names import Names
from polytheme.reading.table import Table
from polytheme.reading.variable import Variable

# The limits of SPSS, in bytes.
_LONGEST_STRING, _LONGEST_NAME, _LONGEST_LABEL, _LONGEST_VALUE_LABEL = 32_767, 64, 255, 120
_ROOM_FOR_A_NUMBER = 6
_RESERVED = {"all", "and", "by", "eq", "ge", "gt", "le", "lt", "ne", "not", "or", "to", "with"}


def write_spss(path: Path, table: Table, study: Study) -> None:
    """Write every input row and column, and then its coding."""
    import pandas as pd  # pyreadstat writes nothing but a data frame, and both are slow to import
    import pyreadstat

    named = _named(table, study)
    variables = {name: series.variable for name, series in named.items()}
    try:
        pyreadstat.write_sav(
            pd.DataFrame({name: _array(series) for name, series in named.items()}, copy=False),
            path,
            row_compress=True,
            column_labels=[_cut(its.label, _LONGEST_LABEL) or None for its in named.values()],
            variable_value_labels={n: _labels(v) for n, v in variables.items() if v.labels},
            missing_ranges={n: _missing(v) for n, v in variables.items() if v.missing},
            variable_format={n: v.format for n, v in variables.items() if not v.is_string},
            variable_measure={n: v.measure for n, v in variables.items()},
            variable_display_width={n: v.display_width for n, v in variables.items()},
        )
    except (pyreadstat.PyreadstatError, pyreadstat.ReadstatError) as error:
        raise OSError(errno.EIO, str(error)) from error  # as callers expect of a full disk


def _named(table: Table, study: Study) -> dict[str, Series]:
    """Give each variable a valid name of its own. Names that are valid already have first pick."""
    every = [own_series(table, place, study) for place in range(len(table.columns))]
    every += coding_series(study)
    names, wanted = Names("{}_{}"), [_valid(series.name) for series in every]
    given: dict[int, str] = {}
    for n in sorted(range(len(every)), key=lambda n: wanted[n] != every[n].name):
        given[n] = _take(names, wanted[n])
    named = {}
    for n, series in enumerate(every):
        first, *others = _in_parts(series) if series.variable.is_string else [series]
        named[given[n]] = first
        named |= {_take(names, given[n]): part for part in others}
    return named


def _valid(name: str) -> str:
    """Return a name in the characters that SPSS allows."""
    allowed = (
        c if c in "._@#$" or c.isdecimal() or unicodedata.category(c)[0] in "LM" else " "
        for c in unicodedata.normalize("NFC", name)
    )
    name = "_".join("".join(allowed).split())
    if not name[:1].isalpha() or name.rstrip(".").casefold() in _RESERVED:
        name = f"v_{name}"
    return _cut(name, _LONGEST_NAME).rstrip(".")


def _take(names: Names, wanted: str) -> str:
    name = names.take(wanted)
    if len(name.encode()) > _LONGEST_NAME:
        return names.take(_cut(wanted, _LONGEST_NAME - _ROOM_FOR_A_NUMBER).rstrip("."))
    return name


def _in_parts(series: Series) -> Iterator[Series]:
    """Yield a string variable, and further ones for what does not fit in it."""
    pieces = zip_longest(*(_pieces(text or "") for text in series.values), fillvalue="")
    for n, texts in enumerate(pieces, 1):
        label = series.label if n == 1 else f"Part {n} of: {series.label or series.name}"
        yield series._replace(label=label, values=[*texts])


def _pieces(text: str) -> list[str]:
    """Part a text. No piece ends in a space, which SPSS could not tell from its padding."""
    text, pieces = _writable(text), []
    while len(piece := _cut(text, _LONGEST_STRING)) < len(text):
        pieces.append(piece.rstrip(" ") or piece)
        text = text[len(pieces[-1]) :]
    return [*pieces, text]


def _array(series: Series) -> Any:
    variable = series.variable
    if not variable.is_string:
        is_array = isinstance(series.values, np.ndarray)
        return series.values if is_array else np.array(series.values, np.float64)
    # pyreadstat makes a variable as wide as its longest value, so one is padded to the full width.
    texts = np.array(series.values, object)
    codes = (*variable.labels, *(code for code, _ in variable.missing))
    width = max([variable.layout[1], *(len(code.encode()) for code in codes)])
    texts[0] += " " * (width - len(texts[0].encode()))
    return texts


def _labels(variable: Variable) -> dict[Any, str]:
    return {code: _cut(label, _LONGEST_VALUE_LABEL) for code, label in variable.labels.items()}


def _missing(variable: Variable) -> list[Any]:
    return [{"lo": low, "hi": high} for low, high in variable.missing]


def _writable(text: str) -> str:
    """Replace half a surrogate pair, which UTF-8 lacks, and NUL, at which ReadStat ends a text."""
    return re.sub("[\0\ud800-\udfff]", "\ufffd", text)


def _cut(text: str, most_bytes: int) -> str:
    return _writable(text[:most_bytes]).encode()[:most_bytes].decode(errors="ignore")
