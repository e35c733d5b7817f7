"""Each way of holding the same data gives the same model."""

from itertools import pairwise

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from gensim.models import KeyedVectors
from numpy.testing import assert_array_equal
from scipy.spatial.distance import cdist, squareform

import wasserbed
from wasserbed import train_graph, train_pairs, train_vectors, train_words

BRIEF = {"points": 2, "dim": 2, "epochs": 2}
EDGES = [(10, 200, 1.5), (200, 7, 2.0), (7, 31, 1.0), (31, 10, 4.0), (31, 5, 0.25)]
GRAPH = nx.Graph((a, b, {"weight": weight}) for a, b, weight in EDGES)
FRAME = pd.DataFrame(EDGES, columns=["source", "target", "weight"])
NAMES = ["a", "b", "c", "d"]
DISTANCES = cdist(*[np.random.default_rng(0).normal(size=(4, 2))] * 2)
PAIRS = [(NAMES[i], NAMES[j], DISTANCES[i, j]) for i in range(4) for j in range(i)]


def assert_same(found, expected):
    assert found.labels == expected.labels
    assert_array_equal(found.points, expected.points)
    assert found.info()["scale"] == expected.info()["scale"]


@pytest.mark.parametrize(
    ("graph", "options"),
    [
        (GRAPH, {}),
        (nx.MultiDiGraph(GRAPH), {}),
        (GRAPH.edges(data=True), {}),
        (nx.Graph((a, b, {"km": w}) for a, b, w in EDGES), {"weight_column": "km"}),
        (nx.to_dict_of_dicts(GRAPH), {}),
        ({(a, b): weight for a, b, weight in EDGES}, {}),
        (np.array(EDGES), {}),
        (np.array([(str(a), str(b), weight) for a, b, weight in EDGES]), {}),
        (iter(EDGES), {}),
        (FRAME, {}),
        (FRAME.astype(float), {}),
        (FRAME[["weight", "target", "source"]].assign(note="a, b"), {}),
        (FRAME.set_axis(list("xyz"), axis=1), {"source": "y", "target": "x", "weight_column": "z"}),
        (pd.DataFrame(EDGES), {}),
        (nx.to_scipy_sparse_array(GRAPH), {"labels": GRAPH}),
        (scipy.sparse.triu(nx.to_scipy_sparse_array(GRAPH)), {"labels": GRAPH}),
        (nx.to_numpy_array(GRAPH), {"labels": GRAPH}),
        (nx.to_pandas_adjacency(GRAPH).iloc[::-1], {}),
    ],
)
def test_graphs(graph, options):
    model = train_graph(graph, **options, **BRIEF)
    assert model.labels == ["5", "7", "10", "31", "200"]
    assert_same(model, train_graph(EDGES, **BRIEF))


def test_graphs_without_weights():
    ends = np.array(EDGES)[:, :2].astype(int)
    expected = train_graph(GRAPH, weights="ignore", **BRIEF)
    views = [GRAPH.edges, nx.MultiGraph(GRAPH).edges, nx.to_dict_of_lists(GRAPH)]
    for graph in [ends, ends.T, ends.tolist(), *views]:
        assert_same(train_graph(graph, **BRIEF), expected)


@pytest.mark.parametrize(
    ("array", "labels"),
    [
        ([[0, 1], [1, 2]], "012"),
        ([[0, 1], [2, 0]], "012"),
        ([[0, 1], [1, 0]], "01"),
        ([[0, 1, 0], [1, 0, 1], [0, 1, 0]], "012"),
        ([[4, 5, 1], [5, 6, 1], [6, 7, 1]], "4567"),
    ],
)
def test_tiny_square_arrays(array, labels):
    assert train_graph(np.array(array), **BRIEF).labels == list(labels)


def test_labels_are_kept_as_given():
    labels = ["#a", " b ", "007", "NA", 'say "x", y', "1.0", "two\nlines", "Köln"]
    rows = list(pairwise(labels))
    for graph in [rows, pd.DataFrame(rows, columns=["from", "to"])]:
        assert sorted(train_graph(graph, **BRIEF).labels) == sorted(labels)
    large = np.array([[2**63 + 1, 2**63 + 2], [2**63 + 2, 5], [5, 6]], np.uint64)
    assert 2**63 + 1 in train_graph(large, **BRIEF)
    grid = train_graph(nx.grid_2d_graph(2, 3), **BRIEF)
    assert grid.most_similar([(0, 1)]) == grid.most_similar(["(0, 1)"])


def test_isolated_nodes_are_kept():
    graph = nx.path_graph(3)
    graph.add_node(9)
    assert train_graph(graph, **BRIEF).report["components"] == 2
    assert len(train_graph(nx.to_scipy_sparse_array(graph), **BRIEF)) == 4


@pytest.mark.parametrize(
    ("pairs", "labels"),
    [
        (DISTANCES, NAMES),
        (DISTANCES.tolist(), NAMES),
        (DISTANCES.astype(str).tolist(), NAMES),
        (np.triu(DISTANCES), NAMES),
        (squareform(DISTANCES), NAMES),
        (np.where(np.tri(4), DISTANCES, np.nan), NAMES),
        (scipy.sparse.csr_matrix(DISTANCES), NAMES),
        (pd.DataFrame(DISTANCES, NAMES, NAMES), None),
        (pd.DataFrame(DISTANCES, NAMES, NAMES).reset_index(), None),
        (pd.DataFrame(DISTANCES, columns=NAMES), None),
        (pd.DataFrame(PAIRS, columns=["u", "v", "distance"]), None),
    ],
)
def test_distances(pairs, labels):
    assert_same(train_pairs(pairs, labels=labels, **BRIEF), train_pairs(PAIRS, **BRIEF))


