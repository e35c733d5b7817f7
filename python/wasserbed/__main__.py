"""The `wasserbed` command."""

import signal
import sys

from . import _native


def main() -> int:
    """Runs the command line, and gives its exit status."""
    # The command handles Ctrl-C itself, and Python's handler would add a traceback.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.main(sys.argv)


if __name__ == "__main__":
    sys.exit(main())
