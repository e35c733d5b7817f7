"""How often a map's second places are true, and how often it makes them up.

    python benchmarks/places.py
    python benchmarks/places.py vectors.npy labels.txt [--metric euclidean]

With no file, it maps generated data that has no mixtures. Otherwise line r of the text has the
labels of row r, between commas: none if they are unknown, and several for a mixture. A meaning has
the label of most of the 15 nearest items with one label. Training sees no label. Needs the Python
package, pandas and scipy.
"""

import argparse
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
from command import print_heading, print_row
from scipy.spatial import cKDTree

import wasserbed

VOTERS = 15


def unmixed() -> None:
    random = np.random.default_rng(1)
    centres = 2 * random.normal(size=(8, 50))
    inputs = {
        "a square": random.uniform(size=(3000, 2)),
        **{f"a Gaussian in {dim}-d": random.normal(size=(3000, dim)) for dim in (5, 15, 50, 400)},
        "eight Gaussians in 50-d": centres[np.arange(3000) % 8] + random.normal(size=(3000, 50)),
        "three of 30 rows in 5-d": 6 * np.eye(3, 5)[np.arange(90) % 3]
        + random.normal(size=(90, 5)),
    }
    models = {
        name: wasserbed.train_vectors(rows, metric="euclidean", quiet=True)
        for name, rows in inputs.items()
    }
    for columns, chance in [(30, 0.1), (100, 0.03)]:
        rows = 1.0 * (random.random((3000, columns)) < chance)
        for metric in ("euclidean", "cosine"):
            name = f"{columns} binary columns, {metric}"
            models[name] = wasserbed.train_vectors(rows, metric=metric, quiet=True)
    nearest = cKDTree(inputs["a square"]).query(inputs["a square"], 16)[1]
    graphs = {
        "the square's 15-nearest graph": np.array([(it[0], to) for it in nearest for to in it[1:]]),
        "a random graph": np.array([random.choice(3000, 2, replace=False) for _ in range(15_000)]),
    }
    for name, edges in graphs.items():
        distinct = np.unique(np.sort(edges), axis=0)
        models[name] = wasserbed.train_graph(distinct, fit="map", quiet=True)
    print_heading("Data", "divided")
    for name, model in models.items():
        print_row(name, f"{np.mean(model.to_frame().groupby('item').size() > 1):.3f}")


def labelled(model: wasserbed.Model, labels: list[set[str]]) -> None:
    single = np.flatnonzero([len(own) == 1 for own in labels])
    places, tree = model.to_frame(), cKDTree(model.positions[single])
    votes: dict[int, set[str]] = defaultdict(set)
    for item, near in zip(
        places["item"], tree.query(places[["x", "y"]], VOTERS + 1)[1], strict=True
    ):
        row = model.index(item)
        voters = [other for other in single[near] if other != row][:VOTERS]
        votes[row].add(Counter(min(labels[other]) for other in voters).most_common(1)[0][0])
    found = [len(votes[row] & own) > 1 for row, own in enumerate(labels) if len(own) > 1]
    false = [len(votes[row]) > 1 for row in single.tolist()]
    print_heading("Mixtures", "found", "Others", "false")
    print_row(len(found), f"{np.mean(found):.3f}", len(false), f"{np.mean(false):.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="*")
    parser.add_argument("--metric", default="cosine")
    args = parser.parse_args()
    if not args.files:
        return unmixed()
    vectors, text = args.files
    labels = [set(line.split(",")) - {""} for line in text.read_text().splitlines()]
    labelled(wasserbed.train_vectors(vectors, metric=args.metric, quiet=True), labels)


if __name__ == "__main__":
    main()
