# /// script
# dependencies = ["numpy", "torch"]
# ///
"""Pairs a second on the GPU, beside all CPU cores and the same job in PyTorch on that GPU."""

import argparse
import math
import statistics
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from command import print_heading, print_row
from numpy.typing import NDArray

import wasserbed

POINTS, DIM, REG = 16, 4, 0.1
# The total error of the marginals at which wasserbed stops, for a reported figure and in training.
REPORTED, TRAINING = 5e-4, 0.04

Clouds = NDArray[np.float32]


def solve_in_torch(x: Any, y: Any, tolerance: float) -> tuple[Any, Any, Any]:
    """Distances and both true gradients by wasserbed's method: annealing, then Newton's steps."""
    import torch

    def solve_laplacian(plan: Any, leak: Any, side: Any) -> Any:
        system = torch.diag_embed(plan.sum(1) + leak) - plan.mT @ plan
        return torch.linalg.solve_ex(system, side[..., None]).result[..., 0]

    gaps = x[:, :, None] - y[:, None]
    cost = (gaps.square().sum(-1) + 1e-30).sqrt()
    reduced = cost - cost.amin(2, keepdim=True)
    reduced = reduced - reduced.amin(1, keepdim=True)
    halvings = max(0, math.ceil(math.log2(float(reduced.max()) / (12 * REG) + 1e-9)))
    plan = torch.exp(reduced * (-1 / (REG * 2**halvings)))
    for stage in range(halvings + 1):
        plan = plan.clamp(min=1e-9).square() if stage else plan
        for _ in range(4):
            plan = plan / plan.sum(1, keepdim=True)
            plan = plan / plan.sum(2, keepdim=True)
    # Rows sum to 1, and only the pairs that are still off take another step.
    rest = torch.arange(len(plan), device=plan.device)
    for _ in range(100):
        rest = rest[(1 - plan[rest].sum(1)).abs().mean(1) > tolerance]
        if not len(rest):
            break
        part = plan[rest]
        shortfall = 1 - part.sum(1)
        leak = 0.3 * shortfall.abs().amax(1, keepdim=True) + 1e-5
        part = part * solve_laplacian(part, leak, shortfall).clamp(-2, 2).exp()[:, None]
        plan[rest] = part / part.sum(2, keepdim=True)
    means = (plan * cost).sum(2, keepdim=True)
    beta = solve_laplacian(plan, 1e-5, (plan * (cost - means)).sum(1))[:, None]
    alpha = means - (plan * beta).sum(2, keepdim=True)
    pulls = (plan * (1 + (alpha + beta - cost) / REG) / (POINTS * cost))[..., None] * gaps
    return means.mean((1, 2)), pulls.sum(2), -pulls.sum(1)


def rate(pairs: int, run: Callable[[], object]) -> float:
    """The median of three runs, after one that compiles and warms up."""
    seconds = []
    for _ in range(4):
        began = time.perf_counter()
        run()
        seconds.append(time.perf_counter() - began)
    return pairs / statistics.median(seconds[1:])


def transport_rates(pairs: int, peer: str | None) -> list[float]:
    """From arrays in the host's memory to distances and gradients there."""
    size = (2, pairs, POINTS, DIM)
    x, y = 0.7 * np.random.default_rng(1).standard_normal(size, dtype=np.float32)

    def ours(device: Any) -> list[Clouds]:
        found = wasserbed.transport(x, y, reg=REG, gradient="implicit", device=device)
        return [found.distance, found.grad_x, found.grad_y]

    def theirs() -> list[Clouds]:
        import torch

        left, right = (torch.from_numpy(clouds).to(peer) for clouds in (x, y))
        return [part.cpu().numpy() for part in solve_in_torch(left, right, REPORTED)]

    runs: list[Callable[[], list[Clouds]]] = [partial(ours, "gpu"), partial(ours, "cpu")]
    if peer:
        runs.append(theirs)
    expected = ours("cpu")
    for run in runs:
        for found, true, tolerance in zip(run(), expected, (1e-3, 2e-2, 2e-2), strict=True):
            if not np.linalg.norm(found - true) < tolerance * np.linalg.norm(true):
                raise SystemExit("error: the solvers disagree")
    return [rate(pairs, run) for run in runs]


def torch_training_rate(clouds: Clouds, peer: str) -> float:
    """Steps of the same size on trained clouds, with everything on the device and no sampler."""
    import torch

    table = torch.tensor(clouds, device=peer, requires_grad=True)
    optimizer = torch.optim.Adam([table], lr=1e-4)
    steps, pairs = 8, 8 * len(clouds)

    def run() -> float:
        for _ in range(steps):
            left, right = torch.randint(len(clouds), (2, pairs), device=peer)
            with torch.no_grad():
                distance, by_left, by_right = solve_in_torch(table[left], table[right], TRAINING)
                slope = (distance - distance.mean()).sign()[:, None, None]
                table.grad = torch.zeros_like(table).index_add_(0, left, slope * by_left)
                table.grad.index_add_(0, right, slope * by_right)
            optimizer.step()
        return float(table.detach().sum())

    return rate(steps * pairs, run)


def training_rates(nodes: int, epochs: int, peer: str | None) -> list[float]:
    """The whole loop on a random graph: sampling, solving, the loss and the update."""
    later = np.repeat(np.arange(1, nodes), 2)
    edges = np.column_stack([later, np.random.default_rng(1).integers(later)])
    rates = []
    devices: tuple[Any, ...] = ("gpu", "cpu")
    for device in devices:
        # The first run compiles the shaders.
        for length in (1, epochs):
            model = wasserbed.train_graph(
                edges, points=POINTS, dim=DIM, reg=REG, epochs=length, device=device, quiet=True
            )
        assert model.report is not None
        rates.append(model.report["pairs"] / model.report["loop_seconds"])
    return rates + ([torch_training_rate(model.points, peer)] if peer else [])


def torch_gpu() -> str | None:
    try:
        import torch
    except ImportError:
        return None
    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--torch-device", help="such as cuda:1 or cpu; default: the first GPU")
    peer = parser.parse_args().torch_device or torch_gpu()
    adapter = next((adapter for adapter in wasserbed.devices() if adapter.chosen), None)
    if adapter is None:
        print("No GPU was found, so there is nothing to measure.")
        return
    software = adapter.kind == "software"
    print(f"{POINTS} points in R^{DIM}, with gradients, on {adapter.name} ({adapter.backend}).")
    if software:
        print("That is a software adapter: these small runs say nothing about a real GPU.")
    if peer is None:
        print("PyTorch has no GPU here, so it is left out.")
    print()
    pairs, nodes, epochs = (1 << 11, 32, 1) if software else (1 << 18, 5000, 30)
    print_heading("Job", "GPU", "All CPU cores", *([f"PyTorch ({peer})"] if peer else []), "Ratio")
    for job, measure in (
        ("transport, copies included", partial(transport_rates, pairs)),
        ("training", partial(training_rates, nodes, epochs)),
    ):
        rates = measure(peer)
        cells = (f"{round(found, -2):,.0f}" for found in rates)
        print_row(job, *cells, f"{rates[0] / max(rates[1:]):.2g}")


if __name__ == "__main__":
    main()
