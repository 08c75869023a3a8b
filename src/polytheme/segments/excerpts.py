"""Parsed statements that show each cluster, as the naming stage reads them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy.sparse import csc_array

from polytheme.arrays import Floats, Ints, unit
from polytheme.encoding.encoder import Encoder
from polytheme.language.analysis import Analysis
from polytheme.language.masking import mask
from polytheme.language.phrases import content_lemmas, find_phrases
from polytheme.language.tree import Tree
from polytheme.language.word_runs import Phrase, find_word_runs


@dataclass(frozen=True, eq=False)
class Excerpts:
    """Statements, the clusters that each one shows, and the phrases that could name those."""

    analysis: Analysis
    encoder: Encoder
    evidence: csc_array  # statements x clusters
    copies: Ints  # how many rows each text stands for
    labels: Ints  # how many clusters each text has
    _trees: dict[int, Tree] = field(default_factory=dict, init=False)

    candidates = 8  # how many of the commonest phrases are considered for a name
    coverage_weight = 0.3  # the worth of a phrase that every member uses, beside a cosine

    def parse(self, statement: int) -> tuple[Tree, int, int]:
        """Return the masked tree of a statement's sentence, and its range of words there."""
        number = int(self.analysis.sentence[statement])
        if number not in self._trees:
            sentence = self.analysis.sentences[number]
            masked = sentence._replace(text=mask(sentence.text))
            self._trees[number] = Tree(masked, self.encoder.reader.knows)
        first, last = self.analysis.words[statement].tolist()
        return self._trees[number], first, last

    def phrases(self, statement: int) -> set[Phrase]:
        """Return a statement's candidates for a name."""
        find = find_phrases if self.encoder.english else find_word_runs
        return set(find(*self.parse(statement)))

    def lemmas(self, statement: int) -> frozenset[str]:
        """Return a statement's content words."""
        tree, first, last = self.parse(statement)
        return content_lemmas(tree, list(range(first, last)))

    def centre(self, cluster: int, statements: Ints, weights: Floats) -> Floats:
        """Return the vector that a cluster's name and quotes should be near."""
        return unit((self.analysis.vectors[statements] * weights[:, np.newaxis]).sum(axis=0))

    def encode(self, names: Sequence[str]) -> Floats:
        """Return vectors of candidate names that can be compared with the centres."""
        return self.encoder.encode(names)
