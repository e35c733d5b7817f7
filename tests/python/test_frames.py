"""DataFrames and Series of each library give the model that their contents do."""

import io
import subprocess
import sys

import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_array_equal
from test_inputs import BRIEF, DISTANCES, EDGES, FRAME, GRAPH, NAMES, PAIRS, assert_same

import wasserbed
from wasserbed import train_graph, train_pairs, train_vectors, train_words
from wasserbed._corpus import passages

PLAIN = FRAME.set_axis(["x", "y", "km"], axis=1)
COLUMNS = FRAME.to_dict("list")
SQUARE = pd.DataFrame(DISTANCES, NAMES, NAMES)
ADJACENCY = nx.to_pandas_adjacency(GRAPH)
ROWS = np.random.default_rng(0).normal(size=(12, 10)).astype(np.float32)
LABELS = [f"row{number}" for number in range(12)]
TAGS = ["odd", "even"] * 6


@pytest.mark.parametrize(
    "graph",
    [
        FRAME.groupby(["source", "target"]).sum(),
        PLAIN.groupby(["x", "y"]).sum(),
        PLAIN.groupby(["x", "y"]).agg(n=("km", "size"), m=("km", "count"), length=("km", "sum")),
        PLAIN.rename(columns={"km": "length"}).groupby(["x", "y"]).agg(["min"]),
        PLAIN.assign(a="p", b="q").groupby(["x", "y"])[["a", "b", "km"]].first(),
        PLAIN.groupby(["x", "y"])["km"].min(),
        PLAIN.groupby(["x", "y"])["km"].min().rename("id"),
        PLAIN.set_index(["x", "y"]).rename_axis([None, None]),
        PLAIN.set_index("x"),
        FRAME.set_index("source"),
        FRAME.set_index("target"),
        FRAME.assign(key=0).set_index(["source", "target", "key"]),
        ADJACENCY.stack(),
        ADJACENCY.rename_axis(index="node", columns="node").stack(),
        ADJACENCY.where(ADJACENCY > 0),
        ADJACENCY.where(np.triu(np.ones((5, 5), bool), 1)).stack().dropna(),
        PLAIN.pivot(index="x", columns="y", values="km").stack(),
        PLAIN.pivot(index="x", columns="y", values="km").fillna(0).stack(),
        pl.DataFrame(COLUMNS),
        pl.DataFrame(COLUMNS).lazy(),
        pl.DataFrame(COLUMNS).cast({"source": pl.UInt8, "target": pl.String}),
        pl.DataFrame(COLUMNS).cast({"weight": pl.Decimal(8, 2)}),
        pl.DataFrame(np.array(EDGES)),
        pa.table(COLUMNS),
        # These indexes only name the rows.
        PLAIN.rename_axis("edge"),
        PLAIN.set_axis(list("pqrst")),
        PLAIN.set_axis(list("pqrst")).rename_axis("road"),
        PLAIN.set_index(pd.Index([1990, 1990, 1991, 1991, 1992], name="season")),
        PLAIN.set_index(pd.date_range("2020-01-01", periods=5, name="day")),
        FRAME.set_index(["source", "target"], drop=False),
        PLAIN.sort_values("km"),
        pd.DataFrame(EDGES, index=list("pqrst")),
        pd.concat({"first": PLAIN[:2], "second": PLAIN[2:]}),
        FRAME.assign(year=2020, month=range(5)).set_index(["year", "month"]),
    ],
)
def test_graphs(graph):
    assert_same(train_graph(graph, **BRIEF), train_graph(EDGES, **BRIEF))


def test_counts_of_pairs_are_weights():
    log = pd.DataFrame([*["ab"] * 3, "bc", *["cd"] * 2], columns=["pair"])
    log = log.assign(p=log["pair"].str[0], q=log["pair"].str[1])[["p", "q"]]
    expected = train_graph(
        [("a", "b", 3), ("b", "c", 1), ("c", "d", 2)], weights="strengths", **BRIEF
    )
    every = log.astype("category").groupby(["p", "q"], observed=False).size()
    sizes = log.groupby(["p", "q"]).size()
    for counts in [sizes, sizes.to_frame("n"), log.value_counts(), every]:
        assert_same(train_graph(counts, **BRIEF), expected)


