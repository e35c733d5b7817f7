"""Draws a picture's scene (crates/plot/src/scene.rs) in matplotlib's axes."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from matplotlib import colors, rcParams
from matplotlib.cm import ScalarMappable
from matplotlib.lines import Line2D
from matplotlib.patches import FancyArrowPatch, PathPatch
from matplotlib.path import Path
from numpy.typing import NDArray

from ._matplotlib_labels import Labels, as_written

# More dots than this are one image in a PDF or an SVG, which would otherwise be slow to open.
_MOST_VECTOR_DOTS = 20_000
_LEGEND_ROWS = 16


def draw(ax: Any, dots: NDArray[np.float64], scene: dict[str, Any]) -> None:
    layers = scene.get("layers", [])
    low, high = np.array(scene["frame"])
    margin = (max(high - low) or 1) * (0.1 if layers else 0.04)
    ax.set(xlim=(low[0] - margin, high[0] + margin), ylim=(low[1] - margin, high[1] + margin))
    ax.set(aspect="equal", xticks=[], yticks=[])
    if scene["title"]:
        as_written(ax.set_title(scene["title"]))
    if shading := scene.get("shading"):
        for rings in shading["levels"]:
            _area(ax, rings, facecolor=shading["color"], alpha=shading["opacity"], zorder=0.5)
    _dots(ax, dots, scene["looks"], scene["opacity"])
    labels = Labels(ax)
    for name in scene.get("names", []):
        labels.add_name(name["text"], name["at"], name["prominence"])
    for layer in layers:
        _layer(ax, layer)
        for tag in layer["tags"]:
            labels.add_tag("\n".join(tag["lines"]), tag["at"], layer["text_color"])
    for flow in scene.get("flows", []):
        width = 0.2 + math.sqrt(min(flow["share"], 9))
        arrow = FancyArrowPatch(flow["from"], flow["to"], arrowstyle="-|>", linewidth=width)
        arrow.set(mutation_scale=5 + 2 * width, color=rcParams["text.color"], alpha=0.6, zorder=2)
        ax.add_artist(arrow)

    key = scene.get("key") or {}
    if "shades" in key:
        _colorbar(ax, key, scene["opacity"])
    entries = [(layer["name"], layer["color"], 1.0) for layer in layers]
    entries += [(name, color, scene["opacity"]) for name, color in key.get("entries", [])]
    if entries:
        _legend(ax, entries, "" if layers else key["title"], is_inside="shades" in key)


def _area(ax: Any, rings: list[Any], linewidth: float = 0, **look: Any) -> None:
    if rings:
        paths = (Path([*ring, ring[0]], closed=True) for ring in rings)
        ax.add_artist(PathPatch(Path.make_compound_path(*paths), linewidth=linewidth, **look))


def _dots(ax: Any, dots: NDArray[np.float64], looks: list[Any], opacity: float) -> None:
    """A look is the colours of a dot's slices, and whether it is hollow."""
    side = 72 / ax.figure.dpi * min(ax.bbox.size)
    diameter = np.clip(0.5 * side / math.sqrt(len(dots) or 1), 0.8, side / 70 + 1)
    look_of = dots[:, 3].astype(int)
    shared = {"alpha": opacity, "rasterized": len(dots) > _MOST_VECTOR_DOTS}

    def scatter(slices: int, is_hollow: bool, at: int, marker: Any) -> None:
        own = [(len(it) == slices or hollow) and hollow == is_hollow for it, hollow in looks]
        if (chosen := np.array(own)[look_of]).any():
            fills = colors.to_rgba_array([it[at % len(it)] for it, _ in looks])[look_of[chosen]]
            x, y, share, _ = dots[chosen].T
            paint = {"facecolors": fills, "linewidths": 0}
            ring = {"facecolors": "none", "edgecolors": fills, "linewidths": 0.4}
            ax.scatter(
                x, y, diameter**2 * share, marker=marker, **shared, **ring if is_hollow else paint
            )

    scatter(1, True, 0, "o")
    for slices in sorted({len(it) for it, _ in looks}):
        turn = 360 / slices
        for at in range(slices):
            wedge = Path.wedge(90 - turn * (at + 1), 90 - turn * at)
            # A marker is scaled by its farthest vertex, which these two hold for every slice.
            wedge = Path.make_compound_path(wedge, Path([(1.1, 1.1)] * 2))
            scatter(slices, False, at, "o" if slices == 1 else wedge)


def _layer(ax: Any, layer: dict[str, Any]) -> None:
    color = layer["color"]
    for level, rings in enumerate(layer["levels"]):
        tint = colors.to_rgba(color, 0.085 if level else 0.14)
        _area(ax, rings, 0 if level else 1, facecolor=tint, edgecolor=color, zorder=1.5)
    for marks, fill, edge in [(layer["hollow"], "none", color), (layer["solid"], color, "white")]:
        if marks:
            x, y, count = np.transpose(marks)
            area = 7 * np.minimum(count, 16) ** 0.8
            ax.scatter(x, y, area, facecolors=fill, edgecolors=edge, linewidths=0.5, zorder=2.5)


def _colorbar(ax: Any, key: dict[str, Any], opacity: float) -> None:
    low, high = key["range"]
    norm = colors.Normalize(low, high if high > low else low + 1)
    scale = ScalarMappable(norm, colors.ListedColormap(key["shades"]))
    is_below, is_above = (end.startswith(("≤", "≥")) for end in key["ends"])
    extend = [["neither", "max"], ["min", "both"]][is_below][is_above]
    bar = ax.figure.colorbar(scale, ax=ax, extend=extend, shrink=0.6, pad=0.02, alpha=opacity)
    bar.set_label(key["title"])
    as_written(bar.ax.yaxis.label)
    if key["are_dates"]:
        bar.set_ticks(key["range"], labels=key["ends"])


def _legend(ax: Any, entries: list[tuple[str, str, float]], title: str, is_inside: bool) -> None:
    keys = [Line2D([], [], ls="", marker="o", mew=0, color=it[1], alpha=it[2]) for it in entries]
    place = {"loc": "upper left", "bbox_to_anchor": None if is_inside else (1, 1)}
    look = {"frameon": False, "handletextpad": 0.1, "columnspacing": 0.5, "alignment": "left"}
    size = "small" if rcParams["legend.fontsize"] == "medium" else None
    columns = math.ceil(len(entries) / _LEGEND_ROWS)
    # The names are set afterwards, since matplotlib skips one that starts with "_".
    legend = ax.legend(
        keys, [" "] * len(keys), title=title, ncols=columns, fontsize=size, **place, **look
    )
    for text, entry in zip(legend.texts, entries, strict=True):
        as_written(text).set_text(entry[0])
    as_written(legend.get_title())
    ax.set_anchor("W")
