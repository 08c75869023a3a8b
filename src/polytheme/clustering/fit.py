"""From vectors to a scorer: graph, first partition, EM, prototypes."""

import numpy as np
from scipy.sparse import csr_array

from polytheme.arrays import Floats, Ints, group_sums
from polytheme.clustering.em import grade
from polytheme.clustering.graph import build_graph, centre
from polytheme.clustering.hierarchy import Hierarchy, build_hierarchy
from polytheme.clustering.partition import Partition, pairs
from polytheme.clustering.scorer import Scorer, add_line, freeze, soft_step
from polytheme.clustering.spaces import STATEMENTS, Space
from polytheme.clustering.start import diffuse, embed, join_rewordings, part_strays

# Per level of detail: a factor on the number of clusters, and the most clusters.
_DETAIL = {"coarse": (0.45, 25), "normal": (1, 200), "fine": (2.1, 400)}
_COHESION = 0.6  # the least, as a share of the cosine that counts as related
_MANY, _LONELY = 1000, 0.63
# Without a number of clusters, and with one.
_STRAY_SHARES = (0.6, 0.15)
_FEWEST_CELLS, _CELLS_PER_CLUSTER = 300, 3
# Clusters for each region of the graph. Where a cut at the usual rate keeps this share of the
# links inside its clusters, they are blurred or distinct, and so fewer or more are taken.
_USUAL_RATE = 1.2
_INSIDE, _RATES = (0.72, 0.80), (0.45, 1.6)
_SIZES, _SMALL_RATES = (60, 300, 1000, 5000), (1.15, 1.4, 1.4)


def fit_scorer(
    vectors: Floats,
    groups: Ints,
    counts: Ints,
    clusters: int | None,
    detail: str,
    seed: int,
    space: Space = STATEMENTS,
    line: bool = True,
) -> tuple[Scorer, Partition]:
    """Cluster unit vectors that each occur `counts` times.

    Vectors of one group come from one sentence, so their likeness proves nothing.
    """
    empty = np.zeros((0, 0), np.float32)
    nothing = Scorer(vectors[:0], empty), Partition(empty, 0)
    if not len(vectors):
        return nothing
    rows = np.ascontiguousarray(vectors + 0).view(f"V{vectors[0].nbytes}").ravel()
    _, kept, copies = np.unique(rows, return_index=True, return_inverse=True)
    vectors, groups, counts = vectors[kept], groups[kept], np.bincount(copies, counts)
    centred = centre(vectors, vectors)
    graph, company = build_graph(vectors, centred, groups, counts, space)
    linked = np.flatnonzero(graph.sum(axis=1) > 0)
    if not len(linked):
        return nothing
    graph, vectors, centred = graph[linked][:, linked], vectors[linked], centred[linked]
    # Copies count for more, but a stock phrase must not drown the other themes.
    weights = np.sqrt(counts[linked]).astype(np.float32)
    rng = np.random.default_rng(seed)
    places, regions = diffuse(graph, rng)
    factor, most = _DETAIL[detail]
    likely = clusters or min(most, round(factor * _RATES[1] * regions))
    cells = max(_FEWEST_CELLS, _CELLS_PER_CLUSTER * likely)
    hierarchy = build_hierarchy(embed(graph, places, centred, space), weights, cells, rng)
    if clusters is None:
        count = min(most, round(factor * _rate(graph, hierarchy, regions) * regions))
        labels = hierarchy.cut(count := max(count, 1))
        # A corpus on many subjects is blurred too, but its coarse clusters would mean nothing.
        while _cohesion(vectors, labels) < _COHESION * space.related and count < likely:
            labels = hierarchy.cut(count := min(round(count * 1.3) + 1, likely))
        labels = join_rewordings(vectors, labels)
    else:
        labels = hierarchy.cut(clusters)
    share = _STRAY_SHARES[clusters is not None]
    memberships = grade(graph, part_strays(graph, vectors, labels, space, share))
    # Where there is no room for the strays as clusters, they are background.
    memberships = memberships[:, : clusters or most]
    if len(linked) >= _MANY:
        # Among many items, one with far less company than most is off the subject.
        lonely = _LONELY * min(float(np.median(company[linked])), 1.8 * space.related)
        memberships = memberships * soft_step(company[linked] - lonely)[:, None]
    cost = pairs(len(kept)) + 4 * len(linked) * len(hierarchy.merges)
    scorer = freeze(vectors, memberships, weights, space.floor, rng)
    return add_line(scorer, vectors, memberships) if line else scorer, Partition(memberships, cost)


def _cohesion(vectors: Floats, labels: Ints) -> float:
    """Return the mean cosine of an item to the items of its cluster."""
    sizes = np.bincount(labels)
    sums = group_sums(vectors, labels, np.ones(len(labels)), len(sizes))
    return float((np.square(sums).sum(axis=1) / sizes).sum() / len(labels))


def _rate(graph: csr_array, hierarchy: Hierarchy, regions: float) -> float:
    """Return how many clusters to take for each region."""
    labels, links = hierarchy.cut(max(round(_USUAL_RATE * regions), 1)), graph.tocoo()
    inside = links.data[labels[links.row] == labels[links.col]].sum() / links.data.sum()
    # A small graph has few regions already, and says little about how distinct they are.
    rates = [*_SMALL_RATES, np.interp(inside, _INSIDE, _RATES)]
    return float(np.interp(np.log(len(labels)), np.log(_SIZES), rates))
