"""The default method: probabilistic fuzzy relational clustering on a sparse graph."""

import numpy as np
from scipy.sparse import csr_array

from polytheme.arrays import Floats, Ints
from polytheme.clustering.count import DETAIL, ceiling, choose_cut, share_inside
from polytheme.clustering.diffusion import diffuse, embed
from polytheme.clustering.em import fit_memberships
from polytheme.clustering.graph import build_graph, centre
from polytheme.clustering.hierarchy import build_hierarchy
from polytheme.clustering.islands import find_outliers, part_islands
from polytheme.clustering.points import Partition, Points, pairs
from polytheme.clustering.rewordings import join_rewordings
from polytheme.clustering.same_subject import are_popular, join_same_subject, part_popular
from polytheme.settings import Settings


def cluster_relational(points: Points, count: int | None, settings: Settings) -> Partition:
    """Find `count` clusters, or with None as many as the points suggest."""
    points = points.distinct()
    nothing = Partition(points.only(np.zeros(0, int)), np.zeros((0, 0), np.float32), 0)
    if not len(points):
        return nothing

    # 1. Link each point to its neighbours. A point that is like no other is left out.
    centred, cost = centre(points.vectors, points.vectors), pairs(len(points))
    graph = build_graph(points, centred, settings)
    linked = np.flatnonzero(graph.sum(axis=1) > 0)
    if not len(linked):
        return nothing
    graph, points, centred = graph[linked][:, linked], points.only(linked), centred[linked]

    # 2. Build a hierarchy on the graph, and cut it.
    labels, inside, merges = _cut_hierarchy(graph, points, centred, count, settings)
    del centred  # the last step takes the most memory

    # 3. Take out what was put in a cluster only because it had to go somewhere.
    labels = part_islands(graph, points, labels, settings.island_shares[bool(count)], settings)
    popular = are_popular(points, settings)
    outliers = find_outliers(points, labels, settings) & ~popular

    # 4. Grade the memberships. Islands that there is no room for are background.
    memberships = fit_memberships(graph, labels, settings, popular) * ~outliers[:, None]
    most = count or DETAIL[settings.detail][1]
    blur = float(np.interp(inside, settings.blur_range, (1, 0)))
    return Partition(points, memberships[:, :most], cost + 4 * len(points) * merges, blur)


def _cut_hierarchy(
    graph: csr_array, points: Points, centred: Floats, count: int | None, settings: Settings
) -> tuple[Ints, float, int]:
    """Return the labels, the share of links that stay inside clusters, and the number of merges."""
    rng = np.random.default_rng(settings.seed)
    diffusion_map, regions = diffuse(graph, rng, settings)
    weight = points.space.diffusion_weight * settings.diffusion_weight
    embedding = embed(graph, weight * diffusion_map, centred)
    cells = max(settings.fewest_cells, 3 * (count or ceiling(regions, settings)))
    hierarchy = build_hierarchy(embedding, points.weights, cells, settings.kmeans_rounds, rng)
    inside = share_inside(graph, hierarchy, regions)
    if count is None:
        labels = choose_cut(points, hierarchy, regions, inside, settings)
        labels = join_rewordings(points.vectors, labels, settings)
        if points.space.by_subject:
            labels = join_same_subject(centred, labels, settings.same_subject[settings.detail])
        labels = part_popular(points, labels, settings)
    else:
        labels = hierarchy.cut(count)
    return labels, inside, len(hierarchy.merges)