def test_a_series_is_what_its_name_says():
    numbers = PLAIN.set_index(["x", "y"])["km"]
    for name, meaning in [("similarity", "strengths"), ("distance", "lengths")]:
        for fit in ["distances", "links"]:
            expected = train_graph(EDGES, weights=meaning, fit=fit, **BRIEF)
            for series in [numbers, ADJACENCY.stack()]:
                assert_same(train_graph(series.rename(name), fit=fit, **BRIEF), expected)


def test_whole_numbers_for_every_pair_may_be_counts_or_distances():
    roads = (100 * SQUARE).astype(int).rename_axis(index="origin", columns="destination")
    with pytest.raises(ValueError, match=r'rename\("count"\)'):
        train_pairs(roads.stack())
    assert_same(train_pairs(roads.stack().rename("km"), **BRIEF), train_pairs(roads, **BRIEF))


def test_truth_values_and_infinities_in_a_matrix():
    expected = train_graph(GRAPH, weights="ignore", **BRIEF)
    assert_same(train_graph(ADJACENCY > 0, **BRIEF), expected)
    paths = ADJACENCY.mask(ADJACENCY == 0, np.inf)
    assert_same(train_pairs(paths, **BRIEF), train_pairs(EDGES, **BRIEF))


def test_labels_rename_the_rows_of_a_frame():
    expected = train_pairs(DISTANCES, labels=list("wxyz"), **BRIEF)
    for frame in [SQUARE, SQUARE.iloc[:, ::-1], pl.DataFrame(DISTANCES)]:
        assert_same(train_pairs(frame, labels=list("wxyz"), **BRIEF), expected)


def test_three_shuffled_edges_are_no_matrix():
    assert train_graph(pd.DataFrame(EDGES[:3])[::-1], **BRIEF).labels == ["7", "10", "31", "200"]


def test_a_numbered_index_is_no_weight():
    pairs = FRAME[["source", "target"]]
    for frame in [pairs.rename_axis("edge"), pairs.rename_axis("edge")[::-1]]:
        assert_same(train_graph(frame, **BRIEF), train_graph(pairs, **BRIEF))


def test_one_level_that_shares_items_with_a_column():
    rows = [("p", "q", 4), ("q", "r", 1), ("r", "s", 2)]
    frame = pd.DataFrame(rows, columns=["worker", "boss", "weight"]).set_index("worker")
    for graph in [frame, frame.rename_axis(None)]:
        assert_same(train_graph(graph, **BRIEF), train_graph(rows, **BRIEF))
    assert train_graph(frame["boss"], **BRIEF).labels == list("pqrs")


def test_a_listed_zero_is_a_length():
    rows = [("a", "b", 0.0), ("b", "c", 1.0), ("c", "d", 2.0)]
    series = pd.DataFrame(rows).set_index([0, 1])[2]
    assert_same(train_graph(series, **BRIEF), train_graph(rows, **BRIEF))


def test_a_series_of_neighbours():
    expected = train_graph(GRAPH, weights="ignore", **BRIEF)
    lists = PLAIN.groupby("x")["y"]
    pairs = pd.Series([edge[:2] for edge in EDGES])
    for series in [lists.apply(list), lists.apply(set), lists.unique(), pairs, pairs.map(list)]:
        assert_same(train_graph(series, **BRIEF), expected)
    assert_same(train_graph(pl.Series([list(pair) for pair in pairs]), **BRIEF), expected)


RATINGS = pd.DataFrame({"userId": [1, 1, 2, 2, 3, 3], "movieId": [1, 2, 2, 3, 3, 1]})


