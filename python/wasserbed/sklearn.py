"""Clouds as a scikit-learn transformer."""

from __future__ import annotations

import hashlib
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

try:
    from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
    from sklearn.utils import check_random_state
    from sklearn.utils.validation import check_is_fitted, check_non_negative, validate_data
except ImportError as error:
    raise ImportError('wasserbed.sklearn needs: pip install "wasserbed[sklearn]"') from error

from ._options import Device, Ground, Metric
from ._train import add_pairs, add_vectors, train_pairs, train_vectors

__all__ = ["CloudEmbedding"]


class CloudEmbedding(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """Learns a cloud for each row, and gives features of it that ignore the order of its points.

    A row that was fitted keeps its cloud. New rows are fitted against those clouds, which stay
    fixed; as with UMAP, their result depends a little on which other rows come with them.

    Args:
        n_components: The features of a row; by default as many as its cloud has numbers.
        points: Points in a cloud. This and the later options are those of `TrainOptions`.
        dim: Coordinates of a point.
        metric: "euclidean" or "cosine" keeps the rows' neighbours. With "precomputed", `fit` takes
            distances (n, n) and matches them, and `transform` takes those from new rows, (new, n).
        random_state: scikit-learn's form of `seed`, which it replaces.

    Attributes:
        model_: The `wasserbed.Model` of the fitted rows, whose labels are their numbers.

    Example:
        >>> rows = np.random.default_rng(0).normal(size=(40, 5))
        >>> embedding = CloudEmbedding(n_components=3, points=4, dim=2).fit(rows[:30])
        >>> embedding.transform(rows[30:]).shape, embedding.clouds(rows[30:]).shape
        ((10, 3), (10, 4, 2))
    """

    def __init__(
        self,
        n_components: int | None = None,
        *,
        points: int | None = None,
        dim: int | None = None,
        metric: Metric | Literal["precomputed"] = "euclidean",
        ground: Ground | None = None,
        p: float | None = None,
        reg: float | None = None,
        epochs: int | None = None,
        seed: int | None = None,
        random_state: Any = None,
        threads: int | None = None,
        device: Device | None = None,
        quiet: bool | None = True,
    ) -> None:
        self.n_components = n_components
        self.points = points
        self.dim = dim
        self.metric = metric
        self.ground = ground
        self.p = p
        self.reg = reg
        self.epochs = epochs
        self.seed = seed
        self.random_state = random_state
        self.threads = threads
        self.device = device
        self.quiet = quiet

    def fit(self, X: Any, y: object = None) -> CloudEmbedding:
        """Learns a cloud for each row of X, (n, numbers) or (n, n). `y` is ignored."""
        if self.metric not in ("euclidean", "cosine", "precomputed"):
            names = "euclidean, cosine, precomputed"
            raise ValueError(f"metric must be one of {names}, not {self.metric!r}")
        count = self.n_components
        if count is not None and not (isinstance(count, (int, np.integer)) and count > 0):
            raise ValueError(f"n_components must be a whole number of at least 1, not {count!r}")
        rows = self._rows(X, reset=True, ensure_min_samples=2)
        self._seed = self.seed
        if isinstance(self.random_state, (int, np.integer)):
            self._seed = int(self.random_state)
        elif self.random_state is not None:
            self._seed = int(check_random_state(self.random_state).randint(2**31))
        options = {name: getattr(self, name) for name in ("points", "dim", "ground", "p", "reg")}
        if self.metric != "precomputed":
            self.model_ = train_vectors(rows, metric=self.metric, **options, **self._running())
        elif rows.shape[0] == rows.shape[1]:
            self.model_ = train_pairs(rows, labels=range(len(rows)), **options, **self._running())
        else:
            raise ValueError(f"precomputed distances must be square, not {rows.shape}")
        self._fitted = {_digest(row): number for number, row in enumerate(rows)}
        self._n_features_out = self.n_components or self.model_.points[0].size
        return self

    def transform(self, X: Any) -> NDArray[np.float32]:
        """The features of each row's cloud, (rows, n_components)."""
        clouds = self.clouds(X)
        count = self._n_features_out
        return self.model_.features(count, clouds, threads=self.threads, quiet=self.quiet)

    def clouds(self, X: Any) -> NDArray[np.float32]:
        """The cloud of each row, (rows, points, dim)."""
        check_is_fitted(self, "model_")
        rows = self._rows(X, reset=False)
        digests = [_digest(row) for row in rows]
        # Sorted, so that the order of the rows has no effect.
        new = sorted(
            {digest: at for at, digest in enumerate(digests) if digest not in self._fitted}.items()
        )
        model, known = self.model_, len(self.model_)
        if new and self.metric == "precomputed":
            distances = rows[[at for _, at in new]]
            left, right = np.indices(distances.shape).reshape(2, -1)
            pairs = np.column_stack([known + left, right, distances.ravel()])
            model = add_pairs(
                model, pairs if len(pairs) > 3 else map(tuple, pairs), **self._running()
            )
        elif new:
            model = add_vectors(model, rows[[at for _, at in new]], **self._running())
        numbers = self._fitted | {digest: known + at for at, (digest, _) in enumerate(new)}
        return model[[numbers[digest] for digest in digests]]

    def _rows(self, X: Any, **checks: Any) -> NDArray[np.float32]:
        precomputed = self.metric == "precomputed"
        X = validate_data(
            self, X, accept_sparse=not precomputed and "csr", dtype=np.float32, **checks
        )
        if precomputed:
            check_non_negative(X, "precomputed distances")
        return np.ascontiguousarray(X.toarray() if hasattr(X, "toarray") else X)

    def _running(self) -> dict[str, Any]:
        options = {name: getattr(self, name) for name in ("epochs", "threads", "device", "quiet")}
        return {**options, "seed": self._seed}

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        precomputed = self.metric == "precomputed"
        tags.input_tags.pairwise = tags.input_tags.positive_only = precomputed
        tags.input_tags.sparse = not precomputed
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags


def _digest(row: NDArray[np.float32]) -> bytes:
    return hashlib.blake2b(row.tobytes(), digest_size=16).digest()
