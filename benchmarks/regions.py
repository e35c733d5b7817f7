"""How many regions a map has where the truth is known, over several seeds.

    python benchmarks/regions.py

Needs the Python package, pandas and networkx.
"""

from collections.abc import Callable

import networkx as nx
import numpy as np
from command import print_heading, print_row

import wasserbed

SEEDS = 5
Maker = Callable[[np.random.Generator], wasserbed.Model]


def of_rows(rows: Callable[[np.random.Generator], np.ndarray]) -> Maker:
    return lambda random: wasserbed.train_vectors(rows(random), quiet=True)


def gaussian(count: int, dim: int) -> Maker:
    return of_rows(lambda random: random.normal(size=(count, dim)))


def blobs(centres: np.ndarray) -> Maker:
    rows = centres[np.arange(3000) % len(centres)]
    return of_rows(lambda random: rows + random.normal(size=rows.shape))


def of_graph(graph: Callable[[int], nx.Graph]) -> Maker:
    return lambda random: wasserbed.train_graph(
        graph(int(random.integers(1 << 30))), fit="map", quiet=True
    )


CASES: dict[str, tuple[int, Maker]] = {
    **{f"One Gaussian in {dim}-d": (0, gaussian(3000, dim)) for dim in (2, 10, 100)},
    "One Gaussian, 100 rows in 5-d": (0, gaussian(100, 5)),
    "A uniform square": (0, of_rows(lambda random: random.uniform(size=(3000, 2)))),
    "A random graph of degree 8": (0, of_graph(lambda it: nx.gnm_random_graph(3000, 12_000, it))),
    "A random graph of degree 3": (0, of_graph(lambda it: nx.gnm_random_graph(3000, 4500, it))),
    "One log-normal in 5-d": (0, of_rows(lambda random: random.lognormal(size=(3000, 5)))),
    "Two Gaussians, 3 deviations apart": (2, blobs(3 * np.eye(2, 10, -1))),
    "Two Gaussians, 4 deviations apart": (2, blobs(4 * np.eye(2, 10, -1))),
    "Ten Gaussians in 50-d": (10, blobs(5 * np.eye(10, 50))),
    "25 Gaussians on a grid": (25, blobs(8.0 * np.array(list(np.ndindex(5, 5))))),
    "Ten planted communities": (
        10,
        of_graph(lambda it: nx.planted_partition_graph(10, 300, 0.025, 0.001, it)),
    ),
}


def main() -> None:
    print_heading("Input", "True", "Finest regions found")
    for name, (true, make) in CASES.items():
        tables = [make(np.random.default_rng(seed)).regions() for seed in range(SEEDS)]
        counts = [(~table.id.isin(table.parent)).sum() for table in tables]
        print_row(name, true, ", ".join(map(str, counts)))


if __name__ == "__main__":
    main()
