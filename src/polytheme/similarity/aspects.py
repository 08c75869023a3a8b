"""Aspect similarity: the sum of three bag similarities, from 0 to 3."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from polytheme.arrays import Floats
from polytheme.choices import ASPECTS, THETA
from polytheme.encoding.encoder import Encoder
from polytheme.language.analysis import parse_texts
from polytheme.language.tree import Tree
from polytheme.similarity.bags import Bag, WordVectors, bag_similarity


class Bags(NamedTuple):
    """A text's lemmas, each once, in the order of their first use."""

    objects: Bag
    properties: Bag
    behaviours: Bag
    content: Bag  # the three together, for the paper's baseline
    words: Bag  # all its words, for a text that has no aspect


def read_bags(texts: Sequence[str], encoder: Encoder, narrow: bool = False) -> list[Bags]:
    """Parse texts into bags. `narrow` keeps only the properties inside noun phrases."""
    bags = []
    for sentences in parse_texts(texts):
        trees = [Tree(sentence, encoder.reader.tokenizer.knows) for sentence in sentences]
        terms = [term for tree in trees for term in tree.terms(0, len(tree.forms))]
        kept = [term for term in terms if term.in_phrase or not narrow]
        lists = [[term.lemma for term in kept if term.aspect == aspect] for aspect in ASPECTS]
        lists.append([term.lemma for term in terms])
        lists.append([lemma for tree in trees for lemma in tree.lemmas if lemma[0].isalnum()])
        bags.append(Bags(*(tuple(dict.fromkeys(words)) for words in lists)))
    return bags


@dataclass(frozen=True)
class Measure:
    """How bags are compared."""

    vectors: WordVectors
    theta: float = THETA

    def aspects(self, bags: Sequence[Bags]) -> Floats:
        """Return 3 x texts x texts similarities of objects, properties and behaviours.

        An aspect that both texts lack takes the mean of the others, so a text scores 3 against
        itself. Two texts that lack all three are compared on all their words.
        """
        scores = np.empty((3, len(bags), len(bags)), np.float32)
        for n in range(3):
            scores[n] = bag_similarity(
                [text_bags[n] for text_bags in bags], self.vectors, self.theta
            )
        missing = np.isnan(scores)
        scores[missing] = 0
        filler = scores.sum(axis=0)
        filler /= np.maximum(3 - missing.sum(axis=0, dtype=np.int8), 1)
        bare = [n for n, text_bags in enumerate(bags) if not any(text_bags[:3])]
        filler[np.ix_(bare, bare)] = self._one_bag([bags[n].words for n in bare])
        np.copyto(scores, filler, where=missing)
        return scores

    def overall(self, bags: Sequence[Bags]) -> Floats:
        """Return the paper's similarity."""
        return np.asarray(self.aspects(bags).sum(axis=0))

    def plain(self, bags: Sequence[Bags]) -> Floats:
        """Return the paper's baseline: one bag of content words."""
        return self._one_bag([text_bags.content or text_bags.words for text_bags in bags])

    def _one_bag(self, bags: Sequence[Bag]) -> Floats:
        return np.nan_to_num(bag_similarity(bags, self.vectors, self.theta), copy=False)
