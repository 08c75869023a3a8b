"""Run `evaluate`: on clustering methods, or on a model or a codebook."""

import json
from pathlib import Path
from typing import Any

from polytheme.api.find import find_themes
from polytheme.api.model import Model
from polytheme.choices import DOCUMENT_METHODS, METHODS
from polytheme.cli.console import notice, show
from polytheme.cli.job import open_job
from polytheme.cli.options import FILES, take
from polytheme.errors import InputError
from polytheme.evaluation import evaluate
from polytheme.findings import study
from polytheme.findings.audits import audit_labels
from polytheme.model.taught import FEWEST_CHECKED
from polytheme.output.accuracy import reliability_listing, reliability_record
from polytheme.output.folder import CHARTS, SCORES
from polytheme.output.scores import score_charts, score_table
from polytheme.project.earlier_wave import only_model
from polytheme.reading.columns import read_codes
from polytheme.reading.table import cell_text


def run_evaluate(labels: str, options: dict[str, Any]) -> None:
    """Score methods against a column of labels."""
    methods = list(dict.fromkeys(options.pop("methods")))
    options["documents"] |= any(method not in METHODS for method in methods)
    methods = methods or [*(DOCUMENT_METHODS if options["documents"] else METHODS)]
    with open_job(**take(options, *FILES), remember=False, others=[labels]) as job:
        texts, codes = job.texts(), read_codes(job.input.table, labels)
        scores = evaluate(texts, codes, methods, job.progress, **options)
        job.write({SCORES: json.dumps(scores, indent=2), CHARTS: score_charts(scores)})
    show(json.dumps(scores) if job.as_json else score_table(scores))


def run_agreement(
    labels: str, model: Path | None, codebook: Path | None, options: dict[str, Any]
) -> None:
    """Compare a model's themes, or a codebook's, with a column of a person's codes."""
    if (model and codebook) or options["methods"] or options["documents"] or options["n_themes"]:
        raise InputError("--model and --codebook each fix the themes. Give one, and no method.")
    given = Model(only_model(model, options["encoder"], notice)) if model else None
    usual = given.question if given else None
    with open_job(**take(options, *FILES), remember=False, others=[labels], usual=usual) as job:
        texts, table = job.texts(), job.input.table
        if given:
            result = given.assign(texts, progress=job.progress)
        else:
            settings = take(options, "seed", "encoder")
            result = find_themes(
                texts, codebook=codebook, only_codes=True, progress=job.progress, **settings
            )
        # An empty cell means that no one coded the row. "[]" or "-" says that it has no theme.
        cells = zip(table.column(table.place(labels)), read_codes(table, labels), strict=True)
        coded = [
            [c for c in codes if c != "-"] if cell == [] or cell_text(cell).strip() else None
            for cell, codes in cells
        ]
        found = study(result, question="", audit=audit_labels(result, coded))
        if found.reliability.kappa is None:
            raise InputError(
                f"Too few rows have labels in {labels!r}: {found.reliability.checked}. Measuring "
                f"agreement takes {FEWEST_CHECKED} or more, of which some have a theme."
            )
        record = {key: value for key, value in reliability_record(found).items() if key != "text"}
        job.write({SCORES: json.dumps(record, indent=2)})
    show(json.dumps(record) if job.as_json else reliability_listing(found))
