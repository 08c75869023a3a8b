"""Find or apply themes over partitioned files, and write partitioned Parquet."""

import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from polytheme.encoding.encoder import EncoderChoice
from polytheme.errors import InputError, OutputError
from polytheme.fitting.fit import fit
from polytheme.model.codeframe import Codeframe
from polytheme.progress import Progress
from polytheme.result.sentiments import worth_showing
from polytheme.settings import Settings
from polytheme.workers.client import check_client, share, wait_for
from polytheme.workers.corpora import SpreadCorpus

_MARK = "_POLYTHEME"  # readers of Parquet folders skip names that start like this


def code_partitions(
    paths: Iterable[Path],
    folder: Path,
    client: Any,
    codeframe: Codeframe | None,
    text: str | None,
    n_themes: int | None,
    encoder: EncoderChoice,
    settings: Settings,
    progress: Progress,
) -> Codeframe:
    """Code files into a folder, first finding themes if there are none. Return them, counted."""
    from polytheme.workers import partitions  # needs pyarrow, which is an extra

    check_client(client)
    inputs = partitions.find_partitions(list(paths))
    _check_target(folder, inputs)
    usual = codeframe.question if codeframe else None
    names = (client.submit(partitions.choose_column, p, text, usual, pure=False) for p in inputs)
    if not (column := next(filter(None, (name.result() for name in names)), None)):
        raise InputError("The inputs hold no records. Name Parquet or CSV files that do.")
    parts = [client.submit(partitions.read_partition, path, column, pure=False) for path in inputs]
    corpus = SpreadCorpus(client, wait_for(parts, "Loading", progress))
    if codeframe is None:
        fitted = fit(corpus, n_themes, [], encoder, settings, progress)
        codeframe, corpus = fitted.codeframe, fitted.corpus
    else:
        corpus = corpus.coded(codeframe.coder, progress)
    shared = share(client, replace(codeframe, question=column))
    # All files get the same columns, so it is the whole corpus that has sentiment or not.
    opinions = client.map(partitions.count_partition_opinions, corpus.parts, codeframe=shared)
    sentiment = worth_showing(*map(sum, zip(*client.gather(opinions), strict=True)))
    root = os.path.commonpath([path.parent for path in inputs])
    with _replacing(folder) as scratch:
        names_out = (str(path.relative_to(root)).removesuffix(".parquet") for path in inputs)
        writes = [
            client.submit(
                partitions.write_partition,
                path,
                part,
                shared,
                scratch / f"{name}.parquet",
                sentiment,
            )
            for path, part, name in zip(inputs, corpus.parts, names_out, strict=True)
        ]
        try:
            written = client.gather(wait_for(writes, "Writing", progress))
        finally:
            client.cancel(writes)
        if len(list(scratch.rglob("*.parquet"))) != len(inputs):
            raise OutputError(f"The workers do not see {folder} as this machine does. Share it.")
    return replace(codeframe.counted(written), question=codeframe.question or column)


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
