"""Find the themes in a set of texts."""

import os
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from polytheme.clustering.partition import Partition
from polytheme.codebook.editing import as_one, descends, joined, revise, with_parents
from polytheme.codebook.learning import add_codes
from polytheme.encoding.encoder import EncoderChoice
from polytheme.errors import InputError
from polytheme.language.english import choose_encoder, needs_english
from polytheme.options import MODEL_FILE, Options
from polytheme.progress import Progress, silent
from polytheme.reading.codebook import Codebook, Entry, read_codebook
from polytheme.reading.values import read_rows
from polytheme.themes.coder import Coder
from polytheme.themes.coding import Rule
from polytheme.themes.corpus import LocalCorpus
from polytheme.themes.discovery import C, Fit, as_result, discover
from polytheme.themes.methods import RIVAL_SAMPLE, fit
from polytheme.themes.model import Model, load
from polytheme.themes.result import Result
from polytheme.themes.sample import Sample, choose_sample, sample_size
from polytheme.themes.teaching import beyond


def find_themes(
    texts: Iterable[object],
    n_themes: int | None = None,
    seed: int = 0,
    *,
    detail: str = "normal",
    by: str | None = None,
    method: str = "auto",
    encoder: EncoderChoice = None,
    codebook: Codebook | None = None,
    language: str = "auto",
    client: Any = None,
    progress: Progress = silent,
) -> Result:
    """Find the themes in texts, and code each text with all those that it mentions.

    Args:
        texts: Any iterable of text, or a pandas or Polars column. Missing values are blank.
        n_themes: How many themes to look for. By default the texts decide.
        seed: The same texts and seed give the same result, in any order.
        detail: "coarse", "normal" or "fine", for fewer or more themes without `n_themes`.
        by: "objects", "properties" or "behaviours", for themes of that aspect alone.
        method: "auto", or FRECCA or one of its rivals; see the manual.
        encoder: A BERT-layout model's name or folder, or an object with `encode`.
        codebook: Themes to code to: a file, a list of names, or a dict of names to examples.
        language: "auto", "english" or "other".
        client: A Dask client, whose workers code the texts that are not in the sample.
        progress: Called with a stage's name, the steps done and the steps in all.
    """
    options = Options(n_themes, seed, detail, by, method, language)
    rows = read_rows(texts)
    entries = [] if codebook is None else read_codebook(codebook)

    def find(given: Sequence[Entry]) -> Result:
        return as_result(*fit_corpus(LocalCorpus(rows, client), given, options, encoder, progress))

    if any(entry.id is not None for entry in entries):
        # It may be an edit of the model beside it, or of the one that these texts give.
        model = model_beside(codebook, entries, encoder) or find([]).model
        if descends(entries, model):
            return revise(model, entries, rows, seed).code(rows, progress, client).refitted()
    return find(entries)


def model_beside(
    codebook: object, entries: Sequence[Entry], encoder: EncoderChoice
) -> Model | None:
    """Return the model in a codebook's folder, if the codebook is an edit of it."""
    if not isinstance(codebook, str | os.PathLike) or all(entry.id is None for entry in entries):
        return None
    path = Path(codebook).with_name(MODEL_FILE)
    return model if path.is_file() and descends(entries, model := load(path, encoder)) else None


def fit_corpus(
    corpus: C,
    entries: Sequence[Entry],
    options: Options,
    encoder: EncoderChoice,
    progress: Progress,
) -> tuple[Model, C, Partition | None]:
    """Find themes beside any that the user gave, and code the corpus."""
    if entries and (options.by or options.method != "auto"):
        raise InputError("Your own codebook uses the default method and no aspect. Leave them out.")
    tally = corpus.tally(options.seed)
    chosen = choose_encoder(tally.texts, encoder, options.language)
    if not chosen.english and (options.by or options.method.startswith("frecca")):
        raise needs_english("Finding themes by aspect" if options.by else "FRECCA")
    blank = Coder(chosen, rule=Rule(long_text=0, by=options.by) if options.by else Rule())
    size = sample_size(tally.distinct) if options.method == "auto" else RIVAL_SAMPLE
    sampled = choose_sample(tally.texts, tally.copies, options.seed, size)
    fitting = partial(_fit_codebook, entries) if entries else fit
    return discover(
        corpus, tally, sampled, blank, partial(fitting, blank, options), options, progress
    )


def _fit_codebook(entries: Sequence[Entry], blank: Coder, options: Options, sample: Sample) -> Fit:
    codes = [as_one(group) for group in joined(entries)]
    model = Model((), (), blank, (), 0)
    if codes:
        model = with_parents(add_codes(model, codes, sample, options.seed), codes)
    count = None if options.n_themes is None else max(options.n_themes - len(codes), 0)
    return Fit(model, beyond(model.coder, sample, count, options.detail, options.seed))