@pytest.mark.parametrize("bipartite", [None, True])
def test_the_names_of_an_index_keep_two_kinds_apart(bipartite):
    films = RATINGS.groupby("userId")["movieId"]
    crossed = pd.crosstab(RATINGS["userId"], RATINGS["movieId"])
    expected = train_graph(RATINGS, **BRIEF)
    assert {"userId:1", "movieId:1"} < set(expected.labels)
    for data in [
        films.apply(list),
        films.apply(set),
        films.unique(),
        crossed,
        crossed.reset_index(),
    ]:
        assert_same(train_graph(data, bipartite=bipartite, **BRIEF), expected)
    rated = RATINGS.assign(weight=[5, 3, 4, 1, 2, 5])
    pivot = rated.pivot(index="userId", columns="movieId", values="weight")
    for data in [pivot, pivot.stack(), pivot.fillna(0).stack()]:
        assert_same(train_graph(data, bipartite=bipartite, **BRIEF), train_graph(rated, **BRIEF))


def test_a_pivot_of_two_kinds_can_be_read_as_one():
    crossed = pd.crosstab(RATINGS["userId"], RATINGS["movieId"])
    assert train_graph(crossed, bipartite=False, **BRIEF).labels == ["1", "2", "3"]


def test_lists_are_no_items():
    films = RATINGS.groupby("userId")["movieId"]
    grouped = pl.DataFrame(RATINGS.to_dict("list")).group_by("userId").agg("movieId")
    lists = [films.apply(list), films.apply(set), films.unique()]
    for frame in [grouped, grouped.to_arrow(), *(series.reset_index() for series in lists)]:
        for options in [{}, {"bipartite": True}, {"source": "movieId", "target": "userId"}]:
            with pytest.raises(ValueError, match=r"list.*explode"):
                train_graph(frame, **options, **BRIEF)
    tagged = FRAME.assign(tags=[["a"]] * len(FRAME))[["tags", *FRAME]]
    assert_same(train_graph(tagged, **BRIEF), train_graph(EDGES, **BRIEF))
    grid = nx.to_pandas_edgelist(nx.grid_2d_graph(2, 2))
    assert "(0, 1)" in train_graph(grid, **BRIEF).labels


def test_options_choose_among_the_levels():
    frame = PLAIN.assign(shop="s").set_index(["shop", "x", "y"])
    for data in [frame, frame["km"]]:
        model = train_graph(data, source="x", target="y", weight_column="km", **BRIEF)
        assert_same(model, train_graph(EDGES, **BRIEF))


@pytest.mark.parametrize(
    "pairs",
    [
        SQUARE.stack(),
        SQUARE.where(np.tri(4, k=-1, dtype=bool)).stack(),
        SQUARE.where(np.tri(4, k=-1, dtype=bool)).stack().dropna(),
        SQUARE.stack().to_frame("apart"),
        SQUARE.astype("Float64").where(np.tri(4, dtype=bool)),
        SQUARE.astype(object),
        pd.DataFrame(DISTANCES, NAMES).astype(object),
        pd.DataFrame(np.triu(DISTANCES), columns=NAMES),
        pl.DataFrame(DISTANCES, NAMES),
        pl.DataFrame({"name": NAMES, **SQUARE.to_dict("list")}),
        pl.DataFrame(PAIRS, ["u", "v", "distance"], orient="row"),
    ],
)
def test_distances(pairs):
    assert_same(train_pairs(pairs, **BRIEF), train_pairs(PAIRS, **BRIEF))


CELLS = pd.DataFrame({"tag": TAGS, "name": LABELS, "year": 2020, "embedding": list(ROWS)})
POLARS_CELLS = pl.DataFrame({"tag": TAGS, "name": LABELS, "embedding": ROWS})
WIDE = pd.DataFrame(ROWS).add_prefix("x").assign(name=LABELS)


