"""Small arrays that could be read in two ways, masked arrays, and matrices with two sides."""

import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pytest
import scipy.sparse
import torch
from test_inputs import BRIEF, DISTANCES, EDGES, assert_same

import wasserbed
from wasserbed import train_graph, train_pairs
from wasserbed._relations import relations

HOLDERS = [
    list,
    tuple,
    lambda rows: list(map(tuple, rows)),
    lambda rows: tuple(map(tuple, rows)),
    lambda rows: list(np.array(rows)),
    np.array,
    torch.tensor,
    pd.DataFrame,
    lambda rows: pl.DataFrame(np.array(rows)),
]
TRIANGLE = [(0, 1, 3), (0, 2, 4), (1, 2, 5)]


@pytest.mark.parametrize("hold", HOLDERS)
@pytest.mark.parametrize(
    ("cells", "pairs"),
    [
        ([[0, 3, 4], [3, 0, 5], [4, 5, 0]], TRIANGLE),
        ([[0, 3, 4], [0, 0, 5], [0, 0, 0]], TRIANGLE),
        ([[1e-8, 3, 4], [3, 0, 5], [4, 5, 0]], TRIANGLE),
        ([[0, 1, 3], [0, 2, 4], [1, 2, 5]], TRIANGLE),
        ([[1, 2, 3], [2, 3, 4], [3, 4, 5]], [(1, 2, 3), (2, 3, 4), (3, 4, 5)]),
    ],
)
def test_three_rows_of_three(cells, pairs, hold):
    for train, kind in [(train_graph, "graph"), (train_pairs, "pairs")]:
        expected = train(iter(pairs), **BRIEF)
        assert_same(train(hold(cells), **BRIEF), expected)
        score = wasserbed.eval.distortion(expected, hold(cells), kind=kind)
        assert score == wasserbed.eval.distortion(expected, iter(pairs), kind=kind)
    assert wasserbed.graphs.fragment(hold(cells), 3) == wasserbed.graphs.fragment(iter(pairs), 3)


@pytest.mark.parametrize("hold", HOLDERS)
def test_a_small_matrix_with_a_diagonal(hold):
    with_loops = train_graph(hold([[1, 1, 0], [1, 1, 1], [0, 1, 1]]), **BRIEF)
    assert (with_loops.labels, with_loops.report["edges"]) == (["0", "1", "2"], 2)
    with pytest.raises(ValueError, match="similarities"):
        train_pairs(hold([[1, 0.5, 0.25], [0.5, 1, 0.75], [0.25, 0.75, 1]]))
    unknown = [[np.nan, 3, 4], [3, np.nan, 5], [4, 5, np.nan]]
    assert_same(train_pairs(hold(unknown), **BRIEF), train_pairs(TRIANGLE, **BRIEF))


@pytest.mark.parametrize("hold", [list, np.array])
def test_format_settles_three_rows_of_three(hold):
    cells = [[0, 1, 2], [5, 0, 1], [1, 7, 0]]
    with pytest.raises(ValueError, match=r'format="matrix".*format="table"'):
        train_pairs(hold(cells))
    assert train_pairs(hold(cells), format="matrix", **BRIEF).labels == list("012")
    assert train_pairs(hold(cells), format="table", **BRIEF).labels == list("0157")


def test_the_names_of_three_columns_count():
    cells = [[0, 3, 4], [3, 0, 5], [4, 5, 0]]
    edges = pd.DataFrame(cells, columns=["source", "target", "weight"])
    assert train_graph(edges, **BRIEF).labels == list("0345")
    assert train_graph(pd.DataFrame(cells, columns=list("pqr")), **BRIEF).labels == list("pqr")


def test_four_tuples_of_four_may_be_a_matrix():
    rows = tuple(map(tuple, DISTANCES))
    assert_same(train_pairs(rows, **BRIEF), train_pairs(DISTANCES, **BRIEF))


@pytest.mark.parametrize("hold", [np.array, torch.tensor])
@pytest.mark.parametrize("cells", [[[0, 1, 2], [1, 2, 3]], [[0, 1], [2, 3]]])
def test_a_short_edge_index_is_never_misread(cells, hold):
    edge_index = hold(cells)
    for read in [train_graph, wasserbed.graphs.split]:
        with pytest.raises(ValueError, match=r"edge_index\.T\.tolist\(\).*format"):
            read(edge_index)
    assert train_graph(edge_index.T.tolist(), **BRIEF).report["edges"] == len(cells[0])
    assert_same(train_graph(edge_index, format="table", **BRIEF), train_graph(cells, **BRIEF))


