"""Notes and progress on standard error, in a terminal or a notebook."""

from __future__ import annotations

import logging
import shutil
import sys
import time

from ._options import Callback

_LOG = logging.getLogger("wasserbed")
# Work that ends sooner shows no bar.
_DELAY = 0.3
_BAR = 24


def _is_watched() -> bool:
    ipython = sys.modules.get("IPython")
    in_notebook = ipython is not None and ipython.get_ipython() is not None
    return in_notebook or (hasattr(sys.stderr, "isatty") and sys.stderr.isatty())


class Watcher:
    """Follows one long call. The native module calls it on the thread that made the call."""

    def __init__(self, quiet: bool | None = None, callback: Callback | None = None) -> None:
        if callback is not None and not callable(callback):
            raise ValueError(f"callback must be a function of (epoch, loss), not {callback!r}")
        self.notes: list[str] = []
        self._visible = _is_watched() if quiet is None else not quiet
        self._callback = callback
        self._started = self._stage_started = time.monotonic()
        self._stage = ""
        self._line = ""

    def __enter__(self) -> Watcher:
        return self

    def __exit__(self, *_: object) -> None:
        self._draw("")

    def note(self, text: str) -> None:
        self._draw("")
        self.notes.append(text)
        _LOG.info("%s", text)
        if self._visible:
            print(text, file=sys.stderr, flush=True)

    def epoch(self, epoch: int, loss: float) -> None:
        if self._callback is not None:
            # The callback may print.
            line = self._line
            self._draw("")
            self._callback(epoch, loss)
            self._draw(line)

    def progress(self, stage: str, done: float, loss: float | None) -> None:
        now = time.monotonic()
        if stage != self._stage:
            self._stage, self._stage_started = stage, now
        if not self._visible or now - self._started < _DELAY:
            return
        line = f"{stage} [{'#' * round(_BAR * done):<{_BAR}}] {done:4.0%}"
        if loss is not None:
            line += f"  loss {loss:.4g}"
        if done > 0 and (spent := now - self._stage_started) > 1:
            line += f"  {spent * (1 - done) / done:.0f} s left"
        self._draw(line[: shutil.get_terminal_size().columns - 1])

    def _draw(self, line: str) -> None:
        if line != self._line:
            padded = line.ljust(len(self._line))
            print(f"\r{padded}", end="" if line else "\r", file=sys.stderr, flush=True)
            self._line = line
