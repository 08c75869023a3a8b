"""Find themes: in texts, in whole documents, or in files on Dask's workers."""

import os
import warnings
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from polytheme.api.model import Model, Result
from polytheme.choices import MOST_THEMES
from polytheme.editing.correct import teach
from polytheme.editing.matching import descends, model_beside, with_model_ids
from polytheme.editing.revise import revise
from polytheme.encoding import memory
from polytheme.encoding.encoder import EncoderChoice
from polytheme.errors import InputError, check_count
from polytheme.fitting.corpus import LocalCorpus
from polytheme.fitting.fit import fit
from polytheme.fitting.held_rows import HeldRows
from polytheme.llm.asking import Kept
from polytheme.llm.consulting import consult, plan_work
from polytheme.llm.language_model import LlmChoice, open_llm
from polytheme.progress import Progress, log, silent
from polytheme.reading.codebook import Codebook, Entry, is_exported, joined, read_codebook
from polytheme.reading.values import read_rows
from polytheme.settings import Settings
from polytheme.workers.corpora import corpus_of
from polytheme.workers.run import code_partitions

_Path = str | os.PathLike[str]
NO_EDIT = "The codebook is no edit of these texts' themes, so its codes are learnt afresh."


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
    only_codes: bool = False,
    language: str = "auto",
    llm: LlmChoice | None = None,
    llm_model: str | None = None,
    llm_sample: int | None = None,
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
        encoder: "student", a BERT-layout model's name or folder, or an object with `encode`.
        codebook: Themes to code to: a file, a data frame, names, or a dict of names to examples.
        only_codes: Propose no themes for what the codebook does not cover.
        language: "auto", "english" or "other".
        llm: A function from prompt to reply, or the address of an OpenAI-compatible server. It
            writes the codeframe, unless you give one, and codes a sample. It is sent masked text.
        llm_model: The model that the server is to use.
        llm_sample: How many answers it codes: 900 by default.
        client: A Dask client, whose workers code the texts that are not in the sample.
        progress: Called with a stage's name, the steps done and the steps in all.
    """
    _check_number(n_themes)
    settings = Settings(seed, detail, by, method, language)
    helper, corpus = open_llm(llm, llm_model, llm_sample, log), corpus_of(read_rows(texts), client)
    result = _draft(corpus, n_themes, codebook, only_codes, encoder, settings, client, progress)
    if helper is None:
        return result
    plan = plan_work(helper, result, None if codebook is not None else n_themes or detail)
    kept = Kept(partial(memory.recall, b"reply"), partial(memory.keep, b"reply"))
    work, edits, checks = consult(plan, result.codeframe.last_id, kept, progress, log)
    codeframe = (
        revise(result.codeframe, edits, HeldRows(corpus.rows), seed) if edits else result.codeframe
    )
    model = Model(teach(codeframe, checks, codeframe.columns).with_llm(work))
    return model.assign(corpus.rows, progress=progress, client=client).refitted()


def cluster_documents(
    texts: Iterable[object],
    n_clusters: int | None = None,
    seed: int = 0,
    *,
    detail: str = "normal",
    method: str = "auto",
    similarity: str = "concepts",
    encoder: EncoderChoice = None,
    language: str = "auto",
    progress: Progress = silent,
) -> Result:
    """Group documents into overlapping clusters. The result's themes are the clusters.

    Args:
        method: "auto", or one of the paper's: "ward", "complete", "single-pass" or "knn".
        similarity: For the paper's methods: "concepts", "tf", "ctf" or "tfidf".

    The other arguments are those of `find_themes`.
    """
    _check_number(n_clusters)
    settings = Settings(seed, detail, None, method, language, documents=True, similarity=similarity)
    return _find(
        LocalCorpus(read_rows(texts)),
        n_clusters,
        [],
        encoder,
        settings.lightly_smoothed(),
        progress,
    )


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
    _check_number(n_themes)
    settings, folder = Settings(seed, detail, by, method, language), Path(out).resolve()
    inputs = map(Path, [paths] if isinstance(paths, str | os.PathLike) else paths)
    given = model.codeframe if model else None
    return Model(
        code_partitions(inputs, folder, client, given, text, n_themes, encoder, settings, progress)
    )


def _check_number(n_themes: int | None) -> None:
    if n_themes is not None:
        check_count("The number of themes", n_themes, 1, MOST_THEMES)


def _draft(
    corpus: LocalCorpus,
    n_themes: int | None,
    codebook: Codebook | None,
    only_codes: bool,
    encoder: EncoderChoice,
    settings: Settings,
    client: Any,
    progress: Progress,
) -> Result:
    """Find themes, or code to a codebook that is the user's own or an edit of a model's."""
    entries = [] if codebook is None else read_codebook(codebook)
    if only_codes and not entries:
        raise InputError("To use only your own codes, give them with codebook= or --codebook.")
    codeframe, exported = model_beside(codebook, entries, encoder), is_exported(entries)
    if exported and not codeframe:  # it is an edit, and these texts must give the themes to edit
        codeframe = _find(corpus, n_themes, [], encoder, settings, progress).codeframe
    if codeframe and descends(entries, codeframe):
        edits, held = with_model_ids(entries, codeframe), HeldRows(corpus.rows)
        revised = Model(revise(codeframe, edits, held, settings.seed))
        return revised.assign(corpus.rows, progress=progress, client=client).refitted()
    if exported:
        warnings.warn(NO_EDIT, stacklevel=2)
    return _find(
        corpus,
        len(joined(entries)) if only_codes else n_themes,
        entries,
        encoder,
        settings,
        progress,
    )


def _find(
    corpus: LocalCorpus,
    n_themes: int | None,
    codes: Sequence[Entry],
    encoder: EncoderChoice,
    settings: Settings,
    progress: Progress,
) -> Result:
    fitted = fit(corpus, n_themes, codes, encoder, settings, progress)
    return Result.of(fitted.codeframe, fitted.corpus, fitted.partition).refitted()
