"""Fixtures that write a model, run the binary in WASSERBED_BIN, and open its page in Chromium."""

import csv
import json
import os
import shutil
import subprocess

import numpy as np
import pytest
from made_up import topics
from playwright.sync_api import sync_playwright
from safetensors.numpy import save_file


@pytest.fixture(scope="session")
def browser():
    chromium = shutil.which("chromium")
    if not chromium and "WASSERBED_REQUIRE_ALL" not in os.environ:
        pytest.skip("Chromium is not on PATH")
    assert chromium, "install Chromium: apt-get install chromium"
    with sync_playwright() as playwright:
        # Chromium refuses to start its sandbox as root.
        sandbox = os.geteuid() != 0
        yield playwright.chromium.launch(executable_path=chromium, chromium_sandbox=sandbox)


def wasserbed(*arguments):
    line = [os.environ["WASSERBED_BIN"], *arguments, "--json"]
    return json.loads(subprocess.run(line, check=True, stdout=subprocess.PIPE).stdout)


@pytest.fixture(scope="session")
def trained(tmp_path_factory):
    """A folder with a map of `topics`, its table, and its explorer with that table."""
    folder, (edges, rows) = tmp_path_factory.mktemp("trained"), topics()
    for name, table in [("edges.csv", edges), ("rows.csv", rows)]:
        with (folder / name).open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows(table)
    model = folder / "map.safetensors"
    wasserbed("train", "graph", folder / "edges.csv", "--fit", "map", "-o", model)
    table = ["--data", folder / "rows.csv", "--show", "*"]
    wasserbed("explore", model, *table, "-o", folder / "map.html")
    return folder


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    return wasserbed("demo", "-o", tmp_path_factory.mktemp("demo"))


class Explored:
    """A model file, and its explorer in a browser tab."""

    def __init__(self, folder, page):
        self.model = folder / "model.safetensors"
        self.html = folder / "explorer.html"
        self.page = page

    def run(self, command, *arguments):
        return wasserbed(command, self.model, *arguments)

    def open_graph(self, edges, *options):
        file = self.model.with_name("edges.csv")
        file.write_text(edges)
        wasserbed("train", "graph", file, "-o", self.model, *options)
        self.run("explore", "-o", self.html)
        return self.page

    def open_file(self, file, fragment, *options):
        wasserbed("map", file, "-o", self.html, "--model", self.model, *options)
        self.page.goto(self.html.as_uri() + fragment)
        return self.page

    def open_trained(self, task, file):
        wasserbed("train", task, file, "-o", self.model)
        self.run("explore", "-o", self.html)
        self.page.goto(self.html.as_uri())
        return self.page

    def open_map(self, trained, *options, fragment=""):
        shutil.copy(trained / "map.safetensors", self.model)
        self.run("explore", "-o", self.html, *options)
        self.page.goto(self.html.as_uri() + fragment)
        return self.page

    def open(self, labels, shape=(6, 3), fragment="", counts=None, options=(), **settings):
        random = np.random.default_rng(0)
        centers = random.normal(size=(len(labels), 1, shape[1]))
        points = centers + 0.7 * random.normal(size=(len(labels), *shape))
        encoded = [label.encode() for label in labels]
        tensors = {
            "points": points.astype(np.float32),
            "label_bytes": np.frombuffer(b"".join(encoded), np.uint8),
            "label_offsets": np.cumsum([0, *map(len, encoded)]).astype(np.uint64),
        }
        if counts is not None:
            tensors["counts"] = np.asarray(counts, np.uint64)
        defaults = {"format": 1, "ground": "euclidean", "p": 1, "reg": 0.1, "scale": 2.5}
        save_file(tensors, self.model, {"wasserbed": json.dumps(defaults | settings)})
        self.run("explore", "-o", self.html, *options)
        self.page.goto(self.html.as_uri() + fragment)
        return self.page


@pytest.fixture
def explorer(browser, tmp_path, request):
    """Fails its test after a console error, a dialog, or a request for anything but the page."""
    context = browser.new_context(offline=True, **getattr(request, "param", {}))
    page = context.new_page()
    explored = Explored(tmp_path, page)
    problems, requests = [], set()
    page.on("console", lambda message: problems.append(message.text))
    page.on("pageerror", lambda error: problems.append(str(error)))
    page.on("dialog", lambda dialog: (problems.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda request: requests.add(request.url.split("#")[0]))
    yield explored
    context.close()
    assert problems == []
    fetched = {url for url in requests if not url.startswith(("data:", "blob:"))}
    assert fetched == {explored.html.as_uri()}


@pytest.fixture
def page(explorer, trained):
    """The map of `trained`, with all of its table."""
    return explorer.open_map(trained, "--data", trained / "rows.csv", "--show", "*")
