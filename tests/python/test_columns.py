"""The overview and the explorer, with the user's own columns."""

import re

import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pytest

import wasserbed


@pytest.fixture(scope="module")
def club():
    graph = nx.karate_club_graph()
    frame = pd.DataFrame({"side": dict(graph.nodes(data="club")), "friends": dict(graph.degree)})
    return wasserbed.train_graph(graph, weights="ignore", fit="map"), frame


def warnings_in(caplog):
    return [record.getMessage() for record in caplog.records if record.levelname == "WARNING"]


def test_a_frame_is_joined_by_its_index_or_by_a_column(club, tmp_path):
    model, frame = club
    svg = model.plot(data=frame, color="side").svg()
    assert ">Officer<" in svg
    shuffled = frame.sample(frac=1, random_state=0).reset_index(names="id")
    shuffled.to_csv(tmp_path / "club.csv", sep=";")
    for data in [shuffled, shuffled.to_dict("list"), frame["side"], tmp_path / "club.csv"]:
        assert model.plot(data=data, color="side").svg() == svg
    assert '"Officer","Mr. Hi"' in model.explore(data=frame, color="friends", label="side").html()


def test_mistakes_are_named(club):
    model, frame = club
    with pytest.raises(ValueError, match=r'color.*"size" names no column.*"side"'):
        model.explore(data=frame, color="size")
    with pytest.raises(ValueError, match="color applies to data"):
        model.plot(color="side")


def test_an_explanation_goes_place_by_place(club):
    explanation = club[0].explain(2, 33)
    assert [place.points for place in explanation.places[0]] == [
        list(meaning.points) for meaning in club[0].meanings(2)
    ]
    first, second = ({at: it.share for at, it in enumerate(own)} for own in explanation.places)
    parts = explanation.parts
    assert {it.source: it.source_mass for it in parts if it.source is not None} == first
    assert {it.target: it.target_mass for it in parts if it.target is not None} == second


def test_an_explanation_has_the_rank_of_neighbors(club):
    names = [neighbor[0] for neighbor in club[0].neighbors(16, 33)]
    third, last = club[0].explain(16, names[2]), club[0].explain(16, names[-1])
    assert (third.rank, third.items, third.unrelated) == (3, 34, False)
    assert (last.rank, last.unrelated) == (33, True)


@pytest.mark.parametrize("holder", [list, tuple, np.array])
@pytest.mark.parametrize("values", [["odd", "third", "it's"], [2, 3, 5]])
def test_a_cell_with_a_list_has_each_of_its_values(club, tmp_path, holder, values):
    lists = [
        [it for it, step in zip(values, [2, 3, 5], strict=True) if at % step] for at in range(34)
    ]
    joined = {"id": range(34), "tags": ["|".join(map(str, own)) for own in lists]}
    expected = club[0].plot(data=joined, color="tags").svg()
    assert "a slice for each" in expected
    frame = pd.DataFrame({"id": range(34), "tags": list(map(holder, lists))})
    pl.DataFrame({"id": range(34), "tags": lists}).write_parquet(tmp_path / "tags.parquet")
    for data in [frame, pl.DataFrame({"id": range(34), "tags": lists}), tmp_path / "tags.parquet"]:
        assert club[0].plot(data=data, color="tags").svg() == expected


def test_a_png_warns_of_missing_glyphs(club, tmp_path, caplog):
    club[0].plot([0], title="\U0004fff0").save(tmp_path / "club.png")
    assert ["empty boxes" in text for text in warnings_in(caplog)] == [True]


def test_what_a_join_or_a_page_leaves_out_is_a_warning(club, caplog):
    model, frame = club
    model.explore(data=frame.reset_index(names="id")[1:], color="side", max_items=9)
    assert warnings_in(caplog) == [
        'items without a row: 1, such as "0"',
        "the page has only 9 of 34 items; raise max_items",
    ]


def test_a_projection_is_a_warning(caplog):
    wasserbed.Model([[[0, 0, 1]], [[0, 1, 2]]], ["a", "b"]).plot(["a", "b"])
    assert ["is a projection" in text for text in warnings_in(caplog)] == [True]


def test_a_frames_columns_go_by_their_names_and_then_by_their_numbers(club):
    model, frame = club
    for data, color in [(frame.set_axis([1, 0], axis=1), 1), (frame, 1), (frame, "1")]:
        assert ">Officer<" in model.plot(data=data, color=color).svg()


def test_places_are_headed_by_the_chosen_label(club):
    model, frame = club
    svg = model.plot([0, 33], data=frame, label="side").svg()
    assert "% Mr. Hi<" in svg
    assert "% 0<" not in svg


def test_regions_of_one_class_have_names_of_their_own():
    graph = nx.caveman_graph(8, 12)
    model = wasserbed.train_graph(graph, fit="map")
    svg = model.plot(data={"id": list(graph), "kind": ["few"] * 24 + ["many"] * 72}, show="*").svg()
    assert len(set(re.findall(r">few(?: · region \d+)?<", svg))) == 2
