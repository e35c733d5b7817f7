"""The state outlasts a click and a reload, Back undoes each step, and the view follows."""

import pytest
from made_up import SIZE
from playwright.sync_api import expect
from reader import (
    address,
    dots_in_view,
    drawing,
    lasso_around,
    list_all,
    members,
    open_region,
    pixel_of,
    selection,
)

GROUPS = {
    "region": lambda page: open_region(page, "fruit"),
    "bridge": lambda page: page.click("#bridges button"),
    "lasso": lambda page: lasso_around(page, "music0"),
    "search": lambda page: list_all(page, "photos"),
}


def shown(page):
    return address(page), page.inner_text("#panel"), drawing(page)


@pytest.mark.parametrize("kind", GROUPS)
def test_a_group_outlasts_a_click_a_reload_and_back(page, kind):
    GROUPS[kind](page)
    assert f"#{kind}=" in address(page)
    listed = members(page)
    page.locator("#members .name").first.click()
    expect(selection(page)).to_have_text(listed[:1])
    assert members(page) == listed
    page.reload()
    assert members(page) == listed
    page.click("#group-clear")
    expect(page.locator("#group")).to_be_hidden()
    expect(selection(page)).to_have_text(listed[:1])
    page.go_back()
    expect(page.locator("#members .name")).to_have_text(listed)


def test_a_click_far_down_a_list_leaves_it_where_it_is(explorer):
    page = explorer.open([f"{at} is a title" + " of words" * (at % 12) for at in range(150)])
    list_all(page, "title")
    row = page.locator("#members .name").nth(90)
    row.scroll_into_view_if_needed()
    before = row.bounding_box()["y"]
    row.click()
    assert row.bounding_box()["y"] == pytest.approx(before, abs=1)
    expect(row).to_be_focused()
    expect(selection(page)).to_be_in_viewport()


def test_a_group_replaces_the_last_in_the_address(page):
    open_region(page, "fruit")
    list_all(page, "photos")
    assert address(page).endswith("#search=photos")


def test_back_undoes_each_step_and_forward_does_it_again(page):
    steps = [
        lambda: page.click("#legend >> text=music"),
        lambda: page.click("#legend >> text=fruit"),
        lambda: open_region(page, "fruit"),
        lambda: page.select_option("#color", "score"),
        lambda: page.click("#whole"),
        lambda: lasso_around(page, "music0"),
    ]
    page.goto(address(page) + "#")
    seen = [shown(page)]
    for step in steps:
        step()
        seen.append(shown(page))
    assert len(set(seen)) == len(seen)
    for expected in reversed(seen[:-1]):
        page.go_back()
        assert shown(page) == expected
    page.go_forward()
    assert shown(page) == seen[1]


def test_back_returns_to_the_view_that_was_left_a_moment_ago(page):
    page.click("#zoom-in")
    moved = pixel_of(page, "bank")
    page.evaluate("""() => {
        for (const button of ["#zoom-out", "#zoom-in", "#regions button"])
            document.querySelector(button).click();
    }""")
    page.go_back()
    assert pixel_of(page, "bank") == pytest.approx(moved, abs=0.1)


def test_a_region_is_brought_into_view(page):
    for _ in range(8):
        page.click("#zoom-in")
    for topic in ["fruit", "music"]:
        open_region(page, topic)
        seen = set(dots_in_view(page))
        assert len(seen & set(members(page))) >= 0.95 * len(members(page)) > 0
        assert len(seen) < 3 * SIZE


def test_a_button_shows_the_whole_map_and_keeps_the_selection(page):
    page.goto(address(page) + "#item=fruit1")
    near = dots_in_view(page)
    assert len(set(near)) < 3 * SIZE
    page.click("#whole")
    page.reload()
    assert len(set(dots_in_view(page))) == 4 * SIZE + 1
    expect(selection(page)).to_have_text(["fruit1"])
    page.click("#fit")
    assert dots_in_view(page) == near


@pytest.mark.parametrize(
    ("fragment", "notice"),
    [
        ("region=99999", "Not in this file: that region"),
        ("region=0-3", "Not in this file: that region"),
        ("bridge=99998_99999", "Not in this file: that bridge"),
        ("lasso=1_2_x&view=1_2_0&range=_", ""),
    ],
)
def test_an_address_that_names_nothing_opens_the_whole_map(page, fragment, notice):
    page.goto(f"{address(page)}#{fragment}")
    expect(page.locator("#notice")).to_have_text(notice)
    expect(page.locator("#group")).to_be_hidden()
    assert len(set(dots_in_view(page))) == 4 * SIZE + 1
