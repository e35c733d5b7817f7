"""Graphs and tables of pairs in the forms that the native module reads."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._arrays import as_floats

Options = Mapping[str, Any]


@dataclass
class Rows:
    """Rows of two positions in `labels`, and perhaps a number."""

    labels: list[str]
    ends: NDArray[Any]
    values: NDArray[Any] | None = None
    description: str = "a list of pairs"
    directed: bool | None = None
    """None if the rows have a direction only where one is asked for."""
    weight_name: str | None = None

    def __post_init__(self) -> None:
        self.ends = np.ascontiguousarray(self.ends, np.uint32).reshape(-1, 2)
        self.values = None if self.values is None else as_floats("weights", self.values, float)


class Matrix(NamedTuple):
    """The labels of the rows and of the columns, and all the cells or just the stored ones."""

    labels: list[list[str]]
    cells: NDArray[np.float64] | Rows
    is_graph: bool
    options: Options
