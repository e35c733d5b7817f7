"""A set as one item: its places, its members, and its distances."""

import pickle

import numpy as np
import pandas as pd
import pytest
import scipy.sparse

import wasserbed

pytestmark = pytest.mark.filterwarnings("error")

# How many members of each of four kinds a set has.
MIXES = {"a": [30, 10, 0, 0], "b": [0, 0, 20, 20], "c": [40, 0, 0, 0], "d": [0, 20, 20, 0]}


def members(seed, copies=5):
    """Rows, their sets, and their kinds. The sets a0, a1 and so on have the same mix."""
    pairs = [
        (f"{name}{copy}", kind)
        for copy in range(copies)
        for name, counts in MIXES.items()
        for kind in np.repeat(range(4), counts)
    ]
    sets, kinds = map(np.array, zip(*pairs, strict=True))
    noise = np.random.default_rng(seed).normal(size=(len(sets), 6))
    return 12 * np.eye(4, 6)[kinds] + noise, sets, kinds


X, SETS, KINDS = members(0)


@pytest.fixture(scope="module")
def sets():
    return wasserbed.train_vectors(X, groups=SETS)


def test_a_set_has_a_place_for_each_kind_of_member_in_proportion(sets):
    assert sets.labels == list(dict.fromkeys(SETS))
    for label in sets.labels:
        places = sets.meanings(label)
        counts = sorted(filter(None, MIXES[label[0]]), reverse=True)
        assert [place.share for place in places] == [count / 40 for count in counts]
        assert [len(set(KINDS[place.members])) for place in places] == [1] * len(counts)
        listed = sorted(row for place in places for row in place.members)
        assert listed == np.flatnonzero(label == SETS).tolist()


def test_sets_are_near_when_their_members_are(sets):
    for label in sets.labels:
        assert {other[0] for other, _ in sets.neighbors(label, 4)} == {label[0]}
    same, most, some, none = (sets.distance("a0", it) for it in ["a1", "c0", "d0", "b0"])
    assert same < most < some < none


def test_samples_of_one_gaussian_have_one_place_each():
    x = np.random.default_rng(0).normal(size=(1500, 8))
    model = wasserbed.train_vectors(x, groups=np.arange(1500) % 100)
    assert model.to_frame()["share"].tolist() == [1.0] * 100


def test_samples_of_shifted_gaussians_are_ordered_by_their_shifts():
    shifts = np.linspace(0, 2, 60)
    x = np.random.default_rng(0).normal(size=(3000, 5))
    x[:, 0] += np.repeat(shifts, 50)
    model = wasserbed.train_vectors(x, groups=np.repeat(range(60), 50))
    assert np.corrcoef(model.distances_from(0)[1:], shifts[1:])[0, 1] > 0.85


def test_explain_says_where_two_sets_meet_and_through_which_members(sets):
    found = sets.explain("a0", "d0")
    kind = lambda side, at: None if at is None else set(KINDS[found.places[side][at].members])  # noqa: E731
    rows = [(kind(0, it.source), kind(1, it.target), it.source_mass) for it in found.parts]
    assert rows == [({1}, {1}, 0.25), ({0}, None, 0.75), (None, {2}, 0.0)]


def test_a_member_in_several_sets_is_mapped_once():
    groups = [[name, "all"] for name in SETS]
    model = wasserbed.train_vectors(X, groups=groups)
    assert len(model.member_map()) == len(X)
    assert sorted(row for it in model.meanings("all") for row in it.members) == list(range(len(X)))
    frame = pd.DataFrame(X).add_prefix("x").assign(sets=[f"{name}; all" for name in SETS])
    cells = wasserbed.train_vectors(frame, groups="sets")
    assert np.array_equal(cells.points, model.points)


@pytest.mark.parametrize(
    ("groups", "labels"),
    [
        (["p1|day0", "a, b", "a", "b"], ["p1|day0", "a, b", "a", "b"]),
        ([("p", 1), ("p", 2)] * 2, ["('p', 1)", "('p', 2)"]),
        ([("a", "b"), ("c",), ["a"], 7.0], ["a", "b", "c", "7"]),
    ],
)
def test_a_name_in_python_is_one_set(groups, labels):
    assert wasserbed.train_vectors(X[:4], groups=groups).labels == labels


def test_a_column_names_the_sets_and_is_found_again_when_adding(tmp_path, cli):
    frame = pd.DataFrame(X).add_prefix("x").assign(sample=SETS)
    frame.to_parquet(tmp_path / "cells.parquet")
    model = wasserbed.train_vectors(frame, groups="sample")
    cli("train", "vectors", tmp_path / "cells.parquet", "--group", "sample", "-o", tmp_path / "m")
    assert np.array_equal(wasserbed.load(tmp_path / "m").points, model.points)
    assert wasserbed.add_vectors(model, frame[:40].assign(sample="new")).labels[-1] == "new"


