"""The default method: probabilistic fuzzy relational clustering on a sparse graph."""

import numpy as np

from polytheme.clustering.anchors import around_anchors
from polytheme.clustering.count import DETAIL, ceiling, choose_cut, distinctness
from polytheme.clustering.diffusion import diffuse, embed, join_rewordings
from polytheme.clustering.em import fit_memberships
from polytheme.clustering.graph import build_graph, centre
from polytheme.clustering.hierarchy import build_hierarchy
from polytheme.clustering.islands import keep_whole, part_strays
from polytheme.clustering.points import Partition, Points, pairs
from polytheme.clustering.scorer import soft_step
from polytheme.settings import Settings

_FEWEST_CELLS, _CELLS_PER_CLUSTER = 300, 3
# The share of its cluster below which an island is a stray: left to choose, and with a number.
_STRAY_SHARES = (0.6, 0.15)
# With 1,000 points or more, a point is an outlier if its density is under 63% of the median.
_MANY, _LONELY = 1000, 0.63
# The sums of the two measures of distinctness at which the blur is 1 and 0. In a smaller sample
# one falls and the other rises, so their sum hardly depends on the size.
_BLURRED, _DISTINCT = 1.05, 1.11
# Past this blur, and with this many points, clusters start around words.
_SHAPELESS, _ITEMS_FOR_ANCHORS = 0.5, 300


def cluster_relational(points: Points, count: int | None, settings: Settings) -> Partition:
    """Find `count` clusters, or with None as many as the points suggest."""
    space, detail, distinct = points.space, settings.detail, points.distinct()
    nothing = Partition(points.only(np.zeros(0, int)), np.zeros((0, 0), np.float32), 0)
    if not len(distinct):
        return nothing
    centred = centre(distinct.vectors, distinct.vectors)
    graph, density = build_graph(distinct.vectors, centred, distinct.groups, distinct.copies, space)
    linked = np.flatnonzero(graph.sum(axis=1) > 0)
    if not len(linked):
        return nothing
    graph, points, centred = graph[linked][:, linked], distinct.only(linked), centred[linked]
    vectors, weights, rng = points.vectors, points.weights, np.random.default_rng(settings.seed)
    diffusion_map, regions = diffuse(graph, rng)
    cells = max(_FEWEST_CELLS, _CELLS_PER_CLUSTER * (count or ceiling(regions, detail)))
    weight = space.diffusion_weight * settings.diffusion_map
    hierarchy = build_hierarchy(embed(graph, diffusion_map, centred, weight), weights, cells, rng)
    inside, cohesion = distinctness(graph, centred, hierarchy, regions)
    if count is None:
        share = inside if settings.count_by_links else 0.773
        labels = choose_cut(vectors, hierarchy, regions, share, detail, space)
    else:
        labels = hierarchy.cut(count)
    separation = (inside if settings.blur_by_links else 0.76) + (
        cohesion if settings.blur_by_cohesion else 0.32
    )
    blur = float(np.interp(separation, (_BLURRED, _DISTINCT), (1, 0)))
    found = int(labels.max()) + 1
    shapeless = settings.anchors and blur > _SHAPELESS and len(linked) >= _ITEMS_FOR_ANCHORS
    if points.words and shapeless and len(points.words.vectors) >= 2 * found:
        before, labels = labels, around_anchors(points.words.vectors, centred, weights, found)
        if settings.keep_islands_whole:
            labels = keep_whole(graph, vectors, before, labels, space)
    if count is None and settings.join_rewordings:
        labels = join_rewordings(vectors, labels)
    parted, alien = part_strays(graph, vectors, labels, space, _STRAY_SHARES[count is not None])
    labels = parted if settings.part_strays else labels
    crisp = np.eye(labels.max() + 1, dtype=np.float32)[labels]
    memberships = fit_memberships(graph, labels) if settings.em else crisp
    # Where there is no room for the strays as clusters, they are background.
    memberships = memberships[:, : count or DETAIL[detail][1]]
    if len(linked) >= _MANY and settings.drop_sparse:
        # Near-copies must not raise what counts as usual.
        usual = min(float(np.median(density[linked])), 1.8 * space.related)
        memberships = memberships * soft_step(density[linked] - _LONELY * usual)[:, None]
    if len(linked) >= _MANY and settings.drop_aliens:
        memberships = memberships * ~alien[:, None]
    cost = pairs(len(distinct)) + 4 * len(linked) * len(hierarchy.merges)
    return Partition(points, memberships, cost, blur, rng)
