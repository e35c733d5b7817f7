"""What users hold, as the arrays and labels that the native module takes."""

from __future__ import annotations

import math
import os
import sys
from collections.abc import Hashable, Iterable
from typing import Any, TypeAlias, TypeGuard

import numpy as np
from numpy.typing import DTypeLike, NDArray

Path: TypeAlias = str | os.PathLike[str]

_GAPS = [("pandas", "NA"), ("pandas", "NaT"), ("numpy.ma", "masked")]


def is_path(value: object) -> TypeGuard[Path]:
    return isinstance(value, (str, os.PathLike))


def as_path(name: str, value: object) -> str:
    if not is_path(value):
        raise ValueError(f"{name} must be a path, not a {type(value).__name__}")
    return os.path.expanduser(value)


def is_a(value: object, module: str, name: str) -> bool:
    """`isinstance` for a class of an optional package, which is never imported for this."""
    kind = getattr(sys.modules.get(module), name, None)
    return kind is not None and isinstance(value, kind)


def is_anndata(value: object) -> TypeGuard[Any]:
    return is_a(value, "anndata", "AnnData")


def is_sparse(value: object) -> bool:
    sparse = sys.modules.get("scipy.sparse")
    return sparse is not None and bool(sparse.issparse(value))


def is_masked(value: Any) -> bool:
    """Whether a masked array hides a cell of `value`, which `asarray` would bring out."""
    if isinstance(value, (list, tuple)):
        return bool(value) and not np.isscalar(value[0]) and any(map(is_masked, value))
    return is_a(value, "numpy.ma", "MaskedArray") and bool(np.count_nonzero(value.mask))


def refuse_masked(name: str, value: Any, remedy: str = "fill them, or drop their rows") -> None:
    if is_masked(value):
        raise ValueError(f"{name} has masked cells, which are missing numbers; {remedy}")


def as_numbers(name: str, value: Any) -> NDArray[Any]:
    """An array of real numbers, of whatever type and layout it has."""
    refuse_masked(name, value)
    if is_a(value, "polars", "LazyFrame"):
        value = value.collect()
    if is_a(value, "torch", "Tensor"):
        value = value.detach().cpu()
        # NumPy has no bfloat16.
        value = value.float() if value.is_floating_point() and value.itemsize < 4 else value
    try:
        array = np.asarray(value)
        is_nested = array.dtype.kind == "O" and array.ndim == 1 and array.size and np.ndim(array[0])
        if array.dtype.kind == "O" and not is_nested:
            array = array.astype(np.float64)
        elif "float" in array.dtype.name and array.itemsize < 4:
            # Such as bfloat16, which is not NumPy's own.
            array = array.astype(np.float32)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be an array of numbers: {error}") from None
    if is_nested:
        # A Series with an array in each cell.
        return as_numbers(name, [as_numbers(name, cell) for cell in array])
    if array.dtype.kind not in "biuf":
        raise ValueError(f"{name} must hold real numbers, not {array.dtype}")
    return array


def as_floats(name: str, value: Any, dtype: DTypeLike) -> NDArray[Any]:
    """An aligned array in C order. It is `value` itself if that is one."""
    if type(value) is not np.ndarray or value.dtype != dtype:
        # A number too large for the type becomes infinite, which is refused later by name.
        with np.errstate(over="ignore"):
            value = as_numbers(name, value).astype(dtype, order="C", copy=False)
    array: NDArray[Any] = value
    flags = array.flags
    return array if flags.c_contiguous and flags.aligned else array.copy(order="C")


def as_label(item: object) -> str:
    """An item's name in a model: 7, 7.0 and "7" are the same item."""
    if type(item) is str:
        return item
    if type(item) is int:
        return str(item)
    if isinstance(item, np.ndarray) and is_missing(item):
        raise ValueError("a label is masked; drop it")
    if isinstance(item, np.generic) or is_a(item, "torch", "Tensor"):
        item = item.item()  # type: ignore[attr-defined]
    if isinstance(item, bytes):
        return item.decode()
    if isinstance(item, float) and item.is_integer():
        return str(int(item))
    if isinstance(item, tuple):
        return str(tuple(part.item() if isinstance(part, np.generic) else part for part in item))
    if not isinstance(item, Hashable):
        raise ValueError(f"a label must be a string or a number, not a {type(item).__name__}")
    return str(item)


def is_missing(item: object) -> bool:
    if isinstance(item, (str, int, np.integer, tuple)):
        return False
    if isinstance(item, (float, np.floating)):
        return math.isnan(item)
    return item is None or any(
        item is getattr(sys.modules.get(module), name, None) for module, name in _GAPS
    )


def as_labels(name: str, items: Iterable[object]) -> list[str]:
    """The labels of several items. One string is refused, as it would be taken for letters."""
    if isinstance(items, (str, bytes)) or not isinstance(items, Iterable):
        raise ValueError(f"{name} must be a list of items, not {items!r}")
    return [as_label(item) for item in items]


def row_labels(labels: Iterable[object] | None, rows: int) -> list[str]:
    """One label for each row, which is its number unless the user gives one."""
    names = as_labels("labels", range(rows) if labels is None else labels)
    if len(names) != rows:
        raise ValueError(f"labels must name each of the {rows} rows, but has {len(names)} items")
    return names
