"""Maps of documents: the picture beside openTSNE, joined abstracts, search, and growth.

    python benchmarks/documents.py picture arxiv.jsonl.gz [--encoder NAME] [--sample N]
    python benchmarks/documents.py joined arxiv.jsonl.gz
    python benchmarks/documents.py search arxiv.jsonl.gz
    python benchmarks/documents.py growth arxiv.jsonl.gz

The file has a title, a summary and a list of categories in each line. Needs openTSNE.
"""

from __future__ import annotations

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import openTSNE
import pandas as pd
from numpy.typing import NDArray
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.neighbors import NearestNeighbors

import wasserbed

COMMAND = [sys.executable, "-m", "wasserbed"]
# A child's peak memory starts at its parent's, so a small process starts it.
MEASURE = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""
JOINED = 300


def vote(positions: NDArray[np.float64], classes: NDArray[np.int64]) -> float:
    """How often the commonest class of an item's ten nearest is its own."""
    nearest = NearestNeighbors(n_neighbors=10).fit(positions).kneighbors(return_distance=False)
    return float(np.mean([np.bincount(row).argmax() for row in classes[nearest]] == classes))


def run(*arguments: object) -> tuple[float, float]:
    """The seconds and the peak megabytes of a command."""
    started = time.perf_counter()
    line = [sys.executable, "-c", MEASURE, *COMMAND, *map(str, arguments), "-q"]
    kilobytes = subprocess.run(line, check=True, stdout=subprocess.PIPE).stdout.split()[-1]
    return time.perf_counter() - started, int(kilobytes) / 1024


def picture(table: Any, folder: Path, encoder: str | None) -> None:
    """Our time is that of the whole command, page included. The peer's leaves out reading."""
    classes, file = pd.factorize(table["categories"].str[0])[0], folder / "documents.jsonl"
    table.to_json(file, orient="records", lines=True)
    texts, model = table["title"] + "\n" + table["summary"], folder / "map.safetensors"

    def ours(name: str, seed: int, *options: str) -> None:
        outputs = "-o", folder / "map.html", "--model", model
        seconds, _ = run("map", file, *outputs, "--seed", seed, *options)
        print(f"{name:42}{vote(wasserbed.load(model).positions, classes):.3f}{seconds:7.1f} s")

    def peer(name: str, seed: int, vectors: Any) -> None:
        started = time.perf_counter()
        layout = openTSNE.TSNE(metric="cosine", n_jobs=-1, random_state=seed).fit(vectors())
        seconds = time.perf_counter() - started
        print(f"{name:42}{vote(np.asarray(layout), classes):.3f}{seconds:7.1f} s")

    def lsa(dim: int, tuned: bool = False) -> Any:
        weights = TfidfVectorizer(sublinear_tf=True, min_df=2, stop_words="english").fit(texts)
        weights.idf_ = np.sqrt(weights.idf_ - 1) if tuned else weights.idf_
        svd = TruncatedSVD(dim, random_state=0)
        return svd.fit_transform(weights.transform(texts)) * svd.singular_values_**tuned

    for seed in range(3):
        ours("wasserbed", seed)
        peer("TF-IDF, SVD of 50, openTSNE", seed, lambda: lsa(50))
        peer("our term weights, SVD of 128, openTSNE", seed, lambda: lsa(128, tuned=True))
    if encoder:
        from sentence_transformers import SentenceTransformer

        ours("wasserbed, encoder", 0, "--encoder", encoder)
        ours("the same again, from the cache", 0, "--encoder", encoder)
        peer("encoder, openTSNE", 0, lambda: SentenceTransformer(encoder).encode(list(texts)))


