"""Graphs and tables of pairs, from whatever holds them."""

from __future__ import annotations

import csv
import math
import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arrays import (
    as_floats,
    as_label,
    as_labels,
    as_numbers,
    as_path,
    is_a,
    is_missing,
    is_path,
    is_sparse,
    row_labels,
)

# Relative differences this small come from arithmetic in float32.
_ROUNDING = 1e-6


@dataclass
class Rows:
    """Rows of two positions in `labels`, and perhaps a number."""

    description: str
    labels: list[str]
    ends: NDArray[Any]
    values: NDArray[Any] | None = None
    directed: bool = False

    def __post_init__(self) -> None:
        self.ends = np.ascontiguousarray(self.ends, np.uint32).reshape(-1, 2)
        if self.values is not None:
            self.values = as_floats("the weights", self.values, np.float64)
            if self.values.shape != (len(self.ends),):
                raise ValueError("each weight must be a single number")


@dataclass
class Table:
    """A CSV file with a header, of which only the columns' roles are left to guess."""

    csv: str


@contextmanager
def relations(
    data: Any, is_graph: bool, labels: Iterable[object] | None, options: Mapping[str, Any]
) -> Iterator[Rows | Table | str]:
    """Gives `data` as rows, as a table or as a path."""
    if is_a(data, "pandas", "DataFrame"):
        data = _with_row_names(data)
    if is_a(data, "pandas", "DataFrame") and _is_table(data, labels):
        with _as_file(data) as path:
            yield Table(path)
    elif (matrix := _square_matrix(data, is_graph, labels is not None)) is not None:
        if labels is None and is_a(data, "pandas", "DataFrame"):
            labels = data.index
        yield _from_matrix(matrix, is_graph, row_labels(labels, matrix.shape[0]))
    elif labels is not None:
        raise ValueError("labels names the rows of a square matrix, and this is not one")
    elif is_path(data):
        yield as_path("the input", data)
    elif is_a(data, "networkx", "Graph"):
        yield _from_networkx(data, options)
    elif is_a(data, "networkx.classes.reportviews", "OutEdgeView"):
        # Uncalled, `graph.edges` is a mapping, and a multigraph's has keys that look like weights.
        yield _from_rows(data(), options)
    elif isinstance(data, Mapping):
        yield _from_mapping(data, options)
    elif is_a(data, "pandas", "DataFrame"):
        yield _from_rows(data.itertuples(index=False), options)
    elif hasattr(data, "__array__") and not is_a(data, "pandas", "Series"):
        yield _from_array(np.asarray(data), options)
    elif isinstance(data, Iterable) and not isinstance(data, bytes):
        yield _from_rows(data, options)
    else:
        raise ValueError(
            "the input must be a path, a networkx graph, a matrix, a DataFrame or rows of pairs, "
            f"not a {type(data).__name__}"
        )


def _with_row_names(frame: Any) -> Any:
    """Gives a matrix the index that it lacks after `read_csv`. Other frames stay as they are."""
    rows, columns = frame.shape
    if rows > 1 and columns == rows + 1:
        named = frame.set_index(frame.columns[0])
        return named if _is_labelled_square(named) else frame
    is_numeric = all(dtype.kind in "biuf" for dtype in frame.dtypes)
    if rows == columns and is_numeric and list(frame.index) == list(range(rows)):
        cells = frame.to_numpy(float, na_value=np.nan)
        if not cells.diagonal().any() and np.allclose(cells, cells.T, equal_nan=True):
            return frame if _is_labelled_square(frame) else frame.set_axis(frame.columns)
    return frame


def _is_labelled_square(frame: Any) -> bool:
    """Whether the rows and columns have the same names, which are not just pandas' numbers."""
    rows, columns = frame.shape
    return (
        rows == columns
        and sorted(map(as_label, frame.index)) == sorted(map(as_label, frame.columns))
        and not _is_numbered(frame)
    )


def _is_numbered(frame: Any) -> bool:
    return list(frame.columns) == list(range(frame.shape[1]))


def _is_table(frame: Any, labels: object) -> bool:
    return labels is None and not _is_numbered(frame) and not _is_labelled_square(frame)


