"""A result as a pandas or Polars frame."""

from collections.abc import Sequence
from importlib.util import find_spec
from typing import Any

from polytheme.errors import InputError
from polytheme.reading.table import fold


def added_names(existing: Sequence[object], wanted: Sequence[str]) -> list[str]:
    """Return the wanted column names, adding " (coded)" to any that is already taken."""
    names, taken = [], {fold(str(name)) for name in existing}
    for name in wanted:
        while fold(name) in taken:
            name += " (coded)"
        names.append(name)
        taken.add(fold(name))
    return names


def to_frame(data: Any, texts: Sequence[str], columns: Sequence[tuple[str, Any]]) -> Any:
    """Add columns to a frame or a series, which keeps its kind and its index."""
    import narwhals as nw

    frame = nw.from_native(data, eager_only=True, allow_series=True, pass_through=True)
    if isinstance(frame, nw.Series):
        frame = frame.alias(frame.name or "text").to_frame()
    elif data is None:
        frame = nw.from_dict({"text": list(texts)}, backend=_installed())
    elif not isinstance(frame, nw.DataFrame):
        raise InputError(f"to_frame got a {type(data).__name__}. Pass a pandas or Polars frame.")
    if len(frame) != len(texts):
        raise InputError(
            f"The frame has {len(frame):,} rows, and the result {len(texts):,}. "
            "Pass the frame that the texts came from."
        )
    added = zip(added_names(frame.columns, [name for name, _ in columns]), columns, strict=True)
    series = (nw.new_series(n, values, backend=frame.implementation) for n, (_, values) in added)
    return frame.with_columns(series).to_native()


def _installed() -> Any:
    for name in ("pandas", "polars"):
        if find_spec(name):
            return name
    raise InputError("to_frame needs pandas or Polars. Install one of them.")
