from contextlib import suppress

import networkx as nx
import numpy as np
import pytest
from numpy.testing import assert_array_equal

import wasserbed

BRIEF = {"points": 3, "dim": 2, "epochs": 4, "seed": 5}


@pytest.fixture
def inputs(karate, sentences, blobs):
    """For each task: data in memory, and the same as a file's rows."""
    pairs = [(a, b, 1 + (a + b) % 3) for a, b in karate.edges]
    vectors = {f"row{number}": row for number, row in enumerate(np.tile(blobs[0], 4))}
    return {
        "graph": (karate, karate.edges),
        "pairs": (pairs, pairs),
        "words": (sentences, sentences),
        "vectors": (vectors, [(label, *row) for label, row in vectors.items()]),
    }


@pytest.mark.parametrize("task", ["graph", "pairs", "words", "vectors"])
def test_python_and_the_command_give_the_same_points(task, inputs, cli, tmp_path):
    data, rows = inputs[task]
    source, output = tmp_path / "input.txt", tmp_path / "model"
    source.write_text("".join(" ".join(map(str, row)) + "\n" for row in rows))
    flags = [f"--{name}={value}" for name, value in BRIEF.items()]
    report = cli("train", task, source, "-o", output, *flags)
    expected = wasserbed.load(output)
    for given in [data, source]:
        model = getattr(wasserbed, f"train_{task}")(given, **BRIEF, threads=1)
        assert model.labels == expected.labels
        assert_array_equal(model.points, expected.points)
        assert model.report["loss"] == report["loss"]


@pytest.mark.filterwarnings("ignore::wasserbed.DataWarning")
@pytest.mark.parametrize("task", ["graph", "pairs", "words", "vectors"])
def test_a_stopped_run_resumes_to_the_same_points(task, inputs, tmp_path):
    train, data = getattr(wasserbed, f"train_{task}"), inputs[task][0]

    def interrupt(epoch, loss):
        raise KeyboardInterrupt

    # Training does not wait for the callback, so on a busy machine a short run can end before it.
    for epochs in [40, 400, 4000]:
        options, path, losses = {**BRIEF, "epochs": epochs}, tmp_path / f"checkpoint{epochs}", {}
        with suppress(KeyboardInterrupt):
            train(data, **options, checkpoint=path, checkpoint_every=0, callback=interrupt)
        with pytest.raises(ValueError, match="seed"):
            train(data, **{**options, "seed": 6}, checkpoint=path, resume=True)
        resumed = train(data, **options, checkpoint=path, resume=True, callback=losses.__setitem__)
        assert_array_equal(resumed.points, train(data, **options).points)
        if losses:
            break
    assert epochs in losses, "the run was never stopped"
    assert 1 not in losses, "the run started over"


def test_distances_are_in_the_inputs_units():
    model = wasserbed.train_graph([(100, 3, 250), (3, 40, 500)], epochs=60)
    assert model.distance(100, 40) == pytest.approx(750, rel=0.05)
    with pytest.raises(KeyError):
        model[0]


def test_words_of_a_topic_are_neighbors(sentences, topics):
    model = wasserbed.train_words(sentences, points=4, dim=2)
    assert {word for word, _ in model.neighbors("cat", 4)} == set(topics[0][1:])
    assert model.counts.sum() == 400 * 6


def test_a_budget_is_kept(karate):
    assert wasserbed.train_graph(karate, budget=6, epochs=3).points[0].size <= 6


def test_init_takes_a_model_or_its_path(model, karate, tmp_path):
    model.save(tmp_path / "model")
    for init in [model, tmp_path / "model"]:
        nudged = wasserbed.train_graph(karate, init=init, epochs=1, rate=1e-6)
        assert abs(nudged.points - model.points).max() < 1e-3


@pytest.mark.parametrize(
    ("task", "options"),
    [
        ("graph", {"fit": "links", "weights": "ignore"}),
        ("pairs", {"fit": "map"}),
        ("words", {"recipe": "paper"}),
    ],
)
def test_init_brings_its_fit(task, options, inputs):
    train, data = getattr(wasserbed, f"train_{task}"), inputs[task][0]
    init = train(data, **options, epochs=2)
    inherited = train(data, init=init, epochs=2)
    assert_array_equal(inherited.points, train(data, **options, init=init, epochs=2).points)


def assert_extends(larger, model, added):
    assert set(larger) - set(model) == added
    assert_array_equal(larger[model.labels], model.points)


def test_adding_nodes_and_pairs():
    model = wasserbed.train_graph(nx.path_graph(6), epochs=60)
    listed = [("new", node, 6 - node) for node in range(6)]
    for larger in [
        wasserbed.add_graph(model, [*nx.path_graph(6).edges, (5, "new")]),
        wasserbed.add_pairs(model, listed),
    ]:
        assert_extends(larger, model, {"new"})
        assert larger.distance("new", 1) == pytest.approx(5, rel=0.1)


def test_adding_words(sentences, topics):
    model = wasserbed.train_words(sentences, points=4, dim=2)
    more = ([word.replace("cat", "lynx") for word in sentence] for sentence in sentences)
    larger = wasserbed.add_words(model, more)
    assert_extends(larger, model, {"lynx"})
    assert larger.neighbors("lynx")[0][0] in topics[0]


def test_adding_vectors_numbers_them_on(blobs):
    rows, classes = blobs
    model = wasserbed.train_vectors(rows[:87], points=4)
    larger = wasserbed.add_vectors(model, rows[87:])
    assert_extends(larger, model, {"87", "88", "89"})
    nearest = [int(larger.neighbors(row)[0][0]) for row in (87, 88, 89)]
    assert_array_equal(classes[nearest], classes[87:])


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("points", 0),
        ("points", -1),
        ("dim", 2.5),
        ("dim", 10**30),
        ("ground", "flat"),
        ("reg", np.nan),
        ("seed", -1),
        ("threads", 0),
        ("fit", "all"),
        ("device", "tpu"),
        ("init", 3),
        ("callback", 3),
        ("labels", ["a"]),
        ("checkpoint_every", -1),
    ],
)
def test_a_bad_option_is_named(name, value, karate):
    with pytest.raises(ValueError, match=f"^{name} "):
        wasserbed.train_graph(karate, **{name: value})


def test_an_unknown_option_is_refused(karate):
    with pytest.raises(TypeError, match=r"'dims'.* dim, "):
        wasserbed.train_graph(karate, dims=3)
    with pytest.raises(TypeError, match="'compactness'"):
        wasserbed.train_graph(karate, compactness=0.1)


def test_advice_is_in_pythons_spelling():
    notes = wasserbed.train_graph([(1, 2, 3.0)], epochs=1).report["notes"]
    assert any('use weights="strengths" if' in note for note in notes)
    with pytest.raises(ValueError, match='"a --b-c" and'):
        wasserbed.train_graph([("a --b-c", 2, -1)])
