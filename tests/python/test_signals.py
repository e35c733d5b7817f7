"""Signals while files are read and written."""

import os
import signal
import subprocess
import sys
import time

import pytest

pytestmark = pytest.mark.skipif(os.name != "posix", reason="this system has no such signals")

PRELUDE = """
import signal, sys, numpy as np, wasserbed
signal.signal(signal.SIGINT, signal.default_int_handler)
"""


def start(code, folder):
    line = [sys.executable, "-c", PRELUDE + code]
    return subprocess.Popen(line, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize(("method", "name"), [("save", "model"), ("export", "table.csv")])
def test_a_write_that_has_begun_is_finished(number, method, name, tmp_path):
    folder = tmp_path / "out"
    folder.mkdir()
    code = f"""
model = wasserbed.Model(np.random.default_rng(0).normal(size=(2000, 64, 4)))
model.{method}("{name}")
while True:
    model.{method}("out/{name}")
"""

    def is_begun(file):
        try:
            return file.suffix == ".part" and file.stat().st_size > 0
        except FileNotFoundError:
            return False

    with start(code, tmp_path) as child:
        while not any(map(is_begun, folder.iterdir())):
            assert child.poll() is None, child.stderr.read()
        child.send_signal(number)
        child.send_signal(number)
        assert child.wait(300) != 0
    assert os.listdir(folder) == [name]
    assert (folder / name).read_bytes() == (tmp_path / name).read_bytes()


@pytest.mark.parametrize(
    ("call", "line"),
    [
        ("train_graph('pipe')", "1 2\n"),
        ("train_pairs('pipe')", "1 2 3\n"),
        ("train_vectors('pipe')", "word{} 1.5 2.5\n"),
        ("train_words(pathlib.Path('pipe'))", "some words\n"),
        ("graphs.fragment('pipe')", "1 2\n"),
    ],
)
def test_ctrl_c_stops_the_reading_of_an_endless_file(call, line, tmp_path):
    os.mkfifo(tmp_path / "pipe")

    def feed(child):
        with open(tmp_path / "pipe", "wb", buffering=0) as pipe:
            for block in range(3000):
                rows = range(5000 * block, 5000 * (block + 1))
                pipe.write("".join(map(line.format, rows)).encode())
                if block == 10:
                    child.send_signal(signal.SIGINT)
                time.sleep(0.01)

    with start(f"import pathlib; wasserbed.{call}", tmp_path) as child:
        with pytest.raises(BrokenPipeError):
            feed(child)
        assert b"KeyboardInterrupt" in child.stderr.read()
