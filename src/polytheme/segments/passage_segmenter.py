"""Read documents as passages, each with one vector for its meaning and its concepts."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import ClassVar

import numpy as np

from polytheme.arrays import Floats, Ints, group_sums, unit
from polytheme.clustering.points import Space
from polytheme.concepts.lexicon import Lexicon, fit_lexicon
from polytheme.encoding.encoder import Encoder
from polytheme.language.keywords import keywords
from polytheme.language.non_answers import is_non_answer
from polytheme.language.sentences import Span, clean, split_sentences
from polytheme.progress import Progress
from polytheme.segments.passages import Passages

# Sizes are in characters. A passage has about 130 tokens.
_PASSAGE = 600
_SHORTEST_PARAGRAPH = 150
# The encoder reads about this much of a corpus, if a reach within these limits allows.
_BUDGET, _REACH = 700_000, (12, 100)
_CONCEPT_WEIGHT = 0.5
_TITLE_BONUS = 3
_BLOCK = 512
# Addresses and rows of symbols cost the encoder many tokens, and tell it nothing.
_NOISE = re.compile(r"\S*(?:@|://)\S*|(?<!\S)[\W_]+(?!\S)|(?<!\S)[>#|]+")
_PARAGRAPH = re.compile(r"\n\s*\n")


@dataclass(frozen=True, eq=False)
class PassageSegmenter:
    """Cuts documents into passages. Concepts come from all their words, meaning from the best."""

    noun: ClassVar[str] = "document"
    space: ClassVar[Space] = Passages.space
    focused: ClassVar[bool] = False

    lexicon: Lexicon
    reach: float  # of n characters, the encoder reads the best reach * sqrt(n)
    weight: float  # the part of a cosine that concepts decide

    def segment(self, texts: Sequence[str], encoder: Encoder, progress: Progress) -> Passages:
        """Return the passages. Each one's span is its best sentence."""
        rows, passages, bags, totals = [], [], [], []
        for owner, text in enumerate(map(clean, texts)):
            spans = [] if is_non_answer(text) else split_sentences(text)
            words = [Counter(keywords(text[start:end])) for start, end in spans]
            totals.append(_total(words))
            for section, chosen in self._choose(text, spans, words, totals[-1]):
                rows.append(
                    (owner, *spans[chosen[0]], spans[section[-1]][1] - spans[section[0]][0])
                )
                joined = " ".join(text[slice(*spans[n])] for n in sorted(chosen))
                passages.append(_NOISE.sub("", joined))
                bags.append(_total([words[n] for n in section]))
        table = np.array(rows, np.int64).reshape(-1, 4)
        owners, sizes = table[:, 0], table[:, 3]
        meanings = _encode(passages, encoder, progress)
        whole = unit(group_sums(meanings, owners, sizes, len(texts)))
        vectors = self._join(meanings, bags), self._join(whole, totals)
        return Passages(texts, owners, table[:, 1:3], *vectors, encoder, sizes, self.lexicon)

    def _join(self, meanings: Floats, bags: Sequence[Counter[str]]) -> Floats:
        concepts = self.lexicon.project(bags)
        return unit(np.hstack([(1 - self.weight) ** 0.5 * meanings, self.weight**0.5 * concepts]))

    def _choose(
        self, text: str, spans: list[Span], words: list[Counter[str]], total: Counter[str]
    ) -> Iterator[tuple[range, list[int]]]:
        """Yield each section's sentences, and those of them to encode, best first."""
        if not spans:
            return
        lengths = np.diff(spans).ravel()
        share = min(self.reach / math.sqrt(lengths.sum()), 1)
        weights = self.lexicon.importance(total)
        merit = np.array([sum(weights[word] for word in bag) for bag in words]) / (lengths + 35)
        merit[0] *= _TITLE_BONUS
        for section in _sections(text, spans, lengths, share):
            order = section.start + np.argsort(-merit[section], kind="stable")
            before = np.cumsum(lengths[order]) - lengths[order] / 2
            count = max(int((before < share * lengths[section].sum()).sum()), 1)
            yield section, order[:count].tolist()


def fit_passage_segmenter(texts: Sequence[str], seed: int) -> PassageSegmenter:
    """Suit a segmenter to a corpus. A small one is read whole, and a large one by key sentences."""
    lexicon = fit_lexicon([Counter(keywords(text)) for text in texts], seed)
    sizes = np.array([len(text) for text in texts], np.int64)
    reaches = range(_REACH[1], _REACH[0] - 1, -1)
    fitting = (r for r in reaches if np.minimum(sizes, r * np.sqrt(sizes)).sum() <= _BUDGET)
    # In a few documents, shared words are often chance.
    weight = round(_CONCEPT_WEIGHT * len(texts) / (len(texts) + 100), 2)
    return PassageSegmenter(lexicon, next(fitting, _REACH[0]), weight)


def _total(bags: Sequence[Counter[str]]) -> Counter[str]:
    return Counter(word for bag in bags for word in bag.elements())


def _sections(text: str, spans: list[Span], lengths: Ints, share: float) -> list[range]:
    """Part a document into runs of sentences that each give one passage."""
    count = math.ceil(share * lengths.sum() / _PASSAGE)
    middles = np.cumsum(lengths) - lengths / 2
    size, cuts, last = lengths.sum() / count, [0], 0.0
    for n in range(1, len(spans)):
        room = min(middles[n] - last, lengths.sum() - middles[n] + lengths[n] / 2)
        paragraph = share == 1 and _PARAGRAPH.search(text, spans[n - 1][1], spans[n][0])
        if room > _SHORTEST_PARAGRAPH and (paragraph or middles[n] - last > size):
            cuts.append(n)
            last = middles[n] - lengths[n] / 2
    return [range(start, end) for start, end in pairwise([*cuts, len(spans)])]


def _encode(passages: list[str], encoder: Encoder, progress: Progress) -> Floats:
    blocks = []
    for start in range(0, max(len(passages), 1), _BLOCK):
        progress("Reading", start, len(passages))
        blocks.append(encoder.encode(passages[start : start + _BLOCK]))
    return np.vstack(blocks)
