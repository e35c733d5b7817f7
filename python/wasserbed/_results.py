"""A model's clouds and neighbours, in the forms of pandas and SciPy, and as files."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arrays import Path, as_path, is_a, is_anndata
from ._clouds import Clouds
from ._extras import require
from ._item_table import joined
from ._options import ReadOptions
from ._progress import Watcher
from ._signals import writing

if TYPE_CHECKING:
    from typing_extensions import Unpack

# A wider table is mostly counts, which are slow to read and name nothing.
MOST_NAMING_COLUMNS = 100


class Results(Clouds):
    """The methods of a `Model` whose results go on to other libraries."""

    def to_frame(
        self, *, points: bool = False, data: object = None, **reading: Unpack[ReadOptions]
    ) -> Any:
        """The clouds as a pandas DataFrame.

        A map has a row for each place of each item: `item`, `x`, `y`, `share`, `region`,
        `evidence`, `novelty`, `overflow`, `region_id` and `finest_region_id`; `region` is a name
        at level 0 of `regions`. An unplaced item has one row, with NaN for `x` and `y`. Any other
        model, or a map with `points=True`, has a row for each point: `item`, `point`, and its
        coordinates `x0`, `x1` and so on.

        The columns of `data`, a table as in `PlotOptions`, follow, and help to name the regions.
        One whose name is taken gains `_data`.

        Example:
            >>> Model([[[0, 1], [2, 3]]], ["a"]).to_frame()
              item  point   x0   x1
            0    a      0  0.0  1.0
            1    a      1  2.0  3.0
        """
        pandas = require("pandas", "to_frame")
        columns = _stored_columns(pandas, data.obs if is_anndata(data) else data)
        show = None if points and columns is not None else _naming_columns(data, columns)
        table = joined(self._native, {"data": data, "show": show, **reading})["data"]
        places = None if points else _native.places(self._native, table)
        frame = pandas.DataFrame(self._point_columns() if places is None else places)
        if places is not None:
            frame = frame.astype({"region_id": "Int64", "finest_region_id": "Int64"})
        if table is None:
            return frame
        if columns is None:
            # Lines count as in CSV, where the header is the first.
            columns = pandas.DataFrame(table.columns(), index=np.subtract(table.lines(), 2))
        rows = np.subtract(table.lines_of(frame["item"].tolist()), 2)
        columns = columns.reindex(rows).reset_index(drop=True)
        return frame.merge(columns, left_index=True, right_index=True, suffixes=("", "_data"))

    def _point_columns(self) -> dict[str, Any]:
        items, size, dim = self.points.shape
        columns = {
            "item": [label for label in self._labels for _ in range(size)],
            "point": np.tile(np.arange(size), items),
        }
        coordinates = {f"x{axis}": self.points[:, :, axis].flatten() for axis in range(dim)}
        return columns | coordinates

    @property
    def positions(self) -> NDArray[np.float64]:
        """The middle of each item's largest meaning on a map, (items, 2); NaN if unplaced.

        The rows follow `labels`, which for vectors is the input's order.
        """
        if (positions := _native.positions(self._native, None)) is None:
            raise ValueError("only a map has positions; train one, or use points")
        return positions

    def export(
        self,
        path: Path,
        *,
        features: int | None = None,
        rows: Literal["items", "places"] | None = None,
        data: object = None,
        show: Iterable[str | int] | str = "*",
        approximate: bool = False,
        threads: int | None = None,
        quiet: bool | None = None,
        **reading: Unpack[ReadOptions],
    ) -> None:
        """Writes a table or a NumPy archive, as `path` ends in .csv, .tsv, .parquet or .npz.

        A table's `rows` are "items", with their points or that many `features`, or a map's
        "places", as in `to_frame`. A map in .csv or .parquet gives places by default. The columns
        of `data` follow, or those of them that `show` names.
        """
        keywords = {
            "features": features,
            "rows": rows,
            "threads": threads,
            "approximate": approximate,
        }
        table = {"data": data, "show": None if data is None else show, **reading}
        options = joined(self._native, keywords | table, quiet)
        with writing(), Watcher(quiet):
            _native.export(self._native, as_path("path", path), options)

    def neighbor_graph(
        self,
        n: int = 15,
        *,
        mode: Literal["distance", "connectivity"] = "distance",
        include_self: bool = False,
        approximate: bool = False,
        threads: int | None = None,
        quiet: bool | None = None,
    ) -> Any:
        """Each item's `n` nearest, as a SciPy CSR matrix, (items, items), in the order of `labels`.

        Args:
            n: How many other items each row holds; fewer where no path leads to more.
            mode: "distance" stores their distances, nearest first and even if 0, as scikit-learn's
                `metric="precomputed"` takes them. "connectivity" stores 1 where either of two
                items is among the other's nearest, for spectral clustering and Leiden.
            include_self: Also stores each item itself, at the distance 0, as scikit-learn's
                `KNeighborsTransformer` does for `Isomap` and `TSNE`.
            approximate: As in `neighbors`.
            threads: All cores by default.
            quiet: As in `RunOptions`.

        Example:
            >>> Model([[[0.0]], [[1.0]], [[5.0]]]).neighbor_graph(1).toarray().round().tolist()
            [[0.0, 1.0, 0.0], [1.0, 0.0, 0.0], [0.0, 4.0, 0.0]]
        """
        if mode not in ("distance", "connectivity"):
            raise ValueError(f"mode must be one of distance, connectivity, not {mode!r}")
        sparse = require("scipy.sparse", "neighbor_graph")
        table = self.neighbor_table(n=n, approximate=approximate, threads=threads, quiet=quiet)
        rows = [[(item, 0.0)] * include_self + near for item, near in table.items()]
        position = {label: at for at, label in enumerate(self._labels)}
        columns = np.fromiter((position[item] for row in rows for item, _ in row), np.int64)
        distances = np.fromiter((distance for row in rows for _, distance in row), np.float64)
        starts = np.cumsum([0, *map(len, rows)])
        values = distances if mode == "distance" else np.ones(len(columns))
        graph = sparse.csr_matrix((values, columns, starts), shape=(len(self), len(self)))
        return graph if mode == "distance" else graph.maximum(graph.T).sorted_indices()


def _naming_columns(data: Any, stored: Any) -> list[object] | str | None:
    """The columns of a table that may name regions. Of one in memory, vectors are left unread."""
    if stored is None:
        return None if data is None else "*"

    def may_name(column: Any) -> bool:
        first = next(iter(column.dropna()), "")
        is_list = isinstance(first, list | tuple | np.ndarray) and len(first) > 0
        return not isinstance(first[0] if is_list else first, float | np.floating)

    named = stored.select_dtypes(exclude="floating").iloc[:, :MOST_NAMING_COLUMNS]
    return [name for name, column in named.items() if may_name(column)]


def _stored_columns(pandas: Any, data: Any) -> Any:
    """A table in memory as a pandas DataFrame with its own types, and rows numbered from 0."""
    if isinstance(data, (pandas.DataFrame, pandas.Series)):
        frame = pandas.DataFrame(data)
        named = [name for name in frame.index.names if name is not None and name not in frame]
        return frame.reset_index(named or []).reset_index(drop=True)
    if is_a(data, "polars", "DataFrame"):
        return pandas.DataFrame(data.to_dict(as_series=False))
    return data.to_pandas(ignore_metadata=True) if is_a(data, "pyarrow", "Table") else None
