"""What a reader of the explorer sees and does."""

from playwright.sync_api import expect

PHONE = {"viewport": {"width": 390, "height": 760}, "has_touch": True, "is_mobile": True}


def address(page):
    """Playwright's `page.url` learns of a step some time after it."""
    return page.evaluate("location.href")


def selection(page):
    return page.locator("#selection .name")


def listed_neighbors(page):
    expect(page.locator("#neighbors")).to_have_attribute("aria-busy", "false", timeout=20_000)
    names = page.locator("#neighbors .name").all_text_contents()
    return names, [float(x) for x in page.locator("#neighbors .distance").all_text_contents()]


def settle(page):
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")


def drawing(page):
    settle(page)
    return page.evaluate("document.getElementById('map').toDataURL()")


def inside(page, expression, argument=None):
    """The value of an expression on the page's own modules."""
    imports = """const { map } = await import("#map"), { labels } = await import("#items");
        const { spots, spotAt, spotsOf } = await import("#spots");"""
    settle(page)
    return page.evaluate(f"async (argument) => {{ {imports} return {expression}; }}", argument)


def dots_in_view(page):
    return inside(page, "Array.from(map.dots.shown, (spot) => labels[spots.item[spot]])")


def pixel_of(page, label, place=0):
    """Where a place of an item is in the window."""
    find = f"map.camera.pixel(spotAt(spotsOf(labels.indexOf(argument))[{place}]))"
    (x, y), box = inside(page, find, label), page.locator("#map").bounding_box()
    return box["x"] + x, box["y"] + y


def cells(page, body):
    rows = page.locator(f"{body} tr").all()
    return [row.locator("td").all_text_contents() for row in rows]


def save(page, button):
    with page.expect_download() as saving:
        page.click(button)
    # Chromium silently drops a page's eleventh download within a second.
    page.wait_for_timeout(150)
    return saving.value


def download(page, button):
    return save(page, button).path().read_bytes()


def saved_name(page, button):
    return save(page, button).suggested_filename


def members(page):
    return page.locator("#members .name").all_text_contents()


def open_region(page, word):
    """Opens the first of the coarsest regions that has a word in its name."""
    for more in page.locator("#guide .more").all():
        more.click()
    page.locator("#regions button", has_text=word).first.click()


def list_all(page, text):
    page.fill("#search", text)
    page.click("#matches >> text=List all")


def draw_lasso(page, left, top, right, bottom):
    page.click("#lasso")
    page.mouse.move(left, top)
    page.mouse.down()
    for corner in [(right, top), (right, bottom), (left, bottom)]:
        page.mouse.move(*corner)
    page.mouse.up()


def lasso_around(page, label, reach=60):
    x, y = pixel_of(page, label)
    draw_lasso(page, x - reach, y - reach / 2, x + reach, y + reach / 2)
