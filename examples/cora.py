"""Predicts a graph's held-out links with a table of clouds, beside vectors of the same size.

From a checkout, run it with:

    pip install ".[torch,sklearn]"
    python examples/cora.py cora.cites

Any edge list will do. Cora (McCallum et al. 2000; Sen et al. 2008) has the citations among 2,708
papers: cora.cites is in the archive at https://linqs.org/datasets/#cora.
"""

import argparse
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import torch
from sklearn.metrics import roc_auc_score
from torch import Tensor

import wasserbed
from wasserbed.torch import CloudEmbedding

POINTS, DIM = 8, 4
BATCH = 256
RATES = 0.025, 0.05, 0.1
NON_EDGES = 50_000


class VectorEmbedding(torch.nn.Embedding):
    """The rival, with the same `distance` of rows. PyTorch's own start has a `spread` of 1."""

    def __init__(self, nodes: int, spread: float) -> None:
        super().__init__(nodes, POINTS * DIM, _weight=spread * torch.randn(nodes, POINTS * DIM))

    def distance(self, left: Tensor, right: Tensor) -> Tensor:
        if left.ndim == 2:
            return torch.cdist(self(left.flatten()), self(right.flatten()))
        return torch.pairwise_distance(self(left), self(right))


Table = CloudEmbedding | VectorEmbedding
# For each kind of table, its ways to start. Each is tried at every rate.
TABLES: dict[str, list[Callable[[int], Table]]] = {
    "clouds": [partial(CloudEmbedding, points=POINTS, dim=DIM)],
    "vectors": [partial(VectorEmbedding, spread=spread) for spread in (0.01, 0.1, 1)],
}


class Links(NamedTuple):
    """The number of nodes, and pairs of them, (pairs, 2)."""

    nodes: int
    train: Tensor
    validation: Tensor
    test: Tensor
    non_edges: Tensor


class Trial(NamedTuple):
    """Two AUCs, and the seconds of a step."""

    validation: float
    test: float
    seconds: float


def split(graph: object, seed: int) -> Links:
    """Holds out 5% of the edges to choose settings by, and 10% to score."""
    kept, held = wasserbed.graphs.split(graph, 0.15, seed=seed, weights="ignore", quiet=True)
    labels = dict.fromkeys(node for edge in kept for node in edge)
    row = {label: row for row, label in enumerate(labels)}
    train, rest = (torch.tensor([[row[a], row[b]] for a, b in edges]) for edges in (kept, held))
    torch.manual_seed(seed)
    validation, test = rest[torch.randperm(len(rest))].tensor_split([len(rest) // 3])
    pairs = torch.randint(len(row), (NON_EDGES, 2))

    def keys(edges: Tensor) -> Tensor:
        return edges.amin(1) * len(row) + edges.amax(1)

    is_apart = ~torch.isin(keys(pairs), keys(torch.cat([train, rest])))
    return Links(len(row), train, validation, test, pairs[is_apart & (pairs[:, 0] != pairs[:, 1])])


def train(table: Table, edges: Tensor, rate: float, steps: int) -> None:
    """Makes each edge's ends nearer than the other ends in its batch."""
    optimizer = torch.optim.Adam(table.parameters(), lr=rate)
    edges = torch.cat([edges, edges.flip(1)])
    for _ in range(steps):
        left, right = edges[torch.randint(len(edges), (BATCH,))].T
        apart = table.distance(left[:, None], right[None])
        loss = torch.nn.functional.cross_entropy(-apart, torch.arange(BATCH))
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()


@torch.no_grad()
def auc(table: Table, edges: Tensor, non_edges: Tensor) -> float:
    """The chance that an edge's ends are nearer than those of a non-edge."""
    pairs = torch.cat([edges, non_edges])
    return float(roc_auc_score(torch.arange(len(pairs)) < len(edges), -table.distance(*pairs.T)))


def trial(start: Callable[[int], Table], rate: float, steps: int, splits: list[Links]) -> Trial:
    """The means over the splits."""
    results = []
    for seed, links in enumerate(splits):
        torch.manual_seed(seed)
        table, began = start(links.nodes), time.process_time()
        train(table, links.train, rate, steps)
        seconds = (time.process_time() - began) / steps
        scores = (auc(table, edges, links.non_edges) for edges in (links.validation, links.test))
        results.append((*scores, seconds))
    return Trial(*map(mean, zip(*results, strict=True)))


def main(graph: object, steps: int = 500, seeds: int = 3) -> dict[str, float]:
    """Gives each kind's test AUC, at the settings that did best on the validation edges."""
    torch.set_num_threads(1)
    splits, scores = [split(graph, seed) for seed in range(seeds)], {}
    for name, starts in TABLES.items():
        trials = [(trial(start, rate, steps, splits), rate) for start in starts for rate in RATES]
        best, rate = max(trials, key=lambda it: it[0].validation)
        print(
            f"{name}: AUC {best.test:.3f} at a rate of {rate}, {1e3 * best.seconds:.1f} ms a step"
        )
        scores[name] = best.test
    return scores


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Link prediction with clouds and with vectors.")
    parser.add_argument("graph", type=Path, help="an edge list")
    parser.add_argument("--steps", type=int, default=500)
    parser.add_argument("--seeds", type=int, default=3, help="the number of splits")
    main(**vars(parser.parse_args()))
