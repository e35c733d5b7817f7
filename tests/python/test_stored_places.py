"""Python and the command line show the places that a map stores."""

import numpy as np
import pandas as pd
import pytest
from planted import write_map

import wasserbed


@pytest.fixture
def path(tmp_path):
    write_map(tmp_path / "map.safetensors")
    return tmp_path / "map.safetensors"


def test_meanings_have_evidence_and_overflow_is_none(path, cli):
    model, expected = wasserbed.load(path), [(0.5, 0.875), (0.375, 0.75)]
    assert [(it.share, it.evidence) for it in model.meanings("bank")] == expected
    bank, zero = cli("meanings", path, "bank", "zero")
    assert [(it["share"], it["evidence"]) for it in bank["meanings"]] == expected
    assert (bank["unplaced"], zero["unplaced"], zero["meanings"]) == (False, True, [])
    bank, zero = cli("meanings", path, "bank", "zero", "--context", "river1")
    assert ([it["index"] for it in bank["meanings"]], zero["unplaced"]) == ([1], True)
    assert [it.overflow for it in model.explain("bank", "cash").places[0]] == [False, False, True]
    places = cli("explain", path, "bank", "cash")["places"]
    assert [it["overflow"] for it in places[1]] == [False, True]


def test_an_unplaced_item_is_marked(path, cli):
    model = wasserbed.load(path)
    assert model.unplaced == ["zero"]
    assert model.info()["unplaced"] == cli("info", path)["unplaced"] == 1
    assert cli("neighbors", path, "--all")[-1] == {"item": "zero", "neighbors": []}
    with pytest.warns(wasserbed.DataWarning, match="unplaced"):
        assert model.meanings("zero") == []
    with pytest.warns(wasserbed.DataWarning, match="unplaced"):
        graph = model.neighbor_graph(200)
    assert graph[-1].nnz == graph[:, -1].nnz == 0
    assert "zero" not in dict(model.most_similar(["bank"], ["cash"], topn=200))
    with pytest.raises(ValueError, match="unplaced"):
        model.neighbors("zero")


@pytest.mark.parametrize(("ending", "read"), [("csv", pd.read_csv), ("parquet", pd.read_parquet)])
def test_a_frame_and_an_export_have_the_same_places(path, ending, read):
    model, table = wasserbed.load(path), path.with_suffix(f".{ending}")
    frame = model.to_frame()
    assert " ".join(frame) == (
        "item x y share region evidence novelty overflow region_id finest_region_id"
    )
    assert frame.item[frame.overflow].tolist() == ["bank", "cash"]
    assert frame.item[frame.x.isna()].tolist() == ["zero"]
    assert frame.item[frame.region == ""].tolist() == ["bank", "cash", "zero"]
    largest = frame.drop_duplicates("item")
    np.testing.assert_array_equal(largest[["x", "y"]], model.positions)
    np.testing.assert_array_equal(largest.novelty, model.novelty)
    np.testing.assert_allclose(model.novelty, np.linspace(0, 1, len(model)), atol=1e-6)
    model.export(table)
    pd.testing.assert_frame_equal(read(table).fillna({"region": ""}), frame, check_dtype=False)


def test_only_a_map_has_positions(model):
    with pytest.raises(ValueError, match="only a map"):
        _ = model.positions


def test_a_vector_that_is_like_nothing_is_novel(blobs):
    rows = blobs[0]
    model, new = wasserbed.train_vectors(rows, metric="euclidean"), [rows[0] + 0.1, rows[0] + 50]
    with pytest.warns(wasserbed.DataWarning):
        clouds, novelty = model.place(new, return_novelty=True)
    assert clouds.shape == (2, *model.points.shape[1:])
    assert novelty[0] < 0.5 < novelty[1] <= 1
    deep = wasserbed.train_vectors(rows, dim=3, epochs=1)
    with pytest.raises(ValueError, match="for maps"):
        deep.place(rows[:1], return_novelty=True)
