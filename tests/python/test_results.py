"""Results go on to pandas, SciPy and scikit-learn as they are."""

import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform
from sklearn.cluster import DBSCAN, SpectralClustering
from sklearn.manifold import Isomap
from sklearn.metrics import adjusted_rand_score, silhouette_score

import wasserbed


@pytest.fixture(scope="module")
def atlas(blobs):
    return wasserbed.train_vectors(blobs[0], metric="euclidean")


def test_a_frame_of_points(model, atlas):
    for clouds, frame in [(model, model.to_frame()), (atlas, atlas.to_frame(points=True))]:
        items, points, dim = clouds.points.shape
        assert list(frame) == ["item", "point", *(f"x{axis}" for axis in range(dim))]
        assert frame["item"].tolist() == np.repeat(clouds.labels, points).tolist()
        assert frame["point"].tolist() == list(range(points)) * items
        assert_array_equal(frame.iloc[:, 2:], clouds.points.reshape(-1, dim))


def test_a_frame_of_places(atlas):
    frame = atlas.to_frame()
    assert " ".join(frame) == (
        "item x y share region evidence novelty overflow region_id finest_region_id"
    )
    assert list(frame["item"].unique()) == atlas.labels
    assert_allclose(frame.groupby("item")["share"].sum(), 1, atol=1e-6)
    assert np.isfinite(frame[["x", "y"]]).all(axis=None)


@pytest.mark.parametrize(
    ("module", "method"), [("pandas", "to_frame"), ("scipy.sparse", "neighbor_graph")]
)
def test_a_missing_package_is_named(module, method, model, monkeypatch):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(ImportError, match=f"pip install {module.split('.')[0]}"):
        getattr(model, method)()


def test_a_neighbor_graph_holds_the_neighbors(model):
    graph = model.neighbor_graph(4)
    assert (graph.format, graph.shape) == ("csr", (34, 34))
    for row, item in enumerate(model.labels):
        own = slice(*graph.indptr[row : row + 2])
        items, distances = zip(*model.neighbors(item, 4), strict=True)
        assert tuple(model.labels[column] for column in graph.indices[own]) == items
        assert_allclose(graph.data[own], distances)
    assert model.neighbor_graph(99).nnz == 34 * 33
    with pytest.raises(ValueError, match="mode"):
        model.neighbor_graph(mode="weights")


def test_equal_items_stay_neighbors():
    twins = wasserbed.Model([[[0.0]], [[0.0]], [[5.0]], [[5.0]]], reg=0)
    graph = twins.neighbor_graph(1)
    assert (graph.indices.tolist(), graph.data.tolist()) == ([1, 0, 3, 2], [0] * 4)
    assert twins.neighbor_graph(1, mode="connectivity").sum() == 4
    clusters = DBSCAN(min_samples=2, metric="precomputed").fit_predict(graph)
    assert clusters.tolist() == [0, 0, 1, 1]


@pytest.mark.filterwarnings("ignore:Graph is not fully connected")
def test_scikit_learn_takes_a_neighbor_graph(atlas, blobs, model):
    graph = atlas.neighbor_graph(30)
    dbscan = DBSCAN(eps=np.quantile(graph.data, 0.2), metric="precomputed")
    assert_array_equal(
        dbscan.fit_predict(graph), dbscan.fit_predict(atlas.pairwise(zero_diagonal=True))
    )
    assert dbscan.labels_.max() >= 2
    links = atlas.neighbor_graph(mode="connectivity")
    assert (links != links.T).nnz == 0
    clusters = SpectralClustering(3, affinity="precomputed", random_state=0).fit_predict(links)
    assert adjusted_rand_score(blobs[1], clusters) > 0.9
    isomap = Isomap(n_neighbors=15, metric="precomputed")
    assert isomap.fit_transform(model.neighbor_graph(include_self=True)).shape == (34, 2)


def test_pairwise_with_a_zero_diagonal(atlas, blobs):
    plain, hollow = atlas.pairwise(), atlas.pairwise(zero_diagonal=True)
    assert plain.diagonal().any()
    assert_array_equal(hollow, plain - np.diag(plain.diagonal()))
    tree = linkage(squareform(hollow), "complete")
    assert adjusted_rand_score(blobs[1], fcluster(tree, 3, "maxclust")) > 0.9
    assert silhouette_score(hollow, blobs[1], metric="precomputed") > 0


def test_a_subset_is_a_whole_model(model, atlas, tmp_path):
    for whole in [model, atlas]:
        part = whole.subset(np.array([20, 3, 11, 7]))
        assert part.labels == ["20", "3", "11", "7"]
        assert_array_equal(part.points, whole[part.labels])
        assert_allclose(part.pairwise(), whole.pairwise(part.labels))
        assert {item for item, _ in part.neighbors(3)} == {"20", "11", "7"}
        part.save(tmp_path / "part.safetensors")
        assert_allclose(wasserbed.load(tmp_path / "part.safetensors").pairwise(), part.pairwise())
    assert_array_equal(model.subset([33, 0]).counts, model.counts[[33, 0]])


@pytest.mark.parametrize(
    ("labels", "error", "message"),
    [
        ([], ValueError, "^labels must hold from 1"),
        ([1, 2, "1"], ValueError, '"1" is repeated'),
        ("12", ValueError, "list of items"),
        ([1, "nobody"], KeyError, "nobody"),
    ],
)
def test_a_bad_subset(labels, error, message, model):
    with pytest.raises(error, match=message):
        model.subset(labels)


def test_an_index_serves_neighbors_tables_graphs_and_features():
    corners = np.array([[0, 0], [0, 1], [1, 0]])
    model = wasserbed.Model(corners + 0.5 * np.random.default_rng(0).random((2500, 3, 2)))
    exact, found = (model.neighbor_graph(5, approximate=way) for way in (False, True))
    assert (exact != found).nnz < 0.05 * exact.nnz
    assert (
        model.neighbors(7, 5, approximate=True)
        == model.neighbor_table([7], 5, approximate=True)["7"]
    )
    exact, found = (model.features(16, approximate=way) for way in (False, True))
    assert np.abs(exact @ exact[:50].T - found @ found[:50].T).mean() < 0.05
