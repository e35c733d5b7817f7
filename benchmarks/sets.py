"""Maps of sets beside the sets' mean vectors: a vote on each kidney sample's status.

    python benchmarks/sets.py kidney.h5ad

The samples with 20 glomeruli or more are scored by the AUC of a vote of their 15 nearest on a
status below 60, which training never sees. The control shuffles the glomeruli among the samples.
Needs anndata.
"""

from __future__ import annotations

import argparse
import time

import anndata
import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.spatial.distance import cdist
from sklearn.metrics import roc_auc_score

import wasserbed

LEAST_MEMBERS = 20
VOTERS = 15


def vote(distances: NDArray[np.float64], truth: NDArray[np.bool_]) -> float:
    others = np.where(np.eye(len(truth), dtype=bool), np.inf, distances)
    return float(roc_auc_score(truth, truth[np.argsort(others)[:, :VOTERS]].mean(axis=1)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file")
    parser.add_argument("--seeds", type=int, default=5)
    args = parser.parse_args()
    data = anndata.read_h5ad(args.file)
    x, samples = data.to_df().reset_index(drop=True), data.obs["sampleID"].astype(str).to_numpy()
    x.columns = [f"measure {chr(ord('a') + at)}" for at in range(x.shape[1])]
    status = pd.Series(data.obs["status"].to_numpy() != ">60").groupby(samples)
    truth = status.first()[status.size() >= LEAST_MEMBERS]
    print(f"{len(x)} members of {status.ngroups} sets, of which {len(truth)} are scored")

    def report(name: str, groups: NDArray[np.str_], seed: int) -> None:
        started = time.perf_counter()
        model = wasserbed.train_vectors(x, groups=groups, seed=seed, quiet=True)
        seconds = time.perf_counter() - started
        means = ((x - x.mean()) / x.std()).groupby(groups).mean().loc[truth.index]
        dots = model.dot_map(quiet=True).subset(truth.index).positions
        distances = model.pairwise(truth.index, quiet=True), cdist(means, means), cdist(dots, dots)
        clouds, mean, dot = (vote(it, truth.to_numpy()) for it in distances)
        print(f"{name}: clouds {clouds:.3f}, mean {mean:.3f}, one dot {dot:.3f}, {seconds:.1f} s")

    for seed in range(args.seeds):
        report(f"seed {seed}", samples, seed)
    report("shuffled", np.random.default_rng(0).permutation(samples), 0)


if __name__ == "__main__":
    main()
