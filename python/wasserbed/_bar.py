"""The progress bar of one stage of the work."""

from __future__ import annotations

import math
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from tqdm import tqdm

from ._stderr import Stderr


class Bar(tqdm):
    """Counts from `done` to 1 on standard error, and leaves nothing behind."""

    # tqdm's own thread would outlive the call, which makes a later fork unsafe.
    monitor_interval = 0

    def __init__(self, stage: str, done: float) -> None:
        columns, lines = shutil.get_terminal_size()
        super().__init__(
            desc=stage,
            file=Stderr(),
            initial=done,
            total=1,
            bar_format="{desc} [{bar:24}] {percentage:3.0f}%{postfix}, {remaining} left",
            ascii=" #",
            ncols=columns - 1,
            nrows=lines,
            miniters=0,
            leave=False,
        )

    @contextmanager
    def hidden(self) -> Iterator[None]:
        """Makes way for other output. After an exception the bar stays hidden."""
        self.clear()
        # A bar that is still within its delay closes without writing anything.
        self.delay = math.inf
        yield
        self.delay = 0
        self.refresh()


# tqdm's own lock is multiprocessing's, and making one fixes the program's start method.
Bar.set_lock(threading.RLock())
