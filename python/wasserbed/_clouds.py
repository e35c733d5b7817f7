"""The trained table, and its queries."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import Path, as_floats, as_label, as_labels, as_path
from ._native import NEIGHBORS, FeatureMap, Index
from ._native import Model as NativeModel
from ._options import Device
from ._progress import Watcher, warn
from ._signals import writing
from ._tables import is_series
from ._transport import transport


class Clouds:
    """What a `Model` holds, and the queries that its other methods build on."""

    _native: NativeModel
    _feature_map: tuple[tuple[int, bool], FeatureMap] | None = None
    _index: Index | None = None
    report: dict[str, Any] | None = None
    """Figures and notes about the run that made this model; None for a loaded one."""

    def __len__(self) -> int:
        return len(self.points)

    def __iter__(self) -> Iterator[str]:
        return iter(self._labels)

    def __contains__(self, item: object) -> bool:
        return self._native.find(as_label(item)) is not None

    def __getitem__(self, item: object) -> NDArray[np.float32]:
        """An item's cloud, (points, dim), or the clouds of a list of items. 7 is the label "7"."""
        if isinstance(item, list) or getattr(item, "ndim", 0) == 1 or is_series(item):
            return self.points[[self.index(each) for each in item]]  # type: ignore[attr-defined]
        cloud: NDArray[np.float32] = self.points[self.index(item)]
        return cloud

    def index(self, item: object) -> int:
        """An item's row in `points`. A KeyError suggests near spellings."""
        return self._native.index(as_label(item))

    @cached_property
    def labels(self) -> list[str]:
        """The items' names, in the order of `points`."""
        return list(self._labels)

    @cached_property
    def _labels(self) -> tuple[str, ...]:
        """Answers use these, since a caller may sort or shuffle `labels` in place."""
        return tuple(self._native.labels())

    @property
    def points(self) -> NDArray[np.float32]:
        """A read-only view of every cloud, (items, points, dim)."""
        return self._native.points()

    @property
    def counts(self) -> NDArray[np.uint64] | None:
        """Each word's count or each node's degree in training, (items,), if the model has them."""
        return self._native.counts()

    @property
    def components(self) -> NDArray[np.uint32]:
        """A number for each item's connected component in a fit of distances, (items,).

        In a directed graph it is the strongly connected one. Any other model has one component.
        """
        found = self._native.components()
        return np.zeros(len(self), np.uint32) if found is None else found

    @property
    def novelty(self) -> NDArray[np.float32]:
        """How unlike every other each item of a map is in the source, from 0 to 1, (items,).

        It is 0 where it was never measured.
        """
        return self._native.novelty()

    @property
    def unplaced(self) -> list[str]:
        """The items with no place on the map, such as rows of zeros or nodes with no edge.

        Pictures and neighbours leave them out.
        """
        return self._native.unplaced()

    def info(self) -> dict[str, Any]:
        """`items`, `points`, `dim`, `ground`, `bounded`, `p`, `reg`, `scale` and `training`.

        The distance between two items is `scale` times `transport` of their clouds, with these
        settings. `holds` lists what the model's file holds. `source` is None, or says what the
        source file beside it `holds`, and why it is `missing` if it is.
        """
        info: dict[str, Any] = json.loads(self._native.info())
        return info

    def distance(self, a: object, b: object) -> float:
        """The distance between two items or clouds, (any points, dim), in the input's units.

        In a fit of distances, two items that no path joins are infinitely far apart. In a directed
        model, the ids of two nodes stand for the source `a` and the target `b`.
        """
        x, y = self._query(a), self._query(b)
        if isinstance(x, str) and isinstance(y, str):
            return float(self._native.distances([(x, y)], {})[0])
        x, y = (self[query] if isinstance(query, str) else query for query in (x, y))
        info = self.info()
        solved = transport(x, y, **{name: info[name] for name in ("reg", "p", "ground", "bounded")})
        if not solved.converged:
            raise ValueError("the clouds are too far apart for their distance to converge")
        return float(info["scale"] * float(solved.distance))

    def distances(
        self,
        lefts: Iterable[object],
        rights: Iterable[object],
        *,
        threads: int | None = None,
        device: Device = "cpu",
    ) -> NDArray[np.float64]:
        """The distance from each of `lefts` to the item at the same place in `rights`, (pairs,)."""
        a, b = as_labels("lefts", lefts), as_labels("rights", rights)
        if len(a) != len(b):
            raise ValueError(f"rights must have as many items as lefts ({len(a)}), not {len(b)}")
        options = {"threads": threads, "device": device}
        return self._native.distances(list(zip(a, b, strict=True)), options)

    def distances_from(self, query: object, *, threads: int | None = None) -> NDArray[np.float64]:
        """The distance from an item, or from a cloud (any points, dim), to each item, (items,)."""
        return self._native.distances_from(self._query(query), {"threads": threads})

    def pairwise(
        self,
        labels: Iterable[object] | None = None,
        *,
        zero_diagonal: bool = False,
        threads: int | None = None,
        quiet: bool | None = None,
    ) -> NDArray[np.float64]:
        """The distances between `labels`, or between all items, (n, n), exactly symmetric.

        With `reg` above 0 an item is apart from itself, and a pair with no path is infinitely far.
        `zero_diagonal` gives the matrix that SciPy's `linkage` and scikit-learn demand: 0 on the
        diagonal and, with a warning, twice the longest distance where there is no path.
        """
        items = None if labels is None else as_labels("labels", labels)
        size = len(self if items is None else items)
        with Watcher(quiet):
            matrix = self._native.pairwise(items, {"threads": threads}).reshape(size, size)
        if zero_diagonal:
            np.fill_diagonal(matrix, 0)
            if (unjoined := np.isinf(matrix)).any():
                matrix[unjoined] = far = 2 * matrix.max(where=~unjoined, initial=0) or 1
                warn(f"pairs with no path, put {far:.4g} apart: {unjoined.sum() // 2}")
        return matrix

    def neighbors(
        self,
        label: object,
        n: int = NEIGHBORS,
        *,
        among: Iterable[object] | None = None,
        exclude: Iterable[object] | None = None,
        approximate: bool = False,
    ) -> list[tuple[str, float]]:
        """The `n` nearest other items and their distances, nearest first.

        They are fewer if no path leads to more. `label` may also be a cloud that is not in the
        model, (any points, dim). Only labels in `among`, and none in `exclude`, are answers; any
        that the model lacks get a warning.
        With `approximate`, the first call makes an index, which is faster and misses a few.

        Example:
            >>> model = Model([[[0.0]], [[1.0]], [[5.0]]], ["a", "b", "c"])
            >>> [(item, round(distance)) for item, distance in model.neighbors("a", n=2)]
            [('b', 1), ('c', 5)]
        """
        query, index = self._query(label), self._indexed() if approximate else None
        return self._native.neighbors(query, {"n": n, "index": index, **_limits(among, exclude)})

    def recommend(
        self,
        label: object,
        n: int = NEIGHBORS,
        *,
        among: Iterable[object] | None = None,
        exclude: Iterable[object] | None = None,
    ) -> list[tuple[str, float]]:
        """As `neighbors`, but without the items that `label` was linked to in training.

        Of two kinds of item, the answers are of the other kind.

        Example:
            >>> from wasserbed import train_graph
            >>> likes = [("ann", "tea"), ("ann", "jam"), ("bob", "tea")]
            >>> train_graph(likes, fit="links", bipartite=True).recommend("left:bob")[0][0]
            'right:jam'
        """
        return self._native.recommend(as_label(label), {"n": n, **_limits(among, exclude)})

    def neighbor_table(
        self,
        labels: Iterable[object] | None = None,
        n: int = NEIGHBORS,
        *,
        among: Iterable[object] | None = None,
        exclude: Iterable[object] | None = None,
        approximate: bool = False,
        threads: int | None = None,
        quiet: bool | None = None,
    ) -> dict[str, list[tuple[str, float]]]:
        """`neighbors` of each of `labels`, or of every item; an `unplaced` one has none."""
        items = self._native.labels() if labels is None else as_labels("labels", labels)
        index = self._indexed(threads, quiet) if approximate else None
        keywords = {"n": n, "index": index, "threads": threads, **_limits(among, exclude)}
        with Watcher(quiet):
            table = self._native.neighbor_table(items, keywords)
        return dict(zip(items, table, strict=True))

    def features(
        self,
        n: int,
        clouds: ArrayLike | None = None,
        *,
        approximate: bool = False,
        threads: int | None = None,
        quiet: bool | None = None,
    ) -> NDArray[np.float32]:
        """`n` numbers for each item, (items, n), for classifiers and other tools that need vectors.

        They do not depend on the order of a cloud's points. With `clouds`, (count, any points,
        dim), they are those clouds' features in the same space, (count, n). `approximate` finds
        them through an index.
        """
        queries = None if clouds is None else self._clouds("clouds", clouds, axes=3)
        with Watcher(quiet):
            kept = self._feature_map
            if kept is None or kept[0] != (n, approximate):
                keywords = {"n": n, "approximate": approximate, "threads": threads}
                kept = (n, approximate), FeatureMap(self._native, keywords)
                self._feature_map = kept
            return kept[1].apply(queries, {"threads": threads}).reshape(-1, n)

    def save(self, path: Path) -> None:
        """Writes the model as a safetensors file. A failure leaves the earlier files whole.

        The vectors or edges that it was trained on go to a second file, with `.source` before the
        ending. Only adding, `place`, `recommend`, `eval.links` and directed paths need that file.
        """
        with writing():
            self._native.save(as_path("path", path))

    def _indexed(self, threads: int | None = None, quiet: bool | None = None) -> Index:
        if self._index is None:
            with Watcher(quiet):
                self._index = Index(self._native, {"threads": threads})
        return self._index

    def _query(self, query: Any) -> str | NDArray[np.float32]:
        if isinstance(query, list) or len(getattr(query, "shape", ())) > 0:
            return self._clouds("a cloud", query, axes=2)
        return as_label(query)

    def _clouds(self, name: str, clouds: ArrayLike, axes: int) -> NDArray[np.float32]:
        array, dim = as_floats(name, clouds, np.float32), self.points.shape[2]
        if array.ndim != axes or array.shape[-1] != dim or array.shape[-2] == 0:
            shape = f"({'count, ' * (axes - 2)}points, {dim})"
            raise ValueError(f"{name} must have the shape {shape}, not {array.shape}")
        return array


def _limits(among: Iterable[object] | None, exclude: Iterable[object] | None) -> dict[str, object]:
    lists = {"among": among, "exclude": exclude}
    return {name: as_labels(name, items) for name, items in lists.items() if items is not None}
