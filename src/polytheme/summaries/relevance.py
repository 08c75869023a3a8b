"""How far sentences and documents bear on a query, by their vectors and their concepts."""

import re

import numpy as np
from scipy.sparse import csr_array

from polytheme.arrays import Bools, Floats, Ints
from polytheme.concepts.formulas import rarity
from polytheme.encoding.encoder import Encoder
from polytheme.errors import InputError
from polytheme.language.analysis import analyse, batches
from polytheme.language.keywords import keywords
from polytheme.language.remarks import NEGATIVE, POSITIVE
from polytheme.language.sentences import clean
from polytheme.progress import Progress, silent
from polytheme.summaries.collection import Collection

_CONCEPT_WORTH = 0.15  # added to the cosine of a sentence that has all the query's concepts
_CHANCE, _SHORT_DOCUMENT = 0.02, 10
# A match needs a relevance of at least 0.32, and at least 53% of the best match's relevance.
_LEAST, _OF_THE_BEST = 0.32, 0.53
_TONE_WORDS = {
    NEGATIVE: "complaints|^complaint|criticisms?|negatives|dislikes|^problems|^cons"
    "|(?:negative|bad) (?:feedback|comments|reviews|points)|^negative",
    POSITIVE: "praise|compliments|positives|^likes|^pros"
    "|(?:positive|good) (?:feedback|comments|reviews|points)|^positive",
}


def check_query(query: object) -> None:
    """Refuse a query that has no words."""
    if not isinstance(query, str) or not any(map(str.isalnum, query)):
        raise InputError(f"The query is {query!r}. Give some words to look for.")


def sentence_relevance(
    collection: Collection, query: str, encoder: Encoder, progress: Progress
) -> Floats:
    """Rate each sentence, up to 1. One statement that bears on the query is enough."""
    tone, query = _asked_tone(query) if encoder.english else (None, query)
    texts, vector = collection.texts, encoder.encode([clean(query)])[0]
    cosines = np.zeros(len(texts))
    for batch in batches(texts):
        progress("Searching", batch.start, len(texts))
        analysis = analyse(texts[batch], encoder, silent)
        of_statements = analysis.vectors @ vector
        if tone is None:
            cosines[batch] = analysis.text_vectors @ vector
        else:
            sure = analysis.tones[:, tone]
            of_statements = np.where(sure > 0.5, of_statements if query else sure, 0)
        np.maximum.at(cosines[batch], analysis.owner, of_statements)
    concepts = _shared_concepts(texts, query) * (tone is None or cosines > 0)
    return np.minimum(cosines + _CONCEPT_WORTH * concepts, 1)


def _asked_tone(query: str) -> tuple[int | None, str]:
    """Part "complaints about breakfast" into a tone and the rest.

    People seldom say "complaint" when they make one, and those who do say "no complaints".
    """
    for tone, words in _TONE_WORDS.items():
        pattern = (
            rf"(?:(?:the|all|main|top) )*(?:(.+) )??(?:{words})(?: (?:about|of|on|with) (.+))?"
        )
        if found := re.fullmatch(pattern, " ".join(query.lower().split()).strip("?. ")):
            return tone, " ".join(filter(None, found.groups()))
    return None, query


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
    return relevance >= max(_LEAST, _OF_THE_BEST * float(relevance.max(initial=0)))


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
