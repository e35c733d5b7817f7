"""Inputs that could be taken for something else without a word."""

import numpy as np
import pandas as pd
import pytest
import torch

import wasserbed

QUICK = {"points": 2, "epochs": 1}


@pytest.mark.parametrize("name", ["id", "product_id", "movieId"])
def test_a_frame_s_id_column_holds_its_labels(name):
    frame = pd.DataFrame({name: [70, 80, 90], "valid": [1, 0, 1], "size": [0.5, 1.5, -2.0]})
    model = wasserbed.train_vectors(frame, **QUICK)
    plain = wasserbed.train_vectors(frame[["valid", "size"]].to_numpy(), **QUICK)
    assert model.labels == ["70", "80", "90"]
    np.testing.assert_array_equal(model.points, plain.points)


def test_file_names_are_never_learned_as_text(tmp_path):
    path = tmp_path / "part.txt"
    path.write_text("red fish blue fish")
    model = wasserbed.train_words(iter([str(path)]), min_count=1, **QUICK)
    assert sorted(model.labels) == ["blue", "fish", "red"]
    with pytest.raises(FileNotFoundError):
        wasserbed.train_words(["no-such-1.txt", "no-such-2.txt"], min_count=1, **QUICK)


def test_a_bad_byte_separates_words():
    model = wasserbed.train_words([b"red fish\xffblue fish"], min_count=1, **QUICK)
    assert sorted(model.labels) == ["blue", "fish", "red"]


def test_sorting_the_labels_changes_no_answer():
    model = wasserbed.train_graph([(node, node + 1) for node in range(5)], epochs=20)
    before = model.most_similar([0, 1])
    model.labels.sort(reverse=True)
    assert model.most_similar([0, 1]) == before


def test_bfloat16_is_converted():
    x, y = torch.tensor([[[0.0, 0.0]], [[3.0, 4.0]]], dtype=torch.bfloat16)
    assert wasserbed.transport(x, y).distance == pytest.approx(5)
