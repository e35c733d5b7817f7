"""Matrices, dense or sparse, as graphs and as distances."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arrays import as_floats, as_numbers, is_sparse, row_labels
from ._progress import warn
from ._shapes import is_triangle
from ._sources import SIDES, Matrix, Rows


def from_square(
    matrix: Any, is_graph: bool, labels: list[str], options: Mapping[str, Any]
) -> Matrix | Rows:
    if options.get("directed"):
        return _ordered_pairs(matrix, is_graph, labels)
    if is_graph or is_sparse(matrix):
        # Nearly all of an adjacency matrix is zeros, which are not worth a copy in float64.
        return Matrix(labels, Rows("", [], *_entries(matrix, is_graph)), is_graph)
    return Matrix(labels, as_floats("the matrix", matrix, np.float64), is_graph)


def from_rectangle(
    matrix: Any,
    is_graph: bool,
    labels: tuple[list[str], list[str]],
    sides: tuple[str, str] = SIDES,
) -> Rows:
    """The pairs of a row's item and a column's. NaN is no pair."""
    ends, values = _entries(matrix, is_graph)
    is_known = ~np.isnan(values)
    ends = ends[is_known] + [0, len(labels[0])]
    names = [f"{side}:{label}" for side, own in zip(sides, labels, strict=True) for label in own]
    weights = _weights(values[is_known], is_graph)
    return Rows("a matrix of two kinds of item", names, ends, weights)


def side_labels(labels: Any, shape: tuple[int, int]) -> tuple[list[str], list[str]]:
    """The names of a two-sided matrix's rows, and of its columns."""
    both = [None, None] if labels is None else list(labels)
    if len(both) != 2 or not all(own is None or _is_several(own) for own in both):
        raise ValueError("with bipartite, labels must be two lists: of the rows and of the columns")
    return row_labels(both[0], shape[0]), row_labels(both[1], shape[1])


def _is_several(items: object) -> bool:
    return isinstance(items, Iterable) and not isinstance(items, str)


def from_condensed(distances: NDArray[Any]) -> NDArray[Any]:
    """The matrix of its upper triangle row by row, as SciPy's pdist gives it."""
    size = math.isqrt(2 * len(distances)) + 1
    if size * (size - 1) != 2 * len(distances):
        raise ValueError(f"{len(distances)} distances are not those of all pairs of any items")
    matrix = np.full((size, size), np.nan)
    matrix[np.triu_indices(size, 1)] = distances
    return matrix


def _ordered_pairs(matrix: Any, is_graph: bool, labels: list[str]) -> Rows:
    ends, values = _entries(matrix, is_graph)
    if not is_graph:
        is_loop = ends[:, 0] == ends[:, 1]
        if loops := np.count_nonzero(values[is_loop]):
            warn(f"{loops} numbers on the diagonal are not 0, and were dropped")
        is_given = ~is_loop & (values < np.inf)
        if not is_sparse(matrix) and is_triangle(matrix):
            is_upper = np.triu(np.nan_to_num(matrix), 1).any()
            is_given &= (ends[:, 0] < ends[:, 1]) == is_upper
        ends, values = ends[is_given], values[is_given]
    description = "an adjacency matrix" if is_graph else "a distance matrix"
    return Rows(description, labels, ends, _weights(values, is_graph), directed=True)


def _entries(matrix: Any, is_graph: bool) -> tuple[NDArray[Any], NDArray[Any]]:
    """The row and column of each edge or distance, and its number."""
    if is_sparse(matrix):
        entries = matrix.tocoo(copy=True)
        stored = entries.nnz
        entries.sum_duplicates()
        if entries.nnz < stored:
            warn(f"{stored - entries.nnz} repeated entries of the sparse matrix were summed")
        if is_graph and (zeros := np.count_nonzero(entries.data == 0)):
            warn(f"{zeros} stored zeros were skipped, since 0 is no edge")
            entries.eliminate_zeros()
        return np.column_stack([entries.row, entries.col]), as_numbers("the matrix", entries.data)
    is_given = matrix != 0 if is_graph else ~np.isnan(matrix)
    return np.argwhere(is_given), matrix[is_given]


def _weights(values: NDArray[Any], is_graph: bool) -> NDArray[Any] | None:
    return None if is_graph and (values == 1).all() else values
