"""How well a model of a hierarchy ranks each node's ancestors, beside gensim's Poincaré model.

    python benchmarks/hierarchy.py mammal_closure.csv

The file has a header, and rows of a node and each of its ancestors. The score is the mean average
precision of a node's ancestors among all other nodes, as in Nickel and Kiela's reconstruction, at
32 numbers a node, and at our default of 64. The Poincaré model gets the best of its settings on
that same score, with and without their penalty on the norms. It keeps its ten negatives, since
with twenty gensim takes many times as long. Needs gensim, scikit-learn and the Python package.
"""

import argparse
import csv
import time
from pathlib import Path

import numpy as np
from command import print_heading, print_row
from gensim.models.poincare import PoincareModel
from numpy.typing import NDArray
from sklearn.metrics import average_precision_score

import wasserbed

Matrix = NDArray[np.float64]
Edges = list[tuple[str, str]]


def precision(distances: Matrix, is_ancestor: NDArray[np.bool_]) -> float:
    others = ~np.eye(len(distances), dtype=bool)
    rows = zip(distances, is_ancestor, others, strict=True)
    scores = [average_precision_score(y[keep], -d[keep]) for d, y, keep in rows if y.any()]
    return float(np.mean(scores))


def ours(edges: Edges, nodes: list[str], points: int) -> Matrix:
    model = wasserbed.train_graph(edges, fit="links", directed=True, points=points, quiet=True)
    return model.distances(np.repeat(nodes, len(nodes)), nodes * len(nodes)).reshape(len(nodes), -1)


def poincare(edges: Edges, nodes: list[str], epochs: int, decay: float) -> list[Matrix]:
    """The distances, and those with the penalties that favour general nodes."""
    model = PoincareModel(edges, size=32, regularization_coeff=decay, seed=0)
    model.train(epochs=epochs)
    distances = np.array([model.kv.distances(node, nodes) for node in nodes])
    norms = np.array([model.kv.norm(node) for node in nodes])
    return [distances * (1 + alpha * (norms - norms[:, None])) for alpha in (0, 1, 10, 1000)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("closure", type=Path)
    with parser.parse_args().closure.open(encoding="utf-8") as file:
        edges = [(row[0], row[1]) for row in list(csv.reader(file))[1:]]
    nodes, linked = sorted({node for edge in edges for node in edge}), set(edges)
    is_ancestor = np.array([[(a, b) in linked for b in nodes] for a in nodes])
    print_heading("Model", "mAP", "With the best penalty", "Seconds")
    for points in (8, 4):
        began = time.perf_counter()
        found = ours(edges, nodes, points)
        seconds = f"{time.perf_counter() - began:.0f}"
        print_row(f"two clouds of {points}", f"{precision(found, is_ancestor):.3f}", "", seconds)
    for epochs, decay in [(300, 1.0), (300, 0.0), (1000, 0.0)]:
        began = time.perf_counter()
        variants = poincare(edges, nodes, epochs, decay)
        seconds = f"{time.perf_counter() - began:.0f}"
        scores = [precision(each, is_ancestor) for each in variants]
        name = f"Poincaré, {epochs} epochs, regularisation {decay}"
        print_row(name, f"{scores[0]:.3f}", f"{max(scores):.3f}", seconds)


if __name__ == "__main__":
    main()
