"""An extractive summary of one document or many."""

from collections.abc import Iterable

import numpy as np
from scipy.sparse import csr_array

from polytheme.arrays import Bools, Floats
from polytheme.choices import SUMMARY_METHODS
from polytheme.clustering.frecca import SENTENCE_DAMPING, frecca
from polytheme.encoding.encoder import Encoder, EncoderChoice
from polytheme.errors import check_choice
from polytheme.language.analysis import analyse
from polytheme.language.english import needs_english
from polytheme.progress import Progress, silent
from polytheme.segments.statements import Statements
from polytheme.selection.cover import REPEAT, Budget, Pool, count_words, cover, make_budget
from polytheme.selection.phrasing import Phrasing
from polytheme.selection.shorten import best_statement
from polytheme.selection.shortlist import shortlist
from polytheme.settings import Settings
from polytheme.similarity.aspects import Measure, read_bags
from polytheme.summaries.collection import READ_WHOLE, Collection, collect, find_sentence_themes
from polytheme.summaries.relevance import bearing, check_query, sentence_relevance
from polytheme.summaries.results import Citation, Summary

_DEFAULT_WORDS = 100
# The bonus for an opening sentence is this times the logarithm of its document's sentence count.
_LEAD = 2
# The words of this many sentences are weighed. Of those, a shortlist and a sample are read.
_WEIGHED, _WEIGHED_CHARACTERS, _SHORTLIST = 8000, 3_000_000, 250
_READ_PER_WORD = 60  # characters, so that a long summary has about ten times its length to draw on
_FRECCA_SENTENCES, _FRECCA_CLUSTERS = 400, 30


def summarize(
    documents: str | Iterable[object],
    words: int | None = None,
    query: str | None = None,
    *,
    sentences: int | None = None,
    method: str = "auto",
    encoder: EncoderChoice = None,
    language: str = "auto",
    progress: Progress = silent,
) -> Summary:
    """Choose whole sentences that cover the documents' themes and repeat nothing.

    Args:
        documents: One text, or any iterable of texts.
        words: The most words to use: 100, unless `sentences` is given.
        query: Use only the sentences that bear on this.
        sentences: The most sentences to use.
        method: "auto", or "frecca" for the top-PageRank sentence of each cluster.
    """
    budget = make_budget(_DEFAULT_WORDS if words is sentences is None else words, sentences)
    check_choice("method", method, SUMMARY_METHODS)
    if query is not None:
        check_query(query)
    collection, chosen = collect(documents, encoder, language)
    if method == "frecca" and not chosen.english:
        raise needs_english("FRECCA")
    if query is not None:
        relevance = sentence_relevance(collection, query, chosen, progress)
        collection = collection.having(bearing(relevance))
        relevance = relevance[bearing(relevance)]
        worth = dict(zip(collection.texts, np.square(relevance).tolist(), strict=True))
    most = _FRECCA_SENTENCES if method == "frecca" else _WEIGHED
    collection = collection.having(collection.sample(most, _WEIGHED_CHARACTERS))
    if not collection.texts:
        return Summary((), (), ())
    favour = _leads(collection) if query is None else np.array([*map(worth.get, collection.texts)])
    phrasing = Phrasing.of(collection.texts, _voices(collection))
    read = _worth_reading(collection, phrasing, favour, budget)
    collection, favour = collection.having(read), favour[read]
    phrasing = phrasing.only(np.flatnonzero(read))
    analysis = analyse(collection.texts, chosen, progress)
    statements, settings = Statements.of(analysis, chosen), Settings(least_blur=2)
    if statements.are_feedback(settings):
        statements = statements.in_subject_space()
    themes, coding = find_sentence_themes(collection, statements, None, settings)
    pool = Pool(analysis, _voices(collection), coding.texts, favour, analysis.text_tones)
    rows = (
        _by_pagerank(pool, budget, chosen) if method == "frecca" else cover(pool, budget, phrasing)
    )

    def cite(row: int, part: slice = slice(None)) -> Citation:
        ids = (themes[n].id for n in coding.texts[[row]].indices.tolist())
        return collection.cite(row, ids, part)

    cited = [cite(row) for row in rows]
    if not cited and len(analysis.owner):
        row, first, last = best_statement(pool, budget)
        cited = [cite(row, slice(first, last))]
    # Sentences keep their order within a document. Documents are ordered by their best sentence.
    ranks = {citation.document: -n for n, citation in enumerate(reversed(cited))}
    cited.sort(key=lambda citation: (ranks[citation.document], citation.start))
    shown = {id for citation in cited for id in citation.themes}
    covered, omitted = ([t for t in themes if (t.id in shown) == side] for side in (True, False))
    return Summary(tuple(cited), tuple(covered), tuple(omitted))


def _worth_reading(
    collection: Collection, phrasing: Phrasing, favour: Floats, budget: Budget
) -> Bools:
    """Mark the sentences to encode and parse: a sample that shows the themes, and a shortlist."""
    words = min(budget.words, budget.sentences * np.mean([*map(count_words, collection.texts)]))
    read = collection.sample(_WEIGHED, max(READ_WHOLE, int(_READ_PER_WORD * words)))
    if not read.all():
        read[shortlist(collection.texts, phrasing, favour, _SHORTLIST)] = True
    return read


def _voices(collection: Collection) -> csr_array:
    """Return sources x sentences.

    Each document is one source. With only one or two documents, each sentence is a source instead.
    """
    texts, documents = collection.places[:, 0], collection.places[:, 1]
    sources = documents if len(np.unique(documents)) > 2 else np.arange(len(texts))
    return csr_array((np.ones(len(texts)), (sources, texts)))


def _leads(collection: Collection) -> Floats:
    """Return a factor that favours each document's early sentences.

    Writers put their point first, and an early position means more in a longer text.
    """
    texts, documents, _, _, numbers = collection.places.T
    favour = np.zeros(len(collection.texts))
    sizes = np.bincount(documents)[documents]
    np.maximum.at(favour, texts, 1 + _LEAD * np.log(sizes) / (1 + numbers))
    return favour


def _by_pagerank(pool: Pool, budget: Budget, encoder: Encoder) -> list[int]:
    """Make about as many clusters as sentences fit, and take each one's top sentence that fits."""
    texts, vectors = pool.analysis.texts, pool.analysis.text_vectors
    lengths = np.array([count_words(text) for text in texts])
    room = min(budget.sentences, budget.words / np.median(lengths), _FRECCA_CLUSTERS, len(texts))
    similarity = Measure(encoder.encode_words).overall(read_bags(texts, encoder))
    result = frecca(similarity, max(round(room), 1), damping=SENTENCE_DAMPING)
    rows: list[int] = []
    fresh = np.asarray(vectors.any(axis=1))
    for cluster in np.argsort(-result.priors, kind="stable"):
        fits = lengths <= budget.words - lengths[rows].sum()
        fits &= fresh
        if fits.any():
            rows.append(int(np.where(fits, result.pagerank[:, cluster], -1).argmax()))
            fresh &= pool.likeness(rows[-1]) < REPEAT
    return rows
