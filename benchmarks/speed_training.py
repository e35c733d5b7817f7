"""The solver's share of the training loop, and the gain from a second thread.

It makes its own graph and corpus, or takes yours: speed.py training --graph FILE --corpus FILE.
"""

import argparse
import random
import tempfile
from itertools import accumulate
from pathlib import Path

from command import print_heading, print_row, run

REPEATS = 3


def write_corpus(path: Path, words: int = 20_000, topics: int = 100, lines: int = 40_000) -> None:
    """Lines of words with Zipf frequencies, each line leaning to one topic."""
    rng = random.Random(0)
    shares = list(accumulate(1 / rank for rank in range(1, words + 1)))
    with path.open("w", encoding="utf-8") as file:
        for _ in range(lines):
            topic = rng.randrange(topics)
            ranks = rng.choices(range(words), cum_weights=shares, k=50)
            leaning = (r - r % topics + topic if rng.random() < 0.5 else r for r in ranks)
            print(*(f"w{rank}" for rank in leaning), file=file)


def report(task: str, file: Path, model: Path, epochs: int) -> None:
    command = ("train", task, file, "-o", model, "--epochs", epochs, "--threads")
    # Runs alternate, and the fastest of each counts, so that noise falls on both alike.
    runs = [[run(*command, threads) for threads in (1, 2)] for _ in range(REPEATS)]
    one, two = (min(side, key=lambda r: r["loop_seconds"]) for side in zip(*runs, strict=True))
    print_row(
        f"{task}, {one['items']:,} items, {one['points']} × {one['dim']}",
        f"{one['pairs'] / one['loop_seconds'] / 1e6:.2f}M",
        f"{one['solver_share']:.0%}",
        f"{two['solver_share']:.0%}",
        f"{one['loop_seconds'] / two['loop_seconds']:.2f}×",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--graph", type=Path)
    parser.add_argument("--corpus", type=Path)
    args = parser.parse_args()
    print_heading("Training", "Pairs/s, 1 thread", "In the solver", "With 2 threads", "Speed-up")
    with tempfile.TemporaryDirectory() as folder:
        graph, corpus, model = (Path(folder, name) for name in ("graph", "corpus", "model"))
        if not args.graph:
            run("generate", "scale-free", "--nodes", 2000, "-o", graph)
        if not args.corpus:
            write_corpus(corpus)
        report("graph", args.graph or graph, model, epochs=20)
        report("words", args.corpus or corpus, model, epochs=1)


if __name__ == "__main__":
    main()
