"""Regions differ in the source, are stored, and have one name everywhere."""

import json
import pickle
import re

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from safetensors import safe_open
from safetensors.numpy import load_file, save_file
from scipy.spatial.distance import cdist

import wasserbed

TOPICS = {
    "guitar": "guitar chord string",
    "salmon": "salmon river bait",
    "python": "python loop import",
    "tax": "tax refund income",
}
# How many items are a blend of two topics.
BLENDS = {(0, 1): 12, (2, 3): 6}


def vectors_of(topics, seed):
    noise = np.random.default_rng(seed).normal(size=(len(topics), 24))
    return noise + 14 * np.array([np.eye(24)[list(own)].mean(axis=0) for own in topics])


@pytest.fixture(scope="module")
def questions():
    topics = [(at % 4,) for at in range(800)]
    topics += [pair for pair, count in BLENDS.items() for _ in range(count)]
    random, words = np.random.default_rng(1), [it.split() for it in TOPICS.values()]
    # Stop words that mark one topic would stand out by any count.
    openings = ["what about the", "how could you", "why is there", "may I also have"]
    titles = [
        " ".join([openings[own[0]], *(f"{words[it][0]} {random.choice(words[it])}" for it in own)])
        for own in topics
    ]
    titles = [f"{title} {at}" for at, title in enumerate(titles)]
    table = pd.DataFrame({"id": [f"q{at}" for at in range(len(topics))], "title": titles})
    table["kind"] = [f"Questions on the topic of {list(TOPICS)[own[0]]}" for own in topics]
    model = wasserbed.train_vectors(vectors_of(topics, 0), labels=table.id, metric="euclidean")
    return model, table


def regions_of(rows, **options):
    return wasserbed.train_vectors(rows, epochs=1, **options).regions()


@pytest.mark.parametrize(
    ("count", "scales"),
    [(40, [1] * 3), (300, [1] * 50), (2000, [1, 1]), (2000, [9, 3, 1, 1, 1]), (2000, [1] * 300)],
)
def test_one_gaussian_has_no_regions(count, scales):
    rows = np.random.default_rng(count).normal(size=(count, len(scales))) * scales
    model = wasserbed.train_vectors(rows, epochs=1)
    assert model.regions().empty
    assert model.bridges().empty
    assert set(model.to_frame().region) == {""}
    assert "No part of this map differs" in model.plot().svg()


def test_a_square_a_random_graph_and_the_distances_of_a_gaussian_have_none():
    random = np.random.default_rng(0)
    assert regions_of(random.uniform(size=(2000, 2))).empty
    graph = nx.gnm_random_graph(1000, 4000, seed=0)
    assert wasserbed.train_graph(graph, fit="map", epochs=1).regions().empty
    rows = random.normal(size=(400, 2))
    assert wasserbed.train_pairs(cdist(rows, rows), fit="map", epochs=1).regions().empty


@pytest.mark.parametrize(
    "centres", [10 * np.eye(6, 12), 12 * np.array(list(np.ndindex(4, 4))), 12 * np.eye(2, 3)]
)
def test_each_of_several_gaussians_is_one_region_whatever_an_outlier_does(centres):
    random = np.random.default_rng(0)
    shares = np.linspace(1, 4, len(centres))
    classes = random.choice(len(centres), 2000, p=shares / shares.sum())
    rows = centres[classes] + random.normal(size=(2000, centres.shape[1]))
    rows[-1] = 1e5
    model = wasserbed.train_vectors(rows, metric="euclidean", epochs=1)
    assert model.regions().level.tolist() == [0] * len(centres)
    found = model.to_frame().drop_duplicates("item").region_id
    assert pd.crosstab(found, classes).max().sum() >= 0.99 * len(rows)


def test_communities_and_clusters_of_distances_are_regions():
    random = np.random.default_rng(0)
    graph = nx.planted_partition_graph(5, 100, 0.15, 0.005, seed=0)
    assert len(wasserbed.train_graph(graph, fit="map", epochs=1).regions()) == 5
    for *_, edge in graph.edges(data=True):
        edge["weight"] = np.exp(2 * random.normal())
    weighted = wasserbed.train_graph(graph, fit="map", weights="strengths", epochs=1)
    assert len(weighted.regions()) == 5
    rows = vectors_of([(at % 3,) for at in range(300)], 0)
    assert len(wasserbed.train_pairs(cdist(rows, rows), fit="map", epochs=1).regions()) == 3


