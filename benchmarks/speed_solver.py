# /// script
# dependencies = ["jax", "numpy", "POT", "scipy", "torch"]
# ///
"""Pairs a second on one core, beside JAX, POT and SciPy."""

import argparse
import math
import os
import re
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

import wasserbed

REG = 0.1
STEPS = 20
BATCHES = (256, 1024, 4096)
SHAPES = ("16x4", "8x4", "32x2", "21x3", "7x5")
CAN_PIN = hasattr(os, "sched_setaffinity")
# On one core, CPU time is the wall time without what other processes took.
CLOCK = time.process_time if CAN_PIN else time.perf_counter

Clouds = NDArray[np.float32]
Rule = Literal["plan", "unrolled", "implicit"]
# Solves the batch, and returns the distances and then any gradients.
Run = Callable[[], tuple[Any, ...]]
Library = Callable[[Clouds, Clouds, Rule], Run]


def ours(x: Clouds, y: Clouds, rule: Rule) -> Run:
    steps = None if rule == "implicit" else STEPS

    def run() -> tuple[Any, ...]:
        found = wasserbed.transport(x, y, reg=REG, iterations=steps, gradient=rule, threads=1)
        return found.distance, found.grad_x, found.grad_y

    return run


def jitted_jax(x: Clouds, y: Clouds, rule: Rule) -> Run:
    import jax
    import jax.numpy as jnp

    def summed_distances(left: Any, right: Any) -> tuple[Any, Any]:
        # XLA is much faster with a term a coordinate than with a sum over a short last axis.
        square = 1e-12
        for axis in range(left.shape[2]):
            square += jnp.square(left[:, :, None, axis] - right[:, None, :, axis])
        cost = jnp.sqrt(square)
        kernel = jnp.exp(cost * (-1 / REG))
        if rule == "plan":
            kernel = jax.lax.stop_gradient(kernel)

        def rescale(_: int, state: tuple[Any, Any]) -> tuple[Any, Any]:
            rows = jnp.reciprocal(jnp.einsum("pmn,pn->pm", kernel, state[1]))
            return rows, jnp.reciprocal(jnp.einsum("pmn,pm->pn", kernel, rows))

        start = jnp.ones(left.shape[:2]), jnp.ones(right.shape[:2])
        rows, columns = jax.lax.fori_loop(0, STEPS, rescale, start)
        distances = (rows[:, :, None] * kernel * columns[:, None, :] * cost).sum(axis=(1, 2))
        distances /= right.shape[1]
        return distances.sum(), distances

    differentiate = jax.jit(jax.grad(summed_distances, argnums=(0, 1), has_aux=True))
    left, right = jnp.asarray(x), jnp.asarray(y)

    def run() -> tuple[Any, ...]:
        gradients, distances = jax.block_until_ready(differentiate(left, right))
        return distances, *gradients

    return run


def batched_pot(x: Clouds, y: Clouds, rule: Rule) -> Run:
    import ot
    import torch

    torch.set_num_threads(1)
    left, right = (torch.from_numpy(clouds).requires_grad_() for clouds in (x, y))

    def run() -> tuple[Any, ...]:
        cost = torch.cdist(left, right)
        with torch.set_grad_enabled(rule == "unrolled"):
            plan = ot.solve_batch(
                cost,
                reg=REG,
                method="sinkhorn",
                max_iter=STEPS,
                tol=-1.0,
                grad="autodiff" if rule == "unrolled" else "detach",
            ).plan
        distances = (plan * cost).sum(dim=(1, 2))
        return distances.detach(), *torch.autograd.grad(distances.sum(), (left, right))

    return run


def scipy_assignment(x: Clouds, y: Clouds, _: Rule) -> Run:
    from scipy.optimize import linear_sum_assignment
    from scipy.spatial.distance import cdist

    def run() -> tuple[Any, ...]:
        distances = np.empty(len(x))
        for pair in range(len(x)):
            cost = cdist(x[pair], y[pair])
            rows, columns = linear_sum_assignment(cost)
            distances[pair] = cost[rows, columns].sum() / len(rows)
        return (distances,)

    return run


