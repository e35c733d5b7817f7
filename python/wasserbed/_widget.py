"""The explorer as an anywidget, whose half in the browser is `_widget.js`."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from anywidget import AnyWidget
from traitlets import List, TraitType, Unicode, observe

from . import _native
from ._explorer import Explorer


class _Selection(TraitType[list[str], Iterable[object]]):
    def validate(self, explorer: Explorer, items: Iterable[object]) -> list[str]:
        return explorer._on_page(items)

    def get(self, obj: Any, cls: Any = None) -> list[str]:
        # A copy, or `+=` would change the old value too, and pass for no change.
        return list(super().get(obj, cls) or [])


class LiveExplorer(Explorer, AnyWidget):
    """An explorer whose `selection` is a trait, which follows the page."""

    _esm = Path(__file__).with_suffix(".js")
    # As state, the page is not subject to marimo's limit on outputs.
    _frame = Unicode().tag(sync=True)
    # The page speaks of rows, since Jupyter takes at most 10 MiB from a browser.
    _rows: List[int] = List().tag(sync=True)
    # marimo's `value` has only the traits that are synced.
    selection = _Selection([]).tag(sync=True)  # type: ignore[override]

    def __init__(self, model: _native.Model, native: _native.Explorer) -> None:
        Explorer.__init__(self, model, native)
        AnyWidget.__init__(self, _frame=self._repr_html_(), layout={"width": "100%"})

    def open(self) -> None:
        """Leaves that to `model_id`, so a page that is only saved is neither sent nor kept."""

    @property
    def model_id(self) -> str:
        """What a display or a layout knows the widget by."""
        super().open()
        return str(super().model_id)

    @observe("selection")
    def _tell_page(self, _: object) -> None:
        self._rows = [self._row_of[label] for label in self.selection]

    @observe("_rows")
    def _follow_page(self, _: object) -> None:
        self.selection = [self._labels[row] for row in self._rows]
