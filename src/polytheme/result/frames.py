"""A result as a pandas or Polars frame."""

from collections.abc import Sequence
from importlib.util import find_spec
from typing import Any

from polytheme.errors import InputError
from polytheme.reading.table import fold


def added_names(own: Sequence[object], wanted: Sequence[str]) -> list[str]:
    """Return names for new columns beside the user's own, none of which is taken."""
    names, taken = [], {fold(str(name)) for name in own}
    for name in wanted:
        while fold(name) in taken:
            name += " (coded)"
        names.append(name)
        taken.add(fold(name))
    return names


def to_frame(data: Any, texts: Sequence[str], columns: Sequence[tuple[str, Any]]) -> Any:
    """Add columns to a frame or a series, which keeps its kind and its index."""
    import narwhals as nw

    own = nw.from_native(data, eager_only=True, allow_series=True, pass_through=True)
    if isinstance(own, nw.Series):
        own = own.alias(own.name or "text").to_frame()
    elif data is None:
        own = nw.from_dict({"text": list(texts)}, backend=_installed())
    elif not isinstance(own, nw.DataFrame):
        raise InputError(f"to_frame got a {type(data).__name__}. Pass a pandas or Polars frame.")
    if len(own) != len(texts):
        raise InputError(
            f"The frame has {len(own):,} rows, and the result {len(texts):,}. "
            "Pass the frame that the texts came from."
        )
    added = zip(added_names(own.columns, [name for name, _ in columns]), columns, strict=True)
    series = (nw.new_series(n, values, backend=own.implementation) for n, (_, values) in added)
    return own.with_columns(series).to_native()


def _installed() -> Any:
    for name in ("pandas", "polars"):
        if find_spec(name):
            return name
    raise InputError("to_frame needs pandas or Polars. Install one of them.")
