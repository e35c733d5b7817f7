"""`sklearn.Map` beside umap-learn and openTSNE, each with its defaults.

    python benchmarks/reducer.py digits
    python benchmarks/reducer.py vectors.vec --classes classes.csv

The input is as for benchmarks/maps.py, but `digits` is the raw pixels. A vote is that of a row's
ten nearest in the picture, and `share` is how many of those have its class. For `new`, a random
quarter of the rows is left out of the fit and transformed. `moved` is the share of those whose
position changes when they are transformed in two batches. umap-learn is timed once it has compiled.
Needs gensim, openTSNE, scikit-learn and umap-learn.
"""

import argparse
import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from command import print_heading, print_row
from maps import read
from openTSNE.sklearn import TSNE
from sklearn.datasets import load_digits
from sklearn.model_selection import cross_val_score, train_test_split
from sklearn.neighbors import KNeighborsClassifier, NearestNeighbors
from umap import UMAP

from wasserbed.sklearn import Map


def measure(make: Callable[[int], Any], rows: Any, classes: Any, seed: int) -> list[float]:
    began = time.perf_counter()
    picture = np.asarray(make(seed).fit_transform(rows))
    fitting = time.perf_counter() - began
    near = classes[NearestNeighbors(n_neighbors=10).fit(picture).kneighbors()[1]]
    vote = np.mean([np.bincount(own).argmax() for own in near] == classes)
    folds = cross_val_score(KNeighborsClassifier(10), picture, classes, cv=5).mean()

    old, new, old_classes, new_classes = train_test_split(rows, classes, random_state=seed)
    reducer = make(seed)
    voters = KNeighborsClassifier(10).fit(np.asarray(reducer.fit_transform(old)), old_classes)
    began = time.perf_counter()
    placed = np.asarray(reducer.transform(new))
    placing = time.perf_counter() - began
    halves = np.concatenate([reducer.transform(half) for half in np.array_split(new, 2)])
    scores = [vote, np.mean(near == classes[:, None]), folds, voters.score(placed, new_classes)]
    return [*scores, np.mean((halves != placed).any(axis=1)), fitting, placing]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vectors")
    parser.add_argument("--classes", type=Path)
    parser.add_argument("--runs", type=int, default=5)
    args = parser.parse_args()
    digits = (*load_digits(return_X_y=True), "euclidean")
    given: Any = digits if args.vectors == "digits" else read(args)
    rows, names, metric = given
    classes = np.unique(np.asarray(names), return_inverse=True)[1]
    # With a seed, umap-learn would use one thread.
    reducers: dict[str, Callable[[int], Any]] = {
        "wasserbed": lambda seed: Map(metric=metric, random_state=seed),
        "umap-learn": lambda _: UMAP(metric=metric),
        "openTSNE": lambda seed: TSNE(metric=metric, random_state=seed, n_jobs=os.cpu_count()),
    }
    measure(reducers["umap-learn"], rows, classes, 0)
    columns = ["vote", "share", "vote, five folds in order", "new", "moved", "fit s", "transform s"]
    print_heading(f"{len(rows)} rows, medians of {args.runs}", *columns)
    for name, make in reducers.items():
        runs = [measure(make, rows, classes, seed) for seed in range(args.runs)]
        print_row(name, *(f"{value:.3f}" for value in np.median(runs, axis=0)))


if __name__ == "__main__":
    main()
