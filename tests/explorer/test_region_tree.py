"""What the page makes of regions, bridges and reasons, which are written into it here."""

import base64
import json
import re
import zlib

import numpy as np
import pytest
from planted import write_map
from playwright.sync_api import expect
from reader import PHONE, address, download, inside, members, pixel_of, selection, settle

OUTSIDE = 65535
COLUMNS = [("<b>Umod", True), ("Slc12a1", True), ("Lrp2", False)]
# The id, the parent and the name. Money and rivers have parts, and music has none.
TREE = [
    (70, None, "money · loans · interest and all of its many kinds"),
    (8, None, "rivers · lakes · streams and all of their many kinds"),
    (31, None, "music · songs"),
    (5, 0, "coins · notes"),
    (6, 0, "money · debts"),
    (9, 1, "deltas · shores"),
]
SPOTS = """Array.from(spots.item, (item, spot) =>
    [labels[item], ...spotAt(spot), spots.isOverflow[spot]])"""
# For each name on the map, its text and its box.
NAMES = """(texts) => texts.map((text) => {
    const { x, y, width, height } = text.getBBox();
    return [text.textContent, x, y, x + width, y + height];
})"""


def pack(numbers, kind):
    array = np.array(numbers, kind).ravel()
    planes = array.view(np.uint8).reshape(-1, array.itemsize).T.tobytes()
    return base64.b64encode(zlib.compress(planes, wbits=-15)).decode()


def rewrite(explorer, **changes):
    def change(found):
        return json.dumps(json.loads(found[0]) | changes).replace("<", "\\u003c")

    text = explorer.html.read_text(encoding="utf-8")
    explorer.html.write_text(re.sub(r'(?<=id="data">)[^<]*', change, text), encoding="utf-8")
    explorer.page.reload()


@pytest.fixture
def page(explorer):
    """The planted map, with `TREE` for its regions."""
    write_map(explorer.model)
    explorer.run("explore", "-o", explorer.html)
    explorer.page.goto(explorer.html.as_uri())
    spots, labels = inside(explorer.page, f"[{SPOTS}, labels]")
    first = {label: np.array(at) for label, *at, _ in reversed(spots)}
    topics = np.array([first[f"{topic}0"] for topic in ["money", "river", "music"]])
    finest = []
    for label, *at, _ in spots:
        topic = np.linalg.norm(topics - at, axis=1).argmin()
        own = [3 if at[0] < topics[0, 0] else 4, 5, 2][topic]
        finest.append(OUTSIDE if label == "music1" else 3 if label == "bank" and own == 4 else own)

    def region(index, id, parent, name):
        pairs = zip(spots, finest, strict=True)
        own = [s for s, of in pairs if of != OUTSIDE and index in (of, TREE[of][1]) and not s[3]]
        return {
            "id": id,
            "level": int(parent is not None),
            "parent": parent,
            "name": name,
            "at": np.mean([spot[1:3] for spot in own], axis=0).tolist(),
            "items": len({spot[0] for spot in own}),
            "columns": [{"name": n, "is_higher": is_higher} for n, is_higher in COLUMNS if id == 8],
        }

    reasons = np.zeros((len(spots), 3))
    bank = [spot[0] for spot in spots].index("bank")
    reasons[bank : bank + 2] = [[2, 1, 0], [3, 0, 0]]
    bridged = [(1, ["music3", "bank"]), (2, ["money7"])]
    rewrite(
        explorer,
        regions=[region(index, *row) for index, row in enumerate(TREE)],
        spot_regions=pack(finest, np.uint16),
        no_regions=None,
        bridges=[{"a": 0, "b": b, "items": [labels.index(x) for x in own]} for b, own in bridged],
        reasons={
            "kind": "words",
            "terms": ["loan", "<i>rate", "shore"],
            "of_spots": pack(reasons, np.uint32),
        },
    )
    return explorer.page


def names(page, selector=".region"):
    settle(page)
    return page.locator(f"#overlay {selector}").all_text_contents()


def test_a_place_has_its_finest_name_its_evidence_and_its_reasons(page):
    page.goto(address(page) + "#item=bank")
    headings = ["50% coins · notes", "38% deltas · shores", "12% music · songs"]
    expect(page.locator("#places h3")).to_have_text(headings)
    notes = ["in money · loans; evidence 0.88", "in rivers · lakes; evidence 0.75", "overflow"]
    expect(page.locator("#places .about")).to_have_text(notes)
    expect(page.locator("#places .reasons")).to_contain_text([": <i>rate, loan", ": shore"])
    expect(page.locator("#places .reasons")).to_have_count(2)
    page.click("#places h3 button")
    assert address(page).endswith("#region=5")
    page.goto(address(page) + "&item=music1")
    expect(page.locator("#places h3")).to_have_text(["100% in no region"])


def test_a_region_lists_its_columns_and_leads_to_its_parts_and_back(page):
    page.goto(address(page) + "#region=8")
    expect(page.locator("#group-facts dt")).to_have_text(["Higher", "Lower", "Parts"])
    facts = ["<b>Umod, Slc12a1", "Lrp2", "deltas · shores"]
    expect(page.locator("#group-facts dd")).to_have_text(facts)
    page.click("#group-facts button")
    assert address(page).endswith("#region=9")
    expect(page.locator("#group-facts dt")).to_have_text(["Part of"])
    page.click("#group-facts button")
    assert address(page).endswith("#region=8")