@pytest.mark.parametrize("edges", [1, 4])
def test_other_edge_indexes_are_plain(edges):
    edge_index = torch.stack([torch.arange(edges), torch.arange(edges) + 1])
    assert_same(train_graph(edge_index, **BRIEF), train_graph(nx.path_graph(edges + 1), **BRIEF))


def masked(values):
    """The array with its second cell hidden."""
    array = np.ma.array(values, copy=True)
    array[np.unravel_index(1, array.shape)] = np.ma.masked
    return array


@pytest.mark.parametrize("size", [3, 4])
def test_a_masked_distance_is_unknown(size):
    hidden = np.zeros((size, size), bool)
    hidden[0, 1] = hidden[1, 0] = True
    whole = (100 * DISTANCES[:size, :size]).astype(int)
    expected = train_pairs(np.where(hidden, np.nan, whole), **BRIEF)
    matrix = np.ma.array(np.where(hidden, 999, whole), mask=hidden)
    for pairs in [matrix, list(matrix), matrix.tolist(), matrix[np.triu_indices(size, 1)]]:
        assert_same(train_pairs(pairs, **BRIEF), expected)
    assert_same(train_pairs(np.ma.array(whole), **BRIEF), train_pairs(whole, **BRIEF))


@pytest.mark.parametrize(
    "call",
    [
        lambda model: train_graph(masked(DISTANCES)),
        lambda model: train_graph(list(masked(DISTANCES))),
        lambda model: train_graph(masked(EDGES)),
        lambda model: train_pairs(np.ma.masked_greater(EDGES, 100)),
        lambda model: train_graph({1: masked([2, 3])}),
        lambda model: wasserbed.train_words([masked([1, 2, 3])]),
        lambda model: wasserbed.train_vectors(masked(DISTANCES)),
        lambda model: wasserbed.train_vectors(dict(enumerate(masked(DISTANCES)))),
        lambda model: wasserbed.train_vectors(pd.Series(list(masked(DISTANCES)))),
        lambda model: wasserbed.train_vectors(DISTANCES, masked([1, 2, 3, 4])),
        lambda model: wasserbed.train_vectors(DISTANCES).place(masked(DISTANCES)),
        lambda model: wasserbed.eval.similarity(model, masked(EDGES)),
        lambda model: wasserbed.eval.distortion(model, masked(DISTANCES)),
        lambda model: wasserbed.transport(masked(DISTANCES), DISTANCES),
        lambda model: wasserbed.transport(DISTANCES, DISTANCES, masked([0.25] * 4)),
        lambda model: wasserbed.barycenter([masked(DISTANCES)]),
        lambda model: wasserbed.Model([list(masked(DISTANCES))]),
        lambda model: wasserbed.torch.distance(masked(DISTANCES), DISTANCES),
        lambda model: wasserbed.sklearn.CloudEmbedding().fit(masked(DISTANCES)),
        lambda model: model.neighbors(masked(model[0])),
        lambda model: model.features(2, masked(model.points)),
        lambda model: model.pairwise(masked([1, 2, 3])),
        lambda model: model.average([1, 2], masked([1, 2])),
    ],
)
def test_a_masked_cell_is_otherwise_refused(call, model):
    with pytest.raises(ValueError, match=r"masked|values are missing"):
        call(model)


def listed(rows):
    values = [None] * len(rows.ends) if rows.values is None else rows.values.tolist()
    pairs = zip(rows.ends.tolist(), values, strict=True)
    return {(rows.labels[a], rows.labels[b], value) for (a, b), value in pairs}


TWO_SIDED = {"bipartite": True}
RATINGS = np.array([[5, 0, 0, 2], [0, 3, 0, 0], [0, 0, 0, 0]])
PIVOT = pd.DataFrame(RATINGS).where(RATINGS > 0)
RATED = [(0, 0, 5), (0, 3, 2), (1, 1, 3)]


