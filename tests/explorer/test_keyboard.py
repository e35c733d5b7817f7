"""The page without a pointer."""

from playwright.sync_api import expect
from reader import address, list_all, members, selection


def test_the_focus_goes_to_an_opened_region_and_comes_back(page):
    region = page.locator("#regions button").nth(1)
    region.press("Enter")
    expect(page.locator("#group-name")).to_be_focused()
    expect(page.locator("#group-name")).to_be_in_viewport()
    page.keyboard.press("Tab")
    expect(page.locator("#save-csv")).to_be_focused()
    page.keyboard.press("Escape")
    expect(region).to_be_focused()


def test_the_focus_is_kept_when_its_button_goes(page):
    page.goto(address(page) + "#item=bank")
    page.locator("#neighbors .name").first.press("Enter")
    expect(selection(page)).not_to_have_text(["bank"])
    expect(selection(page)).to_be_focused()
    page.press("#selection .remove", "Enter")
    expect(page.locator("#panel")).to_be_focused()
    page.fill("#search", "bank")
    page.locator("#matches .name").first.press("Enter")
    expect(selection(page)).to_be_focused()


def test_a_list_is_one_stop_for_tab_and_arrows_move_within_it(page):
    list_all(page, "part")
    names, press = page.locator("#members .name"), page.keyboard.press
    page.press("#group-clear", "Tab")
    expect(names.first).to_be_focused()
    for key, row in [("End", -1), ("Home", 0), ("ArrowDown", 1), ("ArrowDown", 2), ("ArrowUp", 1)]:
        press(key)
        expect(names.nth(row)).to_be_focused()
    press("Tab")
    expect(page.locator("#members :focus")).to_have_count(0)
    press("Shift+Tab")
    for key in ["Enter", "ArrowDown", "ArrowRight", "Enter"]:
        press(key)
    expect(selection(page)).to_have_text(members(page)[1:3])


def test_escape_clears_one_thing_at_a_time(page):
    page.goto(address(page) + "#item=bank&search=photos&only=music")
    page.click("#lasso")
    page.fill("#search", "mus")
    page.keyboard.press("Escape")
    expect(page.locator("#search")).to_have_value("")
    expect(page.locator("#lasso")).to_have_attribute("aria-pressed", "true")
    for left in [
        "item=bank&search=photos&only=music",
        "search=photos&only=music",
        "only=music",
        "",
    ]:
        page.keyboard.press("Escape")
        assert address(page).endswith(f"#{left}")
    expect(page.locator("#lasso")).to_have_attribute("aria-pressed", "false")
