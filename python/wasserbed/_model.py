"""The trained table."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arrays import Path, as_label


class Model:
    """A cloud of points for each item."""

    _native: _native.Model
    points: NDArray[np.float32]
    report: dict[str, Any] | None

    @classmethod
    def _of(cls, native: _native.Model, report: dict[str, Any] | None = None) -> Model:
        model = cls.__new__(cls)
        model._native, model.points, model.report = native, native.points(), report
        return model

    @property
    def labels(self) -> list[str]:
        """The items' names, in the order of `points`."""
        return self._native.labels()

    def __len__(self) -> int:
        return len(self.points)

    def distance(self, a: object, b: object) -> float:
        """The converged distance between two items, in the input's units."""
        return float(self._native.distances([(as_label(a), as_label(b))], 1)[0])

    def save(self, path: Path) -> None:
        """Writes the model as a safetensors file."""
        self._native.save(path)


def load(path: Path) -> Model:
    """Opens a model or a checkpoint."""
    return Model._of(_native.Model.load(path))
