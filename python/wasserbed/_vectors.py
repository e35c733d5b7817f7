"""Vectors and their labels, from whatever holds them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ._arrays import (
    as_floats,
    as_label,
    as_labels,
    as_numbers,
    as_path,
    is_a,
    is_anndata,
    is_missing,
    is_path,
    is_sparse,
)
from ._tables import Table, as_table

Vectors: TypeAlias = tuple[Any, list[str] | None, str, bool]


class Numbers(NamedTuple):
    """An array, or a sparse matrix's shape, places and values; and any names of the columns."""

    values: Any
    names: list[str]


def numbers(vectors: Any, names: Iterable[str] = ()) -> Numbers:
    array: Any = vectors if is_sparse(vectors) else as_numbers("vectors", vectors)
    if array.ndim != 2 or max(array.shape) >= 2**32:
        raise ValueError(f"vectors must have the shape (items, numbers), not {array.shape}")
    if not is_sparse(array):
        dtype = "f4" if np.can_cast(array.dtype, "f4") else "f8"
        return Numbers(as_floats("vectors", array, dtype), list(names))
    entries = array.tocoo()
    places = np.column_stack([entries.row, entries.col]).astype(np.uint32, order="C")
    values = as_floats("vectors", entries.data, np.float32)
    return Numbers((array.shape, places, values), list(names))


def labelled_vectors(vectors: Any, labels: Iterable[object] | None = None) -> Vectors:
    """A path, an AnnData, a `Table` or `Numbers`; any labels; their column; whether words."""
    own: Iterable[object] | None = None
    is_words = hasattr(getattr(vectors, "wv", vectors), "index_to_key")
    if is_a(vectors, "pandas", "Series") and vectors.index.nlevels > 1 and vectors.dtype != object:
        order = vectors.index.droplevel(-1).unique()
        vectors = vectors.unstack().reindex(index=order, columns=vectors.index.unique(-1))
    if is_path(vectors):
        data: Any = as_path("vectors", vectors)
    elif is_anndata(vectors) or isinstance(vectors, Numbers):
        data = vectors
    elif (data := as_table(vectors)) is None:
        own, data = _with_own_labels(vectors, is_words)
    elif data.levels > 1:
        # Several levels make one label.
        data = Table([("", as_labels("the index", vectors.index)), *data.columns], data.levels + 1)
    is_column = labels is not None and not is_a(labels, "pandas", "Index")
    column = str(getattr(labels, "name", None) or "labels") if is_column else ""
    labels = own if labels is None else labels
    return data, None if labels is None else as_labels("labels", labels), column, is_words


def as_groups(groups: Any) -> str | list[str] | list[list[str]] | None:
    """A column's name, each row's set, or the names of each row's sets."""
    if groups is None or isinstance(groups, str):
        return groups
    if (
        not isinstance(groups, Iterable)
        or isinstance(groups, Mapping)
        or hasattr(groups, "columns")
    ):
        raise ValueError(f"groups must be a column's name, or each row's set, not {groups!r:.40}")
    if isinstance(groups, np.ndarray) and groups.ndim > 1 and np.isin(groups, [0, 1]).all():
        raise ValueError(
            "groups must name each row's sets; for a table of 0 and 1, use flatnonzero"
        )
    plain = getattr(groups, "tolist", None) or getattr(groups, "to_pylist", None)
    cells = plain() if plain else list(groups)
    # Tuples of one length are labels, as those of a MultiIndex are.
    are_keys = len({len(it) if isinstance(it, tuple) else None for it in cells}) == 1
    several = (list, set, frozenset, np.ndarray, *([] if are_keys else [tuple]))
    if not any(isinstance(cell, several) for cell in cells):
        return ["" if is_missing(cell) else as_label(cell) for cell in cells]
    lists: Any = (cell if isinstance(cell, several) else [cell] for cell in cells)
    return [sorted({as_label(it) for it in own if not is_missing(it)} - {""}) for own in lists]


def _with_own_labels(vectors: Any, is_words: bool) -> tuple[Iterable[object] | None, Numbers]:
    own = None
    if is_words:
        keyed = getattr(vectors, "wv", vectors)
        # gensim may have set aside more rows than it has filled.
        own = [key for key in keyed.index_to_key if key is not None]
        vectors = keyed.vectors[: len(own)]
    elif isinstance(vectors, Mapping) and not is_sparse(vectors):
        own, vectors = list(vectors), list(vectors.values())
    return own, numbers(vectors)
