"""Find or apply themes over partitioned files, and write partitioned Parquet."""

import os
import shutil
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from polytheme.encoding.encoder import EncoderChoice
from polytheme.errors import InputError, OutputError
from polytheme.find import fit_corpus
from polytheme.options import Options
from polytheme.progress import Progress, silent
from polytheme.themes.model import Model
from polytheme.themes.spreading import check_client, share, wait_for
from polytheme.workers.corpus import SpreadCorpus

_MARK = "_POLYTHEME"  # readers of Parquet folders skip names that start like this

_Path = str | os.PathLike[str]


def code_files(
    paths: _Path | Iterable[_Path],
    out: _Path,
    *,
    client: Any,
    model: Model | None = None,
    text: str | None = None,
    n_themes: int | None = None,
    seed: int = 0,
    detail: str = "normal",
    by: str | None = None,
    method: str = "auto",
    encoder: EncoderChoice = None,
    language: str = "auto",
    progress: Progress = silent,
) -> Model:
    """Code Parquet or CSV files on a Dask client's workers, into a folder of Parquet files.

    Without a `model`, themes are found as `find_themes` would find them in all the rows.
    The model that is returned is counted on these rows.
    """
    from polytheme.workers import partitions

    check_client(client)
    options, folder = Options(n_themes, seed, detail, by, method, language), Path(out).resolve()
    named = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    inputs = partitions.find_partitions([Path(path) for path in named])
    _check_target(folder, inputs)
    usual = model.question if model else None
    names = (client.submit(partitions.choose_column, p, text, usual, pure=False) for p in inputs)
    if not (column := next(filter(None, (name.result() for name in names)), None)):
        raise InputError("The inputs hold no records. Name Parquet or CSV files that do.")
    parts = [client.submit(partitions.read_partition, path, column, pure=False) for path in inputs]
    corpus = SpreadCorpus(client, wait_for(parts, "Loading", progress))
    if model is None:
        model, corpus, _ = fit_corpus(corpus, [], options, encoder, progress)
    else:
        corpus = corpus.coded(model.coder, None, progress)
    shared = share(client, replace(model, question=column))
    root = os.path.commonpath([path.parent for path in inputs])
    with _replacing(folder) as scratch:
        names_out = (str(path.relative_to(root)).removesuffix(".parquet") for path in inputs)
        writes = [
            client.submit(
                partitions.write_partition, path, part, shared, scratch / f"{name}.parquet"
            )
            for path, part, name in zip(inputs, corpus.parts, names_out, strict=True)
        ]
        try:
            written = client.gather(wait_for(writes, "Writing", progress))
        finally:
            client.cancel(writes)
        if len(list(scratch.rglob("*.parquet"))) != len(inputs):
            raise OutputError(f"The workers do not see {folder} as this machine does. Share it.")
    labels = sum((own for own, _ in written), Counter[tuple[int, ...]]())
    counted = model.counted(labels, sum(answers for _, answers in written))
    return replace(counted, question=model.question or column)


def _check_target(folder: Path, inputs: Iterable[Path]) -> None:
    foreign = folder.exists() and not (folder / _MARK).exists()
    if foreign and (not folder.is_dir() or any(folder.iterdir())):
        raise OutputError(f"{folder} holds files that Polytheme did not write. Choose another.")
    if any(folder in path.parents for path in inputs):
        raise OutputError(f"Writing to {folder} would replace an input. Choose another folder.")


@contextmanager
def _replacing(folder: Path) -> Iterator[Path]:
    """Yield a scratch folder that takes the place of `folder` if the block succeeds."""
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        holder = Path(tempfile.mkdtemp(prefix=".", suffix=".part", dir=folder.parent))
        holder.chmod(folder.parent.stat().st_mode)  # the workers may run as another user
        try:
            (scratch := holder / "new").mkdir()
            (scratch / _MARK).touch()
            yield scratch
            if folder.exists():
                folder.rename(holder / "old")
            scratch.rename(folder)
        finally:
            if (holder / "old").exists() and not folder.exists():
                (holder / "old").rename(folder)
            shutil.rmtree(holder, ignore_errors=True)
    except OSError as error:
        raise OutputError(f"Cannot write {folder}: {error}. Choose another folder.") from error
