"""Pretrained models that give texts vectors, and the file that keeps those."""

from __future__ import annotations

import hashlib
import os
import pathlib
import sqlite3
from collections.abc import Callable
from contextlib import closing
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arrays import as_floats, as_path, is_path

_PROBES = 3
# Room for a prompt, which a model may put before each text.
_PROMPT_TOKENS = 16


class Encoder:
    """A sentence-transformers model by its name or folder, or any object with `encode`."""

    def __init__(self, encoder: Any, cache: Any = None) -> None:
        if is_path(encoder):
            self.name, self._given = as_path("encoder", encoder), None
        elif callable(getattr(encoder, "encode", None)):
            self.name, self._given = "", encoder
        else:
            raise ValueError(
                f"encoder must be a name, a folder or have encode, not {encoder!r:.40}"
            )
        self._cache = None if cache is None else as_path("cache", cache)
        self._identity = ""

    def encode(self, texts: list[str], are_queries: bool) -> NDArray[np.float32]:
        """Their vectors, one after another."""
        if self._cache is None or are_queries:
            return self._encode(texts, are_queries).ravel()
        self._identity = self._identity or self._identify(texts)
        keys = [hashlib.sha256(f"{self._identity}\0{text}".encode()).digest() for text in texts]
        try:
            with closing(sqlite3.connect(self._cache)) as cache, cache:
                cache.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector)")
                found = (cache.execute("SELECT * FROM vectors WHERE key = ?", [it]) for it in keys)
                known = dict(row for rows in found for row in rows)
                new = {key: text for key, text in zip(keys, texts, strict=True) if key not in known}
                if new:
                    rows = map(np.ndarray.tobytes, self._encode(list(new.values()), False))
                    new_rows = list(zip(new, rows, strict=True))
                    cache.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", new_rows)
                    known.update(new_rows)
        except sqlite3.Error as error:
            raise OSError(f"cannot keep vectors in {self._cache}: {error}; move it") from None
        return np.concatenate([np.frombuffer(known[key], np.float32) for key in keys])

    def _identify(self, texts: list[str]) -> str:
        """A name is known without loading its model, and an object by what it makes of `texts`."""
        if self._given is None:
            return f"{self.name} {_version(self.name)}"
        return hashlib.sha256(self._encode(texts[:_PROBES], False).round(4).tobytes()).hexdigest()

    def _encode(self, texts: list[str], are_queries: bool) -> NDArray[np.float32]:
        """A text that the model would cut short is the mean of its pieces."""
        model = _load(self.name, _version(self.name)) if self._given is None else self._given
        fullness = _fullness(model)
        pieces = [_pieces(text, fullness) for text in texts]
        flat = [piece for own in pieces for piece in own]
        encode = getattr(model, "encode_query" if are_queries else "encode_document", model.encode)
        options = {"show_progress_bar": False} if self._given is None else {}
        vectors = as_floats("the encoder's vectors", encode(flat, **options), np.float32)
        if vectors.ndim != 2 or len(vectors) != len(flat):
            shape = f"({len(flat)}, dim), not {vectors.shape}"
            raise ValueError(f"the encoder must give a vector for each text: the shape {shape}")
        starts = np.cumsum([0, *map(len, pieces)])[:-1]
        lengths = np.array([len(piece) for piece in flat], np.float32)[:, None]
        means = np.add.reduceat(vectors * lengths, starts) / np.add.reduceat(lengths, starts)
        return np.asarray(means, np.float32)


def _fullness(model: Any) -> Callable[[str], float]:
    """A text's tokens over the most that the model reads."""
    most, tokenizer = getattr(model, "max_seq_length", None), getattr(model, "tokenizer", None)
    if not isinstance(most, int) or not callable(tokenizer):
        return lambda _: 0.0
    room = max(most - _PROMPT_TOKENS, most // 2)
    return lambda text: len(tokenizer(text, verbose=False)["input_ids"]) / room


def _pieces(text: str, fullness: Callable[[str], float]) -> list[str]:
    """Each is as long as fits, since halves tell the topic less well than a whole start does."""
    pieces = []
    while len(text) > 1 and (full := fullness(text)) > 1:
        last = max(int(len(text) / full), 1)
        ends = (text.rfind(end, last - last // 3, last) + 1 for end in (". ", " "))
        cut = next(filter(None, ends), last)
        pieces += _pieces(text[:cut], fullness)
        text = text[cut:]
    return [*pieces, text]


def _version(name: str) -> str:
    """A folder's files, with their sizes and times, since a model may be trained again in place."""
    files = sorted(pathlib.Path(name).rglob("*")) if os.path.isdir(name) else []
    return str(
        [(it.name, it.stat().st_size, it.stat().st_mtime_ns) for it in files if it.is_file()]
    )


@lru_cache(1)
def _load(name: str, _version: str) -> Any:
    """On a GPU, if PyTorch finds one."""
    try:
        from sentence_transformers import SentenceTransformer
    except ImportError as error:
        raise ImportError('an encoder needs an extra; run pip install "wasserbed[text]"') from error
    try:
        return SentenceTransformer(name)
    except (OSError, ValueError) as error:
        cause = str(error).partition("\n")[0]
        remedy = "give the name of a sentence-transformers model on the hub, or its folder"
        raise OSError(f"cannot load the encoder {name!r} ({cause}); {remedy}") from error
