"""An item's meanings, the clouds of texts, and averages of clouds."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from . import _native
from ._arrays import as_floats, as_label, as_labels
from ._clouds import Clouds
from ._native import DESCRIBERS
from ._progress import Watcher

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

_Found: TypeAlias = list[tuple[float, list[int], list[str], float, tuple[Any, Any, Any]]]
# How many items' meanings are cached, for `meaning` in a loop over sentences.
_CACHED = 4096


@dataclass(frozen=True)
class Meaning:
    """A place that the source gives an item on a map. An overflow place is no meaning."""

    index: int
    """Its number among the item's meanings, from 0 for the largest."""
    share: float
    """Its share of the item's points."""
    points: list[int]
    """Those points, as indices into the item's cloud."""
    neighbors: list[str]
    """The words typical of a divided word's use; otherwise the items nearest to those points."""
    evidence: float
    """How sure the source is of it, from 0 to 1: 1 for an only meaning, and 0 if never tested."""
    members: list[int] = field(default_factory=list, repr=False)
    """Of a set, the rows of the input that are there, from 0 and the most central first."""
    member_labels: list[str] = field(default_factory=list, repr=False)
    """Their labels, which are those of `Model.member_map`."""
    passages: list[str] = field(default_factory=list, repr=False)
    """Of a document, the passages that are there, in the same order."""


class Meanings(Clouds):
    """The methods of a `Model` for meanings, texts and averages."""

    def meanings(self, item: object, n: int = DESCRIBERS) -> list[Meaning]:
        """An item's meanings on a map, the largest first, each described by `n` other items.

        An item that is `unplaced` has none.

        Example:
            >>> clouds = [[[0, 0], [0, 0], [90, 0]], [[0, 0]] * 3, [[90, 0]] * 3]
            >>> model = Model(clouds, ["bank", "money", "river"], bounded=True, p=2)
            >>> [(meaning.points, meaning.neighbors) for meaning in model.meanings("bank", n=1)]
            [([0, 1], ['money']), ([2], ['river'])]
            >>> model.meaning("bank", "the bank of a river").index
            1
        """
        return _as_meanings(self._find_meanings(as_label(item), n))

    @cached_property
    def _find_meanings(self) -> Callable[[str, int], _Found]:
        model = self._native

        @lru_cache(_CACHED)
        def find(item: str, n: int) -> _Found:
            with Watcher(quiet=True):
                return _native.meanings(model, [item], {"n": n, "threads": 1})[0]

        return find

    def meaning(self, item: object, sentence: str, n: int = DESCRIBERS) -> Meaning:
        """The one of an item's `meanings` that a sentence uses."""
        index = _native.meaning_index(self._native, as_label(item), _as_text("sentence", sentence))
        return self.meanings(item, n)[index]

    def meaning_table(
        self,
        items: Iterable[object] | None = None,
        n: int = DESCRIBERS,
        *,
        threads: int | None = None,
        quiet: bool | None = None,
    ) -> dict[str, list[Meaning]]:
        """`meanings` of each of `items`, or of every item with the most divided first."""
        if items is None:
            items = [item for item, _ in self.most_divided()]
        labels = as_labels("items", items)
        with Watcher(quiet):
            table = _native.meanings(self._native, labels, {"n": n, "threads": threads})
        return dict(zip(labels, map(_as_meanings, table), strict=True))

    def most_divided(self) -> list[tuple[str, float]]:
        """Every item and its effective number of meanings, sum(share)² / sum(share²).

        The highest comes first and, among equals, the surest.
        """
        return _native.most_divided(self._native)

    def embed(self, text: str) -> NDArray[np.float32]:
        """The cloud of a phrase, a sentence or a word, (any number of points, dim).

        It holds the clouds of the text's words, with more copies of the rarer ones. A word that the
        model lacks gets a cloud from its spelling. It is a ValueError if no word gets one. On a
        map of documents, it holds the clouds of those that `search` finds first.
        """
        points = _native.embed(self._native, _as_text("text", text))
        return points.reshape(-1, self.points.shape[2])

    def text_distance(self, a: str, b: str) -> float:
        """The converged distance between the clouds that `embed` gives two texts."""
        return _native.text_distance(self._native, _as_text("a", a), _as_text("b", b))

    def average(
        self, items: Iterable[object], weights: ArrayLike | None = None
    ) -> NDArray[np.float32]:
        """The `barycenter` of some items' clouds, (points, dim).

        On a map the space between two places is no nearer to either. There the items share out the
        points by their weights, and only points that are near each other are averaged. To compare
        sets of items, train with `groups` instead.
        """
        points = _native.average(self._native, as_labels("items", items), _weighted(weights))
        return points.reshape(self.points.shape[1:])


def barycenter(
    clouds: Iterable[ArrayLike], weights: ArrayLike | None = None
) -> NDArray[np.float64]:
    """The Wasserstein barycentre: the cloud whose weighted mean of W² to `clouds` is least.

    Transport is exact, with squared Euclidean cost. The result has as many points as the largest
    cloud, and is the best of the local minima that are found from several starts.

    Args:
        clouds: Each (any points, dim), with at most 1,024 points.
        weights: One for each cloud, in any unit; equal by default.

    Example:
        >>> barycenter([[[0, 0], [10, 0]], [[14, 4], [2, 4]]]).tolist()
        [[1.0, 2.0], [12.0, 2.0]]
    """
    arrays = [as_floats("clouds", cloud, np.float64) for cloud in clouds]
    shapes = {array.shape[1:] for array in arrays}
    if len(shapes) != 1 or arrays[0].ndim != 2:
        found = [array.shape for array in arrays[:8]]
        raise ValueError(
            f"clouds must each have the shape (points, dim), with one dim, not {found}"
        )
    return _native.barycenter(arrays, _weighted(weights)).reshape(-1, arrays[0].shape[1])


def _weighted(weights: ArrayLike | None) -> dict[str, object]:
    if weights is None:
        return {}
    return {"weights": as_floats("weights", weights, np.float64).tolist()}


def _as_text(name: str, text: object) -> str:
    if not isinstance(text, str):
        raise ValueError(f"{name} must be a string, not a {type(text).__name__}")
    return as_label(text)


def _as_meanings(found: _Found) -> list[Meaning]:
    return [
        Meaning(index, share, list(points), list(neighbors), evidence, *map(list, members))
        for index, (share, points, neighbors, evidence, members) in enumerate(found)
    ]
