"""Drives the explorer as a reader would, and holds its numbers to the command line's."""

import numpy as np
import pytest
from playwright.sync_api import expect
from reader import address, cells, drawing, listed_neighbors, selection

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
    assert address(page).endswith("#item=cat&item=dog")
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
    assert page.locator("script").count() == 3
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
    # Playwright does not wait for the page to get a turn of the wheel.
    page.evaluate("addEventListener('wheel', () => (document.body.dataset.wheeled = 'yes'))")
    page.mouse.wheel(0, -300)
    expect(page.locator("body")).to_have_attribute("data-wheeled", "yes")
    assert drawing(page) != fitted
    page.click("#fit")
    assert drawing(page) == fitted


def test_a_large_model_keeps_its_most_frequent_items(explorer):
    labels = [f"w{i}" for i in range(10_050)]
    counts, options = range(1, len(labels) + 1), ["--max-items", "10000"]
    page = explorer.open(labels, (16, 4), counts=counts, options=options)
    expect(page.locator("#summary")).to_contain_text("10,000 most frequent of 10,050")
    page.fill("#search", "w49")
    expect(page.locator("#matches .name").first).to_have_text("w4999")
    page.fill("#search", "w50")
    page.keyboard.press("Enter")
    expect(selection(page)).to_have_text(["w50"])
    assert len(listed_neighbors(page)[0]) >= 10


def test_a_model_that_is_no_map_says_so_and_opens_whole(explorer):
    page = explorer.open([f"w{i}" for i in range(10_050)], (2, 3))
    expect(page.locator("#caption")).to_contain_text("This model is no map")
    expect(page.locator("#caption")).to_contain_text("For a map, train")
    expect(page.locator("#summary")).to_contain_text("10,050 items, each")
    expect(page.locator("#guide")).to_be_hidden()
    expect(page.locator("#overlay .item").first).to_have_text("w0")


def test_colours_stay_with_their_items_and_do_not_repeat(explorer):
    page = explorer.open(WORDS, fragment="#" + "&".join(f"item={word}" for word in WORDS[:30]))
    read = "(all) => all.map((swatch) => getComputedStyle(swatch).backgroundColor)"
    before = page.locator("#selection .swatch").evaluate_all(read)
    assert len(set(before)) == 30
    page.locator("#selection .remove").first.click()
    expect(selection(page)).to_have_count(29)
    assert page.locator("#selection .swatch").evaluate_all(read) == before[1:]


def test_the_title_follows_the_selection_and_stays_text(explorer):
    title = "</title><b>{{}}"
    page = explorer.open(WORDS, options=["--title", title])
    expect(page).to_have_title(title)
    page.fill("#search", "dog")
    page.keyboard.press("Enter")
    expect(page).to_have_title(f"dog \N{EN DASH} {title}")


def test_the_moves_are_those_of_explain_and_sum_to_the_whole(explorer):
    page = explorer.open(WORDS, (16, 4), "#item=cat&item=dog")
    expect(page.locator("#moves tr")).to_have_count(9)
    rows, moves = cells(page, "#moves"), explorer.run("explain", "cat", "dog")["moves"]
    assert [row[:2] for row in rows[:8]] == [[str(m["from"]), str(m["to"])] for m in moves[:8]]
    for column in (2, 4):
        assert sum(float(row[column].rstrip("%")) for row in rows) == pytest.approx(100, abs=0.4)
