"""Run `themes` and `apply` on a Dask cluster."""

import json
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any

from polytheme.cli.console import Bar, notice, show
from polytheme.cli.job import report_writing
from polytheme.cli.options import BREAKDOWNS, EDITS, FILES, take
from polytheme.errors import InputError
from polytheme.files import Writer, write_whole
from polytheme.options import MODEL_FILE
from polytheme.output.codebook import write_codebook
from polytheme.output.folder import CODEBOOK, PARTITIONS, Folder, model_file
from polytheme.output.terminal import model_listing
from polytheme.themes.model import Model, load

_CONNECT_SECONDS = 10


def run_on_cluster(address: str, model_path: Path | None, options: dict[str, Any]) -> None:
    """Write coded partitions, the model and its codebook, and list the themes."""
    files, others = take(options, *FILES), take(options, *BREAKDOWNS, *EDITS)
    if unfit := [name for name, value in {**others, "sheet": files["sheet"]}.items() if value]:
        raise InputError(f"--{unfit[0]} does not work with --cluster. Use it on a sample of rows.")
    if files["out"] is None or len(files["text"]) > 1:
        raise InputError("--cluster needs --out, and codes one column. Give --out and one --text.")
    given = None if model_path is None else load(model_file(model_path), options["encoder"])
    folder, text = Folder(files["out"]), next(iter(files["text"]), None)
    with _connected(address) as client, closing(Bar()) as progress:
        from polytheme.workers.run import code_files

        folder.open(files["inputs"])
        target = folder.path / PARTITIONS
        model = code_files(
            files["inputs"],
            target,
            client=client,
            model=given,
            text=text,
            progress=progress,
            **options,
        )
    saved: Model = replace(given, question=model.question) if given else model
    writers: dict[str, Writer] = {
        CODEBOOK: partial(write_codebook, model=model),
        MODEL_FILE: saved.write,
    }
    keep = [MODEL_FILE] if folder.record.get("edited") else []
    planned, copies = folder.plan(writers, {"edited": False, "texts": []}, keep)
    write_whole(planned)
    report_writing(folder, [f"{PARTITIONS}/", *writers], copies)
    if files["as_json"]:
        themes = [asdict(theme) for theme in model.themes]
        head = {"question": model.question, "answers": model.answers, "coded": str(target)}
        show(json.dumps({**head, "themes": themes}))
    else:
        show(model_listing(model, shutil.get_terminal_size((120, 0)).columns))


@contextmanager
def _connected(address: str) -> Iterator[Any]:
    try:
        import pyarrow  # noqa: F401
        from distributed import Client, KilledWorker
    except ImportError as error:
        raise InputError(
            "--cluster needs the dask extra. In Polytheme's clone, run: pip install '.[dask]'"
        ) from error
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"Cannot reach a Dask scheduler at {address} ({error}). Start `dask scheduler`, "
            "and give the address that it prints."
        ) from error
    with client:
        if not client.nthreads():
            notice(f"Waiting for a worker. Start one with: dask worker {address}")
        try:
            yield client
        except KilledWorker as error:
            raise InputError(
                "Several workers died on one partition, most likely for want of memory. "
                "Give them more, or make the files smaller."
            ) from error
