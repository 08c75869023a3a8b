"""Score analysed texts. Fitted texts and new ones both take this route."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array, vstack

from polytheme.arrays import Floats, Ints, group_sums
from polytheme.clustering.layers import Layer, keep_for_the_rest, score
from polytheme.clustering.scorer import soft_step
from polytheme.concepts.passages import Passages
from polytheme.language.analysis import Analysis
from polytheme.themes.units import LONG_TEXT

_BLOCK = 2048
_SMALLEST = 0.02
# A document also belongs to a cluster that this much of its length is about.
_ENOUGH_OF_A_DOCUMENT = 0.25


@dataclass(frozen=True)
class Rule:
    """How scores become labels. A model keeps its own, so a new default cannot change it."""

    threshold: float = 0.4  # a text has a theme at this membership or above
    margin: float = 0.15  # a statement that fits this much worse than its text counts half
    long_text: int = LONG_TEXT  # in tokens; only the statements of a longer text are scored
    by: str | None = None  # the aspect whose words are scored in place of statements


@dataclass(frozen=True)
class Coding:
    """Memberships in clusters."""

    texts: csr_array  # texts x clusters
    evidence: csr_array  # statements x clusters, where the statement shows a label of its text
    owners: Ints  # each statement's text
    spans: Ints  # each statement's offsets in its text

    @classmethod
    def empty(cls, texts: int) -> "Coding":
        """Return the coding of texts that have not been read."""
        spans = np.zeros((0, 2), np.int64)
        return cls(csr_array((texts, 0)), csr_array((0, 0)), spans[:, 0], spans)

    def gather(self, groups: Sequence[Sequence[int]]) -> "Coding":
        """Make one column of each group of clusters, holding their highest membership."""
        texts, evidence = _gather(self.texts, groups), _gather(self.evidence, groups)
        return Coding(texts, evidence, self.owners, self.spans)

    def replacing(self, rows: Ints, new: "Coding") -> "Coding":
        """Put in a coding of some rows, in rising order, that may have more clusters."""
        if len(rows) == self.texts.shape[0]:
            return new
        places = np.arange(self.texts.shape[0])
        places[rows] = len(places) + np.arange(len(rows))
        texts, evidence = (
            csr_array((own.data, own.indices, own.indptr), (own.shape[0], new.texts.shape[1]))
            for own in (self.texts, self.evidence)
        )
        kept = np.flatnonzero(~np.isin(self.owners, rows))
        owners = np.concatenate([self.owners[kept], rows[new.owners]])
        order = np.argsort(owners, kind="stable")
        return Coding(
            vstack([texts, new.texts], format="csr")[places],
            vstack([evidence[kept], new.evidence], format="csr")[order],
            owners[order],
            np.vstack([self.spans[kept], new.spans])[order],
        )


def stack(codings: Sequence[Coding]) -> Coding:
    """Put the codings of successive batches together."""
    firsts = np.cumsum([0, *(coding.texts.shape[0] for coding in codings)])
    return Coding(
        vstack([coding.texts for coding in codings], format="csr"),
        vstack([coding.evidence for coding in codings], format="csr"),
        np.concatenate([coding.owners + firsts[n] for n, coding in enumerate(codings)]),
        np.concatenate([coding.spans for coding in codings]),
    )


def _gather(table: csr_array, groups: Sequence[Sequence[int]]) -> csr_array:
    gathered = csr_array((table.shape[0], len(groups)))
    for depth in range(max(map(len, groups), default=0)):
        gathered = gathered.maximum(table[:, [group[depth % len(group)] for group in groups]])
    gathered.sort_indices()
    return gathered


def code(read: Analysis | Passages, layers: Sequence[Layer], rule: Rule) -> Coding:
    """A text's membership is the higher of its own as a whole and that of its parts.

    Any one statement is enough. A document's passages count by their length.
    """
    empty = csr_array((0, sum(layer.width for layer in layers)))
    texts, evidence = [empty], [empty]
    for rows, parts in _blocks(read):
        owner, vectors = read.owner[parts] - rows.start, read.vectors[parts]
        whole, whole_fit = score(layers, read.text_vectors[rows])
        own, fit = whole[owner], whole_fit[owner]
        differ = (vectors != read.text_vectors[rows][owner]).any(axis=1)
        own[differ], fit[differ] = score(layers, vectors[differ])
        as_whole = np.bincount(owner, minlength=len(whole)) > 0
        if isinstance(read, Analysis):
            as_whole &= read.text_tokens[rows] <= rule.long_text
        trust = np.where(as_whole[owner, None], soft_step(fit - whole_fit[owner] + rule.margin), 1)
        trusted = np.round(own * trust, 3)
        memberships = np.round(whole * as_whole[:, None], 3)
        if isinstance(read, Analysis):
            np.maximum.at(memberships, owner, trusted)
        else:
            shares = read.sizes[parts] / np.bincount(owner, read.sizes[parts])[owner]
            about = group_sums(trusted, owner, shares, len(whole)) / _ENOUGH_OF_A_DOCUMENT
            memberships = np.maximum(memberships, np.round(about * rule.threshold, 3).clip(0, 1))
        memberships[memberships < _SMALLEST] = 0
        keep_for_the_rest(layers, memberships, rule.threshold)
        texts.append(csr_array(memberships))
        evidence.append(csr_array(_evidence(memberships, trusted, owner, rule)))
    tables = vstack(texts, format="csr"), vstack(evidence, format="csr")
    return Coding(*tables, read.owner, read.span)


def _blocks(read: Analysis | Passages) -> Iterator[tuple[slice, slice]]:
    """Yield runs of texts and their parts, small enough to score at once."""
    count = len(read.text_vectors)
    edges = sorted({*range(0, count, _BLOCK), *read.owner[::_BLOCK].tolist(), count})
    for start, end in pairwise(edges):
        yield slice(start, end), slice(*np.searchsorted(read.owner, [start, end]))


def _evidence(memberships: Floats, parts: Floats, owner: Ints, rule: Rule) -> Floats:
    """Each label's best statement carries the text's score; others that pass carry their own."""
    best = np.zeros_like(memberships)
    np.maximum.at(best, owner, parts)
    labelled = memberships[owner] >= rule.threshold
    scores = np.where(parts == best[owner], memberships[owner], parts * (parts >= rule.threshold))
    return np.asarray(scores * labelled)
