"""A map as a tool of Scanpy, which writes into an AnnData."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal, overload

import numpy as np

from . import _native
from ._anndata import matrix, representation
from ._arrays import is_anndata
from ._model import Model
from ._train import train_vectors

if TYPE_CHECKING:
    from ._options import Metric

__all__ = ["map"]


@overload
def map(adata: Any, *, copy: Literal[False] = False, **options: Any) -> Model: ...
@overload
def map(adata: Any, *, copy: Literal[True], **options: Any) -> Any: ...
def map(
    adata: Any,
    *,
    use_rep: str | None = None,
    n_pcs: int | None = None,
    groups: Any = None,
    metric: Metric | None = None,
    n_neighbors: int | None = None,
    random_state: int | None = None,
    key_added: str | None = None,
    copy: bool = False,
    **options: Any,
) -> Any:
    """Maps the observations, as `sc.pp.neighbors` and `sc.tl.umap` together do.

    It writes these, where a second place is NaN for an observation that has only one:

        obsm["X_wasserbed"], obsm["X_wasserbed_second"]: the main and the second place.
        obs["wasserbed_region"], obs["wasserbed_second_region"]: their coarsest regions.
        obs["wasserbed_second_share"]: how much of the observation is in its second place, or 0.
        obs["wasserbed_second_evidence"]: how sure that place is, from 0 to 1, or 0.
        obs["wasserbed_novelty"]: how unlike all others the observation is, from 0 to 1.
        uns["wasserbed"]: the "params", the "regions" and, with `groups`, the places of the "sets".

    Args:
        adata: An AnnData.
        use_rep: The key in `obsm` that holds the vectors, or "X". By default it is "X_pca" if there
            is one, and else "X".
        n_pcs: Takes only this many of the first columns of that key.
        groups: The column of `obs` that names each observation's sample. The model's items are then
            the samples, and the observations get one place each, on its `member_map`.
        metric: As in `train_vectors`. By default it is Euclidean, or the cosine for a sparse X. The
            variables of a dense X are standardised, unless `metric` is given.
        n_neighbors: As in `TrainOptions`.
        random_state: Scanpy's name for `seed`.
        key_added: Replaces "X_wasserbed" and "wasserbed" in all the names.
        copy: Writes into a copy of `adata`, and returns that in place of the model.
        **options: As in `VectorsOptions`.

    Returns:
        The `Model`, whose labels are `obs_names` or the samples.
    """
    if not is_anndata(adata):
        raise ValueError(f"adata must be an AnnData, not a {type(adata).__name__}")
    adata = adata.copy() if copy else adata
    use_rep = representation(adata, use_rep)
    options = {"seed": random_state, "metric": metric, "n_neighbors": n_neighbors, **options}
    source = adata if n_pcs is None else _first_columns(adata, use_rep, n_pcs)
    model = train_vectors(source, groups=groups, use_rep=use_rep, dim=2, **options)

    basis, key = key_added or "X_wasserbed", key_added or "wasserbed"
    mapped = model if groups is None else model.member_map()
    rows = range(len(model)) if groups is None else _native.member_rows(model._native)
    regions = mapped.regions().drop(columns=["higher", "lower"])
    _write_places(adata, mapped.to_frame(), regions.query("level == 0"), rows, basis, key)
    training = model.info()["training"]
    params = {name: training[name] for name in ("metric", "seed")} | {"use_rep": use_rep}
    adata.uns[key] = {"params": params, "regions": regions}
    if groups is not None:
        adata.uns[key]["sets"] = model.to_frame()
    return adata if copy else model


def _first_columns(adata: Any, key: str, count: int) -> Any:
    if key == "X":
        raise ValueError("n_pcs is for a key of obsm, such as X_pca; run sc.pp.pca first")
    values = matrix(adata, key)
    if not 1 <= count <= values.shape[1]:
        raise ValueError(f"n_pcs must be from 1 to the {values.shape[1]} of {key}, not {count}")
    return type(adata)(obs=adata.obs, obsm={key: values[:, :count]})


def _write_places(adata: Any, places: Any, regions: Any, rows: Any, basis: str, key: str) -> None:
    """The items of `places` are these `rows` of `adata`."""
    places["row"] = np.asarray(rows)[places["item"].factorize()[0]]
    places = places[~places["overflow"]]
    number = places.groupby("row").cumcount()
    main, second = (
        places[number == nth].set_index("row").reindex(range(adata.n_obs)) for nth in (0, 1)
    )
    for suffix, own in [("", main), ("_second", second)]:
        adata.obsm[basis + suffix] = own[["x", "y"]].to_numpy()
        names = own["region"].astype("category").cat.set_categories(regions["name"].unique())
        adata.obs[f"{key}{suffix}_region"] = names.array
        # Scanpy's colours of an earlier map would now be those of other regions.
        adata.uns.pop(f"{key}{suffix}_region_colors", None)
    adata.obs[f"{key}_second_share"] = second["share"].fillna(0).to_numpy()
    adata.obs[f"{key}_second_evidence"] = second["evidence"].fillna(0).to_numpy()
    adata.obs[f"{key}_novelty"] = main["novelty"].to_numpy()
