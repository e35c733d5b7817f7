"""`device="gpu"`, on whatever adapter there is."""

import logging
import os

import numpy as np
import pytest

import wasserbed


@pytest.fixture(autouse=True)
def adapter():
    chosen = [adapter for adapter in wasserbed.devices() if adapter.chosen]
    if not chosen and "WASSERBED_REQUIRE_ALL" not in os.environ:
        pytest.skip("there is no adapter")
    (adapter,) = chosen
    return adapter


def test_transport_matches_float64_and_tells_of_the_cpu(adapter, caplog):
    x, y = np.random.default_rng(0).normal(size=(2, 9, 4, 3)).astype(np.float32)
    x[4] *= 1e6
    expected = wasserbed.transport(x.astype(float), y, reg=0.1, gradient="implicit")
    with caplog.at_level(logging.INFO, "wasserbed"):
        found = wasserbed.transport(x, y, reg=0.1, gradient="implicit", device="gpu")
    assert found.converged.all()
    np.testing.assert_allclose(found.distance, expected.distance, rtol=1e-3)
    np.testing.assert_allclose(found.grad_y, expected.grad_y, atol=5e-3)
    assert "1 of 9 pairs" in caplog.text
    assert ("software adapter" in caplog.text) == (adapter.kind == "software")


def test_what_a_gpu_lacks_is_refused():
    x = np.ones((3, 2), np.float32)
    with pytest.raises(ValueError, match="must be float32"):
        wasserbed.transport(x.astype(float), x, device="gpu")
    with pytest.raises(ValueError, match=r'debias .* device="cpu"'):
        wasserbed.transport(x, x, reg=0.1, debias=True, device="gpu")
    with pytest.raises(ValueError, match=r'^reg must be above 0 on a GPU.*give one.*device="cpu"'):
        wasserbed.transport(x, x, device="gpu")
    with pytest.raises(ValueError, match="device must be one of"):
        wasserbed.transport(x, x, device="cuda")


def test_training_and_distances_agree_with_the_cpu(karate, model):
    trained = wasserbed.train_graph(karate, points=4, dim=3, epochs=40, device="gpu")
    assert trained.report["distortion"] == pytest.approx(model.report["distortion"], rel=0.1)
    lefts, rights = model.labels, model.labels[::-1]
    found = model.distances(lefts, rights, device="gpu")
    np.testing.assert_allclose(found, model.distances(lefts, rights), rtol=2e-3)
