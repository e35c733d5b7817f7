"""Progress, callbacks, Ctrl-C, threads and forks."""

import _thread
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
import types
from contextlib import contextmanager

import numpy as np
import pytest

import wasserbed

ENDLESS = {"epochs": 10**8, "threads": 1}


@pytest.fixture(autouse=True)
def listen_for_ctrl_c():
    """A shell starts a background job with Ctrl-C ignored, and these runs would never end."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def test_the_callback_gets_every_epoch(karate):
    losses = {}
    model = wasserbed.train_graph(karate, epochs=12, callback=losses.__setitem__)
    assert list(losses) == list(range(1, 13))
    assert losses[12] == model.report["loss"] < losses[1]


def test_an_exception_in_the_callback_stops_the_run(karate):
    with pytest.raises(ZeroDivisionError):
        wasserbed.train_graph(karate, **ENDLESS, callback=lambda epoch, loss: 1 / 0)


def test_an_exception_in_the_corpus_is_raised():
    with pytest.raises(ZeroDivisionError):
        wasserbed.train_words([str(1 / number)] for number in (1, 0))


def test_ctrl_c_stops_training_and_saves_it(karate, tmp_path):
    def press_ctrl_c(epoch, loss):
        if epoch == 1:
            threading.Timer(0.1, _thread.interrupt_main).start()

    path = tmp_path / "checkpoint"
    with pytest.raises(KeyboardInterrupt, match="resume=True"):
        wasserbed.train_graph(karate, **ENDLESS, checkpoint=path, callback=press_ctrl_c)
    assert len(wasserbed.load(path)) == 34


def test_ctrl_c_after_the_last_step_returns_the_model():
    ring = [(node, (node + 1) % 300) for node in range(300)]

    def press_ctrl_c(epoch, loss):
        _thread.interrupt_main()

    with pytest.warns(wasserbed.DataWarning) as warned:
        model = wasserbed.train_graph(ring, epochs=1, callback=press_ctrl_c)
    assert "finished model is returned" in str(warned[-1].message)
    assert np.array_equal(model.points, wasserbed.train_graph(ring, epochs=1).points)
    is_unscored = any("not scored" in text for text in model.report["warnings"])
    assert is_unscored == (model.report["distortion"] is None)


@contextmanager
def ctrl_c_during(name):
    """Presses Ctrl-C once the native function `name` lets go of the GIL; gives how it ended."""
    begun, events = threading.Lock(), []

    def press():
        with begun:
            _thread.interrupt_main()

    def follow(frame, event, function):
        if event.startswith("c_") and function.__name__ == name:
            events.append(event)
            if event == "c_call":
                begun.release()

    begun.acquire()
    threading.Thread(target=press, daemon=True).start()
    interval = sys.getswitchinterval()
    # Python then never takes the GIL from one thread to give it to another.
    sys.setswitchinterval(1000)
    sys.setprofile(follow)
    try:
        yield events
    finally:
        sys.setprofile(None)
        sys.setswitchinterval(interval)


def test_the_solver_and_queries_release_the_gil_and_stop_on_ctrl_c():
    clouds = np.random.default_rng(0).normal(size=(3000, 64, 1))
    many = np.tile(clouds[:, :16], (100, 1, 1))
    large = np.random.default_rng(0).normal(size=(2, 4000, 2))
    # Each call would take seconds, or minutes.
    for name, call in [
        ("pairwise", wasserbed.Model(clouds).pairwise),
        ("transport", lambda: wasserbed.transport(many, clouds[0], reg=0.1)),
        ("transport", lambda: wasserbed.transport(*large)),
        ("pairwise", lambda: wasserbed.pairwise(clouds)),
    ]:
        with pytest.raises(KeyboardInterrupt), ctrl_c_during(name) as events:
            call()
        # Python raises a pending Ctrl-C after a call that ignored it, too.
        assert events == ["c_call", "c_exception"]


@pytest.mark.parametrize("place", ["terminal", "notebook", "pipe"])
def test_progress_shows_where_somebody_looks(place, karate, capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: place == "terminal")
    if place == "notebook":
        monkeypatch.setitem(sys.modules, "IPython", types.SimpleNamespace(get_ipython=object))

    deadline = time.monotonic() + (1 if place == "pipe" else 60)
    shown = ""

    def stop_at_the_bar(epoch, loss):
        nonlocal shown
        shown += capsys.readouterr().err
        if "\rtraining [" in shown or time.monotonic() > deadline:
            raise TimeoutError

    with pytest.raises(TimeoutError):
        wasserbed.train_graph(karate, **ENDLESS, callback=stop_at_the_bar)
    assert ("34 nodes" in shown and "\rtraining [" in shown) if place != "pipe" else shown == ""
    wasserbed.train_graph(karate, epochs=1, quiet=True)
    assert capsys.readouterr().err == ""


def test_a_bar_is_wiped_and_leaves_no_thread_or_start_method_behind():
    code = """
import multiprocessing, sys, threading, wasserbed

def stop_at_the_bar(epoch, loss):
    if "tqdm" in sys.modules:
        raise TimeoutError

try:
    wasserbed.train_graph([(1, 2), (2, 3)], epochs=10**8, quiet=False, callback=stop_at_the_bar)
except TimeoutError:
    print(threading.active_count(), multiprocessing.get_start_method(allow_none=True))
"""
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True, timeout=300)
    assert run.stdout.split() == [b"1", b"None"]
    drawn = [line for line in run.stderr.split(b"\n")[-1].split(b"\r") if line]
    assert drawn[0].endswith(b" left")
    assert drawn[-1].isspace()


def use_every_pool(model, karate):
    model.pairwise(threads=2)
    wasserbed.transport(np.tile(model.points, (300, 1, 1)), model[0], threads=2)
    wasserbed.train_graph(karate, epochs=1, threads=2)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system has no fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_use_after_fork(model, karate):
    use_every_pool(model, karate)
    child = multiprocessing.get_context("fork").Process(target=use_every_pool, args=(model, karate))
    child.start()
    child.join(60)
    child.kill()
    assert child.exitcode == 0
