"""Every clustering method by name. All take points, a number of clusters and the settings."""

import warnings
from collections.abc import Callable

from polytheme.choices import DOCUMENT_METHODS
from polytheme.clustering.classic import cluster_classic
from polytheme.clustering.frecca import SENTENCE_DAMPING, frecca
from polytheme.clustering.points import Partition, Points, pairs
from polytheme.clustering.relational import cluster_relational
from polytheme.clustering.rivals import RIVALS, cluster_rival
from polytheme.errors import CollapseError, CollapseWarning
from polytheme.settings import Settings


def cluster_frecca(points: Points, count: int, settings: Settings) -> Partition:
    """Run FRECCA on the points' similarities, and refuse a result that has collapsed."""
    with warnings.catch_warnings(action="ignore", category=CollapseWarning):
        result = frecca(points.similarity, count, damping=SENTENCE_DAMPING, seed=settings.seed)
    if result.collapsed:
        raise CollapseError(
            f"FRECCA collapsed: with {count} clusters, it does not tell the texts apart. "
            "Ask for fewer themes, or use the default method."
        )
    return Partition(points, result.memberships, pairs(len(points)))


CLUSTERERS: dict[str, Callable[[Points, int, Settings], Partition]] = {
    **dict.fromkeys(DOCUMENT_METHODS, cluster_classic),
    **dict.fromkeys(RIVALS, cluster_rival),
    **dict.fromkeys(("frecca", "frecca-plain"), cluster_frecca),
    "auto": cluster_relational,
}
