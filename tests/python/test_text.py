"""Corpora as people have them, and tables that other libraries read back."""

import numpy as np
import pandas as pd
import pytest

import wasserbed

QUICK = {"points": 2, "epochs": 2, "quiet": True}
LABELS = ["=cmd()", "+1", "#rust", "a,b", "हिंदी"]


def labels_of(corpus, **options):
    return sorted(wasserbed.train_words(corpus, **QUICK, **options).labels)


def test_split_chinese_stays_split():
    assert labels_of(["北京 音乐", "北京 大学"] * 6) == ["北京", "大学", "音乐"]


def test_tokens_are_kept_whole_in_training_and_in_adding():
    model = wasserbed.train_words(["Whole milk, SKU-1"] * 6, tokens="commas", **QUICK)
    grown = wasserbed.add_words(model, ["SKU-1, rye bread"] * 6, epochs=2)
    assert sorted(grown.labels) == ["rye bread", "sku-1", "whole milk"]
    with pytest.raises(ValueError, match="tokens must be one of words, spaces, commas"):
        labels_of(["a b"], tokens="tabs")


@pytest.mark.parametrize("ending", ["csv", "jsonl.gz", "parquet", None])
def test_a_column_of_text_or_of_tokens(tmp_path, ending):
    frame = pd.DataFrame(
        {
            "who": ["ann lee"] * 12,
            "said": ['café, "tea"\nred', None] * 6,
            "bought": [["whole milk", "SKU-1"], []] * 6,
        }
    )
    corpus = tmp_path / f"rows.{ending}" if ending else frame
    if ending == "csv":
        frame.to_csv(corpus)
    elif ending == "parquet":
        frame.to_parquet(corpus)
    elif ending:
        frame.to_json(corpus, orient="records", lines=True)
    assert labels_of(corpus, text_column="said") == ["café", "red", "tea"]
    assert labels_of(corpus, text_column="bought") == ["sku-1", "whole milk"]
    with pytest.raises(ValueError, match=r"text_column.*bought"):
        labels_of(corpus, text_column="text")


def test_text_itself_has_no_column():
    with pytest.raises(ValueError, match="text_column is for files"):
        labels_of(["a b"] * 6, text_column="text")


def test_parquet_holds_labels_and_points_exactly(tmp_path):
    points = np.random.default_rng(0).normal(size=(5, 2, 3)).astype(np.float32)
    model = wasserbed.Model(points, LABELS)
    model.export(tmp_path / "a.parquet")
    frame = pd.read_parquet(tmp_path / "a.parquet").set_index("item")
    assert list(frame.index) == LABELS
    np.testing.assert_array_equal(frame.to_numpy(), points.reshape(5, 6))
    assert "point" in model.to_frame()


def test_a_map_exports_its_places(tmp_path, blobs):
    model = wasserbed.train_vectors(blobs[0], points=4, epochs=5)
    places = model.to_frame()
    assert " ".join(places) == (
        "item x y share region evidence novelty overflow region_id finest_region_id"
    )
    np.testing.assert_allclose(places.groupby("item").share.sum(), 1)
    model.export(tmp_path / "a.parquet")
    pd.testing.assert_frame_equal(
        pd.read_parquet(tmp_path / "a.parquet"), places, check_dtype=False
    )
    model.export(tmp_path / "a.csv")
    table = pd.read_csv(tmp_path / "a.csv", dtype={"item": str}, keep_default_na=False)
    pd.testing.assert_frame_equal(table, places, check_dtype=False)
    model.export(tmp_path / "a.csv", rows="items")
    assert pd.read_csv(tmp_path / "a.csv").shape == (90, 9)


def test_file_names_are_never_learned_as_text(tmp_path):
    path = tmp_path / "part.txt"
    path.write_text("red fish blue fish")
    model = wasserbed.train_words(iter([str(path)]), min_count=1, **QUICK)
    assert sorted(model.labels) == ["blue", "fish", "red"]
    with pytest.raises(FileNotFoundError):
        wasserbed.train_words(["no-such-1.txt", "no-such-2.txt"], min_count=1, **QUICK)


def test_a_bad_byte_separates_words():
    with pytest.warns(wasserbed.DataWarning, match="not UTF-8"):
        model = wasserbed.train_words([b"red fish\xffblue fish"], min_count=1, **QUICK)
    assert sorted(model.labels) == ["blue", "fish", "red"]
