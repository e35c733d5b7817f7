"""The page knows which items have no distance."""

import pytest
from playwright.sync_api import expect
from reader import listed_neighbors


@pytest.mark.parametrize(
    ("options", "item", "neighbors", "others"),
    [
        ([], "a", {"b", "c", "d"}, {"x": "∞ (no path)"}),
        (
            ["--directed"],
            "source:a",
            {"target:b", "target:c"},
            {"source:b": "∞ (no path)", "target:a": "0", "target:d": "not on this page"},
        ),
    ],
)
def test_neighbors_and_distances_follow_the_paths(explorer, options, item, neighbors, others):
    page = explorer.open_graph("from,to\na,b\nb,c\nc,a\nc,d\nx,y\n", *options)
    for other, distance in others.items():
        page.goto(f"{explorer.html.as_uri()}#item={item}&item={other}")
        expect(page.locator("#distance")).to_have_text(distance)
        assert set(listed_neighbors(page)[0]) == neighbors
