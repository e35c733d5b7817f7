"""The page on a narrow screen, and under fingers."""

import pytest
from playwright.sync_api import expect
from reader import PHONE, inside, members, pixel_of, selection, settle

pytestmark = pytest.mark.parametrize("explorer", [PHONE], indirect=True)


def touch(page, *moments):
    """Each moment gives the pixels of the fingers that are down."""
    device, before = page.context.new_cdp_session(page), 0
    for fingers in [*moments, []]:
        kind = "touchStart" if len(fingers) > before else "touchMove" if fingers else "touchEnd"
        points = [{"x": x, "y": y, "id": at} for at, (x, y) in enumerate(fingers)]
        device.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        before = len(fingers)
        settle(page)


def test_buttons_are_beside_the_map_and_all_in_view(page):
    for width in [390, 320]:
        page.set_viewport_size({"width": width, "height": 700})
        stage = page.locator("#map").bounding_box()
        for button in page.locator("#tools button").all():
            box = button.bounding_box()
            assert box["y"] >= stage["y"] + stage["height"]
            assert box["x"] + box["width"] <= width


def test_with_the_lasso_on_two_fingers_zoom_and_one_draws(page):
    page.tap("#lasso")
    before = inside(page, "map.camera.transform.k")
    pinch = ([(180 - apart, 240), (200 + apart, 240)] for apart in range(0, 60, 10))
    touch(page, [(180, 240)], *pinch)
    assert inside(page, "map.camera.transform.k") > 2 * before
    expect(page.locator("#group")).to_be_hidden()

    page.tap("#whole")
    x, y = pixel_of(page, "music0")
    corners = [(x - 15, y - 15), (x + 15, y - 15), (x + 15, y + 15), (x - 15, y + 15)]
    touch(page, *([corner] for corner in corners))
    expect(page.locator("#group-name")).to_contain_text("Lasso")
    assert "music0" in members(page)
    assert pixel_of(page, "music0") == pytest.approx((x, y), abs=0.1)


def test_an_item_of_a_group_comes_into_view(page):
    page.locator("#regions button").first.tap()
    expect(page.locator("#group-name")).to_be_in_viewport()
    page.locator("#members .name").first.tap()
    expect(selection(page)).to_be_in_viewport()
    expect(page.locator("#places h3").first).to_be_in_viewport()


def test_long_titles_wrap(explorer):
    titles = [f"{at}: " + "a title that goes on and on, " * 5 + "x" * 60 for at in range(5)]
    page = explorer.open(titles, fragment="#search=title")
    page.locator("#members .name").first.tap()
    expect(page.locator("#neighbors .name")).to_have_count(4)
    page.fill("#search", "title")
    texts = page.locator(".name, #query").all_text_contents()
    assert len(texts) == 16
    assert set(texts) == set(titles)
    expect(page.locator("#overlay .selected tspan")).to_have_count(2)
    is_cut = "(all) => all.some((node) => node.scrollWidth > node.clientWidth)"
    assert not page.locator(".name, h2, #panel, #members, #matches").evaluate_all(is_cut)
