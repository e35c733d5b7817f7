"""Edges' attributes, and a multigraph in each of networkx's forms."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from test_inputs import BRIEF, EDGES, assert_same

import wasserbed
from wasserbed import train_graph


def multigraph(attribute="weight", kind=nx.MultiGraph):
    graph = kind()
    graph.add_edges_from((a, b, {attribute: 2 * length}) for a, b, length in EDGES[:2])
    graph.add_edges_from((a, b, {attribute: length}) for a, b, length in EDGES)
    return graph


@pytest.mark.parametrize("kind", [nx.MultiGraph, nx.MultiDiGraph])
@pytest.mark.parametrize("attribute", ["weight", "length"])
def test_a_multigraph_keeps_its_weights(attribute, kind):
    graph, expected = multigraph(attribute, kind), train_graph(EDGES, **BRIEF)
    for form in [
        graph,
        graph.adj,
        nx.to_dict_of_dicts(graph),
        dict(graph.adjacency()),
        nx.get_edge_attributes(graph, attribute),
        graph.edges(keys=True, data=True),
        graph.edges(keys=True, data=attribute),
        list(graph.edges(data=True)),
        list(graph.edges(keys=True, data=True)),
        list(graph.edges(keys=True, data=attribute)),
    ]:
        assert_same(train_graph(form, **BRIEF), expected)


@pytest.mark.parametrize("kind", [nx.MultiGraph, nx.MultiDiGraph])
def test_keys_are_never_weights(kind):
    graph = multigraph(kind=kind)
    expected = train_graph(graph, weights="ignore", **BRIEF)
    named = kind((a, b, f"road {a}", {}) for a, b, _ in EDGES)
    for form in [
        list(graph.edges),
        list(graph.edges)[::-1],
        set(graph.edges),
        np.array(list(graph.edges)),
        list(kind(nx.Graph(graph)).edges),
        graph.edges(graph.nodes, keys=True),
        named.edges,
        named.adj,
        list(named.edges(keys=True, data=True)),
    ]:
        assert train_graph(form, **BRIEF).points.tolist() == expected.points.tolist()


def test_some_of_the_keys_are_not_taken_for_weights():
    edges = [(0, 1, 0), (0, 1, 1), (1, 2, 0), (2, 3, 0), (3, 4, 1)]
    with pytest.raises(ValueError, match=r'keys.*weights="ignore"'):
        train_graph(edges)
    assert train_graph(edges, weights="ignore", **BRIEF).report["edges"] == 4


def test_whole_weights_may_be_zero():
    edges = [(0, 1, 0), (1, 2, 1), (2, 3, 0), (3, 4, 0)]
    assert_same(train_graph(edges, **BRIEF), train_graph(np.array(edges, float), **BRIEF))
    with pytest.raises(ValueError, match="row 0"):
        train_graph([(0, 1, 5, 1999), (1, 2, 3, 2001)])


@pytest.mark.parametrize(
    ("attributes", "weight"),
    [
        ({"length": 3}, 3),
        ({"Distance": 3.0, "lanes": 2}, 3),
        ({"cost": 2, "length": 3}, 3),
        ({"length": 2, "weight": 3}, 3),
        ({"lanes": 3}, 1),
        ({"capacity": 3, "lanes": 2}, 3),
        ({"d": 3, "edge_length": 2}, 2),
    ],
)
def test_attributes_are_chosen_as_in_a_file(attributes, weight, tmp_path):
    graph = nx.Graph([("a", "b", attributes), ("b", "c", attributes)])
    nx.write_graphml(graph, tmp_path / "graph.graphml")
    for form in [graph, graph.adj, list(graph.edges(data=True)), tmp_path / "graph.graphml"]:
        assert [edge[2:] or (1,) for edge in wasserbed.graphs.fragment(form, 3)] == [(weight,)] * 2


def test_the_notes_name_the_attribute():
    def notes(**attributes):
        return " ".join(train_graph(nx.Graph([(1, 2, attributes)]), **BRIEF).report["notes"])

    assert "weights from attribute 'length'" in notes(length="2.5")
    assert "'lanes' was not used" in notes(lanes=2)
    assert "attribute" not in notes(value="friend")
    with pytest.raises(ValueError, match="not negative"):
        notes(score=-1)
    with pytest.raises(ValueError, match="'km' names no attribute"):
        train_graph(multigraph().adj, weight_column="km")


@pytest.mark.parametrize(("name", "meaning"), [("count", "strengths"), ("distance", "lengths")])
@pytest.mark.parametrize("fit", ["distances", "links"])
def test_the_name_of_an_attribute_says_what_it_means(name, meaning, fit):
    graph = nx.Graph((a, b, {name: number}) for a, b, number in EDGES)
    expected = train_graph(EDGES, weights=meaning, fit=fit, **BRIEF)
    for form in [graph, graph.adj, list(graph.edges(data=True)), graph.edges(data=name)]:
        assert_same(train_graph(form, fit=fit, **BRIEF), expected)


def test_a_split_keeps_the_meaning_of_its_weights():
    graph = nx.Graph((a, b, {"count": number}) for a, b, number in EDGES)
    known, _ = wasserbed.graphs.split(graph, 0.2)
    assert_same(train_graph(known, **BRIEF), train_graph(list(known), weights="strengths", **BRIEF))


def test_two_spellings_of_an_accent_are_one_item():
    rows = [("Z\u00fcrich", "Bern"), ("Zu\u0308rich", "Basel")]
    for form in [rows, np.array(rows), nx.Graph(rows), nx.to_dict_of_lists(nx.Graph(rows))]:
        assert train_graph(form, **BRIEF).labels == ["Basel", "Bern", "Z\u00fcrich"]


@pytest.mark.filterwarnings("ignore::wasserbed.DataWarning")
def test_counts_as_pandas_and_polars_name_them_are_never_lengths():
    calls = pd.DataFrame({"source": list("aaaab"), "target": list("bbbcc")})
    sizes = calls.groupby(["source", "target"], as_index=False).size()
    for counts in (sizes, calls.value_counts(normalize=True)):
        model = train_graph(counts)
        assert model.distance("a", "b") < model.distance("a", "c") / 2
    with pytest.raises(ValueError, match="counts or lengths"):
        train_graph(sizes.rename(columns={"size": "len"}))
