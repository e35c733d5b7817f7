"""A DataFrame or a Series as a graph or as distances: a matrix, or a table with a pair a row."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import numpy as np

from ._arrays import as_label, is_missing, row_labels
from ._edges import from_mapping, from_rows
from ._frame_index import holds_lists, is_name, one_level, with_item_levels
from ._frame_matrix import are_same_items, chooses_columns, is_numbered, is_pivot, rectangle, square
from ._frames import Frame, Pandas, is_list, unstacked
from ._matrices import from_rectangle, from_square, side_labels
from ._names import end_columns, name_two_kinds
from ._progress import warn
from ._sources import Matrix, Rows, Table

NOT_SQUARE = "if its rows and its columns are two kinds of item, pass bipartite=True"
NO_LABELS = "labels names the rows of a matrix, and this is not one"


def from_frame(
    frame: Frame, is_graph: bool, labels: Iterable[object] | None, options: Mapping[str, Any]
) -> Rows | Matrix | Table:
    may_be_matrix = options.get("format") != "table" and frame.height > 0
    is_told = labels is not None or options.get("format") == "matrix"
    is_two_sided = options.get("bipartite") or (labels is None and _crosses_kinds(frame, options))
    if may_be_matrix and is_two_sided:
        if two_sided := rectangle(frame, is_graph, is_told, options):
            names, columns, sides = two_sided
            given = (names, frame.names[columns.start :]) if labels is None else labels
            both = side_labels(given, (frame.height, len(columns)))
            return from_rectangle(frame.numbers(columns), is_graph, both, sides)
    elif may_be_matrix and (found := square(frame, is_graph, is_told, options)):
        names, cells = found
        if is_graph and cells.dtype.kind == "f":
            # As in a file, an empty cell is no edge.
            cells = np.where(np.isnan(cells), 0, cells)
        rows = row_labels(names if labels is None else labels, len(cells))
        return from_square(cells, is_graph, rows, options)
    if labels is not None:
        raise ValueError(NO_LABELS)
    if options.get("format") == "matrix" or (may_be_matrix and is_pivot(frame, options)):
        raise ValueError(
            "the DataFrame is a matrix whose rows and columns name different items; "
            f"{NOT_SQUARE}, and otherwise its stack()"
        )
    whole = with_item_levels(frame, options)
    has_choice = len(frame.names) > 3 and chooses_columns(options)
    if whole is frame and is_numbered(frame) and not has_choice:
        return from_rows(frame.rows(), is_graph, options)
    for at in end_columns(whole.names, options):
        cell = None if whole.is_numeric(at) else whole.first(at)
        # A tuple may be a node, as in networkx's grids.
        if is_list(cell) and not isinstance(cell, Hashable):
            raise holds_lists(whole.names[at])
    return whole.table()


def _crosses_kinds(frame: Frame, options: Mapping[str, Any]) -> bool:
    """Whether a pivot table of two kinds of item has the same ids for both, and so looks square."""
    if not is_pivot(frame, options) or not frame.names:
        return False
    name, rows, columns = frame.axis_names[0], frame.index, frame.names
    if name is None:
        # After reset_index.
        name, rows, columns = columns[0], frame.values(0), columns[1:]
    return _are_two_kinds(name, frame.axis_names[1], options) and are_same_items(rows, columns)


def _are_two_kinds(left: object, right: object, options: Mapping[str, Any]) -> bool:
    is_open = options.get("bipartite") is None and not options.get("directed")
    return is_open and name_two_kinds(left, right)


def from_series(
    series: Any, is_graph: bool, labels: Iterable[object] | None, options: Mapping[str, Any]
) -> Rows | Matrix | Table | None:
    """A pandas Series whose index holds items; None for any other."""
    index = series.index
    if index.nlevels > 1 and series.dtype.kind in "biuf":
        return _from_stack(series, is_graph, labels, options)
    if series.dtype.kind in "biuf" and (is_graph or is_name(index.name)):
        raise one_level("Series")
    if labels is not None or not len(series) or series.dtype.kind in "biuf":
        return None
    if not is_list(series.iloc[0]):
        frame = Pandas(series.to_frame("value" if series.name is None else series.name))
        whole = with_item_levels(frame, options)
        return None if whole is frame else whole.table()
    names = index.name, series.name
    if all(map(is_name, names)) and (options.get("bipartite") or _are_two_kinds(*names, options)):
        return _exploded(series)
    if isinstance(series.iloc[0], tuple) or index.nlevels > 1 or not index.is_unique:
        return None
    if not is_name(index.name) and index.dtype.kind in "iu":
        return None
    if {len(cell) for cell in series if is_list(cell)} in ({2}, {3}):
        raise ValueError(
            "each list in the Series may be a pair, or the neighbours of the item in its index; "
            "pass its tolist() for pairs, or its to_dict() for neighbours"
        )
    return from_mapping(series.to_dict(), is_graph, options)


def _exploded(lists: Any) -> Table:
    """A row for each item of each list, beside the item in its index."""
    items = lists.explode()
    if gaps := items.isna().sum():
        warn(f"{gaps} empty lists or missing items were dropped")
    items = items.dropna()
    return Table(
        [
            (str(column.name), ["" if is_missing(item) else as_label(item) for item in column])
            for column in (items.index, items)
        ]
    )


def _from_stack(
    series: Any, is_graph: bool, labels: Iterable[object] | None, options: Mapping[str, Any]
) -> Rows | Matrix | Table:
    """A number for each pair of the index, as `stack`, `size` and `value_counts` give."""
    chooses_ends = options.get("source") is not None or options.get("target") is not None
    if not chooses_ends and (matrix := unstacked(series)) is not None:
        frame = Pandas(matrix)
        if not options.get("bipartite") and are_same_items(frame.index, frame.names):
            return from_frame(frame, is_graph, labels, options)
    if labels is not None:
        raise ValueError(NO_LABELS)
    is_absent = series.isna()
    if is_absent.any():
        warn(f"{is_absent.sum()} pairs without a number were dropped")
    if is_graph and (zeros := (series == 0).sum()) and _lists_every_pair(series.index):
        warn(f"{zeros} zeros were taken for no edge, since every pair is listed")
        is_absent |= series == 0
    known = series[~is_absent]
    known = known.astype(np.int64) if known.dtype.kind == "b" else known
    # Whatever was counted or summed gave the Series its name, which says nothing of its role.
    name = series.name if series.name == options.get("weight_column") else None
    frame = Pandas(known.to_frame("weight" if name is None else name))
    return with_item_levels(frame, options).table()


def _lists_every_pair(index: Any) -> bool:
    """Whether these are the cells of a matrix or of its triangle, among which 0 is no edge."""
    pairs = {pair[:2] for pair in index}
    rows, columns = map(set, zip(*pairs, strict=True))
    items = len(rows | columns)
    unordered = {frozenset(pair) for pair in pairs if pair[0] != pair[1]}
    return len(pairs) == len(rows) * len(columns) or 2 * len(unordered) == items * (items - 1)
