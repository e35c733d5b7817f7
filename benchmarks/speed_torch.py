# /// script
# dependencies = ["torch"]
# ///
"""A training step over all pairs of a batch in PyTorch, on one core: its time and its peak memory.

Clouds are passed as they broadcast, and beside that copied once a pair. Vectors have as many
numbers, and take `torch.cdist`. Peak memory is the rise of a new process's resident set, and needs
Linux or macOS.
"""

import multiprocessing
import resource
import sys
import time
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

import wasserbed
from wasserbed.torch import CloudEmbedding

NODES = 2708
ENTROPIC: dict[str, Any] = {"p": 1, "reg": 0.1, "scale": 1}
# A name; the items, points and coordinates of a table; the batch; the steps; and whether the clouds
# start at random with an entropic distance, and not as the defaults have it.
JOBS = [
    ("8 × 4, 256 × 256 pairs", (NODES, 8, 4), 256, 500, False),
    ("The same from random points, at p = 1 and `reg` 0.1", (NODES, 8, 4), 256, 100, True),
    ("The same, 1,024 × 1,024 pairs", (NODES, 8, 4), 1024, 3, True),
    ("64 documents of 40 × 300, 3 MB: all pairs", (64, 40, 300), 64, 2, True),
]
WAYS = ["Clouds", "Copied once a pair", "Vectors"]


def all_pairs(way: str, table: CloudEmbedding) -> Callable[[Tensor, Tensor], Tensor]:
    def copied(x: Tensor, y: Tensor) -> Tensor:
        return table.distance(*(z.contiguous() for z in torch.broadcast_tensors(x[:, None], y)))

    return {
        "Clouds": lambda x, y: table.distance(x[:, None], y),
        "Copied once a pair": copied,
        "Vectors": lambda x, y: torch.cdist(x.flatten(1), y.flatten(1)),
    }[way]


def peak_megabytes() -> float:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


def measure(way: str, size: tuple[int, int, int], batch: int, steps: int, is_random: bool) -> str:
    """Trains on a random graph's edges, with the batch's other ends as negatives."""
    torch.set_num_threads(1)
    torch.manual_seed(0)
    graph = wasserbed.graphs.generate("community", size[0], degree=4, seed=0)
    edges = torch.tensor([[int(a), int(b)] for a, b in graph])
    table = CloudEmbedding(*size, **(ENTROPIC if is_random else {}))
    if is_random:
        torch.nn.init.normal_(table.weight, std=size[2] ** -0.5)
    optimizer, apart = torch.optim.Adam(table.parameters(), lr=0.05), all_pairs(way, table)

    def step(batch: int) -> None:
        left, right = table(edges[torch.randint(len(edges), (batch,))].T)
        optimizer.zero_grad()
        torch.nn.functional.cross_entropy(-apart(left, right), torch.arange(batch)).backward()
        optimizer.step()

    # The first step loads code and makes the optimiser's state.
    step(2)
    before, began = peak_megabytes(), time.process_time()
    for _ in range(steps):
        step(batch)
    milliseconds = 1e3 * (time.process_time() - began) / steps
    return f"{milliseconds:,.1f} ms, {peak_megabytes() - before:,.0f} MB"


if __name__ == "__main__":
    print(f"| Job | {' | '.join(WAYS)} |\n|---|--:|--:|--:|")
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        for name, *job in JOBS:
            cells = (pool.apply(measure, (way, *job)) for way in WAYS)
            print(f"| {name} | {' | '.join(cells)} |", flush=True)
