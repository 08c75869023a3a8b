"""Code analysed texts with a scorer. Fitted texts and new ones both take this route."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array, vstack

from polytheme.arrays import Floats, Ints
from polytheme.clustering.scorer import Scorer, soft_step
from polytheme.encoding.encoder import Encoder
from polytheme.language.analysis import Analysis, analyse, batches
from polytheme.progress import Progress
from polytheme.themes.by_aspect import focus
from polytheme.themes.units import LONG_TEXT

_BLOCK = 2048
_SMALLEST = 0.02


@dataclass(frozen=True)
class Rule:
    """How scores become labels. A model keeps its own, so a new default cannot change it."""

    threshold: float = 0.4  # a text has a theme at this membership or above
    margin: float = 0.15  # a statement that fits this much worse than its text counts half
    long_text: int = LONG_TEXT  # in tokens; only the statements of a longer text are scored
    by: str | None = None  # the aspect whose words are scored in place of statements


@dataclass(frozen=True)
class Coding:
    """Memberships in a scorer's clusters."""

    texts: csr_array  # texts x clusters
    evidence: csr_array  # statements x clusters, where the statement shows a label of its text
    owners: Ints  # each statement's text
    spans: Ints  # each statement's offsets in its text

    def gather(self, groups: Sequence[Sequence[int]]) -> "Coding":
        """Make one column of each group of clusters, holding their highest membership."""
        texts, evidence = _gather(self.texts, groups), _gather(self.evidence, groups)
        return Coding(texts, evidence, self.owners, self.spans)


def stack(codings: Sequence[Coding]) -> Coding:
    """Put the codings of successive batches together."""
    firsts = np.cumsum([0, *(coding.texts.shape[0] for coding in codings)])
    return Coding(
        vstack([coding.texts for coding in codings], format="csr"),
        vstack([coding.evidence for coding in codings], format="csr"),
        np.concatenate([coding.owners + firsts[n] for n, coding in enumerate(codings)]),
        np.concatenate([coding.spans for coding in codings]),
    )


def code_texts(
    texts: Sequence[str], encoder: Encoder, scorer: Scorer, rule: Rule, progress: Progress
) -> Coding:
    """Read and code texts in batches, so that only one batch's vectors are held."""

    def code_batch(batch: slice) -> Coding:
        def report(_: str, done: int, total: int) -> None:
            progress("Coding", batch.start + (batch.stop - batch.start) * done // total, len(texts))

        return code(focus(analyse(texts[batch], encoder, report), rule.by, encoder), scorer, rule)

    return stack([code_batch(batch) for batch in batches(texts)])


def _gather(table: csr_array, groups: Sequence[Sequence[int]]) -> csr_array:
    gathered = csr_array((table.shape[0], len(groups)))
    for depth in range(max(map(len, groups), default=0)):
        gathered = gathered.maximum(table[:, [group[depth % len(group)] for group in groups]])
    gathered.sort_indices()
    return gathered


def code(analysis: Analysis, scorer: Scorer, rule: Rule) -> Coding:
    """A text's membership is the highest among the text as a whole and its statements."""
    empty = csr_array((0, scorer.votes.shape[1]))
    texts, evidence = [empty], [empty]
    for rows, statements in _blocks(analysis):
        owner = analysis.owner[statements] - rows.start
        whole, whole_fit = scorer.score(analysis.text_vectors[rows])
        parts, fit = whole[owner], whole_fit[owner]
        differ = (analysis.vectors[statements] != analysis.text_vectors[rows][owner]).any(axis=1)
        parts[differ], fit[differ] = scorer.score(analysis.vectors[statements][differ])
        tokens = analysis.text_tokens[rows]
        short = (tokens > 0) & (tokens <= rule.long_text)
        trust = np.where(short[owner], soft_step(fit - whole_fit[owner] + rule.margin), 1)
        trusted = np.round(parts * trust[:, None], 3)
        memberships = np.round(whole * short[:, None], 3)
        np.maximum.at(memberships, owner, trusted)
        memberships[memberships < _SMALLEST] = 0
        texts.append(csr_array(memberships))
        evidence.append(csr_array(_evidence(memberships, trusted, owner, rule)))
    tables = vstack(texts, format="csr"), vstack(evidence, format="csr")
    return Coding(*tables, analysis.owner, analysis.span)


def _blocks(analysis: Analysis) -> Iterator[tuple[slice, slice]]:
    """Yield runs of texts and their statements, small enough to score at once."""
    count = len(analysis.texts)
    edges = sorted({*range(0, count, _BLOCK), *analysis.owner[::_BLOCK].tolist(), count})
    for start, end in pairwise(edges):
        yield slice(start, end), slice(*np.searchsorted(analysis.owner, [start, end]))


def _evidence(memberships: Floats, parts: Floats, owner: Ints, rule: Rule) -> Floats:
    """Each label's best statement carries the text's score; others that pass carry their own."""
    best = np.zeros_like(memberships)
    np.maximum.at(best, owner, parts)
    labelled = memberships[owner] >= rule.threshold
    scores = np.where(parts == best[owner], memberships[owner], parts * (parts >= rule.threshold))
    return np.asarray(scores * labelled)