def test_many_regions_nest_and_a_region_holds_what_its_parts_do():
    random, fine = np.random.default_rng(0), np.arange(2400) % 48
    centres = 20 * np.eye(12, 60)[fine // 4] + 9 * np.eye(48, 60, 12)[fine]
    rows = centres + random.normal(size=(2400, 60))
    model = wasserbed.train_vectors(rows, metric="euclidean", epochs=1)
    regions = model.regions().set_index("id")
    assert regions.level.value_counts().to_dict() == {0: 12, 1: 48}
    for coarse, parts in regions.groupby("parent"):
        inner = {item for part in parts.index for item in model.region_items(part)}
        assert inner == set(model.region_items(coarse))
        assert len(inner) == regions["items"][coarse]
    frame = model.to_frame()
    assert regions.parent[frame.finest_region_id].tolist() == frame.region_id.tolist()


def test_every_output_has_the_same_names_and_no_stop_word(questions, tmp_path):
    model, table = questions
    regions = model.regions(data=table)
    words = sorted(sorted(name.split(" · ")) for name in regions.name)
    assert words == sorted(sorted(own.split()) for own in TOPICS.values())
    assert {name.split(" · ")[0] for name in regions.name} == set(TOPICS)
    frame = model.to_frame(data=table)
    assert frame.region.tolist() == regions.name[frame.region_id].tolist()
    model.export(tmp_path / "places.csv", data=table)
    assert pd.read_csv(tmp_path / "places.csv").region.tolist() == frame.region.tolist()
    named = {"data": table, "color": "kind", "label": "title"}
    svg, page = model.plot(**named).svg(), model.explore(**named).html()
    assert all(f">{name}<" in svg and json.dumps(name) in page for name in regions.name)


def test_a_long_class_is_a_name_as_a_whole_and_other_columns_name_nothing(questions):
    model, table = questions
    assert set(model.regions(data=table, color="kind").name) == set(table.kind)
    assert model.regions().name.tolist() == [f"region {id}" for id in range(4)]


def test_a_region_of_two_classes_has_both_and_one_of_all_items_has_none(questions):
    model, table = questions
    halves = [f"{kind.split()[-1]} {'ab'[at // 4 % 2]}" for at, kind in enumerate(table.kind)]
    names = model.regions(data={"id": table.id, "half": halves}).name
    assert {frozenset(it.split(" · ")) for it in names} == {
        frozenset([f"{topic} a", f"{topic} b"]) for topic in TOPICS
    }
    assert model.subset(table.id[:400:4]).regions().name.str.startswith("region ").all()


def test_words_that_few_of_a_region_have_do_not_pass_for_its_topic(questions):
    model, table = questions
    titles = [f"the notes number {at}{' of scooby' * (at % 32 == 0)}" for at in range(len(table))]
    names = model.regions(data={"id": table.id, "title": titles}).name
    assert [name for name in names if "scooby" in name] == ["various: scooby"]


@pytest.mark.filterwarnings("error")
def test_a_frame_with_vectors_in_it_still_names_regions(questions):
    model, table = questions
    frame = model.to_frame(data=table.assign(vector=list(np.ones((len(table), 40))), size=0.5))
    assert frame.region.tolist() == model.to_frame(data=table).region.tolist()
    assert len(frame.vector[0]) == 40


def test_each_value_of_a_list_can_name_a_region(questions):
    model, table = questions
    tags = [[f"also {at % 7}", kind.split()[-1]] for at, kind in enumerate(table.kind)]
    assert set(model.regions(data={"id": table.id, "tags": tags}).name) == set(TOPICS)


def test_measurements_are_named_by_the_columns_that_set_them_apart(tmp_path):
    random, kinds = np.random.default_rng(0), np.arange(900) % 6
    table = pd.DataFrame(random.normal(size=(900, 3)), columns=["height", "weight", "pulse"])
    table["height"] += 12 * (kinds == 0)
    table["weight"] -= 12 * (kinds == 1)
    model = wasserbed.train_vectors(table, epochs=1)
    regions = model.regions().set_index("id")
    tall, light = regions.loc[model.to_frame().drop_duplicates("item").region_id[:2]].itertuples()
    assert (tall.name, tall.higher, tall.lower) == ("high height", ["height"], [])
    assert (light.name, light.higher, light.lower) == ("low weight", [], ["weight"])
    # The values are in the source file alone.
    model.save(tmp_path / "map.safetensors")
    (tmp_path / "map.source.safetensors").unlink()
    alone = wasserbed.load(tmp_path / "map.safetensors").regions()
    assert alone.name.tolist() == ["region 0", "region 1", "region 2"]
    assert alone["items"].tolist() == regions["items"].tolist()


def test_labels_name_a_region_by_its_frequent_items_that_are_no_stop_words():
    random, words = np.random.default_rng(0), [it.split() for it in TOPICS.values()]
    rare = ["".join(random.choice(list("bcdfgklmnp"), 7)) for _ in range(184)]
    labels = ["the", "of", "and", "with", *(own[at] for at in range(3) for own in words), *rare]
    rows = vectors_of([(at % 4,) for at in range(200)], 0)
    rows[:16] = 14 * np.eye(24)[np.arange(16) % 4] + 0.1 * random.normal(size=(16, 24))
    names = regions_of(rows, labels=labels, metric="euclidean").name
    assert sorted(sorted(name.split(" · ")) for name in names) == sorted(map(sorted, words))


def test_bridges_rank_the_pairs_by_the_items_that_are_in_both(questions):
    model, table = questions
    places = model.to_frame().groupby("item").region_id.agg(frozenset)
    bridges = model.bridges(data=table)
    assert bridges["items"].is_monotonic_decreasing
    assert bridges["items"].sum() == (places.map(len) == 2).sum()
    first, second = (bridges.iloc[at] for at in range(2))
    assert {it.split(" · ")[0] for it in (first.name_a, first.name_b)} == {"guitar", "salmon"}
    assert {it.split(" · ")[0] for it in (second.name_a, second.name_b)} == {"python", "tax"}
    items = model.bridges(first.a, first.b)
    assert set(items) == set(places.index[places == {first.a, first.b}]) <= set(table.id[800:812])
    assert items == model.bridges(first.name_b, first.name_a, data=table)


def test_the_most_even_blend_is_the_surest():
    rows = vectors_of([(at % 4,) for at in range(800)], 0)
    weights = np.array([0.36, 0.5, 0.42])[:, None]
    rows = np.vstack([rows, 14 * (weights * np.eye(24)[0] + (1 - weights) * np.eye(24)[1])])
    model = wasserbed.train_vectors(rows, metric="euclidean")
    a, b = model.to_frame().region_id[:2]
    assert model.bridges(a, b) == ["801", "802", "800"]


def test_items_keep_their_regions_through_adding_subsets_and_saving(questions, tmp_path):
    model, _ = questions
    model = model.rename_regions({2: "Mine"})
    columns = ["item", "region", "region_id", "finest_region_id"]
    before = model.to_frame()[columns]
    grown = wasserbed.add_vectors(model, vectors_of([(1,)] * 900, 5))
    after = grown.to_frame()[columns]
    pd.testing.assert_frame_equal(after[: len(before)], before)
    assert (after.region_id[len(before) :] == before.region_id[1]).mean() > 0.99
    model.save(tmp_path / "map.safetensors")
    for again in (wasserbed.load(tmp_path / "map.safetensors"), pickle.loads(pickle.dumps(model))):
        pd.testing.assert_frame_equal(again.to_frame()[columns], before)
    items = [*model.region_items(3)[::-1], *model.region_items(2)[:3]]
    subset = model.subset(dict.fromkeys(items))
    rows = [set(it.itertuples(index=False)) for it in (subset.to_frame()[columns], before)]
    assert rows[0] == {row for row in rows[1] if row.item in items}
    assert "Mine" in subset.regions().name.tolist()


def test_training_further_finds_the_regions_again_and_passes_names_on():
    rows = vectors_of([(at % 3,) for at in range(300)], 0)
    model = wasserbed.train_vectors(rows, metric="euclidean")
    model = model.rename_regions({model.to_frame().region_id[1]: "Second"})
    further = wasserbed.train_vectors(rows, init=model, epochs=1).to_frame()
    assert further.item[further.region == "Second"].tolist() == model.region_items("second")
    noise = np.random.default_rng(1).normal(size=rows.shape)
    with pytest.warns(wasserbed.DataWarning, match="Second"):
        assert wasserbed.train_vectors(noise, init=model, epochs=1).regions().empty


def test_adding_items_renames_nothing():
    table = pd.DataFrame(vectors_of([(at % 3,) for at in range(300)], 0)[:, :3], columns=[*"xyz"])
    model = wasserbed.train_vectors(table, epochs=1)
    grown = wasserbed.add_vectors(model, pd.concat([table[::3] * [1, -9, 1]] * 3) + 0.5)
    assert grown.regions().name.tolist() == model.regions().name.tolist()


def test_only_the_users_names_are_stored_and_they_can_be_taken_back(questions, tmp_path):
    model, table = questions
    named = model.rename_regions({0: "Música", 1: "=1+1"})
    named.save(tmp_path / "map.safetensors")
    stored = load_file(tmp_path / "map.safetensors")["region_names"].tobytes().decode()
    assert stored == "Música\n=1+1\n\n\n"
    usual = model.regions(data=table).name.tolist()
    assert named.regions(data=table).name.tolist() == ["Música", "=1+1", *usual[2:]]
    assert named.rename_regions({0: None}).regions(data=table).name[0] == usual[0]
    for names, cause in [
        ({9: "a"}, "no region"),
        ({0: "a\nb"}, "line break"),
        ({0: np.nan}, "a text"),
    ]:
        with pytest.raises(ValueError, match=cause):
            model.rename_regions(names)


@pytest.mark.parametrize(
    ("tensor", "value"), [("region_parents", 0), ("meaning_regions", 9), ("region_founders", 9999)]
)
def test_damaged_regions_are_refused(questions, tmp_path, tensor, value):
    questions[0].save(path := tmp_path / "map.safetensors")
    tensors = {name: it.copy() for name, it in load_file(path).items() if name != "checksums"}
    tensors[tensor][0] = value
    with safe_open(path, "numpy") as file:
        metadata = file.metadata()
    save_file(tensors, path, metadata)
    with pytest.raises(ValueError, match=re.escape(tensor)):
        wasserbed.load(path)
