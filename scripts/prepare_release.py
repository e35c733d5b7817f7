"""Edits this checkout into what is published. The changes are not to be committed.

The packages get the repository's address, the README gets links that work outside it, and
LICENSE-THIRD-PARTY is written.
"""

import argparse
import json
import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import tomllib

ROOT = Path(__file__).resolve().parents[1]
# Code comes first, so that what looks like a link inside it is passed over.
LINK = re.compile(
    r"""(?P<ticks>`+).*?(?P=ticks)
    | (?P<opening> \]\( | \b(?:src|href)=" | ^\[[^]\n]+\]:\ + )
      (?![a-z]+:) (?P<path>[^\s)"\#]+)""",
    re.DOTALL | re.MULTILINE | re.VERBOSE,
)
PICTURES = (".gif", ".jpg", ".png", ".svg")
LICENCE_FILE = re.compile(r"(licen[cs]e|copying|copyright|notice)(?!.*\.rs$)", re.IGNORECASE)
HEADING = """\
wasserbed's command and Python module contain the works below, some only on one system, and Rust's
standard library (MIT OR Apache-2.0, copyright the Rust Project Contributors). Where a work comes
with no text of its own, the terms are those in LICENSE-MIT or LICENSE-APACHE. Where it offers
a choice, as zstd does, the permissive licence is taken. Some texts cover parts of a crate that are
not built in, such as its logo.
"""


def absolute_links(markdown: str, repository: str, tag: str) -> str:
    """The page with its relative links and pictures pointing into the repository at the tag."""

    def replace(found: re.Match[str]) -> str:
        path = found["path"]
        if path is None:
            return found[0]
        if not (ROOT / path).exists():
            sys.exit(f"the README links to {path}, which does not exist")
        view = "raw" if path.endswith(PICTURES) else "blob"
        return f"{found['opening']}{repository}/{view}/{tag}/{path}"

    return LINK.sub(replace, markdown)


def cargo(*arguments: str) -> str:
    return subprocess.check_output(["cargo", *arguments, "--locked"], cwd=ROOT, encoding="utf-8")


def crate_licences() -> Iterator[tuple[str, str]]:
    """Each foreign crate that is linked on any system, with each of its licence texts."""
    # The Python module holds the command too.
    tree = cargo(
        "tree", "--package=wasserbed-py", "--edges=no-dev,no-build,no-proc-macro",
        "--target=all", "--prefix=none",
    )  # fmt: skip
    linked = set(re.findall(r"(?m)^(\S+) v(\S+)", tree))
    for crate in json.loads(cargo("metadata", "--format-version=1"))["packages"]:
        if crate["source"] is None or (crate["name"], crate["version"]) not in linked:
            continue
        name = f"{crate['name']} {crate['version']} ({crate['license']})"
        # Fonts and C sources have licences of their own, in folders below the crate's.
        files = sorted(Path(crate["manifest_path"]).parent.rglob("*"))
        files = [file for file in files if LICENCE_FILE.match(file.name) and file.is_file()]
        for file in files:
            yield name, file.read_text("utf-8")
        if not files:
            if not re.search("MIT|Apache-2.0", crate["license"] or ""):
                sys.exit(f"{name} comes without the text of its licence")
            authors = ", ".join(crate["authors"]) or f"the authors of {crate['name']}"
            yield name, f"Copyright {authors}"


def third_party_licences() -> str:
    """Each text once, under the names of all the works that come with it."""
    bundle = (ROOT / "crates/plot/src/explorer/vendor/libraries.js").read_text("utf-8")
    works = defaultdict(list)
    for name, text in crate_licences():
        works[text.strip("\n")].append(name)
    works[bundle.removeprefix("/* ").partition("\n*/")[0]].append("The explorer's libraries")
    return HEADING + "".join(
        "\n" + "".join(f"==== {name}\n" for name in dict.fromkeys(names)) + f"\n{text}\n"
        for text, names in works.items()
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", help="its address on GitHub")
    parser.add_argument("--tag", help="fail unless this is the tag of the version")
    arguments = parser.parse_args()
    repository = arguments.repository

    manifests = [ROOT / "Cargo.toml", *ROOT.glob("crates/*/Cargo.toml")]
    workspace = tomllib.loads(manifests[0].read_text("utf-8"))["workspace"]["package"]
    tag = f"v{workspace['version']}"
    if arguments.tag and arguments.tag != tag:
        sys.exit(f"the tag is {arguments.tag}, but the version in Cargo.toml needs {tag}")
    if "repository" in workspace:
        sys.exit("this checkout has been prepared already")

    readme, project = ROOT / "README.md", ROOT / "pyproject.toml"
    urls = f"""
[project.urls]
Repository = "{repository}"
Documentation = "{repository}/blob/{tag}/README.md#docs"
Changelog = "{repository}/blob/{tag}/CHANGELOG.md"
Issues = "{repository}/issues"
"""
    texts = {
        readme: absolute_links(readme.read_text("utf-8"), repository, tag),
        project: project.read_text("utf-8") + urls,
        ROOT / "LICENSE-THIRD-PARTY": third_party_licences(),
    }
    for manifest in manifests:
        text = manifest.read_text("utf-8")
        texts[manifest] = text.replace("package]\n", f'package]\nrepository = "{repository}"\n', 1)
    for file, text in texts.items():
        file.write_text(text, "utf-8")


if __name__ == "__main__":
    main()
