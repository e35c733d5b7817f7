"""Tables of vectors: the same in every holder, with the right metric, and with no row lost."""

import warnings

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import scipy.sparse
from sklearn.datasets import load_wine
from sklearn.neighbors import NearestNeighbors

import wasserbed

pytestmark = pytest.mark.filterwarnings("ignore::wasserbed.DataWarning")


def train(data, **options):
    return wasserbed.train_vectors(data, **{"epochs": 1, "points": 2, **options})


def settings(model):
    training = model.info()["training"]
    return training["metric"], training.get("standardize", False)


def random_table(random):
    """A frame with one vector, and with some of what people keep beside one."""
    rows, dim = int(random.integers(12, 30)), int(random.choice([2, 5, 17]))
    numbers = random.normal(size=(rows, dim)).round(3)
    columns = [
        {f"emb_{at}": numbers[:, at] for at in range(dim)},
        {name: numbers[:, at] for at, name in enumerate("abcdefghijklmnopq"[:dim])},
        {"embedding": numbers.tolist()},
    ][random.integers(3)]
    beside = {
        "name": [f"Zürich {row}" for row in range(rows)],
        "doc_id": random.permutation(rows) * 7 + 10**18,
        "label": random.integers(3, size=rows),
        "target": random.normal(size=rows).round(2),
        "n_tokens": random.integers(9, 900, size=rows),
        "kind": random.choice(["low", "high", None], rows),
        "day": pd.Timestamp("2024-02-29") + pd.to_timedelta(random.integers(3, size=rows), "D"),
    }
    columns |= {name: cells for name, cells in beside.items() if random.random() < 0.5}
    frame = pd.DataFrame(columns)[list(random.permutation(list(columns)))]
    return frame.sample(frac=1, random_state=0) if random.random() < 0.3 else frame, dim


@pytest.mark.parametrize("seed", range(30))
def test_a_table_gives_one_result_in_every_holder(seed, tmp_path):
    frame, dim = random_table(np.random.default_rng(seed))
    is_ordered = frame.index.is_monotonic_increasing
    frame.to_csv(tmp_path / "table.csv", index=not is_ordered)
    frame.to_parquet(tmp_path / "table.parquet")
    holders = [tmp_path / "table.csv", tmp_path / "table.parquet", pa.Table.from_pandas(frame)]
    holders.append(pl.read_parquet(tmp_path / "table.parquet"))
    if is_ordered:
        frame.to_json(tmp_path / "table.jsonl", orient="records", lines=True, date_format="iso")
        holders.append(tmp_path / "table.jsonl")
    expected = train(frame)
    assert f"{len(frame)} vectors of {dim} numbers" in expected.report["notes"][0]
    for holder in holders:
        model = train(holder)
        assert model.labels == expected.labels, holder
        assert model.info()["training"] == expected.info()["training"], holder
        assert np.array_equal(model.points, expected.points), holder


def test_the_metric_follows_what_the_numbers_are(tmp_path):
    rows = np.random.default_rng(0).normal(size=(20, 16))
    named = pd.DataFrame(rows[:, :2], columns=["latitude", "longitude"])
    (tmp_path / "words.txt").write_text("a 1 2\nb 3 1\nc 0 1\n")
    for data, options, expected in [
        (rows, {}, ("cosine", False)),
        (pd.DataFrame(rows).add_prefix("e"), {}, ("cosine", False)),
        (pd.Series(list(rows)), {}, ("cosine", False)),
        (scipy.sparse.csr_array(rows[:, :3]), {}, ("cosine", False)),
        (tmp_path / "words.txt", {}, ("cosine", False)),
        (rows[:, :15], {}, ("euclidean", False)),
        (rows[:, :15], {"standardize": True}, ("euclidean", True)),
        (named, {}, ("euclidean", True)),
        (named, {"standardize": False}, ("euclidean", False)),
        (named, {"metric": "euclidean"}, ("euclidean", False)),
        (named, {"init": train(named, metric="cosine")}, ("cosine", False)),
    ]:
        model = train(data, **options)
        assert settings(model) == expected
        assert any(f"the {expected[0]} metric" in note for note in model.report["notes"])