@pytest.mark.parametrize(
    "vectors",
    [
        CELLS,
        CELLS.assign(embedding=ROWS.tolist(), words=[["a", "b"]] * 12),
        CELLS.set_index("name"),
        CELLS.set_index("name")["embedding"],
        pd.read_csv(io.StringIO(CELLS.assign(embedding=ROWS.tolist()).to_csv(index=False))),
        CELLS.assign(embedding=pd.array(ROWS.tolist(), pd.ArrowDtype(pa.list_(pa.float32())))),
        POLARS_CELLS,
        POLARS_CELLS.lazy().cast({"embedding": pl.List(pl.Float64)}),
        pa.Table.from_pandas(CELLS),
        WIDE.assign(shop_id=range(12)).groupby("name", sort=False).first(),
        WIDE.convert_dtypes(),
        WIDE.set_index("name").stack(),
        pl.DataFrame(WIDE.to_dict("list")),
        pa.Table.from_pandas(WIDE),
    ],
)
def test_vectors(vectors):
    expected = train_vectors(ROWS, LABELS, **BRIEF)
    assert_same(train_vectors(vectors, **BRIEF), expected)
    assert_array_equal(expected.place(vectors), expected.place(ROWS))
    assert wasserbed.eval.neighbors(expected, vectors) == wasserbed.eval.neighbors(
        expected, ROWS, LABELS
    )


def test_rows_without_names_are_numbered_on():
    model = train_vectors(POLARS_CELLS["embedding"][:8], **BRIEF)
    larger = wasserbed.add_vectors(model, pl.DataFrame(ROWS[8:]))
    assert larger.labels == list(map(str, range(12)))


def test_placed_rows_may_have_the_same_name():
    model = train_vectors(ROWS, **BRIEF)
    for frame in [pd.DataFrame(ROWS, TAGS), pd.DataFrame(ROWS).assign(tag=TAGS)]:
        assert_array_equal(model.place(frame), model.place(ROWS))


def test_a_transformer_takes_a_column_of_vectors():
    expected = wasserbed.sklearn.CloudEmbedding(**BRIEF).fit_transform(ROWS)
    for rows in [CELLS["embedding"], CELLS[["embedding"]], POLARS_CELLS, pl.LazyFrame(ROWS)]:
        assert_array_equal(wasserbed.sklearn.CloudEmbedding(**BRIEF).fit_transform(rows), expected)


def test_a_column_of_points_is_a_cloud():
    expected = wasserbed.transport(ROWS, ROWS[:3]).distance
    for cloud in [CELLS["embedding"], pl.Series(list(ROWS)), pl.LazyFrame(ROWS)]:
        assert wasserbed.transport(cloud, ROWS[:3]).distance == expected


def test_text(sentences):
    lines = [" ".join(sentence) for sentence in sentences]
    expected = train_words(lines, **BRIEF)
    for corpus in [pl.Series(lines), pl.Series(sentences), pa.chunked_array([lines])]:
        assert_same(train_words(corpus, **BRIEF), expected)


@pytest.mark.parametrize("library", [pd.DataFrame, pl.DataFrame, pl.LazyFrame, pa.table])
def test_a_text_column(library):
    frame = library({"file": ["a.txt", None, "b.txt"], "tokens": [["a", "b"], ["c"], None]})
    assert list(passages(frame, "file")) == ["a.txt", "", "b.txt"]
    assert list(passages(frame, "tokens")) == [["a", "b"], ["c"], ""]
    with pytest.raises(ValueError, match=r"text_column.*'file', 'tokens'.*'body'"):
        list(passages(frame, "body"))
    with pytest.raises(ValueError, match="text_column is for files"):
        list(passages(["a b"], "file"))


def test_word_pairs():
    model = train_pairs(PAIRS, **BRIEF)
    frame = pd.DataFrame(PAIRS, columns=["a", "b", "score"])
    expected = wasserbed.eval.similarity(model, PAIRS)
    grouped = frame.groupby(["a", "b"], sort=False)["score"]
    for pairs in [frame, grouped.mean(), grouped.agg(["mean"]), pl.from_pandas(frame)]:
        assert wasserbed.eval.similarity(model, pairs) == expected
    several = grouped.agg(["size", "mean", "count"])
    assert wasserbed.eval.similarity(model, several, weight_column="mean") == expected
    assert wasserbed.eval.similarity(model, several) == expected
    with pytest.raises(ValueError, match="two words and a score"):
        wasserbed.eval.similarity(model, [("a", "b")])


