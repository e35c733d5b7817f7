"""Pictures, explanations and the explorer. Each shows itself in a notebook."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias, TypeVar, overload

from . import _native
from ._arrays import Path, as_label, as_labels, as_path, is_a, is_path
from ._clouds import Clouds
from ._explorer import Explorer, can_be_live
from ._item_table import joined
from ._options import PlotOptions, ReadOptions
from ._palettes import as_palette
from ._progress import Watcher, warn
from ._signals import writing

if TYPE_CHECKING:
    from typing_extensions import Unpack

_Items: TypeAlias = Iterable[object] | str | int | None
_Axes = TypeVar("_Axes")


class Picture:
    """A finished drawing."""

    def __init__(self, native: _native.Picture) -> None:
        self._native = native

    def svg(self) -> str:
        """The SVG document, in which labels are text."""
        return self._native.svg()

    def png(self) -> bytes:
        """The same drawing as the contents of a PNG file."""
        self._warn_of_missing_glyphs()
        return self._native.png()

    def save(self, path: Path) -> None:
        """Writes the picture, as `path` ends in .svg or .png."""
        name = as_path("path", path)
        with writing():
            self._native.save(name)
        if name.lower().endswith(".png"):
            self._warn_of_missing_glyphs()

    def draw(self, ax: Any) -> Any:
        """Draws the picture, without its caption, in matplotlib's axes, and returns those."""
        if not is_a(ax, "matplotlib.axes", "Axes"):
            raise ValueError(f"ax must be one of matplotlib's Axes, not a {type(ax).__name__}")
        if (scene := self._native.scene()) is None:
            raise ValueError("axes take one panel of a model; give each item axes of its own")
        from ._matplotlib import draw

        draw(ax, scene[0].reshape(-1, 4), json.loads(scene[1]))
        return ax

    def _warn_of_missing_glyphs(self) -> None:
        if warning := self._native.png_warning():
            warn(warning)

    def _repr_svg_(self) -> str:
        return self.svg()

    def __repr__(self) -> str:
        return '<wasserbed.Picture: .save("name.png") writes it>'


class Move(NamedTuple):
    """Mass that goes from point `source` of the first cloud to point `target` of the second."""

    source: int
    target: int
    mass: float
    """The masses of all moves sum to 1."""
    length: float
    """The ground distance between the points, in the input's units."""
    share: float
    """This move's share of the whole cost."""


class Place(NamedTuple):
    """One of an item's meanings, or one of its overflow places."""

    share: float
    points: list[int]
    neighbors: list[str]
    evidence: float
    overflow: bool
    """Whether it only keeps neighbours, and is no meaning."""
    members: list[int]
    """As in `Meaning`, but where the two items meet, those nearest to the other come first."""
    member_labels: list[str]
    passages: list[str]


class Part(NamedTuple):
    """A place: number `source` of the first item, number `target` of the second, or both."""

    source: int | None
    target: int | None
    source_mass: float
    """The share of the first item's points that are there. These sum to 1."""
    target_mass: float
    share: float
    """Its share of the whole cost."""


@dataclass(frozen=True)
class Explanation:
    """Why two items are as far apart as they are."""

    distance: float
    moves: list[Move] = field(repr=False)
    """Every part of the plan that has any mass, the costliest first."""
    picture: Picture
    """The two clouds, with an arrow for each main move."""
    places: list[list[Place]] = field(default_factory=list, repr=False)
    """On a map, the places of either item."""
    parts: list[Part] = field(default_factory=list, repr=False)
    """On a map, each place that either item is in, once."""
    rank: int | None = None
    """Where the second item comes among the neighbours of the first, from 1, if at all. At a
    map's greatest distance it goes by the gap between their closest points."""
    items: int = 0
    """How many of the model's items are placed, which is what the rank is out of."""
    unrelated: bool = False
    """Whether the model shows no relation, though it may have missed one: they share no place and
    no region, and neither is in the third of the items that is nearest to the other."""

    def _repr_svg_(self) -> str:
        return self.picture.svg()


class Pictures(Clouds):
    """The methods of a `Model` that draw."""

    @overload
    def plot(
        self, items: _Items = None, *, ax: None = None, **options: Unpack[PlotOptions]
    ) -> Picture: ...
    @overload
    def plot(self, items: _Items = None, *, ax: _Axes, **options: Unpack[PlotOptions]) -> _Axes: ...
    def plot(self, items: _Items = None, *, ax: Any = None, **options: Unpack[PlotOptions]) -> Any:
        """Draws the density of each item's cloud or, without `items`, an overview of the model.

        With `ax` it draws in those axes of matplotlib, and returns them in place of a `Picture`.

        Example:
            >>> model = Model([[[0, 0], [1, 0]], [[0, 1], [2, 2]]], ["kind", "nice"])
            >>> "nice" in model.plot(["kind", "nice"], title="Two words").svg()
            True
        """
        if isinstance(items, str) or not isinstance(items, Iterable | None):
            items = [items]
        labels = None if items is None else as_labels("items", items)
        picture = Picture(_native.Picture.plot(self._native, labels, self._look(options)))
        return picture if ax is None else picture.draw(ax)

    def _look(self, options: Mapping[str, Any]) -> dict[str, Any]:
        palette = options.get("palette")
        own = {"palette": None if palette is None else as_palette(palette)}
        return joined(self._native, options) | own

    def plot_classes(
        self, classes: Mapping[Any, Iterable[object]] | Path, **options: Unpack[PlotOptions]
    ) -> Picture:
        """Draws one density for each class, from the points of all its items.

        Args:
            classes: {class: items}, or a file whose rows are an item and its class.
            **options: As in `PlotOptions`.
        """
        given: str | list[tuple[str, list[str]]]
        if is_path(classes):
            given = as_path("classes", classes)
        elif isinstance(classes, Mapping):
            given = [
                (as_label(name), as_labels(f"the class {name!r}", items))
                for name, items in classes.items()
            ]
        else:
            raise ValueError("classes must be a dict from each class to its items, or a path")
        look = self._look(options)
        with Watcher():
            return Picture(_native.Picture.plot_classes(self._native, given, look))

    def explain(self, a: object, b: object, **options: Unpack[PlotOptions]) -> Explanation:
        """What moves where, and at what cost, when the cloud of `a` is carried onto that of `b`."""
        distance, moves, picture, places, parts, ranking = _native.Picture.explain(
            self._native, as_label(a), as_label(b), self._look(options)
        )
        return Explanation(
            distance,
            [Move(*move) for move in moves],
            Picture(picture),
            [[Place(*place[:5], *place[5]) for place in own] for own in places],
            [Part(*part) for part in parts],
            *ranking,
        )

    def explore(
        self,
        *,
        title: str | None = None,
        max_items: int | None = None,
        bandwidth: float | None = None,
        threshold: float | None = None,
        data: object = None,
        color: str | int | None = None,
        label: str | int | None = None,
        show: Iterable[str | int] | str | None = None,
        **reading: Unpack[ReadOptions],
    ) -> Explorer:
        """Builds a web page for browsing the model, or its `max_items` most frequent items.

        The other options are as in `PlotOptions`.
        """
        look = {"title": title, "bandwidth": bandwidth, "threshold": threshold}
        table = {"data": data, "color": color, "label": label, "show": show, **reading}
        options = joined(self._native, {"max_items": max_items, **look, **table})
        page = _native.Explorer(self._native, options)
        if can_be_live():
            from ._widget import LiveExplorer

            return LiveExplorer(self._native, page)
        return Explorer(self._native, page)
