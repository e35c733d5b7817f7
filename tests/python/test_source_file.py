"""The vectors or edges of a model are in a second file."""

import pickle
import shutil

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import wasserbed


@pytest.fixture(scope="module")
def mapped(blobs):
    return wasserbed.train_vectors(blobs[0], epochs=2)


@pytest.mark.parametrize("mmap", [False, True])
def test_a_loaded_model_keeps_its_source_when_the_files_go(
    mapped, model, blobs, tmp_path, monkeypatch, mmap
):
    (tmp_path / "in").mkdir()
    monkeypatch.chdir(tmp_path / "in")
    mapped.save("map.safetensors")
    loaded = wasserbed.load("map.safetensors", mmap=mmap)
    monkeypatch.chdir(tmp_path)
    if not mmap:
        model.save("other.safetensors")
        shutil.copy("other.source.safetensors", "in/map.source.safetensors")
    shutil.rmtree("in")
    loaded.save("copy")
    for twin in [loaded, wasserbed.load("copy"), pickle.loads(pickle.dumps(loaded))]:
        assert twin.info()["source"] == {"holds": ["vectors"], "missing": None}
        assert_array_equal(twin.place(blobs[0][:2]), mapped.place(blobs[0][:2]))


def test_the_model_alone_says_what_is_missing(mapped, blobs, tmp_path):
    mapped.save(tmp_path / "map.safetensors")
    (tmp_path / "map.source.safetensors").unlink()
    alone = wasserbed.load(tmp_path / "map.safetensors")
    assert alone.info()["holds"] == ["clouds", "labels", "places", "regions"]
    assert alone.neighbors(0) == mapped.neighbors(0)
    for twin in [alone, pickle.loads(pickle.dumps(alone))]:
        with pytest.raises(ValueError, match=r"vectors .* source file"):
            twin.place(blobs[0][:1])


def test_links_are_scored_without_known_edges(model, karate):
    held_out = [(0, 9), (1, 33)]
    assert wasserbed.eval.links(model, held_out) == wasserbed.eval.links(model, held_out, karate)


def test_a_label_is_one_item_in_either_normal_form():
    spellings = ["Z\u00fcrich", "Zu\u0308rich"]
    for stored in spellings:
        model = wasserbed.Model(np.arange(2.0).reshape(2, 1, 1), ["Bern", stored])
        assert [model[typed].item() for typed in spellings] == [1, 1]
    with pytest.raises(ValueError, match="repeated"):
        wasserbed.Model(np.zeros((2, 1, 1)), spellings)
