import json
import tracemalloc
from pathlib import Path

import numpy as np
import ot
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.datasets import load_digits

from wasserbed import transport

ORACLE = Path(__file__).parents[2] / "crates/ot/tests/ot/cases.jsonl"
CASES = [json.loads(line) for line in ORACLE.read_text().splitlines()]
X, Y = np.random.default_rng(0).normal(size=(2, 6, 5, 3))


@pytest.mark.parametrize(
    ("dtype", "values", "plans", "gradients"),
    [(np.float32, 1e-3, 1e-2, 2e-2), (np.float64, 1e-6, 1e-6, 1e-5)],
)
def test_oracle_cases(dtype, values, plans, gradients):
    assert len(CASES) > 100
    for case in CASES:
        given = {name: np.array(case[name], dtype) for name in "xyab" if name in case}
        given |= {"p": case["p"], "reg": case["lambda"]}
        result = transport(**given, gradient="implicit", plan=True)
        assert result.converged, case["name"]
        assert result.distance.dtype == dtype
        # Near 0, an error counts relative to the clouds' size.
        floor = 1e-3 * cdist(case["x"], case["y"]).max()
        for name, found, least in [
            ("sharp", result.distance, floor),
            ("exact", transport(**given | {"reg": 0}).distance, floor),
            ("divergence", transport(**given, debias=True).distance, floor ** case["p"]),
        ]:
            error = abs(float(found) - case[name])
            assert error <= values * max(abs(case[name]), least), (case["name"], name)
        for name, tolerance in [("plan", plans), ("grad_x", gradients), ("grad_y", gradients)]:
            if name in case:
                error = np.linalg.norm(getattr(result, name) - case[name])
                assert error <= tolerance * max(np.linalg.norm(case[name]), 1e-3), case["name"]


@pytest.mark.parametrize(
    ("ground", "metric"),
    [("euclidean", "euclidean"), ("manhattan", "cityblock"), ("chebyshev", "chebyshev")],
)
def test_random_problems_agree_with_pot(ground, metric):
    random = np.random.default_rng(1)
    for p in [1, 1, 1.5, 2]:
        m, n, k = random.integers(1, 12, 3)
        x, y = random.uniform(size=(m, k)), random.uniform(size=(n, k))
        a, b = random.dirichlet(np.ones(m)), random.dirichlet(np.ones(n))
        cost = cdist(x, y, metric) ** p
        reg = 0.05 * cost.max()
        plan = ot.sinkhorn(a, b, cost, reg, numItermax=100_000, stopThr=1e-12)
        result = transport(x, y, a, b, reg, p, ground, plan=True)
        assert_allclose(result.plan, plan, atol=1e-7)
        assert_allclose(result.distance, (plan * cost).sum() ** (1 / p), rtol=1e-6)
        fast = transport(x.astype("f"), y.astype("f"), a, b, reg, p, ground)
        assert_allclose(fast.distance, result.distance, rtol=1e-3)
        exact = transport(x, y, a, b, 0, p, ground)
        assert_allclose(exact.distance, ot.emd2(a, b, cost) ** (1 / p), rtol=1e-6)


@pytest.mark.parametrize(("dtype", "tolerance"), [(np.float32, 1e-3), (np.float64, 1e-6)])
@pytest.mark.parametrize(
    ("ground", "metric", "p"),
    [
        ("euclidean", "euclidean", 2),
        ("euclidean", "euclidean", 1),
        ("manhattan", "cityblock", 1.5),
        ("chebyshev", "chebyshev", 2),
    ],
)
def test_bounded_clumps_agree_with_pot(ground, metric, p, dtype, tolerance):
    random = np.random.default_rng(2)
    places = 100 * random.normal(size=(3, 2))
    x, y = (random.choice(places, (2, 16)) + 0.4 * random.normal(size=(2, 16, 2))).astype(dtype)
    masses, reg = np.full(16, 1 / 16), 0.15

    def solve(x, y):
        r = cdist(x, y, metric)
        cost = (r / np.hypot(1, r)) ** p
        plan = ot.sinkhorn(masses, masses, cost, reg, numItermax=100_000, stopThr=1e-12)
        paid = (plan * cost).sum()
        return cost, paid, paid + reg * (plan * np.log(plan * 16**2)).sum()

    def found(**options):
        given = {"reg": reg, "p": p, "ground": ground, "bounded": True} | options
        return transport(x, y, **given).distance

    cost, paid, objective = solve(x, y)
    assert_allclose(found(), paid ** (1 / p), rtol=tolerance)
    assert_allclose(found(reg=0), ot.emd2(masses, masses, cost) ** (1 / p), rtol=tolerance)
    own = (solve(x, x)[2] + solve(y, y)[2]) / 2
    assert_allclose(found(debias=True), objective - own, rtol=tolerance)


