# /// script
# dependencies = ["numpy", "POT", "threadpoolctl"]
# ///
"""Exact transport of one pair a call, beside POT's `dist` and `emd2`, on one core."""

import time
from collections.abc import Callable
from typing import Any

import numpy as np
import ot
from threadpoolctl import threadpool_limits

import wasserbed

SIZES = [(n, n) for n in (4, 16, 64, 256, 1000, 2000)] + [(5000, 10)]
DIMS = [2, 32, 768]
# The pairs of one timing have about this many entries of cost matrices.
ENTRIES = 1 << 17


def timed(run: Callable[[], Any], repeats: int = 2) -> tuple[float, Any]:
    """The least seconds of some runs, and the result."""
    seconds = []
    for _ in range(repeats):
        began = time.process_time()
        result = run()
        seconds.append(time.process_time() - began)
    return min(seconds), result


def by_us(x: Any, y: Any, a: Any, b: Any) -> float:
    return float(wasserbed.transport(x, y, a, b, threads=1).distance)


def by_pot(x: Any, y: Any, a: Any, b: Any) -> float:
    return float(ot.emd2(a, b, ot.dist(x, y, "euclidean"), numItermax=10**9))


def race(sizes: tuple[int, int], dim: int, dtype: type, is_weighted: bool) -> tuple[float, float]:
    """Our seconds a pair, and POT's."""
    random, count = np.random.default_rng(0), min(200, max(1, ENTRIES // (sizes[0] * sizes[1])))
    clouds: list[Any] = [random.normal(size=(count, n, dim)).astype(dtype) for n in sizes]
    a, b = (
        random.dirichlet(np.ones(points), count) if is_weighted else [None] * count
        for points in sizes
    )
    pairs = list(zip(*clouds, a, b, strict=True))
    ours, found = timed(lambda: [by_us(*pair) for pair in pairs])
    if not is_weighted:
        pairs = [(*pair[:2], *map(ot.unif, sizes)) for pair in pairs]
    theirs, expected = timed(lambda: [by_pot(*pair) for pair in pairs])
    if not np.allclose(found, expected, rtol=1e-5 if dtype == np.float32 else 1e-9, atol=0):
        raise SystemExit("error: the solvers disagree")
    return ours / count, theirs / count


def cell(sizes: tuple[int, int], dim: int) -> str:
    """The worst of both precisions, with equal and with random masses."""
    cases = [(dtype, masses) for dtype in (np.float32, np.float64) for masses in (False, True)]
    ours, theirs = min((race(sizes, dim, *case) for case in cases), key=lambda it: it[1] / it[0])
    return f"{1e3 * ours:.3g} ({theirs / ours:.1f}×)"


if __name__ == "__main__":
    print(f"| Points | {' | '.join(f'{dim} coordinates' for dim in DIMS)} |\n|---|--:|--:|--:|")
    with threadpool_limits(1):
        for sizes in SIZES:
            cells = " | ".join(cell(sizes, dim) for dim in DIMS)
            print(f"| {sizes[0]:,} and {sizes[1]:,} | {cells} |", flush=True)
