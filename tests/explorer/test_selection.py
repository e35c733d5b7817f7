"""An explorer's selection without a browser, and the static page in a notebook."""

import sys

import numpy as np
import pandas as pd
import pytest
from notebooks import require
from playwright.sync_api import expect

import wasserbed

POINTS = np.random.default_rng(0).normal(size=(5, 1, 2))
MODEL = wasserbed.Model(POINTS, ["kind", "nice", "7", "8", "9"])


@pytest.fixture
def notebook():
    require("anywidget")
    # A loaded IPython is the sign of a notebook.
    import IPython  # noqa: F401


@pytest.fixture(params=["script", "notebook"])
def anywhere(request, notebook, monkeypatch):
    if request.param == "script":
        monkeypatch.delitem(sys.modules, "IPython")


def test_a_selection_takes_any_labels_once_each(anywhere):
    explorer = MODEL.explore()
    assert isinstance(explorer, wasserbed.Explorer)
    assert repr(explorer).startswith("<wasserbed.Explorer: 5 items")
    assert explorer.selection == []
    for items in [[9, 7, 9.0], np.array([9, 7]), pd.Series(["9", "7"]), pd.Index([9, 7])]:
        explorer.selection = iter([])
        explorer.selection = items
        assert explorer.selection == ["9", "7"]
    with pytest.raises(KeyError, match='did you mean "kind"'):
        explorer.selection = ["nice", "kindd"]
    with pytest.raises(ValueError, match="selection must be a list"):
        explorer.selection = "kind"
    assert explorer.selection == ["9", "7"]


def test_items_that_the_page_leaves_out_are_dropped_with_a_warning(anywhere):
    with pytest.warns(wasserbed.DataWarning, match="only 2 of 5"):
        explorer = MODEL.explore(max_items=2)
    with pytest.warns(wasserbed.DataWarning, match="not on the page.*2, such as '8'") as caught:
        explorer.selection = [8, "nice", 9]
    assert (explorer.selection, len(caught)) == (["nice"], 1)


def test_adding_to_a_selection_is_observed(notebook):
    explorer, seen = MODEL.explore(), []
    explorer.observe(lambda change: seen.append(change.new), "selection")
    explorer.selection += ["nice"]
    explorer.selection += [7]
    assert seen == [["nice"], ["nice", "7"]]


def test_a_widget_is_sent_only_when_shown_and_leaves_the_static_page_too(notebook, tmp_path):
    from IPython.core.formatters import DisplayFormatter

    explorer = MODEL.explore()
    explorer.save(tmp_path / "page.html")
    assert explorer.comm is None
    shown, _ = DisplayFormatter().format(explorer)
    assert shown["application/vnd.jupyter.widget-view+json"]["model_id"] == explorer.comm.comm_id
    assert shown["text/html"].startswith("<iframe")


def test_without_the_extra_the_page_is_static_and_a_selection_names_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "IPython", None)
    monkeypatch.setitem(sys.modules, "anywidget", None)
    explorer = MODEL.explore()
    assert type(explorer) is wasserbed.Explorer
    with pytest.raises(ImportError, match=r"wasserbed\[widget\]"):
        _ = explorer.selection
    with pytest.raises(ImportError, match=r"wasserbed\[widget\]"):
        explorer.selection = ["kind"]


def test_the_static_page_is_ascii_and_shows_any_label(browser):
    labels = ["x café", "x 東京", "x שלום", "x 🎸", "x '></iframe>&amp;\"<b>"]
    explorer = wasserbed.Model(POINTS, labels).explore(title="Карта 🗺")
    frame = explorer._repr_html_()
    assert explorer.html().isascii()
    assert len(frame) < len(explorer.html()) + 10_000
    with browser.new_page(offline=True) as page:
        page.set_content(frame)
        inner = page.frame_locator("iframe")
        expect(inner.locator("#title")).to_have_text("Карта 🗺")
        inner.locator("#search").fill("x")
        inner.locator("#matches >> text=List all").click()
        expect(inner.locator("#group-name")).to_have_text("5 items: “x”")
        assert sorted(inner.locator("#members .name").all_text_contents()) == sorted(labels)


@pytest.mark.parametrize("width", [680, 740, 900])
def test_the_map_has_most_of_a_narrow_cell(browser, width):
    with browser.new_page(offline=True, viewport={"width": width, "height": 576}) as page:
        page.set_content(MODEL.explore().html())
        box = page.locator("#map").bounding_box()
        assert box["width"] * box["height"] > 0.45 * width * 576
