"""Standard error as a file that never fails, since a closed terminal must not cost a run."""

import sys
from contextlib import suppress


class Stderr:
    def write(self, text: str) -> int:
        with suppress(OSError):
            print(text, end="", file=sys.stderr, flush=True)
        return len(text)

    def flush(self) -> None:
        pass
