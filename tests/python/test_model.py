import copy
import gc
import html
import pickle
from xml.etree import ElementTree

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import wasserbed


@pytest.fixture(scope="module")
def saved(model, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "karate.safetensors"
    model.save(path)
    return path


def test_a_model_is_a_table_of_clouds(model):
    assert len(model) == 34
    assert list(model) == model.labels == [str(node) for node in range(34)]
    assert all(item in model for item in [7, "7", np.int64(7), 7.0])
    assert 34 not in model
    assert_array_equal(model[7], model.points[7])
    assert_array_equal(model[[3, "1"]], model.points[[3, 1]])
    assert repr(model) == "<wasserbed.Model of 34 items, each 4 points in R^3 (euclidean)>"


def test_points_are_a_read_only_view_that_outlives_the_model(model, saved):
    assert np.shares_memory(model.points, model.points)
    points = wasserbed.load(saved).points
    gc.collect()
    assert_array_equal(points, model.points)
    with pytest.raises(ValueError, match="read-only"):
        points[0] = 0
    with pytest.raises(ValueError, match="WRITEABLE"):
        points.flags.writeable = True


def test_copies_are_whole(model, saved):
    for twin in [pickle.loads(pickle.dumps(model)), copy.deepcopy(model), wasserbed.load(saved)]:
        assert (twin.labels, twin.info()) == (model.labels, model.info())
        assert_array_equal(twin.points, model.points)
        assert_array_equal(twin.counts, model.counts)


def test_every_query_gives_the_same_distance(model, saved, cli):
    info, matrix = model.info(), model.pairwise()
    precise = wasserbed.transport(model.points.astype(float), model[5], reg=info["reg"]).distance
    assert_allclose(matrix[5], info["scale"] * precise, rtol=1e-3)
    assert_array_equal(model.distances_from(5), matrix[5])
    assert_array_equal(model.distances(range(34), [5] * 34), matrix[5])
    assert_array_equal(model.pairwise([9, 5]), matrix[np.ix_([9, 5], [9, 5])])
    assert model.distance(5, 9) == matrix[5, 9] == cli("distance", saved, 5, 9)["distance"]
    nearest = [row for row in np.argsort(matrix[5]) if row != 5][:10]
    assert model.neighbors(5) == [(str(row), matrix[5, row]) for row in nearest]
    assert model.neighbor_table()["5"] == model.neighbors(5)
    assert model.neighbors(model[5][::-1], 1)[0][0] == "5"


def test_a_model_measures_any_clouds(model):
    for pair in [(model[5], model[9]), (5, model[9].tolist()), (np.tile(model[5], (2, 1)), "9")]:
        assert model.distance(*pair) == pytest.approx(model.distance(5, 9), rel=1e-3)
    with pytest.raises(ValueError, match=r"must have the shape \(points, 3\)"):
        model.distance(model[5].T, 9)
    with pytest.raises(ValueError, match="must be finite"):
        model.distance(5, np.full((2, 3), np.nan))


def test_no_items_give_no_results(model):
    assert model.distances([], []).shape == (0,)
    assert model.pairwise([]).shape == (0, 0)
    assert model.neighbor_table([]) == {}
    assert len(model.neighbors(0, n=1000)) == 33


def test_features_ignore_the_order_of_points(model, tmp_path):
    features = model.features(6)
    assert features.shape == (34, 6)
    assert_allclose(model.features(6, model.points[:, ::-1]), features, atol=1e-2)
    model.export(tmp_path / "model.npz", features=6)
    assert_array_equal(np.load(tmp_path / "model.npz")["features"], features)
    assert model.features(2).shape == (34, 2)


def test_pictures(model, tmp_path):
    picture = model.plot([0, 33], title="Two <leaders>")
    assert "Two <leaders>" in "".join(ElementTree.fromstring(picture._repr_svg_()).itertext())
    picture.save(tmp_path / "picture.png")
    assert (tmp_path / "picture.png").read_bytes() == picture.png()
    assert picture.png().startswith(b"\x89PNG")
    assert model.plot("33").svg() == model.plot([33]).svg()
    (tmp_path / "classes.csv").write_text("item,class\n0,left\n1,left\n33,right\n")
    classes = model.plot_classes({"left": [0, 1], "right": [33]})
    assert classes.svg() == model.plot_classes(tmp_path / "classes.csv").svg()


def test_an_explanation_adds_up(model):
    explanation = model.explain(0, 33)
    total = sum(move.mass * move.length for move in explanation.moves)
    assert total == pytest.approx(model.distance(0, 33), rel=1e-3)
    assert "<svg" in explanation._repr_svg_()


def test_the_explorer(model, tmp_path):
    explorer = model.explore(title="The club")
    explorer.save(tmp_path / "club.html")
    page = (tmp_path / "club.html").read_text(encoding="utf-8")
    assert "The club" in page
    assert html.unescape(explorer._repr_html_().split("'")[1]) == page


def test_an_unknown_item_is_a_key_error_with_a_suggestion():
    model = wasserbed.Model(np.ones((2, 1, 1)), ["kind", "nice"])
    for query in [model.__getitem__, model.neighbors, model.plot, model.most_similar]:
        with pytest.raises(KeyError, match='did you mean "kind"'):
            query("kindd")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda model: model.distances([1, 2], [3]), "^rights"),
        (lambda model: model.distances("12", "34"), "^lefts"),
        (lambda model: model.neighbors(1, n=-1), "^n "),
        (lambda model: model.neighbors(np.ones((3, 4))), "shape"),
        (lambda model: model.neighbors(np.full((4, 3), np.nan)), "finite"),
        (lambda model: model.features(0), "from 1"),
        (lambda model: model.plot([1]).save("picture.jpg"), "png"),
        (lambda model: model.save(None), "^path"),
        (lambda model: wasserbed.Model(model.points, ["a"] * 34), "^labels"),
        (lambda model: wasserbed.Model(model[0]), "^points"),
        (lambda model: wasserbed.load(__file__), "not a model"),
    ],
)
def test_bad_queries(model, call, message):
    with pytest.raises(ValueError, match=message):
        call(model)


def test_a_failed_write_is_an_os_error(model, tmp_path):
    with pytest.raises(OSError, match="absent"):
        model.save(tmp_path / "absent" / "model")


def test_a_loaded_model_outlives_its_file_and_a_mapped_one_is_the_same(tmp_path):
    path, points = tmp_path / "model", np.random.default_rng(0).normal(size=(2000, 4, 2))
    wasserbed.Model(points).save(path)
    model = wasserbed.load(path)
    assert wasserbed.load(path, mmap=True).neighbors(7) == model.neighbors(7)
    path.write_bytes(b"")
    assert (model.points == points.astype(np.float32)).all()


def test_sorting_the_labels_changes_no_answer():
    model = wasserbed.train_graph([(node, node + 1) for node in range(5)], epochs=20)
    before = model.most_similar([0, 1])
    model.labels.sort(reverse=True)
    assert model.most_similar([0, 1]) == before
