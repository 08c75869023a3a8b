"""The content words of statements, and the commonest among them."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from polytheme.arrays import Floats, unit
from polytheme.encoding.encoder import Encoder
from polytheme.language.analysis import Analysis
from polytheme.language.keywords import stem
from polytheme.language.phrases import EMPTY_WORDS

_MOST_WORDS = 400
# People use these whatever they talk about.
_LIGHT = EMPTY_WORDS.union("good great bad better best nice time people see use".split())  # noqa: SIM905


class Use(NamedTuple):
    """A content word, with its offsets in its text."""

    statement: int
    start: int
    end: int
    stem: str
    word: str


def find_uses(analysis: Analysis, statements: slice = slice(None)) -> Iterator[Use]:
    """Yield the content words of some statements. Saved models depend on this."""
    columns = analysis.sentence, analysis.words, analysis.span[:, 0]
    table = zip(*(column[statements].tolist() for column in columns), strict=True)
    for statement, (number, (first, last), begin) in enumerate(table, statements.start or 0):
        sentence = analysis.sentences[number]
        spans = sentence.spans[first:last].tolist()
        offset = begin - spans[0][0]
        for start, end in spans:
            word = sentence.text[start:end].lower()
            if len(word) > 1 and word.isalpha() and (base := stem(word)):
                yield Use(statement, offset + start, offset + end, base, word)


class Vocabulary:
    """The stems that most texts use. Nothing is worked out until it is asked for."""

    def __init__(self, analysis: Analysis, encoder: Encoder) -> None:
        self._analysis, self._encoder = analysis, encoder

    @cached_property
    def _uses(self) -> dict[str, list[Use]]:
        uses, owners = defaultdict(list), self._analysis.owner.tolist()
        for use in find_uses(self._analysis):
            if use.stem not in _LIGHT:
                uses[use.stem].append(use)
        texts = Counter({base: len({owners[u.statement] for u in uses[base]}) for base in uses})
        # A word that a single text uses stays out of the model.
        return {base: uses[base] for base, count in texts.most_common(_MOST_WORDS) if count > 1}

    @property
    def stems(self) -> list[str]:
        """The stems, commonest first."""
        return [*self._uses]

    @cached_property
    def vectors(self) -> Floats:
        """For each stem, the vector of its commonest spelling.

        Alone, a brand or a term of art means little to the encoder, so its statements count too.
        """
        spellings = (Counter(use.word for use in uses) for uses in self._uses.values())
        words = [counts.most_common(1)[0][0] for counts in spellings]
        unknown = np.array([not self._encoder.reader.tokenizer.knows(word) for word in words])
        statements, uses = self._analysis.vectors, self.uses
        context = unit(uses.T @ statements / uses.sum(axis=0)[:, None] - statements.mean(axis=0))
        return unit(self._encoder.encode_words(words) + unknown[:, None] * context)

    @cached_property
    def uses(self) -> csr_array:
        """Statements x stems: 1 where the statement has the stem."""
        cells = {(use.statement, n) for n, uses in enumerate(self._uses.values()) for use in uses}
        indices = np.array(sorted(cells), np.int64).reshape(-1, 2).T
        shape = len(self._analysis.owner), len(self._uses)
        return csr_array((np.ones(len(cells), np.float32), tuple(indices)), shape)
