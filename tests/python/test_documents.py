"""Maps of documents: passages, places, search and encoders."""

import json
import os
import re
import subprocess
import sys
import warnings
import zlib

import numpy as np
import pandas as pd
import pytest

import wasserbed

pytestmark = pytest.mark.filterwarnings("error")

TOPICS = ["fish", "star", "song", "code"]
MINILM = "sentence-transformers/all-MiniLM-L6-v2"


def text(random, topic, sentences=5):
    """Each topic has forty words, such as "fishab"."""
    words = [topic + first + second for first in "abcde" for second in "abcdefgh"]
    each = (f"The {' '.join(random.choice(words, 9))}." for _ in range(sentences))
    return " ".join(each)


def collection():
    random = np.random.default_rng(0)
    texts = {f"{topic} {number}": text(random, topic) for number in range(30) for topic in TOPICS}
    texts["mixed"] = " ".join(text(random, it, n) for it, n in [("fish", 24), ("code", 8)])
    texts["long"] = text(random, "star", 120)
    return texts


TEXTS = collection()


class Hashing:
    """An encoder that counts words, and the texts that it was given."""

    def __init__(self, salt=""):
        self.salt, self.seen = salt, []

    def encode(self, texts):
        self.seen += texts
        numbers = (
            [zlib.crc32((self.salt + it).encode()) % 256 for it in own.split()] for own in texts
        )
        return np.array([np.bincount(own, minlength=256) for own in numbers])


@pytest.fixture(scope="module")
def documents():
    return wasserbed.train_documents(TEXTS)


def topics_in(passages):
    return {topic for topic in TOPICS if any(topic in passage for passage in passages)}


def test_short_documents_are_near_those_of_their_topic(documents):
    assert documents.labels == list(TEXTS)
    for label in documents.labels[:40]:
        (place,) = documents.meanings(label)
        assert place.passages == [TEXTS[label]]
        assert label[:4] in documents.text(documents.neighbors(label, 1)[0][0])
    assert sorted(name[:4] for name in documents.regions().query("level == 0")["name"]) == sorted(
        TOPICS
    )


def test_a_long_document_has_a_place_for_each_topic_and_loses_nothing(documents):
    places = documents.meanings("mixed")
    assert [(it.share, topics_in(it.passages)) for it in places] == [
        (0.75, {"fish"}),
        (0.25, {"code"}),
    ]
    (place,) = documents.meanings("long")
    in_order = [passage for _, passage in sorted(zip(place.members, place.passages, strict=True))]
    assert " ".join(in_order) == TEXTS["long"] == documents.text("long")
    assert max(len(it.split()) for it in place.passages) <= 320


def test_long_texts_of_shuffled_words_have_one_place():
    random = np.random.default_rng(0)
    words = ["".join(random.choice(list("bcdfgklm"), 5)) for _ in range(2000)]
    shares = 1 / np.arange(10, 2010)
    texts = [" ".join(random.choice(words, 700, p=shares / shares.sum())) for _ in range(150)]
    model = wasserbed.train_documents(texts)
    assert len(model.member_map()) >= 450
    assert len(model.to_frame()) <= 150 + 7


def test_a_query_finds_documents_by_their_best_passage(documents):
    query = " ".join(TEXTS["song 7"].split()[:20])
    assert documents.search(query)[0].item == "song 7"
    assert "song 7" in dict(documents.neighbors(documents.embed(query), 3))
    (hit,) = (it for it in documents.search("codeaa codeab codeac", n=200) if it.item == "mixed")
    assert topics_in([hit.passage]) == {"code"}
    assert documents.search("nothing") == []


def test_new_documents_are_placed_alone_and_old_ones_stay(documents, tmp_path):
    random = np.random.default_rng(1)
    new = [text(random, "song"), text(random, "star", 12) + "\n\n" + text(random, "song", 12)]
    documents.save(tmp_path / "m.safetensors")
    grown = wasserbed.add_documents(tmp_path / "m.safetensors", new)
    assert grown.labels[-2:] == ["122", "123"]
    assert np.array_equal(grown.points[:-2], documents.points)
    assert len(grown.meanings("123")) == 2
    assert np.array_equal(documents.place(new[1:])[0], grown["123"])
    assert grown.subset(["123", "mixed"]).text("mixed") == TEXTS["mixed"]
    with pytest.warns(wasserbed.DataWarning) as caught:
        again = wasserbed.add_documents(documents, {"long": TEXTS["long"], "mixed": new[0]})
    assert len(caught) == 2
    assert again.labels[len(documents) :] == ["mixed (2)"]


def test_empty_texts_and_copies_are_kept_in_order_with_a_warning():
    texts = [*list(TEXTS.values())[:20], None, TEXTS["fish 0"], "  ", "Xyzzy!"]
    with pytest.warns(wasserbed.DataWarning) as caught:
        model = wasserbed.train_documents(texts)
    assert [str(it.message).rpartition("such as ")[2] for it in caught] == [
        '"20", "22"',
        '"23"',
        '"21"',
    ]
    assert (len(model), model.unplaced) == (24, ["20", "22", "23"])
    assert np.array_equal(model["21"], model["0"])


def test_keywords_and_numbers_are_no_stop_words():
    model = wasserbed.train_documents(["war film", "war novel 1914", "war poem"])
    assert model.unplaced == []
    assert [hit.item for hit in model.search("1914")] == ["1"]


@pytest.mark.parametrize("filler", [" " * 500_000, "\n--" * 200_000, "x" * 500_000], ids=len)
def test_one_long_document_is_a_map_whatever_is_in_it(filler):
    whole = TEXTS["mixed"] + filler + " " + TEXTS["long"].replace(".", "")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", wasserbed.DataWarning)
        model = wasserbed.train_documents([whole])
    assert model.text(0) == whole
    assert (
        max(len(re.findall(r"\w+", it)) for place in model.meanings(0) for it in place.passages)
        <= 320
    )


