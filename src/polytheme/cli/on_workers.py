"""Run `themes` and `apply` on a Dask cluster."""

import json
from contextlib import closing
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any

from polytheme.api.find import code_files
from polytheme.api.model import Model
from polytheme.choices import MODEL_FILE
from polytheme.cli.console import Bar, notice, show, width
from polytheme.cli.options import BREAKDOWNS, EDITS, FILES, LLM, take
from polytheme.errors import InputError
from polytheme.model.file import write_model
from polytheme.output.codebook_csv import write_codebook
from polytheme.output.folder import CODEBOOK, PARTITIONS, Folder
from polytheme.output.terminal import UNMEASURED, model_listing
from polytheme.output.terms_file import keep_terms, read_terms
from polytheme.privacy.terms import masking
from polytheme.project.earlier_wave import earlier_terms, only_model
from polytheme.workers.client import connected
from polytheme.writing import Writer


def run_on_cluster(address: str, model_path: Path | None, options: dict[str, Any]) -> None:
    """Write coded partitions, the model and its codebook, and list the themes."""
    files = take(options, *FILES)
    others = take(options, *BREAKDOWNS, *EDITS, *LLM, "only_codes", "export")
    if unfit := [name for name, value in {**others, "sheet": files["sheet"]}.items() if value]:
        option = unfit[0].replace("_", "-")
        raise InputError(f"--{option} does not work with --cluster. Use it on a sample of rows.")
    if files["out"] is None or len(files["text"]) > 1:
        raise InputError("--cluster needs --out, and codes one column. Give --out and one --text.")
    given = Model(only_model(model_path, options["encoder"], notice)) if model_path else None
    folder, text = Folder(files["out"]), next(iter(files["text"]), None)
    terms = [*files["mask"], *read_terms(folder.path)]
    terms += earlier_terms(model_path) if model_path else []
    with connected(address) as client, closing(Bar()) as progress, masking(terms):
        if not client.nthreads():
            notice(f"Waiting for a worker. Start one for {address}, as the manual shows.")
        folder.check_inputs(files["inputs"])
        folder.make()
        target = folder.path / PARTITIONS
        counted = code_files(
            files["inputs"],
            target,
            client=client,
            model=given,
            text=text,
            progress=progress,
            **options,
        ).codeframe
    saved = replace(given.codeframe, question=counted.question) if given else counted
    if given:  # the model's quotes are from another wave, and these rows stay on the workers
        counted = replace(counted, themes=tuple(replace(t, examples=()) for t in counted.themes))
    writers: dict[str, Writer] = {
        CODEBOOK: partial(write_codebook, codeframe=counted),
        MODEL_FILE: partial(write_model, codeframe=saved),
    }
    with masking(terms):
        keep_terms(folder.path)
        notice(*folder.write(writers), f"Wrote the coded rows to {target}")
    if files["as_json"]:
        themes = [asdict(theme) for theme in counted.themes]
        head = {"question": counted.question, "answers": counted.answers, "coded": str(target)}
        unmeasured = {"checked": 0, "kappa": None, "text": UNMEASURED}
        show(
            json.dumps(
                {
                    **head,
                    "themes": themes,
                    "nets": [*map(asdict, counted.nets)],
                    "reliability": unmeasured,
                }
            )
        )
    else:
        show(model_listing(counted, width()))
