"""The model as users see it: its queries, its meanings, its pictures and gensim's names."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from typing import Any, Literal, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arrays import Path, as_floats, as_label, as_labels, as_path, is_path, row_labels
from ._documents import Documents, labelled_texts
from ._encoders import Encoder
from ._gensim import GensimNames
from ._meanings import Meanings
from ._options import Device, Ground
from ._pictures import Pictures
from ._progress import Watcher
from ._regions import Regions
from ._results import Results
from ._vectors import as_groups, labelled_vectors


class Model(Pictures, Meanings, Regions, Documents, Results, GensimNames):
    """A cloud of points for each item. It never changes, and threads can share it.

    A `train_` function or `load` gives one. The constructor is for clouds that come from elsewhere.

    Args:
        points: The clouds, (items, points, dim).
        labels: The items' names, which are put in normal form C; their row numbers by default.
        ground: The metric between points.
        bounded: Turns a ground distance r into r / sqrt(1 + r²).
        p: The power of the ground distance.
        reg: The weight of the entropy.
        scale: Multiplies every distance.

    Example:
        >>> model = Model([[[0, 0], [0, 2]], [[3, 4], [3, 6]]], ["near", "far"], reg=0)
        >>> len(model), "far" in model, model["far"].shape, round(model.distance("near", "far"), 3)
        (2, True, (2, 2), 5.0)
    """

    def __init__(
        self,
        points: ArrayLike,
        labels: Iterable[object] | None = None,
        *,
        ground: Ground | None = None,
        bounded: bool | None = None,
        p: float | None = None,
        reg: float | None = None,
        scale: float | None = None,
    ) -> None:
        clouds = as_floats("points", points, np.float32)
        if clouds.ndim != 3:
            raise ValueError(f"points must have the shape (items, points, dim), not {clouds.shape}")
        keywords = {"ground": ground, "bounded": bounded, "p": p, "reg": reg, "scale": scale}
        self._native = _native.Model(row_labels(labels, len(clouds)), clouds, keywords)

    @classmethod
    def _of(cls, native: _native.Model, report: dict[str, Any] | None = None) -> Model:
        model = cls.__new__(cls)
        model._native, model.report = native, report
        return model

    @overload
    def place(
        self,
        vectors: Any,
        *,
        return_novelty: Literal[False] = False,
        groups: Any = None,
        use_rep: str | None = None,
        fill: Literal["mean", "zero"] | None = None,
        epochs: int | None = None,
        seed: int | None = None,
        threads: int | None = None,
        device: Device | None = None,
        quiet: bool | None = None,
    ) -> NDArray[np.float32]: ...
    @overload
    def place(
        self,
        vectors: Any,
        *,
        return_novelty: Literal[True],
        groups: Any = None,
        use_rep: str | None = None,
        fill: Literal["mean", "zero"] | None = None,
        epochs: int | None = None,
        seed: int | None = None,
        threads: int | None = None,
        device: Device | None = None,
        quiet: bool | None = None,
    ) -> tuple[NDArray[np.float32], NDArray[np.float32]]: ...
    def place(
        self,
        vectors: Any,
        *,
        return_novelty: bool = False,
        groups: Any = None,
        use_rep: str | None = None,
        fill: Literal["mean", "zero"] | None = None,
        epochs: int | None = None,
        seed: int | None = None,
        threads: int | None = None,
        device: Device | None = None,
        quiet: bool | None = None,
    ) -> NDArray[np.float32] | tuple[NDArray[np.float32], NDArray[np.float32]]:
        """A cloud for each new vector, (rows, points, dim), among those of a model of vectors.

        `vectors` is anything that `train_vectors` takes. The model is unchanged, and a row's cloud
        does not depend on the other rows. With `return_novelty`, a map gives the clouds and each
        row's `novelty`, (rows,).

        A map of sets gives a cloud for each of `groups`, in the order of their first rows, or else
        for each row. A map of documents takes what `train_documents` does.

        Example:
            >>> from wasserbed import train_vectors
            >>> model = train_vectors([[1, 0], [9, 1], [0, 1], [1, 9]], ["a", "b", "c", "d"])
            >>> model.neighbors(model.place([[1, 8]])[0], n=1)[0][0]
            'd'
        """
        keywords = {"epochs": epochs, "seed": seed, "threads": threads, "device": device}
        given = {**keywords, "fill": fill, "use_rep": use_rep, "groups": as_groups(groups)}
        with Watcher(quiet):
            if self.info()["training"].get("task") == "documents":
                points, novelty = _native.place_documents(
                    self._native, labelled_texts(vectors), given
                )
            else:
                points, novelty = _native.place(self._native, labelled_vectors(vectors), given)
        clouds = points.reshape(-1, *self.points.shape[1:])
        if return_novelty and len(novelty) != len(clouds):
            raise ValueError("return_novelty is for maps, and this model is none")
        return (clouds, novelty) if return_novelty else clouds

    def member_map(self) -> Model:
        """The map of all the sets' members, or of all the documents' passages."""
        return Model._of(_native.member_map(self._native))

    def dot_map(
        self, *, seed: int | None = None, threads: int | None = None, quiet: bool | None = None
    ) -> Model:
        """An ordinary map with one dot for each set or document, near if their clouds are."""
        with Watcher(quiet):
            native, report = _native.dot_map(self._native, {"seed": seed, "threads": threads})
        return Model._of(native, json.loads(report))

    def with_encoder(self, encoder: Any) -> Model:
        """The same map of documents, with the encoder that it was trained with.

        A file keeps only an encoder's name, so this is for an object, or a folder that has moved.
        """
        return Model._of(_native.with_encoder(self._native, Encoder(encoder)), self.report)

    def subset(self, labels: Iterable[object]) -> Model:
        """A whole model of only these items, in this order, with the same distances between them.

        Example:
            >>> model = Model([[[0.0]], [[1.0]], [[5.0]]], ["a", "b", "c"]).subset(["c", "a"])
            >>> model.labels, round(model.distance("a", "c"))
            (['c', 'a'], 5)
        """
        rows = [self.index(item) for item in as_labels("labels", labels)]
        return Model._of(self._native.subset(rows))

    def rename_regions(self, names: Mapping[int, str | None]) -> Model:
        """The same map, which stores your own name for each of these `regions`, by its id.

        None restores a region's usual name.
        """
        if not hasattr(names, "items"):
            raise ValueError("names must be a dict from each region's id to its name")
        if not all(isinstance(name, str | None) for name in dict(names).values()):
            raise ValueError(
                "each name must be a text or None; leave out the empty cells of a table"
            )
        pairs = [(as_label(region), name or "") for region, name in names.items()]
        return Model._of(self._ask(_native.rename_regions, {}, pairs))

    def __repr__(self) -> str:
        return f"<wasserbed.Model of {self._native.describe()}>"

    # A pickle holds the model and its source as one file, so later releases can open it.
    def __getstate__(self) -> dict[str, Any]:
        return {"file": self._native.to_bytes(), "report": self.report}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._native, self.report = _native.Model.from_bytes(state["file"]), state["report"]


def load(path: Path, *, mmap: bool = False) -> Model:
    """Reads a model and any source file beside it, or a checkpoint.

    With `mmap` its clouds stay in the file, and processes that map it share them. While the model
    lives, writing into that file then changes its answers or kills Python. The source file is then
    read only if it is needed.
    """
    return Model._of(_native.Model.load(as_path("path", path), bool(mmap)))


def as_model(name: str, model: object) -> Model:
    if isinstance(model, Model):
        return model
    if is_path(model):
        return load(model)
    raise ValueError(f"{name} must be a Model or its path, not a {type(model).__name__}")
