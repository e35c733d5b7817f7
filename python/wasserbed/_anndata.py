"""An AnnData, or its .h5ad file, as vectors and as a table. The native module calls these too."""

from __future__ import annotations

import difflib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from ._arrays import as_label, is_missing, is_path, is_sparse
from ._extras import require
from ._tables import Table, as_table, with_classes
from ._vectors import Numbers, numbers


def representation(adata: Any, use_rep: str | None = None) -> str:
    """The key of `obsm`, or "X", that holds the vectors."""
    key = use_rep or ("X_pca" if "X_pca" in adata.obsm else "X")
    if key not in adata.obsm and (key != "X" or adata.X is None):
        keys = [*adata.obsm] if adata.X is None else ["X", *adata.obsm]
        remedy = f"choose from {', '.join(keys)}" if keys else "it has no X and no obsm"
        raise ValueError(f"the AnnData has no representation {key!r}; {remedy}")
    return key


def matrix(adata: Any, key: str) -> Any:
    """An array or a sparse matrix."""
    values = adata.X if key == "X" else adata.obsm[key]
    values = values.to_memory() if hasattr(values, "to_memory") else values
    return values if is_sparse(values) else np.asarray(values)


def vectors(
    holder: Any, use_rep: str | None, group: str | None, trained: list[str]
) -> tuple[Numbers, str, list[str], list[str]]:
    """The numbers, where they are from, the rows' labels, and their cells in the column `group`."""
    with _opened(holder) as adata:
        if use_rep is None and trained:
            # A model's columns are named after their key, as below.
            use_rep = key if (key := trained[0].removesuffix("_1")) in adata.obsm else "X"
        values = matrix(adata, key := representation(adata, use_rep))
        numbered = (f"{key}_{number + 1}" for number in range(values.shape[1]))
        names = list(map(str, adata.var_names if key == "X" else numbered))
        if set(trained) < set(names) and trained:
            places = {name: at for at, name in enumerate(names)}
            values, names = values[:, [places[name] for name in trained]], trained
        if group is not None and group not in adata.obs:
            raise ValueError(f"obs has no column {group!r}{_suggestion(group, list(adata.obs))}")
        cells = [] if group is None else adata.obs[group].tolist()
        cells = ["" if is_missing(cell) else as_label(cell) for cell in cells]
        return numbers(values, names), key, list(map(str, adata.obs_names)), cells


def table(holder: Any, wanted: list[str]) -> Table:
    """`obs`, and the `wanted` variables that it lacks. As in Scanpy, `raw` comes before `X`."""
    with _opened(holder) as adata:
        obs = as_table(adata.obs)
        assert obs is not None
        with_classes(obs, adata.obs).declared[0] = "labels"
        holders = [it for it in (adata.raw, adata) if it is not None and it.X is not None]
        own = {name.lower() for name in obs.names}
        for name in wanted:
            found = next((it for it in holders if name in it.var_names), None)
            if found is not None and name not in obs.names:
                obs.declared[len(obs.columns)] = "quantities"
                obs.columns.append((name, _variable(found, name)))
            elif found is None and name.lower() not in own and name != "*" and not name.isdecimal():
                names = [*obs.names, *(name for it in holders for name in it.var_names)]
                raise ValueError(f"{name!r} is not in obs or var_names{_suggestion(name, names)}")
    return obs


def _variable(holder: Any, name: str) -> Any:
    places = np.flatnonzero(holder.var_names == name)
    if len(places) > 1:
        raise ValueError(f"{len(places)} variables are called {name!r}; use var_names_make_unique")
    column = holder.X[:, places[0] : places[0] + 1]
    return np.asarray(column.toarray() if is_sparse(column) else column).ravel()


def _suggestion(name: str, names: list[str]) -> str:
    folded = {str(it).lower(): it for it in names}
    near = difflib.get_close_matches(name.lower(), folded)
    return f"; did you mean {' or '.join(repr(folded[it]) for it in near)}?" if near else ""


@contextmanager
def _opened(holder: Any) -> Iterator[Any]:
    """A file's X stays on the disk, since most maps need only `obsm`."""
    if not is_path(holder):
        yield holder
        return
    anndata = require("anndata", "reading .h5ad")
    try:
        adata = anndata.read_h5ad(holder, backed="r")
    except Exception as error:
        raise ValueError(f"anndata cannot read it ({error}); save it with write_h5ad") from error
    try:
        yield adata
    finally:
        adata.file.close()
