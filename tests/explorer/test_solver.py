"""Holds the explorer's solver, on its own, to POT and to the library."""

from pathlib import Path

import numpy as np
import ot
import pytest
from scipy.spatial.distance import cdist

import wasserbed

SOLVER = Path(__file__).parents[2] / "crates/plot/src/explorer/transport.js"
DISTANCE = """async ([code, points, metric]) => {
    const { Space } = await import(`data:text/javascript,${encodeURIComponent(code)}`);
    return new Space(points, 16, 2, metric).solve(0, 1).distance;
}"""


@pytest.mark.parametrize(
    ("ground", "metric", "p", "reg"),
    [("euclidean", "euclidean", 2, 0.1), ("manhattan", "cityblock", 1, 0)],
)
def test_bounded_clumps(browser, ground, metric, p, reg):
    random = np.random.default_rng(0)
    clouds = random.choice([[0, 0], [300, 0], [1e200, 0]], (2, 16)) + random.normal(size=(2, 16, 2))
    cost = np.sin(np.arctan(cdist(*clouds, metric))) ** p
    masses = np.full(16, 1 / 16)
    if reg:
        expected = ot.sinkhorn2(masses, masses, cost, reg, numItermax=100_000)
    else:
        expected = ot.emd2(masses, masses, cost)
    settings = {"ground": ground, "bounded": True, "p": p, "reg": reg, "scale": 2}
    with browser.new_page(offline=True) as page:
        code = SOLVER.read_text(encoding="utf-8")
        found = page.evaluate(DISTANCE, [code, clouds.ravel().tolist(), settings])
    assert found == pytest.approx(2 * expected ** (1 / p), rel=1e-6)


@pytest.mark.parametrize("reg", [0, 0.1])
@pytest.mark.parametrize("p", [8, 32])
def test_far_clumps_at_a_high_power_give_the_librarys_distance(browser, p, reg):
    clouds = 0.3 * np.random.default_rng(0).normal(size=(2, 16, 2))
    clouds[:, :8] += 8
    model = wasserbed.Model(clouds, p=p, reg=reg)
    settings = {"ground": "euclidean", "bounded": False, "p": p, "reg": reg, "scale": 1}
    with browser.new_page(offline=True) as page:
        code = SOLVER.read_text(encoding="utf-8")
        found = page.evaluate(DISTANCE, [code, clouds.ravel().tolist(), settings])
    assert found == pytest.approx(model.distance(0, 1), rel=1e-4)
