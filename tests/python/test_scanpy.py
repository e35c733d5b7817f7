import os
import subprocess
import sys

import anndata
import numpy as np
import pandas as pd
import pytest
import scanpy as sc
from matplotlib.figure import Figure
from numpy.testing import assert_array_equal
from scipy.sparse import csr_matrix

import wasserbed

KINDS = np.arange(306) % 3


@pytest.fixture
def adata():
    """Three kinds of cell, with a marker each. The last six are doublets in `X_pca`."""
    random = np.random.default_rng(0)
    counts = random.poisson(0.05 + 3 * np.eye(3, 400)[KINDS]).astype(np.float32)
    obs = pd.DataFrame(index=[f"cell{999 - at}" for at in range(306)])
    obs["kind"] = pd.Categorical(np.array(["B", "T", "NK"])[KINDS])
    obs["sample"] = [f"s{at % 6}" for at in range(306)]
    names = ["CD79A", "CD3E", "NKG7", *(f"gene{at}" for at in range(397))]
    middles = 20 * np.eye(3, 20)[KINDS]
    middles[300:] = 0.6 * middles[300:] + 0.4 * np.roll(middles[300:], 1, axis=0)
    obsm = {"X_pca": middles + random.normal(size=(306, 20))}
    return anndata.AnnData(csr_matrix(counts), obs, pd.DataFrame(index=names), obsm=obsm)


def command(*arguments):
    line = [sys.executable, "-m", "wasserbed", *map(str, arguments)]
    return subprocess.run(line, capture_output=True, text=True)


def test_the_places_are_written_drawn_and_saved(adata, tmp_path):
    model = wasserbed.scanpy.map(adata)
    expected = wasserbed.train_vectors(adata.obsm["X_pca"], metric="euclidean")
    assert model.labels == list(adata.obs_names)
    assert_array_equal(adata.obsm["X_wasserbed"], expected.positions)

    obs, second = adata.obs, adata.obsm["X_wasserbed_second"]
    assert np.flatnonzero(np.isfinite(second[:, 0])).tolist() == list(range(300, 306))
    assert (obs["wasserbed_second_evidence"] > 0).tolist() == [False] * 300 + [True] * 6
    assert obs["wasserbed_second_share"].iloc[-1] == model.meanings(obs.index[-1])[1].share
    regions = obs["wasserbed_region"].to_numpy()
    assert len(set(regions)) == 3
    assert_array_equal(regions, regions[KINDS])
    assert_array_equal(obs["wasserbed_second_region"][300:], np.roll(regions[300:], 1))

    ax = Figure().subplots()
    sc.pl.embedding(adata, "wasserbed", color="wasserbed_region", ax=ax, show=False)
    assert len(ax.collections[0].get_offsets()) == 306
    adata.write_h5ad(tmp_path / "cells.h5ad")
    back = anndata.read_h5ad(tmp_path / "cells.h5ad")
    pd.testing.assert_frame_equal(back.obs, adata.obs)
    assert back.uns["wasserbed"]["params"]["use_rep"] == "X_pca"


def test_scanpys_conventions(adata):
    copy = wasserbed.scanpy.map(adata, copy=True, key_added="own", n_pcs=5, random_state=3)
    assert (list(adata.obsm), list(adata.obs), adata.uns) == (["X_pca"], ["kind", "sample"], {})
    expected = wasserbed.train_vectors(adata.obsm["X_pca"][:, :5], seed=3)
    assert_array_equal(copy.obsm["own"], expected.positions)
    assert {"own_region", "own_second_evidence"} < set(copy.obs)

    by_genes = wasserbed.scanpy.map(adata, use_rep="X")
    assert {name.split(" · ")[0] for name in by_genes.regions()["name"]} >= {"high CD3E"}
    del adata.obsm["X_pca"]
    assert_array_equal(wasserbed.scanpy.map(adata).points, by_genes.points)


def test_a_view_and_repeated_names(adata):
    view = adata[adata.obs["kind"] != "B"]
    wasserbed.scanpy.map(view)
    assert view.obsm["X_wasserbed"].shape == (204, 2)
    expected = wasserbed.scanpy.map(adata).positions
    adata.obs_names = ["same"] * 306
    with pytest.warns(wasserbed.DataWarning, match="same"):
        wasserbed.scanpy.map(adata)
    assert_array_equal(adata.obsm["X_wasserbed"], expected)


