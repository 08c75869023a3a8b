"""What a worker does with one file."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from polytheme.errors import InputError
from polytheme.fitting.corpus import LocalCorpus
from polytheme.model.codeframe import Codeframe, Counts
from polytheme.reading import files
from polytheme.reading.folders import files_in
from polytheme.reading.guards import reading_as
from polytheme.reading.questions import Request, choose_questions, only_question
from polytheme.reading.tables.parquet import from_arrow, read_arrow
from polytheme.reading.values import read_rows
from polytheme.result.coded_rows import CodedRows
from polytheme.result.frames import added_names
from polytheme.result.sentiments import count_opinions
from polytheme.writing import write_whole

_KINDS = (".parquet", ".csv", ".tsv")
_ROWS_JUDGED = 5000
_EVIDENCE = pa.struct(
    [("theme", pa.int64()), ("start", pa.int32()), ("end", pa.int32()), ("score", pa.float32())]
)
_SENTIMENT = pa.struct([("theme", pa.int64()), ("label", pa.string()), ("score", pa.float32())])


def find_partitions(paths: Sequence[Path]) -> list[Path]:
    """Return each Parquet and CSV file once, from files and from folders at any depth."""
    found = []
    for path in paths:
        inside = (
            [p for p in files_in(path, []) if p.suffix.lower() in _KINDS]
            if path.is_dir()
            else [path]
        )
        if not inside or not inside[0].is_file() or inside[0].suffix.lower() not in _KINDS:
            raise InputError(f"{path} is not Parquet or CSV, nor a folder of them. Name those.")
        found += inside
    return list(dict.fromkeys(path.resolve() for path in found))


def _read(path: Path, wanted: Sequence[str]) -> Any:
    """Return a file as an Arrow table. Parquet keeps its types, and CSV is all text."""
    data = files.load(path)
    if path.suffix.lower() == ".parquet":
        with reading_as("Parquet", data, str(path)):
            return read_arrow(data, str(path))
    table = files.read_tables(data, ".csv", str(path), wanted, None)[""]
    columns = [pa.array(table.column(n), pa.string()) for n in range(len(table.columns))]
    return pa.Table.from_arrays(columns, table.columns)


def choose_column(path: Path, text: str | None, usual: str | None) -> str | None:
    """Return the name of a file's text column, or None if it has no rows to judge by."""
    request = Request([text] if text else [], usual)
    table = from_arrow(_read(path, request.names).slice(0, _ROWS_JUDGED), str(path))
    if not table.size:
        return None
    return table.columns[only_question(table, choose_questions(table, request)[0])]


def read_partition(path: Path, column: str) -> LocalCorpus:
    """Return a file's texts."""
    table = _read(path, [column])
    if not len(table):
        return LocalCorpus(read_rows([]))
    alone = table.select([column]) if table.column_names.count(column) == 1 else table
    cells = from_arrow(alone, str(path))
    return LocalCorpus(read_rows(cells.texts(cells.place(column))))


def count_partition_opinions(corpus: LocalCorpus, codeframe: Codeframe) -> tuple[int, int]:
    """Return how many of a file's mentions are not neutral, and how many there are."""
    return count_opinions(CodedRows.of(codeframe, corpus).mentions, corpus.rows.copies)


def write_partition(
    path: Path, corpus: LocalCorpus, codeframe: Codeframe, target: Path, sentiment: bool
) -> Counts:
    """Write a file's rows with their themes, and count them.

    Running this twice is safe, which matters because Dask repeats the task if its worker dies.
    """
    result = CodedRows.of(codeframe, corpus)
    table, flags = _read(path, [codeframe.question or ""]), result.flags()
    if len(table) != len(result.texts):
        raise InputError(f"{path} changed while it was being coded. Run again.")
    evidence = [result.evidence(row) for row in range(len(table))]
    columns = [
        pa.array(result.status, pa.string()),
        pa.array(result.labels, pa.list_(pa.int64())),
        pa.array(evidence, pa.list_(_EVIDENCE)),
        *(pa.array(np.asarray(values)) for _, values in flags),
    ]
    wanted = ["status", "themes", "evidence", *(name for name, _ in flags)]
    if sentiment:
        judged = [
            [(id, *s) for id, s in result.sentiment(row).items()] for row in range(len(table))
        ]
        columns.append(pa.array(judged, pa.list_(_SENTIMENT)))
        wanted.append("sentiment")
    for name, values in zip(added_names(table.column_names, wanted), columns, strict=True):
        table = table.append_column(name, values)

    def write(scratch: Path) -> None:
        scratch.parent.mkdir(parents=True, exist_ok=True)
        pq.write_table(table, scratch)

    write_whole({target: write})
    return codeframe.count(result.coding, result.rows.copies)
