"""Precomputed distances, cut to each row's nearest, which is all that a map uses of them."""

from __future__ import annotations

from typing import Any

import numpy as np
from scipy.sparse import csr_array, issparse

from ._native import MAP_NEIGHBORS

_ROWS_AT_ONCE = 512


def nearest(distances: Any) -> Any:
    """A sparse matrix with sorted columns. In a sparse input, only stored distances are known."""
    if issparse(distances):
        known = csr_array(distances, copy=True)
        known.sum_duplicates()
        return known
    # A fitted row's nearest is itself.
    rows, count = len(distances), min(MAP_NEIGHBORS + 1, distances.shape[1])
    blocks = (distances[at : at + _ROWS_AT_ONCE] for at in range(0, rows, _ROWS_AT_ONCE))
    columns = np.concatenate([np.sort(it.argpartition(count - 1)[:, :count]) for it in blocks])
    values = np.take_along_axis(distances, columns, 1)
    entries = values.ravel(), columns.ravel(), count * np.arange(rows + 1)
    return csr_array(entries, shape=distances.shape)


def after(new: Any) -> Any:
    """The square matrix of the fitted rows and then the `new` ones, with only those known."""
    rows, fitted = new.shape
    starts = np.concatenate([np.zeros(fitted, new.indptr.dtype), new.indptr])
    return csr_array((new.data, new.indices, starts), shape=(fitted + rows, fitted + rows))
