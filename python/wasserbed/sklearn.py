"""Clouds as a scikit-learn transformer."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

try:
    from scipy.sparse import issparse
    from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
    from sklearn.utils import check_random_state
    from sklearn.utils.validation import check_is_fitted, check_non_negative, validate_data
except ImportError as error:
    raise ImportError('wasserbed.sklearn needs: pip install "wasserbed[sklearn]"') from error

from . import _native
from ._arrays import is_a, refuse_masked
from ._options import Device, Ground, Metric
from ._progress import Watcher
from ._tables import as_table
from ._train import add_pairs, train_pairs, train_vectors

__all__ = ["CloudEmbedding"]


class CloudEmbedding(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """Learns a cloud for each row, and gives features of it that ignore the order of its points.

    A row that was fitted keeps its cloud. New rows are fitted against those clouds, which stay
    fixed; a row's result does not depend on which other rows come with it.

    Args:
        n_components: The features of a row; by default as many as its cloud has numbers.
        points: Points in a cloud. This and the later options are those of `TrainOptions`.
        dim: Coordinates of a point. Rows of features make a map with 2, the default, so another
            `ground` or `p`, or `bounded=False`, needs another `dim`.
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

    # Also the values of an estimator that was pickled without them.
    bounded: bool | None = None
    spread: float | None = None
    _digests_entries = False
    _dtypes: Any = np.float32

    def __init__(
        self,
        n_components: int | None = None,
        *,
        points: int | None = None,
        dim: int | None = None,
        metric: Metric | Literal["precomputed"] = "euclidean",
        ground: Ground | None = None,
        bounded: bool | None = None,
        spread: float | None = None,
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
        self.bounded = bounded
        self.spread = spread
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
        # Rounding to 32 bits would merge rows that differ in a column far from 0.
        self._dtypes = np.float32 if self.metric == "precomputed" else [np.float64, np.float32]
        rows = self._rows(X, reset=True, ensure_min_samples=2)
        self._dtypes = rows.dtype.type
        self._seed = self.seed
        if isinstance(self.random_state, (int, np.integer)):
            self._seed = int(self.random_state)
        elif self.random_state is not None:
            self._seed = int(check_random_state(self.random_state).randint(2**31))
        names = ("points", "dim", "ground", "bounded", "spread", "p", "reg")
        options = {name: getattr(self, name) for name in names}
        if self.metric != "precomputed":
            self.model_ = train_vectors(rows, metric=self.metric, **options, **self._running())
        elif rows.shape[0] == rows.shape[1]:
            self.model_ = train_pairs(rows, labels=range(len(rows)), **options, **self._running())
        else:
            raise ValueError(f"precomputed distances must be square, not {rows.shape}")
        self._digests_entries = True
        self._fitted = {digest: number for number, digest in enumerate(self._digests(rows))}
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
        numbers = np.array([self._fitted.get(digest, -1) for digest in self._digests(rows)])
        clouds: NDArray[np.float32] = self.model_.points[numbers]
        new = np.flatnonzero(numbers < 0)
        if self.metric == "precomputed":
            for at in new:
                clouds[at] = self._cloud_at(rows[at])
        elif len(new):
            clouds[new] = self.model_.place(rows[new], **self._running())
        return clouds

    def _cloud_at(self, distances: NDArray[np.float32]) -> NDArray[np.float32]:
        known = len(self.model_)
        pairs = [(known, other, distance) for other, distance in enumerate(distances.tolist())]
        return add_pairs(self.model_, iter(pairs), **self._running())[known]

    def _rows(self, X: Any, **checks: Any) -> Any:
        precomputed = self.metric == "precomputed"
        refuse_masked("X", X)
        X = X.collect() if is_a(X, "polars", "LazyFrame") else X
        if hasattr(X, "__arrow_c_stream__") or hasattr(X, "iloc"):
            X = self._from_cells(X)
        sparse = not precomputed and "csr"
        X = validate_data(self, X, accept_sparse=sparse, dtype=self._dtypes, **checks)
        if precomputed:
            check_non_negative(X, "precomputed distances")
        return X

    def _from_cells(self, table: Any) -> Any:
        """The vectors of a table that has each in one cell, and otherwise the table."""
        if np.asarray(table[:1]).dtype.kind in "biuf":
            return table
        with Watcher(self.quiet):
            found = _native.cell_vectors(as_table(table))
        return table if found is None else found[0].reshape(-1, found[1])

    def _digests(self, rows: Any) -> Iterator[bytes]:
        """The same for a row whether it is dense or sparse. Older pickles digest the whole row."""
        for at in range(rows.shape[0]):
            if self._digests_entries:
                content = b"".join(part.tobytes() for part in _entries(rows, at))
            else:
                content = (rows[[at]].toarray() if issparse(rows) else rows[at]).tobytes()
            yield hashlib.blake2b(content, digest_size=16).digest()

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


def _entries(rows: Any, at: int) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
    """The columns of a row that are not 0, in order, and their numbers."""
    if not issparse(rows):
        columns = np.flatnonzero(rows[at])
        return columns.astype(np.int64), rows[at, columns]
    row = rows[[at]]
    row.sum_duplicates()
    row.eliminate_zeros()
    return row.indices.astype(np.int64), row.data