@contextmanager
def _as_file(frame: Any) -> Iterator[str]:
    """A table as a CSV file, so that its columns are found by the same rules as any file's."""
    frame = frame.copy(deep=False)
    for at, (_, column) in enumerate(frame.items()):
        # pandas readily turns whole numbers into floats, and "1.0" is not the label "1".
        if column.dtype.kind == "f":
            whole = ((column % 1 == 0) & (column.abs() < 2**63)).all()
            frame.isetitem(at, column.astype(np.int64 if whole else np.float64))
    with tempfile.TemporaryDirectory() as folder:
        path = os.path.join(folder, "DataFrame")
        frame.to_csv(path, index=False, quoting=csv.QUOTE_NONNUMERIC)
        try:
            yield path
        except ValueError as error:
            if path not in str(error):
                raise
            raise ValueError(str(error).replace(path, "the DataFrame, as CSV")) from None


def _square_matrix(data: Any, is_graph: bool, labelled: bool) -> Any:
    """`data` as a sparse or dense square matrix, or None if it is something else."""
    if is_sparse(data):
        if data.ndim != 2 or data.shape[0] != data.shape[1]:
            raise ValueError(f"a sparse matrix must be square, not {data.shape}")
        return data
    if is_a(data, "pandas", "DataFrame") and _is_labelled_square(data):
        position = {as_label(name): at for at, name in enumerate(data.columns)}
        return as_numbers("the matrix", data.iloc[:, [position[as_label(n)] for n in data.index]])
    if isinstance(data, list) and data and isinstance(data[0], list) and len(data[0]) == len(data):
        data = np.array(data, object)
    shape: tuple[int, ...] = getattr(data, "shape", ())
    if len(shape) == 1 and not is_graph and data.dtype.kind in "iuf":
        return _from_condensed(as_numbers("the distances", data))
    if len(shape) != 2 or shape[0] != shape[1]:
        return None
    if labelled or shape[0] > 3:
        return as_numbers("the matrix", data)
    # Two or three rows could also be edges, whose array is almost never its own mirror image.
    cells = np.asarray(data)
    if any(isinstance(cell, (str, bytes)) for cell in cells.flat):
        return None
    matrix = as_numbers("the matrix", cells)
    is_hollow = not matrix.diagonal().any()
    is_mirrored = np.allclose(matrix, matrix.T, equal_nan=True)
    return matrix if is_hollow and (is_mirrored or not is_graph or len(matrix) > 2) else None


def _from_condensed(distances: NDArray[Any]) -> NDArray[Any]:
    """The upper triangle row by row, as SciPy's pdist gives it."""
    size = math.isqrt(2 * len(distances)) + 1
    if size * (size - 1) != 2 * len(distances):
        raise ValueError(f"{len(distances)} distances are not those of all pairs of any items")
    matrix = np.full((size, size), np.nan)
    matrix[np.triu_indices(size, 1)] = distances
    return matrix


def _from_matrix(matrix: Any, is_graph: bool, labels: list[str]) -> Rows:
    """In an adjacency matrix 0 is no edge. Among distances, NaN and infinity are not given."""
    if is_sparse(matrix):
        entries = matrix.tocoo(copy=True)
        entries.sum_duplicates()
        left, right, values = entries.row, entries.col, as_numbers("the matrix", entries.data)
    else:
        if is_graph:
            given = matrix != 0
        else:
            given = ~(np.isnan(matrix) | np.isposinf(matrix))
            # A triangle of zeros is how half a matrix is written.
            lower = np.tri(len(matrix), k=-1, dtype=bool)
            for half in (lower, lower.T):
                if not matrix[half].any():
                    given &= ~half
                    break
        left, right = np.nonzero(given)
        values = matrix[given]
    left, right, values = left.astype(np.int64), right.astype(np.int64), values.astype(np.float64)
    if not is_graph:
        _check_diagonal(left, right, values, labels)
    keep = (values != 0) if is_graph else (left != right)
    left, right, values = left[keep], right[keep], values[keep]

    # An entry that mirrors another is the same pair, not a second one.
    pair = np.minimum(left, right) * len(labels) + np.maximum(left, right)
    order = np.lexsort((left, pair))
    left, right, values, pair = left[order], right[order], values[order], pair[order]
    mirrors = np.zeros(len(pair), bool)
    mirrors[1:] = (pair[1:] == pair[:-1]) & np.isclose(values[1:], values[:-1], _ROUNDING, 0)
    has_both_halves = bool((left < right).any() and (left > right).any())
    return Rows(
        "an adjacency matrix" if is_graph else "a distance matrix",
        labels,
        np.column_stack([left, right])[~mirrors],
        None if is_graph and (values == 1).all() else values[~mirrors],
        directed=has_both_halves and bool(2 * mirrors.sum() != (left != right).sum()),
    )


