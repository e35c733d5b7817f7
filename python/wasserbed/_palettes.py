"""The user's colours, as the native module takes them."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from ._arrays import as_label, is_a
from ._extras import require

# A colormap with more colours is a ramp, and not one for classes.
_MOST_CLASSES = 40


def as_palette(palette: Any) -> tuple[list[str], list[str], bool]:
    """Any names, the colours in CSS, and whether they are a ramp."""
    if isinstance(palette, str):
        colormaps = require("matplotlib", "a palette by its name").colormaps
        if palette not in colormaps:
            raise ValueError(f"palette {palette!r} is no colormap; for one colour, give a list")
        palette = colormaps[palette]
    if is_a(palette, "matplotlib.colors", "Colormap"):
        return [], list(map(_css, palette(np.arange(palette.N)))), palette.N > _MOST_CLASSES
    if isinstance(palette, Mapping) or is_a(palette, "pandas", "Series"):
        named = dict(palette)
        return list(map(as_label, named)), list(map(_css, named.values())), False
    if not isinstance(palette, Iterable):
        raise ValueError(f"palette must be a list, a dict or a colormap, not {palette!r}")
    return [], list(map(_css, palette)), False


def _css(color: Any) -> str:
    """Forms such as "C0" and "tab:red" are known to a program that has loaded matplotlib."""
    if colors := sys.modules.get("matplotlib.colors"):
        return colors.to_hex(color) if colors.is_color_like(color) else str(color)
    if isinstance(color, str) or np.shape(color) not in [(3,), (4,)]:
        return str(color)
    return "#" + "".join(f"{round(255 * part):02x}" for part in color[:3])
