"""Maps and clouds as scikit-learn transformers."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from . import _estimator, _native, _nearest
from ._arrays import is_a, is_anndata, is_sparse
from ._options import Device, Ground, Metric
from ._progress import Watcher, warn
from ._train import add_pairs, train_pairs, train_vectors
from ._vectors import labelled_vectors, numbers

__all__ = ["CloudEmbedding", "Map"]


class Map(_estimator.Estimator):
    """Gives each row a position in the plane, as UMAP and t-SNE do, and keeps the whole map.

    A row's position is its largest place; `model_` has the others. A row that was fitted keeps its
    position, and that of a new row does not depend on which other rows come with it. A row with no
    neighbours, such as zeros under the cosine, gets NaN and a warning.

    Args:
        n_components: 2. With 1 only the first axis is given, and for more see `CloudEmbedding`.
        n_neighbors: From 2 to 128: how many of its nearest attract a row in the layout; 40 if None.
        metric: "euclidean", "cosine" or "correlation". With "precomputed", `fit` takes distances
            (n, n), and `transform` those from new rows, (new, n); if sparse, only the stored ones.
        random_state: The seed, which is 0 if None. It gives the same map at any thread count.
        epochs: This and the later options are those of `TrainOptions`.

    Attributes:
        embedding_: The positions of the fitted rows, which are `model_.positions`.
        model_: The `wasserbed.Model`. Its labels are row numbers, or a table of features' index.

    Example:
        >>> rows = np.random.default_rng(0).normal(size=(40, 5))
        >>> reducer = Map()
        >>> reducer.fit_transform(rows[:30]).shape, reducer.transform(rows[30:]).shape
        ((30, 2), (10, 2))
    """

    _takes_sparse_distances = True

    def __init__(
        self,
        n_components: int = 2,
        *,
        n_neighbors: int | None = None,
        metric: Metric | Literal["precomputed"] = "euclidean",
        random_state: Any = None,
        epochs: int | None = None,
        threads: int | None = None,
        device: Device | None = None,
        quiet: bool | None = True,
    ) -> None:
        self.n_components = n_components
        self.n_neighbors = n_neighbors
        self.metric = metric
        self.random_state = random_state
        self.epochs = epochs
        self.threads = threads
        self.device = device
        self.quiet = quiet

    def fit(self, X: Any, y: object = None) -> Map:
        """Maps the rows of X, (n, numbers) or (n, n). `y` is ignored."""
        if self.n_components not in (1, 2):
            remedy = "for more features, use CloudEmbedding"
            raise ValueError(f"a map has 2 n_components, not {self.n_components!r}; {remedy}")
        rows, options = self._start(X), {"n_neighbors": self.n_neighbors, **self._running()}
        if self.metric == "precomputed":
            known = _nearest.nearest(rows)
            self.model_ = train_pairs(known, fit="map", **options)
            self._fitted = {it: at for at, it in reversed(list(enumerate(_row_digests(known))))}
        else:
            names = [] if self._has_cells else getattr(self, "feature_names_in_", [])
            source = numbers(rows, names)
            self.model_ = train_vectors(source, _labels(X), metric=self.metric, **options)
        self._n_features_out = int(self.n_components)
        self.embedding_ = self.model_.positions[:, : self._n_features_out]
        return self

    def fit_transform(self, X: Any, y: object = None) -> NDArray[np.float64]:
        """Maps the rows of X, and gives their positions, (n, 2)."""
        return self.fit(X, y).embedding_.copy()

    def transform(self, X: Any) -> NDArray[np.float64]:
        """The position of each row on the map, which stays as it is, (rows, 2)."""
        rows, options = self._new_rows(X), self._running()
        # Training orders the points within a place, and hardly moves its middle.
        options["epochs"] = 1
        if self.metric != "precomputed":
            with Watcher(options.pop("quiet")):
                grown = _native.with_placed(self.model_._native, labelled_vectors(rows), options)
            return self._positions(grown)
        known = _nearest.nearest(rows)
        fitted = np.array([self._fitted.get(digest, -1) for digest in _row_digests(known)])
        positions: NDArray[np.float64] = self.embedding_[fitted]
        is_lone = (fitted < 0) & (np.diff(known.indptr) == 0)
        if is_lone.any():
            warn(f"rows with no stored distance, which are unplaced: {is_lone.sum()}")
            positions[is_lone] = np.nan
        if len(new := np.flatnonzero((fitted < 0) & ~is_lone)):
            grown = add_pairs(self.model_, _nearest.after(known[new]), **options)._native
            positions[new] = self._positions(grown)
        return positions

    def _positions(self, grown: _native.Model) -> NDArray[np.float64]:
        positions = _native.positions(self.model_._native, grown)
        assert positions is not None
        return positions[:, : self._n_features_out]


class CloudEmbedding(_estimator.Estimator):
    """Learns a cloud for each row, and gives features of it that ignore the order of its points.

    A row that was fitted keeps its cloud. New rows are fitted against those clouds, which stay
    fixed; a row's result does not depend on which other rows come with it.

    Args:
        n_components: The features of a row; by default as many as its cloud has numbers.
        points: Points in a cloud. This and the later options are those of `TrainOptions`.
        dim: Coordinates of a point. Rows of features make a map with 2, the default, so another
            `ground` or `p`, or `bounded=False`, needs another `dim`.
        metric: "euclidean", "cosine" or "correlation" keeps the rows' neighbours. With
            "precomputed", `fit` takes distances (n, n) and matches them, and `transform` takes
            those from new rows, (new, n).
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
        count = self.n_components
        if count is not None and not (isinstance(count, (int, np.integer)) and count > 0):
            raise ValueError(f"n_components must be a whole number of at least 1, not {count!r}")
        rows = self._start(X, self.seed)
        names = ("points", "dim", "ground", "bounded", "spread", "p", "reg")
        options = {name: getattr(self, name) for name in names}
        if self.metric != "precomputed":
            self.model_ = train_vectors(rows, metric=self.metric, **options, **self._running())
        else:
            self.model_ = train_pairs(rows, labels=range(len(rows)), **options, **self._running())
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
        rows = self._new_rows(X)
        fitted = np.array([self._fitted.get(digest, -1) for digest in self._digests(rows)])
        clouds: NDArray[np.float32] = self.model_.points[fitted]
        new = np.flatnonzero(fitted < 0)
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

    def _digests(self, rows: Any) -> Iterator[bytes]:
        """The same for a row whether it is dense or sparse. Older pickles digest the whole row."""
        for at in range(rows.shape[0]):
            if self._digests_entries:
                yield _estimator.digest(*_entries(rows, at))
            else:
                yield _estimator.digest(rows[[at]].toarray() if is_sparse(rows) else rows[at])

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags


def _labels(X: Any) -> Any:
    """An index that tells the rows apart, and does more than count them."""
    if is_anndata(X):
        return X.obs_names if X.obs_names.is_unique else None
    has_own = is_a(X, "pandas", "DataFrame") and not np.array_equal(X.index, range(len(X)))
    return X.index if has_own and X.index.is_unique else None


def _row_digests(known: Any) -> Iterator[bytes]:
    for start, end in pairwise(known.indptr):
        yield _estimator.digest(known.indices[start:end].astype(np.int64), known.data[start:end])


def _entries(rows: Any, at: int) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
    """The columns of a row that are not 0, in order, and their numbers."""
    if not is_sparse(rows):
        columns = np.flatnonzero(rows[at])
        return columns.astype(np.int64), rows[at, columns]
    row = rows[[at]]
    row.sum_duplicates()
    row.eliminate_zeros()
    return row.indices.astype(np.int64), row.data
