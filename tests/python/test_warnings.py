"""What was dropped, merged or changed is told, and telling it never costs the result."""

import logging
import warnings

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.sparse import coo_matrix

import wasserbed
from wasserbed import DataWarning, train_graph, train_pairs, train_vectors
from wasserbed import eval as scores
from wasserbed.sklearn import CloudEmbedding

# The library warns of the loop, and Python's input layer of the edge without a weight.
SCRIPT = """import logging, sys, wasserbed
{setup}
edges = [(1, 2, 2.0), (2, 3), (3, 3, 1.0)]
model = wasserbed.train_graph(edges, quiet={quiet})
print(len(model), len(model.report["warnings"]))
"""
TOLD = ["self-loop", "were given 1"]


@pytest.mark.parametrize("quiet", [None, True, False])
def test_a_script_shows_each_warning_once_at_its_own_line(quiet, script):
    run = script(SCRIPT.format(setup="", quiet=quiet))
    assert run.stdout == "3 2\n", run.stderr
    assert [run.stderr.count(words) for words in TOLD] == [1, 1]
    assert run.stderr.count("script.py:4: DataWarning: ") == 2
    assert ("3 nodes" in run.stderr) == (quiet is False)


@pytest.mark.parametrize("setup", ["", "logging.basicConfig()"])
def test_a_filter_that_raises_costs_no_model_and_hides_nothing(setup, script):
    run = script(SCRIPT.format(setup=setup, quiet=True), "-W", "error")
    assert run.stdout == "3 2\n", run.stderr
    assert [run.stderr.count(words) for words in TOLD] == [1, 1]


def test_a_filter_can_hide_them(script):
    setup = "import warnings; warnings.simplefilter('ignore', wasserbed.DataWarning)"
    run = script(SCRIPT.format(setup=setup, quiet=None))
    assert (run.stdout, run.stderr) == ("3 2\n", "")


def test_the_log_and_the_report_have_notes_and_warnings(caplog):
    with caplog.at_level(logging.INFO, "wasserbed"), pytest.warns(DataWarning) as caught:
        report = train_graph([(1, 2), (2, 3), (3, 3)]).report
    assert [str(warning.message) for warning in caught] == report["warnings"]
    assert caplog.messages == report["notes"]
    logged = [record.message for record in caplog.records if record.levelname == "WARNING"]
    assert logged == report["warnings"] != report["notes"]


def test_a_failed_fit_is_a_warning():
    with pytest.warns(DataWarning, match="the fit failed"):
        train_graph(nx.path_graph(21), rate=1e4, epochs=2, quiet=True)


def test_a_failing_checkpoint_is_a_warning_and_the_run_goes_on(karate, tmp_path, recwarn):
    folder = tmp_path / "folder"
    folder.mkdir()

    def hide_the_folder_until_warned(epoch, loss):
        if epoch == 1:
            folder.rename(tmp_path / "hidden")
        elif len(recwarn):
            (tmp_path / "hidden").rename(folder)
            raise ZeroDivisionError

    saving = {"checkpoint": folder / "run", "checkpoint_every": 0}
    with pytest.raises(ZeroDivisionError):
        train_graph(karate, epochs=10**4, callback=hide_the_folder_until_warned, **saving)
    assert "without this checkpoint" in str(recwarn.pop(DataWarning).message)


def test_a_score_survives_a_filter_that_raises(model, karate, caplog):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert wasserbed.eval.distortion(model, [*karate.edges, (0, 0)])["distortion"] < 1
    assert "self-loop" in caplog.text


def test_clean_input_gives_none(karate, blobs):
    matrix = nx.floyd_warshall_numpy(karate)
    for train, data in [
        (train_graph, karate),
        (train_graph, nx.to_scipy_sparse_array(karate)),
        (train_graph, nx.to_pandas_adjacency(karate)),
        (train_pairs, matrix),
        (train_vectors, pd.DataFrame(blobs[0])),
    ]:
        assert train(data, points=2, epochs=30).report["warnings"] == []


def stacked(values, pairs):
    return pd.Series(values, pd.MultiIndex.from_tuples(map(tuple, pairs.split())))


ROWS = pd.DataFrame({"id": [7, 8, 9], "x": [0.5, 1.5, 2.0], "y": [1.0, 0.0, 3.0]})
CELLS = ROWS.assign(vector=[[1.0, 2.0], [2.0, 1.0], [0.0, 1.0]])


@pytest.mark.parametrize(
    ("train", "data", "options", "words"),
    [
        (train_graph, [(1, 2, 2.0), (2, 3)], {}, "1 of 2 rows have no number"),
        (train_graph, nx.Graph([(1, 2, {"lanes": 2})]), {}, "'lanes' was not used"),
        (train_graph, [(1, 2, 0), (1, 2, 1), (2, 3, 0), (3, 4, 0)], {}, "multigraph's keys"),
        (train_graph, coo_matrix(([1, 1], ([0, 0], [1, 1])), (2, 2)), {}, "1 repeated entries"),
        (train_graph, coo_matrix(([1, 0], ([0, 1], [1, 2])), (3, 3)), {}, "1 stored zeros"),
        (train_graph, stacked([1, 2, np.nan], "ab bc cd"), {}, "1 pairs without a number"),
        (train_graph, stacked([1, 2, 0], "ab bc ac"), {}, "1 zeros were taken for no edge"),
        (train_vectors, ROWS.assign(shop_id=[1, 1, 2]), {}, '"shop_id" was not used'),
        (train_vectors, CELLS, {}, '"x", "y" were not used'),
    ],
)
def test_what_the_input_layer_changes_is_a_warning(train, data, options, words):
    with pytest.warns(DataWarning, match=words) as caught:
        model = train(data, points=2, epochs=2, **options)
    assert [str(warning.message) for warning in caught] == model.report["warnings"]
    assert {warning.filename for warning in caught} == {__file__}


def test_a_warning_outside_training_points_at_the_caller_too(model):
    with pytest.warns(DataWarning, match="1 pairs without a score") as scored:
        wasserbed.eval.similarity(model, stacked([1, 2, 3, np.nan], "01 02 13 14"))
    with pytest.warns(DataWarning, match="were not used") as transformed:
        CloudEmbedding(points=2, epochs=1).fit_transform(CELLS.assign(a="some", b="text"))
    assert {warning.filename for warning in [*scored, *transformed]} == {__file__}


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
        (lambda: scores.links(MAP, EDGES, [FRUIT[2:]], quiet=True), "self-loop was dropped"),
        (lambda: scores.neighbors(MAP, np.eye(3), [*FRUIT[:2], "quince"]), 'such as "quince"'),
    ],
)
def test_what_a_query_or_a_score_leaves_out(caplog, call, warning):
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


def test_a_callbacks_warnings_are_not_the_runs():
    with pytest.warns(DataWarning, match="zzz"):
        model = train_graph([(1, 2)], epochs=1, callback=lambda *_: MAP.embed("apple zzz"))
    assert model.report["warnings"] == []


def test_a_remedy_can_be_pasted():
    with pytest.raises(ValueError, match=r"as with dim=4$"):
        train_vectors(np.eye(3), bounded=False)
