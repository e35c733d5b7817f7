"""Drives the explorer as a reader would, and holds its numbers to the command line's."""

import numpy as np
import pytest
from playwright.sync_api import expect

WORDS = ["scatter", "catalog", "cat", "Café", "dog", *(f"item{i}" for i in range(60))]
AWKWARD = [
    "</script><script>alert(1)</script>",
    "<!--<script>",
    "<img src=x onerror=alert(1)>",
    "{{script}}",
    "__proto__",
    "a&item=b #c+d%20",
    '"quoted" \\ 東京',
]


def selection(page):
    return page.locator("#selection .name")


def listed_neighbors(page):
    expect(page.locator("#neighbors")).to_have_attribute("aria-busy", "false", timeout=20_000)
    names = page.locator("#neighbors .name").all_text_contents()
    return names, [float(x) for x in page.locator("#neighbors .distance").all_text_contents()]


def drawing(page):
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    return page.evaluate("document.getElementById('map').toDataURL()")


def test_search_click_compare_and_go_back(explorer):
    page = explorer.open(WORDS)
    overview = drawing(page)
    page.locator("#search").press_sequentially("ca")
    expect(page.locator("#matches .name")).to_have_text(["catalog", "cat", "Café", "scatter"])
    page.locator("#search").press_sequentially("t")
    expect(page.locator("#matches .name")).to_have_text(["cat", "catalog", "scatter"])
    page.keyboard.press("Enter")
    expect(selection(page)).to_have_text(["cat"])
    assert drawing(page) != overview

    nearest = listed_neighbors(page)[0][0]
    page.locator("#neighbors .name").first.click()
    expect(selection(page)).to_have_text([nearest])
    page.go_back()
    expect(selection(page)).to_have_text(["cat"])

    page.fill("#search", "dog")
    page.click("#matches .compare")
    expect(selection(page)).to_have_text(["cat", "dog"])
    assert page.url.endswith("#item=cat&item=dog")
    page.reload()
    page.click("#plan summary")
    expect(page.locator("#moves tr").first).to_be_visible()
    page.locator("#selection .remove").first.click()
    expect(selection(page)).to_have_text(["dog"])
    expect(page.locator("#plan")).to_be_hidden()


@pytest.mark.parametrize(
    ("ground", "p", "reg", "shape"),
    [
        ("euclidean", 1, 0.05, (16, 4)),
        ("manhattan", 2, 0.001, (6, 2)),
        ("chebyshev", 1.5, 0, (7, 3)),
        ("hyperbolic", 1, 1.0, (5, 2)),
        ("euclidean", 1, 0.1, (1, 1)),
    ],
)
def test_distances_are_the_converged_ones(explorer, ground, p, reg, shape):
    page = explorer.open(WORDS, shape, "#item=cat&item=dog", ground=ground, p=p, reg=reg)
    names, distances = listed_neighbors(page)
    expected = explorer.run("neighbors", "cat", "-n", str(len(names)))[0]["neighbors"]
    assert len(names) >= 10
    assert names == [neighbor["item"] for neighbor in expected]
    np.testing.assert_allclose(distances, [neighbor["distance"] for neighbor in expected], 1e-3)
    distance = explorer.run("distance", "cat", "dog")["distance"]
    assert float(page.text_content("#distance")) == pytest.approx(distance, 1e-3)


def test_labels_stay_text(explorer):
    page = explorer.open(AWKWARD)
    for label in AWKWARD:
        page.fill("#search", label)
        page.keyboard.press("Enter")
        expect(selection(page)).to_have_text([label])
        assert sorted([label, *listed_neighbors(page)[0]]) == sorted(AWKWARD)
    assert page.locator("script").count() == 2
    assert page.locator("img").count() == 0


def test_an_unknown_item_in_the_address_is_reported(explorer):
    page = explorer.open(WORDS, fragment="#item=<b>cow&item=cat")
    expect(page.locator("#notice")).to_have_text("Not in this file: <b>cow")
    expect(selection(page)).to_have_text(["cat"])


def test_the_map_pans_zooms_and_takes_clicks(explorer):
    page = explorer.open(["only"])
    box = page.locator("#map").bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 50, y + 40)
    page.mouse.up()
    expect(selection(page)).to_have_count(0)
    page.click("#zoom-in")
    page.mouse.click(x + 75, y + 60)
    expect(selection(page)).to_have_text(["only"])

    fitted = drawing(page)
    page.mouse.move(x - 200, y - 200)
    page.mouse.wheel(0, -300)
    assert drawing(page) != fitted
    page.click("#fit")
    assert drawing(page) == fitted


def test_a_large_model_keeps_its_most_frequent_items(explorer):
    labels = [f"w{i}" for i in range(10_050)]
    page = explorer.open(labels, (16, 4), counts=range(1, len(labels) + 1))
    expect(page.locator("#summary")).to_contain_text("10,000 most frequent of 10,050")
    page.fill("#search", "w49")
    expect(page.locator("#matches .name").first).to_have_text("w4999")
    page.fill("#search", "w50")
    page.keyboard.press("Enter")
    expect(selection(page)).to_have_text(["w50"])
    assert len(listed_neighbors(page)[0]) >= 10
