"""A corpus, from whatever holds it."""

from __future__ import annotations

import itertools
import os
import pathlib
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ._arrays import as_label, as_path, is_a, is_missing, is_path
from ._progress import warn
from ._tables import as_table

_FILE_NAME = re.compile(r"\S+\.(txt|text|md|csv|tsv|gz|bz2|zst|zip)", re.IGNORECASE)


def passages(corpus: Any, text_column: object = None) -> Iterator[pathlib.Path | str | list[str]]:
    """The parts of a corpus in one pass: files, running text, and sentences of tokens."""
    is_frame = is_a(corpus, "polars", "LazyFrame") or hasattr(corpus, "columns")
    for number, part in enumerate(_cells(corpus, text_column) if is_frame else _parts(corpus)):
        if not is_frame and text_column is not None and not isinstance(part, os.PathLike):
            raise ValueError("text_column is for files and DataFrames; leave it out for text")
        if isinstance(part, (str, bytes)):
            yield _decoded(part) if isinstance(part, bytes) else as_label(part)
        elif is_path(part):
            yield pathlib.Path(as_path("corpus", part))
        elif isinstance(part, Iterable) and not is_missing(part):
            yield [token if type(token) is str else _as_token(token, number) for token in part]
        else:
            raise ValueError(f"sentence {number} must be text or a list of tokens, not {part!r}")


def _cells(frame: Any, column: object) -> Iterator[Any]:
    # As a table, pandas' lists of tokens would be text.
    table = None if is_a(frame, "pandas", "DataFrame") else as_table(frame)
    names = table.names if table else list(map(as_label, frame.columns))
    if column is None or as_label(column) not in names:
        raise ValueError(f"text_column must name one column, of {names[:12]}, not {column!r}")
    at = names.index(as_label(column))
    for cell in table.cells(at) if table else frame.iloc[:, at]:
        # A spreadsheet holds a text such as 1984 as a number.
        yield "" if is_missing(cell) else cell if isinstance(cell, Iterable) else as_label(cell)


def _parts(corpus: Any) -> Iterable[Any]:
    """The corpus's own parts, or paths where those name files."""
    corpus = corpus.to_pylist() if hasattr(corpus, "to_pylist") else corpus
    if isinstance(corpus, str) and ("\n" in corpus or " " in corpus) and not _is_file(corpus):
        raise FileNotFoundError(f"no file is named {corpus[:80]!r}; for text itself, pass [text]")
    if isinstance(corpus, (bytes, Mapping)) or not isinstance(corpus, (Iterable, os.PathLike)):
        raise ValueError(f"corpus must be files, texts or lists of tokens, not {corpus!r:.40}")
    parts: Any = [pathlib.Path(corpus)] if is_path(corpus) else corpus
    rest = iter(parts)
    # A generator may fill one list again for each sentence, so only text is looked ahead at.
    first = list(itertools.islice(rest, 1))
    first += itertools.islice(rest, 7 if all(map(is_path, first)) else 0)
    are_names = first and all(isinstance(it, str) and _FILE_NAME.fullmatch(it) for it in first)
    if not are_names and not any(map(_is_file, first)):
        return itertools.chain(first, rest)
    paths = [pathlib.Path(as_path("each of a list of files", part)) for part in [*first, *rest]]
    # A mistyped name should not wait for the files before it to be read.
    for path in paths:
        os.stat(path)
    return paths


def _decoded(text: bytes) -> str:
    try:
        return text.decode()
    except UnicodeDecodeError:
        warn("bytes that are not UTF-8 were taken for breaks between words; decode them first")
        return text.decode(errors="replace")


def _as_token(token: object, sentence: int) -> str:
    if is_missing(token):
        raise ValueError(f"sentence {sentence} has the token {token!r}; drop missing values")
    return as_label(token)


def _is_file(value: object) -> bool:
    return is_path(value) and os.path.isfile(os.path.expanduser(value))