def test_samples_are_sets(adata, tmp_path):
    adata.obs.loc[adata.obs_names[[0, 7]], "sample"] = None
    with pytest.warns(wasserbed.DataWarning, match="in no set"):
        model = wasserbed.scanpy.map(adata, groups="sample")
    assert sorted(model.labels) == [f"s{at}" for at in range(6)]
    assert model.neighbors("s1", n=1)[0][0] == "s4"
    places = adata.obsm["X_wasserbed"]
    assert np.flatnonzero(np.isnan(places[:, 0])).tolist() == [0, 7]
    assert_array_equal(np.delete(places, [0, 7], axis=0), model.member_map().positions)
    assert set(adata.uns["wasserbed"]["sets"]["item"]) == set(model.labels)
    assert ">NK<" in model.plot(data=adata, color="kind").svg()
    adata.write_h5ad(tmp_path / "cells.h5ad")


def test_new_cells_are_read_as_the_old_were(adata):
    old, new = adata[:250], adata[250:]
    by_components = wasserbed.train_vectors(old)
    assert_array_equal(
        by_components.place(new, use_rep="X_pca"), by_components.place(new.obsm["X_pca"])
    )
    by_genes = wasserbed.train_vectors(old[:, :350], use_rep="X")
    expected = by_genes.place(new[:, :350].X)
    for genes in [new, new[:, 349::-1]]:
        assert_array_equal(by_genes.place(genes), expected)
    with pytest.raises(ValueError, match="CD79A"):
        by_genes.place(new[:, 1:351])


def test_a_gene_is_a_scale_with_its_high_values_on_top(adata):
    model = wasserbed.train_vectors(adata[:300])
    shuffled = adata[np.random.default_rng(0).permutation(300)].copy()
    ax = model.plot(ax=Figure().subplots(), data=shuffled, color="CD3E", palette=["white", "red"])
    assert ax.figure.axes[1].get_ylabel() == "CD3E"
    rows = pd.MultiIndex.from_arrays(model.positions.T).get_indexer(
        list(map(tuple, ax.collections[0].get_offsets()))
    )
    counts = np.minimum(adata.X[rows, 1].toarray().ravel(), ax.figure.axes[1].get_ylim()[1])
    assert_array_equal(counts, np.sort(counts))
    assert np.corrcoef(counts, ax.collections[0].get_facecolors()[:, 1])[0, 1] < -0.99

    shuffled.raw = shuffled
    without = shuffled[:, 3:]
    assert (
        model.plot(data=without, color="CD3E").svg()
        == model.plot(data=shuffled, color="CD3E").svg()
    )


def test_an_anndata_is_data_everywhere(adata, tmp_path):
    model = wasserbed.train_vectors(adata)
    adata.obs["many"] = pd.Categorical(np.arange(306) % 23)
    assert ">22<" in model.plot(data=adata, color="many").svg()
    assert {name.split(" · ")[0] for name in model.regions(data=adata, color="kind")["name"]} == {
        "B",
        "T",
        "NK",
    }
    assert model.to_frame(data=adata).equals(model.to_frame(data=adata.obs))
    page = model.explore(data=adata, color="CD3E", show="kind").html()
    assert ("CD3E" in page, "CD79A" in page, '"sample"' in page) == (True, False, False)
    model.export(tmp_path / "places.csv", data=adata, show=["NKG7"])
    found = pd.read_csv(tmp_path / "places.csv").drop_duplicates("item")
    assert_array_equal(found["NKG7"], adata.X[:, 2].toarray().ravel())


@pytest.mark.filterwarnings("ignore::wasserbed.DataWarning")
def test_obs_names_are_the_key_even_if_they_only_count(adata):
    adata.obs_names = list(map(str, range(306)))
    adata.obs["row"], adata.obs["id"] = range(306), np.random.default_rng(0).permutation(306)
    found = wasserbed.train_vectors(adata).to_frame(data=adata[::-1])
    assert_array_equal(found["row"], found["item"].astype(int))
    with pytest.raises(ValueError, match=r"obs.*names no item"):
        wasserbed.train_vectors(adata[:150]).to_frame(data=adata[156:])

    adata.obs["sample"] = (np.arange(306) + 1) % 6
    samples = wasserbed.train_vectors(adata, groups="sample")
    regions = samples.regions(data=adata[:200], color="kind")
    assert regions["name"].tolist() == samples.regions(data=adata, color="kind")["name"].tolist()
    assert regions["name"][0].startswith("B")


