"""The signals that by default would end Python in the middle of a file, or with a run unsaved."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from . import _native


@contextmanager
def writing() -> Iterator[None]:
    """A signal stops a native call as Ctrl-C does, never inside a write, and then ends the process.

    A signal that the program ignores, or handles itself, stays as it is.
    """
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    # `getsignal` does not know of a handler that C code has set, as `faulthandler` does.
    numbers = [n for n in _native.unhandled_signals() if signal.getsignal(n) == signal.SIG_DFL]
    received: list[int] = []

    def stop(number: int, _: object) -> None:
        received.append(number)
        if len(received) == 1:
            raise SystemExit(128 + number)

    try:
        for number in numbers:
            signal.signal(number, stop)
        yield
    finally:
        for number in numbers:
            # A callback may have set a handler of its own.
            if signal.getsignal(number) is stop:
                signal.signal(number, signal.SIG_DFL)
        if received:
            signal.raise_signal(received[0])
