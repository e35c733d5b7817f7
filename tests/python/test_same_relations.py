"""A table gives the same graph, or the same refusal, in a file and in each library."""

import random
import re

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import wasserbed
from wasserbed import train_graph, train_pairs

ENDS = [
    ("source", "target"),
    ("userId", "movieId"),
    ("Employee", "Manager"),
    ("taster", "wine"),
    ("x", "y"),
]
WEIGHTS = ["weight", "count", "distance", "similarity", "km", "foo"]
WORDS = ["ann", "Köln", "Ko\u0308ln", "New York", "a, b", "C#", "NA", "007", "東京", 'say "x"']


def forms(frame, folder):
    """The table in each holder. Polars has no index, so that is a column, as it is in CSV."""
    has_index = not frame.index.equals(pd.RangeIndex(len(frame))) or frame.index.name is not None
    frame.to_csv(folder / "table.csv", index=has_index)
    frame.to_parquet(folder / "table.parquet")
    flat = frame.reset_index(names=[it or "" for it in frame.index.names]) if has_index else frame
    return {
        "csv": folder / "table.csv",
        "parquet": folder / "table.parquet",
        "pandas": frame,
        "polars": pl.DataFrame({name: flat[name].tolist() for name in flat}, nan_to_null=True),
        "pyarrow": pa.Table.from_pandas(frame),
    }


def outcome(train, data, options):
    """The labels and the points after a step, or what was refused without where that is."""
    try:
        model = train(data, points=1, dim=2, epochs=1, threads=1, quiet=True, **options)
    except ValueError as error:
        return re.sub(
            r"^(the DataFrame, as CSV|\S*table\.\w+)(, (line|row) \d+)?: ", "", str(error)
        )
    return model.labels, model.points.tolist(), model.info()["scale"]


def same_outcome(train, frame, options, folder):
    # Only CSV does not say that it has a header.
    options = {**options, "header": True}
    found = {name: outcome(train, data, options) for name, data in forms(frame, folder).items()}
    assert found == dict.fromkeys(found, found["csv"]), (frame, options)
    return found["csv"]


def edge_list(draw):
    rows, names = draw.randint(6, 30), draw.choice(ENDS)
    items = draw.choice([WORDS, range(12), range(10**17, 10**17 + 12)])
    columns = {name: draw.choices(items, k=rows) for name in names}
    if draw.random() < 0.7:
        numbers = draw.choice([[1, 2, 30], [0.25, 1.5, 7.0], [0.5, 2.5, 3.5, 4.5, 5.5, np.nan]])
        columns[draw.choice(WEIGHTS)] = draw.choices(numbers, k=rows)
    unused = {"note": ["fine", "to check"], "year": [1999, 2024], "price": [0.5, 9.75]}
    for name in draw.sample(sorted(unused), draw.randint(0, 2)):
        columns[name] = draw.choices(unused[name], k=rows)
    frame = pd.DataFrame(columns)
    if names[0] == "source":
        frame = frame[draw.sample(list(frame), frame.shape[1])]
    shuffled = frame.sample(frac=1, random_state=draw.randrange(99))
    return draw.choice([frame, shuffled, frame[1:], frame.set_index(list(names))])


def matrix(draw):
    size = draw.randint(4, 7)
    cells = np.triu(np.reshape(draw.choices([0, 1, 2, 3.5], k=size * size), (size, size)), 1)
    gaps = np.where(np.tri(size, k=-1), np.nan, cells)
    cells = draw.choice([cells, cells + cells.T, cells + 2 * cells.T, gaps, cells + cells.T > 0])
    labels = draw.choice([WORDS[2 : 2 + size], [str(10 * at) for at in range(size)]])
    frame = pd.DataFrame(cells, labels, labels)
    return draw.choice(
        [
            frame,
            frame[::-1],
            frame[1:],
            frame.reset_index(drop=True),
            frame.reset_index(names="city"),
            frame.assign(notes="by road"),
        ]
    )


@pytest.mark.filterwarnings("ignore::wasserbed.DataWarning")
@pytest.mark.parametrize("make", [edge_list, matrix])
def test_every_form_of_a_table_is_read_alike(make, tmp_path):
    draw, refused = random.Random(0), 0
    for _ in range(80):
        train = draw.choice([train_graph, train_pairs])
        options = draw.choice([{}, {}, {"bipartite": True}, {"directed": True}])
        refused += isinstance(same_outcome(train, make(draw), options, tmp_path), str)
    assert 0 < refused < 50


def test_word_pairs_are_read_alike(tmp_path):
    model = wasserbed.Model(np.arange(4.0).reshape(4, 1, 1) ** 2, list("abcd"))
    rows = [("a", "b", 9), ("a", "c", 5), ("b", "d", 2), ("d", "a", 1)]
    frame = pd.DataFrame(rows, columns=["word1", "word2", "similarity"])
    expected = wasserbed.eval.similarity(model, rows)
    assert expected["spearman"] == pytest.approx(1)
    for table in [frame, frame[::-1], frame.assign(raters=[3, 1, 4, 1]).iloc[:, ::-1]]:
        for data in forms(table, tmp_path).values():
            assert wasserbed.eval.similarity(model, data) == pytest.approx(expected)


class Stream:
    """Has only Arrow's interface, as a database's result may."""

    def __init__(self, table):
        self.__arrow_c_stream__ = table.__arrow_c_stream__


def test_an_unused_column_may_have_any_type():
    columns = {"from": ["a", "b", "c"], "to": ["b", "c", "d"], "km": [1.5, 2.0, 4.0]}
    tagged = pa.table({**columns, "tag": pa.array([bytes(16)] * 3, pa.uuid())})
    objects = pl.DataFrame(columns).with_columns(tag=pl.Series([object()] * 3, dtype=pl.Object))
    expected = outcome(train_graph, list(zip(*columns.values(), strict=True)), {})
    with pytest.warns(wasserbed.DataWarning, match='"tag" was not used'):
        found = [
            outcome(train_graph, it, {}) for it in (pl.from_arrow(tagged), objects, Stream(tagged))
        ]
    assert found == [expected] * 3
