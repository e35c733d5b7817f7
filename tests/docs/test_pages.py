"""The shell and Python blocks of the README and docs/ run, each page from its top."""

import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import matplotlib
import pytest
from blocks import PAGES, ROOT, read_blocks
from samples import write_samples


def page_name(page):
    return page.relative_to(ROOT).as_posix()


def pages_with(condition):
    return [page for page in PAGES if any(map(condition, read_blocks(page)))]


@pytest.fixture(scope="module")
def command(tmp_path_factory):
    """A program named wasserbed: the binary in WASSERBED_BIN, or else the package's command."""
    binary = os.environ.get("WASSERBED_BIN")
    package = [sys.executable, "-m", "wasserbed"]
    words = [str(Path(binary).resolve())] if binary else package
    program = tmp_path_factory.mktemp("bin") / "wasserbed"
    # Only the package's command reads .h5ad.
    program.write_text(f"""#!/bin/sh
case "$*" in *.h5ad*) exec {shlex.join(package)} "$@" ;; esac
exec {shlex.join(words)} "$@"
""")
    program.chmod(0o755)
    return program


@pytest.fixture(scope="module")
def has_adapter(command):
    listed = subprocess.run([command, "devices", "--json"], check=True, stdout=subprocess.PIPE)
    return bool(json.loads(listed.stdout))


@pytest.mark.parametrize("page", PAGES, ids=page_name)
def test_the_page_runs(page, command, has_adapter, tmp_path, monkeypatch):
    write_samples(tmp_path)
    monkeypatch.chdir(tmp_path)
    matplotlib.use("agg")
    monkeypatch.setenv("PATH", str(command.parent), prepend=os.pathsep)
    use_gpu = has_adapter or "WASSERBED_REQUIRE_ALL" in os.environ
    names, skipped = {}, []
    for block in read_blocks(page):
        if not block.is_runnable:
            continue
        if block.needs_gpu and not use_gpu:
            skipped.append(f"{page_name(page)}:{block.line}")
        else:
            block.run(names)
    if skipped:
        pytest.skip(f"there is no GPU adapter for {', '.join(skipped)}")


def test_the_pages_on_python_have_python_that_is_run():
    pages = pages_with(lambda block: block.is_runnable and block.language == "python")
    assert {"README.md", "docs/python.md", "docs/tutorial.md"} <= set(map(page_name, pages))


def test_every_page_with_rust_is_a_doctest():
    included = {
        (source.parent / path).resolve()
        for source in ROOT.glob("crates/*/src/**/*.rs")
        for path in re.findall(r'include_str!\(\s*"([^"]+\.md)"', source.read_text("utf-8"))
    }
    pages = pages_with(lambda block: block.language == "rust")
    assert pages
    missing = [page_name(page) for page in pages if page.resolve() not in included]
    assert not missing, "name these pages in a crate's #[doc = include_str!(...)]"
