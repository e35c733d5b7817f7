"""Time and peak memory of each reader on a file and on one ten times as large.

    cargo build --release -p wasserbed-io --example show
    python benchmarks/reading.py

Times are CPU seconds, the least of three runs. Polars writes the Parquet files. Where pandas is
installed, its time for the same CSV file is shown beside ours.
"""

import argparse
import gzip
import importlib.util
import math
import random
import struct
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from command import spend

SHOW = Path(__file__).parent.parent / "target/release/examples/show"
DIM = 50
PANDAS = """
import sys, time, pandas
start = time.process_time()
table = pandas.read_csv(sys.argv[1], dtype={"source": str, "target": str})
pandas.factorize(pandas.concat([table["source"], table["target"]]))
print(time.process_time() - start)
"""


def edges(count: int) -> Iterator[tuple[int, int, str]]:
    """Random weighted edges between count / 5 nodes, numbered from 1."""
    draw = random.Random(0).random
    nodes = count // 5
    for _ in range(count):
        yield 1 + int(draw() * nodes), 1 + int(draw() * nodes), f"{1 + draw():.4f}"


def csv(count: int) -> Iterator[str]:
    yield "source,target,weight\n"
    yield from (f"n{u},n{v},{w}\n" for u, v, w in edges(count))


def matrix_market(count: int) -> Iterator[str]:
    yield f"%%MatrixMarket matrix coordinate real general\n{count // 5} {count // 5} {count}\n"
    yield from (f"{u} {v} {w}\n" for u, v, w in edges(count))


def pajek(count: int) -> Iterator[str]:
    yield f"*Vertices {count // 5}\n*Edges\n"
    yield from (f"{u} {v} {w}\n" for u, v, w in edges(count))


def gml(count: int) -> Iterator[str]:
    yield "graph [\n"
    yield from (f"node [ id {node + 1} ]\n" for node in range(count // 5))
    yield from (f"edge [ source {u} target {v} weight {w} ]\n" for u, v, w in edges(count))
    yield "]\n"


def graphml(count: int) -> Iterator[str]:
    yield '<graphml><key id="w" for="edge" attr.name="weight"/><graph>\n'
    for u, v, w in edges(count):
        yield f'<edge source="{u}" target="{v}"><data key="w">{w}</data></edge>\n'
    yield "</graph></graphml>\n"


def matrix(count: int) -> Iterator[str]:
    size = math.isqrt(4 * count)
    for row in range(size):
        yield ",".join(str(abs(row - column) / 2) for column in range(size)) + "\n"


def glove(count: int) -> Iterator[str]:
    vector = " ".join(f"{math.sin(axis):.5f}" for axis in range(DIM))
    yield from (f"w{word} {vector}\n" for word in range(count // 5))


def word2vec(count: int) -> Iterator[bytes]:
    vector = struct.pack(f"<{DIM}f", *map(math.sin, range(DIM)))
    yield f"{count // 2} {DIM}\n".encode()
    yield from (f"w{word} ".encode() + vector for word in range(count // 2))


def vectors(count: int) -> Iterator[tuple[int, str]]:
    """Numbered rows that all differ, since Parquet would store a repeated one once."""
    draw = random.Random(0).random
    for row in range(count // 5):
        yield row, ",".join(f"{2 * draw() - 1:.5f}" for _ in range(DIM))


def columns(count: int) -> Iterator[str]:
    yield ",".join(["name", *(f"emb_{axis}" for axis in range(DIM))]) + "\n"
    yield from (f"w{row},{vector}\n" for row, vector in vectors(count))


def json_lines(count: int) -> Iterator[str]:
    yield from (
        f'{{"name": "w{row}", "embedding": [{vector}]}}\n' for row, vector in vectors(count)
    )


def corpus(count: int) -> Iterator[str]:
    return ("a corpus that is all on one line, as some Are. " for _ in range(count))


Writer = Callable[[int], Iterator[str] | Iterator[bytes]]
CASES: list[tuple[str, str, Writer]] = [
    ("edges.csv", "graph", csv),
    ("edges.csv.gz", "graph", csv),
    ("graph.mtx", "graph", matrix_market),
    ("graph.net", "graph", pajek),
    ("graph.gml", "graph", gml),
    ("graph.graphml", "graph", graphml),
    ("matrix.csv", "pairs", matrix),
    ("glove.txt", "vectors", glove),
    ("word2vec.bin", "vectors", word2vec),
    ("columns.csv", "vectors", columns),
    ("lists.jsonl", "vectors", json_lines),
    ("edges.parquet", "graph", csv),
    ("columns.parquet", "vectors", columns),
    ("lists.parquet", "vectors", json_lines),
    ("corpus.txt", "words", corpus),
]


def write(path: Path, writer: Writer, count: int) -> None:
    with gzip.open(path, "wb", 1) if path.suffix == ".gz" else path.open("wb") as file:
        for part in writer(count):
            file.write(part.encode() if isinstance(part, str) else part)
    if path.suffix == ".parquet":
        read = "read_ndjson" if writer is json_lines else "read_csv"
        code = f"import sys, polars; polars.{read}(sys.argv[1]).write_parquet(sys.argv[2])"
        subprocess.run(
            [sys.executable, "-c", code, path.rename(path.with_suffix(".text")), path], check=True
        )


def measure(kind: str, path: Path, show: Path = SHOW) -> tuple[float, float]:
    """CPU seconds and peak MiB."""
    return spend([str(show), kind, str(path), "--count"], subprocess.DEVNULL)[1:]


def pandas_seconds(path: Path) -> float:
    command = [sys.executable, "-c", PANDAS, str(path)]
    return min(float(subprocess.check_output(command)) for _ in range(3))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--edges", type=int, default=100_000, help="size of the small files")
    parser.add_argument("--beside", type=Path, help="another build of show, to compare times with")
    args = parser.parse_args()
    small = args.edges
    print("| File | Large, MB | Seconds | Times the small | Peak MiB | Times the small |")
    print("|---|--:|--:|--:|--:|--:|")
    beside, both = "", (SHOW, args.beside)
    for name, kind, writer in CASES:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, name)
            results = []
            for count in (small, 10 * small):
                write(path, writer, count)
                results.append(min(measure(kind, path) for _ in range(3)))
            (small_time, small_peak), (time, peak) = results
            print(
                f"| {name} | {path.stat().st_size / 1e6:.0f} | {time:.2f} "
                f"| {time / small_time:.1f} | {peak:.0f} | {peak / small_peak:.1f} |",
                flush=True,
            )
            if args.beside:
                rounds = [[measure(kind, path, show)[0] for show in both] for _ in range(7)]
                ours, theirs = map(min, zip(*rounds, strict=True))
                beside += f"\n{name} takes {ours / theirs:.2f} times as long as in the other build."
            if name == "edges.csv" and importlib.util.find_spec("pandas"):
                ratio = pandas_seconds(path) / time
                beside += f"\npandas takes {ratio:.1f} times as long to read and number {name}."
    print(beside)


if __name__ == "__main__":
    main()
