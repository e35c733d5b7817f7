"""The first screen of a map, the user's columns, and what can be taken out."""

import csv
import io
from itertools import combinations
from xml.etree import ElementTree

import pytest
from made_up import FORMULAS, MARKUP, SIZE, SUBJECTS, TOPICS
from playwright.sync_api import expect
from reader import (
    PHONE,
    address,
    dots_in_view,
    download,
    draw_lasso,
    drawing,
    inside,
    pixel_of,
    selection,
    settle,
)

BOXES = """(texts) => texts.map((text) => text.getBBox())
    .map(({ x, y, width, height }) => [x, y, x + width, y + height])"""


def region_names(page):
    settle(page)
    return page.locator("#overlay .region").all_text_contents()


@pytest.mark.parametrize("explorer", [{}, PHONE], indirect=True)
def test_regions_are_named_from_the_text_and_no_labels_overlap(page):
    assert all(any(topic in name for name in region_names(page)) for topic in TOPICS)
    assert not any("the" in name.split() for name in region_names(page))
    assert dots_in_view(page).count("bank") == 2
    for _ in range(3):
        boxes = page.locator("#overlay text").evaluate_all(BOXES)
        for a, b in combinations(boxes, 2):
            assert a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1]
        page.click("#zoom-in")
        settle(page)


def test_names_get_finer_as_one_zooms(page):
    coarse = region_names(page)
    page.mouse.move(*pixel_of(page, "music0"))
    page.mouse.wheel(0, -600)
    expect(page.locator("#overlay .region")).not_to_have_text(coarse)
    assert any(subject in name for name in region_names(page) for subject in SUBJECTS)
    assert set(region_names(page)) - set(coarse)


def test_without_data_regions_have_colours_and_items_name_them(explorer, trained):
    page = explorer.open_map(trained)
    assert page.locator("#regions .swatch:visible").count() >= 4
    assert all(any(topic in name for name in region_names(page)) for topic in TOPICS)
    expect(page.locator("#key")).to_be_hidden()


def test_the_legend_filters_and_the_address_keeps_that(page):
    expect(page.locator("#legend button")).to_have_text([*sorted(TOPICS), "no value"])
    page.click("#legend >> text=music")
    page.click("#legend >> text=no value")
    page.reload()
    assert set(dots_in_view(page)) == {"fruit0", *(f"music{at}" for at in range(SIZE))}
    page.click("#show-all")
    assert len(set(dots_in_view(page))) == 4 * SIZE + 1


def test_numbers_get_a_scale(page):
    before = drawing(page)
    page.select_option("#color", "score")
    expect(page.locator("#legend .scale")).to_contain_text("12.75")
    assert drawing(page) != before


def test_what_has_no_match_is_counted(page):
    summary = page.locator("#summary")
    expect(summary).to_contain_text('rows that match no item: 1, such as "nobody"')
    expect(summary).to_contain_text('items without a row: 1, such as "fruit0"')


def test_hover_shows_the_row_as_text(page):
    inside(page, "map.camera.show([...spotAt(spotsOf(labels.indexOf('music5'))[0]), 0.01])")
    page.mouse.move(*pixel_of(page, "music5"))
    row = ["music", "the kinds of music in part 5", "-1.375", MARKUP]
    expect(page.locator("#tip dd")).to_have_text(row)
    assert page.locator("img").count() == 0


def test_search_looks_in_the_text_and_suggests_spellings(explorer, trained):
    page = explorer.open_map(
        trained, "--data", trained / "rows.csv", "--show", "*", "--label", "title"
    )
    page.fill("#search", "zansibar")
    expect(page.locator("#matches .suggestion")).to_have_text(["zanzibar"])
    page.keyboard.press("Enter")
    expect(page.locator("#matches .detail")).to_have_text(["Zanzibar"])
    page.keyboard.press("Enter")
    expect(selection(page)).to_have_text(["the books of music in part 6"])
    assert address(page).endswith("#item=music6")
    page.fill("#search", "photos rivers")
    page.click("#matches >> text=List all 15")
    expect(page.locator("#members .name")).to_have_count(15)


def test_a_click_on_a_region_lists_its_items(page):
    box = page.locator("#overlay .region", has_text="fruit").first.bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    expect(page.locator("#group-name")).to_contain_text("fruit")
    page.reload()
    members = page.locator("#members .name").all_text_contents()
    assert len(members) >= 15
    assert all(member.startswith("fruit") for member in members)
    page.click("#legend >> text=music")
    expect(page.locator("#group-name")).to_contain_text(f"0 of {len(members)} items")
    assert b">fruit<" not in download(page, "#save-svg")
    page.click("#show-all")
    expect(page.locator("#members .name")).to_have_text(members)


def test_a_lasso_saves_csv_that_a_spreadsheet_will_not_run(page):
    page.click("#legend >> text=music")
    box = page.locator("#map").bounding_box()
    left, top = box["x"] + 3, box["y"] + 3
    draw_lasso(page, left, top, left + box["width"] - 6, top + box["height"] - 6)
    expect(page.locator("#group-name")).to_have_text(f"{SIZE} of {4 * SIZE + 1} items: Lasso")
    text = download(page, "#save-csv").decode("utf-8-sig")
    rows = {row["item"]: row for row in csv.DictReader(io.StringIO(text))}
    assert set(rows) == {f"music{at}" for at in range(SIZE)}
    remarks = [rows[f"music{at}"]["remark"] for at in range(len(FORMULAS))]
    assert remarks == [*(f"'{formula}" for formula in FORMULAS[:-1]), "a;=1+1"]
    assert rows["music0"]["score"] == "-2.0"


def test_the_view_is_saved_as_svg_and_png(page):
    svg = ElementTree.fromstring(download(page, "#save-svg"))
    texts = {"".join(text.itertext()) for text in svg.findall(".//{*}text")}
    assert {*region_names(page), *TOPICS} <= texts
    assert sum(path.get("d").count("h.1") for path in svg.findall(".//{*}path")) > SIZE
    png = download(page, "#save-png")
    assert png.startswith(b"\x89PNG")
    assert int.from_bytes(png[16:20]) == 2 * int(svg.get("width"))


def test_zoom_and_pan_are_in_the_address(page):
    page.click("#zoom-in")
    page.locator("#map").press("ArrowLeft")
    page.wait_for_url("**#view=*")
    moved = pixel_of(page, "bank")
    x = inside(page, "Number(map.camera.view()[0].toPrecision(8)).toString()")
    page.wait_for_url(f"**#view={x}_*")
    page.reload()
    assert pixel_of(page, "bank") == pytest.approx(moved, abs=0.1)
    page.click("#fit")
    page.wait_for_url("**#")
    assert pixel_of(page, "bank") != pytest.approx(moved, abs=5)
