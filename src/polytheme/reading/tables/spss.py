"""Read SPSS data, with its dictionary."""

import io
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from polytheme.plurals import plural
from polytheme.reading.packed import Packed
from polytheme.reading.table import About, Table, tidy_number
from polytheme.reading.variable import Variable


def read_spss(data: bytes, source: str) -> Table:
    """Return the cases. A cell shows a value's label, and its code is kept beside it."""
    variables, meta, tidy = _read(data)
    columns, codes, described, damaged = [], [], {}, 0
    for n, (name, raw) in enumerate(variables.items()):
        labels = meta.variable_value_labels.get(name, {})
        variable = Variable(
            meta.original_variable_types[name] or "",
            meta.variable_measure[name],
            {tidy(code): tidy(label) for code, label in labels.items()},
            [(tidy(its["lo"]), tidy(its["hi"])) for its in meta.missing_ranges.get(name, ())],
            meta.variable_display_width[name],
        )
        values = [*map(tidy, raw)]
        cells = {value: variable.shown(value) for value in set(values)}
        columns.append([cells[value] for value in values])
        codes.append([None if cells[value] == value else value for value in values])
        described[n] = _about(name, tidy(meta.column_labels[n]) or "", variable)
        damaged += sum("\ufffd" in cell for cell in columns[-1] if isinstance(cell, str))
    notes = [f"{plural(damaged, 'value')} had bytes that are no text. Each is shown as \ufffd."]
    return Table(
        source,
        [*map(tidy, variables)],
        Packed(zip(*columns, strict=True)),
        described,
        notes * bool(damaged),
        codes=Packed(zip(*codes, strict=True)),
    )


def _about(name: str, wording: str, variable: Variable) -> About:
    labels = {} if variable.is_string else variable.labels
    uses = Counter(labels.values())
    codes = {label: code for code, label in labels.items() if uses[label] == 1 and label.strip()}
    is_open = False if labels else True if name.endswith("_TEXT") else None
    return About(wording, is_open, codes, variable)


def _read(data: bytes) -> tuple[Any, Any, Callable[[Any], Any]]:
    """Return the values as they are stored, the dictionary, and a function that tidies a value."""
    import pyreadstat

    def read(**options: Any) -> tuple[Any, Any]:
        return pyreadstat.read_sav(
            io.BytesIO(data),
            output_format="dict",
            user_missing=True,
            disable_datetime_conversion=True,
            **options,
        )

    with suppress(pyreadstat.ReadstatError):
        return *read(), tidy_number
    # ReadStat gives up at one byte that does not fit the file's encoding, and has no setting to go
    # on. As Latin-1 it hands over every byte. A file that is damaged in other ways fails again.
    encoding = "utf-8"
    with suppress(pyreadstat.ReadstatError):  # the byte may be in a label
        encoding = read(metadataonly=True)[1].file_encoding

    def decoded(value: Any) -> Any:
        if isinstance(value, str):
            return value.encode("latin-1").decode(encoding, "replace")
        return tidy_number(value)

    return *read(encoding="latin1"), decoded
