"""The sparse graph of near neighbours."""

import numpy as np
from scipy.sparse import csr_array, diags_array

from polytheme.arrays import Floats, Ints, unit
from polytheme.clustering.points import Space

_BLOCK = 256
_SELF_LOOP = 0.3
_COMPANIONS = 6


def neighbour_count(items: int) -> int:
    """Return how many neighbours to link: fewer in a small corpus, whose themes are small."""
    return min(items, int(np.interp(np.sqrt(items), [5, 8, 45], [4, 6, 20])))


def centre(vectors: Floats, corpus: Floats) -> Floats:
    """Take out what the whole corpus shares, so that what parts its texts stands out."""
    # The mean of a few texts is mostly their own content, so less of it is removed.
    return unit(vectors - corpus.sum(axis=0) / (len(corpus) + 20))


def nearest(
    queries: Floats, items: Floats, count: int, query_groups: Ints, item_groups: Ints
) -> tuple[Ints, Floats]:
    """Return each query's nearest items and their cosines. Items of its own group score -1."""
    found = np.empty((len(queries), count), np.int64)
    cosines = np.empty((len(queries), count), np.float32)
    for start in range(0, len(queries), _BLOCK):
        block = slice(start, start + _BLOCK)
        scores = queries[block] @ items.T
        np.putmask(scores, query_groups[block, None] == item_groups, -1)
        found[block] = np.argpartition(scores, -count, axis=1)[:, -count:]
        cosines[block] = np.take_along_axis(scores, found[block], axis=1)
    return found, cosines


def build_graph(
    vectors: Floats, centred: Floats, groups: Ints, counts: Ints, space: Space
) -> tuple[csr_array, Floats]:
    """Link near neighbours with locally scaled weights, joined by a fuzzy union as in UMAP.

    Items of one group are not linked. An item that has copies is linked to itself.
    Also return each item's company: its mean cosine to its few nearest.
    """
    size, count = len(vectors), neighbour_count(len(vectors))
    found, cosines = nearest(centred, centred, count, groups, groups)
    plain = np.stack([(vectors * vectors[column]).sum(axis=1) for column in found.T], axis=1)
    related = np.clip((plain - space.unrelated) / (space.related - space.unrelated), 0, 1)
    weights = _scale_locally(cosines) * related * (groups[found] != groups[:, None])
    links = csr_array((weights.ravel(), found.ravel(), np.arange(size + 1) * count), (size, size))
    graph = links + links.T - links * links.T + diags_array(_SELF_LOOP * (counts > 1))
    graph.eliminate_zeros()
    company = np.sort(plain, axis=1)[:, -_COMPANIONS:].mean(axis=1)
    return csr_array(graph, dtype=np.float32), np.where(counts > 1, 1, company)


def _scale_locally(cosines: Floats) -> Floats:
    """Turn cosines into weights that fall from 1 and sum to log2 of their number."""
    gaps = cosines.max(axis=1, keepdims=True) - cosines
    scale, step = np.ones((len(gaps), 1), np.float32), 0.5
    for _ in range(12):
        heavy = np.exp(-gaps / scale).sum(axis=1, keepdims=True) > np.log2(gaps.shape[1] + 1)
        scale += np.where(heavy, -step, step)
        step /= 2
    return np.asarray(np.exp(-gaps / scale))
