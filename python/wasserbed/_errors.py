"""The package's own exception and warning."""


class OutOfMemoryError(OSError, MemoryError):
    """Work was refused, because the machine lacks the memory for it."""


class DataWarning(UserWarning):
    """Data was dropped, merged or changed, or the result is likely not what was meant.

    A filter that makes it an error does not stop the call: the logger `wasserbed` shows it instead.
    """