def test_wine_maps_by_its_classes_and_colours_its_own_map():
    wine = load_wine(as_frame=True).frame
    model = wasserbed.train_vectors(wine)
    near = NearestNeighbors(n_neighbors=10).fit(model.points.mean(axis=1)).kneighbors()[1]
    classes = wine["target"].to_numpy()
    assert (classes[near] == classes[:, None]).mean() >= 0.92
    assert wasserbed.eval.neighbors(model, wine)["recall"] > 0.5
    assert "target" in model.plot(data=wine, color="target").svg()


@pytest.mark.parametrize("holder", [np.array, pd.DataFrame, pl.DataFrame])
def test_times_a_second_apart_stay_apart(holder):
    times = 1.7e9 + np.arange(100.0)[:, None]
    model = wasserbed.train_vectors(holder(times))
    assert len(np.unique(model.points.reshape(100, -1), axis=0)) == 100
    assert model.neighbors(model.place(times[[40]] + 0.01)[0], n=1)[0][0] in ("39", "40", "41")
    assert not model.report["warnings"]


def test_new_rows_go_by_their_columns_names_and_units(blobs, tmp_path):
    rows, classes = blobs
    frame = pd.DataFrame(rows * [1, 1000, 0.01, 5, 5], columns=list("abcde"))
    wasserbed.train_vectors(frame[:60]).save(tmp_path / "map.safetensors")
    model, new = wasserbed.load(tmp_path / "map.safetensors"), frame[60:].reset_index(drop=True)
    clouds = model.place(new)
    assert np.array_equal(model.place(new[list("edcba")].assign(extra=np.arange(30.5, 60))), clouds)
    assert np.array_equal(model.place(new[list("edcba")].rename(columns=str.upper)), clouds)
    assert np.array_equal(model.place(new.to_numpy()), clouds)
    assert np.array_equal(model.place(new[3:4]), clouds[3:4])
    nearest = [int(model.neighbors(cloud, n=1)[0][0]) for cloud in clouds]
    assert (classes[nearest] == classes[60:]).mean() > 0.9
    with pytest.raises(ValueError, match='column "c", which these vectors lack'):
        model.place(new.rename(columns={"c": "z"}))


def test_no_added_row_is_lost_to_its_number_or_its_label(blobs, tmp_path, cli):
    rows, _ = blobs
    np.save(tmp_path / "new.npy", rows[30:])
    model = tmp_path / "map.safetensors"
    train(rows[:30]).save(model)
    assert cli("add", model, "vectors", tmp_path / "new.npy", "-o", model)["items"] == 90
    assert wasserbed.load(model).labels == [str(row) for row in range(90)]
    for metric in ("cosine", "euclidean"):
        named = train(rows[:3], labels=["Mercury", "Venus", "Mars"], metric=metric)
        with pytest.warns(wasserbed.DataWarning, match=r"Mercury \(2\)"):
            grown = wasserbed.add_vectors(named, rows[[5, 1]], ["Mercury", "Venus"])
        assert grown.labels == ["Mercury", "Venus", "Mars", "Mercury (2)"]


def test_missing_values_are_refused_or_filled_in(blobs):
    whole = pd.DataFrame(blobs[0].astype(float), columns=list("abcde"))
    gaps = whole.copy()
    gaps.loc[[4, 9], "c"] = np.nan
    with pytest.raises(ValueError, match=r'column "c" is empty or NaN.* 2 rows.*fill="mean"'):
        train(gaps)
    assert np.array_equal(train(gaps, fill="zero").points, train(gaps.fillna(0)).points)
    model = train(whole)
    filled = model.place(gaps[4:5], fill="mean")
    assert np.allclose(filled, model.place(gaps[4:5].fillna(whole.mean())), atol=0.5)
    assert len(train(gaps, fill="mean")) == 90


