"""The live explorer, in JupyterLab."""

import json
from functools import partial

import pytest
from notebooks import draw_lasso, explorer_in, jupyter_lab, require, saved_items, wait_for
from reader import members

START = """
import ipywidgets, json, pandas, wasserbed
model = wasserbed.load("{0}/map.safetensors")
explorer = model.explore(data=pandas.read_csv("{0}/rows.csv"), color="topic")
explorer.selection = ["bank", "music3"]
explorer
"""
IS_READY = """window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel
    ?.status === "idle" """
RUN = """async ([number, code]) => {
    const { content } = jupyterapp.shell.currentWidget, cell = content.model.cells.get(number);
    content.activeCellIndex = number;
    cell.sharedModel.setSource(code);
    await jupyterapp.commands.execute("notebook:run-cell");
    return cell.outputs.toJSON();
}"""
# The first cell has the explorer, the second is for questions, and the third for another view.
CELL = {"cell_type": "code", "source": "", "metadata": {}, "outputs": [], "execution_count": None}


def run(lab, code, cell=1):
    outputs = lab.evaluate(RUN, [cell, code])
    assert not [output for output in outputs if output["output_type"] == "error"]
    return outputs


def value_of(lab, expression="explorer.selection"):
    return json.loads(run(lab, f"print(json.dumps({expression}))")[0]["text"])


@pytest.fixture(scope="module")
def lab(browser, tmp_path_factory):
    require("anywidget", "jupyterlab")
    folder = tmp_path_factory.mktemp("lab")
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python"}}
    notebook = {"nbformat": 4, "nbformat_minor": 4, "metadata": kernel, "cells": [CELL] * 3}
    (folder / "map.ipynb").write_text(json.dumps(notebook))
    with jupyter_lab(browser, folder, "map.ipynb") as page:
        page.wait_for_function(IS_READY)
        yield page


@pytest.fixture
def frame(lab, trained):
    """A new explorer, with the selection that it had before it was shown."""
    run(lab, "", cell=2)
    run(lab, START.format(trained), cell=0)
    frame = explorer_in(lab)
    wait_for(partial(members, frame), ["bank", "music3"])
    return frame


def test_python_reads_all_of_a_lasso_under_the_filter(lab, frame):
    run(lab, "seen = []; explorer.observe(lambda it: seen.append(len(it.new)), 'selection')")
    selection = partial(value_of, lab)
    draw_lasso(frame)
    items = saved_items(frame)
    assert len(members(frame)) < len(items) < 481
    wait_for(selection, items)

    frame.click("#legend >> text=money")
    frame.click("#legend >> text=music")
    filtered = saved_items(frame)
    wait_for(selection, filtered)
    assert "Lasso" in frame.inner_text("#group-name")
    frame.press("#map", "Escape")
    wait_for(selection, [])
    assert value_of(lab, "seen[:1] + seen[-2:]") == [len(items), len(filtered), 0]


def test_python_sets_the_group_and_keeps_the_focus(lab, frame):
    frame.click("#legend >> text=money")
    wait_for(partial(value_of, lab), ["bank"])
    lab.locator(".jp-Cell .cm-content").nth(1).click()
    run(lab, "explorer.selection = pandas.Index(['fruit7', 'money1'])")
    wait_for(partial(members, frame), ["fruit7", "money1"])
    assert lab.evaluate("document.activeElement.tagName") != "IFRAME"
    run(lab, "explorer.selection = []")
    frame.wait_for_selector("#group", state="hidden")


def test_two_views_agree_and_one_is_in_a_layout(lab, frame):
    run(lab, "ipywidgets.HBox([explorer, ipywidgets.Label('beside')])", cell=2)
    other = explorer_in(lab, 1)
    wait_for(partial(members, other), ["bank", "music3"])
    assert other.evaluate("innerWidth") > 0.8 * frame.evaluate("innerWidth")
    frame.click("#bridges button")
    wait_for(partial(members, other), ["bank"])
    other.press("#map", "Escape")
    other.fill("#search", "rivers17")
    other.press("#search", "Enter")
    wait_for(partial(members, frame), ["rivers17"])
    assert value_of(lab) == ["rivers17"]


def test_neither_end_listens_to_a_third_window(lab, frame):
    lab.evaluate("postMessage({ wasserbed: 'selected', rows: [0] })")
    frame.evaluate("postMessage({ wasserbed: 'select', rows: [0] }, '*')")
    frame.click("#legend >> text=music")
    wait_for(partial(value_of, lab), ["music3"])
