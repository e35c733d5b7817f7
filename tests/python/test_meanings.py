import pickle

import numpy as np
import ot
import pytest

import wasserbed


def cost(middle, clouds, weights):
    return sum(
        weight * ot.emd2([], [], ot.dist(middle, cloud))
        for cloud, weight in zip(clouds, weights, strict=True)
    )


@pytest.mark.parametrize("seed", range(8))
def test_the_barycentre_is_pots(seed):
    random = np.random.default_rng(seed)
    sizes = [12, 12, 12] if seed % 2 else [12, 5, 9, 7]
    clouds = [random.normal(size=(size, 3)) + random.normal(size=3) for size in sizes]
    weights = random.dirichlet(np.ones(len(sizes)))
    masses = [ot.unif(size) for size in sizes]

    def pot(start):
        return ot.lp.free_support_barycenter(clouds, masses, start, weights=weights, stopThr=1e-12)

    middle = wasserbed.barycenter(clouds, 5 * weights)
    np.testing.assert_allclose(pot(middle), middle, atol=1e-6)
    assert cost(middle, clouds, weights) <= cost(pot(clouds[0]), clouds, weights) + 1e-9


def test_an_average_is_the_barycentre_of_the_items():
    model = wasserbed.Model(np.random.default_rng(0).normal(size=(3, 6, 4)))
    expected = wasserbed.barycenter(model[[0, 2]], [1, 3])
    np.testing.assert_allclose(model.average([0, 2], np.array([1, 3])), expected, atol=1e-6)


@pytest.mark.parametrize("clouds", [[], [[1, 2]], [[[1, 2]], [[1, 2, 3]]], [[[np.nan]]]])
def test_bad_clouds_are_refused(clouds):
    with pytest.raises(ValueError, match="clouds"):
        wasserbed.barycenter(clouds)


@pytest.fixture
def banks():
    clouds = [[[0, 0], [90, 0], [90, 0]], [[0, 0]] * 3, [[90, 0]] * 3]
    return wasserbed.Model(clouds, ["bank", "river", "money"], bounded=True, p=2)


def test_meanings_are_the_callers_own_and_survive_a_pickle(banks):
    expected = [
        wasserbed.Meaning(0, 2 / 3, [1, 2], ["money", "river"], 0),
        wasserbed.Meaning(1, 1 / 3, [0], ["river", "money"], 0),
    ]
    banks.meanings("bank")[0].neighbors.clear()
    assert banks.meanings("bank") == expected
    assert pickle.loads(pickle.dumps(banks)).meaning("bank", "By the River.") == expected[1]
    assert next(iter(banks.meaning_table().items())) == ("bank", expected)
    with pytest.raises(KeyError, match="bank"):
        banks.meanings("bnak")


def test_a_text_is_a_cloud(banks):
    a, b = "river money money", "bank"
    expected = banks.distance(banks.embed(a), banks.embed(b))
    assert banks.text_distance(a, b) == pytest.approx(expected, abs=1e-3)
    assert banks.neighbors(banks.embed(a), n=1)[0][0] == "bank"
    assert banks.explain(a, b, text=True).distance == banks.text_distance(a, b)
    with pytest.raises(ValueError, match="knows no word"):
        banks.embed("zzzz")


def test_an_average_of_many_on_a_map_ignores_their_order(banks):
    for items in (["river", "money"] * 6, ["money", "river"] * 6):
        assert sorted(banks.average([*items, *["money"] * 6])[:, 0].round()) == [0, 90, 90]
    assert sorted(banks.average(["money", "river", "river"] * 3)[:, 0].round()) == [0, 0, 90]
