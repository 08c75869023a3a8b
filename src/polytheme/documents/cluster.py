"""Cluster whole documents."""

from collections.abc import Iterable

import numpy as np

from polytheme.clustering.classic import as_cosines, run_classic
from polytheme.clustering.fit import fit_scorer
from polytheme.clustering.layers import Layer
from polytheme.clustering.scorer import transcribe
from polytheme.concepts.counting import read_concepts
from polytheme.concepts.pairs import all_pairs
from polytheme.concepts.passages import fit_reader
from polytheme.encoding.encoder import EncoderChoice
from polytheme.errors import InputError, check_choice
from polytheme.language.english import choose_encoder, needs_english
from polytheme.options import DOCUMENT_METHODS, SIMILARITIES, Options
from polytheme.progress import Progress, silent
from polytheme.reading.values import read_rows
from polytheme.themes.coder import Coder
from polytheme.themes.corpus import LocalCorpus
from polytheme.themes.discovery import Fit, as_result, check_enough, discover, fresh
from polytheme.themes.methods import WHOLE_TEXTS
from polytheme.themes.result import Result
from polytheme.themes.sample import Sample, choose_sample, sample_size

# The paper's clusterers hold all pairs, so they cluster a sample of this size.
_PAPER_SAMPLE = 4000
_SAMPLE_CHARACTERS = 100_000_000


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
    options = Options(n_clusters, seed, detail, None, method, language, DOCUMENT_METHODS)
    check_choice("similarity", similarity, SIMILARITIES)
    if method == "auto" and similarity != "concepts":
        raise InputError(
            f"The similarity {similarity!r} needs one of the paper's methods. Add one."
        )
    rows = read_rows(texts)
    chosen = choose_encoder(rows.distinct, encoder, language)
    if method != "auto" and not chosen.english:
        raise needs_english("The paper's similarity")
    size = sample_size(len(rows.distinct)) if method == "auto" else _PAPER_SAMPLE
    sampled = choose_sample(rows.distinct, rows.copies, seed, size, _SAMPLE_CHARACTERS)
    reader = fit_reader([rows.distinct[row] for row in np.flatnonzero(sampled)], seed)
    blank = Coder(chosen, reader=reader)

    def fit(sample: Sample) -> Fit:
        check_enough(sample, n_clusters, "clusters", "documents")
        vectors, places, copies = sample.units(seed)
        count = n_clusters
        if method == "auto" or count is None:
            scorer, partition = fit_scorer(
                vectors, places, copies, count, detail, seed, blank.space
            )
            if method == "auto" or not (count := scorer.votes.shape[1]):
                return fresh(blank.under(Layer(scorer)), partition)
        concepts = read_concepts([sample.texts[row] for row in places], progress=progress)
        cosines = as_cosines(all_pairs(list(concepts), similarity))
        partition = run_classic(method, cosines, count, seed)
        layer = Layer(transcribe(vectors, partition.memberships))
        return fresh(Coder(chosen, (layer,), WHOLE_TEXTS, reader), partition)

    corpus = LocalCorpus(rows)
    return as_result(*discover(corpus, corpus.tally(seed), sampled, blank, fit, options, progress))
