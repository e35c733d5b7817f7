# /// script
# dependencies = ["numpy", "POT", "scikit-learn", "scipy", "threadpoolctl"]
# ///
"""All pairs of digits and of documents, beside a loop over POT's `emd2`, each on one core.

POT is given the costs between all pixels or words beforehand, in time that is not counted.
"""

import argparse
import gzip
import itertools
import json
import re
import time
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import ot
from scipy.spatial.distance import cdist, squareform
from sklearn.datasets import load_digits
from speed_exact import timed
from threadpoolctl import threadpool_limits

import wasserbed

DOCUMENTS = 200


def row(name: str, points: Any, bags: Iterable[dict[int, float]], p: int = 1) -> str:
    """Each bag gives the weights of some of the points."""
    rows, weights = zip(*((list(bag), list(bag.values())) for bag in bags), strict=True)
    clouds, masses = [points[at] for at in rows], [np.divide(w, sum(w)) for w in weights]
    used = np.unique(np.concatenate(rows))
    costs, places = cdist(points[used], points[used]) ** p, [used.searchsorted(at) for at in rows]
    pairs = list(itertools.combinations(range(len(clouds)), 2))

    def by_pot(i: int, j: int) -> float:
        cost = costs[np.ix_(places[i], places[j])]
        options = {"center_dual": False, "check_marginals": False}
        return float(ot.emd2(masses[i], masses[j], cost, **options) ** (1 / p))

    ours, found = timed(lambda: wasserbed.pairwise(clouds, masses=masses, p=p, threads=1), 1)
    theirs, expected = timed(lambda: [by_pot(*pair) for pair in pairs], 1)
    began = time.perf_counter()
    wasserbed.pairwise(clouds, masses=masses, p=p)
    all_cores, error = time.perf_counter() - began, abs(squareform(found) / expected - 1).max()
    size = f"{np.mean([len(cloud) for cloud in clouds]):.0f} × {points.shape[1]}"
    times = f"{ours:.2f} | {theirs:.1f} | {theirs / ours:.1f} | {all_cores:.2f}"
    return f"| {name} | {size} | {times} | {error:.0e} |"


def lines(path: Path) -> list[str]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as file:
        return list(file)


def documents(texts: Path, vectors: Path) -> tuple[Any, list[Any]]:
    table = [fields for line in lines(vectors) if len(fields := line.split()) > 2]
    known = {fields[0]: number for number, fields in enumerate(table)}
    bags = []
    for line in lines(texts)[:DOCUMENTS]:
        text = max(map(str, json.loads(line).values()), key=len).lower()
        bags.append(Counter(known[word] for word in re.findall(r"\w+", text) if word in known))
    return np.array([fields[1:] for fields in table], np.float32), bags


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", type=Path, nargs="?", help="JSON Lines; the longest field counts")
    parser.add_argument("vectors", type=Path, nargs="?", help="word vectors as text")
    args = parser.parse_args()
    print("| Clouds | Mean size | Seconds | POT | Ratio | On all cores | Largest error |")
    print("|---|---|--:|--:|--:|--:|--:|")
    pixels = np.argwhere(np.ones((8, 8))).astype(float)
    images = [{at: ink for at, ink in enumerate(image) if ink} for image in load_digits().data]
    for p in (1, 2):
        print(row(f"500 digits, p = {p}", pixels, images[:500], p), flush=True)
    if args.vectors:
        print(row(f"{DOCUMENTS} documents", *documents(args.texts, args.vectors)), flush=True)
    random, odds = np.random.default_rng(0), 1 / np.arange(20, 10_020)
    lengths = random.integers(20, 150, DOCUMENTS)
    bags: list[Any] = [Counter(random.choice(10_000, n, p=odds / odds.sum())) for n in lengths]
    print(row(f"{DOCUMENTS} generated documents", random.normal(size=(10_000, 300)), bags))


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
