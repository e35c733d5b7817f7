import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_array_equal
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist
from sklearn.compose import ColumnTransformer
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split
from sklearn.neighbors import KNeighborsClassifier, KNeighborsTransformer, NearestNeighbors
from sklearn.utils.estimator_checks import check_estimator

import wasserbed
from wasserbed.sklearn import CloudEmbedding, Map

# Some of any new rows are unusual.
pytestmark = pytest.mark.filterwarnings("ignore:new items of high novelty")

METRICS = ["euclidean", "cosine", "correlation", "precomputed"]


@pytest.fixture(scope="module")
def digits():
    return load_digits(return_X_y=True)


def nearest(rows, count=10):
    return NearestNeighbors(n_neighbors=count).fit(rows).kneighbors()[1]


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.filterwarnings("ignore::wasserbed.DataWarning")
def test_scikit_learns_own_checks(metric):
    check_estimator(Map(metric=metric), on_skip=None)


def test_the_picture_of_the_digits_gives_their_classes(digits):
    rows, classes = digits
    reducer = Map()
    picture = reducer.fit_transform(rows)
    assert_array_equal(picture, reducer.model_.positions)
    assert np.mean(classes[nearest(picture)] == classes[:, None]) >= 0.97

    # The last rows are by other writers.
    voters = KNeighborsClassifier(10).fit(reducer.fit_transform(rows[:1400]), classes[:1400])
    assert voters.score(reducer.transform(rows[1400:]), classes[1400:]) >= 0.95


@pytest.mark.parametrize("metric", METRICS)
def test_a_row_does_not_depend_on_the_others(metric, digits):
    old, new = digits[0][:400], np.vstack([digits[0][400:430], 50 * digits[0][430:440]])
    if metric == "precomputed":
        old, new = cdist(old, old), cdist(new, old)
    reducer = Map(metric=metric)
    fitted, together = reducer.fit_transform(old), reducer.transform(new[:30])
    assert np.isfinite(together).all()
    assert_array_equal(np.vstack([reducer.transform([row]) for row in new[:30]]), together)
    mixed = reducer.transform(np.vstack([new[::-1], old[:5]]))
    assert_array_equal(mixed[10:], np.vstack([together[::-1], fitted[:5]]))

    copy = pickle.loads(pickle.dumps(reducer))
    assert_array_equal(copy.transform(new[:30]), together)
    assert copy.model_.regions().equals(reducer.model_.regions())


@pytest.mark.parametrize("metric", METRICS[:3])
def test_sparse_rows_are_mapped_as_dense_ones(metric, digits):
    rows = digits[0][:200].astype(np.float32)
    expected = Map(metric=metric).fit_transform(rows)
    assert_array_equal(Map(metric=metric).fit_transform(csr_array(rows)), expected)


@pytest.mark.parametrize("form", [np.asarray, csr_array])
def test_the_correlation_ignores_a_rows_offset_and_scale(form):
    random, classes = np.random.default_rng(0), np.arange(150) % 3
    shapes = random.normal(size=(3, 300))[classes] + random.normal(size=(150, 300))
    rows = shapes * random.uniform(0.1, 10, (150, 1)) + random.normal(0, 10_000, (150, 1))

    def agreement(metric):
        picture = Map(metric=metric).fit_transform(form(rows))
        return np.mean(classes[nearest(picture)] == classes[:, None])

    assert agreement("correlation") == 1
    assert agreement("cosine") < 0.95


def test_nearly_parallel_rows_keep_their_angles(blobs):
    (old, new), (known, unknown) = (np.split(it, [60]) for it in (blobs[0] + 3000, blobs[1]))
    reducer = Map(metric="cosine")
    picture = reducer.fit_transform(old)
    assert_array_equal(reducer.transform(old), picture)
    assert KNeighborsClassifier(5).fit(picture, known).score(reducer.transform(new), unknown) > 0.95


def test_a_constant_row_has_no_correlation(blobs):
    rows = np.vstack([blobs[0], np.full(5, 0.1)])
    with pytest.warns(wasserbed.DataWarning, match='all equal.*"90"'):
        picture = Map(metric="correlation").fit_transform(rows)
    assert np.flatnonzero(np.isnan(picture[:, 0])).tolist() == [90]


