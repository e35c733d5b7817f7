"""The members of sets, and the passages of documents."""

import json

import numpy as np
from playwright.sync_api import expect


def write_members(file):
    """The set a has members of the kinds 0 and 1, and b of 1 and 2."""
    random, lines = np.random.default_rng(0), ["name,set,x0,x1,x2"]
    for name, kind, count in [("a", 0, 36), ("a", 1, 12), ("b", 1, 24), ("b", 2, 24)]:
        for number in range(count):
            vector = ",".join(map(str, 15 * np.eye(3)[kind] + random.normal(size=3)))
            lines.append(f"<i>{name}{kind}-{number},{name},{vector}")
    file.write_text("\n".join(lines))
    return file


def test_a_place_lists_its_members_as_text(explorer, tmp_path):
    page = explorer.open_file(write_members(tmp_path / "in.csv"), "#item=a", "--group", "set")
    lists = page.locator("#places .set-members")
    expect(lists).to_have_count(2)
    page.click("#places >> text=List all 12")
    (entry,) = explorer.run("meanings", "a")
    expected = [member["label"] for member in entry["meanings"][1]["members"]]
    assert lists.nth(1).locator("li").all_text_contents() == expected
    assert all(label.startswith("<i>a1-") for label in expected)


def test_two_sets_meet_where_the_command_says(explorer, tmp_path):
    file = write_members(tmp_path / "in.csv")
    page = explorer.open_file(file, "#item=a&item=b", "--group", "set")
    rows = page.locator("#parts tr")
    expect(rows).to_have_count(len(explorer.run("explain", "a", "b")["parts"]))
    both, first, second = rows.all_text_contents()
    assert all(it in both for it in ["Both", "<i>a1-", "<i>b1-", "and 22 more"])
    assert "<i>a0-" in first
    assert "<i>b2-" in second


def test_a_document_shows_its_text_and_the_passage_of_each_place(explorer, demo):
    file = demo["documents"]
    page = explorer.open_file(file, "#item=injuries")
    with open(file, encoding="utf-8") as lines:
        (text,) = (it["text"] for it in map(json.loads, lines) if it["id"] == "injuries")
    expect(page.locator("#selection .name")).to_have_text("A season of injuries")
    while (more := page.locator("#item .rest")).count():
        more.first.click()
    assert page.locator("#row dd").last.text_content() == text.replace("\n\n", " ")
    assert set(page.locator(".set-members li").all_text_contents()) == set(text.split("\n\n"))