def test_pictures_join_any_frame():
    model = train_vectors(CELLS)
    svg = model.plot(data={"name": LABELS, "tag": TAGS}, color="tag").svg()
    for data in [CELLS, POLARS_CELLS, POLARS_CELLS.lazy(), CELLS.groupby("name")["tag"].first()]:
        assert model.plot(data=data, color="tag").svg() == svg
    long = CELLS.assign(embedding=list(np.tile(ROWS, 2)))
    pages = [model.explore(data=data, show="*").html() for data in [long, CELLS.iloc[:, :3]]]
    assert pages[0] == pages[1]
    numbered = train_vectors(ROWS)
    assert ">odd<" in numbered.plot(data=pl.Series("tag", TAGS), color="tag").svg()


def test_rows_with_several_levels_are_joined_by_all():
    levels = CELLS.set_index(["tag", "name"])
    assert ">odd<" in train_vectors(levels).plot(data=levels, color="tag").svg()


@pytest.mark.parametrize(
    ("train", "data", "message"),
    [
        (train_graph, PLAIN.pivot(index="x", columns="y", values="km").iloc[:3], "bipartite=True"),
        (train_graph, pd.crosstab(CELLS["name"], CELLS["tag"]), "bipartite=True"),
        (train_graph, PLAIN.groupby("x").size(), "two levels"),
        (train_graph, PLAIN.groupby("x").size().to_frame("n"), "two levels"),
        (train_pairs, PLAIN[:3].groupby("x").size(), "two levels"),
        (train_graph, PLAIN.set_axis([5, 7, 9, 11, 13]).rename_axis("road"), "source="),
        (train_graph, PLAIN.groupby("x").agg(list), "explode"),
        (train_graph, pd.Series({"a": ["b", "c"], "b": ["c", "d"]}), "to_dict"),
        (train_graph, SQUARE[1:], "square"),
        (train_graph, pd.crosstab(CELLS["name"], CELLS["tag"]).reset_index(), "bipartite=True"),
        (train_pairs, pd.DataFrame(np.where(np.tri(4), np.nan, DISTANCES)), "0 on the diagonal"),
        (train_graph, pl.DataFrame({"from": [1, 2], "to": [2, None]}), "line 3"),
        (train_graph, pl.DataFrame(COLUMNS).clear(), "no |empty"),
        (train_vectors, CELLS.assign(vector=list(ROWS)), "may be in"),
        (train_vectors, pd.Series([[1, 2], None, [3, 4]]), "line 3"),
        (train_vectors, pl.Series([[1.0, 2.0], None, [3.0, 4.0]]), "line 3"),
        (train_vectors, pl.Series([[1.0, 2.0], [3.0], [3.0, 4.0]]), "line 3.* 1 number "),
        (train_vectors, pl.Series([[1.0, None], [3.0, 4.0]]), "missing in 1 row"),
        (train_vectors, pl.DataFrame({"a": [1, None], "b": [3, 4]}), "missing in 1 row"),
        (train_vectors, WIDE.set_index("name").stack()[1:], "missing in 1 row"),
        (train_words, POLARS_CELLS, "text_column"),
    ],
)
def test_bad_input(train, data, message):
    with pytest.raises(ValueError, match=message):
        train(data, **BRIEF)


def test_polars_needs_neither_pandas_nor_pyarrow():
    code = """
import sys
sys.modules["pandas"] = sys.modules["pyarrow"] = None
import polars as pl, wasserbed
frame = pl.DataFrame({"from": ["a", "b"], "to": ["b", "c"], "at": [[1.0, 0.0], [0.0, 1.0]]})
assert wasserbed.train_graph(frame, epochs=1).labels == ["a", "b", "c"]
model = wasserbed.train_vectors(frame.lazy(), epochs=1)
assert model.labels == ["a", "b"] and ">c<" in model.plot(data=frame, color="to").svg()
"""
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("name", ["id", "product_id", "movieId"])
def test_a_frame_s_id_column_holds_its_labels(name):
    frame = pd.DataFrame({name: [70, 80, 90], "valid": [1, 0, 1], "size": [0.5, 1.5, -2.0]})
    model = train_vectors(frame, **BRIEF)
    plain = train_vectors(frame[["valid", "size"]].to_numpy(), standardize=True, **BRIEF)
    assert model.labels == ["70", "80", "90"]
    assert_array_equal(model.points, plain.points)