def test_a_graph_of_the_nearest_will_do_for_distances(digits):
    old, new, known, unknown = train_test_split(*digits, random_state=0)
    graph, reducer = KNeighborsTransformer(n_neighbors=20).fit(old), Map(metric="precomputed")
    voters = KNeighborsClassifier(5).fit(reducer.fit_transform(graph.transform(old)), known)
    assert voters.score(reducer.transform(graph.transform(new)), unknown) > 0.95


def test_a_row_with_no_stored_distance_is_unplaced(blobs):
    reducer = Map(metric="precomputed").fit(cdist(blobs[0], blobs[0]))
    with pytest.warns(wasserbed.DataWarning, match="unplaced: 1"):
        assert np.isnan(reducer.transform(csr_array((1, 90)))).all()


def test_fewer_neighbours_keep_more_of_the_nearest(digits):
    rows = digits[0][:800]

    def kept(count):
        model = Map(n_neighbors=count).fit(rows).model_
        assert model.info()["training"]["n_neighbors"] == count
        return np.mean(nearest(rows, 1) == nearest(model.positions, 5)) * 5

    assert kept(8) > kept(128) + 0.05
    assert_array_equal(Map(n_neighbors=40).fit_transform(rows), Map().fit_transform(rows))


def test_a_frame_names_the_items_and_the_regions(blobs):
    frame = pd.DataFrame(blobs[0], [f"r{90 - at}" for at in range(90)], list("abcde"))
    reducer = Map().set_output(transform="pandas")
    picture = reducer.fit_transform(frame)
    assert list(picture) == ["map0", "map1"]
    assert list(picture.index) == reducer.model_.labels == list(frame.index)
    assert_array_equal(picture, Map().fit_transform(blobs[0]))
    assert {name[:6] for name in reducer.model_.regions()["name"]} >= {"high a", "high b", "high c"}
    assert Map().fit(pd.DataFrame(blobs[0])[::-1]).model_.labels[0] == "89"
    with pytest.raises(ValueError, match="feature names"):
        reducer.transform(frame[list("edcba")])


@pytest.mark.parametrize("make", [Map, lambda: CloudEmbedding(2, epochs=2)])
def test_the_columns_beside_a_column_of_vectors_count(make, blobs):
    rows = blobs[0]
    frame = pd.DataFrame({"a": rows[:, 0], "vector": list(rows[:, 1:4]), "id": rows[:, 4]})
    expected = make().fit_transform(rows)
    assert_array_equal(make().fit_transform(frame), expected)
    assert_array_equal(make().fit_transform(pl.from_pandas(frame)), expected)
    assert_array_equal(make().fit(frame).transform(rows), expected)
    with pytest.warns(wasserbed.DataWarning, match="word"):
        assert_array_equal(make().fit_transform(frame.assign(word="some")), expected)

    for columns in [["vector"], ["a", "vector"], "vector"]:
        both = ColumnTransformer([("own", make(), columns)], remainder="passthrough")
        found = both.set_output(transform="pandas").fit_transform(frame)
        assert list(found) == list(both.get_feature_names_out())
        assert [name[:5] for name in found][:3] == ["own__", "own__", "remai"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"n_components": 5}, "CloudEmbedding"),
        ({"n_neighbors": 200}, "n_neighbors.*128"),
        ({"metric": "manhattan"}, "precomputed"),
        ({"metric": "precomputed"}, "square"),
    ],
)
def test_misuse(options, message, blobs):
    with pytest.raises(ValueError, match=message):
        Map(**options).fit(abs(blobs[0]))


def test_n_neighbors_is_only_for_a_new_map(blobs):
    with pytest.raises(ValueError, match="n_neighbors is for maps"):
        wasserbed.train_vectors(blobs[0], dim=3, n_neighbors=5)
    with pytest.raises(ValueError, match="n_neighbors shapes the layout of a new map"):
        wasserbed.add_vectors(wasserbed.train_vectors(blobs[0]), blobs[0] + 1, n_neighbors=5)
