"""Signals while files are read and written, and while a run has a checkpoint."""

import os
import signal
import subprocess
import sys
import time

import pytest

pytestmark = pytest.mark.skipif(os.name != "posix", reason="this system has no such signals")

NAMES = ["SIGINT", "SIGTERM", "SIGHUP", "SIGUSR1", "SIGUSR2", "SIGALRM", "SIGXCPU"]
# Whatever the tests have inherited, no signal is ignored, and none dumps a core.
PRELUDE = f"""
import resource, signal, sys, numpy as np, wasserbed
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
for name in {NAMES}:
    signal.signal(getattr(signal, name), signal.SIG_DFL)
signal.signal(signal.SIGINT, signal.default_int_handler)
"""
# Each trains on the file `edges`.
RUNS = {
    "call": """
wasserbed.train_graph("edges", epochs={epochs}, checkpoint="run", checkpoint_every=1e6, quiet=False)
""",
    "command": """
from wasserbed.__main__ import main
line = "train graph edges -o m --epochs {epochs} --checkpoint run --checkpoint-every 1e6"
sys.argv += line.split()
sys.exit(main())
""",
}
EDGES = "1 2\n2 3\n3 4\n"


def start(code, folder, stderr=subprocess.PIPE):
    line = [sys.executable, "-c", PRELUDE + code]
    return subprocess.Popen(line, cwd=folder, stdout=subprocess.PIPE, stderr=stderr)


def saves_on(number, run, folder, pause):
    """Closes a run's terminal and signals it; gives whether that left a newer checkpoint."""
    folder.mkdir()
    (folder / "edges").write_text(EDGES)
    terminal, line = os.openpty()
    with start(RUNS[run].format(epochs=10**8), folder, line) as child:
        os.close(line)
        while not (folder / "run").exists():
            assert child.poll() is None
            time.sleep(0.005)
        first = (folder / "run").read_bytes()
        os.close(terminal)
        time.sleep(pause)
        child.send_signal(number)
        assert child.wait(300) == -number
    assert sorted(os.listdir(folder)) == ["edges", "run"]
    return (folder / "run").read_bytes() != first


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("run", RUNS)
def test_a_signal_saves_the_run_and_then_ends_the_process(name, run, tmp_path):
    # On a busy machine the run may not have made a step yet, and so has nothing new to save.
    number = getattr(signal, name)
    assert any(saves_on(number, run, tmp_path / str(pause), pause) for pause in [0.1, 1, 10])


@pytest.mark.parametrize("run", RUNS)
def test_a_run_outlives_its_terminal_and_the_signals_that_are_ignored_or_handled(run, tmp_path):
    os.mkfifo(tmp_path / "edges")
    code = """
import faulthandler
faulthandler.register(signal.SIGUSR1)
signal.signal(signal.SIGHUP, signal.SIG_IGN)
signal.signal(signal.SIGINT, signal.SIG_IGN)
"""
    with start(code + RUNS[run].format(epochs=2), tmp_path) as child:
        with open(tmp_path / "edges", "w") as pipe:
            child.stderr.close()
            for number in (signal.SIGHUP, signal.SIGINT, signal.SIGUSR1):
                child.send_signal(number)
            pipe.write(EDGES)
        # Python's own status is 120 if it cannot flush standard error at its exit.
        assert child.wait(300) in (0, 120)
    assert (tmp_path / "run").exists()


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
