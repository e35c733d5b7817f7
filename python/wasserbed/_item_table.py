"""The user's own table about the items, as the native module takes it to join it to a model."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from . import _anndata, _native
from ._arrays import as_label, as_path, is_a, is_anndata, is_path
from ._options import ReadOptions
from ._progress import Watcher
from ._tables import Table, as_table, with_classes


def joined(
    model: _native.Model, options: Mapping[str, Any], quiet: bool | None = None
) -> dict[str, Any]:
    """The options, with `data` joined to the model by those that concern it."""
    rest, own = dict(options), ["color", "label", "show", *ReadOptions.__annotations__]
    given = {name: value for name in own if (value := rest.pop(name, None)) is not None}
    if rest.get("data") is None:
        if given:
            raise ValueError(f"{min(given)} applies to data, a table of the items; pass that too")
        return rest
    show = given.get("show", [])
    show = [show] if isinstance(show, str) or not isinstance(show, Iterable) else list(show)
    named = [*show, *(given[it] for it in ("color", "label") if it in given)]
    table = _unwrapped(rest["data"], named)
    given |= {it: _column(table, given[it]) for it in ("color", "label", "source") if it in given}
    given["show"] = [_column(table, column) for column in show]
    with Watcher(quiet):
        return rest | {"data": _native.Data(model, table, given)}


def _unwrapped(data: Any, named: list[object]) -> Table | str:
    if is_anndata(data):
        return _anndata.table(data, list(map(as_label, named)))
    if isinstance(data, Mapping):
        lists = [it for it in data.values() if not isinstance(it, str | Mapping | int | float)]
        table = Table.of(zip(data, lists, strict=False))
        if len(lists) < len(data) or len({len(cells) for _, cells in table.columns}) != 1:
            raise ValueError("data must hold columns, which are lists of one length")
        return table
    if (frame := as_table(data)) is None:
        if not is_path(data):
            raise ValueError(f"data must be a table, a dict or a path, not a {type(data).__name__}")
        return as_path("data", data)
    if not (is_a(data, "pandas", "DataFrame") or is_a(data, "pandas", "Series")):
        return frame
    if frame.levels != 1:
        # A default index is a column too, as in pandas' CSV, and several levels make one label.
        index = list(map(as_label, data.index)) if frame.levels else np.asarray(data.index)
        frame = Table([("", index), *frame.columns], frame.levels + 1)
    return with_classes(frame, data if data.ndim == 2 else data.to_frame())


def _column(table: Table | str, column: object) -> str:
    """A frame's column may be called 0 or 1, and its index is not counted."""
    name = as_label(column)
    if isinstance(table, str) or not name.isdecimal():
        return name
    return str(table.names.index(name) + 1 if name in table.names else table.levels + int(name))
