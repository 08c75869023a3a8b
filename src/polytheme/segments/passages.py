"""Documents as passages of a few sentences."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.sparse import csc_array

from polytheme.arrays import Bools, Floats, Ints, group_sums, unit
from polytheme.clustering.points import DOCUMENT_SPACE, Points
from polytheme.concepts.lexicon import Lexicon
from polytheme.language.analysis import analyse
from polytheme.language.keywords import stem
from polytheme.language.sentences import clean
from polytheme.language.word_runs import Phrase
from polytheme.privacy.mask import mask
from polytheme.progress import silent
from polytheme.segments.base import Segments
from polytheme.segments.excerpts import Excerpts
from polytheme.settings import Settings

# A document reaches the threshold of 0.4 in a cluster that a quarter of its length is about.
# Saved models depend on this.
_SHARE_TO_MEMBERSHIP = 0.4 / 0.25
_PASSAGES_IN_ALL, _FEWEST_PASSAGES = 800, 10
_AROUND = 1500  # characters on either side of a key sentence
_CONCEPTS = 40
_WORD = re.compile(r"\b[^\W\d_]{3,30}\b")


@dataclass(frozen=True, eq=False)
class Passages(Segments):
    """The passages of some documents. A passage's span is that of its key sentence."""

    sizes: Ints  # the characters that each passage stands for
    lexicon: Lexicon

    space = DOCUMENT_SPACE

    def points(self, copies: Ints, settings: Settings) -> Points:
        return self.whole_texts(copies)

    def is_short(self, tokens: int) -> Bools:
        # A document's vector is made from all its passages, so its length does no harm.
        return np.ones(len(self.texts), bool)

    def pool(self, scores: Floats, rows: slice, owner: Ints, texts: int) -> Floats:
        """Count passages by their length, since one aside does not make a document's subject."""
        shares = self.sizes[rows] / np.bincount(owner, self.sizes[rows])[owner]
        about = group_sums(scores, owner, shares, texts)
        return np.round(about * _SHARE_TO_MEMBERSHIP, 3).clip(0, 1)

    def excerpts(self, evidence: csc_array, copies: Ints, labels: Ints) -> Excerpts:
        """Parse the key sentences of each cluster's typical passages, and no others."""
        count, meaning = evidence.shape[1], slice(len(self.encoder.signature))
        size = max(_PASSAGES_IN_ALL // count, _FEWEST_PASSAGES)
        sentences, concepts, clusters, centres = [], [], [], []
        for cluster, edges in enumerate(pairwise(evidence.indptr)):
            cells = slice(*edges)
            rows = evidence.indices[cells][np.argsort(-evidence.data[cells], kind="stable")]
            # One passage for each document, so that a long one does not speak for all.
            rows = rows[np.unique(self.owner[rows], return_index=True)[1]]
            total = self.vectors[rows].sum(axis=0)
            centres.append(unit(total[meaning]))
            # The very nearest are often one thread, so we spread over the nearer two thirds.
            typical = rows[np.argsort(-(self.vectors[rows] @ unit(total)), kind="stable")]
            for row in typical[:: max(2 * len(rows) // (3 * size), 1)][:size].tolist():
                sentence, around = self._key_sentence(row)
                sentences.append(sentence)
                concepts.append(self._concepts(around))
                clusters.append(cluster)
        analysis = analyse(sentences, self.encoder, silent, every_sentence=True)
        shown = csc_array(np.eye(count)[clusters][analysis.owner])
        ones = np.ones(len(sentences), np.int64)
        return _KeySentences(analysis, self.encoder, shown, ones, ones, concepts, centres)

    def _key_sentence(self, row: int) -> tuple[str, str]:
        """Return a passage's key sentence and the text around it, both masked."""
        text, (start, end) = self.texts[int(self.owner[row])], self.span[row].tolist()
        before = min(start, _AROUND)
        around = mask(clean(text))[start - before : end + _AROUND]
        return " ".join(around[before : before + end - start].split()), around

    def _concepts(self, text: str) -> set[Phrase]:
        """Return a text's most telling words, as it spells them."""
        spellings: dict[str, list[str]] = {}
        for word in _WORD.findall(text):
            if base := stem(word.lower()):
                shouted = word.isupper() and len(word) > 4
                spellings.setdefault(base, []).append(word.lower() if shouted else word)
        weights = self.lexicon.importance({base: len(uses) for base, uses in spellings.items()})
        best = [base for base in sorted(weights, key=lambda base: -weights[base]) if weights[base]]
        # `max` prefers a lower-case spelling. Only phrases of one kind are joined with "and",
        # so in other languages each word gets a kind to itself.
        english = self.encoder.english
        return {
            Phrase(max(spellings[base]), frozenset([base]), "object" if english else base)
            for base in best[:_CONCEPTS]
        }


@dataclass(frozen=True, eq=False)
class _KeySentences(Excerpts):
    """Each text is one key sentence. The concepts around it can name its cluster too."""

    concepts: Sequence[set[Phrase]]  # for each key sentence
    centres: Sequence[Floats]  # for each cluster, from all its documents

    candidates = 16
    coverage_weight = 0.7

    def phrases(self, statement: int) -> set[Phrase]:
        return super().phrases(statement) | self.concepts[int(self.analysis.owner[statement])]

    def centre(self, cluster: int, statements: Ints, weights: Floats) -> Floats:
        return self.centres[cluster]
