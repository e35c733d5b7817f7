"""Pictures, explanations and the explorer. Each shows itself in a notebook."""

from __future__ import annotations

import html
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from . import _native
from ._arrays import Path, as_label, as_labels, as_path, is_path
from ._clouds import Clouds
from ._options import PlotOptions
from ._progress import Watcher

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Picture:
    """A finished drawing."""

    def __init__(self, native: _native.Picture) -> None:
        self._native = native

    def svg(self) -> str:
        """The SVG document, in which labels are text."""
        return self._native.svg()

    def png(self) -> bytes:
        """The same drawing as the contents of a PNG file."""
        return self._native.png()

    def save(self, path: Path) -> None:
        """Writes the picture, as `path` ends in .svg or .png."""
        self._native.save(as_path("path", path))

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


@dataclass(frozen=True)
class Explanation:
    """Why two items are as far apart as they are."""

    distance: float
    moves: list[Move] = field(repr=False)
    """Every part of the plan that has any mass, the costliest first."""
    picture: Picture
    """The two clouds, with an arrow for each main move."""

    def _repr_svg_(self) -> str:
        return self.picture.svg()


class Explorer:
    """A web page for browsing a model, which works offline."""

    def __init__(self, native: _native.Explorer) -> None:
        self._native = native

    def html(self) -> str:
        """The whole page."""
        return self._native.html()

    def save(self, path: Path) -> None:
        """Writes the page."""
        self._native.save(as_path("path", path))

    def _repr_html_(self) -> str:
        frame = 'sandbox="allow-scripts allow-downloads" style="width:100%;height:720px;border:0"'
        return f'<iframe title="Explorer" {frame} srcdoc="{html.escape(self.html())}"></iframe>'

    def __repr__(self) -> str:
        return f"<wasserbed.Explorer: {self._native.summary()}>"


class Pictures(Clouds):
    """The methods of a `Model` that draw."""

    def plot(self, items: Iterable[object] | str | int, **options: Unpack[PlotOptions]) -> Picture:
        """Draws the density of each item's cloud, with the options of `PlotOptions`.

        Example:
            >>> model = Model([[[0, 0], [1, 0]], [[0, 1], [2, 2]]], ["kind", "nice"])
            >>> "nice" in model.plot(["kind", "nice"], title="Two words").svg()
            True
        """
        if isinstance(items, str) or not isinstance(items, Iterable):
            items = [items]
        return Picture(_native.Picture.plot(self._native, as_labels("items", items), options))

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
        with Watcher() as watcher:
            return Picture(_native.Picture.plot_classes(self._native, given, options, watcher))

    def explain(self, a: object, b: object, **options: Unpack[PlotOptions]) -> Explanation:
        """What moves where, and at what cost, when the cloud of `a` is carried onto that of `b`."""
        distance, moves, picture = _native.Picture.explain(
            self._native, as_label(a), as_label(b), options
        )
        return Explanation(distance, [Move(*move) for move in moves], Picture(picture))

    def explore(
        self,
        *,
        title: str | None = None,
        max_items: int | None = None,
        bandwidth: float | None = None,
        threshold: float | None = None,
    ) -> Explorer:
        """Builds a web page for browsing the model, or its `max_items` most frequent items."""
        look = {"title": title, "bandwidth": bandwidth, "threshold": threshold}
        return Explorer(_native.Explorer(self._native, {"max_items": max_items, **look}))
