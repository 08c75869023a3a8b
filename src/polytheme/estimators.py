"""scikit-learn estimators. Importing this module loads scikit-learn; `polytheme` alone does not."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, check_non_negative, validate_data

from polytheme.arrays import Floats, Ints, unit
from polytheme.clustering.frecca import frecca
from polytheme.clustering.points import Points
from polytheme.clustering.prototypes import fit_scorer
from polytheme.clustering.relational import cluster_relational
from polytheme.errors import check_count
from polytheme.model.scoring import Rule
from polytheme.settings import Settings


def _seed(random_state: Any) -> int:
    return int(check_random_state(random_state).randint(2**31))


class FRECCA(ClusterMixin, BaseEstimator):  # type: ignore[misc]
    """`polytheme.frecca` as an estimator.

    `affinity` is "precomputed" for a similarity matrix, or the name of a scikit-learn kernel.
    After `fit` it has `labels_`, `memberships_`, `pagerank_`, `n_iter_`, `converged_` and
    `collapsed_`.
    """

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        affinity: str = "rbf",
        damping: float = 0.85,
        prune: float | None = None,
        n_init: int = 5,
        max_iter: int = 500,
        tol: float = 1e-4,
        random_state: Any = 0,
    ) -> None:
        self.n_clusters = n_clusters
        self.affinity = affinity
        self.damping = damping
        self.prune = prune
        self.n_init = n_init
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state

    def fit(self, X: Any, y: object = None) -> Self:
        """Cluster the rows of X."""
        X = validate_data(self, X, accept_sparse="csr", ensure_min_samples=2)
        if self.affinity == "precomputed":
            check_non_negative(X, "FRECCA")
        result = frecca(
            X if self.affinity == "precomputed" else pairwise_kernels(X, metric=self.affinity),
            self.n_clusters,
            damping=self.damping,
            prune=self.prune,
            starts=self.n_init,
            seed=_seed(self.random_state),
            max_rounds=self.max_iter,
            tolerance=self.tol,
        )
        # Labels must run from 0 without gaps, so clusters that are nobody's strongest go last.
        unused = np.bincount(result.labels, minlength=len(result.priors)) == 0
        order = np.argsort(unused, kind="stable")
        self.memberships_, self.pagerank_ = result.memberships[:, order], result.pagerank[:, order]
        self.labels_ = self.memberships_.argmax(axis=1)
        self.n_iter_ = result.rounds
        self.converged_, self.collapsed_ = result.converged, result.collapsed
        return self

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.input_tags.pairwise = tags.input_tags.positive_only = self.affinity == "precomputed"
        return tags


class ThemeClustering(ClusterMixin, BaseEstimator):  # type: ignore[misc]
    """The default method's clustering and scorer, on vectors that are compared by their cosine.

    After `fit` it has `labels_`, with -1 for the background, and `memberships_`.
    """

    def __init__(
        self, n_clusters: int | None = None, *, detail: str = "normal", random_state: Any = 0
    ) -> None:
        self.n_clusters = n_clusters
        self.detail = detail
        self.random_state = random_state

    def fit(self, X: Any, y: object = None) -> Self:
        """Cluster the rows of X."""
        if self.n_clusters is not None:
            check_count("n_clusters", self.n_clusters, 1)
        settings = Settings(_seed(self.random_state), self.detail)
        vectors = unit(validate_data(self, X, dtype=np.float64))
        partition = cluster_relational(Points.of(vectors), self.n_clusters, settings)
        self.scorer_ = fit_scorer(partition, settings)
        self.memberships_ = self.scorer_.score(vectors)[0]
        self.labels_ = self._label(self.memberships_)
        return self

    def predict_memberships(self, X: Any) -> Floats:
        """Return rows x clusters memberships. What a row lacks of 1 is background."""
        check_is_fitted(self)
        return self.scorer_.score(unit(validate_data(self, X, dtype=np.float64, reset=False)))[0]

    def predict(self, X: Any) -> Ints:
        """Return each row's strongest cluster, or -1 if none reaches 0.4."""
        return self._label(self.predict_memberships(X))

    @staticmethod
    def _label(memberships: Floats) -> Ints:
        threshold = np.full((len(memberships), 1), Rule().threshold)
        return np.asarray(np.hstack([threshold, memberships]).argmax(axis=1) - 1)
