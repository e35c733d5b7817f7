"""Whatever a query or a score leaves out is a warning."""

import numpy as np
import pytest

import wasserbed
from wasserbed import eval as scores

FRUIT = ["apple", "banana", "cherry", "damson"]
MAP = wasserbed.Model(np.arange(8.0).reshape(4, 1, 2) ** 2, FRUIT, bounded=True, p=2)
RATINGS = [("apple", "banana", 2), ("apple", "cherry", 1), ("apple", "quince", 1)]
EDGES = [("apple", "banana"), ("banana", "banana"), ("cherry", "quince")]


def warnings_in(caplog):
    return " ".join(each.message for each in caplog.records if each.levelname == "WARNING")


@pytest.mark.parametrize(
    ("call", "warning"),
    [
        (lambda: MAP.neighbors("apple", among=["banana", "quince"]), '1, such as "quince"'),
        (lambda: MAP.neighbor_table(exclude=["quince"], quiet=True), '1, such as "quince"'),
        (lambda: MAP.embed("apple zzz"), 'left out: 1, such as "zzz"'),
        (lambda: MAP.text_distance("apple", "bananas"), "by their spelling: 1"),
        (lambda: MAP.meaning("apple", "apple zzz banana"), 'left out: 1, such as "zzz"'),
        (lambda: MAP.doesnt_match([*FRUIT, "quince"]), "left out: 1 of 5"),
        (lambda: scores.similarity(MAP, RATINGS), "left out: 1 of 3"),
        (lambda: scores.distortion(MAP, EDGES, quiet=True), '1, such as "quince"'),
        (lambda: scores.links(MAP, EDGES, quiet=True), "self-loop was dropped"),
        (lambda: scores.neighbors(MAP, np.eye(3), [*FRUIT[:2], "quince"]), 'such as "quince"'),
    ],
)
def test_what_is_left_out(caplog, call, warning):
    call()
    assert warning in warnings_in(caplog)


def test_a_file_of_ratings(caplog, tmp_path):
    path = tmp_path / "ratings"
    path.write_bytes(b"apple banana 2\napple cherry 1\ncr\xe8me apple 1\n")
    scores.similarity(MAP, path)
    assert "cr\xe8me" in warnings_in(caplog)
    caplog.clear()
    MAP.evaluate_word_pairs(path, encoding="latin1")
    assert "left out: 1 of 3" in warnings_in(caplog)
