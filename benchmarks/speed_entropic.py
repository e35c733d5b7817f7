# /// script
# dependencies = ["numpy", "POT>=0.9.6", "scipy", "threadpoolctl"]
# ///
"""Entropic transport beside POT, on one core. Both times include the cost matrix.

POT's time is that of its fastest method, at the loosest threshold that gives the distances to our
tolerance: 1e-3 in float32, 1e-6 in float64. It may use float64 where float32 underflows.
A slow method is stopped by a timer that Windows lacks.
"""

import argparse
import math
import signal
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import ot
from numpy.typing import NDArray
from scipy.spatial.distance import cdist
from threadpoolctl import threadpool_limits

import wasserbed

Array = NDArray[Any]

# Pairs, points on each side, coordinates, p, and whether the masses differ.
PROBLEMS = [
    (1, 4, 4, 2, 1, False),
    (256, 4, 4, 2, 1, False),
    (256, 16, 16, 2, 2, True),
    (1, 64, 64, 768, 1, True),
    (16, 64, 64, 8, 1, False),
    (1, 500, 500, 16, 1, True),
    (1, 4, 2000, 768, 2, False),
    (1, 1000, 1000, 2, 2, False),
    (1, 2000, 2000, 2, 1, True),
    (1, 2000, 1500, 768, 2, False),
]
# `reg` over the mean cost.
SHARES = [1, 0.1, 0.01, 0.001]
TOLERANCES = {"float32": 1e-3, "float64": 1e-6}
THRESHOLDS = [10 ** (-step / 2) for step in range(2, 23)]
# POT is stopped at this many times our time.
PATIENCE = 10


@dataclass
class Problem:
    x: Array
    y: Array
    a: Array
    b: Array
    p: int
    reg: float = 0.0

    def astype(self, dtype: str) -> "Problem":
        x, y, a, b = (array.astype(dtype) for array in (self.x, self.y, self.a, self.b))
        return Problem(x, y, a, b, self.p, self.reg)

    def ours(self) -> Array:
        found = wasserbed.transport(
            self.x, self.y, self.a, self.b, p=self.p, reg=self.reg, threads=1
        )
        return np.asarray(found.distance)

    def costs(self) -> list[Array]:
        # SciPy's loop is the faster in few coordinates, and POT's matrix product in many.
        distances = cdist if self.x.shape[-1] <= 8 else ot.dist
        metric = "euclidean" if self.p == 1 else "sqeuclidean"
        return [
            distances(x, y, metric=metric).astype(x.dtype, copy=False)
            for x, y in zip(self.x, self.y, strict=True)
        ]

    def theirs(self, method: str, threshold: float) -> Array:
        if method == "batch":
            totals = ot.solve_batch(
                np.stack(self.costs()),
                reg=self.reg,
                a=self.a,
                b=self.b,
                max_iter=10**8,
                tol=threshold,
                method="sinkhorn",
            ).value_linear
        else:
            totals = [
                ot.sinkhorn2(a, b, cost, self.reg, method, numItermax=10**8, stopThr=threshold)
                for a, b, cost in zip(self.a, self.b, self.costs(), strict=True)
            ]
        return np.asarray(np.power(totals, 1 / self.p))


def timed(run: Callable[[], Array]) -> float:
    """The least seconds of two runs or more."""
    seconds: list[float] = []
    while len(seconds) < 2 or sum(seconds) < 0.02:
        began = time.thread_time()
        run()
        seconds.append(time.thread_time() - began)
    return min(seconds)


def interrupt(*_: object) -> None:
    raise TimeoutError


def tuned(problem: Problem, method: str, is_right: Callable[[Array], bool], limit: float) -> float:
    """The seconds of one of POT's methods; infinite if it fails, or takes more than `limit`."""
    for threshold in THRESHOLDS:
        run = partial(problem.theirs, method, threshold)
        try:
            signal.setitimer(signal.ITIMER_PROF, limit + 0.01)
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                warnings.filterwarnings("error", "(?i).*numerical errors")
                found = run()
                signal.setitimer(signal.ITIMER_PROF, 0)
                if is_right(found):
                    return timed(run)
        except (TimeoutError, UserWarning):
            break
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
    return math.inf


def cell(problem: Problem, dtype: str) -> str:
    """Our milliseconds a pair, and how many times longer POT takes."""
    expected, given = problem.ours(), problem.astype(dtype)

    def is_right(found: Array) -> bool:
        return np.allclose(found, expected, rtol=TOLERANCES[dtype], atol=0)

    if not is_right(given.ours()):
        raise SystemExit("error: our two precisions disagree")
    ours = timed(given.ours)
    limit = PATIENCE * ours
    methods = ["batch"] * (len(problem.x) > 1) + ["sinkhorn", "sinkhorn_stabilized", "sinkhorn_log"]
    theirs = math.inf
    for method in methods:
        for variant in [given] if dtype == "float64" else [given, problem]:
            theirs = min(theirs, tuned(variant, method, is_right, min(theirs, limit)))
    ratio = f"{theirs / ours:.1f}" if theirs < limit else f">{PATIENCE}"
    return f"{1e3 * ours / len(problem.x):.3g} ({ratio}×)"


def rows(pairs: int, left: int, right: int, dim: int, p: int, is_weighted: bool) -> None:
    random = np.random.default_rng(0)
    x, y = (random.normal(size=(pairs, points, dim)) for points in (left, right))
    a, b = (
        random.dirichlet(np.ones(points), pairs)
        if is_weighted
        else np.full((pairs, points), 1 / points)
        for points in (left, right)
    )
    problem = Problem(x, y, a, b, p)
    mean = float(np.mean(problem.costs()))
    # A disagreement must not pass for slowness.
    problem.reg = 0.1 * mean
    if not np.allclose(problem.ours(), problem.theirs("sinkhorn", 1e-9), rtol=1e-6, atol=0):
        raise SystemExit("error: the solvers disagree")
    masses = "random" if is_weighted else "equal"
    for dtype in TOLERANCES:
        cells = [cell(Problem(x, y, a, b, p, share * mean), dtype) for share in SHARES]
        name = f"{pairs} | {left:,} and {right:,} | {dim} | {p} | {masses} | {dtype}"
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--most-points", type=int, default=2000, help="skip larger clouds")
    args = parser.parse_args()
    signal.signal(signal.SIGPROF, interrupt)
    shares = " | ".join(f"`reg` {share}" for share in SHARES)
    print(f"| Pairs | Points | Coordinates | p | Masses | Type | {shares} |")
    print("|--:|---|--:|--:|---|---|" + "--:|" * len(SHARES))
    with threadpool_limits(1):
        for problem in PROBLEMS:
            if max(problem[1:3]) <= args.most_points:
                rows(*problem)


if __name__ == "__main__":
    main()
