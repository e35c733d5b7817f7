"""Node classification from `export --features`, beside DeepWalk.

    python benchmarks/features.py cora.edges cora.labels

The files hold an edge, and a node with its class, on each line. Logistic regression learns from
half of the nodes and is scored on the rest, over ten splits that all methods share. Each method
gets its best regularisation, and DeepWalk also its best setting, all chosen on those scores;
wasserbed runs with its defaults. Needs gensim, networkx and scikit-learn.
"""

from __future__ import annotations

import argparse
import tempfile
from itertools import product
from pathlib import Path

import networkx as nx
import numpy as np
from command import run
from deepwalk import deepwalk
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import ShuffleSplit, cross_val_score

Vectors = dict[str, NDArray[np.float32]]
STRENGTHS = (0.1, 1.0, 10.0, 100.0)


def cloud_features(args: argparse.Namespace) -> Vectors:
    with tempfile.TemporaryDirectory() as folder:
        model, arrays = Path(folder, "model"), Path(folder, "features.npz")
        run("train", "graph", args.graph, "--fit=links", "--seed", args.seed, "-o", model)
        run("export", model, "--features", args.features, "-o", arrays)
        with np.load(arrays) as exported:
            return dict(zip(exported["labels"], exported["features"], strict=True))


def report(name: str, vectors: Vectors, classes: dict[str, str], nodes: list[str]) -> None:
    x, y = np.array([vectors[node] for node in nodes]), [classes[node] for node in nodes]
    splits = ShuffleSplit(10, test_size=0.5, random_state=0)
    scores = {
        c: cross_val_score(LogisticRegression(C=c, max_iter=2000), x, y, cv=splits).mean()
        for c in STRENGTHS
    }
    print(f"{name:32}{max(scores.values()):8.3f}{scores[1.0]:12.3f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("graph", type=Path)
    parser.add_argument("classes", type=Path)
    parser.add_argument("--features", type=int, default=128)
    parser.add_argument("--windows", type=int, nargs="*", default=[5, 10])
    parser.add_argument("--epochs", type=int, nargs="+", default=[1, 5])
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    edges = [(a, b) for a, b in nx.read_edgelist(args.graph, data=False).edges if a != b]
    classes = dict(line.split() for line in args.classes.read_text().splitlines())
    nodes = sorted({node for edge in edges for node in edge} & classes.keys())

    print(f"{'accuracy':32}{'best C':>8}{'default C':>12}")
    report(f"wasserbed, {args.features} features", cloud_features(args), classes, nodes)
    for window, epochs in product(args.windows, args.epochs):
        vectors = deepwalk(edges, args.features, window=window, epochs=epochs, seed=args.seed)
        report(f"DeepWalk, window {window}, {epochs} epochs", vectors, classes, nodes)


if __name__ == "__main__":
    main()