def test_columns_and_transpose_choose_as_indexing_does(blobs):
    frame = pd.DataFrame(blobs[0], columns=["pc1", "pc2", "age", "size", "target"])
    chosen = train(frame, columns=["pc*", "target"], metric="euclidean")
    assert np.array_equal(chosen.points, train(blobs[0][:, [0, 1, 4]]).points)
    assert wasserbed.eval.neighbors(chosen, frame) == wasserbed.eval.neighbors(
        chosen, blobs[0][:, [0, 1, 4]]
    )
    for holder in (np.array, scipy.sparse.csr_array, pd.DataFrame):
        turned = train(holder(blobs[0].T), transpose=True, metric="cosine")
        assert np.array_equal(turned.points, train(blobs[0], metric="cosine").points)


@pytest.mark.parametrize("layout", ["csr", "csc", "coo"])
def test_scipys_files_are_sparse_vectors(layout, blobs, tmp_path):
    matrix = scipy.sparse.csr_array(blobs[0] * (blobs[0] > 0.1))
    scipy.sparse.save_npz(tmp_path / "rows.npz", matrix.asformat(layout))
    assert np.array_equal(train(tmp_path / "rows.npz").points, train(matrix).points)


def test_ids_are_neither_invented_nor_merged(blobs, tmp_path):
    frame = pd.DataFrame(blobs[0][:20], columns=list("abcde"), index=range(100, 120))
    table = pa.Table.from_pandas(frame)
    assert train(table).labels[0] == "100"
    pq.write_table(table.slice(5), tmp_path / "rest.parquet")
    assert train(tmp_path / "rest.parquet").labels == [str(row) for row in range(15)]
    levels = frame.set_axis(pd.MultiIndex.from_product([["a", "b"], range(2010, 2020)]))
    assert train(levels).labels[0] == "('a', 2010)"
    assert np.array_equal(train(levels).points, train(frame).points)
    ids = [str(10**18 + row) for row in range(20)]
    decimal = pl.from_pandas(frame).with_columns(id=pl.Series(ids).cast(pl.Decimal(38, 0)))
    for holder in (decimal, decimal.to_arrow(), decimal.to_pandas()):
        assert train(holder).labels == ids


def test_an_unused_column_of_any_type_or_size_does_no_harm(blobs, tmp_path):
    frame = pl.DataFrame(blobs[0], schema=[f"e{at}" for at in range(5)])
    expected = train(frame).points
    uuids = pa.array([bytes([row] * 16) for row in range(90)], pa.uuid())
    for column in (
        pl.Series([object()] * 90, dtype=pl.Object),
        pl.from_arrow(uuids),
        pl.Series([1] * 90, dtype=pl.Int128),
        pl.Series([[{"a": 1}]] * 90),
        pl.Series(["a"] * 90, dtype=pl.Categorical),
        pl.Series([None] * 90),
    ):
        assert np.array_equal(train(frame.with_columns(other=column)).points, expected)
    large = frame.with_columns(other=pl.lit("x" * 1_000_000))
    large.write_parquet(tmp_path / "large.parquet")
    assert np.array_equal(train(tmp_path / "large.parquet").points, expected)


def test_a_vector_past_the_limit_is_refused_and_not_passed_over(tmp_path):
    lists = pa.FixedSizeListArray.from_arrays(np.ones(90 * 100_000), 100_000)
    table = pa.table({"price": np.arange(90) / 7, "embedding": lists})
    pq.write_table(table, tmp_path / "large.parquet", compression="zstd", use_dictionary=False)
    with pytest.raises(ValueError, match="500 times"):
        train(tmp_path / "large.parquet")


def test_an_empty_column_of_lists_changes_no_role():
    table = pa.table({"age": np.arange(30) * 7 % 61, "height": np.sin(np.arange(30))})
    with_tags = table.append_column("tags", pa.nulls(30, pa.list_(pa.string())))
    assert np.array_equal(train(with_tags).points, train(table).points)


def test_any_arrow_stream_is_a_table(blobs):
    table = pa.table({"name": [f"n{row}" for row in range(90)], "v": list(blobs[0])})
    stream = pa.RecordBatchReader.from_batches(table.schema, table.to_batches(7))
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert np.array_equal(train(stream).points, train(blobs[0]).points)