def test_adding_reads_the_columns_of_training():
    frame = pd.DataFrame({"id": list(TEXTS), "note": list(TEXTS.values()), "text": "Private."})
    model = wasserbed.train_documents(frame[:100], text_column="note", source="none")
    assert wasserbed.add_documents(model, frame[100:101]).text(100) == frame["note"][100]
    with pytest.warns(wasserbed.DataWarning, match='from a column "note"'):
        wasserbed.add_documents(model, pd.DataFrame({"body": [TEXTS["long"]]}))


def test_chinese_is_cut_into_words():
    random = np.random.default_rng(0)
    topics = [["音乐", "钢琴", "歌曲", "乐队", "旋律"], ["足球", "比赛", "球员", "教练", "冠军"]]
    model = wasserbed.train_documents(["".join(random.choice(topics[n % 2], 8)) for n in range(40)])
    assert all(int(other) % 2 for other, _ in model.neighbors("1", 5))
    assert all(int(hit.item) % 2 == 0 for hit in model.search("钢琴"))


def test_the_page_has_titles_and_texts_and_other_columns_only_when_asked(tmp_path, cli):
    frame = pd.DataFrame({"id": list(TEXTS), "summary": list(TEXTS.values())})
    frame = frame.assign(title="On " + frame["id"], secret=["hush", "shush"] * 61)
    frame.to_csv(tmp_path / "in.csv", index=False)
    page, model = tmp_path / "page.html", tmp_path / "m.safetensors"
    assert cli("map", tmp_path / "in.csv", "-o", page, "--model", model)["kind"] == "documents"
    html = page.read_text("utf-8")
    assert "On mixed" in html
    assert TEXTS["long"] in html
    assert "shush" not in html
    assert b"fishaa" not in model.read_bytes()
    assert np.array_equal(wasserbed.train_documents(frame).points, wasserbed.load(model).points)
    cli("map", tmp_path / "in.csv", "-o", page, "--color", "secret")
    assert "shush" in page.read_text("utf-8")


def test_any_object_encodes_and_its_vectors_are_cached(tmp_path):
    first, second, other = Hashing(), Hashing(), Hashing("salt")
    model = wasserbed.train_documents(TEXTS, first, cache=tmp_path / "cache")
    again = wasserbed.train_documents(TEXTS, second, cache=tmp_path / "cache")
    wasserbed.train_documents(TEXTS, other, cache=tmp_path / "cache")
    # Three texts tell which encoder it is.
    assert len(second.seen) == 3
    assert len(other.seen) == len(first.seen) > len(TEXTS)
    assert np.array_equal(again.points, model.points)
    assert model.search(TEXTS["star 3"])[0].item == "star 3"
    model.save(tmp_path / "m")
    with pytest.raises(ValueError, match="give the same one again"):
        wasserbed.load(tmp_path / "m").search("fish")
    with pytest.raises(ValueError, match="not the one that the model was trained with"):
        wasserbed.add_documents(model, ["fishaa"], other)
    assert (
        wasserbed.load(tmp_path / "m").with_encoder(first).search(TEXTS["star 3"])[0].score > 0.99
    )


def test_an_encoder_s_faults_reach_the_caller():
    class Failing:
        def encode(self, texts):
            raise ZeroDivisionError("mine")

    class Short:
        def encode(self, texts):
            return np.ones((1, 4))

    with pytest.raises(ZeroDivisionError, match="mine"):
        wasserbed.train_documents(TEXTS, Failing())
    with pytest.raises(ValueError, match="a vector for each text"):
        wasserbed.train_documents(TEXTS, Short())


@pytest.fixture(scope="module")
def minilm():
    try:
        from sentence_transformers import SentenceTransformer

        return SentenceTransformer(MINILM)
    except (ImportError, OSError):
        if "WASSERBED_REQUIRE_ALL" in os.environ:
            raise
        pytest.skip(f"{MINILM} cannot be loaded")


@pytest.mark.filterwarnings("default")
def test_a_pretrained_model_finds_synonyms_and_is_not_loaded_twice(minilm, tmp_path):
    texts = ["A dog barked.", "The stock market fell.", "She plays the violin.", "It rains today."]
    (tmp_path / "in.txt").write_text("\n".join(texts))

    def command(*arguments):
        line = [sys.executable, "-X", "importtime", "-m", "wasserbed", *arguments, "--json"]
        return subprocess.run(line, cwd=tmp_path, check=True, capture_output=True, text=True)

    train = "train", "documents", "in.txt", "--encoder", MINILM, "-o", "m.safetensors"
    assert "sentence_transformers" in command(*train).stderr
    assert (tmp_path / "m.encoded.sqlite").exists()
    assert "sentence_transformers" not in command(*train).stderr
    (found,) = json.loads(command("search", "m.safetensors", "a noisy puppy").stdout)
    assert found["documents"][0]["passage"] == texts[0]


@pytest.mark.filterwarnings("default")
def test_what_is_past_a_pretrained_model_s_length_still_counts(minilm):
    start = "Zyxwvq qprstz " * 45
    assert len(minilm.tokenizer(start, verbose=False)["input_ids"]) > minilm.max_seq_length
    texts = [start + "The stock market fell. " * 9, start + "The dog barked. " * 9]
    model = wasserbed.train_documents(texts, minilm)
    assert model.search("a noisy puppy")[0].item == "1"
    assert model.search("share prices")[0].item == "0"