@dataclass(frozen=True)
class Job:
    name: str
    rule: Rule
    # The points' standard deviation. The peers' fixed iteration needs a small one to stay finite.
    spread: float
    peers: dict[str, Library]


JOBS = (
    Job(f"{STEPS} steps, plan gradient", "plan", 0.3, {"JAX": jitted_jax, "POT": batched_pot}),
    Job(f"{STEPS} steps, unrolled", "unrolled", 0.3, {"JAX": jitted_jax, "POT": batched_pot}),
    Job("converged, implicit gradient", "implicit", 0.7, {"SciPy": scipy_assignment}),
)


def check_agreement(job: Job, runs: dict[str, Run], points: int) -> None:
    """Runs each library once, which also warms it up, and makes sure that all did the same job."""
    expected = runs["wasserbed"]()
    for name in job.peers:
        found = [np.asarray(array) for array in runs[name]()]
        if job.rule == "implicit":
            # Entropy raises the exact cost by at most reg * log(points).
            excess = expected[0] - found[0]
            agree = excess.min() > -2e-3 and excess.max() < REG * math.log(points) + 2e-3
        else:
            # POT scales the columns first, so after a few steps its plan differs a little.
            tolerance = 5e-2 if name == "POT" else 1e-4
            agree = all(
                np.linalg.norm(theirs - mine) < tolerance * np.linalg.norm(mine)
                for theirs, mine in zip(found, expected, strict=True)
            )
        if not agree:
            raise SystemExit(f"error: {name} and wasserbed disagree on {job.name}")


def rates(job: Job, points: int, dim: int, seconds: float) -> dict[str, float]:
    """Each library's median rate at its best batch size."""
    libraries: dict[str, Library] = {"wasserbed": ours, **job.peers}
    best = dict.fromkeys(libraries, 0.0)
    for batch in BATCHES:
        size = (2, batch, points, dim)
        x, y = job.spread * np.random.default_rng(1).standard_normal(size, dtype=np.float32)
        runs = {name: library(x, y, job.rule) for name, library in libraries.items()}
        check_agreement(job, runs, points)
        timings: dict[str, list[float]] = {name: [] for name in runs}
        # The libraries take turns, so that a busy moment of the machine slows them all.
        for turn in (1, 2, 3):
            for name, run in runs.items():
                while sum(timings[name]) < seconds * turn / 3 or len(timings[name]) < turn:
                    began = CLOCK()
                    run()
                    timings[name].append(CLOCK() - began)
        for name, taken in timings.items():
            best[name] = max(best[name], batch / statistics.median(taken))
    return best


def shape(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"([1-9]\d*)x([1-9]\d*)", text)
    if not match:
        raise argparse.ArgumentTypeError(f"a shape is POINTSxDIM, such as 16x4, not {text!r}")
    return int(match[1]), int(match[2])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", nargs="*", type=shape, help=f"default: {' '.join(SHAPES)}")
    parser.add_argument("--seconds", type=float, default=0.3, help="a library and batch size")
    args = parser.parse_args()
    # This comes before JAX and PyTorch load, which is when they size their thread pools.
    os.environ["JAX_PLATFORMS"] = "cpu"
    if CAN_PIN:
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[-1:])
    else:
        print("This system cannot pin a process, so JAX may use several cores.\n")
    names = ("wasserbed", "JAX", "POT", "SciPy")
    print(f"| Shape | Job | {' | '.join(names)} | Ratio |\n|---|---|{'--:|' * (len(names) + 1)}")
    for points, dim in args.shapes or map(shape, SHAPES):
        for job in JOBS:
            found = rates(job, points, dim, args.seconds)
            cells = " | ".join(f"{round(found[n], -2):,.0f}" if n in found else "" for n in names)
            ratio = found["wasserbed"] / max(found[name] for name in job.peers)
            print(f"| {points}×{dim} | {job.name} | {cells} | {ratio:.1f} |", flush=True)


if __name__ == "__main__":
    main()
