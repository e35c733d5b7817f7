"""How well `add` places nodes that were left out, beside a model that was trained on all of them.

    python benchmarks/adding.py GRAPH [--share 0.1] [--seeds 8]

GRAPH is a connected edge list without weights. Each figure is the distortion of the pairs that have
a left-out node, over that of the same pairs in the model of the whole graph: the median of the
splits, and their range. `--init` is the way that lets the old clouds move.
Needs networkx and the Python package.
"""

import argparse
import random
from itertools import combinations
from pathlib import Path
from statistics import mean, median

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


def nodes_that_lengthen_nothing(graph: nx.Graph, count: int, rng: random.Random) -> set[str]:
    """Random nodes without which the rest has the same shortest paths."""
    rest = graph.copy()

    def has_ways_round(node: str) -> bool:
        return all(
            rest.has_edge(a, b) or len(set(rest[a]) & set(rest[b])) > 1
            for a, b in combinations(rest[node], 2)
        )

    for _ in range(count):
        rest.remove_node(rng.choice(sorted(filter(has_ways_round, rest))))
    return set(graph) - set(rest)


def distortion(model: wasserbed.Model, lengths: Lengths, left_out: set[str]) -> float:
    pairs = [pair for pair in combinations(lengths, 2) if not left_out.isdisjoint(pair)]
    found = model.distances([a for a, _ in pairs], [b for _, b in pairs])
    return mean(abs(float(w) / lengths[a][b] - 1) for w, (a, b) in zip(found, pairs, strict=True))


def on_the_rest(graph: nx.Graph, left_out: set[str]) -> wasserbed.Model:
    """Sees the graph without the nodes, whose paths may be longer or cut."""
    return wasserbed.train_graph(graph.subgraph(set(graph) - left_out))


def on_true_distances(graph: nx.Graph, left_out: set[str]) -> wasserbed.Model:
    """Sees the whole graph's distances between the other nodes."""
    lengths = dict(nx.all_pairs_shortest_path_length(graph))
    pairs = combinations(sorted(set(graph) - left_out), 2)
    return wasserbed.train_pairs([(a, b, lengths[a][b]) for a, b in pairs])


def summary(ratios: list[float], splits: int) -> str:
    parts = [f"{median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"] if ratios else []
    if len(ratios) < splits:
        parts.append(f"{splits - len(ratios)} of {splits} refused")
    return "; ".join(parts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("graph", type=Path)
    parser.add_argument("--share", type=float, default=0.1)
    parser.add_argument("--seeds", type=int, default=8)
    args = parser.parse_args()
    graph = nx.read_edgelist(args.graph, data=False)
    lengths: Lengths = dict(nx.all_pairs_shortest_path_length(graph))
    whole = wasserbed.train_graph(graph)
    print_heading("Left out", "The first model was trained on", "`add`", "`--init`")
    for nodes, choose, data, train_first in [
        ("any nodes", any_nodes, "the others' true distances", on_true_distances),
        ("nodes that lengthen no path", nodes_that_lengthen_nothing, "the rest", on_the_rest),
        ("nodes that cut nothing off", nodes_that_cut_nothing, "the rest", on_the_rest),
        ("any nodes", any_nodes, "the rest", on_the_rest),
    ]:
        added, retrained = [], []
        for seed in range(args.seeds):
            left_out = choose(graph, round(args.share * len(graph)), random.Random(seed))
            first, best = train_first(graph, left_out), distortion(whole, lengths, left_out)
            try:
                grown = wasserbed.add_graph(first, graph)
                added.append(distortion(grown, lengths, left_out) / best)
            except ValueError as error:
                if "init" not in str(error):
                    raise
            moved = wasserbed.train_graph(graph, init=first)
            retrained.append(distortion(moved, lengths, left_out) / best)
        print_row(nodes, data, summary(added, args.seeds), summary(retrained, args.seeds))


if __name__ == "__main__":
    main()
