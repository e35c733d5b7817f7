"""Documents from whatever holds them, and the queries that a map of them answers."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from . import _native
from ._arrays import as_label, as_labels, as_path, is_a, is_missing, is_path
from ._clouds import Clouds
from ._native import NEIGHBORS
from ._progress import Watcher
from ._tables import as_table, is_series


class Hit(NamedTuple):
    """A document that a query found."""

    item: str
    score: float
    """That of its best passage: the cosine under the model's encoder, or else BM25."""
    title: str
    passage: str


class Documents(Clouds):
    """The methods of a `Model` of documents, which need its source file."""

    def search(self, query: str, n: int = NEIGHBORS) -> list[Hit]:
        """The `n` documents that best match a query in plain text, the best first.

        Without an encoder, only those that have a word of the query are found.
        """
        if not isinstance(query, str):
            raise ValueError(f"query must be a string, not a {type(query).__name__}")
        with Watcher(quiet=True):
            return [Hit(*hit) for hit in _native.search(self._native, query, {"n": n})]

    def text(self, item: object) -> str:
        """The whole text of a document."""
        return _native.document_text(self._native, as_label(item))


def labelled_texts(
    texts: Any, labels: Iterable[object] | None = None, titles: Iterable[object] | None = None
) -> _native._Texts:
    """The kind of holder; paths, a table or texts; any labels; and any titles."""
    own, kind = None, "texts"
    data: Any
    if is_path(texts):
        kind, data = "paths", [as_path("texts", texts)]
        if " " in data[0] and not os.path.exists(data[0]):
            raise FileNotFoundError(f"no file is named {data[0][:80]!r}; for a text, pass [text]")
    elif not is_series(texts) and (table := as_table(texts)) is not None:
        kind, data = "table", table
    elif isinstance(texts, Mapping):
        own, data = list(texts), _strings("text", texts.values())
    elif isinstance(texts, Iterable) and not isinstance(texts, bytes):
        if is_a(texts, "pandas", "Series") and texts.index.tolist() != list(range(len(texts))):  # type: ignore[attr-defined, arg-type]
            own = texts.index  # type: ignore[attr-defined]
        cells = texts.to_pylist() if hasattr(texts, "to_pylist") else list(texts)
        if cells and all(isinstance(it, os.PathLike) or _is_file(it) for it in cells):
            kind, data = "paths", [as_path("each of a list of files", it) for it in cells]
        else:
            data = _strings("text", cells)
    else:
        raise ValueError(f"texts must be strings, a table or a path, not {texts!r:.40}")
    labels = own if labels is None else labels
    names = None if labels is None else as_labels("labels", labels)
    return kind, data, names, None if titles is None else _strings("title", titles)


def _is_file(cell: object) -> bool:
    return isinstance(cell, str) and os.path.isfile(cell)


def _strings(kind: str, cells: Iterable[object]) -> list[str]:
    strings = []
    for number, cell in enumerate(cells):
        # A spreadsheet holds a text such as 1984 as a number.
        if not (isinstance(cell, str | int | float) or is_missing(cell)):
            raise ValueError(f"{kind} {number} must be a string, not {cell!r:.40}")
        strings.append("" if is_missing(cell) else as_label(cell))
    return strings
