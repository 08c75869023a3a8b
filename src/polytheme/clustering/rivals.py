"""The methods that the first paper compares with, on vectors.

scikit-learn is slow to import, so each method loads it when it runs.
"""

import warnings
from collections.abc import Callable

import numpy as np

from polytheme.arrays import Floats, Ints
from polytheme.clustering.points import Partition, Points, pairs
from polytheme.settings import Settings

_ROUNDS = 100
# Above about this, fuzzy c-means merges its centres in hundreds of dimensions.
_FUZZINESS = 1.05
_MIXTURE_DIMENSIONS = 50

# Memberships, and the number of similarities that were computed.
_Outcome = tuple[Floats, int]


def _hard(labels: Ints, similarities: int) -> _Outcome:
    numbers = np.unique(labels, return_inverse=True)[1]
    return np.eye(numbers.max() + 1)[numbers], similarities


def _squared_distances(vectors: Floats, centres: Floats) -> Floats:
    from sklearn.metrics.pairwise import euclidean_distances

    return np.asarray(euclidean_distances(vectors, centres, squared=True))


def _first_centres(vectors: Floats, count: int, seed: int) -> Floats:
    from sklearn.cluster import kmeans_plusplus

    return np.asarray(kmeans_plusplus(vectors, count, random_state=seed)[0])


def _kmeans(vectors: Floats, count: int, seed: int) -> _Outcome:
    from sklearn.cluster import KMeans

    runs = [KMeans(count, random_state=seed * 5 + n).fit(vectors) for n in range(5)]
    best = min(runs, key=lambda run: run.inertia_)
    return _hard(best.labels_, len(vectors) * count * sum(run.n_iter_ for run in runs))


def _isodata(vectors: Floats, count: int, seed: int) -> _Outcome:
    """K-means that drops tiny clusters, splits a wide one and joins two close ones each round."""
    centres, cost = _first_centres(vectors, count, seed), 0
    scale = vectors.var(axis=0).sum() / count
    smallest = max(1, len(vectors) // (10 * count))
    for round_number in range(_ROUNDS // 2):
        distances = _squared_distances(vectors, centres)
        cost += distances.size
        sizes = np.bincount(distances.argmin(axis=1), minlength=len(centres))
        labels = distances[:, sizes >= smallest].argmin(axis=1)
        members = [vectors[labels == n] for n in np.unique(labels)]
        centres = np.array([cluster.mean(axis=0) for cluster in members])
        spreads = np.array(
            [cluster.var(axis=0).sum() * (len(cluster) > 2 * smallest) for cluster in members]
        )
        gaps = _squared_distances(centres, centres) + np.diag(np.full(len(centres), np.inf))
        a, b = np.unravel_index(gaps.argmin(), gaps.shape)
        if round_number >= _ROUNDS // 2 - 10:
            continue  # the last rounds only settle the centres
        if round_number % 2 == 0:
            widest = spreads.argmax()
            wide = spreads[widest] > max(scale, 1.25 * np.median(spreads))
            if len(centres) < 2 * count and spreads[widest] and (wide or len(centres) <= count / 2):
                deviations = members[widest].std(axis=0)
                step = deviations * (deviations == deviations.max()) / 2
                centres = np.vstack([centres, centres[widest] + step])
                centres[widest] -= step
        elif len(centres) > count / 2 and gaps[a, b] < scale / 2:
            centres[a] = np.vstack([members[a], members[b]]).mean(axis=0)
            centres = np.delete(centres, b, axis=0)
    return _hard(labels, cost)


def _fcm(vectors: Floats, count: int, seed: int) -> _Outcome:
    centres, cost = _first_centres(vectors, count, seed), 0
    memberships: Floats = np.zeros((len(vectors), count))
    for _ in range(3 * _ROUNDS):
        distances = _squared_distances(vectors, centres) + 1e-12
        cost += distances.size
        odds = (distances.min(axis=1, keepdims=True) / distances) ** (1 / (_FUZZINESS - 1))
        before, memberships = memberships, odds / odds.sum(axis=1, keepdims=True)
        weights = memberships**_FUZZINESS + 1e-12
        centres = weights.T @ vectors / weights.sum(axis=0)[:, None]
        if np.abs(memberships - before).max() < 1e-4:
            break
    return memberships, cost


def _mixture(vectors: Floats, count: int, seed: int) -> _Outcome:
    from sklearn.decomposition import PCA
    from sklearn.mixture import GaussianMixture

    reduced = PCA(min(_MIXTURE_DIMENSIONS, *vectors.shape), svd_solver="full").fit_transform(
        vectors
    )
    model = GaussianMixture(count, covariance_type="diag", random_state=seed).fit(reduced)
    return model.predict_proba(reduced), len(vectors) * count * model.n_iter_


def _spectral(vectors: Floats, count: int, seed: int) -> _Outcome:
    from sklearn.cluster import SpectralClustering

    neighbours = min(10, len(vectors))
    model = SpectralClustering(
        count, affinity="nearest_neighbors", n_neighbors=neighbours, random_state=seed
    )
    return _hard(model.fit_predict(vectors), pairs(len(vectors)))


def _affinity(vectors: Floats, count: int, seed: int) -> _Outcome:
    """Affinity propagation finds its own number of clusters."""
    from sklearn.cluster import AffinityPropagation

    model = AffinityPropagation(damping=0.7, random_state=seed)
    return _hard(model.fit_predict(vectors), pairs(len(vectors)))


RIVALS: dict[str, Callable[[Floats, int, int], _Outcome]] = {
    "kmeans": _kmeans,
    "isodata": _isodata,
    "fcm": _fcm,
    "mixture": _mixture,
    "spectral": _spectral,
    "affinity": _affinity,
}


def cluster_rival(points: Points, count: int, settings: Settings) -> Partition:
    """Cluster the points' vectors with the rival that the settings name."""
    vectors = points.vectors.astype(np.float64)
    if len(vectors) < 3 or count >= len(vectors):
        return Partition(points, *_hard(np.arange(len(vectors)) % count, 0))
    with warnings.catch_warnings():
        # Copies and unconnected graphs are normal in text, and scikit-learn handles both.
        warnings.simplefilter("ignore", UserWarning)
        return Partition(points, *RIVALS[settings.method](vectors, count, settings.seed % 2**28))
