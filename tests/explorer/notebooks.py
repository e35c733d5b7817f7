"""Notebook servers on loopback, which keep their files in a folder of the test's."""

import os
import re
import secrets
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from importlib.util import find_spec

import numpy as np
import pytest
from reader import inside

PATIENCE_SECONDS = 120
FOLDERS = [
    *["IPYTHONDIR", "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR"],
    *["XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME"],
]


def require(*packages):
    for package in packages:
        if not find_spec(package) and "WASSERBED_REQUIRE_ALL" not in os.environ:
            pytest.skip(f"{package} is not installed")
        assert find_spec(package), f"install {package}"


def wait_for(read, expected):
    """Asks again, since a browser's message and a cell may reach a kernel in either order."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while (found := read()) != expected and time.monotonic() < deadline:
        time.sleep(0.1)
    assert found == expected


def is_listening(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def served(browser, folder, command, path):
    """A tab on `python -m command`. That and `path` may hold `{port}` and `{token}`."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    own = {"port": port, "token": secrets.token_hex()}
    line = [sys.executable, "-m", *command.format(**own).split()]
    settings = {name: str(folder / name.lower()) for name in FOLDERS}
    environment = os.environ | settings | {"MARIMO_SERVER_SKIP_UPDATE_CHECK": "1"}
    server = subprocess.Popen(line, cwd=folder, env=environment, stdin=subprocess.DEVNULL)
    try:
        wait_for(lambda: server.poll() is not None or is_listening(port), True)
        assert server.poll() is None
        with browser.new_page(viewport={"width": 1300, "height": 2000}) as page:
            page.set_default_timeout(1000 * PATIENCE_SECONDS)
            elsewhere = re.compile(rf"^https?://(?!127\.0\.0\.1:{port}/)")
            page.route(elsewhere, lambda route: route.abort())
            page.goto(f"http://127.0.0.1:{port}/{path.format(**own)}")
            yield page
    finally:
        # The server ends its kernels, unless it is killed.
        server.send_signal(signal.SIGTERM)
        try:
            server.wait(PATIENCE_SECONDS)
        finally:
            server.kill()


def jupyter_lab(browser, folder, notebook):
    settings = folder / "jupyter_config_dir/lab/user-settings/@jupyterlab/apputils-extension"
    settings.mkdir(parents=True)
    (settings / "notification.jupyterlab-settings").write_text('{"fetchNews": "false"}')
    command = """jupyterlab --ip=127.0.0.1 --port={port} --IdentityProvider.token={token}
        --ServerApp.port_retries=0 --no-browser --allow-root --expose-app-in-browser
        --ServerApp.jpserver_extensions=jupyter_lsp=False --ServerApp.terminals_enabled=False
        --LabApp.news_url=None --LabApp.extension_manager=readonly
        --LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"""
    return served(browser, folder, command, f"lab/tree/{notebook}?token={{token}}")


def marimo(browser, folder, notebook):
    (folder / ".marimo.toml").write_text("[runtime]\nauto_instantiate = true\n")
    options = "--headless --host 127.0.0.1 --port {port} --token-password {token}"
    return served(browser, folder, f"marimo -y edit {notebook} {options}", "?access_token={token}")


def explorer_in(page, number=0):
    """The frame of one of a notebook's explorers, once it is drawn."""
    frame = page.locator("iframe[title=Explorer]").nth(number).element_handle().content_frame()
    frame.wait_for_selector("#summary:not(:empty)", state="attached")
    return frame


def draw_lasso(frame):
    """Around the leftmost three quarters of the dots."""
    frame.click("#whole")
    frame.click("#lasso")
    lefts = inside(frame, "Array.from(map.dots.shown, (spot) => map.dots.pixels[2 * spot])")
    right = np.quantile(lefts, 0.75)
    box, mouse = frame.locator("#map").bounding_box(), frame.page.mouse
    bottom = box["height"] - 5
    for number, (x, y) in enumerate([(5, 5), (right, 5), (right, bottom), (5, bottom)]):
        mouse.move(box["x"] + x, box["y"] + y)
        if not number:
            mouse.down()
    mouse.up()
    frame.wait_for_selector("#group-name:has-text('Lasso')")


def saved_items(frame):
    """The group, by the page's own file."""
    with frame.page.expect_download() as saving:
        frame.click("#save-csv")
    rows = saving.value.path().read_text(encoding="utf-8").splitlines()[1:]
    return [row.split(",")[0] for row in rows]
