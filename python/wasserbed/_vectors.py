"""Vectors and their labels, from whatever holds them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arrays import as_floats, as_label, as_path, is_a, is_missing, is_path, is_sparse, row_labels
from ._frame_index import is_name
from ._frames import Frame, as_frame, frame_of_series, is_list, is_series, unstacked
from ._progress import warn
from ._sources import Labelled

_IDENTIFIER = re.compile(r"(?i:index|(.*[_ ])?id)|.*[a-z](Id|ID)")


def labelled_vectors(
    vectors: Any, labels: Iterable[object] | None, source: str | None, first: int = 0
) -> str | Labelled:
    """A path, or labels and their vectors. Rows without labels are numbered from `first`.

    A sparse matrix gives its number of columns, its (row, column) pairs and their values.
    """
    if is_path(vectors):
        if labels is not None:
            raise ValueError("labels cannot be given with a file; load its array, and pass that")
        return as_path("vectors", vectors)
    if is_sparse(vectors):
        if vectors.ndim != 2 or max(vectors.shape) >= 2**32:
            raise ValueError(f"vectors must have the shape (items, numbers), not {vectors.shape}")
        entries = vectors.tocoo()
        places = np.column_stack([entries.row, entries.col]).astype(np.uint32)
        names = row_labels(labels, vectors.shape[0], first)
        return names, vectors.shape[1], places, as_floats("vectors", entries.data, np.float32)
    own, array = _dense(vectors, source)
    return row_labels(own if labels is None else labels, len(array), first), array


def numbered_vectors(vectors: Any) -> str | Labelled:
    """As `labelled_vectors`, where the rows' own names are of no use and may repeat."""
    is_dense = not is_path(vectors) and not is_sparse(vectors)
    return labelled_vectors(_dense(vectors, None)[1] if is_dense else vectors, None, None)


def _dense(vectors: Any, source: str | None) -> tuple[Any, NDArray[np.float32]]:
    own = None
    if (frame := vector_frame(vectors)) is not None:
        own, vectors = _split_frame(frame, source)
    elif hasattr(keyed := getattr(vectors, "wv", vectors), "index_to_key"):
        # gensim may have set aside more rows than it has filled.
        own = [key for key in keyed.index_to_key if key is not None]
        vectors = keyed.vectors[: len(own)]
    elif isinstance(vectors, Mapping):
        own, vectors = list(vectors), list(vectors.values())
    array = as_floats("vectors", vectors, np.float32)
    if array.ndim != 2:
        raise ValueError(f"vectors must have the shape (items, numbers), not {array.shape}")
    return own, array


def vector_frame(data: Any) -> Frame | None:
    """A DataFrame, or a Series that holds vectors."""
    if not is_series(data):
        return as_frame(data)
    frame = frame_of_series(data)
    if not frame.is_numeric(0):
        return frame
    if is_a(data, "pandas", "Series") and data.index.nlevels > 1:
        if (matrix := unstacked(data)) is None:
            raise ValueError(
                "the Series lacks a number for some pairs of its index; pass its "
                "unstack(fill_value=0), or give it to train_graph"
            )
        return as_frame(matrix)
    return None


def cell_vectors(frame: Frame) -> NDArray[np.float32] | None:
    """The vectors of a frame that has each in one cell, (rows, numbers)."""
    others = [at for at in range(len(frame.names)) if not frame.is_numeric(at)]
    columns = [at for at in others if as_vector(frame.first(at)) is not None]
    if not columns:
        return None
    names = [frame.names[at] for at in columns]
    if len(columns) > 1:
        raise ValueError(f"the columns {names} each hold vectors; keep one of them")
    vectors = []
    for row, cell in enumerate(frame.values(columns[0])):
        place = f"row {row} of the column {names[0]!r}"
        if (vector := as_vector(cell, place)) is None:
            raise ValueError(f"{place} must be a vector, not {repr(cell)[:60]}; drop the row")
        vectors.append(vector)
        if len(vector) != len(vectors[0]):
            raise ValueError(f"{place} has {len(vector)} numbers, and row 0 has {len(vectors[0])}")
    return np.array(vectors)


def as_vector(cell: Any, name: str | None = None) -> NDArray[np.float32] | None:
    """The numbers of a list, an array, or the text that a CSV file has for those."""
    if isinstance(cell, str) and cell.startswith("[") and cell.endswith("]"):
        try:
            cell = np.array(cell[1:-1].replace(",", " ").split(), float)
        except ValueError:
            return None
    if not is_list(cell) or isinstance(cell, (set, frozenset)) or not len(cell):
        return None
    if isinstance(cell[0], (str, bytes)) or is_list(cell[0]):
        return None
    if name is None and any(map(is_missing, cell)):
        return np.zeros(len(cell), np.float32)
    try:
        return as_floats(name or "", cell, np.float32)
    except ValueError:
        if name is None:
            return None
        raise


def _split_frame(frame: Frame, source: str | None) -> tuple[Any, Any]:
    """The labels are in the column `source`, or the one of text or of ids, or the index."""
    every = range(len(frame.names))
    text = [at for at in every if not frame.is_numeric(at)]
    ids = [at for at in every if frame.kinds[at] in "iu" and _is_identifier(frame.names[at])]
    vectors = cell_vectors(frame)
    labels, column = frame.index, None
    if labels is not None and source is not None and source in set(labels.names) - {*frame.names}:
        labels = labels.get_level_values(source)
    elif source is not None:
        column = frame.find("source", source)
    elif vectors is None:
        column = next(iter(text or ([] if _holds_labels(frame.index) else ids)), None)
    elif not _holds_labels(frame.index):
        column = next((at for at in text + ids if _tells_rows_apart(frame, at)), None)
    if column is not None:
        labels = frame.values(column)
    if vectors is not None:
        warn_of_unused(frame, set(every) - {column, *text, *ids})
        return labels, vectors
    if others := [frame.names[at] for at in text if at != column]:
        raise ValueError(f"the columns {others} do not hold numbers; drop them")
    warn_of_unused(frame, set(ids) - {column})
    return labels, frame.numbers(sorted(set(every) - {column, *ids}))


def warn_of_unused(frame: Frame, columns: Iterable[int]) -> None:
    if names := [frame.names[at] for at in sorted(columns)]:
        warn(f"the columns {names[:12]} hold numbers, but are no part of the vectors")


def _is_identifier(name: object) -> bool:
    return _IDENTIFIER.fullmatch(str(name)) is not None


def _holds_labels(index: Any) -> bool:
    """Whether the index was made of the items, as by `groupby`, and does not just count rows."""
    if index is None or not all(map(is_name, index.names)) or not index.is_unique:
        return False
    return index.dtype.kind == "O" or _is_identifier(index.name)


def _tells_rows_apart(frame: Frame, at: int) -> bool:
    if as_vector(frame.first(at)) is not None or frame.kinds[at] in "mM":
        return False
    cells = frame.values(at)
    is_plain = all(isinstance(cell, (str, int, np.integer)) for cell in cells)
    return is_plain and len(set(map(as_label, cells))) == len(cells)
