"""Failures that must be an exception, and nothing else."""

import sys
from pathlib import Path

import pytest

import wasserbed

INPUTS = Path(__file__).parents[2] / "crates/io/tests/inputs"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux holds a process to such a cap")
def test_work_that_does_not_fit_is_a_memory_error(script):
    run = script("""
import resource, numpy as np, wasserbed
model = wasserbed.Model(np.zeros((100_000, 1, 1)))
resource.setrlimit(resource.RLIMIT_AS, (32 << 30, resource.getrlimit(resource.RLIMIT_AS)[1]))
try:
    model.pairwise()
except MemoryError as error:
    print(isinstance(error, OSError), error)
""")
    assert run.stdout.startswith("True the matrix of distances needs about"), run.stderr


def test_a_damaged_parquet_file_prints_no_panic(tmp_path, capfd):
    data = bytearray((INPUTS / "tables/pandas-edges.parquet").read_bytes())
    # The Parquet library panics at this.
    data[41] = 0
    (tmp_path / "edges.parquet").write_bytes(data)
    with pytest.raises(ValueError, match="its parts do not fit together"):
        wasserbed.train_graph(tmp_path / "edges.parquet")
    assert capfd.readouterr().err == ""
