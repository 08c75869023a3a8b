"""Encode what says what each code means: its name, its description and its examples."""

import re
from collections.abc import Sequence

import numpy as np

from polytheme.learning.guides import Guides
from polytheme.model.coder import Coder
from polytheme.reading.tone_words import part_name

_NAME_WEIGHT = 2


def encode_guides(
    coder: Coder, titles: Sequence[Sequence[str]], examples: Sequence[Sequence[str]]
) -> Guides:
    """Return the codes' guides. A code's titles are its name, and then any that say more."""
    # The "complaints" of "Staff: complaints" limits the tone, and says nothing of the subject.
    titles = [[re.sub("[_#]", " ", part_name(t)[0]).strip() for t in listed] for listed in titles]
    guides = [
        (code, text, weight)
        for code, (names, quotes) in enumerate(zip(titles, examples, strict=True))
        for weight, texts in ((_NAME_WEIGHT, names), (1, quotes))
        for text in sorted({*texts})
    ]
    texts = sorted({text for _, text, _ in guides})
    vectors = dict(zip(texts, coder.segment(texts).text_vectors, strict=True))
    # A name such as "17" says nothing, and has no vector.
    guides = [guide for guide in guides if vectors[guide[1]].any()]
    named = np.array([vectors[name].any() for name, *_ in titles])
    return Guides(
        np.array([vectors[text] for _, text, _ in guides]).reshape(-1, len(vectors[texts[0]])),
        np.array([weight for _, _, weight in guides], float),
        np.bincount(np.array([code for code, _, _ in guides], int), minlength=len(titles)),
        coder.encoder.recall_words([name for name, *_ in titles]) * named[:, None],
    )
