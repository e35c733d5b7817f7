from typing import get_args

import networkx as nx
import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import roc_auc_score

import wasserbed
from wasserbed import graphs

# The distance between two of these is the gap between their numbers.
PLACES = {"cat": 0, "Dog": 1, "cow": 3, "red": 10, "blue": 12.5, "pink": 17}
LINE = wasserbed.Model(np.reshape(list(PLACES.values()), (-1, 1, 1)), PLACES)
RATINGS = [("cat", "cow", 7), ("red", "blue", 9), ("cat", "red", 2), ("cow", "pink", 2)]


def test_distortion(model, karate):
    paths = nx.floyd_warshall_numpy(karate, nodelist=range(34))
    apart = paths > 0
    expected = pytest.approx(abs(model.pairwise()[apart] / paths[apart] - 1).mean())
    assert wasserbed.eval.distortion(model, karate)["distortion"] == expected
    assert wasserbed.eval.distortion(model, paths, kind="pairs")["distortion"] == expected


def test_links(karate):
    train, test = graphs.split(karate, 0.2, seed=1)
    assert len(train) + len(test) == karate.number_of_edges()
    model = wasserbed.train_graph(train, fit="links", points=2, epochs=10)
    absent = list(nx.non_edges(karate))
    distances = model.distances(*zip(*test, *absent, strict=True))
    expected = roc_auc_score([0] * len(test) + [1] * len(absent), distances)
    assert wasserbed.eval.links(model, test, train)["auc"] == pytest.approx(expected)


def test_similarity():
    score = wasserbed.eval.similarity(LINE, [*RATINGS, ("cat", "emu", 1)])
    expected = stats.spearmanr([7, 9, 2, 2], [-3, -2.5, -10, -14]).statistic
    assert (score["spearman"], score["found"], score["total"]) == (pytest.approx(expected), 4, 5)


def test_neighbor_recall():
    places = LINE.points[:, 0]
    same = wasserbed.eval.neighbors(LINE, places, PLACES, n=1, metric="euclidean")
    mixed = wasserbed.eval.neighbors(
        LINE, places[[0, 3, 1, 4, 2, 5]], PLACES, n=1, metric="euclidean"
    )
    assert (same["recall"], mixed["recall"]) == (1, 0)


def test_generated_graphs(cli, karate):
    listed = cli("generate", "small-world", "--nodes=20", "--rewire=0.5", "--seed=3")["edge_list"]
    edges = graphs.generate("small-world", 20, rewire=0.5, seed=3)
    assert edges == [tuple(line.split()) for line in listed.splitlines()]
    part = nx.Graph(graphs.fragment(karate, 5, start=16))
    assert (len(part), "16" in part, nx.is_connected(part)) == (5, True, True)


def test_a_comparison_holds_ordinary_runs(karate, tmp_path):
    comparison = graphs.compare({"club": karate}, sizes=[4], seeds=1, epochs=2)
    trial = comparison.trials[0]
    shape = {name: trial[name] for name in ("points", "dim", "ground", "seed")}
    assert (
        trial["distortion"] == wasserbed.train_graph(karate, **shape, epochs=2).report["distortion"]
    )
    assert "club" in repr(comparison)
    comparison.save(tmp_path)
    assert (tmp_path / "distortion.svg").read_text(encoding="utf-8") == comparison._repr_svg_()


def test_a_comparison_carries_on_from_its_checkpoint(karate, tmp_path):
    options = {"sizes": [4], "epochs": 2, "checkpoint": tmp_path / "runs.jsonl"}
    first = graphs.compare({"club": karate}, seeds=1, **options)
    # A run that was repeated would have other seconds.
    assert graphs.compare({"club": karate}, seeds=2, **options).trials[::2] == first.trials


def test_a_comparison_trains_the_methods_that_it_is_given(karate):
    options = {"sizes": [4], "seeds": 1, "epochs": 1}
    every = graphs.compare({"club": karate}, methods=get_args(graphs.Method), **options)
    assert repr(every) == repr(graphs.compare({"club": karate}, **options))
    (trial,) = graphs.compare({"club": karate}, methods=["clouds-high-p"], **options).trials
    assert (trial["points"], trial["dim"], trial["p"]) == (2, 2, 64)
    with pytest.raises(ValueError, match="methods must be one of"):
        graphs.compare({"club": karate}, methods=["clouds"], **options)