@pytest.mark.parametrize("explorer", [{}, PHONE], indirect=True)
def test_names_that_start_alike_are_told_apart(explorer, page):
    regions, start = inside(page, "(await import('#data')).data.regions"), "low tuft_shape_solidity"
    for region, last in zip(regions, ["coins", "lakes", "songs"], strict=False):
        region["name"] = f"{start} · high tuft_area · {last}"
    rewrite(explorer, regions=regions)
    assert len(set(names(page, ".region:not(.finer)"))) == 3
    assert len(set(page.locator("#bridges button").all_text_contents())) == 2


def test_overflow_makes_no_item_a_member(page):
    page.goto(address(page) + "#region=31")
    expect(page.locator("#group-name")).to_have_text("39 items: music · songs")
    assert "bank" not in members(page)


def test_a_bridge_lists_its_items_in_their_order_with_both_shares(page):
    expect(page.locator("#bridges li")).to_have_text(
        ["money · loans ↔ rivers · lakes2", "money · loans ↔ music · songs1"]
    )
    page.click("#bridges button")
    assert address(page).endswith("#bridge=70_8")
    assert members(page) == ["music3", "bank"]
    expect(page.locator("#members .count").last).to_have_text("50% · 38%")
    lines = download(page, "#save-csv").decode("utf-8-sig").splitlines()
    assert lines[::2] == ["item,share_a,share_b", "bank,0.5,0.375"]


def test_bands_are_drawn_saved_and_opened(page):
    bands = page.locator("#overlay .band")
    expect(bands).to_have_count(2)
    wide, narrow = (float(band.get_attribute("stroke-width")) for band in bands.all())
    assert wide > narrow
    assert download(page, "#save-svg").count(b'class="band"') == 2
    x, y = bands.last.evaluate("""(band) => {
        const at = band.getPointAtLength(band.getTotalLength() / 2);
        return [at.x, at.y];
    }""")
    page.click("#map", position={"x": x, "y": y})
    assert address(page).endswith("#bridge=70_31")
    page.mouse.move(0, 0)
    expect(bands).to_have_count(1)
    page.click("#members .name")
    expect(selection(page)).to_have_text(["money7"])
    expect(bands).to_have_count(0)


def test_the_first_screen_has_finer_names_that_say_something_new(page):
    assert len(names(page, ".region:not(.finer)")) == 3
    finer = names(page, ".finer")
    assert any("deltas" in name for name in finer)
    assert not any("money" in name for name in finer)


@pytest.mark.parametrize(
    ("item", "name"), [("river0", "deltas · shores"), ("music0", "music · songs")]
)
def test_zooming_in_gives_the_finest_name_that_there_is(page, item, name):
    page.mouse.move(*pixel_of(page, item))
    page.mouse.wheel(0, -1000)
    expect(page.locator("#overlay .region")).to_have_text([name])


@pytest.mark.parametrize("explorer", [{}, PHONE], indirect=True)
def test_a_name_lies_on_its_own_dots(page):
    for zooms in range(2):
        dots = inside(page, f"{SPOTS}.map(([label, x, y]) => [label, ...map.camera.pixel([x, y])])")
        found = page.locator("#overlay .region:not(.finer)").evaluate_all(NAMES)
        assert len(found) == 3, zooms
        for text, left, top, right, bottom in found:
            own = np.array([at for label, *at in dots if label[:5] == text[:5]])
            middle = [(left + right) / 2, (top + bottom) / 2]
            assert np.linalg.norm(own - middle, axis=1).min() < 20
            under = [label for label, x, y in dots if left < x < right and top < y < bottom]
            others = [label for label in under if label[:5] not in (text[:5], "bank", "cash")]
            assert len(others) <= 0.1 * len(under)
        for _ in range(3):
            page.click("#zoom-out")


def test_many_regions_are_listed_on_request_and_take_the_colours_again(explorer, page):
    spots = inside(page, "spots.count")
    region = {"level": 0, "parent": None, "at": [0, 0], "items": 1, "columns": []}
    regions = [region | {"id": at, "name": f"region {at}"} for at in range(40)]
    rewrite(explorer, regions=regions, spot_regions=pack([30] * spots, np.uint16), bridges=[])
    expect(page.locator("#regions li")).to_have_count(12)
    page.click("text=List all 40 regions")
    expect(page.locator("#regions button").nth(12)).to_be_focused()
    read = "(all) => all.map((swatch) => getComputedStyle(swatch).backgroundColor)"
    colors = page.locator("#regions .swatch").evaluate_all(read)
    assert colors[24:] == colors[:16]
    svg = download(page, "#save-svg").decode()
    stroke = "#{:02x}{:02x}{:02x}".format(*map(int, re.findall(r"\d+", colors[30])))
    assert set(re.findall(r'stroke="(#\w+)"', svg)) == {stroke}
