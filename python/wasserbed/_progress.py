"""Warnings, notes and progress, on standard error and in the log."""

from __future__ import annotations

import logging
import sys
import time
import warnings
from contextlib import AbstractContextManager, nullcontext
from contextvars import ContextVar
from typing import TYPE_CHECKING

from ._errors import DataWarning
from ._options import Callback
from ._stderr import Stderr

if TYPE_CHECKING:
    from ._bar import Bar

_LOG = logging.getLogger("wasserbed")
# Work that ends sooner shows no bar.
_DELAY = 0.3
# A warning points at the first caller outside these packages.
_LIBRARIES = ("wasserbed", "sklearn", "joblib")
_CURRENT: ContextVar[Watcher] = ContextVar("watcher")


def current() -> Watcher:
    """The watcher of the call in progress, or else a new one. The native module reports to it."""
    return _CURRENT.get(None) or Watcher()


def warn(text: str) -> None:
    current().report(text, is_warning=True)


def _show_warning(text: str) -> None:
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__name__", "").partition(".")[0] in _LIBRARIES:
        frame, level = frame.f_back, level + 1
    # Without a handler the logger prints on standard error, which would show the warning twice.
    should_log = _LOG.hasHandlers()
    try:
        warnings.warn(text, DataWarning, stacklevel=level)
    except DataWarning:
        # A filter that raises must not cost the result.
        should_log = True
    if should_log:
        _LOG.warning("%s", text)


def _is_watched() -> bool:
    ipython, marimo = sys.modules.get("IPython"), sys.modules.get("marimo")
    in_ipython = ipython is not None and ipython.get_ipython() is not None
    in_marimo = marimo is not None and marimo.running_in_notebook()
    return in_ipython or in_marimo or (hasattr(sys.stderr, "isatty") and sys.stderr.isatty())


class Watcher:
    """Follows one long call. The native module calls it on the thread that made the call."""

    def __init__(self, quiet: bool | None = None, callback: Callback | None = None) -> None:
        if callback is not None and not callable(callback):
            raise ValueError(f"callback must be a function of (epoch, loss), not {callback!r}")
        self.notes: list[str] = []
        self.warnings: list[str] = []
        self._visible = _is_watched() if quiet is None else not quiet
        self._logs = True
        self._callback = callback
        self._started = time.monotonic()
        self._stage = ""
        self._bar: Bar | None = None

    def __enter__(self) -> Watcher:
        self._token = _CURRENT.set(self)
        return self

    def __exit__(self, *_: object) -> None:
        _CURRENT.reset(self._token)
        self._close_bar()

    def mute(self) -> None:
        """Keeps the notes, and shows and logs nothing."""
        self._visible = self._logs = False

    def report(self, text: str, is_warning: bool) -> None:
        """Keeps and shows each distinct note or warning. Only a note can be quieted."""
        if text in self.notes:
            return
        self.notes.append(text)
        if is_warning:
            self.warnings.append(text)
        if not self._logs:
            return
        with self._bar_hidden():
            if is_warning:
                return _show_warning(text)
            _LOG.info("%s", text)
            if self._visible:
                Stderr().write(f"{text}\n")

    def epoch(self, epoch: int, loss: float) -> None:
        if self._callback is not None:
            # The callback may print, and its own calls must not report to this run.
            with self._bar_hidden(), Watcher():
                self._callback(epoch, loss)

    def progress(self, stage: str, done: float, loss: float | None) -> None:
        if not self._visible or time.monotonic() - self._started < _DELAY:
            return
        if self._bar is None or stage != self._stage or done < self._bar.n:
            # Only a program that shows a bar pays for importing tqdm.
            from ._bar import Bar

            self._close_bar()
            self._stage, self._bar = stage, Bar(stage, done)
        self._bar.set_postfix_str("" if loss is None else f"loss {loss:.4g}", refresh=False)
        self._bar.update(done - self._bar.n)

    def _bar_hidden(self) -> AbstractContextManager[None]:
        return nullcontext() if self._bar is None else self._bar.hidden()

    def _close_bar(self) -> None:
        if self._bar is not None:
            self._bar.close()
