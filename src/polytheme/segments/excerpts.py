"""Parsed statements that show each cluster, as the naming stage reads them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy.sparse import csc_array

from polytheme.arrays import Floats, Ints, unit
from polytheme.cleaning.cuts import OwnWords
from polytheme.encoding.encoder import Encoder
from polytheme.language.analysis import Analysis
from polytheme.language.parsing import read_sentences
from polytheme.language.phrases import content_lemmas, find_phrases
from polytheme.language.remarks import NEGATIVE, POSITIVE, TONES
from polytheme.language.sentences import clean
from polytheme.language.tree import Tree
from polytheme.language.word_runs import Phrase, find_word_runs
from polytheme.privacy.mask import mask
from polytheme.progress import silent
from polytheme.subjects.catalogue import Fit, Usage, rank_subjects
from polytheme.subjects.subject_space import project


@dataclass(frozen=True, eq=False)
class Excerpts:
    """Statements, the clusters that each one shows, and the phrases that could name those."""

    analysis: Analysis
    encoder: Encoder
    evidence: csc_array  # statements x clusters
    copies: Ints  # how many rows each text stands for
    labels: Ints  # how many clusters each text has
    own_words: Sequence[OwnWords] = field(default=(), kw_only=True)
    focused: bool = field(default=False, kw_only=True)  # whether vectors are in the subject space
    _trees: dict[int, Tree] = field(default_factory=dict, init=False)
    _texts: dict[int, str] = field(default_factory=dict, init=False)

    candidates = 10  # how many of the commonest phrases are considered for a name
    coverage_weight = 0.3  # the worth of a phrase that every member uses, beside a cosine

    def parse(self, statement: int) -> tuple[Tree, int, int]:
        """Return the masked tree of a statement's sentence, and its range of words there."""
        number = int(self.analysis.sentence[statement])
        if number not in self._trees:
            # The whole text is masked, since another sentence may show that a word is a name.
            shown = mask(self._text(statement))[slice(*self.sentence_span(statement))]
            masked = self.analysis.sentences[number]._replace(text=shown)
            self._trees[number] = Tree(masked, self.encoder.reader.tokenizer.knows)
        first, last = self.analysis.words[statement].tolist()
        return self._trees[number], first, last

    def sentence_span(self, statement: int) -> tuple[int, int]:
        """Return where a statement's sentence stands in its text."""
        analysis = self.analysis
        sentence = analysis.sentences[int(analysis.sentence[statement])].text
        end = int(analysis.span[statement, 0]) + len(sentence)
        start = self._text(statement).rindex(sentence, 0, end)
        return start, start + len(sentence)

    def _text(self, statement: int) -> str:
        """Return a statement's text as it was parsed. A long one is asked for many times."""
        if (owner := int(self.analysis.owner[statement])) not in self._texts:
            self._texts[owner] = clean(self.analysis.texts[owner])
        return self._texts[owner]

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

    def subjects(self, centres: Floats, usages: Sequence[Usage]) -> list[list[Fit]]:
        """Rank the catalogue's subjects for each cluster, if the catalogue can read its centre."""
        if not (self.encoder.has_heads and self.encoder.english):
            return [[] for _ in usages]
        return rank_subjects(centres if self.focused else project(centres), usages)

    def encode(self, names: Collection[str]) -> dict[str, Floats]:
        """Return vectors that can be compared with the centres, for the names that are neutral.

        A request can be called "Declined payment", but feedback has praise and complaints together.
        """
        loaded, vectors = [POSITIVE, *[NEGATIVE] * self.focused], {}
        for name in read_sentences({*names}, self.encoder, silent):
            if " " not in name.text or name.remarks[0, TONES][loaded].sum() < 0.5:
                vectors[name.text] = project(name.vectors[0]) if self.focused else name.vectors[0]
        return vectors

    def source(self, text: int, start: int, end: int) -> tuple[str, int, int]:
        """Return the untouched text, and where a span of one of the texts stands in it."""
        if not self.own_words:
            return self.analysis.texts[text], start, end
        return self.own_words[text].source, *self.own_words[text].in_source(start, end)
