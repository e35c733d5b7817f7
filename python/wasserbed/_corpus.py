"""A corpus, from whatever holds it."""

from __future__ import annotations

import itertools
import os
import pathlib
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ._arrays import as_label, as_path, is_a, is_missing, is_path
from ._frames import as_frame
from ._progress import warn

# How many strings of a list are looked for on the disk.
_LOOKED_FOR = 8
_FILE_NAME = re.compile(r"\S+\.(txt|text|md|csv|tsv|gz|bz2|zst|zip)", re.IGNORECASE)


def passages(corpus: Any, text_column: object = None) -> Iterator[pathlib.Path | str | list[str]]:
    """The parts of a corpus in one pass: files, running text, and sentences of tokens."""
    if (frame := as_frame(corpus)) is None:
        parts = _parts(corpus)
    elif text_column is None:
        raise ValueError(f"a corpus is one column; pass text_column, one of {frame.names[:12]}")
    else:
        cells = frame.values(frame.find("text_column", text_column))
        parts = map(_as_passage, cells)
    for number, part in enumerate(parts):
        if frame is None and text_column is not None and not isinstance(part, os.PathLike):
            raise ValueError("text_column is for files and DataFrames; leave it out for text")
        if isinstance(part, bytes):
            yield _decoded(part)
        elif isinstance(part, str):
            yield as_label(part)
        elif is_path(part):
            yield pathlib.Path(as_path("corpus", part))
        elif isinstance(part, Iterable) and not is_missing(part):
            yield [token if type(token) is str else _as_token(token, number) for token in part]
        else:
            raise ValueError(f"sentence {number} must be text or a list of tokens, not {part!r}")


def _parts(corpus: Any) -> Iterable[Any]:
    """The corpus's own parts, or paths where those name files."""
    if is_a(corpus, "pyarrow", "ChunkedArray") or is_a(corpus, "pyarrow", "Array"):
        corpus = corpus.to_pylist()
    if isinstance(corpus, str) and ("\n" in corpus or " " in corpus) and not _is_file(corpus):
        raise FileNotFoundError(f"no file is named {corpus[:80]!r}; for text itself, pass [text]")
    if is_path(corpus):
        corpus = [pathlib.Path(corpus)]
    if (
        isinstance(corpus, (bytes, Mapping))
        or not isinstance(corpus, Iterable)
        or hasattr(corpus, "columns")
    ):
        raise ValueError(
            "corpus must be files, strings of text or lists of tokens, such as one column of a "
            f"DataFrame, not a {type(corpus).__name__}"
        )
    rest = iter(corpus)
    # A generator may fill one list again for each sentence, so only text is looked ahead at.
    first = []
    for part in rest:
        first.append(part)
        if len(first) == _LOOKED_FOR or not is_path(part):
            break
    parts = itertools.chain(first, rest)
    if not any(map(_is_file, first)) and not (first and all(map(_is_file_name, first))):
        return parts
    paths = [pathlib.Path(as_path("each of a list of files", part)) for part in parts]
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


def _as_passage(cell: object) -> object:
    """A spreadsheet holds a text such as 1984 as a number."""
    return "" if is_missing(cell) else cell if isinstance(cell, Iterable) else as_label(cell)


def _as_token(token: object, sentence: int) -> str:
    if is_missing(token):
        raise ValueError(f"sentence {sentence} has the token {token!r}; drop missing values")
    return as_label(token)


def _is_file(value: object) -> bool:
    return is_path(value) and os.path.isfile(os.path.expanduser(value))


def _is_file_name(value: object) -> bool:
    return isinstance(value, str) and _FILE_NAME.fullmatch(value) is not None
