"""A comparison of two sentences, for a terminal and as JSON."""

import json

from polytheme.safe import printable
from polytheme.similarity.compare import Comparison


def comparison_listing(comparison: Comparison) -> str:
    """Return each aspect's score, its two bags and their matches, then the overall score."""
    lines = []
    for aspect, (first, second, matches) in comparison.details.items():
        note = "" if first or second else "  (in neither, so taken from the rest)"
        lines.append(f"{aspect:12}{getattr(comparison, aspect):.2f}{note}")
        if first or second:
            lines += [
                f"  A: {printable(', '.join(first)) or '-'}",
                f"  B: {printable(', '.join(second)) or '-'}",
            ]
            lines += [f"  {printable(f'{a} ~ {b}')}  {score:.2f}" for a, b, score in matches]
    return "\n".join([*lines, f"{'overall':12}{comparison.overall:.2f} of 3"])


def comparison_json(comparison: Comparison) -> str:
    """Return the scores and their details as one line."""
    scores = {
        name: round(getattr(comparison, name), 4) for name in (*comparison.details, "overall")
    }
    details = {aspect: detail._asdict() for aspect, detail in comparison.details.items()}
    return json.dumps({**scores, "details": details})