def test_new_sets_leave_the_old_alone_and_do_not_depend_on_each_other(sets):
    x, names, kinds = members(1, copies=1)
    names = np.char.add(names, " again")
    grown = wasserbed.add_vectors(sets, x, groups=names)
    assert np.array_equal(grown.points[: len(sets)], sets.points)
    assert grown.regions()["name"].tolist() == sets.regions()["name"].tolist()
    assert [grown.neighbors(it, 1)[0][0][0] for it in grown.labels[len(sets) :]] == list(MIXES)
    rows = np.subtract(grown.meanings("d0 again")[0].members, len(X))
    assert set(names[rows]) == {"d0 again"}
    assert len(set(kinds[rows])) == 1
    clouds = sets.place(x, groups=names)
    assert np.array_equal(clouds, grown.points[len(sets) :])
    assert np.array_equal(sets.place(x[-40:], groups=["a0"] * 40)[0], clouds[-1])
    assert sets.place(x[:3]).shape == (3, 16, 2)


def test_rows_of_a_known_set_or_of_none_are_left_out_with_a_warning(sets):
    with pytest.warns(wasserbed.DataWarning) as caught:
        grown = wasserbed.add_vectors(sets, X[:4], groups=["a0", None, "new", "new"])
    assert [str(it.message)[:20] for it in caught] == [
        "rows that are in no ",
        "sets that are alread",
    ]
    (place,) = grown.meanings("new")
    assert sorted(zip(place.members, place.member_labels, strict=True)) == [
        (802, "802"),
        (803, "803"),
    ]
    later = wasserbed.add_vectors(grown.subset(["a0"]), X[:1], groups=["later"])
    assert later.meanings("later")[0].members == [804]


def test_members_are_kept_in_the_source_and_only_there(sets, tmp_path):
    sets.save(tmp_path / "m.safetensors")
    expected = sets.meanings("b1")
    assert wasserbed.load(tmp_path / "m.safetensors").meanings("b1") == expected
    assert pickle.loads(pickle.dumps(sets)).meanings("b1") == expected
    subset = sets.subset(["d2", "b1"])
    assert len(subset.member_map()) == 80
    assert [it.members for it in subset.meanings("b1")] == [it.members for it in expected]
    (tmp_path / "m.source.safetensors").unlink()
    with pytest.warns(wasserbed.DataWarning, match="source file is missing"):
        alone = wasserbed.load(tmp_path / "m.safetensors").meanings("b1")
    assert [(it.share, it.members) for it in alone] == [(0.5, []), (0.5, [])]


def test_the_bytes_are_the_same_on_one_thread_and_after_a_stop(sets, tmp_path):
    assert np.array_equal(wasserbed.train_vectors(X, groups=SETS, threads=1).points, sets.points)

    def stop(epoch, _):
        if epoch == 5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        wasserbed.train_vectors(X, groups=SETS, checkpoint=tmp_path / "run", callback=stop)
    resumed = wasserbed.train_vectors(X, groups=SETS, checkpoint=tmp_path / "run", resume=True)
    assert np.array_equal(resumed.points, sets.points)
    assert resumed.meanings("a0") == sets.meanings("a0")


def test_one_dot_a_set_keeps_like_sets_together(sets):
    dots = sets.dot_map()
    assert (dots.labels, dots.points.shape) == (sets.labels, (20, 1, 2))
    gaps = np.linalg.norm(dots.positions[:, None] - dots.positions, axis=2)
    assert [dots.labels[row][0] for row in gaps.argsort()[:, 1]] == [it[0] for it in dots.labels]


def test_a_table_of_members_colours_sets_only_by_what_is_the_same_within_each(sets):
    table = pd.DataFrame({"mix": [f"mix {name[0]}" for name in SETS], "kind": KINDS})
    assert "mix d" in sets.plot(data=table, color="mix").svg()
    with pytest.raises(ValueError, match='"kind" differs within the set "a0"'):
        sets.plot(data=table, color="kind")


def test_sparse_members_and_sets_of_zeros():
    x = scipy.sparse.random(60, 2000, 0.05, random_state=0).tolil()
    x[:3] = 0
    with pytest.warns(wasserbed.DataWarning) as caught:
        model = wasserbed.train_vectors(x.tocsr(), groups=np.arange(60) // 3)
    assert "sets with no member on the map" in str(caught[-1].message)
    assert model.unplaced == ["0"]


@pytest.mark.parametrize("groups", [["only"] * 6, list("abcdef"), list("aaaaab")])
def test_sets_of_any_size(groups):
    model = wasserbed.train_vectors(X[::130][:6], groups=groups)
    assert sum(len(it.members) for label in model for it in model.meanings(label)) == 6


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"groups": SETS[:5]}, "groups must give the sets of each of the 800 rows, but has 5"),
        ({"groups": [None] * len(X)}, "no row is in a set"),
        ({"groups": np.eye(4)[KINDS]}, "a table of 0 and 1"),
        ({"groups": SETS, "dim": 4}, "dim must be 2"),
        ({"groups": SETS, "spread": 0.5}, "spread is not for sets"),
        ({"groups": "sample"}, "groups"),
    ],
)
def test_what_cannot_be_done_is_refused(options, message):
    with pytest.raises(ValueError, match=message):
        wasserbed.train_vectors(X, **options)
