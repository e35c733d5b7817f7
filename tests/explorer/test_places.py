"""Places and comparisons on a map, held to the command line's, on a desk and on a phone."""

import html

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from planted import write_map
from playwright.sync_api import expect
from reader import PHONE, cells, download, listed_neighbors, pixel_of, selection


def test_places_and_their_neighbours_are_those_of_meanings(explorer, trained):
    page = explorer.open_map(trained, "--data", trained / "rows.csv", "--show", "*")
    page.click("#bridges button")
    page.click("#members .name >> text=bank")
    expect(page.locator("#places")).to_have_attribute("aria-busy", "false")
    meanings = explorer.run("meanings", "bank", "-n", "6")[0]["meanings"]
    headings = page.locator("#places h3").all_text_contents()
    assert len(headings) == len(meanings) == 2
    for heading, own, meaning in zip(
        headings, page.locator("#places ul").all(), meanings, strict=True
    ):
        assert float(heading.split("%")[0]) == pytest.approx(100 * meaning["share"], abs=0.5)
        assert meaning["neighbors"][0].rstrip("0123456789") in heading
        assert own.locator(".name").all_text_contents() == meaning["neighbors"]
    names, distances = listed_neighbors(page)
    expected = explorer.run("neighbors", "bank", "-n", "12")[0]["neighbors"]
    assert names == [neighbor["item"] for neighbor in expected]
    np.testing.assert_allclose(distances, [neighbor["distance"] for neighbor in expected], 1e-3)
    expect(page.locator("#overlay .tie")).to_have_count(1)
    expect(page.locator("#overlay .selected")).to_have_count(2)
    expect(page.locator("#overlay .neighbor").nth(11)).to_be_attached()


def open_planted(explorer, fragment="", copies=0):
    write_map(explorer.model, copies)
    explorer.run("explore", "-o", explorer.html)
    explorer.page.goto(explorer.html.as_uri() + fragment)
    return explorer.page


def test_overflow_is_hollow_and_named_so(explorer):
    page = open_planted(explorer, "#item=bank")
    expect(page.locator("#places h2")).to_have_text("2 places, and 1 of overflow")
    notes = ["evidence 0.88", "evidence 0.75", "overflow"]
    expect(page.locator("#places .about")).to_contain_text(notes)
    expect(page.locator("#overlay .selected")).to_have_text(["bank 50%", "bank 38%"])
    expect(page.locator("#overlay .tie")).to_have_count(1)
    expect(page.locator("#overlay .overflow")).to_have_count(2)
    expect(page.locator("#bridges .count")).to_have_text(["1"])
    assert b" 0 1 0 .01 0" in download(page, "#save-svg")
    page.goto(explorer.html.as_uri() + "#item=cash&item=music0")
    expect(page.locator("#compared")).to_be_visible()
    assert [row[1] for row in cells(page, "#parts") if "overflow" in row[0]] == ["37.5%"]


def test_an_unplaced_item_is_said_to_be_so(explorer):
    page = open_planted(explorer, "#item=zero")
    expect(page.locator("#notice")).to_contain_text("zero is unplaced")
    expect(page.locator("#summary")).to_contain_text("Unplaced, and not drawn: 1.")
    page.fill("#search", "Zer")
    expect(page.locator("#matches li")).to_contain_text(["zero is unplaced"])
    page.press("#search", "Enter")
    expect(selection(page)).to_have_count(0)


@pytest.mark.parametrize("item", ["money0", "copy3", "copy2999", "money1"])
def test_copies_are_neighbours_in_their_order(explorer, item):
    page = open_planted(explorer, f"#item={item}", copies=3000)
    expected = explorer.run("neighbors", item, "-n", "12")[0]["neighbors"]
    assert listed_neighbors(page)[0] == [neighbor["item"] for neighbor in expected]


def test_a_click_inside_a_cloud_or_a_right_click_keeps_the_selection(explorer, trained):
    page = explorer.open_map(trained, fragment="#item=bank")
    page.click("#zoom-out")
    page.click("#zoom-out")
    x, y = pixel_of(page, "bank")
    page.mouse.click(x + 2, y + 2)
    page.mouse.click(*pixel_of(page, "fruit1"), button="right")
    assert selection(page).all_text_contents() == ["bank"]
    page.mouse.click(*pixel_of(page, "fruit1"))
    expect(page.locator("#selection")).not_to_contain_text("bank")


@pytest.mark.parametrize("explorer", [PHONE], indirect=True)
def test_on_a_phone_results_are_in_view_and_touch_adds_a_third_item(explorer, trained):
    page = explorer.open_map(trained)
    for text, button in [("bank", "name"), ("music0", "compare"), ("fruit1", "add")]:
        page.fill("#search", text)
        expect(page.locator(f"#matches .{button}").first).to_be_in_viewport(ratio=1)
        page.locator(f"#matches .{button}").first.tap()
        expect(selection(page).last).to_have_text(text)
        expect(page.locator("#map")).to_be_in_viewport(ratio=0.99)
        expect(
            page.locator("#places .name, #parts td").locator("visible=true").first
        ).to_be_in_viewport()
    expect(selection(page)).to_have_text(["bank", "music0", "fruit1"])


@pytest.mark.parametrize("explorer", [{}, PHONE], indirect=True)
def test_axe_finds_nothing_serious(explorer, trained):
    page = explorer.open_map(trained, "--data", trained / "rows.csv", "--show", "*")
    for fragment in ["only=music", "item=bank", "item=bank&item=money0", "region=0&color=score"]:
        page.goto(f"{explorer.html.as_uri()}#{fragment}")
        page.fill("#search", "mus" if "money0" in fragment else "")
        violations = Axe().run(page).response["violations"]
        assert [found for found in violations if found["impact"] in {"serious", "critical"}] == []


def test_it_works_in_a_notebooks_frame(browser, trained):
    source = html.escape((trained / "map.html").read_text(encoding="utf-8"))
    with browser.new_page(offline=True) as page:
        errors = []
        page.on("pageerror", errors.append)
        look = 'sandbox="allow-scripts allow-downloads" width="1000" height="600"'
        page.set_content(f'<iframe {look} srcdoc="{source}"></iframe>')
        frame = page.frame_locator("iframe")
        frame.locator("#legend >> text=money").click()
        expect(frame.locator("#show-all")).to_be_visible()
        frame.locator("#bridges button").first.click()
        frame.locator("#members .name >> text=bank").click()
        expect(frame.locator("#places h3")).to_have_count(2)
        assert errors == []
