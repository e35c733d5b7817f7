"""Colours, filters and links from the user's columns."""

import csv
from xml.etree import ElementTree

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from reader import PHONE, dots_in_view, download, settle

ITEMS = range(120)
BLUE, ORANGE, GREY = "#0072b2", "#d55e00", "#c4c8cf"
CANVAS_COLORS = """() => {
    const canvas = document.getElementById("map"), { width, height } = canvas;
    const copy = new OffscreenCanvas(width, height).getContext("2d");
    copy.drawImage(canvas, 0, 0);
    const { data } = copy.getImageData(0, 0, width, height), found = new Set();
    for (let at = 0; at < data.length; at += 4) {
        if (data[at + 3] > 220) found.add(data.slice(at, at + 3).join(" "));
    }
    return [...found].map((color) => color.split(" ").map(Number));
}"""
LONG = "https://example.org/" + "a" * 400
NOTES = [
    "see https://example.org/a_(b)?c=1&d=<e>, or (HTTP://example.org/it's).",
    "javascript:alert(1) data:text/html,x file:///x ftp://example.org http:// https://[",
    "['https://example.org/a', 'https://example.org/b']",
    LONG,
]


def row(item):
    return {
        "id": f"n{item}",
        "tags": "|".join(name for name, step in [("even", 2), ("third", 3)] if item % step == 0),
        "authors": f"Author, {item // 2}; Author, {item // 2 + 1}",
        "size": item / 10 if item else "",
        "date": f"2024-{1 + item // 20:02}-{1 + item % 20:02} 18:30",
        "time": f"2024-02-29 {item // 60:02}:{item % 60:02}",
        "note": NOTES[item] if item < len(NOTES) else f"note {item}",
    }


