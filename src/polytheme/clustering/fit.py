"""From vectors to a scorer: graph, first partition, EM, prototypes."""

from collections.abc import Callable

import numpy as np

from polytheme.arrays import Floats, Ints
from polytheme.clustering.anchors import around_anchors
from polytheme.clustering.count import DETAIL, ceiling, choose_cut, distinctness
from polytheme.clustering.em import grade
from polytheme.clustering.graph import build_graph, centre
from polytheme.clustering.hierarchy import build_hierarchy
from polytheme.clustering.islands import keep_whole, part_strays
from polytheme.clustering.partition import Partition, pairs
from polytheme.clustering.scorer import Scorer, add_line, freeze, soft_step
from polytheme.clustering.spaces import STATEMENTS, Space
from polytheme.clustering.start import diffuse, embed, join_rewordings

_FEWEST_CELLS, _CELLS_PER_CLUSTER = 300, 3
# The share of its cluster below which an island is a stray: left to choose, and with a number.
_STRAY_SHARES = (0.6, 0.15)
# Among this many items, one with this share of the usual company is off the subject.
_MANY, _LONELY = 1000, 0.63
# The sums of the two measures of distinctness at which the blur is 1 and 0. In a smaller sample
# one falls and the other rises, so their sum hardly depends on the size.
_BLURRED, _DISTINCT = 1.05, 1.11
# Past this blur, and with this many items, clusters start around words.
_SHAPELESS, _ITEMS_FOR_ANCHORS = 0.5, 300


def fit_scorer(
    vectors: Floats,
    groups: Ints,
    counts: Ints,
    clusters: int | None,
    detail: str,
    seed: int,
    space: Space = STATEMENTS,
    line: bool = True,
    words: Callable[[], Floats] | None = None,
) -> tuple[Scorer, Partition]:
    """Cluster unit vectors that each occur `counts` times.

    Vectors of one group come from one sentence, so their likeness proves nothing.
    `words` returns the vectors of the corpus's common words.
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
    cells = max(_FEWEST_CELLS, _CELLS_PER_CLUSTER * (clusters or ceiling(regions, detail)))
    hierarchy = build_hierarchy(embed(graph, places, centred, space), weights, cells, rng)
    inside, cohesion = distinctness(graph, centred, hierarchy, regions)
    if clusters is None:
        labels = choose_cut(vectors, hierarchy, regions, inside, detail, space)
    else:
        labels = hierarchy.cut(clusters)
    blur = float(np.interp(inside + cohesion, (_BLURRED, _DISTINCT), (1, 0)))
    count = int(labels.max()) + 1
    shapeless = blur > _SHAPELESS and len(linked) >= _ITEMS_FOR_ANCHORS
    if words and shapeless and len(words()) >= 2 * count:
        anchored = around_anchors(words(), centred, weights, count)
        labels = keep_whole(graph, vectors, labels, anchored, space)
    if clusters is None:
        labels = join_rewordings(vectors, labels)
    share = _STRAY_SHARES[clusters is not None]
    labels, alien = part_strays(graph, vectors, labels, space, share)
    memberships = grade(graph, labels)
    # Where there is no room for the strays as clusters, they are background.
    memberships = memberships[:, : clusters or DETAIL[detail][1]]
    if len(linked) >= _MANY:
        # Near-copies must not raise what counts as usual.
        usual = min(float(np.median(company[linked])), 1.8 * space.related)
        belongs = soft_step(company[linked] - _LONELY * usual) * ~alien
        memberships = memberships * belongs[:, None]
    cost = pairs(len(kept)) + 4 * len(linked) * len(hierarchy.merges)
    scorer = freeze(vectors, memberships, weights, space.floor, rng)
    scorer = add_line(scorer, vectors, memberships) if line else scorer
    return scorer, Partition(memberships, cost, blur)
