"""Model-written answers, and helpers that save them as files."""

import csv
import io

ANSWERS = [
    "The café was closed, sadly",
    'They said "soon"; it wasn’t',
    "Two lines\nin one cell",
    "Paid £20 for a cold room",
]
ROWS = [["id", "Why that score?", "score"], *([f"00{n}", a, "7"] for n, a in enumerate(ANSWERS))]


def as_csv(rows, **dialect):
    csv.writer(stream := io.StringIO(), **dialect).writerows(rows)
    return stream.getvalue()


def saved(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def chosen(given):
    """Return the cells of each chosen column by its name."""
    return {given.table.columns[place]: given.table.column(place) for place in given.questions}
