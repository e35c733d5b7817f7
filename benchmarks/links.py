"""Link prediction beside DeepWalk, on the same held-out edges and non-edges, at 32 numbers a node.

    python benchmarks/links.py cora.edges ca-GrQc.txt

Each file is an edge list, of which the largest component is used. DeepWalk gets the best of its
windows, epochs and scoring rules, chosen on the held-out edges themselves; wasserbed runs with its
defaults. Needs gensim, networkx and scikit-learn.
"""

from __future__ import annotations

import argparse
import random
import tempfile
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from statistics import mean

import networkx as nx
import numpy as np
from command import print_heading, print_row, run
from deepwalk import deepwalk
from sklearn.metrics import roc_auc_score

Pairs = list[tuple[str, str]]
NON_EDGES = 50_000


def largest_component(path: Path) -> nx.Graph:
    graph = nx.read_edgelist(path, data=False)
    graph.remove_edges_from(list(nx.selfloop_edges(graph)))
    nodes = sorted(max(nx.connected_components(graph), key=len))
    return nx.relabel_nodes(graph.subgraph(nodes), {node: str(i) for i, node in enumerate(nodes)})


def sample_non_edges(graph: nx.Graph, seed: int) -> Pairs:
    rng, nodes = random.Random(seed), sorted(graph)
    drawn = (sorted(rng.sample(nodes, 2)) for _ in range(NON_EDGES))
    return sorted({(a, b) for a, b in drawn if not graph.has_edge(a, b)})


def deepwalk_scores(
    train: Pairs, pairs: Pairs, is_edge: list[int], args: argparse.Namespace, seed: int
) -> Iterator[tuple[float, str]]:
    for window, epochs in product(args.windows, args.epochs):
        vectors = deepwalk(train, window=window, epochs=epochs, seed=seed)
        a, b = (np.array([vectors[node] for node in side]) for side in zip(*pairs, strict=True))
        dot = (a * b).sum(axis=1)
        rules = {
            "cosine": dot / np.linalg.norm(a, axis=1) / np.linalg.norm(b, axis=1),
            "dot product": dot,
            "distance": -np.linalg.norm(a - b, axis=1),
        }
        for rule, scores in rules.items():
            yield roc_auc_score(is_edge, scores), f"window {window}, {epochs} epochs, {rule}"


def side_by_side(
    graph: nx.Graph, folder: Path, args: argparse.Namespace, seed: int
) -> tuple[float, float, str]:
    """Our AUC, DeepWalk's best, and the settings that gave it."""
    whole, train, test, scored, model = (
        folder / name for name in ("whole", "train", "test", "scored", "model")
    )
    nx.write_edgelist(graph, whole, data=False)
    run("split", whole, "--train", train, "--test", test, "--seed", seed)
    known, hidden = (list(nx.read_edgelist(path).edges) for path in (train, test))
    pairs = hidden + sample_non_edges(graph, seed)
    is_edge = [int(row < len(hidden)) for row in range(len(pairs))]
    scored.write_text("".join(f"{a} {b} {r}\n" for (a, b), r in zip(pairs, is_edge, strict=True)))

    run("train", "graph", train, "--fit", "links", "-o", model, "--seed", seed)
    ours = run("eval", "links", model, scored, train, "--as", "pairs")
    return ours["auc"], *max(deepwalk_scores(known, pairs, is_edge, args, seed))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("graphs", nargs="+", type=Path)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--windows", type=int, nargs="+", default=[5, 10])
    parser.add_argument("--epochs", type=int, nargs="+", default=[1, 5])
    args = parser.parse_args()
    print_heading("Graph", "Seed", "Clouds", "DeepWalk", "DeepWalk's best settings")
    for path in args.graphs:
        graph, rows = largest_component(path), []
        for seed in range(args.seeds):
            with tempfile.TemporaryDirectory() as folder:
                ours, theirs, settings = side_by_side(graph, Path(folder), args, seed)
            print_row(path.name, seed, f"{ours:.4f}", f"{theirs:.4f}", settings)
            rows.append((ours, theirs))
        print_row(path.name, "mean", *(f"{mean(side):.4f}" for side in zip(*rows, strict=True)), "")


if __name__ == "__main__":
    main()
