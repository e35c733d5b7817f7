"""A comparison's rows and rank, held to the two items' own places and to `explain`."""

import re
from collections import Counter

import numpy as np
import pytest
from playwright.sync_api import expect
from reader import cells, inside
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

UNRELATED = "Unrelated on this map"
PLACE_NAMES = "spotsOf(labels.indexOf(argument)).map((await import('#regions')).placeName)"


def compare(explorer, a, b):
    """The heading and the rows."""
    page = explorer.page
    page.goto(f"{explorer.html.as_uri()}#item={a}&item={b}")
    expect(page.locator("#selection .name")).to_have_text([a, b])
    expect(page.locator("#rank")).to_have_attribute("aria-busy", "false")
    return page.text_content("#rank"), cells(page, "#parts")


def rank_in(heading):
    return int(re.sub(r"\D", "", heading.split(" of ")[0]) or 1)


def own_shares(model):
    """Each item's share in each of its places, from the model's file."""
    tensors = load_file(model)
    text, ends = tensors["label_bytes"].tobytes(), tensors["label_offsets"].astype(int)
    return {
        text[start:end].decode(): np.unique(places, return_counts=True)[1] / len(places)
        for start, end, places in zip(ends, ends[1:], tensors["point_places"], strict=False)
    }


def test_rows_are_the_places_of_the_two_items_and_those_of_explain(explorer, trained):
    page = explorer.open_graph(
        (trained / "edges.csv").read_text(), "--fit", "map", "--spread", "0.7"
    )
    shares, seen = own_shares(explorer.model), Counter()
    divided = sorted(shares, key=lambda item: -len(shares[item]))
    for a in dict.fromkeys(["bank", *divided[:5], divided[-1]]):
        near = explorer.run("neighbors", a, "-n", "480")[0]["neighbors"]
        for rank in [1, 2, 6, 11, 17, 30, 70, 400]:
            b = near[rank - 1]["item"]
            (heading, rows), explained = compare(explorer, a, b), explorer.run("explain", a, b)
            parts = explained["parts"]
            for column, item, end in [(1, a, "from"), (2, b, "to")]:
                own = [(row, it) for row, it in zip(rows, parts, strict=True) if row[column]]
                assert sorted(part[end] for _, part in own) == list(range(len(shares[item])))
                names = inside(page, PLACE_NAMES, item)
                for row, part in own:
                    share = shares[item][part[end]]
                    assert (row[column], part[f"{end}_mass"]) == (f"{share:.1%}", share)
                    owner, name = row[0].split(": ", 1)
                    assert owner == ("Both" if row[1] and row[2] else f"Only {item}")
                    assert name.startswith(names[part[end]]) or (owner, end) == ("Both", "to")
            shared = sum(row[0].startswith("Both") for row in rows)
            assert not shared or explained["distance"] < 0.997
            assert explained["rank"] == rank or explained["distance"] > 0.999999
            assert (heading == UNRELATED) == explained["unrelated"]
            if not explained["unrelated"]:
                # Far along, the command's single precision makes ties.
                slack = 0 if shared else 0.05
                assert rank_in(heading) == pytest.approx(explained["rank"], rel=slack)
                assert heading.endswith("earest of 481")
            seen.update([heading, f"{shared} shared", f"{len(rows)} rows"])
    wanted = {"Nearest of 481", "2nd nearest of 481", "11th nearest of 481", UNRELATED}
    assert {*wanted, "0 shared", "1 shared", "2 shared", "3 rows"} <= set(seen)


@pytest.mark.parametrize("stretch", [1, 1000])
def test_items_of_one_region_have_a_rank_at_any_distance(explorer, stretch):
    vectors = explorer.model.with_name("vectors.npy")
    random = np.random.default_rng(0)
    np.save(vectors, np.vstack([random.normal(size=(300, 4)), random.normal(30, size=(100, 4))]))
    explorer.open_trained("vectors", vectors)
    with safe_open(explorer.model, "numpy") as file:
        tensors, metadata = load_file(explorer.model), file.metadata()
    del tensors["checksums"]
    save_file(tensors | {"points": stretch * tensors["points"]}, explorer.model, metadata)
    explorer.run("explore", "-o", explorer.html)
    explorer.page.reload()
    ranks = []
    for other in map(str, range(1, 300, 15)):
        explained = explorer.run("explain", "0", other)
        ranks.append(rank_in(compare(explorer, "0", other)[0]))
        assert not explained["unrelated"]
        assert ranks[-1] == pytest.approx(explained["rank"], rel=0.05)
    assert 250 < max(ranks) < 300
    assert explorer.run("explain", "0", "350")["unrelated"]
    assert compare(explorer, "0", "350")[0] == UNRELATED


def test_rows_have_the_nearest_items_that_explain_gives(explorer, trained):
    page = explorer.open_map(trained, fragment="#item=bank&item=music0")
    first, second = explorer.run("explain", "bank", "music0")["places"]
    lines = ["near " + " · ".join(place["neighbors"]) for place in first + second]
    expect(page.locator("#parts .about")).to_have_text(lines)


@pytest.mark.parametrize("settings", [{}, {"ground": "hyperbolic", "reg": 0}])
def test_ranks_off_a_map_are_exact_and_then_estimated(explorer, settings):
    explorer.open([f"n{at}" for at in range(9000)], **settings)
    near = explorer.run("neighbors", "n0", "-n", "9000")[0]["neighbors"]
    headings = [compare(explorer, "n0", near[rank - 1]["item"])[0] for rank in [3, 421, 800]]
    assert headings[:2] == ["3rd nearest of 9,000", "421st nearest of 9,000"]
    assert headings[2].startswith("About")
    assert rank_in(headings[2]) == pytest.approx(800, rel=0.05)
    outlier = near[-1]["item"]
    opposite = explorer.run("neighbors", outlier, "-n", "9000")[0]["neighbors"][-1]["item"]
    assert compare(explorer, outlier, opposite)[0] == "Unrelated in this model"


def test_long_names_are_not_repeated(explorer, trained):
    table = ["--data", trained / "rows.csv", "--label", "title"]
    page = explorer.open_map(trained, *table, fragment="#item=music0&item=fruit1")
    expect(page.locator("#parts b")).to_contain_text(["Only the first", "Only the second"])
