"""The explorer as a static page."""

from __future__ import annotations

import html
import sys
from collections.abc import Iterable
from functools import cached_property
from importlib.util import find_spec

from . import _native
from ._arrays import Path, as_labels, as_path
from ._progress import warn
from ._signals import writing

# The pop-ups are the links in the user's columns.
_ALLOWED = "allow-scripts allow-downloads allow-popups allow-popups-to-escape-sandbox"
# The percentages count only in a box that has been given a height.
_STYLE = "display:block;width:100%;min-height:100%;max-height:100%;border:0"


def can_be_live() -> bool:
    """Whether to make a widget. A script does not pay for importing one."""
    return ("IPython" in sys.modules or "marimo" in sys.modules) and bool(find_spec("anywidget"))


def _require_extra() -> None:
    if not find_spec("anywidget"):
        raise ImportError('a selection needs anywidget: pip install "wasserbed[widget]"')


class Explorer:
    """A web page for browsing a model, which works offline.

    In a notebook that has `wasserbed[widget]`, it is also an anywidget.
    """

    def __init__(self, model: _native.Model, native: _native.Explorer) -> None:
        self._model = model
        self._native = native
        self._selection: list[str] = []

    def html(self) -> str:
        """The whole page."""
        return self._native.html()

    def save(self, path: Path) -> None:
        """Writes the page."""
        with writing():
            self._native.save(as_path("path", path))

    @property
    def selection(self) -> list[str]:
        """The labels of the group that a live page lists, or else of the items chosen on it.

        Setting it lists those items there. Any that the page leaves out are dropped with a warning.
        """
        _require_extra()
        return list(self._selection)

    @selection.setter
    def selection(self, items: Iterable[object]) -> None:
        _require_extra()
        self._selection = self._on_page(items)

    @cached_property
    def _labels(self) -> list[str]:
        return self._native.labels()

    @cached_property
    def _row_of(self) -> dict[str, int]:
        return {label: row for row, label in enumerate(self._labels)}

    def _on_page(self, items: Iterable[object]) -> list[str]:
        labels = dict.fromkeys(as_labels("selection", items))
        absent = [label for label in labels if label not in self._row_of]
        for label in absent:
            # The model's own KeyError suggests spellings.
            self._model.index(label)
            del labels[label]
        if absent:
            warn(f"not on the page, so not selected: {len(absent):,}, such as {absent[0]!r}")
        return list(labels)

    def _repr_html_(self) -> str:
        # The page is full of double quotes, which would take six letters each.
        page = html.escape(self.html(), quote=False).replace("'", "&#39;")
        # marimo would cut off the buttons of a taller one.
        height = 576 if "marimo" in sys.modules else 720
        frame = f'title="Explorer" sandbox="{_ALLOWED}" style="height:{height}px;{_STYLE}"'
        return f"<iframe {frame} srcdoc='{page}'></iframe>"

    def __repr__(self) -> str:
        return f"<wasserbed.Explorer: {self._native.summary()}>"