@pytest.mark.parametrize(
    ("matrix", "sides"),
    [
        (RATINGS, ("left", "right")),
        (RATINGS.tolist(), ("left", "right")),
        (np.ma.array(RATINGS + 9 * (RATINGS == 0), mask=RATINGS == 0), ("left", "right")),
        (scipy.sparse.csr_array(RATINGS), ("left", "right")),
        (PIVOT, ("left", "right")),
        (PIVOT.rename_axis(index="user"), ("left", "right")),
        (PIVOT.rename_axis(index="user", columns="film"), ("user", "film")),
        (PIVOT.rename_axis(index="user", columns="film").reset_index(), ("user", "film")),
        (PIVOT.reset_index(names="user"), ("left", "right")),
        (pl.DataFrame({"user": range(3), **PIVOT.rename(columns=str)}), ("left", "right")),
    ],
)
def test_a_matrix_with_two_sides(matrix, sides):
    left, right = sides
    rows = [(f"{left}:{a}", f"{right}:{b}", value) for a, b, value in RATED]
    unrated = [(f"{left}:2",) * 2, (f"{right}:2",) * 2]
    expected = train_graph(rows + [(*loop, 1) for loop in unrated], **BRIEF)
    assert_same(train_graph(matrix, **TWO_SIDED, **BRIEF), expected)


def test_an_empty_row_keeps_its_number():
    model = train_graph(PIVOT[::-1].reset_index(drop=True), **TWO_SIDED, **BRIEF)
    assert_same(model, train_graph(RATINGS[::-1], **TWO_SIDED, **BRIEF))


def test_two_sides_have_their_own_labels():
    rows = relations(np.eye(2), True, (["a", "b"], ["a", "z"]), TWO_SIDED)
    assert listed(rows) == {("left:a", "right:a", None), ("left:b", "right:z", None)}
    with pytest.raises(ValueError, match="two lists"):
        relations(np.eye(2), True, ["a", "b"], TWO_SIDED)


def test_pairs_with_two_sides_stay_pairs():
    for pairs in [RATED, np.array(RATED), list(map(list, RATED))]:
        assert listed(relations(pairs, True, None, TWO_SIDED)) == {
            (str(a), str(b), value) for a, b, value in RATED
        }
    frame = pd.DataFrame(RATED, columns=["userId", "movieId", "rating"])
    expected = train_graph(frame, **TWO_SIDED, **BRIEF)
    assert expected.labels == ["movieId:0", "movieId:1", "movieId:3", "userId:0", "userId:1"]
    for table in [frame[::-1], frame.set_index("userId"), frame.groupby([*frame][:2]).sum()]:
        assert_same(train_graph(table, **TWO_SIDED, **BRIEF), expected)
    last = pd.DataFrame({"guest": [1, 2, 3], "film": [7, 7, 9], "stars": [4, 5, 3]})
    assert "film:9" in train_graph(last, **TWO_SIDED, **BRIEF)
    with pytest.raises(ValueError, match='format="matrix"'):
        relations(RATINGS[:, :3], True, None, TWO_SIDED)


def test_a_networkx_graph_with_two_sides():
    graph = nx.Graph([("z", 1, {"rating": 4}), (2, "z")])
    graph.add_node("y")
    with pytest.raises(ValueError, match='attribute "bipartite"'):
        relations(graph, True, None, TWO_SIDED)
    nx.set_node_attributes(graph, {1: 0, 2: 0, "y": 1, "z": 1}, "bipartite")
    rows = relations(graph, True, None, TWO_SIDED)
    assert listed(rows) == {("left:1", "right:z", 4), ("left:2", "right:z", 1)}
    assert "right:y" in rows.labels
    graph.add_edge(1, 2)
    with pytest.raises(ValueError, match="1 and 2"):
        relations(graph, True, None, TWO_SIDED)


@pytest.mark.parametrize("matrix", [RATINGS, scipy.sparse.csr_array(RATINGS)])
def test_a_matrix_that_is_not_square_names_the_option(matrix):
    with pytest.raises(ValueError, match="bipartite=True"):
        train_graph(matrix)


def test_directed_keeps_every_ordered_pair():
    graph = nx.Graph([(0, 1, {"weight": 2}), (1, 2, {"weight": 3})])
    dense = nx.to_numpy_array(graph)
    both = [(0, 1, 2), (1, 0, 2), (1, 2, 3), (2, 1, 3)]
    options = {"directed": True, **BRIEF}
    for data in [graph, dense, scipy.sparse.csr_array(dense), pd.DataFrame(dense).stack()]:
        assert_same(train_graph(data, **options), train_graph(both, **options))
    unknown = np.where(dense > 0, dense, np.nan)
    for data in [unknown, np.triu(unknown)]:
        assert_same(train_pairs(data, **options), train_pairs(both, **options))
