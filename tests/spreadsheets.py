"""Edit exported files as an analyst does in a spreadsheet."""

from pathlib import Path

import openpyxl
from commands import read_csv, write_csv


def read_table(path):
    if Path(path).suffix == ".csv":
        return read_csv(path)
    rows = openpyxl.load_workbook(path)["Coded"].values
    return [["" if cell is None else str(cell) for cell in row] for row in rows]


def set_cells(path, cells):
    """Set cells, given as {(record, heading): value}. An unknown heading makes a new column."""
    header, *rows = read_table(path)
    for _, heading in cells:
        if isinstance(heading, str) and heading not in header:
            header.append(heading)
    table = [header, *([*row, *[""] * (len(header) - len(row))] for row in rows)]
    for (record, heading), value in cells.items():
        table[record + 1][header.index(heading) if isinstance(heading, str) else heading] = value
    if Path(path).suffix == ".csv":
        return write_csv(path, table)
    book = openpyxl.load_workbook(path)
    for line, row in enumerate(table, 1):
        for place, value in enumerate(row, 1):
            book["Coded"].cell(line, place).value = value
    return book.save(path)


def edit_codebook(folder, changes=(), more=()):
    """Change cells by id, and add rows. A change of None deletes the row."""
    header, *rows = read_csv(Path(folder, "codebook.csv"))
    changes, rows = dict(changes), [dict(zip(header, row, strict=False)) for row in rows]
    kept = (row for row in rows if changes.get(row["id"] and int(row["id"]), {}) is not None)
    rows = [*(row | changes.get(row["id"] and int(row["id"]), {}) for row in kept), *more]
    table = [header, *([row.get(heading, "") for heading in header] for row in rows)]
    write_csv(Path(folder, "codebook.csv"), table)


def themes_of(output, record):
    """Return the names of a record's themes in a command's JSON."""
    names = {theme["id"]: theme["name"] for theme in output["themes"]}
    return {names[id] for id in output["rows"][record]["themes"]}


def counts(output):
    return {theme["name"]: theme["count"] for theme in output["themes"]}
