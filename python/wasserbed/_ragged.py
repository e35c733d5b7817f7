"""Lists of clouds, masses or cost matrices, whose items may differ in size."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._arrays import as_floats, as_numbers, is_a, is_sparse

Numbers: TypeAlias = NDArray[Any] | list[NDArray[Any]]
# Each argument by its name, with the number of axes that one of its items has.
Arguments: TypeAlias = dict[str, tuple[Numbers, int]]

_SINGLE, _DOUBLE = np.dtype(np.float32), np.dtype(np.float64)


def _is_list(value: Any) -> bool:
    """Whether it is a collection of arrays, and no array of numbers itself."""
    if isinstance(value, (str, bytes)):
        return False
    if hasattr(value, "__array__"):
        holds_objects = getattr(value, "ndim", 0) == 1 and value.dtype == object
        return holds_objects or is_a(value, "polars", "Series")
    return isinstance(value, Iterable) or is_a(value, "torch.utils.data", "Dataset")


def _holds_numbers(value: Any) -> bool:
    return isinstance(value, Sequence) and len(value) > 0 and np.isscalar(value[0])


def _each(name: str, value: Any) -> list[NDArray[Any]]:
    return [
        item if type(item) is np.ndarray else as_numbers(f"{name} (item {number})", item)
        for number, item in enumerate(value)
    ]


def stack_or_list(name: str, value: Any) -> Numbers:
    """One array if the items are of one size, and otherwise a list of them."""
    if type(value) is np.ndarray and value.dtype != object:
        return value
    if is_sparse(value):
        raise ValueError(f"{name} must be dense; give {name}.toarray()")
    try:
        return as_numbers(name, value)
    except (ValueError, RuntimeError):
        # PyTorch raises the second for a list of tensors that learn.
        if not _is_list(value):
            raise
    return _each(name, value)


def as_list(clouds: tuple[str, Any], masses: tuple[str, Any]) -> Arguments:
    """One side of all pairs, from each argument's name and value. Nothing is stacked."""
    side: Arguments = {}
    for (name, value), axes in [(clouds, 2), (masses, 1)]:
        if isinstance(value, Mapping):
            raise ValueError(f"{name} must be a list, not a mapping; give its values()")
        if is_a(value, "pandas.api.typing", "DataFrameGroupBy"):
            raise ValueError(f"{name} must be a list; give [rows for _, rows in groups]")
        if is_sparse(value):
            raise ValueError(
                f"{name} must be dense; for each sparse row, give points[row.indices] as its "
                "cloud and row.data as its masses"
            )
        if value is not None or axes == 2:
            is_listed = _is_list(value) and not (axes == 1 and _holds_numbers(value))
            side[name] = _each(name, value) if is_listed else as_numbers(name, value), axes
    if not any(isinstance(value, list) or value.ndim > axes for value, axes in side.values()):
        raise ValueError(
            f"{clouds[0]} must be a list of clouds, each of the shape (points, dim), not an array "
            f"of the shape {np.shape(side[clouds[0]][0])}; put one cloud in a list, and give "
            "samples on a line a last axis of 1"
        )
    return side


def precision(values: Iterable[Numbers]) -> np.dtype[Any]:
    """float32 if no array has more digits."""
    for value in values:
        for array in value if isinstance(value, list) else [value]:
            if array.dtype.char not in "ef":
                return _DOUBLE
    return _SINGLE


def as_items(arguments: Arguments, dtype: np.dtype[Any]) -> dict[str, list[NDArray[Any]]]:
    """Lists of one length, with masses in float64. A lone array or a stack of one is repeated."""
    items, counts = {}, {}
    for name, (value, axes) in arguments.items():
        kind = dtype if axes == 2 else _DOUBLE
        if isinstance(value, list):
            items[name] = [as_floats(name, item, kind) for item in value]
        else:
            array = as_floats(name, value, kind)
            items[name] = list(array) if array.ndim > axes else [array]
        if isinstance(value, list) or len(items[name]) != 1:
            counts[name] = len(items[name])
        for number, item in enumerate(items[name]):
            if item.ndim != axes:
                raise ValueError(_wrong_shape(name, number, item, axes))
    first, count = next(iter(counts.items()), ("", 1))
    for name, found in counts.items():
        if found != count:
            raise ValueError(f"{name} must have as many items as {first} ({count}), not {found}")
    return {name: found if name in counts else found * count for name, found in items.items()}


def _wrong_shape(name: str, number: int, item: NDArray[Any], axes: int) -> str:
    if item.size == 0:
        return f"{name} has nothing in item {number}; leave that out"
    rule = "(rows, columns)" if name == "cost" else "(points, dim)" if axes == 2 else "(points,)"
    is_line = name != "cost" and axes == 2 and item.ndim == 1
    remedy = "; give points on a line as item[:, None], and shared points as one array" * is_line
    return f"{name} must have items of the shape {rule}, but item {number} has {item.shape}{remedy}"
