"""All pairs, lists of clouds of any sizes, and cost matrices."""

import tracemalloc

import numpy as np
import ot
import pandas as pd
import pytest
import scipy.sparse
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.datasets import load_digits

from wasserbed import pairwise, transport

RANDOM = np.random.default_rng(0)
WORDS = RANDOM.normal(size=(60, 50))
CLOUDS = [RANDOM.choice(WORDS, size, replace=False) for size in (1, 30, 12, 9, 25)]
MASSES = [RANDOM.dirichlet(np.ones(len(cloud))) for cloud in CLOUDS]


def by_pot(clouds, masses, p=1):
    both = list(zip(clouds, masses, strict=True))
    return np.array(
        [[ot.emd2(a, b, cdist(x, y) ** p) ** (1 / p) for y, b in both] for x, a in both]
    )


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("p", [1, 2])
def test_all_pairs_of_documents_are_exact(p, dtype):
    clouds, expected = [cloud.astype(dtype) for cloud in CLOUDS], by_pot(CLOUDS, MASSES, p)
    found = pairwise(clouds, masses=MASSES, p=p)
    assert found.dtype == dtype
    assert_allclose(found, expected, rtol=1e-6)
    assert_array_equal(found, found.T)
    assert_array_equal(found, pairwise(clouds, masses=MASSES, p=p, threads=1))
    found = pairwise(clouds[:2], clouds[1:], MASSES[:2], MASSES[1:], p=p)
    assert_allclose(found, expected[:2, 1:], rtol=1e-6)


def test_float32_points_do_not_round_their_masses():
    x, y = np.float32([[0], [1], [1000]]), np.float32([[0.5], [1001]])
    a, b, expected = [0.1, 0.2, 0.7], [0.3, 0.7], (0.3 / 16 + 0.7) ** 0.25
    assert_allclose(pairwise([x, y], masses=[a, b], p=4)[0, 1], expected, rtol=1e-6)
    assert_allclose(transport(x, y, a, b, p=4).distance, expected, rtol=1e-6)
    assert_allclose(transport(cost=(x - y.T) ** 4, a=a, b=b).distance, expected**4, rtol=1e-6)
    tiny = transport(x[:2], x[:1], [1 - 1e-9, 1e-9], reg=0.1, p=4).distance
    assert_allclose(tiny, 1e-9**0.25, rtol=1e-3)


def test_images_share_their_pixels():
    images = load_digits().data[:12]
    masses, pixels = images / images.sum(1, keepdims=True), np.argwhere(np.ones((8, 8)))
    assert_allclose(pairwise(pixels, masses=masses), by_pot([pixels] * 12, masses), rtol=1e-9)


def test_a_vocabulary_may_be_larger_than_a_cloud_may():
    masses = np.zeros((2, 20_000))
    masses[0, [5, 7]], masses[1, 19_999] = 0.5, 1
    assert pairwise(np.arange(20_000)[:, None], masses=masses)[0, 1] == 19_993


@pytest.mark.parametrize(
    "hold",
    [
        tuple,
        iter,
        pd.Series,
        lambda z: dict(enumerate(z)).values(),
        lambda z: [c.tolist() for c in z],
    ],
)
def test_other_holders_of_clouds(hold):
    assert_array_equal(pairwise(hold(CLOUDS), masses=hold(MASSES)), pairwise(CLOUDS, None, MASSES))


def test_no_clouds_give_an_empty_matrix():
    assert (pairwise([]).shape, pairwise(CLOUDS, []).shape) == ((0, 0), (5, 0))


def test_the_clouds_are_not_copied():
    clouds = [np.zeros((size, 5000)) for size in range(1, 20)]
    tracemalloc.start()
    pairwise(clouds)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < sum(cloud.nbytes for cloud in clouds) / 50


