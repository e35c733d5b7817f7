"""The main path in Firefox, which Playwright cannot drive as a distribution builds it."""

import html
import os
import shutil

import pytest
from made_up import TOPICS
from marionette_driver import By, Wait
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette


@pytest.fixture
def firefox(tmp_path):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if not program and "WASSERBED_REQUIRE_ALL" not in os.environ:
        pytest.skip("Firefox is not on PATH")
    assert program, "install Firefox: apt-get install firefox-esr"
    client = Marionette(bin=program, port=0, headless=True, gecko_log=str(tmp_path / "log"))
    client.start_session()
    yield client
    client.quit(in_app=False, clean=True)


@pytest.fixture
def texts(firefox):
    """Waits until a selector finds something."""

    def find(selector):
        read = "return [...document.querySelectorAll(arguments[0])].map((all) => all.textContent)"
        return Wait(firefox, timeout=30).until(lambda _: firefox.execute_script(read, [selector]))

    return find


def test_overview_search_places_and_comparison(firefox, texts, trained):
    firefox.navigate((trained / "map.html").as_uri())
    assert all(topic in " ".join(texts("#overlay .region")) for topic in TOPICS)
    firefox.find_element(By.ID, "search").send_keys("bank", Keys.ENTER)
    assert len(texts("#places h3")) == 2
    assert len(texts("#neighbors .name")) == 12
    firefox.find_element(By.CSS_SELECTOR, "#neighbors .compare").click()
    assert texts("#parts td")[0].startswith("Both")
    assert texts("#distance") == texts("#neighbors .distance")[:1]
    firefox.find_element(By.ID, "zoom-in").click()
    assert Wait(firefox, timeout=30).until(lambda _: "view=" in firefox.get_url())


def test_steps_in_a_notebooks_frame(firefox, texts, trained, tmp_path):
    source = html.escape((trained / "map.html").read_text(encoding="utf-8"))
    look = 'sandbox="allow-scripts allow-downloads" width="1000" height="600"'
    notebook = tmp_path / "notebook.html"
    notebook.write_text(
        f'<meta charset="utf-8"><iframe {look} srcdoc="{source}"></iframe>', "utf-8"
    )
    firefox.navigate(notebook.as_uri())
    firefox.switch_to_frame(0)
    texts("#bridges button")
    firefox.find_element(By.CSS_SELECTOR, "#bridges button").click()
    assert "bank" in texts("#members .name")
    firefox.find_element(By.ID, "search").send_keys("fruit1", Keys.ENTER)
    assert texts("#selection .name") == ["fruit1"]
    firefox.execute_script("history.back()")
    assert texts("#selection:empty") == [""]
    assert "bank" in texts("#members .name")
