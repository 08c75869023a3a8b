"""How well a sentence reads when it is taken out of its text."""

import re
from collections.abc import Sequence

import numpy as np

from polytheme.arrays import Floats
from polytheme.language.analysis import Analysis
from polytheme.language.parser import TAGS

_VERBS = {TAGS.index("VERB"), TAGS.index("AUX")}
_START = r"^\W*(?:{})\b"
# Each pattern is a sign that a sentence reads badly out of context. The number is the factor that
# its rating is multiplied by.
_SIGNS = [
    (re.compile(pattern, re.IGNORECASE), kept)
    for pattern, kept in (
        (_START.format("he|she|his|her|him"), 0.3),
        (_START.format("they|their|these|those|that|such|both|then|there,|here"), 0.7),
        (_START.format("it|its|this is|this was|this has"), 0.9),
        (
            _START.format(
                "and|but|or|so|yet|also|however|instead|still|plus|though|which|because|otherwise"
                "|meanwhile|moreover|furthermore|therefore|thus|nevertheless|in addition|besides"
                "|for example|for instance|on the other hand|as a result|again|finally"
            ),
            0.6,
        ),
        (r"^\W*(?:\w+ ){1,3}also\b", 0.7),
        (r"\b(?:s?he (?:said|says|added|told)|the (?:latter|former)|(?:see|as) above)\b", 0.5),
        (r"\?\W*$|:\s*$", 0.6),
        (r"\b(?:i|my|me|we|our)\b", 0.5),  # about the writer, whom the reader does not know
        (r"^\W*(?:\S+\s+)?\S+\W*$", 0.6),
        (r"(?:\d[\d.,/%]{0,12} ){4}", 0.2),  # a row of a table
        (r"[\w,]$", 0.7),  # a heading or a fragment
        (r"•{5}|://|\S@\S", 0.3),
    )
]


def standing(analysis: Analysis) -> Floats:
    """Rate texts of one sentence each, from 1 for those that stand alone down to 0."""
    verbs = [not _VERBS.isdisjoint(s.tree[:, 0].tolist()) for s in analysis.sentences]
    pairs = zip(analysis.owner.tolist(), analysis.sentence.tolist(), strict=True)
    with_verb = {owner for owner, sentence in pairs if verbs[sentence]}
    factors = [1.0 if row in with_verb else 0.7 for row in range(len(analysis.texts))]
    return np.array(factors) * written_standing(analysis.texts)


def written_standing(texts: Sequence[str]) -> Floats:
    """Rate them by the signs that show without a parse."""
    ratings = []
    for text in texts:
        rating = 1.0
        for sign, kept in _SIGNS:
            rating *= kept if sign.search(text) else 1
        unclosed = text.count('"') % 2 or any(
            text.count(a) != text.count(b) for a, b in ("()", "“”")
        )
        ratings.append(rating * (0.6 if unclosed else 1))
    return np.array(ratings)
