"""Graphs and tables of pairs, from whatever holds them. Rust decides what a table's columns are."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from ._arrays import as_numbers, as_path, is_a, is_path, is_sparse, refuse_masked
from ._edges import from_mapping, from_networkx, from_rows
from ._matrices import as_matrix, from_array, from_condensed, from_matrix
from ._progress import warn
from ._sources import Matrix, Options, Rows
from ._tables import Table, as_table, is_series

_COLUMN_OPTIONS = ("source", "target", "weight_column")
# With a table may come the name that its weights had as a Series.
Related = Rows | Matrix | Table | tuple[Table, str] | str


def relations(data: Any, is_graph: bool, labels: Any, options: Options) -> Related:
    name = None
    if is_a(data, "pandas", "Series") and (data.index.name or data.index.dtype.kind not in "iu"):
        data, name = _from_series(data, is_graph, options)
    if labels is None and not is_series(data) and (table := as_table(_with_axes(data, options))):
        return table if name is None else (table, str(name))
    if is_sparse(data):
        return from_matrix(data, is_graph, labels, options)
    if is_a(data, "pandas", "DataFrame") and set(data.index) == set(data.columns):
        data = data if options.get("bipartite") else data[data.index]
    if hasattr(data, "__array__") and not is_a(data, "numpy.ma", "MaskedArray"):
        data = as_numbers("the input", data) if is_a(data, "torch", "Tensor") else np.asarray(data)
    is_array = isinstance(data, np.ndarray)
    if is_array and data.ndim == 1 and data.dtype.kind in "iuf" and not is_graph:
        return from_matrix(from_condensed(data), is_graph, labels, options)
    has_rows = (data.ndim == 2 if is_array else isinstance(data, (list, tuple))) and len(data)
    is_told = labels is not None or (options.get("format") == "matrix" and not is_path(data))
    if has_rows and (matrix := as_matrix(data, is_graph, is_told, options)) is not None:
        return from_matrix(matrix, is_graph, labels, options)
    if is_told:
        raise ValueError('labels and format="matrix" are for a matrix of numbers, and this is none')
    if is_path(data):
        return as_path("the input", data)
    if is_a(data, "networkx", "Graph"):
        return from_networkx(data, options)
    if isinstance(data, Mapping):
        return from_mapping(data, options)
    if is_array and (data.ndim != 1 or data.dtype.kind not in "OV"):
        return from_array(data, is_graph, options)
    if np.iterable(data) and not isinstance(data, bytes):
        return from_rows(data, is_graph, options)
    raise ValueError(f"the input must be a path, a graph, a matrix or pairs, not {data!r:.40}")


def word_pairs(pairs: Any) -> Table | str:
    if is_path(pairs):
        return as_path("pairs", pairs)
    if is_a(pairs, "pandas", "Series") and pairs.index.nlevels > 1:
        pairs = _without(pairs, pairs.isna(), "pairs without a score were dropped")
        pairs = pairs.to_frame("score")
    if not is_series(pairs) and (table := as_table(pairs)):
        return table
    refuse_masked("pairs", pairs)
    try:
        return Table.of(zip(["word1", "word2", "score"], zip(*pairs, strict=True), strict=True))
    except (TypeError, ValueError):
        raise ValueError("pairs must be rows of two words and a score") from None


def as_trained(info: Mapping[str, Any], options: Options) -> dict[str, Any]:
    """`options` for more links of the model that `info` describes, which has its kinds of item."""
    if (kinds := info["training"].get("kinds")) is None:
        return dict(options)
    return {**options, "bipartite": not kinds["directed"], "directed": kinds["directed"]}


def _with_axes(frame: Any, options: Options) -> Any:
    """A pivot table with the names of both axes in its corner, as a spreadsheet has them."""
    is_pivot = is_a(frame, "pandas", "DataFrame") and frame.columns.name is not None
    if not is_pivot or frame.empty or any(map(options.get, _COLUMN_OPTIONS)):
        return frame
    # After reset_index the rows' labels come first: as words, or under a name among ids.
    is_odd = type(frame.columns[0]) is not type(frame.columns[-1])
    if frame.index.names == [None] and (is_odd or frame.dtypes.iloc[0].kind not in "biuf"):
        frame = frame.set_index(frame.columns[0])
    name = frame.index.name
    return frame if name is None else frame.rename_axis(f"{name}\\{frame.columns.name}")


def _from_series(series: Any, is_graph: bool, options: Options) -> tuple[Any, object]:
    """A frame of the items in the index and of the values, and the name of its weights."""
    index, name, kind = series.index, series.name, series.dtype.kind
    if kind not in "biuf" and None not in (index.name, name):
        return series.explode().to_frame(), None
    if kind not in "biuf" or index.nlevels == 1:
        rule = "a Series needs two levels for numbers, or names on itself and its index for items"
        raise ValueError(f"{rule}; pass its reset_index(), its tolist() or its to_dict()")
    rows, columns = index.unique(0), index.unique(1)
    is_full = index.nlevels == 2 and index.is_unique and len(index) == len(rows) * len(columns)
    if name is None and kind in "iu" and len({None, *index.names}) > index.nlevels:
        # Neither size() nor stack() leaves a name, and the latter gives every pair.
        is_settled = options.get("weights") or options.get("fit") == "links"
        if is_full and rows.dtype != "category" and not is_settled:
            raise ValueError('say what the numbers are, with rename("count") or rename("distance")')
        name = "count"
    if is_full and set(rows) == set(columns) and not any(map(options.get, _COLUMN_OPTIONS)):
        return series.unstack(), name
    if is_graph and (is_zero := series.fillna(1) == 0).any():
        pairs, items = {frozenset(it[:2]) for it in index if it[0] != it[1]}, len({*rows, *columns})
        if is_full or 2 * len(pairs) == items * (items - 1):
            series = _without(series, is_zero, "zeros were taken for no edge, as all are listed")
    series = _without(series, series.isna(), "pairs without a number were dropped").astype(float)
    return series.to_frame(options.get("weight_column") or "weight"), name


def _without(series: Any, is_absent: Any, fate: str) -> Any:
    if is_absent.any():
        warn(f"{is_absent.sum()} {fate}")
    return series[~is_absent]