def joined(table: Any) -> None:
    """The joined abstracts are held out of the map. Each one's region is where it lands alone."""
    random, texts = np.random.default_rng(0), table["summary"].to_numpy()
    held = random.permutation(len(texts))
    held, kept = texts[held[: len(texts) // 3]], texts[held[len(texts) // 3 :]]
    model = wasserbed.train_documents(kept, quiet=True)

    def regions(new: Any) -> Any:
        """Of each new document's places, the largest first."""
        places = wasserbed.add_documents(model, new, quiet=True).to_frame()
        return places.groupby("item", sort=False)["region_id"].agg(list).iloc[len(model) :].tolist()

    own = pd.Series([places[0] for places in regions(held)]).dropna()
    apart: list[Any] = []
    together: list[Any] = []
    while len(apart) < JOINED:
        rows = random.choice(own.index, random.integers(2, 4), replace=False)
        apart += [rows] if own[rows].is_unique else []
    while len(together) < JOINED:
        pool = own.index[own == own[random.choice(own.index)]]
        together += (
            [random.choice(pool, random.integers(2, 4), replace=False)] if len(pool) > 2 else []
        )

    print(f"{own.nunique()} regions; a place in each region, and several places from one region")
    for name, gap in [("joined by a blank line", "\n\n"), ("joined by a space", " ")]:
        found = regions([gap.join(held[rows]) for rows in apart + together])
        ids = [set(pd.Series(places).dropna()) for places in found]
        each = np.mean([set(own[rows]) <= it for rows, it in zip(apart, ids, strict=False)])
        several = np.mean([len(places) > 1 for places in found[JOINED:]])
        print(f"{name:28}{each:.3f}  {several:.3f}")
    alone = np.mean([len(places) > 1 for places in regions(held)])
    print(f"{'single abstracts':35}{alone:.3f}")

    words = random.permutation(" ".join(texts).split())
    noise = [" ".join(it) for it in np.array_split(words, len(texts))]
    model = wasserbed.train_documents(noise[: len(kept)], quiet=True)
    found = regions([" ".join(random.choice(noise[len(kept) :], 3)) for _ in range(JOINED)])
    several = np.mean([len(places) > 1 for places in found])
    print(f"{f'shuffled words, {len(model.regions())} regions':35}{several:.3f}")


def search(table: Any, encoder: str | None) -> None:
    """How often a title finds its abstract, which is mapped without it."""
    model = wasserbed.train_documents(table["summary"].tolist(), encoder, quiet=True)
    titles = table["title"].reset_index(drop=True).sample(500, random_state=0)
    started = time.perf_counter()
    found = [[hit.item for hit in model.search(title)] for title in titles]
    each = 1000 * (time.perf_counter() - started) / len(titles)
    first = np.mean([hits[:1] == [str(row)] for hits, row in zip(found, titles.index, strict=True)])
    print(f"first for {first:.3f} of the titles, in {each:.1f} ms a query")


def growth(table: Any, folder: Path) -> None:
    """More documents are made of halves of two abstracts of one category."""
    random, words = np.random.default_rng(0), table["summary"].str.split().tolist()
    pools = table.groupby(table["categories"].str[0]).indices
    firsts = random.integers(len(table), size=10 * len(table))
    seconds = [random.choice(pools[table["categories"].iloc[row][0]]) for row in firsts]
    halves = (words[a][:90] + words[b][-90:] for a, b in zip(firsts, seconds, strict=True))
    documents = pd.DataFrame({"text": [" ".join(it) for it in halves]})
    centres = random.normal(size=(200, 16))
    members = pd.DataFrame(centres[random.integers(200, size=1_000_000)] * 2, dtype="float32")
    members = (members + random.standard_normal(members.shape, dtype="float32")).add_prefix("x")
    rows = np.arange(len(members))
    jobs = [
        ("documents", documents, ["documents"]),
        ("members, 50 a set", members.assign(set=rows // 50), ["vectors", "--group", "set"]),
        ("members, in 2 sets", members.assign(set=rows % 2), ["vectors", "--group", "set"]),
    ]
    for name, whole, (kind, *options) in jobs:
        costs = []
        for count in (len(whole) // 10, len(whole)):
            whole[:count].to_parquet(folder / "input.parquet")
            costs.append(
                run("train", kind, folder / "input.parquet", *options, "-o", folder / "map")
            )
            print(f"{count:9} {name:20}{costs[-1][0]:7.1f} s{costs[-1][1]:7.0f} MB")
        print("{:30}{:7.1f} ×{:7.1f} ×".format("", *np.divide(costs[1], costs[0])))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["picture", "joined", "search", "growth"])
    parser.add_argument("file")
    parser.add_argument("--encoder")
    parser.add_argument("--sample", type=int)
    args = parser.parse_args()
    table = pd.read_json(args.file, lines=True, dtype=False, convert_dates=False)
    table = table.sample(args.sample, random_state=0) if args.sample else table
    with tempfile.TemporaryDirectory() as folder:
        match args.part:
            case "picture":
                picture(table, Path(folder), args.encoder)
            case "joined":
                joined(table)
            case "search":
                search(table, args.encoder)
            case "growth":
                growth(table, Path(folder))


if __name__ == "__main__":
    main()
