# /// script
# dependencies = ["numpy", "POT", "scipy"]
# ///
"""Exact transport beside POT's `emd2`, on one core. Both times include the cost matrix."""

import time
from collections.abc import Callable
from typing import Any

import numpy as np
import ot
from scipy.spatial.distance import cdist

import wasserbed

# Points on each side, and whether their masses differ.
PROBLEMS = [
    (16, 16, False),
    (64, 64, True),
    (784, 784, True),
    (1000, 999, False),
    (5000, 10, False),
    (2000, 2000, True),
]
# A batch has about this many entries of cost matrices.
ENTRIES = 1 << 20


def timed(run: Callable[[], Any]) -> tuple[float, Any]:
    """The least seconds of three runs, and the result."""
    seconds = []
    for _ in range(3):
        began = time.process_time()
        result = run()
        seconds.append(time.process_time() - began)
    return min(seconds), result


def row(left: int, right: int, is_weighted: bool) -> str:
    random, pairs = np.random.default_rng(0), max(1, ENTRIES // (left * right))
    x, y = (random.normal(size=(pairs, points, 2)) for points in (left, right))
    a, b = (
        random.dirichlet(np.ones(points), pairs)
        if is_weighted
        else np.full((pairs, points), 1 / points)
        for points in (left, right)
    )
    ours, found = timed(lambda: wasserbed.transport(x, y, a, b, threads=1).distance)
    theirs, expected = timed(
        lambda: [ot.emd2(a[k], b[k], cdist(x[k], y[k]), numItermax=10**8) for k in range(pairs)]
    )
    if not np.allclose(found, expected, rtol=1e-9, atol=0):
        raise SystemExit("error: the solvers disagree")
    times = " | ".join(f"{1e3 * seconds / pairs:.3g}" for seconds in (ours, theirs))
    return f"| {left:,} and {right:,} | {'random' if is_weighted else 'equal'} | {times} |"


if __name__ == "__main__":
    print("| Points | Masses | wasserbed | POT |\n|---|---|--:|--:|")
    for problem in PROBLEMS:
        print(row(*problem), flush=True)
