"""Arrays and sparse matrices, as graphs and as distances."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arrays import as_floats, as_labels, is_masked, is_sparse, refuse_masked, row_labels
from ._edges import are_weights, from_rows
from ._progress import warn
from ._sources import Matrix, Options, Rows

_NOT_SQUARE = "if its rows and its columns are two kinds of item, pass bipartite=True"
_UNCLEAR = 'the numbers may be a matrix or pairs; pass format="matrix", or format="table" for pairs'


def as_matrix(data: Any, is_graph: bool, is_told: bool, options: Options) -> NDArray[Any] | None:
    """The numbers of an array or a list, if they are a matrix, with NaN where they are masked."""
    is_two_sided, in_tuples = bool(options.get("bipartite")), isinstance(data[0], tuple)
    width = len(data[0]) if isinstance(data[0], (list, tuple, np.ndarray)) else 0
    fits = width > (4 if in_tuples else 0) if is_two_sided else width == len(data)
    if not is_told and (not fits or options.get("format") == "table"):
        return None
    try:
        array = np.ma.array(data, float).filled(np.nan) if is_masked(data) else np.asarray(data)
        cells: NDArray[Any] = array if array.dtype.kind in "biuf" else array.astype(float)
    except (TypeError, ValueError):
        return None
    shows_matrix = _is_rectangle if is_two_sided else lambda it: _is_square(it, in_tuples)
    if cells.ndim != 2 or not (is_told or shows_matrix(cells)):
        return None
    if is_graph and not is_two_sided:
        refuse_masked("the adjacency matrix", data, "if those are no edges, pass its filled(0)")
    return cells


def _is_square(cells: NDArray[Any], in_tuples: bool) -> bool:
    """Whether n rows of n numbers are no pairs, which may have a weight, and in tuples a key."""
    if len(cells) > 3 + in_tuples:
        return True
    cells = np.nan_to_num(cells.astype(float))
    is_hollow, is_mirrored = (abs(cells.diagonal()) <= 1e-6).all(), np.allclose(cells, cells.T)
    if is_hollow and (is_mirrored or not (np.triu(cells, 1).any() and np.tril(cells, -1).any())):
        return len(cells) > 2 or not in_tuples
    pairs = {frozenset(pair) for pair in cells[:, :2].tolist() if len(set(pair)) == 2}
    if (has_fractions := (cells[:, :2] % 1).any()) or len(pairs) < len(cells):
        return bool(
            is_mirrored or (not in_tuples and (has_fractions or is_hollow or cells.max() <= 1))
        )
    if is_hollow and len(cells) == 3 and not in_tuples:
        raise ValueError(_UNCLEAR)
    return False


def _is_rectangle(cells: NDArray[Any]) -> bool:
    """Whether numbers with two sides are neither rows of pairs nor an `edge_index`."""
    may_be_pairs = cells.shape[1] in (2, 3) or (len(cells) == 2 and cells.dtype.kind in "iu")
    if not may_be_pairs or (cells[:, :2] % 1).any() or np.isin(cells, (0, 1)).all():
        return True
    # A matrix has a 0 for each pair that is no edge, and a list of edges has no row for it.
    if cells.shape[1] not in (2, 3) or not cells[:, 2:].all():
        raise ValueError(_UNCLEAR)
    return False


def from_condensed(distances: NDArray[Any]) -> NDArray[Any]:
    """The matrix of its upper triangle row by row, as SciPy's pdist gives it."""
    size = math.isqrt(2 * len(distances)) + 1
    if size * (size - 1) != 2 * len(distances):
        raise ValueError(f"{len(distances)} distances are not those of all pairs of any items")
    matrix = np.full((size, size), np.nan)
    matrix[np.triu_indices(size, 1)] = np.ma.filled(distances.astype(float), np.nan)
    return matrix


def from_matrix(matrix: Any, is_graph: bool, labels: Any, options: Options) -> Matrix | Rows:
    sides = {name: options.get(name) for name in ("bipartite", "directed")}
    if matrix.ndim != 2 or not (sides["bipartite"] or matrix.shape[0] == matrix.shape[1]):
        raise ValueError(f"a matrix must be square, not {matrix.shape}; {_NOT_SQUARE}")
    labels = None if labels is None else list(labels)
    both = labels if sides["bipartite"] and labels else [labels, labels]
    if len(both) != 2 or any(isinstance(side, str) for side in both):
        raise ValueError("with bipartite, labels must be two lists: of the rows and of the columns")
    names = list(map(row_labels, both, matrix.shape))
    if not is_graph and not is_sparse(matrix):
        return Matrix(names, as_floats("the matrix", matrix, float), is_graph, sides)
    ends, values = _stored(matrix, is_graph)
    if not any(sides.values()):
        return Matrix(names, Rows([], ends, values), is_graph, sides)
    items, is_known = names[0], ~np.isnan(values)
    if sides["bipartite"]:
        ends, values = ends[is_known] + [0, len(items)], values[is_known]
        items = [f"left:{name}" for name in items] + [f"right:{name}" for name in names[1]]
    return Rows(items, ends, None if is_graph and (values == 1).all() else values, "a matrix")


def _stored(matrix: Any, is_graph: bool) -> tuple[NDArray[Any], NDArray[Any]]:
    """The row, column and number of each pair. A graph's many zeros are not worth a copy."""
    if not is_sparse(matrix):
        return np.argwhere(matrix), matrix[matrix != 0]
    entries = matrix.tocoo(copy=True)
    stored = entries.nnz
    entries.sum_duplicates()
    if entries.nnz < stored:
        warn(f"{stored - entries.nnz} repeated entries of the sparse matrix were summed")
    if is_graph and (zeros := np.count_nonzero(entries.data == 0)):
        warn(f"{zeros} stored zeros were skipped, since 0 is no edge")
        entries.eliminate_zeros()
    return np.column_stack([entries.row, entries.col]), entries.data


def from_array(array: NDArray[Any], is_graph: bool, options: Options) -> Rows:
    """Takes a pair in each row or, as in PyTorch Geometric's `edge_index`, in each column."""
    refuse_masked("the array of pairs", array, "drop those pairs, as numpy.ma.compress_rows does")
    if array.ndim == 2 and len(array) == 2 and array.shape[1] not in (2, 3):
        array = array.T
    elif array.ndim != 2 or array.shape[1] not in (2, 3):
        remedy = f"{_NOT_SQUARE}, and for rows of features, use train_vectors"
        raise ValueError(f"an array of the shape {array.shape} is no square, nor pairs; {remedy}")
    elif len(array) == 2 and array.dtype.kind in "iu" and is_graph and not options.get("format"):
        edge = tuple if options.get("directed") or options.get("bipartite") else frozenset
        if array.size > 4 or {*map(edge, array.tolist())} != {*map(edge, array.T.tolist())}:
            remedy = 'pass edge_index.T.tolist(), or else format="table"'
            raise ValueError(f"two rows of integers may be an edge_index or two edges; {remedy}")
    if array.dtype.kind not in "iuf" or not np.isfinite(array[:, :2]).all():
        return from_rows(array.tolist(), is_graph, options)
    items, ends = np.unique(array[:, :2], return_inverse=True)
    if (items % 1).any():
        raise ValueError("items cannot be fractions; for rows of features, use train_vectors")
    ends, values = ends.reshape(-1, 2), array[:, -1]
    is_weighted = array.shape[1] == 3 and are_weights(ends, values, is_graph, options)
    return Rows(as_labels("the items", items), ends, values if is_weighted else None)
