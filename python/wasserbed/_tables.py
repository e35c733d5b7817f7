"""DataFrames as typed columns. What each column is for is decided in Rust, as for a file."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ._arrays import as_floats, as_label, as_numbers, is_a, is_missing


@dataclass
class Table:
    """Named columns, or an Arrow `stream` of them.

    A column is an array of numbers, a list of text, or a list with an array in each cell. The first
    `levels` are a pandas index.
    """

    columns: list[tuple[str, Any]]
    levels: int = 0
    stream: Any = None
    declared: dict[int, str | list[str]] = field(default_factory=dict)
    """What the source says of some columns: "labels", "quantities", or their classes in order."""

    @classmethod
    def of(cls, columns: Iterable[tuple[object, Any]], levels: int = 0) -> Table:
        return cls([(as_label(name), _column(cells)) for name, cells in columns], levels)

    @property
    def names(self) -> list[str]:
        if self.stream is None:
            return [name for name, _ in self.columns]
        return list(getattr(self.stream, "column_names", None) or self.stream.columns)

    def cells(self, at: int) -> list[Any]:
        if self.stream is None:
            return list(self.columns[at][1])
        column = self.stream[self.names[at]]
        if hasattr(column, "fetchall"):
            return [row[0] for row in column.fetchall()]
        return list(column.to_pylist() if hasattr(column, "to_pylist") else column.to_list())


def is_series(data: object) -> bool:
    return is_a(data, "pandas", "Series") or is_a(data, "polars", "Series")


def as_table(data: Any) -> Table | None:
    """`data` if it is a table of pandas, of Polars, or of any library that gives Arrow's stream."""
    if is_series(data):
        data = data.to_frame("value" if data.name in (None, "") else data.name)
    if is_a(data, "pandas", "DataFrame"):
        index = data.index
        is_order = index.names == [None] and np.array_equal(index, np.arange(len(index)))
        names = [] if is_order else ["" if name is None else name for name in index.names]
        levels = [(name, index.get_level_values(at)) for at, name in enumerate(names)]
        return Table.of(
            [*levels, *zip(data.columns, _pandas_columns(data), strict=True)], len(levels)
        )
    if is_a(data, "polars", "LazyFrame"):
        data = data.collect()
    if is_a(data, "polars", "DataFrame"):
        # Arrow has no Python objects and no integers of 128 bits, and lays out nulls differently.
        odd = [it for it in data if re.search("Object|Int128|Null", str(it.dtype))]
        data = data.with_columns(type(it)(it.name, list(map(_text, it))) for it in odd)
    if hasattr(data, "__arrow_c_stream__") and not is_a(data, "pyarrow", "ChunkedArray"):
        return Table([], stream=data)
    return None


def with_classes(table: Table, frame: Any) -> Table:
    """Declares the categoricals of a pandas frame, whose columns are the last of `table`."""
    for at, dtype in enumerate(frame.dtypes, len(table.columns) - frame.shape[1]):
        if dtype.name == "category":
            table.declared[at] = list(map(_text, dtype.categories))
    return table


def _pandas_columns(data: Any) -> list[Any]:
    """Numbers are taken type by type, since a Series for each of thousands of columns is slow."""
    places: dict[Any, list[int]] = {}
    for at, dtype in enumerate(data.dtypes):
        places.setdefault(dtype if _is_numeric(dtype) else None, []).append(at)
    columns = {at: data.iloc[:, at] for at in places.pop(None, [])}
    for own in places.values():
        columns |= zip(own, np.asfortranarray(data.iloc[:, own].to_numpy()).T, strict=True)
    return [columns[at] for at in range(len(columns))]


def _is_numeric(dtype: Any) -> bool:
    return isinstance(dtype, np.dtype) and dtype.kind in "biuf"


def _column(cells: Any) -> Any:
    dtype = getattr(cells, "dtype", None)
    if _is_numeric(dtype):
        return np.asarray(cells)
    if getattr(dtype, "kind", None) == "f":
        return cells.to_numpy(float, na_value=np.nan)
    cells = cells.tolist() if hasattr(cells, "tolist") else list(cells)
    first = next((cell for cell in cells if not is_missing(cell)), None)
    if isinstance(first, (list, set)) or getattr(first, "ndim", 0) > 0:
        try:
            dtype = np.float32 if as_numbers("a cell", first).itemsize <= 4 else np.float64
            return [_vector(cell, dtype) for cell in cells]
        except ValueError:
            pass
    return [cell if type(cell) is str else _text(cell) for cell in cells]


def _vector(cell: Any, dtype: Any) -> Any:
    if type(cell) is not np.ndarray and is_missing(cell):
        return None
    vector = as_floats("a cell", cell, dtype)
    if vector.ndim == 0 or vector.size != vector.shape[-1]:
        raise ValueError("the cell is no vector")
    return vector.ravel()


def _text(cell: Any) -> str:
    if getattr(cell, "ndim", 0):
        cell = cell.tolist()
    if isinstance(cell, (list, set, dict)):
        plain = list(cell) if isinstance(cell, set) else cell
        return json.dumps(plain, ensure_ascii=False, default=str, skipkeys=True)
    if isinstance(cell, bytes):
        return cell.decode(errors="backslashreplace")
    text = "" if is_missing(cell) else as_label(cell)
    return text.removesuffix(" 00:00:00") if hasattr(cell, "isoformat") else text
