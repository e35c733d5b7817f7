"""Names on a map in matplotlib. They are laid out at each drawing, to suit its size and fonts."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from matplotlib.artist import Artist
from matplotlib.text import Text
from matplotlib.transforms import Bbox

_FONTS: dict[str, dict[str, Any]] = {
    "major": {"fontsize": "x-small", "fontweight": "bold"},
    "minor": {"fontsize": "x-small"},
    "item": {"fontsize": "x-small", "alpha": 0.75},
}
# A name that is wider than this share of the axes has a line for each term, or loses its last.
_WIDEST = 0.4
_MOST_LINES = 2
# Where a label may go: a direction from what it names, and a gap in points.
_ABOVE_OR_BELOW = [(0.0, 1.0, 2.0), (0.0, -1.0, 2.0)]
_AROUND = [
    (math.sin(turn * math.tau / 8), math.cos(turn * math.tau / 8), gap)
    for gap in (9.0, 20.0, 40.0)
    for turn in range(8)
]


def as_written(text: Any) -> Any:
    """Two $ signs in a user's text are no formula."""
    text.set_parse_math(False)
    return text


@dataclass
class _Label:
    artist: Any
    whole: str
    is_tag: bool
    left_as: tuple[Any, ...]
    """Its `_state` after the last layout. Any other is the user's doing, and is left alone."""


def _state(artist: Any) -> tuple[Any, ...]:
    return artist.get_text(), artist.get_visible(), tuple(artist.xyann)


class Labels(Artist):
    """Draws nothing. It comes first, and moves, shortens or hides the labels that come later."""

    axes: Any
    zorder = 0

    def __init__(self, ax: Any) -> None:
        super().__init__()
        self._labels: list[_Label] = []
        self.set_in_layout(False)
        ax.add_artist(self)

    def add_name(self, text: str, at: list[float], prominence: str) -> None:
        """Later names give way to earlier ones."""
        *background, opacity = self.axes.get_facecolor()
        halo = {"boxstyle": "round,pad=0.1", "color": background, "lw": 0, "alpha": 0.55 * opacity}
        self._add(
            text, at, False, bbox=None if prominence == "item" else halo, **_FONTS[prominence]
        )

    def add_tag(self, text: str, at: list[float], color: str) -> None:
        """A tag is always shown, at the end of a line."""
        box = {"boxstyle": "round,pad=0.2", "color": "white", "linewidth": 0, "alpha": 0.85}
        line = {"arrowstyle": "-", "color": color, "linewidth": 0.6, "shrinkA": 0}
        self._add(text, at, True, bbox=box, arrowprops=line, color=color, fontsize="x-small")

    def _add(self, text: str, at: list[float], is_tag: bool, **look: Any) -> None:
        place = {"textcoords": "offset points", "ha": "center", "va": "center", "in_layout": False}
        artist = as_written(self.axes.annotate(text, at, (0, 0), **place, **look))
        self._labels.append(_Label(artist, text, is_tag, _state(artist)))

    def draw(self, renderer: Any) -> None:
        taken: list[Bbox] = []
        said: set[str] = set()
        point = renderer.points_to_pixels(1)
        self._labels = [
            it for it in self._labels if it.artist.axes and _state(it.artist) == it.left_as
        ]
        for label in self._labels:
            artist = label.artist
            anchor = self.axes.transData.transform(artist.xy)
            artist.set_visible(True)
            tried, again = itertools.tee(self._candidates(label, said, anchor, renderer))
            found = next((it for it in tried if not it[1].count_overlaps(taken)), None)
            found = found or (next(again, None) if label.is_tag else None)
            artist.set(text=found[0] if found else label.whole, visible=bool(found))
            if found:
                artist.xyann = tuple(((found[1].p0 + found[1].p1) / 2 - anchor) / point)
                taken.append(found[1])
                said.add(found[0].replace("\n", " · "))
            label.left_as = _state(artist)

    def _candidates(
        self, label: _Label, said: set[str], anchor: Any, renderer: Any
    ) -> Iterator[tuple[str, Bbox]]:
        """Each text and box that the label may have within the axes, the best first."""
        frame, point = self.axes.bbox, renderer.points_to_pixels(1)
        terms = [label.whole] if label.is_tag else label.whole.split(" · ")
        for count in range(len(terms), 0, -1) if frame.contains(*anchor) else []:
            line, lines = " · ".join(terms[:count]), "\n".join(terms[:count])
            # Two regions must not seem to have one name.
            if count < len(terms) and line in said:
                return
            for text, widest in [(line, _WIDEST), *[(lines, 1)] * (count <= _MOST_LINES)]:
                label.artist.set_text(text)
                width, height = Text.get_window_extent(label.artist, renderer).size + 2 * point
                if width > widest * frame.width and not label.is_tag:
                    continue
                for right, up, gap in _AROUND if label.is_tag else _ABOVE_OR_BELOW:
                    left = anchor[0] + right * (width / 2 + gap * point) - width / 2
                    low = anchor[1] + up * (height / 2 + gap * point) - height / 2
                    left = max(min(left, frame.x1 - width), frame.x0)
                    low = max(min(low, frame.y1 - height), frame.y0)
                    yield text, Bbox.from_bounds(left, low, width, height)