def test_a_cloud_that_is_not_finite_spoils_only_its_own_pairs():
    found = pairwise([*CLOUDS, np.full((9, 50), np.nan)], propagate_nan=True)
    assert_allclose(found[:5, :5], pairwise(CLOUDS), rtol=1e-9)
    assert np.isnan(found[5]).all()


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"clouds": WORDS}, "clouds must be a list of clouds"),
        ({"clouds": dict(enumerate(CLOUDS))}, "clouds must be a list, not a mapping"),
        ({"clouds": pd.DataFrame(WORDS).groupby(0)}, "for _, rows in groups"),
        ({"clouds": [[1, 2], [3]]}, r"item 0 has \(2,\); give points on a line"),
        ({"clouds": [WORDS, WORDS[:0]]}, "cloud 1 is empty"),
        ({"clouds": [WORDS, []]}, "nothing in item 1"),
        ({"clouds": [WORDS, [["a"]]]}, r"clouds \(item 1\) must hold real numbers"),
        ({"clouds": [WORDS, WORDS * np.inf]}, "clouds must be finite, but point 0 of cloud 1"),
        ({"clouds": [WORDS, WORDS * 1e200]}, "clouds 0 and 1 are too far apart"),
        ({"clouds": [np.ones((9000, 1))]}, "clouds are too large"),
        ({"clouds": np.ones((300_000, 1, 1))}, "needs about .* of memory"),
        ({"others": [WORDS[:, :3]]}, "others must have 50 coordinates.*cloud 0 has 3"),
        ({"masses": MASSES[1:]}, r"masses must have as many items as clouds \(5\), not 4"),
        ({"masses": MASSES[::-1]}, "masses must have one mass for each point"),
        ({"masses": [2 * a for a in MASSES]}, "masses must sum to 1"),
        ({"masses": scipy.sparse.eye(5)}, "masses must be dense"),
        ({"other_masses": MASSES}, "other_masses needs others"),
        ({"device": "gpu"}, "device must be"),
    ],
)
def test_bad_clouds_are_named(given, message):
    with pytest.raises((ValueError, MemoryError), match=message):
        pairwise(**{"clouds": CLOUDS} | given)


@pytest.mark.parametrize("reg", [None, 0.5])
def test_transport_takes_lists_of_any_sizes(reg):
    options = {"reg": reg, "gradient": "implicit", "plan": True}
    for y, b in [(CLOUDS[::-1], MASSES[::-1]), (WORDS[:7], None)]:
        found = transport(CLOUDS, y, MASSES, b, **options)
        assert found.converged.all()
        for at, (x, a) in enumerate(zip(CLOUDS, MASSES, strict=True)):
            one = transport(x, y[at] if b else y, a, b and b[at], **options)
            for name in ["distance", "plan", "grad_x", "grad_y"]:
                assert_array_equal(getattr(found, name)[at], getattr(one, name))


def test_transport_takes_a_cost_matrix():
    a, b, cost = MASSES[1], MASSES[2], cdist(CLOUDS[1], CLOUDS[2]) - 9
    exact = transport(cost=cost, a=a, b=b, plan=True, gradient="implicit")
    assert exact.converged is True
    assert_allclose(exact.distance, ot.emd2(a, b, cost), rtol=1e-9)
    assert_allclose((exact.plan * cost).sum(), exact.distance, rtol=1e-9)
    assert_array_equal(exact.grad_cost, exact.plan)
    smooth = transport(cost=cost.T, a=b, b=a, reg=0.5).distance
    assert_allclose(smooth, ot.sinkhorn2(a, b, cost, 0.5, stopThr=1e-13), rtol=1e-6)

    shared = transport(cost=cost, a=[a, a[::-1]], b=b, plan=True)
    assert (shared.distance[0], shared.plan.shape) == (exact.distance, (2, 30, 12))
    listed = transport(cost=[cost, cost[:3]], b=b, plan=True)
    assert [plan.shape for plan in listed.plan] == [(30, 12), (3, 12)]
    assert transport(cost=cost.astype("f")).distance.dtype == np.float32


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"x": WORDS}, "^cost takes the place of x and y"),
        ({"cost": [[0, np.inf]]}, "^cost must be finite.*row 0, column 1.*forbidden"),
        ({"cost": [1, 2]}, r"^cost must have items of the shape \(rows, columns\)"),
        ({"cost": np.ones((2, 0))}, "^cost needs"),
        ({"a": [1.0]}, "^a must have one mass for each point"),
        ({"p": 2}, "^p is for points"),
        ({"ground": "manhattan"}, "^ground is for points"),
        ({"reg": 1, "debias": True}, "^debias needs each cloud's costs"),
    ],
)
def test_a_bad_cost_matrix_is_named(given, message):
    with pytest.raises(ValueError, match=message):
        transport(**{"cost": np.eye(3)} | given)
