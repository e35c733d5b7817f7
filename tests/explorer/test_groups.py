"""A group's counts, and the files in which it is saved."""

import csv
import re

import numpy as np
from made_up import SIZE
from playwright.sync_api import expect
from reader import address, download, lasso_around, list_all, members, open_region, saved_name

CELLS = ["+1", "-1", "-1.5e3", "-1e999", "-inf", "+x", "=A1", "@a", "'quoted", "-", "a;=1", "a,=1"]
CELLS += ['say "hi"', "#tag", "%d", "two\nlines", "a\t=1", " =1", " -1", "\N{NO-BREAK SPACE}@a"]
# With its quotes, which a reader of CSV would drop.
FIRST_CELL = re.compile(r'(?m)^((?:"[^"]*")+|[^,]*),.*\n')


def test_each_count_is_that_of_the_list_that_it_opens(page):
    rows = page.locator("#regions li, #bridges li").all()
    assert len(rows) > 4
    for row in rows:
        row.locator("button").click()
        count, name = row.locator(".count").inner_text(), row.locator("button").inner_text()
        expect(page.locator("#group-name")).to_contain_text(name)
        assert page.inner_text("#group-name").split()[0] == count
        assert download(page, "#save-csv").count(b"\n") == 1 + int(count)


def test_regions_and_bridges_are_those_of_the_commands(explorer, page, trained):
    table = ["--data", trained / "rows.csv", "--show", "*"]
    regions, bridges = explorer.run("regions", *table), explorer.run("bridges", *table)
    for region in regions[0], regions[-1]:
        page.goto(f"{explorer.html.as_uri()}#region={region['id']}")
        expect(page.locator("#group-name")).to_have_text(
            re.compile(f"{region['items']} items?: {re.escape(region['name'])}$")
        )
        assert set(members(page)) == set(explorer.run("regions", "--items", str(region["id"])))
    a, b = (str(bridges[0][end]) for end in "ab")
    page.click("#bridges button")
    assert address(page).endswith(f"#bridge={a}_{b}")
    assert members(page) == [row["item"] for row in explorer.run("bridges", a, b)]


def test_one_gaussian_is_said_to_have_no_regions(explorer):
    vectors = explorer.model.with_name("vectors.npy")
    np.save(vectors, np.random.default_rng(0).normal(size=(600, 20)))
    page = explorer.open_trained("vectors", vectors)
    expect(page.locator("#no-regions")).to_contain_text("no regions")
    expect(page.locator("#overlay .item").first).to_be_visible()
    expect(page.locator("#guide:visible, #bridging:visible, #overlay .region")).to_have_count(0)


def test_a_group_says_what_the_filter_hides(page):
    page.click("#legend >> text=music")
    page.fill("#search", "photos")
    page.click("#matches >> text=List all 60 (the filter shows 15)")
    expect(page.locator("#regions-note:visible, #bridges-note:visible")).to_have_count(2)
    expect(page.locator("#group-name")).to_have_text("15 of 60 items: “photos”")
    expect(page.locator("#group-filter")).to_contain_text("The filter hides 45.")
    assert download(page, "#save-csv").count(b"\n") == 1 + len(members(page)) == 16
    page.click("#group-unfilter")
    expect(page.locator("#group-name")).to_have_text("60 items: “photos”")
    expect(page.locator("#group-filter")).to_be_hidden()
    expect(page.locator("#regions-note:visible, #bridges-note:visible")).to_have_count(0)


def test_a_long_list_says_how_many_only_its_file_has(page):
    list_all(page, "part")
    rest = 4 * SIZE - 1 - len(members(page))
    expect(page.locator("#members li").last).to_contain_text(f"the other {rest}.")
    assert download(page, "#save-csv").count(b"\n") == 4 * SIZE


def test_a_file_is_named_after_what_it_holds(page):
    assert saved_name(page, "#save-png") == "model.png"
    open_region(page, "fruit")
    assert saved_name(page, "#save-csv").startswith("model-")
    assert "fruit" in saved_name(page, "#save-csv")
    lasso_around(page, "fruit1")
    assert saved_name(page, "#save-csv") == "model-Lasso.csv"
    list_all(page, "../photos music")
    assert saved_name(page, "#save-csv") == "model-photos-music.csv"
    page.click("#members .name")
    assert saved_name(page, "#save-svg") == f"model-{members(page)[0]}.svg"


def test_cells_are_guarded_and_quoted_as_by_export(explorer):
    table, exported = (explorer.model.with_name(name) for name in ["rows.csv", "exported.csv"])
    with table.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_ALL)
        writer.writerows([("id", "=kind"), *((cell, "all") for cell in CELLS)])
    page = explorer.open(CELLS, (1, 1), "#search=all", options=["--data", table, "--show", "*"])
    explorer.run("export", "-o", exported)

    ours = download(page, "#save-csv").decode("utf-8-sig")
    theirs = exported.read_text(encoding="utf-8-sig")
    assert ours.startswith("item,'=kind\n'+1,all\n-1,all\n")
    assert len(FIRST_CELL.findall(ours)) == 1 + len(CELLS)
    assert FIRST_CELL.findall(ours)[1:] == FIRST_CELL.findall(theirs)[1:]
