"""A map's regions, and the items that bridge them."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, overload

from . import _native
from ._arrays import as_label
from ._clouds import Clouds
from ._extras import require
from ._item_table import joined
from ._options import DataOptions
from ._progress import Watcher

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Regions(Clouds):
    """The methods of a `Model` that are about a map's regions.

    A region is given by its id or its name. The table in `DataOptions` helps to name them, as it
    does in a picture; if none of its columns is named, all are.
    """

    def regions(self, **options: Unpack[DataOptions]) -> Any:
        """The parts of the map that differ in the source, as a pandas DataFrame.

        Each has an `id`, a `level` (0 is the coarsest), its `parent`'s id, a `name`, its number
        of `items`, and the vector's columns in which it is `higher` and `lower` than the rest.
        There is no row if nothing differs by more than chance.
        """
        pandas = require("pandas", "regions")
        columns = ["id", "level", "parent", "name", "items", "higher", "lower"]
        frame = pandas.DataFrame(self._ask(_native.regions, options), columns=columns)
        return frame.astype({"id": int, "level": int, "parent": "Int64", "items": int})

    def region_items(self, region: int | str, **options: Unpack[DataOptions]) -> list[str]:
        """The labels of the items that have a meaning in a region, in the model's order."""
        return list(self._ask(_native.region_items, options, as_label(region), None))

    @overload
    def bridges(self, **options: Unpack[DataOptions]) -> Any: ...

    @overload
    def bridges(self, a: int | str, b: int | str, **options: Unpack[DataOptions]) -> list[str]: ...

    def bridges(
        self, a: int | str | None = None, b: int | str | None = None, **options: Unpack[DataOptions]
    ) -> Any:
        """Which regions meet, and in what.

        Without regions, a pandas DataFrame of the pairs at level 0: their ids `a` and `b`, how
        many `items` are in both, `name_a` and `name_b`. With two regions, of any levels, the
        labels of the items that are in both, the surest first.
        """
        if a is not None and b is not None:
            return self._ask(_native.region_items, options, as_label(a), as_label(b))
        if a is not None or b is not None:
            raise ValueError("bridges takes two regions, or none")
        pandas = require("pandas", "bridges")
        columns = ["a", "b", "items", "name_a", "name_b"]
        frame = pandas.DataFrame(self._ask(_native.bridges, options), columns=columns)
        return frame.astype({"a": int, "b": int, "items": int})

    def _ask(self, function: Any, options: Mapping[str, Any], *arguments: object) -> Any:
        if options.get("data") is not None:
            named = any(options.get(name) is not None for name in ("color", "label", "show"))
            options = options if named else {**options, "show": "*"}
        rest = joined(self._native, options)
        data = rest.pop("data", None)
        if rest:
            raise TypeError(f"unexpected keyword argument {min(rest)!r}")
        with Watcher():
            return function(self._native, data, *arguments)
