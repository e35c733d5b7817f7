"""A page with a fault fails its test, at the fault's line."""

import pytest
from blocks import PageError, read_blocks


def run_page(folder, text):
    page, names = folder / "page.md", {}
    page.write_text(text, encoding="utf-8")
    for block in read_blocks(page):
        if block.is_runnable:
            block.run(names)
    return names


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Title\n\n```sh\ntrue\nfalse\ntrue\n```\n", "5: exit status 1"),
        ("```sh\nfalse | true\n```\n", "2: exit status 1"),
        ("- Item\n\n  ```sh\n  false\n  ```\n", "4: exit status 1"),
        ("```python\nx = 0\n```\n```python\nx += 0\n1 / x\n```\n", "6: ZeroDivisionError"),
        ("Title\n```\nfalse\n```\n", "2: the language is ''"),
        ("~~~bash\nfalse\n~~~\n", "1: the language is 'bash'"),
        ("```sh\ntrue\n", "1: the block is never closed"),
        ("<!-- not tested: it fails -->\n```sh\nfalse\n```\n", "1: the reason must match"),
        ("<!-- not tested: installs -->\n\n```sh\ntrue\n```\n", "1: the marker is not right above"),
    ],
)
def test_a_fault_is_named_by_page_and_line(text, message, tmp_path):
    with pytest.raises(PageError, match=rf"page\.md:{message}"):
        run_page(tmp_path, text)


def test_a_marker_leaves_out_one_block(tmp_path):
    text = "<!-- not tested: installs -->\n```python\na = 1\n```\n```python\nb = 2\n```\n"
    assert run_page(tmp_path, text).keys() & {"a", "b"} == {"b"}
