import io
import itertools
import re

import matplotlib
import numpy as np
import pytest
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.text import Text
from planted import write_map

import wasserbed


@pytest.fixture(scope="module")
def atlas(blobs):
    names = {0: "cash · $5 or $6", 1: "cash · coins · notes", 2: "_rivers"}
    return wasserbed.train_vectors(blobs[0]).rename_regions(names)


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    write_map(path := tmp_path_factory.mktemp("map") / "map.safetensors")
    return wasserbed.load(path)


def axes(size=6):
    return Figure((size, size), layout="constrained").subplots()


def shown(ax):
    ax.figure.draw_without_rendering()
    return [text for text in ax.texts if text.get_visible()]


def colors_by_place(ax):
    dots = ax.collections[0]
    return dict(
        zip(map(tuple, dots.get_offsets()), map(to_hex, dots.get_facecolors()), strict=True)
    )


def test_an_overview_has_its_dots_and_the_names_of_its_regions(atlas):
    ax = axes(9)
    assert atlas.plot(ax=ax, title="a $b$") is ax
    assert set(colors_by_place(ax)) == set(map(tuple, atlas.to_frame()[["x", "y"]].to_numpy()))
    assert {text.get_text() for text in shown(ax)} >= set(atlas.regions()["name"])
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        ax.figure.savefig(svg := io.StringIO(), format="svg")
    assert ">cash · $5 or $6<" in svg.getvalue()
    assert ">a $b$<" in svg.getvalue()
    ax.figure.savefig(pdf := io.BytesIO(), format="pdf")
    assert b"/Subtype /Image" not in pdf.getvalue()


def test_names_follow_the_size_and_the_font(atlas):
    with matplotlib.rc_context({"font.size": 20, "font.family": "serif"}):
        ax = atlas.plot(ax=axes())
    assert {(text.get_family()[0], round(text.get_size())) for text in ax.texts} == {("serif", 14)}
    counts = []
    for size in [1.5, 3, 12, 3]:
        ax.figure.set_size_inches(size, size)
        texts = shown(ax)
        boxes = [Text.get_window_extent(text) for text in texts]
        assert not any(a.overlaps(b) for a, b in itertools.combinations(boxes, 2))
        assert all(ax.bbox.contains(*box.p0) and ax.bbox.contains(*box.p1) for box in boxes)
        assert [text.get_text() for text in texts].count("cash") <= 1
        counts.append(len(texts))
    assert counts[0] < counts[1] == counts[3] < counts[2]

    ax.texts[1].remove()
    ax.texts[0].set_text("mine")
    ax.texts[1].set_position((30, 40))
    assert (shown(ax)[0].get_text(), ax.texts[1].get_position()) == ("mine", (30, 40))
    ax.texts[0].set_visible(False)
    assert ax.texts[0] not in shown(ax)


def test_a_scale_says_where_it_is_cut(atlas):
    ax = atlas.plot(ax=axes(), data={"size": [*[0.5] * 80, *range(1, 10), 1000]}, color="size")
    bar = ax.figure.axes[1]
    assert (bar.get_ylim(), bar._colorbar.extend) == ((0.5, 9), "max")


def test_labels_can_be_turned_off(atlas):
    for items in [None, ["0", "1"]]:
        assert atlas.plot(items, ax=axes()).texts
        assert not atlas.plot(items, ax=axes(), labels=False).texts
    assert ("_rivers" in atlas.plot().svg(), "_rivers" in atlas.plot(labels=False).svg()) == (
        True,
        False,
    )


@pytest.mark.parametrize(
    ("palette", "expected"),
    [
        (["red", "C0", (0, 1, 0)], ["#ff0000", "#1f77b4", "#00ff00"]),
        ({"c": "navy", "unknown": "red"}, ["#c4c8cf", "#c4c8cf", "#000080"]),
        ("Dark2", ["#1b9e77", "#d95f02", "#7570b3"]),
        ("gray", ["#000000", "#7f7f7f", "#ffffff"]),
    ],
)
def test_a_palette_colours_the_classes(palette, expected, atlas, blobs):
    options = {"data": {"kind": np.array(["_a", "b", "c"])[blobs[1]]}, "color": "kind"}
    ax = atlas.plot(ax=axes(), palette=palette, **options)
    found = colors_by_place(ax)
    assert [found[tuple(at)] for at in atlas.positions] == [expected[kind] for kind in blobs[1]]
    legend = ax.get_legend()
    key = {
        text.get_text(): line.get_color()
        for text, line in zip(legend.texts, legend.get_lines(), strict=True)
    }
    assert key["c"] == expected[2]
    assert key.get("_a", key.get("2 others, or no value")) == expected[0]
    svg = atlas.plot(palette=palette, **options).svg()
    assert set(re.findall(r'h\.1" stroke="(#\w+)"', svg)) == set(expected)


def test_a_palette_colours_the_regions_or_the_clouds(atlas):
    assert set(colors_by_place(atlas.plot(ax=axes(), palette={"_rivers": "red"})).values()) == {
        "#ff0000",
        "#c4c8cf",
    }
    ax = atlas.plot(["0", "1"], ax=axes(), palette=["red", "blue"])
    assert [line.get_color() for line in ax.get_legend().get_lines()] == ["#ff0000", "#0000ff"]
    assert 'stroke="#0000ff"' in atlas.plot(["0", "1"], palette={1: "blue"}).svg()


@pytest.mark.filterwarnings("ignore::wasserbed.DataWarning")
def test_overflow_is_hollow_and_lists_are_slices(planted):
    tags = [["a", "b"] if label == "money1" else ["a"] for label in planted.labels]
    ax = planted.plot(ax=axes(), data={"item": planted.labels, "tags": tags}, color="tags")
    hollow, whole, *slices = ax.collections
    assert (len(hollow.get_offsets()), len(hollow.get_facecolors())) == (2, 0)
    assert len(whole.get_offsets()) == 122
    assert [len(it.get_offsets()) for it in slices] == [1, 1]
    assert len({to_hex(it.get_facecolors()[0]) for it in slices}) == 2


def test_an_explanation_has_its_arrows_and_places(planted):
    ax = planted.explain("bank", "music0").picture.draw(axes())
    assert sum(type(it).__name__ == "FancyArrowPatch" for it in ax.patches) >= 2
    assert sum("bank" in text.get_text() for text in shown(ax)) == 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"palette": ['red" onload="x']}, "no colour"),
        ({"palette": []}, "has no colour"),
        ({"palette": "red"}, "no colormap"),
        ({"palette": {"nothing": "red"}}, "names nothing that is shown"),
        ({"ax": Figure()}, "Axes"),
        ({"ax": axes(), "items": ["0", "1"], "side_by_side": True}, "one panel"),
    ],
)
def test_misuse(options, message, atlas):
    with pytest.raises(ValueError, match=message):
        atlas.plot(**options)


def test_the_command_takes_a_palette_and_no_labels(atlas, cli, tmp_path):
    atlas.save(model := tmp_path / "map.safetensors")
    for text, palette in [("teal, #abc", ["teal", "#aabbcc"]), ("_rivers=red", {"_rivers": "red"})]:
        cli("plot", model, "--palette", text, "--no-labels", "-o", tmp_path / "map.svg")
        expected = atlas.plot(palette=palette, labels=False).svg()
        assert (tmp_path / "map.svg").read_text(encoding="utf-8") == expected
