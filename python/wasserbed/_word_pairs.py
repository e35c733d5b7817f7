"""Pairs of words with a score for each, from whatever holds them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from ._arrays import as_label, is_a, is_missing
from ._frame_index import COLUMN_OPTIONS, with_item_levels
from ._frames import Frame, as_frame
from ._progress import warn


def word_pairs(pairs: Any, options: Mapping[str, Any]) -> list[tuple[str, str, float]]:
    if is_a(pairs, "pandas", "Series") and pairs.index.nlevels > 1 and pairs.dtype.kind in "iuf":
        if pairs.hasnans:
            warn(f"{pairs.isna().sum()} pairs without a score were dropped")
        pairs = pairs.dropna().to_frame("score")
    if (frame := as_frame(pairs)) is not None:
        pairs = _rows(frame, options)
    try:
        return [_row(*row) for row in pairs]
    except (TypeError, ValueError) as error:
        raise ValueError(f"pairs must be rows of two words and a score: {error}") from None


def _row(*cells: Any) -> tuple[str, str, float]:
    if len(cells) != 3 or any(map(is_missing, cells)):
        raise ValueError(f"one is {cells}")
    return as_label(cells[0]), as_label(cells[1]), float(cells[2])


def _rows(frame: Frame, options: Mapping[str, Any]) -> Iterable[tuple[Any, ...]]:
    is_square = frame.index is not None and set(frame.index) == set(frame.names)
    if is_square and frame.names != list(range(frame.height)):
        raise ValueError("pairs must be rows of two words and a score; pass a matrix's stack()")
    frame = with_item_levels(frame, options)
    chosen = {
        option: frame.find(option, options[option])
        for option in COLUMN_OPTIONS
        if options.get(option) is not None
    }
    rest = [at for at in range(len(frame.names)) if at not in chosen.values()]
    if len(frame.names) < 3 or (len(frame.names) > 3 and "weight_column" not in chosen):
        raise ValueError(
            f"pairs must be rows of two words and a score, and the columns are {frame.names[:12]}; "
            "choose with source, target and weight_column"
        )
    columns = [chosen[option] if option in chosen else rest.pop(0) for option in COLUMN_OPTIONS]
    return zip(*map(frame.values, columns), strict=True)
