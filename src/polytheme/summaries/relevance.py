"""How far sentences and documents bear on a query, by their vectors and their concepts."""

import numpy as np
from scipy.sparse import csr_array

from polytheme.arrays import Bools, Floats, Ints
from polytheme.concepts.formulas import rarity
from polytheme.encoding.encoder import Encoder
from polytheme.errors import InputError
from polytheme.language.analysis import analyse, batches
from polytheme.language.keywords import keywords
from polytheme.language.sentences import clean
from polytheme.progress import Progress, silent
from polytheme.summaries.collection import Collection

_CONCEPT_WORTH = 0.15  # added to the cosine of a sentence that has all the query's concepts
_CHANCE, _SHORT_DOCUMENT = 0.02, 10
# A match needs a relevance of at least 0.32, and at least 53% of the best match's relevance.
_LEAST, _OF_THE_BEST = 0.32, 0.53


def check_query(query: object) -> None:
    """Refuse a query that has no words."""
    if not isinstance(query, str) or not any(map(str.isalnum, query)):
        raise InputError(f"The query is {query!r}. Give some words to look for.")


def sentence_relevance(
    collection: Collection, query: str, encoder: Encoder, progress: Progress
) -> Floats:
    """Rate each sentence, up to 1. One statement that bears on the query is enough."""
    texts, vector = collection.texts, encoder.encode([clean(query)])[0]
    cosines = np.zeros(len(texts))
    for batch in batches(texts):
        progress("Searching", batch.start, len(texts))
        analysis = analyse(texts[batch], encoder, silent)
        cosines[batch] = analysis.text_vectors @ vector
        np.maximum.at(cosines[batch], analysis.owner, analysis.vectors @ vector)
    return np.minimum(cosines + _CONCEPT_WORTH * _shared_concepts(texts, query), 1)


def _shared_concepts(texts: list[str], query: str) -> Floats:
    """Return the share of the query's concepts that each text has, rare ones counting more."""
    wanted = {word: n for n, word in enumerate(dict.fromkeys(keywords(query)))}
    cells = [
        (row, wanted[w])
        for row, text in enumerate(texts)
        for w in {*keywords(text)} & wanted.keys()
    ]
    rows, columns = np.array(cells, np.int64).reshape(-1, 2).T
    idf = rarity(np.bincount(columns, minlength=len(wanted)), len(texts))
    holds = csr_array((np.ones(len(rows)), (rows, columns)), (len(texts), len(wanted)))
    return np.asarray(holds @ idf / max(idf.sum(), 1))


def bearing(relevance: Floats) -> Bools:
    """Mark the matches."""
    return relevance >= max(_LEAST, _OF_THE_BEST * relevance.max(initial=0))


def document_relevance(collection: Collection, relevance: Floats) -> tuple[Ints, Floats]:
    """Return the documents that match, best first, each rated by its best sentence."""
    best = np.zeros(len(collection.documents))
    np.maximum.at(best, collection.places[:, 1], relevance[collection.places[:, 0]])
    # The more sentences a document has, the likelier that one matches by chance.
    sizes = np.bincount(collection.places[:, 1], minlength=len(best))
    best -= _CHANCE * np.log(np.maximum(sizes / _SHORT_DOCUMENT, 1))
    found = np.flatnonzero(bearing(best))
    found = found[np.argsort(-best[found], kind="stable")]
    return found, best[found]
