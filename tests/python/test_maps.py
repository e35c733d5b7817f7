from dataclasses import replace

import numpy as np
import pytest
import scipy.io
import scipy.sparse
from numpy.testing import assert_array_equal
from sklearn.neighbors import kneighbors_graph

import wasserbed
from wasserbed.sklearn import CloudEmbedding


def test_vectors_make_a_map_that_transport_agrees_with(blobs):
    model = wasserbed.train_vectors(blobs[0])
    info = model.info()
    assert (info["bounded"], info["format"]) == (True, 3)
    clouds = model[[0, 3]].astype(float)
    solved = wasserbed.transport(*clouds, reg=info["reg"], p=info["p"], bounded=True)
    assert model.distance(0, 3) == pytest.approx(solved.distance, rel=1e-3)
    assert model.explain(0, 3).distance == model.distance(0, 3)
    scores = wasserbed.eval.neighbors(model, blobs[0])
    assert scores["recall"] > 0.8
    assert (scores["places"] >= 1, scores["purity"]) == (True, 1)


@pytest.mark.parametrize(
    ("name", "value"), [("bounded", False), ("p", 1), ("ground", "manhattan"), ("iterations", 5)]
)
def test_an_option_against_a_map_is_an_error_in_the_plane(name, value, blobs, sentences):
    for train, data in [(wasserbed.train_vectors, blobs[0]), (wasserbed.train_words, sentences)]:
        with pytest.raises(ValueError, match=f"^{name} .* for a map"):
            train(data, dim=2, **{name: value})
        assert not train(data, dim=3, epochs=1, **{name: value}).info()["bounded"]


def test_a_maps_own_values_and_one_point_keep_the_map(blobs):
    plain = wasserbed.train_vectors(blobs[0], epochs=1)
    spelt = wasserbed.train_vectors(blobs[0], epochs=1, p=2, ground="euclidean", bounded=True)
    assert_array_equal(spelt.points, plain.points)
    assert "region" in wasserbed.train_vectors(blobs[0], points=1, epochs=1).to_frame()


def test_place_gives_what_add_does(blobs):
    old, new = blobs[0][:80], blobs[0][80:]
    model = wasserbed.train_vectors(old)
    grown = wasserbed.add_vectors(model, new, range(80, 90))
    assert_array_equal(grown.points, np.concatenate([model.points, model.place(new)]))


def test_sparse_rows_from_memory_and_from_a_file_agree(cli, tmp_path):
    rows = scipy.sparse.random(60, 5000, density=0.01, random_state=0, dtype=np.float32)
    scipy.io.mmwrite(tmp_path / "rows.mtx", rows, precision=9)
    cli("train", "vectors", tmp_path / "rows.mtx", "-o", tmp_path / "map")
    assert_array_equal(
        wasserbed.load(tmp_path / "map").points, wasserbed.train_vectors(rows).points
    )


def test_a_graph_of_nearest_neighbours_makes_a_map(blobs):
    rows = blobs[0]
    model = wasserbed.train_pairs(kneighbors_graph(rows, 15, mode="distance"), fit="map")
    assert wasserbed.eval.neighbors(model, rows, metric="euclidean")["recall"] > 0.8


@pytest.mark.parametrize("dim", [2, 3])
def test_a_transformed_row_does_not_depend_on_the_others(dim, blobs):
    old, new = blobs[0][:60], blobs[0][60:66]
    embedding = CloudEmbedding(4, dim=dim, epochs=3).fit(old)
    alone = np.vstack([embedding.transform(row[None]) for row in new])
    assert_array_equal(embedding.transform(new), alone)


@pytest.mark.parametrize(("rows", "components"), [(3, 2), (6, 8), (60, 1)])
def test_features_of_tiny_inputs_and_a_single_feature_tell_rows_apart(rows, components, blobs):
    features = CloudEmbedding(components).fit_transform(blobs[0][:rows])
    assert len(np.unique(features.round(3), axis=0)) >= min(rows, 20)


def test_equal_vectors_get_one_cloud(blobs):
    model = wasserbed.train_vectors(np.concatenate([blobs[0], blobs[0][:9]]))
    assert_array_equal(model.points[-9:], model.points[:9])


@pytest.mark.parametrize("count", range(2, 7))
def test_a_few_items_stay_apart_and_near_the_origin(count):
    rows = np.random.default_rng(count).normal(size=(count, 3))
    embedding = CloudEmbedding(2)
    features = embedding.fit_transform(rows)
    assert abs(embedding.model_.points).max() < 1000
    assert len(np.unique(features, axis=0)) == count


def test_digits_that_32_bits_lose_are_reported(caplog):
    times = np.random.default_rng(0).uniform(0, 3600, size=(50, 2))
    for offset, notes in [(0, 0), (1.7e9, 2)]:
        rows = (times + np.array([0, offset])).astype(np.float32)
        model = wasserbed.train_vectors(rows, metric="euclidean")
        wasserbed.eval.neighbors(model, rows)
        assert caplog.text.count("number 2 of the vectors is about 1.7e9") == notes


def test_a_map_keeps_its_spread(blobs):
    model = wasserbed.train_vectors(blobs[0], spread=0.5, epochs=1)
    with pytest.raises(ValueError, match=r"spread must match the existing map, which has 0\.5"):
        wasserbed.train_vectors(blobs[0], init=model, spread=0)


def test_the_bare_clouds_of_a_map_are_a_map(blobs):
    model = wasserbed.train_vectors(blobs[0])
    bare = wasserbed.Model(model.points, bounded=True, p=2, reg=model.info()["reg"])
    for item, meanings in model.meaning_table().items():
        assert bare.meanings(item) == [replace(meaning, evidence=0) for meaning in meanings]
    again = [wasserbed.train_vectors(blobs[0], init=init, epochs=1) for init in (bare, model)]
    assert_array_equal(again[0].points, again[1].points)


def test_a_matrix_market_file_without_its_banner_is_no_table(tmp_path):
    rows = scipy.sparse.random(40, 12, density=0.5, random_state=0)
    scipy.io.mmwrite(tmp_path / "whole.mtx", rows)
    (tmp_path / "cut.mtx").write_text((tmp_path / "whole.mtx").read_text().split("\n", 1)[1])
    models = [wasserbed.train_vectors(tmp_path / name) for name in ("whole.mtx", "cut.mtx")]
    assert_array_equal(models[0].points, models[1].points)


@pytest.mark.parametrize("share", [0.5, 0.6])
def test_mixtures_are_found_between_clusters_that_k_means_cuts_up(share):
    middles = 12 * np.eye(3, 50)[np.arange(1530) % 3]
    middles[1500:] = share * middles[1500:] + (1 - share) * np.roll(middles[1500:], 1, axis=0)
    rows = middles + np.random.default_rng(0).normal(size=middles.shape)
    model = wasserbed.train_vectors(rows, metric="euclidean", epochs=1)
    is_divided = np.array([len(model.meanings(item)) > 1 for item in model])
    assert is_divided[1500:].sum() >= 27
    assert is_divided[:1500].sum() <= 3