@pytest.mark.parametrize(("dtype", "tolerance"), [(np.float32, 1e-5), (np.float64, 1e-9)])
@pytest.mark.parametrize("p", [1, 2])
@pytest.mark.parametrize("unit", [1e-3, 1, 255])
def test_the_default_is_the_wasserstein_distance_between_digits(unit, p, dtype, tolerance):
    images = load_digits().data[:20]
    masses, pixels = images / images.sum(1, keepdims=True), np.argwhere(np.ones((8, 8))) / 7
    expected = [ot.emd2(masses[0], b, cdist(pixels, pixels) ** p) ** (1 / p) for b in masses[1:]]
    pixels = (unit * pixels).astype(dtype)
    result = transport(pixels, pixels, masses[0], masses, p=p, plan=True)
    assert result.converged.all()
    assert result.distance[0] == 0
    assert_allclose(result.distance[1:] / unit, expected, rtol=tolerance)
    assert_allclose(result.plan.sum(1), masses, atol=tolerance)


@pytest.mark.parametrize("sizes", [(7, 7), (5, 40), (300, 299), (600, 9)])
@pytest.mark.parametrize("concentration", [None, 1, 0.02])
def test_exact_plans_and_gradients_agree_with_pot(sizes, concentration):
    random = np.random.default_rng(3)
    x, y = (random.normal(size=(size, 2)) for size in sizes)
    a, b = (random.dirichlet([concentration] * n) if concentration else ot.unif(n) for n in sizes)
    cost = cdist(x, y)
    plan = ot.emd(a, b, cost)
    result = transport(x, y, a, b, gradient="implicit", plan=True)
    assert result.converged
    assert_allclose(result.distance, (plan * cost).sum(), rtol=1e-9)
    assert_allclose(result.plan, plan, atol=1e-12)
    assert_allclose(result.grad_x, ((plan / cost)[..., None] * (x[:, None] - y)).sum(1), atol=1e-12)


@pytest.mark.parametrize(("name", "value"), [("iterations", 20), ("debias", True)])
def test_what_needs_a_reg_asks_for_it(name, value):
    with pytest.raises(ValueError, match=f"^{name} needs reg.*give reg"):
        transport(X, Y, **{name: value})


@pytest.mark.parametrize("reg", [None, 0.1])
def test_a_batch_is_its_pairs_and_a_lone_cloud_is_shared(reg):
    batch = transport(X, Y[0, :4], reg=reg, gradient="implicit", plan=True)
    assert (batch.grad_x.shape, batch.grad_y.shape) == ((6, 5, 3), (6, 4, 3))
    for pair, x in enumerate(X):
        one = transport(x, Y[0, :4], reg=reg, gradient="implicit", plan=True)
        assert one.distance == batch.distance[pair]
        assert_array_equal(one.plan, batch.plan[pair])
        assert_array_equal(one.grad_y, batch.grad_y[pair])
    assert transport(X[:0], Y[:0], gradient="plan").grad_x.shape == (0, 5, 3)
    assert transport(X, Y).plan is None


def test_a_batch_that_is_solved_in_parts_keeps_its_order():
    x = np.random.default_rng(0).normal(size=(150_000, 1, 1))
    result = transport(x, [[0.0]], gradient="implicit")
    assert_allclose(result.distance, abs(x.ravel()), rtol=1e-9)
    assert_allclose(result.grad_x, np.sign(x), rtol=1e-9)


def test_the_signature_shows_the_librarys_defaults():
    library = transport(X, Y, reg=None, p=None, ground=None, debias=None)
    assert_array_equal(transport(X, Y).distance, library.distance)


def test_too_few_iterations_are_reported():
    assert not transport(X, Y, reg=0.1, iterations=1).converged.any()


def test_contiguous_input_is_not_copied():
    x = np.ones((20_000, 4, 8), np.float32)
    x.flags.writeable = False
    tracemalloc.start()
    transport(x, x)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < x.nbytes / 100


def unaligned(array):
    return np.frombuffer(b"\0" + array.tobytes(), array.dtype, offset=1).reshape(array.shape)


@pytest.mark.parametrize(
    "change",
    [
        np.asfortranarray,
        np.ndarray.tolist,
        unaligned,
        lambda x: x[::-1].copy()[::-1],
        lambda x: x.astype(">f8"),
        lambda x: x.astype(np.int16),
        lambda x: x.astype(np.float32),
    ],
)
def test_other_layouts_and_types_are_converted(change):
    x = np.round(3 * X)
    assert_array_equal(transport(change(x), Y).distance, transport(x, Y).distance)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("x", np.where(X > 1, np.nan, X)),
        ("y", np.where(Y > 1, np.inf, Y)),
        ("x", X[0, 0]),
        ("x", X[None]),
        ("x", X[:, :0]),
        ("x", 1.0),
        ("x", None),
        ("x", X * 1j),
        ("x", [[1, 2], [3]]),
        ("x", [["a", "b", "c"]]),
        ("y", Y[:, :, :2]),
        ("y", Y[:4]),
        ("a", np.ones(5)),
        ("a", np.full(4, 0.25)),
        ("a", np.full((5, 6), 0.2)),
        ("a", 1.0),
        ("b", [2, -1, 0, 0, 0]),
        ("b", [np.nan] * 5),
        ("reg", -1),
        ("reg", "small"),
        ("p", 0.5),
        ("ground", "cosine"),
        ("bounded", "yes"),
        ("gradient", True),
        ("iterations", -1),
        ("threads", 0),
    ],
)
def test_a_bad_argument_is_named(name, value):
    with pytest.raises(ValueError, match=f"^{name} "):
        transport(**{"x": X, "y": Y, "reg": 0.1, name: value})
