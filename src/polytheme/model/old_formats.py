"""Bring the header and arrays of an earlier release's model up to the present format."""

from typing import Any

Values = dict[str, Any]


def upgraded(header: Values, arrays: Values) -> tuple[Values, Values]:
    """Return a file's contents as this release would have written them."""
    if header["format"] < 2:
        # Format 1 has one scorer, for English statements, and neither nets nor corrections.
        layers = [{"kind": "beside", "columns": [], "scorer": header["scorer"]}]
        header |= {"layers": layers, "reader": None, "corrections": {}, "english": True}
        header |= {"answers": None, "parents": []}
        arrays |= {f"{name}.0": arrays[name] for name in ("prototypes", "votes")}
    if header["format"] < 3:
        header["layers"] = [{**layer, "cues": []} for layer in header["layers"]]
    return header, arrays
