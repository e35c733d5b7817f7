"""What is published is whole. scripts/try-package builds and installs the source package."""

import email
import importlib.metadata
import re
import runpy
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path
from urllib.parse import urldefrag

import pytest
import tomllib
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[1]
SCRIPT = "scripts/prepare_release.py"
REPOSITORY = "https://example.org/owner/name"
VERSION = tomllib.loads((ROOT / "Cargo.toml").read_text("utf-8"))["workspace"]["package"]["version"]
BLOB, RAW = (f"{REPOSITORY}/{view}/v{VERSION}/" for view in ("blob", "raw"))
ADDRESS = re.compile(r'(href|src)="([^"]*)"')


def prepare(checkout, tag):
    command = [sys.executable, checkout / SCRIPT, REPOSITORY, "--tag", tag]
    return subprocess.run(command, stderr=subprocess.PIPE, text=True)


def render(markdown):
    return MarkdownIt().enable("table").render(markdown)


def absolute_links(markdown):
    return runpy.run_path(ROOT / SCRIPT)["absolute_links"](markdown, REPOSITORY, f"v{VERSION}")


def contents(archive):
    """An archive's files, by their paths inside its one folder."""
    with tarfile.open(archive) as tar:
        return {file.name.partition("/")[2]: tar.extractfile(file).read().decode() for file in tar}


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    """A prepared copy of the checkout."""
    copy = tmp_path_factory.mktemp("release")
    ignored = shutil.ignore_patterns(".git", ".venv", ".*_cache", "node_modules", "target", "*.so")
    shutil.copytree(ROOT, copy, symlinks=True, ignore=ignored, dirs_exist_ok=True)
    result = prepare(copy, f"v{VERSION}")
    assert result.returncode == 0, result.stderr
    return copy


@pytest.fixture(scope="module")
def sdist(release):
    subprocess.run([sys.executable, "-m", "maturin", "sdist", "-o=dist"], cwd=release, check=True)
    return contents(release / f"dist/wasserbed-{VERSION}.tar.gz")


@pytest.mark.parametrize(("tag", "reason"), [("v0.0.1", "v0.0.1"), (f"v{VERSION}", "already")])
def test_a_wrong_tag_and_a_second_run_are_refused(release, tag, reason):
    result = prepare(release, tag)
    assert result.returncode == 1
    assert reason in result.stderr


def test_the_page_on_pypi_is_the_readme_with_absolute_addresses(sdist):
    metadata = email.message_from_string(sdist["PKG-INFO"])
    assert f"Repository, {REPOSITORY}" in metadata.get_all("Project-URL")
    page = render(metadata.get_payload())
    assert page.replace(BLOB, "").replace(RAW, "") == render(
        (ROOT / "README.md").read_text("utf-8")
    )
    addresses = ADDRESS.findall(page)
    assert {kind for kind, _ in addresses} == {"href", "src"}
    for kind, address in addresses:
        assert address.startswith(("https://", "#"))
        if address.startswith(REPOSITORY):
            path = urldefrag(address).url.removeprefix(RAW if kind == "src" else BLOB)
            assert (ROOT / path).exists(), address


@pytest.mark.parametrize(
    "markdown",
    [
        "[a](#limits), [b](https://example.org) and [c](mailto:c@example.org)",
        '`rows[0](NOTICE)` and ``<img src="`">``',
        "```python\nquote = '`'\nrows[0](NOTICE)\n```",
    ],
)
def test_anchors_other_sites_and_code_are_left_alone(markdown):
    assert absolute_links(markdown) == markdown


@pytest.mark.parametrize(
    ("markdown", "start"),
    [
        ("[`a`]({}docs/python.md#install) `b`", BLOB),
        ("[a]: {}NOTICE", BLOB),
        ('<a href="{}NOTICE">a</a>', BLOB),
        ('![a]({}docs/images/words.png "b")', RAW),
    ],
)
def test_each_kind_of_link_becomes_absolute(markdown, start):
    assert absolute_links(markdown.format("")) == markdown.format(start)


def test_a_link_to_nothing_is_refused():
    with pytest.raises(SystemExit, match="docs/nothing"):
        absolute_links("[a](docs/nothing.md)")


def test_the_source_package_has_the_licences_and_no_bulk(sdist):
    listed = email.message_from_string(sdist["PKG-INFO"]).get_all("License-File")
    assert sorted(listed) == ["LICENSE-APACHE", "LICENSE-MIT", "LICENSE-THIRD-PARTY", "NOTICE"]
    assert set(listed) <= set(sdist)
    assert not [path for path in sdist if {"tests", "docs", "fuzz"} & set(Path(path).parts)]


def test_the_licences_are_those_of_what_is_linked(sdist):
    text = sdist["LICENSE-THIRD-PARTY"]
    names = set(re.findall(r"(?m)^==== (\S+)", text))
    assert {"clap", "objc2-metal", "pyo3", "wgpu", "windows"} <= names
    assert not {"cc", "proptest", "serde_derive", "wasserbed-ot"} & names
    # The fonts, zstd's C sources and the explorer's libraries are no crates.
    assert all(holder in text for holder in ("Bitstream", "Meta Platforms", "Mike Bostock"))


def test_the_installed_wheel_has_the_notices_of_the_locked_versions(release):
    wheel = importlib.metadata.distribution("wasserbed")
    for name in ("LICENSE-APACHE", "LICENSE-MIT"):
        assert wheel.read_text(f"licenses/{name}") == (ROOT / name).read_text("utf-8")
    notice = wheel.read_text("licenses/NOTICE")
    texts = re.split(r"(?m)^==== .*", (release / "LICENSE-THIRD-PARTY").read_text("utf-8"))
    for words in ("Apache Arrow\nCopyright", "DejaVu changes"):
        (text,) = (text for text in texts if words in text)
        assert text.strip() in notice


def test_only_numpy_and_tqdm_are_required():
    required = [line for line in importlib.metadata.requires("wasserbed") if "extra" not in line]
    assert [re.match(r"[\w-]+", line)[0] for line in required] == ["numpy", "tqdm"]


def test_each_crate_packages_with_its_metadata(release):
    command = ["cargo", "package", "--workspace", "--exclude=wasserbed-py", "--no-verify"]
    subprocess.run([*command, "--quiet", "--locked", "--target-dir=out"], cwd=release, check=True)
    archives = list(release.glob("out/package/*.crate"))
    assert len(archives) == len(list(ROOT.glob("crates/*/Cargo.toml"))) - 1
    for archive in archives:
        files = contents(archive)
        package = tomllib.loads(files["Cargo.toml"])["package"]
        assert package["repository"] == REPOSITORY
        assert package["description"]
        # crates.io takes no more.
        assert 1 <= len(package["keywords"]) <= 5
        assert 1 <= len(package["categories"]) <= 5
        assert archive.stat().st_size < 10_000_000
        for name in ("LICENSE-APACHE", "LICENSE-MIT", "README.md"):
            assert files[name] == (release / name).read_text("utf-8")