def test_text(sentences, tmp_path):
    lines = [" ".join(sentence) for sentence in sentences]
    files = [tmp_path / "first half.txt", tmp_path / "second.txt"]
    files[0].write_text("\n".join(lines[:200]))
    files[1].write_text("\n".join(lines[200:]))
    expected = train_words(sentences, **BRIEF)
    assert len(expected) == 10
    once = (iter(sentence) for sentence in sentences)
    for corpus in [once, lines, pd.Series(lines), np.array(sentences), files, [*map(str, files)]]:
        assert_same(train_words(corpus, **BRIEF), expected)


def test_tokens_may_be_numbers_and_keep_their_case():
    model = train_words([[1, "B", 3]] * 9, lowercase=False, **BRIEF)
    assert sorted(model.labels) == ["1", "3", "B"]


def test_vectors(blobs, tmp_path):
    rows, labels = np.tile(blobs[0][:20], 4), [f"row{number}" for number in range(20)]
    keyed = KeyedVectors(rows.shape[1])
    keyed.add_vectors(labels, rows)
    keyed.save_word2vec_format(tmp_path / "rows.bin", binary=True)
    expected = train_vectors(rows, labels=labels, **BRIEF)
    for vectors in [
        keyed,
        tmp_path / "rows.bin",
        dict(zip(labels, rows, strict=True)),
        pd.DataFrame(rows, labels),
        pd.DataFrame(rows).assign(name=labels),
    ]:
        assert_same(train_vectors(vectors, **BRIEF), expected)
    for vectors in [np.asfortranarray(rows, np.float64), scipy.sparse.csr_array(rows)]:
        assert_same(train_vectors(vectors, labels, **BRIEF), expected)


@pytest.mark.parametrize(
    ("train", "data", "message"),
    [
        (train_graph, [], "no "),
        (train_graph, None, "must be a path"),
        (train_graph, ["ab", "bc"], "row 0"),
        (train_graph, [(1, 2), (2, None)], "row 1"),
        (train_graph, np.array([[1, 2], [2, 3], [3, np.nan]]), "row 2"),
        (train_graph, [(1, 2, -1)], "not negative"),
        (train_graph, [(1, 2, np.nan)], "finite"),
        (train_graph, [(1, 2, "far")], "must be a number"),
        (train_graph, nx.Graph([(1, "1"), (1, 2)]), "same label"),
        (train_graph, np.ones((9, 5)), "train_vectors"),
        (train_graph, np.full((9, 2), 0.5), "train_vectors"),
        (train_graph, scipy.sparse.eye(3, 4), "square"),
        (train_graph, FRAME.assign(target=[1, 2, None, 4, 5]), "DataFrame, as CSV, line 4"),
        (train_pairs, 1 / (1 + DISTANCES), "similarities"),
        (train_pairs, -DISTANCES, "not negative"),
        (train_vectors, [1, 2, 3], "shape"),
        (train_vectors, [[1, 2], [3, np.nan]], "missing in 1 row"),
        (train_vectors, FRAME.astype(str) + "x", "embedded first"),
        (train_words, FRAME, "one column"),
        (train_words, ["a b", None], "sentence 1"),
        (train_words, [["a", np.nan]], "sentence 0"),
        (train_words, [["rare", "words"]], "min_count"),
    ],
)
def test_bad_input(train, data, message):
    with pytest.raises(ValueError, match=message):
        train(data, **BRIEF)


@pytest.mark.parametrize("read", [train_graph, train_words, train_vectors, wasserbed.load])
def test_a_missing_file(read, tmp_path):
    with pytest.raises(FileNotFoundError, match="absent"):
        read(str(tmp_path / "absent"))


def test_a_missing_file_among_others_is_not_learned_as_text():
    with pytest.raises(FileNotFoundError, match="absent"):
        train_words([__file__, "absent.txt"])


@pytest.mark.parametrize(
    ("column", "labels"),
    [
        (pd.array([-1, 2, 3], "Int64"), ["-1", "2", "3"]),
        (np.array([2**63, 2, 3], np.uint64), ["2", "3", str(2**63)]),
        (np.array([1, 2, 3], np.float32), ["1", "2", "3"]),
        ([0.5, 1, 2], ["0.5", "1", "2"]),
        (pd.Categorical(["p", "q", "p"]), ["p", "q"]),
        (pd.date_range("2020-01-01", periods=3), ["2020-01-01", "2020-01-02", "2020-01-03"]),
        ([7, "a,\nb", (0, 1)], ["(0, 1)", "7", "a,\nb"]),
    ],
)
def test_a_column_of_any_type_names_items(column, labels):
    model = train_graph(pd.DataFrame({"source": column, "target": "z"}), **BRIEF)
    assert sorted(model.labels) == [*labels, "z"]
