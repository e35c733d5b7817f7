#!/usr/bin/env python3
"""Remake the figures of docs/speed.md. Needs Python 3.11 or later, and Rust.

Each section is a script beside this one, speed_NAME.py, which prints a Markdown table and lists
the packages that it needs in a `# /// script` block. They and a release build of wasserbed are
installed in an environment under target/.
"""

import argparse
import os
import re
import subprocess
import sys
import venv
from pathlib import Path

import tomllib

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / "target" / "speed-venv"
SECTIONS = {
    path.stem.removeprefix("speed_"): path
    for path in sorted((ROOT / "benchmarks").glob("speed_*.py"))
}


def dependencies(script: Path) -> list[str]:
    """The packages in a script's inline metadata (PEP 723)."""
    block = re.search(r"(?ms)^# /// script\n(.*?)^# ///$", script.read_text(encoding="utf-8"))
    metadata = tomllib.loads(re.sub(r"(?m)^# ?", "", block[1])) if block else {}
    return list(metadata.get("dependencies", []))


def install(scripts: list[Path]) -> str:
    """Brings the environment up to date, and returns its interpreter."""
    python = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not python.exists():
        venv.create(ENVIRONMENT, with_pip=True)
    packages = sorted({package for script in scripts for package in dependencies(script)})
    print(f"Installing wasserbed and its peers in {ENVIRONMENT}", file=sys.stderr)
    # pip rebuilds a local project every time, so the figures are always this checkout's.
    subprocess.run([python, "-m", "pip", "install", "--quiet", ROOT, *packages], check=True)
    return str(python)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--no-install",
        action="store_true",
        help="use the wasserbed and the peers that this interpreter already has",
    )
    parser.add_argument("section", nargs="?", choices=list(SECTIONS), help="default: all")
    parser.add_argument("options", nargs=argparse.REMAINDER, help="passed on to the section")
    args = parser.parse_args()
    scripts = [SECTIONS[args.section]] if args.section else list(SECTIONS.values())
    try:
        python = sys.executable if args.no_install else install(scripts)
    except subprocess.CalledProcessError:
        sys.exit("error: the installation failed; pip's message is above")
    # A process a section, since each sets up its own threads before loading any library.
    failed = [s.name for s in scripts if subprocess.run([python, s, *args.options]).returncode]
    if failed:
        sys.exit(f"error: {', '.join(failed)} failed")


if __name__ == "__main__":
    main()
