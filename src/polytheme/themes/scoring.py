"""Score analysed texts. Fitted texts and new ones both take this route."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from polytheme.arrays import Floats, Ints, group_sums
from polytheme.clustering.layers import Layer, keep_for_the_rest, score
from polytheme.clustering.scorer import soft_step
from polytheme.concepts.passages import Passages
from polytheme.language.analysis import Analysis
from polytheme.language.vocabulary import find_uses
from polytheme.themes.coding import Coding, Rule, stack

_BLOCK = 2048
_SMALLEST = 0.02
# A document also belongs to a cluster that this much of its length is about.
_ENOUGH_OF_A_DOCUMENT = 0.25


def code(read: Analysis | Passages, layers: Sequence[Layer], rule: Rule) -> Coding:
    """A text's membership is the highest of its own as a whole and those of its parts.

    Any one statement or cue is enough. A document's passages count by their length.
    """
    nothing = Coding.empty(0, sum(layer.width for layer in layers))
    return stack([nothing, *(_code_block(read, *block, layers, rule) for block in _blocks(read))])


def _blocks(read: Analysis | Passages) -> Iterator[tuple[slice, slice]]:
    """Yield runs of texts and their parts, small enough to score at once."""
    count = len(read.text_vectors)
    edges = sorted({*range(0, count, _BLOCK), *read.owner[::_BLOCK].tolist(), count})
    for start, end in pairwise(edges):
        yield slice(start, end), slice(*np.searchsorted(read.owner, [start, end]))


def _code_block(
    read: Analysis | Passages, rows: slice, parts: slice, layers: Sequence[Layer], rule: Rule
) -> Coding:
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
    plain = np.round(whole * as_whole[:, None], 3)
    if isinstance(read, Analysis):
        np.maximum.at(plain, owner, trusted)
    else:
        shares = read.sizes[parts] / np.bincount(owner, read.sizes[parts])[owner]
        about = group_sums(trusted, owner, shares, len(whole)) / _ENOUGH_OF_A_DOCUMENT
        plain = np.maximum(plain, np.round(about * rule.threshold, 3).clip(0, 1))
    statements, spans, lifted = _cued(read, parts, layers, own.shape[1])
    lifted = np.round(lifted * trust[statements], 3)
    memberships, cued = plain.copy(), owner[statements]
    np.maximum.at(memberships, cued, lifted)
    memberships[memberships < _SMALLEST] = 0
    keep_for_the_rest(layers, memberships, rule.threshold)
    evidence = _evidence(np.minimum(plain, memberships), trusted, owner, rule)
    coding = Coding(csr_array(memberships), csr_array(evidence), owner, read.span[parts])
    # A cue is evidence where it adds to what the statements show.
    words = _evidence(
        memberships * (memberships > plain), lifted * (lifted > plain[cued]), cued, rule
    )
    shown = words.any(axis=1)
    return coding.with_parts(csr_array(words[shown]), cued[shown], spans[shown])


def _cued(
    read: Analysis | Passages, parts: slice, layers: Sequence[Layer], width: int
) -> tuple[Ints, Ints, Floats]:
    """Return each cue's statement among the parts, its offsets, and the memberships with it."""
    known = {stem for layer in layers for stem in layer.cues}
    every = find_uses(read, parts) if known and isinstance(read, Analysis) else ()
    uses = [use for use in every if use.stem in known]
    table = np.array([use[:3] for use in uses], np.int64).reshape(-1, 3)
    stems, statements = [use.stem for use in uses], table[:, 0]
    lifted = score(layers, read.vectors[statements], stems)[0] if uses else np.empty((0, width))
    return statements - parts.start, table[:, 1:], lifted


def _evidence(memberships: Floats, parts: Floats, owner: Ints, rule: Rule) -> Floats:
    """Each label's best part carries the text's score; others that pass carry their own."""
    best = np.zeros_like(memberships)
    np.maximum.at(best, owner, parts)
    labelled = memberships[owner] >= rule.threshold
    scores = np.where(parts == best[owner], memberships[owner], parts * (parts >= rule.threshold))
    return np.asarray(scores * labelled)
