"""Each item gets its own row of a table, or the table is refused; and only named columns appear."""

import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import wasserbed

SIZE = 60
RANDOM = np.random.default_rng(0)
PEOPLE = pd.DataFrame(
    {
        "own": [f"row{at}" for at in range(SIZE)],
        "team": np.repeat(["red", "green", "blue"], SIZE // 3),
        "cluster": np.repeat([0, 1, 2], SIZE // 3),
        "age": RANDOM.permutation(SIZE),
        "pay": np.where(np.arange(SIZE) % 7 == 3, np.nan, RANDOM.random(SIZE).round(3)),
        "notes": np.repeat(["has chronic migraine", "takes daily insulin", "wears a stent"], 20),
    }
)
VECTORS = RANDOM.normal(size=(SIZE, 5)) + 8 * np.eye(5)[PEOPLE["cluster"]]
CHANGES = {
    "sorted": PEOPLE.sort_values("age"),
    "sampled": PEOPLE.sample(40, random_state=0),
    "dropped": PEOPLE.dropna(),
}
BOTH_REMEDIES = r"labels with source.* order.*source=.none"


def mapped(rows=slice(None), labels=None):
    return wasserbed.train_vectors(VECTORS[rows], labels=labels, points=1, epochs=1)


def owners(model, data, **options):
    return model.to_frame(data=data, **options)["own"].tolist()


@pytest.fixture(scope="module")
def numbered():
    return mapped()


def test_numbered_rows_are_joined_by_order_in_every_holder(numbered, tmp_path):
    PEOPLE.to_csv(tmp_path / "indexed.csv")
    PEOPLE.to_csv(tmp_path / "plain.tsv", sep="\t", index=False)
    PEOPLE.set_axis(range(1, SIZE + 1)).to_parquet(tmp_path / "from-1.parquet")
    holders = [PEOPLE, pl.from_pandas(PEOPLE), pa.table(PEOPLE), PEOPLE.to_dict("list")]
    for data in [*holders, PEOPLE.assign(id=range(1, SIZE + 1)), *tmp_path.iterdir()]:
        joined = numbered.to_frame(data=data)[list(PEOPLE)]
        pd.testing.assert_frame_equal(joined, PEOPLE, check_dtype=False)


@pytest.mark.parametrize("change", CHANGES)
def test_a_frame_that_changed_after_training_is_refused(numbered, change, tmp_path):
    frame = CHANGES[change]
    frame.to_csv(tmp_path / "saved.csv")
    frame.to_parquet(tmp_path / "saved.parquet")
    for data in [
        frame,
        frame.reset_index(),
        pd.read_csv(tmp_path / "saved.csv"),
        *tmp_path.iterdir(),
    ]:
        with pytest.raises(ValueError, match=BOTH_REMEDIES):
            numbered.plot(data=data, color="team")
    joined = numbered.to_frame(data=frame, source="index").dropna(subset="own")
    assert joined["own"].tolist() == [f"row{at}" for at in sorted(frame.index)]


@pytest.mark.parametrize("change", CHANGES)
def test_a_frame_that_changed_before_training_gives_each_item_its_own_row(change):
    frame = CHANGES[change]
    model, own = mapped(frame.index), frame["own"].tolist()
    assert owners(model, frame.reset_index(drop=True)) == owners(model, frame, source="none") == own
    if change == "dropped":
        assert owners(model, frame) == own
    else:
        with pytest.raises(ValueError, match=BOTH_REMEDIES):
            owners(model, frame)
    by_index = mapped(frame.index, labels=frame.index)
    assert owners(by_index, frame) == owners(by_index, frame.sort_values("pay")) == own
    with pytest.raises(ValueError, match=BOTH_REMEDIES):
        owners(by_index, frame.reset_index(drop=True))


def test_an_empty_row_keeps_its_place(numbered):
    own = [None if at % 9 == 0 else f"row{at}" for at in range(SIZE)]
    for data in [{"own": own}, pl.Series("own", own), pd.Series(own, name="own")]:
        assert [it if isinstance(it, str) else None for it in owners(numbered, data)] == own


def test_nodes_have_names_and_the_rows_of_a_matrix_have_none():
    graph, own = nx.cycle_graph(SIZE), PEOPLE["own"].tolist()
    nodes, rows = (
        wasserbed.train_graph(it, fit="map", points=1, epochs=1)
        for it in [graph, nx.to_scipy_sparse_array(graph)]
    )
    keyless = pl.from_pandas(PEOPLE)
    from_1 = keyless.with_row_index("id", offset=1)
    assert owners(nodes, CHANGES["sorted"]) == owners(rows, keyless) == owners(rows, from_1) == own
    for model, data in [(nodes, keyless), (nodes, from_1), (rows, CHANGES["sorted"])]:
        with pytest.raises(ValueError, match=BOTH_REMEDIES):
            owners(model, data)


def test_only_named_columns_appear(numbered, caplog):
    def shown(**options):
        page = numbered.explore(data=PEOPLE, **options).html()
        return page + numbered.plot(data=PEOPLE, **options).svg()

    for options in [{}, {"color": "team"}, {"label": "own", "show": ["team", "age"]}]:
        text = shown(**options) + caplog.text
        assert not any(word in text for word in ["migraine", "insulin", '"notes"', '"pay"'])
    assert ">green<" in shown(color="team")
    for show in ["*", "notes", ["own", 6]]:
        assert "takes daily insulin" in shown(color="team", show=show)


@pytest.mark.parametrize(
    ("cells", "ends"),
    [
        (pd.date_range("2024-01-01", periods=40), ["2024-01-01", "2024-02-09"]),
        (
            pd.date_range("2024-01-01", periods=40).strftime("%m/%d/%Y"),
            ["2024-01-01", "2024-02-09"],
        ),
        ([f"${100 * at:,}" for at in range(40)], ["$0", "$3,900"]),
        ([f"{at / 2}%" for at in range(40)], ["0.0%", "19.5%"]),
    ],
)
def test_dates_prices_and_percentages_get_a_scale(cells, ends):
    svg = mapped(slice(40)).plot(data={"it": cells}, color="it").svg()
    assert all(f">{end}<" in svg for end in ends)
    assert svg.count("crispEdges") >= 48


def test_an_export_takes_the_table_and_guards_its_text(numbered, tmp_path):
    data = PEOPLE.assign(x=1.5, code="007", **{"=name": "=1+1"})
    numbered.export(tmp_path / "all.parquet", data=data)
    table = pd.read_parquet(tmp_path / "all.parquet")
    assert list(table) == list(numbered.to_frame(data=data))
    pd.testing.assert_frame_equal(table[list(PEOPLE)], PEOPLE, check_dtype=False)
    assert table.iloc[0, -3:].to_dict() == {"x_data": 1.5, "code": "007", "=name": "=1+1"}
    numbered.export(tmp_path / "some.csv", data=data, show=["own", "=name"])
    header, first, *_ = (tmp_path / "some.csv").read_text().splitlines()
    assert header.endswith("finest_region_id,own,'=name")
    assert first.endswith(",row0,'=1+1")
    with pytest.raises(ValueError, match="data cannot go in a NumPy archive"):
        numbered.export(tmp_path / "all.npz", data=data)


def test_one_long_label_does_not_widen_all_others(tmp_path, caplog):
    labels = [*map(str, range(50_000)), "é" * 10_000, "é" * 10_001]
    wasserbed.Model(np.zeros((len(labels), 1, 1)), labels).export(tmp_path / "model.npz")
    with np.load(tmp_path / "model.npz") as saved:
        assert saved["labels"].nbytes < 25e6
        assert saved["labels"][:-2].tolist() == labels[:-2]
        assert saved["labels"][-1] != saved["labels"][-2]
        assert saved["label_bytes"][saved["label_offsets"][-2] :].tobytes().decode() == labels[-1]
    assert "labels cut to 100 letters" in caplog.text


@pytest.mark.filterwarnings("ignore::wasserbed.DataWarning")
def test_an_index_is_never_joined_to_labels_that_came_from_a_column(blobs):
    frame = pd.DataFrame(blobs[0]).add_prefix("emb_").assign(id=range(1, 91), own=np.r_[1:91] + 0.5)
    model = wasserbed.train_vectors(frame, epochs=1)
    for part in (frame.sample(40, random_state=0), frame[5:]):
        rows = model.to_frame(data=part[["id", "own"]]).dropna(subset="own")
        assert len(rows) >= len(part)
        assert (rows["own"].astype(float) == rows["item"].astype(int) + 0.5).all()
        with pytest.raises(ValueError, match="by order"):
            model.to_frame(data=part[["own"]])


def test_a_cell_that_equals_its_columns_name_is_kept(numbered):
    cells = ["c", "d"] * 30
    assert numbered.to_frame(data={"c": cells}).drop_duplicates("item").c.tolist() == cells
