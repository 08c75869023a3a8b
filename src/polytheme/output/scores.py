"""The scores of `evaluate`, as a table and as charts."""

from collections.abc import Mapping, Sequence
from typing import Any

Scores = Sequence[Mapping[str, Any]]

# Per measure: its heading, its format, and whether more is better.
_MEASURES = {
    "accuracy": ("pair agreement", ".3f", True),
    "f_measure": ("F", ".3f", True),
    "class_f_measure": ("class F", ".3f", True),
    "purity": ("purity", ".3f", True),
    "entropy": ("entropy", ".3f", False),
    "kappa": ("kappa", ".3f", True),
    "v_measure": ("V", ".3f", True),
    "partition_entropy": ("part. entropy", ".3f", False),
    "seconds": ("seconds", ".1f", False),
    "cpu_seconds": ("CPU s", ".1f", False),
    "peak_mb": ("peak MB", ",.0f", False),
    "similarities": ("similarities", ",", False),
}
_PANEL, _BAR, _ROW, _ACROSS = 340, 150, 20, 3


def _shown(score: Mapping[str, Any], name: str) -> str:
    return "-" if score.get(name) is None else format(score[name], _MEASURES[name][1])


def score_table(scores: Scores) -> str:
    """Return a row for each method and a column for each measure."""
    rows = [["method", "themes", *(heading for heading, _, _ in _MEASURES.values())]] + [
        [s["method"], str(s.get("themes", "collapsed")), *(_shown(s, name) for name in _MEASURES)]
        for s in scores
    ]
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    lines = (
        "  ".join([name.ljust(first), *map(str.rjust, row, widths, strict=True)])
        for name, *row in rows
    )
    return "\n".join(lines)


def score_charts(scores: Scores) -> str:
    """Return an SVG picture with a bar chart for each measure. The best bars are dark."""
    height = (len(scores) + 2) * _ROW
    parts = []
    for n, (name, (heading, _, more)) in enumerate(_MEASURES.items()):
        values = [score[name] for score in scores if score.get(name) is not None] or [0]
        best, scale = max(values) if more else min(values), _BAR / (max(*values, 0) or 1)
        better = "higher" if more else "lower"
        parts += [
            f'<g transform="translate({10 + n % _ACROSS * _PANEL},{24 + n // _ACROSS * height})">',
            f'<text font-weight="bold">{heading} ({better} is better)</text>',
        ]
        for row, score in enumerate(scores, 1):
            y, width = row * _ROW, max(score.get(name) or 0, 0) * scale
            colour = "#1b4f86" if score.get(name) == best else "#9dbbd9"
            label = "collapsed" if score["collapsed"] else _shown(score, name)
            parts += [
                f'<text x="84" y="{y}" text-anchor="end">{score["method"]}</text>',
                f'<rect x="90" y="{y - 12}" width="{width:.1f}" height="14" fill="{colour}"/>',
                f'<text x="{95 + width:.1f}" y="{y}">{label}</text>',
            ]
        parts.append("</g>")
    size = f'width="{_ACROSS * _PANEL + 10}" height="{-(-len(_MEASURES) // _ACROSS) * height + 10}"'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12">\n'
        '<rect width="100%" height="100%" fill="white"/>\n' + "\n".join(parts) + "\n</svg>\n"
    )