def test_genes_whose_names_are_numbers_go_by_name(adata):
    adata = anndata.AnnData(adata.X[:, :20].toarray(), var=adata.var[:20])
    expected = wasserbed.train_vectors(adata).points
    adata.var_names = [f"ENSG{at:011}" for at in range(20)]
    model = wasserbed.train_vectors(adata)
    assert_array_equal(model.points, expected)
    adata.var_names = [f"ENSG{at:011}" for at in range(20, 40)]
    with pytest.raises(ValueError, match="ENSG00000000000"):
        model.place(adata)


def test_a_palette_follows_the_order_of_the_categories(adata):
    adata.obs["kind"] = adata.obs["kind"].cat.set_categories(["T", "unused", "NK", "B"])
    palette = ["#ff0000", "#00ff00", "#0000ff", "#000000"]
    ax = wasserbed.train_vectors(adata).plot(
        ax=Figure().subplots(), data=adata, color="kind", palette=palette
    )
    legend = ax.get_legend()
    assert [text.get_text() for text in legend.texts] == ["T", "NK", "B"]
    assert [line.get_color() for line in legend.get_lines()] == [palette[at] for at in (0, 2, 3)]


def test_the_estimator_takes_it_too(adata):
    reducer, expected = wasserbed.sklearn.Map().fit(adata), wasserbed.train_vectors(adata)
    assert reducer.model_.labels == expected.labels
    assert_array_equal(reducer.transform(adata[:5]), expected.positions[:5])
    del adata.obsm["X_pca"]
    with pytest.raises(ValueError, match="same order"):
        reducer.fit(adata).transform(adata[:, ::-1])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda it: wasserbed.scanpy.map(it, use_rep="pca"), "choose from X, X_pca"),
        (lambda it: wasserbed.scanpy.map(it, groups="Sample"), "did you mean 'sample'"),
        (lambda it: wasserbed.scanpy.map(it, n_pcs=30), "from 1 to the 20"),
        (lambda it: wasserbed.scanpy.map(it.obs), "must be an AnnData"),
        (lambda it: wasserbed.train_vectors(it, transpose=True), "not for an AnnData"),
        (lambda it: wasserbed.train_vectors(it.X, use_rep="X"), "use_rep is for AnnData"),
        (lambda it: wasserbed.train_vectors(it).plot(data=it, color="Cd3e"), "mean 'CD3E'"),
    ],
)
def test_misuse(call, message, adata):
    with pytest.raises(ValueError, match=message):
        call(adata)


def test_the_packages_command_reads_the_file(adata, tmp_path):
    file, saved, page = tmp_path / "cells.h5ad", tmp_path / "m.safetensors", tmp_path / "m.html"
    adata.write_h5ad(file)
    done = command("map", file, "--color", "CD3E", "--show", "kind", "--model", saved, "-o", page)
    assert done.returncode == 0, done.stderr
    model = wasserbed.train_vectors(adata)
    assert_array_equal(wasserbed.load(saved).points, model.points)
    expected = model.explore(data=adata, color="CD3E", show="kind", title="cells.h5ad")
    assert page.read_text(encoding="utf-8") == expected.html()

    done = command("map", file, "--color", "cd3e", "-o", page)
    assert ("did you mean 'CD3E'" in done.stderr, "training" in done.stderr) == (True, False)

    options = {"use_rep": "X", "groups": "sample"}
    from_file = wasserbed.train_vectors(file, **options)
    assert_array_equal(from_file.points, wasserbed.train_vectors(adata, **options).points)

    file.write_bytes(file.read_bytes()[:4000])
    done = command("map", file, "-o", page)
    assert (done.returncode, "Traceback" in done.stderr) == (1, False)
    assert "cells.h5ad: anndata cannot read it" in done.stderr


@pytest.mark.skipif("WASSERBED_BIN" not in os.environ, reason="needs the command that Cargo built")
def test_the_other_command_says_what_it_lacks(adata, tmp_path):
    adata.write_h5ad(tmp_path / "cells.h5ad")
    line = [os.environ["WASSERBED_BIN"], "map", tmp_path / "cells.h5ad", "-o", tmp_path / "m.html"]
    assert (
        "pip install wasserbed anndata"
        in subprocess.run(line, capture_output=True, text=True).stderr
    )
