"""How many of each word's ten nearest a map in the plane keeps: clouds beside UMAP.

    python benchmarks/maps.py results/skip-gram.bin

The file is in word2vec's binary format; benchmarks/words.py writes one. Both maps are scored on
the same random words, by exact search. UMAP is run with each of --umap-neighbors, and its best
counts. Other options go to `wasserbed train vectors`. Needs gensim and umap-learn.
"""

import argparse
import tempfile
import time
from pathlib import Path
from statistics import mean

import numpy as np
from command import print_heading, print_row, run
from gensim.models import KeyedVectors
from numpy.typing import NDArray
from sklearn.neighbors import NearestNeighbors
from umap import UMAP

NEAREST = 10
QUERIES = 1000


def nearest(points: NDArray[np.float32], queries: list[int]) -> list[set[int]]:
    search = NearestNeighbors(n_neighbors=NEAREST + 1, algorithm="brute").fit(points)
    found = search.kneighbors(points[queries].astype(np.float64), return_distance=False).tolist()
    return [
        set([other for other in others if other != query][:NEAREST])
        for query, others in zip(queries, found, strict=True)
    ]


def nearest_clouds(vectors: KeyedVectors, queries: list[int], options: list[str]) -> list[set[int]]:
    with tempfile.TemporaryDirectory() as folder:
        source, model = Path(folder, "vectors.npy"), Path(folder, "map.safetensors")
        np.save(source, vectors.vectors)
        run("train", "vectors", source, "-o", model, *options)
        answers = run("neighbors", model, *queries, "-n", NEAREST)
    return [{int(other["item"]) for other in answer["neighbors"]} for answer in answers]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vectors", type=Path)
    parser.add_argument("--words", type=int, help="map only this many of the first words")
    parser.add_argument("--umap-neighbors", type=int, nargs="+", default=[5, 15])
    args, options = parser.parse_known_args()
    vectors = KeyedVectors.load_word2vec_format(args.vectors, binary=True, limit=args.words)
    directions = vectors.get_normed_vectors()
    queries = [int(row) for row in np.random.default_rng(0).permutation(len(vectors))[:QUERIES]]
    truths = nearest(directions, queries)

    def show(name: str, found: list[set[int]], began: float) -> float:
        recall = mean(len(a & b) / NEAREST for a, b in zip(truths, found, strict=True))
        print_row(name, f"{recall:.3f}", f"{time.perf_counter() - began:.0f}")
        return recall

    print_heading(f"{len(vectors)} words", f"recall at {NEAREST}", "wall s")
    began = time.perf_counter()
    ours = show("wasserbed", nearest_clouds(vectors, queries, options), began)
    best = 0.0
    for neighbors in args.umap_neighbors:
        began = time.perf_counter()
        plane = UMAP(n_neighbors=neighbors, metric="cosine").fit_transform(directions)
        best = max(best, show(f"UMAP, {neighbors} neighbours", nearest(plane, queries), began))
    print(f"\nClouds keep {ours / best:.1f} times as many as the best UMAP.")


if __name__ == "__main__":
    main()
