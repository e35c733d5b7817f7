"""What the search forgives, and when its list closes."""

import pytest
from playwright.sync_api import expect
from reader import selection

NAMES = ["beak", "back", "bark", "book", "bunk", "black", "bank", "c", "c++", "c#"]
NAMES += ["From svn to git", "git or svn, and why", "git alone", "asp.net", "network"]


@pytest.mark.parametrize(
    ("typed", "first"), [("bnak", "bank"), ("abnk", "bank"), ("svn gti", "svn git")]
)
def test_swapped_letters_are_the_first_suggestion(explorer, typed, first):
    page = explorer.open(NAMES)
    page.fill("#search", typed)
    expect(page.locator("#matches .suggestion").first).to_have_text(first)


def test_a_suggestion_mends_each_word(explorer):
    page = explorer.open(NAMES)
    page.fill("#search", "gti alnoe")
    expect(page.locator("#matches .suggestion").first).to_have_text("git alone")


def test_punctuation_counts_only_within_a_word(explorer):
    page, both = explorer.open(NAMES), ["From svn to git", "git or svn, and why"]
    searches = {"svn git?": both, '"git", (svn)': both, "svn/git": both, "bank?": ["bank"]}
    searches |= {"c++": ["c++"], "c#?": ["c#"], ".net": ["asp.net"], "?": []}
    for typed, found in searches.items():
        page.fill("#search", typed)
        assert page.locator("#matches .name").all_text_contents() == found, typed


def test_the_list_closes_when_the_reader_turns_away(explorer):
    page = explorer.open(NAMES, fragment="#item=bank")
    matches = page.locator("#matches")
    for leave in [
        lambda: page.click("#caption"),
        lambda: page.click("#map", position={"x": 2, "y": 2}),
        lambda: page.focus("#map"),
        lambda: page.keyboard.press("Escape"),
        lambda: page.keyboard.press("Enter"),
    ]:
        page.fill("#search", "bank")
        expect(matches).to_be_visible()
        leave()
        expect(matches).to_be_hidden()
        expect(selection(page)).to_have_text(["bank"])
    page.fill("#search", "git")
    page.click("#caption")
    page.click("#search")
    expect(matches.locator(".name")).to_have_count(3)
