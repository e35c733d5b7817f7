"""The two exchanges that a run on several machines needs, through mpi4py."""

from __future__ import annotations

import os
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native

# MPI counts in 32 bits.
_MOST = 1 << 30
_give_way: Callable[[], object] = getattr(os, "sched_yield", lambda: None)


def _library() -> Any:
    try:
        from mpi4py import MPI
    except ImportError as error:
        raise ImportError('--mpi needs mpi4py: pip install "wasserbed[mpi]"') from error
    except RuntimeError as error:
        raise ImportError(
            "mpi4py found no MPI library: load your cluster's module, or pip install mpich"
        ) from error
    return MPI


def _wait(request: Any) -> None:
    # MPI's own wait spins, and with more ranks than cores it starves the rank that it waits for.
    while not request.Test():
        _give_way()


class Ranks:
    """A communicator as the native module calls it, from one thread at a time."""

    def __init__(self, comm: Any) -> None:
        self._mpi = _library()
        if not isinstance(comm, self._mpi.Intracomm):
            raise ValueError(f"comm must be a communicator such as MPI.COMM_WORLD, not {comm!r}")
        if self._mpi.Query_thread() < self._mpi.THREAD_SERIALIZED:
            raise ValueError("comm needs MPI to allow threads; leave mpi4py.rc.thread_level alone")
        self._comm = comm
        self.rank: int = comm.rank
        self.size: int = comm.size

    @contextmanager
    def _or_abort(self) -> Iterator[None]:
        """The other ranks are inside the same exchange, and no message can reach them."""
        try:
            yield
        except Exception:
            traceback.print_exc()
            self._comm.Abort(1)
            raise

    def gather(self, own: NDArray[np.uint8], sizes: list[int]) -> NDArray[np.uint8]:
        with self._or_abort():
            whole = np.empty(sum(sizes), np.uint8)
            if len(whole) <= _MOST:
                _wait(self._comm.Iallgatherv(own, [whole, sizes]))
                return whole
            for rank, part in enumerate(np.split(whole, np.cumsum(sizes[:-1]))):
                if rank == self.rank:
                    part[:] = own
                for start in range(0, len(part), _MOST):
                    _wait(self._comm.Ibcast(part[start : start + _MOST], rank))
            return whole

    def sum(self, own: NDArray[np.int64]) -> NDArray[np.int64]:
        step = _MOST // own.itemsize
        with self._or_abort():
            for start in range(0, len(own), step):
                _wait(self._comm.Iallreduce(self._mpi.IN_PLACE, own[start : start + step]))
        return own


def world() -> Ranks:
    """All ranks of the job."""
    # UCX, which many an MPI loads, would take SIGHUP from the command as a switch for its log.
    os.environ.setdefault("UCX_DEBUG_SIGNO", "0")
    return Ranks(_library().COMM_WORLD)


def finalize() -> None:
    """Waits for all ranks of the job, and ends MPI."""
    _library().Finalize()


@contextmanager
def together(keywords: dict[str, Any]) -> Iterator[bool]:
    """Wraps a run's `comm` for the native module, and gives whether this is rank 0.

    An exception on one rank then ends the call on all.
    """
    comm = keywords.pop("comm", None)
    if comm is None:
        yield True
        return
    team = keywords["comm"] = _native.Team(Ranks(comm))
    try:
        yield comm.rank == 0
    except BaseException as error:
        team.withdraw(str(error) or type(error).__name__)
        raise
    team.finish()
