"""Finds the fenced blocks of a Markdown page, and runs them as they are written."""

import re
import subprocess
import traceback
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]

LANGUAGES = {"sh", "python", "rust", "text"}
FENCE = re.compile(r"\s*(`{3,}|~{3,})([^`]*)")
MARKER = re.compile(r"\s*<!-- not tested: (.*) -->\s*")
# A marker's reason must name one of these.
REASONS = re.compile("installs|builds|benchmark|runs the tests|needs a cluster")
USES_GPU = re.compile(r"""device[ =]["']?gpu""")
# A command that waits for ever must fail its page, and not hang the tests.
TIMEOUT_SECONDS = 600


class PageError(Exception):
    """A fault of a page. The message starts with the page and the line."""

    def __init__(self, page, line, problem):
        super().__init__(f"{page}:{line}: {problem}")


@dataclass
class Block:
    page: Path
    # The page's line that holds the first line of the code, from 1.
    line: int
    language: str
    code: str
    is_marked: bool

    @property
    def is_runnable(self):
        return self.language in {"sh", "python"} and not self.is_marked

    @property
    def needs_gpu(self):
        return bool(USES_GPU.search(self.code))

    def run(self, names):
        """Runs in the working folder. Python blocks share their variables through `names`."""
        # Blank lines make the interpreter count the page's own line numbers.
        code = "\n" * (self.line - 1) + self.code
        if self.language == "sh":
            self._run_shell(code)
        else:
            self._run_python(code, names)

    def _run_shell(self, code):
        report_line = """trap 'echo "failed at line $LINENO" >&2' ERR;"""
        result = subprocess.run(
            ["bash", "-e", "-o", "pipefail", "-c", report_line + code],
            stdin=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
            timeout=TIMEOUT_SECONDS,
        )
        if result.returncode:
            lines = re.findall(r"failed at line (\d+)$", result.stderr, re.MULTILINE)
            problem = f"exit status {result.returncode}\n{result.stderr}"
            raise PageError(self.page, lines[-1] if lines else self.line, problem)

    def _run_python(self, code, names):
        try:
            exec(compile(code, self.page, "exec"), names)
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            lines = (frame.lineno for frame in frames if frame.filename == str(self.page))
            raise PageError(self.page, next(lines, self.line), repr(error)) from error


def read_blocks(page):
    """The page's blocks in order. A block or a marker that is not understood is an error."""
    blocks, marker_line = [], None
    lines = enumerate(page.read_text(encoding="utf-8").splitlines(), start=1)
    for number, line in lines:
        if fence := FENCE.fullmatch(line):
            # rustdoc's attributes follow a comma.
            language = fence[2].strip().split(",")[0]
            if language not in LANGUAGES:
                problem = f"the language is {language!r}, and must be one of {sorted(LANGUAGES)}"
                raise PageError(page, number, problem)
            code = ""
            for _, inner in lines:
                if inner.strip() == fence[1]:
                    break
                code += inner + "\n"
            else:
                raise PageError(page, number, "the block is never closed")
            blocks.append(Block(page, number + 1, language, code, marker_line is not None))
            marker_line = None
        elif marker_line:
            break
        elif marker := MARKER.fullmatch(line):
            if not REASONS.search(marker[1]):
                raise PageError(page, number, f"the reason must match {REASONS.pattern!r}")
            marker_line = number
    if marker_line:
        raise PageError(page, marker_line, "the marker is not right above a block")
    return blocks