def test_most_similar():
    assert LINE.most_similar("cat", topn=2) == [
        ("Dog", pytest.approx(-1)),
        ("cow", pytest.approx(-3)),
    ]
    assert LINE.most_similar(["cat", "cow"], topn=1) == [("Dog", pytest.approx(-1.5))]
    assert LINE.most_similar([("cat", 1), ("pink", 9)], topn=1)[0][0] == "blue"
    assert LINE.most_similar(["red", "blue"], ["pink"], topn=1)[0][0] == "cow"
    assert LINE.most_similar(negative="cat", topn=1)[0][0] == "pink"
    assert [word for word, _ in LINE.most_similar("red", restrict_vocab=2)] == ["Dog", "cat"]
    assert LINE.most_similar("cat", topn=None) == pytest.approx(-LINE.points.ravel(), abs=1e-4)
    assert LINE.most_similar(LINE["red"], topn=1)[0][0] == "red"
    with pytest.raises(ValueError, match="positive"):
        LINE.most_similar()


def test_doesnt_match():
    assert LINE.doesnt_match(["cat", "red", "emu", "cow", "Dog"]) == "red"
    with pytest.raises(ValueError, match="words"):
        LINE.doesnt_match(["emu"])


def test_evaluate_word_pairs(tmp_path):
    path = tmp_path / "pairs.tsv"
    rows = [*RATINGS, ("CAT", "dog", 8), ("cat", "emu", 1)]
    path.write_text("# rated\n" + "".join(f"{a}\t{b}\t{score}\n" for a, b, score in rows))
    pearson, spearman, unknown = LINE.evaluate_word_pairs(path)
    columns = [7, 9, 2, 2, 8], [-3, -2.5, -10, -14, -1]
    assert pearson == pytest.approx(tuple(stats.pearsonr(*columns)), rel=1e-4)
    assert spearman == pytest.approx(tuple(stats.spearmanr(*columns)))
    assert unknown == pytest.approx(100 / 6)
    assert LINE.evaluate_word_pairs(path, case_insensitive=False)[2] == pytest.approx(200 / 6)
    assert LINE.evaluate_word_pairs(path, dummy4unknown=True)[1].statistic > spearman.statistic


@pytest.mark.parametrize(("count", "slope"), [(3, 0.1), (30, -1), (400, 1), (30_000, 0.01)])
def test_p_values_are_scipys(count, slope, tmp_path):
    random = np.random.default_rng(0)
    places = random.permutation(count) + 1
    ratings = random.normal(size=count) + slope * places / places.std()
    model = wasserbed.Model(np.append(places, 0).reshape(-1, 1, 1))
    path = tmp_path / "pairs.tsv"
    path.write_text("".join(f"{row}\t{count}\t{rating}\n" for row, rating in enumerate(ratings)))
    similarities = -model.distances(range(count), [count] * count)
    pearson, spearman, _ = model.evaluate_word_pairs(path)
    for found, reference in [(pearson, stats.pearsonr), (spearman, stats.spearmanr)]:
        assert found == pytest.approx(tuple(reference(ratings, similarities)), rel=1e-7, abs=0)


def test_correlations_of_too_little(tmp_path):
    path = tmp_path / "pairs.tsv"
    path.write_text("cat\tcow\t7\ncat\tred\t2\n")
    assert LINE.evaluate_word_pairs(path)[:2] == (pytest.approx((1, 1)),) * 2
    path.write_text("cat\tcow\t7\ncat\tred\t2\ncat\tpink\t1\n")
    assert LINE.evaluate_word_pairs(path)[1] == pytest.approx((1, 0), abs=1e-7)
    path.write_text("cat\tcow\t7\ncat\tred\t7\n")
    with pytest.raises(ValueError, match="all equal"):
        LINE.evaluate_word_pairs(path)