@pytest.fixture
def page(explorer, tmp_path):
    with (tmp_path / "rows.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([list(row(0)), *(row(item).values() for item in ITEMS)])
    options = ["--data", tmp_path / "rows.csv", "--show", "*"]
    return explorer.open([f"n{item}" for item in ITEMS], (1, 2), "#view=0_0_12", options=options)


def shown(page):
    return sorted(int(label[1:]) for label in dots_in_view(page))


def painted(page):
    """Which of the first two colours, and of grey, the dots have."""
    settle(page)
    found = page.evaluate(CANVAS_COLORS)
    pixels = {it: list(bytes.fromhex(it[1:])) for it in [BLUE, ORANGE, GREY]}
    return {color for color, own in pixels.items() if pytest.approx(own, abs=8) in found}


def test_each_value_of_a_cell_colours_and_filters(explorer, page):
    expect(page.locator("#legend button")).to_have_text(["even", "third", "no value"])
    assert page.get_attribute("#legend button >> nth=1", "title") == "40 items"
    page.click("#legend >> text=third")
    assert (shown(page), painted(page)) == (list(ITEMS[::3]), {ORANGE})
    page.click("#legend >> text=even")
    assert shown(page) == [item for item in ITEMS if item % 2 == 0 or item % 3 == 0]
    expect(page.locator("#legend-note")).to_have_text("80 of 120 items shown.")
    paths = ElementTree.fromstring(download(page, "#save-svg")).iterfind(".//{*}path[@fill]")
    slices = {it.get("fill"): it.get("d").count("z") for it in paths if "z" in it.get("d")}
    assert slices == {BLUE: 20, ORANGE: 20}


def test_an_item_shows_the_values_of_its_lists(explorer, page):
    page.goto(f"{explorer.html.as_uri()}#item=n6")
    values = ["even · third", "Author, 3 · Author, 4", "0.6", row(6)["date"], row(6)["time"]]
    expect(page.locator("#row dd")).to_have_text([*values, "note 6"])


@pytest.mark.parametrize("explorer", [PHONE], indirect=True)
def test_a_long_legend_leaves_room_on_a_phone(page):
    page.select_option("#color", "authors")
    key, panel = (page.locator(part).bounding_box() for part in ["#key", "#panel"])
    assert key["height"] < 0.7 * panel["height"]
    page.click("#legend button >> nth=39")
    assert len(shown(page)) == 4


def test_a_dot_has_a_slice_for_each_value(explorer, tmp_path):
    (tmp_path / "rows.csv").write_text("id,tags\nn0,a|b\nn1,b|a\n")
    options = ["--data", tmp_path / "rows.csv", "--color", "tags"]
    assert painted(explorer.open(["n0", "n1"], (1, 2), options=options)) == {BLUE, ORANGE}


def test_rare_values_are_found_by_name_and_get_colours_when_shown_alone(page):
    page.select_option("#color", "authors")
    expect(page.locator("#legend button")).to_have_count(40)
    expect(page.locator("#legend-note")).to_have_text("21 more can be found by name.")
    assert GREY in painted(page)
    page.fill("#find-value", "OR, 60")
    page.click("#legend button")
    assert (shown(page), painted(page)) == ([118, 119], {BLUE})
    page.fill("#find-value", "")
    page.click('#legend >> text="Author, 1"')
    assert (shown(page), painted(page)) == ([0, 1, 2, 3, 118, 119], {BLUE, ORANGE})
    swatch = page.locator("#legend button", has_text="Author, 60").locator(".swatch")
    expect(swatch).to_have_css("background-color", "rgb(213, 94, 0)")


@pytest.mark.parametrize(
    ("column", "extremes", "ends", "items"),
    [
        ("size", ["0.1", "11.9"], ["0.3", "1.1"], range(3, 12)),
        ("date", ["2024-01-01", "2024-06-20"], ["2024-01-20", "2024-02-02"], range(19, 22)),
        (
            "time",
            ["2024-02-29T00:00", "2024-02-29T01:59"],
            ["2024-02-29T00:58", "2024-02-29T01:01"],
            range(58, 62),
        ),
    ],
)
@pytest.mark.parametrize("explorer", [{"timezone_id": "Asia/Tokyo"}], indirect=True)
def test_a_range_includes_its_ends_and_is_in_the_address(page, column, extremes, ends, items):
    page.select_option("#color", column)
    fields = page.locator("#range input").all()
    assert [field.input_value() for field in fields] == extremes
    for field, end in reversed(list(zip(fields, ends, strict=True))):
        field.fill(end)
        field.blur()
    assert shown(page) == list(items)
    page.reload()
    assert (shown(page), [field.input_value() for field in fields]) == (list(items), ends)
    page.go_back()
    expect(fields[0]).to_have_value(extremes[0])
    assert shown(page) == list(range(column == "size", items.stop))
    page.click("#show-all")
    assert shown(page) == list(ITEMS)


def test_a_date_can_be_typed_digit_by_digit(page):
    page.select_option("#color", "date")
    page.focus("#range-low")
    page.keyboard.type("06192024")
    assert shown(page) == [118, 119]


def test_only_web_addresses_are_links(explorer, page):
    expected = [
        ["https://example.org/a_(b)?c=1&d=", "HTTP://example.org/it's"],
        [],
        ["https://example.org/a", "https://example.org/b"],
        [LONG],
    ]
    for item, addresses in enumerate(expected):
        page.goto(f"{explorer.html.as_uri()}#item=n{item}")
        expect(page.locator("#row dd").last).to_contain_text(NOTES[item][:299])
        links = page.locator("#row a").all()
        assert [link.get_attribute("href") for link in links] == addresses
        assert all(link.get_attribute("rel") == "noopener noreferrer" for link in links)


@pytest.mark.parametrize("explorer", [PHONE], indirect=True)
def test_the_fields_fit_a_phone_and_have_names(page):
    for column, field in [("authors", "#find-value"), ("time", "#range-high")]:
        page.select_option("#color", column)
        box = page.locator(field).bounding_box()
        assert box["x"] + box["width"] <= PHONE["viewport"]["width"]
        violations = Axe().run(page).response["violations"]
        assert [found for found in violations if found["impact"] in {"serious", "critical"}] == []
