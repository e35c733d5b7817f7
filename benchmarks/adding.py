"""How well `add` places nodes that were left out, beside a model that was trained on all of them.

    python benchmarks/adding.py GRAPH [--share 0.1] [--seeds 3]

GRAPH is a connected edge list without weights. The figures are the distortion of the pairs that
have a left-out node, against the whole graph's shortest paths.
Needs networkx and the Python package.
"""

import argparse
import random
from collections.abc import Callable
from itertools import combinations
from pathlib import Path
from statistics import mean

import networkx as nx
from command import print_heading, print_row

import wasserbed

Lengths = dict[str, dict[str, int]]


def any_nodes(graph: nx.Graph, count: int, rng: random.Random) -> set[str]:
    return set(rng.sample(sorted(graph), count))


def nodes_that_cut_nothing(graph: nx.Graph, count: int, rng: random.Random) -> set[str]:
    """Random nodes without which the rest is still connected."""
    rest = graph.copy()
    for _ in range(count):
        rest.remove_node(rng.choice(sorted(set(rest) - set(nx.articulation_points(rest)))))
    return set(graph) - set(rest)


def distortion(model: wasserbed.Model, lengths: Lengths, left_out: set[str]) -> float:
    pairs = [pair for pair in combinations(lengths, 2) if not left_out.isdisjoint(pair)]
    found = model.distances([a for a, _ in pairs], [b for _, b in pairs])
    return mean(abs(float(w) / lengths[a][b] - 1) for w, (a, b) in zip(found, pairs, strict=True))


def rows(lengths: Lengths, keep: Callable[[str, str], bool]) -> list[tuple[str, str, int]]:
    return [(a, b, lengths[a][b]) for a, b in combinations(lengths, 2) if keep(a, b)]


def from_graphs(graph: nx.Graph, lengths: Lengths, left_out: set[str]) -> wasserbed.Model:
    """The first model sees the graph without the nodes, whose paths may be longer or cut."""
    first = wasserbed.train_graph(graph.subgraph(set(graph) - left_out))
    return wasserbed.add_graph(first, graph)


def from_distances(graph: nx.Graph, lengths: Lengths, left_out: set[str]) -> wasserbed.Model:
    """The first model sees the true distances between the other nodes."""
    first = wasserbed.train_pairs(rows(lengths, lambda *pair: left_out.isdisjoint(pair)))
    return wasserbed.add_graph(first, graph)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("graph", type=Path)
    parser.add_argument("--share", type=float, default=0.1)
    parser.add_argument("--seeds", type=int, default=3)
    args = parser.parse_args()
    graph = nx.read_edgelist(args.graph, data=False)
    lengths: Lengths = dict(nx.all_pairs_shortest_path_length(graph))
    whole = wasserbed.train_graph(graph)
    print_heading("Left out", "First model", "Added", "Trained on all", "Ratio")
    for nodes, choose, first, grow in [
        ("any nodes", any_nodes, "true distances", from_distances),
        ("nodes that cut nothing off", nodes_that_cut_nothing, "the rest", from_graphs),
        ("any nodes", any_nodes, "the rest", from_graphs),
    ]:
        count = round(args.share * len(graph))
        splits = [choose(graph, count, random.Random(seed)) for seed in range(args.seeds)]
        added = mean(distortion(grow(graph, lengths, out), lengths, out) for out in splits)
        best = mean(distortion(whole, lengths, out) for out in splits)
        print_row(nodes, first, f"{added:.4f}", f"{best:.4f}", f"{added / best:.2f}")


if __name__ == "__main__":
    main()
