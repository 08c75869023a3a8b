"""Cluster the subjects, and keep general remarks and background out of their clusters."""

import numpy as np

from polytheme.arrays import Bools
from polytheme.clustering.points import Partition, Points
from polytheme.clustering.relational import cluster_relational
from polytheme.settings import Settings


def are_general(points: Points, settings: Settings) -> Bools:
    """Mark the general remarks, if there are enough of them for a theme."""
    general = points.without_subject[:, 0] > settings.no_subject
    # Among requests or headlines, a few such points are more often errors than a theme.
    share = 0 if points.space.by_subject else settings.general_share
    return np.asarray(
        general & (points.copies[general].sum() >= max(2, share * points.copies.sum()))
    )


def cluster_subjects(points: Points, count: int | None, settings: Settings) -> Partition:
    """Find `count` clusters. If enough points are general remarks, the last one holds those."""
    points = points.distinct()
    general = are_general(points, settings) & (count != 1)
    background = (points.without_subject[:, 1] > settings.no_subject) & points.space.by_subject
    subjects = ~(general | background)
    if subjects.all() or subjects.sum() < (count or 0):
        return cluster_relational(points, count, settings)
    wanted = None if count is None else count - int(general.any())
    found = cluster_relational(points.only(subjects), wanted, settings)
    others, width = points.only(~subjects), found.memberships.shape[1]
    memberships = np.zeros((len(found.points) + len(others), width + general.any()), np.float32)
    memberships[: len(found.points), :width] = found.memberships
    memberships[len(found.points) :, width:] = general[~subjects, None]
    both = found.points.joined(others)
    return found._replace(points=both, memberships=memberships, general=bool(general.any()))
