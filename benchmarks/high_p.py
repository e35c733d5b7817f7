"""The fit with a high p beside p = 1 and the best vectors, at 32 numbers a node.

    python benchmarks/high_p.py [GRAPH...] [--seeds N]

Without a file it generates the three random families of the capacity study. A cell is the mean
distortion over the seeds, and in brackets a run's CPU seconds on one thread. Every model gets the
same pairs and steps.
"""

import argparse
import tempfile
from pathlib import Path
from statistics import mean

from command import measure, print_heading, print_row, run

FAMILIES = ["scale-free", "small-world", "community"]
PLANE, VECTOR = "--points 16 --dim 2", "--points 1 --dim 32"
MODELS = [
    PLANE,
    f"{PLANE} --p 32",
    f"{PLANE} --p 64",
    f"{PLANE} --p 128 --ground chebyshev",
    f"{VECTOR} --ground manhattan",
    f"{VECTOR} --ground chebyshev",
]


def cell(graph: Path, options: str, seeds: int, model: Path) -> str:
    words = ["train", "graph", graph, *options.split(), "--threads", 1, "-o", model]
    runs = [measure(*words, "--seed", seed) for seed in range(seeds)]
    distortion = mean(each.result["distortion"] for each in runs)
    return f"{distortion:.4f} ({mean(each.cpu_seconds for each in runs):.1f})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("graphs", type=Path, nargs="*")
    parser.add_argument("--seeds", type=int, default=1)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder, graphs = Path(name), arguments.graphs
        if not graphs:
            graphs = [folder / f"{family}.txt" for family in FAMILIES]
            for graph in graphs:
                run("generate", graph.stem, "-o", graph)
        print_heading("Options", *(graph.stem for graph in graphs))
        for options in MODELS:
            cells = [cell(graph, options, arguments.seeds, folder / "model") for graph in graphs]
            print_row(f"`{options}`", *cells)


if __name__ == "__main__":
    main()
