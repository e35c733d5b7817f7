"""The docs' recipes give what they promise, and the docstrings and examples/ run.

tests/docs runs every block of every page.
"""

import doctest
import importlib
import pkgutil
import re
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
from numpy.testing import assert_allclose
from sklearn.metrics import adjusted_rand_score

import wasserbed

ROOT = Path(__file__).parents[2]


def run_recipe(heading):
    """Runs the sample frame's block and then a recipe's, and gives the names that they made."""
    text = (ROOT / "docs/python.md").read_text(encoding="utf-8")
    sample, recipe = (
        re.search(rf"^#+ {title}\n.*?^```python\n(.*?)^```", text, re.MULTILINE | re.DOTALL)[1]
        for title in ("From a DataFrame to a result", heading)
    )
    assert len([line for line in recipe.splitlines() if line]) <= 5
    names = {}
    exec(sample + recipe, names)
    return names


def test_the_recipe_for_a_coloured_map(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = run_recipe("A coloured map of text vectors")
    topic = names["posts"].set_index("id")["topic"]
    svg = (tmp_path / "posts.svg").read_text(encoding="utf-8")
    assert all(f">{name}<" in svg for name in topic.unique())
    table = names["atlas"].neighbor_table(n=5)
    assert set(table) == set(topic.index)
    agree = [topic[item] == topic[other] for item, near in table.items() for other, _ in near]
    assert sum(agree) > 0.95 * len(agree)


def test_the_recipe_for_clusters():
    posts = run_recipe("Clusters")["posts"]
    assert adjusted_rand_score(posts["topic"], posts["cluster"]) > 0.9


def test_the_recipe_for_recommendations():
    text = (ROOT / "docs/links.md").read_text(encoding="utf-8")
    recipe = re.search(r"^```python\n(.*?)^```", text, re.MULTILINE | re.DOTALL)[1]
    assert len([line for line in recipe.splitlines() if line]) <= 5
    names = {}
    exec(recipe, names)
    assert names["model"].recommend("user:2")[0][0] == "film:3"


def test_the_recipe_for_fine_tuning_measures_as_the_model_does(karate, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = (ROOT / "docs/python.md").read_text(encoding="utf-8")
    recipe = re.search(r"^## PyTorch\n.*?^```python\n(.*?)^```", text, re.MULTILINE | re.DOTALL)[1]
    for fit in ["distances", "map"]:
        model = wasserbed.train_graph(karate, fit=fit)
        names = {"wasserbed": wasserbed, "model": model}
        exec(recipe, names)
        before = [model.distances_from(leader) for leader in (0, 33)]
        assert_allclose(names["apart"].detach(), before, rtol=1e-3)
        table, tuned = names["table"], wasserbed.load("tuned.safetensors")
        after = [tuned.distances_from(leader) for leader in (0, 33)]
        assert_allclose(table.distance([[0], [33]], table.weight).detach(), after, rtol=1e-3)
        assert np.mean(after) < np.mean(before)


def test_docstrings():
    modules = [f"wasserbed.{module.name}" for module in pkgutil.iter_modules(wasserbed.__path__)]
    names = {"wasserbed": wasserbed, "Model": wasserbed.Model}
    results = [
        doctest.testmod(importlib.import_module(module), extraglobs=names)
        for module in ["wasserbed", *modules]
    ]
    assert sum(result.failed for result in results) == 0
    assert sum(result.attempted for result in results) > 20


def test_the_digit_encoder_recognises_unseen_images(tmp_path):
    example = runpy.run_path(str(ROOT / "examples/digits.py"))
    assert example["main"](epochs=8, picture=tmp_path / "digits.svg") > 0.9


def test_clouds_predict_links_as_well_as_vectors(tmp_path):
    example = runpy.run_path(str(ROOT / "examples/cora.py"))
    edges = wasserbed.graphs.generate("small-world", 300, degree=6, rewire=0.05, seed=0)
    (tmp_path / "edges").write_text("".join(f"{a} {b}\n" for a, b in edges))
    scores = example["main"](tmp_path / "edges", steps=20, seeds=1)
    assert scores["clouds"] > max(0.9, scores["vectors"] - 0.02)


def test_numpy_is_the_only_import():
    extras = {"gensim", "networkx", "pandas", "polars", "pyarrow", "scipy", "sklearn", "torch"}
    extras |= {"anywidget", "IPython", "ipywidgets", "marimo", "traitlets", "typing_extensions"}
    extras |= {"anndata", "matplotlib", "scanpy"}
    code = f"""
import sys, wasserbed
wasserbed.train_graph([(1, 2)], epochs=1).neighbors(1)
wasserbed.Model([[[0, 0]], [[1, 1]]]).explore().html()
assert not {extras} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_package_holds_the_command():
    command = [sys.executable, "-m", "wasserbed"]
    version = subprocess.run([*command, "--version"], capture_output=True, text=True, check=True)
    assert version.stdout.split() == ["wasserbed", wasserbed.__version__]
    assert subprocess.run([*command, "nonsense"], capture_output=True).returncode == 2
