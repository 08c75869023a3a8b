"""Read SPSS data, with its variable labels and value labels."""

import io
import re
from typing import Any

from polytheme.reading.packed import Packed
from polytheme.reading.table import About, Table, tidy_number


def read_spss(data: bytes, source: str) -> Table:
    """Return the cases, with value labels in place of their codes."""
    import pyreadstat

    variables, meta = pyreadstat.read_sav(io.BytesIO(data), output_format="dict")
    columns, described = [], {}
    for n, (name, values) in enumerate(variables.items()):
        labels: dict[Any, str] = meta.variable_value_labels.get(name, {})
        padded = re.fullmatch(r"N(\d+)(?:\.0)?", meta.original_variable_types[name] or "")
        cells = [labels.get(value, tidy_number(value)) for value in values]
        if padded:
            cells = [f"{cell:0{padded[1]}}" if type(cell) is int else cell for cell in cells]
        columns.append(cells)
        codes = {label: code for code, label in labels.items() if isinstance(code, int | float)}
        is_open = False if codes else True if name.endswith("_TEXT") else None
        described[n] = About(meta.column_labels[n] or "", is_open, codes)
    return Table(source, list(variables), Packed(zip(*columns, strict=True)), described)
