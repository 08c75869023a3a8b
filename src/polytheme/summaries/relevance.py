"""How far sentences and documents bear on a query, by their vectors and their concepts."""

import re

import numpy as np

from polytheme.arrays import BLOCK, Bools, Floats, Ints
from polytheme.encoding.encoder import Encoder
from polytheme.errors import InputError
from polytheme.language.analysis import Analysis, analyse, batches
from polytheme.language.remarks import NEGATIVE, POSITIVE
from polytheme.language.sentences import clean
from polytheme.progress import Progress, silent
from polytheme.summaries.collection import READ_WHOLE, Collection
from polytheme.summaries.word_table import WordTable

_CONCEPT_WORTH = 0.15  # added to the cosine of a sentence that has all the query's concepts
# A document of over 10 sentences loses 0.02 times the logarithm of its length in tens of sentences.
_CHANCE, _SHORT_DOCUMENT = 0.02, 10
# A match needs a relevance of at least 0.32, and at least 53% of the best match's relevance.
_LEAST, _OF_THE_BEST = 0.32, 0.53
# A large collection is read in rounds of a sixteenth, likeliest sentences first, until a round adds
# no more than this share to the matches.
_ROUNDS, _SMALLEST_ROUND, _DRY = 16, 256, 0.02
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
    """Rate each sentence, up to 1. Those that were not worth reading get 0."""
    tone, query = _asked_tone(query) if encoder.english else (None, query)
    texts, vector = collection.texts, encoder.encode([clean(query)])[0]
    words = WordTable.of(texts)
    concepts = words.shared_with(query)
    if query and sum(map(len, texts)) > READ_WHOLE:
        order = np.argsort(-words.promise(query, encoder) - concepts, kind="stable")
        size = int(np.clip(len(texts) / _ROUNDS, _SMALLEST_ROUND, BLOCK))
        rounds = np.split(order, range(size, len(texts), size))
    else:
        rounds = [np.arange(len(texts))]
    relevance, on_subject = np.zeros((2, len(texts)))
    for number, rows in enumerate(rounds):
        for batch in batches([texts[row] for row in rows.tolist()]):
            progress("Searching", number * len(rounds[0]) + batch.start, len(texts))
            some = rows[batch]
            analysis = analyse([texts[row] for row in some.tolist()], encoder, silent)
            bonus = _CONCEPT_WORTH * concepts[some]
            relevance[some] = on_subject[some] = _cosines(analysis, vector) + bonus
            if tone is not None:
                cosines = _toned(analysis, vector if query else None, tone)
                relevance[some] = cosines + bonus * (cosines > 0)
        # Much praise can come before the first complaint, so only the subject says when to stop.
        found = on_subject >= _least(relevance)
        if number and found[rows].sum() <= _DRY * found.sum():
            break
    return np.minimum(relevance, 1)


def _cosines(analysis: Analysis, query: Floats) -> Floats:
    """Return each sentence's cosine to the query, or that of its best statement if higher."""
    cosines: Floats = analysis.text_vectors @ query
    np.maximum.at(cosines, analysis.owner, analysis.vectors @ query)
    return cosines


def _toned(analysis: Analysis, query: Floats | None, tone: int) -> Floats:
    """Count only the statements of a tone. Without a subject, the surest are the best."""
    sure, cosines = analysis.tones[:, tone], np.zeros(len(analysis.texts))
    of_statements = sure if query is None else analysis.vectors @ query
    np.maximum.at(cosines, analysis.owner, np.where(sure > 0.5, of_statements, 0))
    return cosines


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


def bearing(relevance: Floats) -> Bools:
    """Mark the matches."""
    return relevance >= _least(relevance)


def _least(relevance: Floats) -> float:
    return max(_LEAST, _OF_THE_BEST * min(float(relevance.max(initial=0)), 1))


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
