"""A model of several components, in the tools that the docs name."""

import pickle

import networkx as nx
import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform
from sklearn.cluster import DBSCAN
from sklearn.manifold import Isomap

import wasserbed

COMPONENTS = np.repeat([0, 1, 2], [12, 6, 2])
APART = COMPONENTS[:, None] != COMPONENTS


@pytest.fixture(scope="module")
def model():
    graph = nx.disjoint_union_all([nx.cycle_graph(12), nx.path_graph(6), nx.path_graph(2)])
    with pytest.warns(wasserbed.DataWarning, match="3 components"):
        return pickle.loads(pickle.dumps(wasserbed.train_graph(graph, epochs=40)))


def test_distances_are_infinite_between_components(model):
    assert model.components.tolist() == COMPONENTS.tolist()
    assert (np.isinf(model.pairwise()) == APART).all()
    assert model.distance(0, 12) == model.explain(0, 12).distance == np.inf
    assert [item for item, _ in model.neighbors(18)] == ["19"]
    assert [item for item, _ in model.most_similar("18")] == ["19"]


def test_other_tools_get_finite_numbers(model):
    with pytest.warns(wasserbed.DataWarning, match="no path.*: 108"):
        matrix = model.pairwise(zero_diagonal=True)
    assert (matrix[APART] == 2 * matrix[~APART].max()).all()
    by_linkage = fcluster(linkage(squareform(matrix), "average"), 3, "maxclust")
    by_density = DBSCAN(1.5, min_samples=2, metric="precomputed").fit_predict(
        model.neighbor_graph()
    )
    for found in (by_linkage, by_density):
        assert ((found[:, None] != found) == APART).all()
    assert np.isfinite(model.features(8)).all()

    ring = model.subset(np.array(model.labels)[model.components == 0])
    near = ring.neighbor_graph(4, include_self=True)
    assert Isomap(n_neighbors=3, metric="precomputed").fit_transform(near).shape == (12, 2)


def test_a_digraph_s_distances_are_networkx_s():
    graph = nx.gnm_random_graph(30, 60, seed=1, directed=True)
    model = wasserbed.train_graph(graph, directed=True)
    truth = nx.floyd_warshall_numpy(graph, range(30)).ravel()
    found = model.distances(*np.indices((30, 30)).reshape(2, -1))
    fitted = np.isfinite(truth) & (truth > 0)
    assert (found[~fitted] == truth[~fitted]).all()
    error = np.abs(found[fitted] / truth[fitted] - 1).mean()
    assert error == pytest.approx(model.report["distortion"])
