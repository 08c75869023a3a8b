"""The sparse graph of near neighbours."""

import numpy as np
from scipy.sparse import csr_array, diags_array

from polytheme.arrays import Floats, Ints, unit
from polytheme.clustering.points import Points
from polytheme.cores import on_all_cores
from polytheme.settings import Settings

_BLOCK = 128  # queries whose cosines to all points are held at once


def neighbour_count(items: int) -> int:
    """Return how many neighbours to link: fewer in a small corpus, whose themes are small."""
    return min(items, int(np.interp(np.sqrt(items), [5, 8, 45], [4, 6, 20])))


def centre(vectors: Floats, corpus: Floats) -> Floats:
    """Subtract the corpus's mean, so that the differences between its texts stand out."""
    # The mean of a few texts says little about the corpus, so it is shrunk towards 0.
    return unit(vectors - corpus.sum(axis=0) / (len(corpus) + 20))


def nearest(
    queries: Floats, items: Floats, count: int, query_groups: Ints, item_groups: Ints
) -> tuple[Ints, Floats]:
    """Return each query's nearest items and their cosines. Items in its group score -1."""
    found = np.empty((len(queries), count), np.int64)
    cosines = np.empty((len(queries), count), np.float32)

    def search(start: int) -> None:
        block = slice(start, start + _BLOCK)
        scores = queries[block] @ items.T
        np.putmask(scores, query_groups[block, None] == item_groups, -1)
        found[block] = np.argpartition(scores, -count, axis=1)[:, -count:]
        cosines[block] = np.take_along_axis(scores, found[block], axis=1)

    on_all_cores(search, range(0, len(queries), _BLOCK))
    return found, cosines


def build_graph(points: Points, centred: Floats, settings: Settings) -> csr_array:
    """Link near neighbours with locally scaled weights, joined by a fuzzy union as in UMAP.

    Points of one group are not linked. A point that has copies is linked to itself.
    """
    vectors, groups, space = points.vectors, points.groups, points.space
    size, count = len(points), neighbour_count(len(points))
    found, cosines = nearest(centred, centred, count, groups, groups)
    # Even the nearest neighbour may be on another subject, so links fade out by the plain cosine.
    plain = np.stack([np.vecdot(vectors, vectors[column]) for column in found.T], axis=1)
    related = np.clip((plain - space.unrelated) / (space.related - space.unrelated), 0, 1)
    weights = _scale_locally(cosines) * related * (groups[found] != groups[:, None])
    links = csr_array((weights.ravel(), found.ravel(), np.arange(size + 1) * count), (size, size))
    loops = diags_array(settings.self_loop * (points.copies > 1))
    graph = links + links.T - links * links.T + loops
    graph.eliminate_zeros()
    return csr_array(graph, dtype=np.float32)


def _scale_locally(cosines: Floats) -> Floats:
    """Turn cosines into weights that fall from 1 and sum to log2 of their number.

    Each row's scale is found by bisection.
    """
    gaps = cosines.max(axis=1, keepdims=True) - cosines
    scale, step = np.ones((len(gaps), 1), np.float32), 0.5
    for _ in range(12):
        heavy = np.exp(-gaps / scale).sum(axis=1, keepdims=True) > np.log2(gaps.shape[1] + 1)
        scale += np.where(heavy, -step, step)
        step /= 2
    return np.asarray(np.exp(-gaps / scale))