def _check_diagonal(
    left: NDArray[Any], right: NDArray[Any], values: NDArray[Any], labels: list[str]
) -> None:
    apart = np.flatnonzero((left == right) & (values > _ROUNDING * values.max(initial=0)))
    if len(apart):
        raise ValueError(
            f"the distance from {labels[left[apart[0]]]!r} to itself is {values[apart[0]]}, not 0; "
            "if these are similarities, turn them into distances first"
        )


def _from_networkx(graph: Any, options: Mapping[str, Any]) -> Rows:
    name = options.get("weight_column")
    rows = _from_rows(graph.edges(data=True), options, graph.nodes)
    if len(rows.labels) < len(graph):
        raise ValueError('two nodes have the same label, as 1 and "1" have; rename one')
    if name is not None and rows.values is None and options.get("weights") != "ignore":
        raise ValueError(f"weight_column {name!r} names no attribute of the edges")
    rows.description, rows.directed = "a networkx graph", graph.is_directed()
    return rows


def _from_mapping(data: Mapping[Any, Any], options: Mapping[str, Any]) -> Rows:
    """Takes {(a, b): number}, {a: [b, c]} and {a: {b: number}}."""
    if all(isinstance(key, tuple) and np.isscalar(value) for key, value in data.items()):
        return _from_rows(((*key, value) for key, value in data.items()), options)
    rows: list[tuple[Any, ...]] = []
    for node, others in data.items():
        if isinstance(others, Mapping):
            rows += [(node, other, value) for other, value in others.items()]
        else:
            rows += [(node, other) for other in as_labels(f"the value of {node!r}", others)]
    return _from_rows(rows, options, data)


def _from_array(array: NDArray[Any], options: Mapping[str, Any]) -> Rows:
    if array.ndim == 2 and len(array) == 2 and array.shape[1] > 3:
        # PyTorch Geometric's edge_index.
        array = array.T
    if array.ndim != 2 or array.shape[1] not in (2, 3):
        raise ValueError(
            f"an array must be square, (pairs, 2) or (pairs, 3), not {array.shape}; "
            "for rows of features, use train_vectors"
        )
    if array.dtype.kind not in "iuf" or not np.isfinite(array[:, :2]).all():
        return _from_rows(array.tolist(), options)
    items, ends = np.unique(array[:, :2], return_inverse=True)
    if (items % 1).any():
        raise ValueError(
            f"the first two columns must name items, but hold {items[items % 1 != 0][0]}; "
            "for rows of features, use train_vectors"
        )
    values = array[:, 2] if array.shape[1] == 3 else None
    return Rows("an array of pairs", as_labels("the items", items), ends, values)


def _from_rows(rows: Iterable[Any], options: Mapping[str, Any], nodes: Iterable[Any] = ()) -> Rows:
    """Takes (a, b), (a, b, number) and (a, b, attributes)."""
    attribute = options.get("weight_column") or "weight"
    position = {label: at for at, label in enumerate(dict.fromkeys(map(as_label, nodes)))}
    ends: list[int] = []
    values: list[Any] = []
    for number, given in enumerate(rows):
        row = () if isinstance(given, (str, bytes)) or not isinstance(given, Iterable) else given
        row = tuple(row)
        if len(row) not in (2, 3) or is_missing(row[0]) or is_missing(row[1]):
            raise ValueError(f"row {number} must be (a, b) or (a, b, number), not {given!r}")
        ends += [position.setdefault(as_label(item), len(position)) for item in row[:2]]
        value = row[2] if len(row) == 3 and options.get("weights") != "ignore" else None
        value = value.get(attribute) if isinstance(value, Mapping) else value
        try:
            values.append(
                None if value is None else math.nan if is_missing(value) else float(value)
            )
        except (TypeError, ValueError):
            raise ValueError(f"the weight of {row[:2]} must be a number, not {value!r}") from None
    result = Rows("a list of pairs", list(position), np.array(ends))
    if (bare := values.count(None)) < len(values):
        # As in networkx, an edge without a weight has the weight 1.
        result.values = np.array([1.0 if value is None else value for value in values])
        result.description += f" ({bare} without a number were given 1)" if bare else ""
    return result
