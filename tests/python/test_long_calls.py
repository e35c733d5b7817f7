"""Progress, callbacks, Ctrl-C, threads and forks."""

import _thread
import multiprocessing
import os
import sys
import threading
import time
import types

import numpy as np
import pytest

import wasserbed

ENDLESS = {"epochs": 10**8, "threads": 1}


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


def stopped_by_another_thread(call):
    """That thread can run only if the call has released the GIL."""
    timer = threading.Timer(0.6, _thread.interrupt_main)
    timer.start()
    try:
        with pytest.raises(KeyboardInterrupt) as caught:
            call()
    finally:
        timer.cancel()
    return str(caught.value)


def test_ctrl_c_stops_training_and_saves_it(karate, tmp_path):
    path = tmp_path / "checkpoint"
    message = stopped_by_another_thread(
        lambda: wasserbed.train_graph(karate, **ENDLESS, checkpoint=path)
    )
    assert "resume=True" in message
    assert len(wasserbed.load(path)) == 34


def test_ctrl_c_stops_the_solver_and_queries():
    # Each of these would take many minutes.
    clouds = np.random.default_rng(0).normal(size=(3000, 64, 1))
    stopped_by_another_thread(wasserbed.Model(clouds).pairwise)
    many = np.tile(clouds[:, :16], (100, 1, 1))
    stopped_by_another_thread(lambda: wasserbed.transport(many, clouds[0], threads=1))


@pytest.mark.parametrize("place", ["terminal", "notebook", "pipe"])
def test_progress_shows_where_somebody_looks(place, karate, capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: place == "terminal")
    if place == "notebook":
        monkeypatch.setitem(sys.modules, "IPython", types.SimpleNamespace(get_ipython=object))
    started = time.monotonic()

    def stop_later(epoch, loss):
        if time.monotonic() > started + 0.7:
            raise TimeoutError

    with pytest.raises(TimeoutError):
        wasserbed.train_graph(karate, **ENDLESS, callback=stop_later)
    out, err = capsys.readouterr()
    assert out == ""
    assert ("34 nodes" in err and "\rtraining [" in err) if place != "pipe" else err == ""
    wasserbed.train_graph(karate, epochs=1, quiet=True)
    assert capsys.readouterr().err == ""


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
