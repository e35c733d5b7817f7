"""What the estimators for scikit-learn share: their rows, their seed and their tags."""

from __future__ import annotations

import hashlib
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import NDArray

try:
    from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
    from sklearn.utils import check_array, check_random_state
    from sklearn.utils.validation import check_is_fitted, check_non_negative, validate_data
except ImportError as error:
    raise ImportError('wasserbed.sklearn needs: pip install "wasserbed[sklearn]"') from error

from . import _native
from ._anndata import matrix, representation
from ._arrays import is_a, is_anndata, refuse_masked
from ._options import Device, Metric
from ._progress import Watcher
from ._tables import as_table, is_series

METRICS = (*get_args(Metric), "precomputed")


class Estimator(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    metric: Metric | Literal["precomputed"]
    random_state: Any
    epochs: int | None
    threads: int | None
    device: Device | None
    quiet: bool | None

    # Also the values of an estimator that was pickled without them.
    _dtypes: Any = np.float32
    _has_cells = False
    _use_rep: str | None = None
    _variables: list[str] | None = None
    _takes_sparse_distances = False

    def _start(self, X: Any, seed: int | None = None) -> Any:
        """Checks the options, and gives the rows to fit."""
        if self.metric not in METRICS:
            raise ValueError(f"metric must be one of {', '.join(METRICS)}, not {self.metric!r}")
        # Rounding to 32 bits would merge rows that differ in a column far from 0.
        self._dtypes = np.float32 if self.metric == "precomputed" else [np.float64, np.float32]
        least = 2 if self.metric == "correlation" else 1
        rows = self._checked(X, reset=True, ensure_min_samples=2, ensure_min_features=least)
        if self.metric == "precomputed" and rows.shape[0] != rows.shape[1]:
            raise ValueError(f"precomputed distances must be square, not {rows.shape}")
        self._dtypes, self._seed = rows.dtype.type, seed
        if isinstance(self.random_state, (int, np.integer)):
            self._seed = int(self.random_state)
        elif self.random_state is not None:
            self._seed = int(check_random_state(self.random_state).randint(2**31))
        return rows

    def _new_rows(self, X: Any) -> Any:
        check_is_fitted(self, "model_")
        return self._checked(X, reset=False)

    def _checked(self, X: Any, reset: bool, **checks: Any) -> Any:
        if reset:
            self._use_rep = representation(X) if is_anndata(X) else None
            self._variables = list(X.var_names) if self._use_rep == "X" else None
        if is_anndata(X):
            if self._variables not in (None, list(X.var_names)):
                raise ValueError("var_names must be those that were fitted, in the same order")
            X = matrix(X, representation(X, self._use_rep))
        refuse_masked("X", X)
        X = X.collect() if is_a(X, "polars", "LazyFrame") else X
        X = X.to_frame() if is_series(X) and np.ndim(next(iter(X), 0)) else X
        vectors = self._from_cells(X)
        if reset:
            self._has_cells = vectors is not None
        checks |= {"accept_sparse": self._takes_sparse() and "csr", "dtype": self._dtypes}
        # The features that scikit-learn counts and names are the table's columns.
        if self._has_cells and vectors is not None:
            validate_data(self, X, reset=reset, skip_check_array=True)
        rows = X if vectors is None else vectors
        if self._has_cells:
            rows = check_array(rows, estimator=self, **checks)
        else:
            rows = validate_data(self, rows, reset=reset, **checks)
        if self.metric == "precomputed":
            check_non_negative(rows, "precomputed distances")
        return rows

    def _from_cells(self, X: Any) -> NDArray[np.float64] | None:
        """The numbers of all columns, if this is a table in which some hold vectors."""
        is_table = hasattr(X, "__arrow_c_stream__") or hasattr(X, "iloc")
        if not is_table or np.asarray(X[:1]).dtype.kind in "biuf":
            return None
        with Watcher(self.quiet):
            found = _native.cell_vectors(as_table(X))
        return None if found is None else found[0].reshape(-1, found[1])

    def _takes_sparse(self) -> bool:
        return self.metric != "precomputed" or self._takes_sparse_distances

    def _running(self) -> dict[str, Any]:
        options = {name: getattr(self, name) for name in ("epochs", "threads", "device", "quiet")}
        return {**options, "seed": self._seed}

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = tags.input_tags.positive_only = self.metric == "precomputed"
        tags.input_tags.sparse = self._takes_sparse()
        return tags


def digest(*arrays: NDArray[Any]) -> bytes:
    """By which a fitted row is known again."""
    return hashlib.blake2b(b"".join(it.tobytes() for it in arrays), digest_size=16).digest()
