"""Graphs that are given edge by edge: in rows, arrays, dicts and networkx's objects."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arrays import as_label, as_labels, is_a, is_missing
from ._names import weight_attribute
from ._progress import warn
from ._sources import SIDES, Rows, side_names

_VIEWS = "networkx.classes.reportviews"


def from_networkx(graph: Any, options: Mapping[str, Any]) -> Rows:
    edges, nodes = graph.edges(data=True), graph.nodes
    if options.get("bipartite"):
        edges, nodes = _two_sided(graph)
    elif options.get("directed") and not graph.is_directed():
        edges = [*edges, *((b, a, data) for a, b, data in edges if a != b)]
    rows = _read(edges, False, options, nodes)
    if len(rows.labels) < len(graph):
        raise ValueError('two nodes have the same label, as 1 and "1" have; rename one')
    rows.description = rows.description.replace("a list of pairs", "a networkx graph", 1)
    rows.directed = graph.is_directed()
    return rows


def _two_sided(graph: Any) -> tuple[list[tuple[str, str, Any]], list[str]]:
    """The edges from one side to the other, and the labels, each after its side's name."""
    side_of = dict(graph.nodes(data="bipartite"))
    kinds = sorted(set(side_of.values()), key=str)
    if len(kinds) != 2 or None in kinds:
        raise ValueError(
            'with bipartite, each node of a networkx graph needs the attribute "bipartite", with '
            f"one of two values such as 0 and 1, and here it has {kinds[:5]}"
        )
    sides = side_names(*kinds) if all(isinstance(kind, str) for kind in kinds) else SIDES
    label = {node: f"{sides[kinds.index(kind)]}:{as_label(node)}" for node, kind in side_of.items()}
    edges = []
    for a, b, data in graph.edges(data=True):
        if side_of[a] == side_of[b]:
            raise ValueError(f"the graph is not bipartite: {a!r} and {b!r} are linked, on one side")
        a, b = (a, b) if side_of[a] == kinds[0] else (b, a)
        edges.append((label[a], label[b], data))
    return edges, list(label.values())


def from_mapping(data: Mapping[Any, Any], is_graph: bool, options: Mapping[str, Any]) -> Rows:
    """Takes {(a, b): number}, {a: [b, c]}, {a: {b: number}} and networkx's forms of those."""
    if is_a(data, _VIEWS, "OutEdgeView"):
        # Uncalled, `graph.edges` is a mapping, and a multigraph's has keys.
        return _read((edge[:2] for edge in data), False, options)
    if all(isinstance(key, tuple) and _is_single(value) for key, value in data.items()):
        # A third part is the key of a multigraph's edge.
        pairs = ((*(key[:2] if len(key) == 3 else key), value) for key, value in data.items())
        return _read(pairs, False, options)
    rows: list[tuple[Any, ...]] = []
    for node, others in data.items():
        if isinstance(others, Mapping):
            rows += [(node, other, value) for other, value in others.items()]
        else:
            rows += [(node, other) for other in as_labels(f"the value of {node!r}", others)]
    if all(len(row) == 3 and _holds_parallel_edges(row[2]) for row in rows):
        rows = [(a, b, attributes) for a, b, edges in rows for attributes in edges.values()]
    return _read(rows, False, options, data)


def _is_single(value: object) -> bool:
    return np.isscalar(value) or getattr(value, "ndim", None) == 0


def _holds_parallel_edges(value: object) -> bool:
    """Whether this is {key: attributes}, as a multigraph has for each pair of nodes."""
    return (
        isinstance(value, Mapping)
        and len(value) > 0
        and all(isinstance(attributes, Mapping) for attributes in value.values())
    )


def from_array(array: NDArray[Any], is_graph: bool, options: Mapping[str, Any]) -> Rows:
    """Takes the shapes (pairs, 2) and (pairs, 3)."""
    if array.dtype.kind not in "iuf" or not np.isfinite(array[:, :2]).all():
        return from_rows(array.tolist(), is_graph, options)
    items, ends = np.unique(array[:, :2], return_inverse=True)
    if (items % 1).any():
        raise ValueError(
            f"the first two columns must name items, but hold {items[items % 1 != 0][0]}; "
            "for rows of features, use train_vectors"
        )
    ends, values = ends.reshape(-1, 2), array[:, 2] if array.shape[1] == 3 else None
    if is_graph and values is not None and array.dtype.kind != "f":
        values = None if _are_keys(ends, values, options) else values
    return Rows("an array of pairs", as_labels("the items", items), ends, values)


def from_rows(rows: Iterable[Any], is_graph: bool, options: Mapping[str, Any]) -> Rows:
    """Takes (a, b), (a, b, number) and (a, b, attributes), and those with a key after the b."""
    if is_a(rows, _VIEWS, "OutMultiEdgeDataView") and rows.keys:  # type: ignore[attr-defined]
        return _read((row[:2] + row[3:] for row in rows), False, options)
    return _read(rows, is_graph, options)


def _read(
    rows: Iterable[Any], may_have_keys: bool, options: Mapping[str, Any], nodes: Iterable[Any] = ()
) -> Rows:
    position = {label: at for at, label in enumerate(dict.fromkeys(map(as_label, nodes)))}
    ends: list[int] = []
    values: list[Any] = []
    keyed: dict[int, tuple[Any, ...]] = {}
    for number, row in enumerate(rows):
        given = row
        if type(row) is not tuple:
            is_row = isinstance(row, Iterable) and not isinstance(row, (str, bytes))
            row = tuple(row) if is_row else ()
        if len(row) not in (2, 3, 4) or is_missing(row[0]) or is_missing(row[1]):
            raise _not_a_row(number, given)
        if len(row) == 4 and not isinstance(row[3], Mapping):
            keyed[number] = row
        ends.append(position.setdefault(as_label(row[0]), len(position)))
        ends.append(position.setdefault(as_label(row[1]), len(position)))
        value = row[-1] if len(row) > 2 else None
        # A generator may fill one dict again for each row.
        values.append(value.copy() if type(value) is dict else value)
    result = Rows("a list of pairs", list(position), np.array(ends))
    if keyed:
        keys = [row[2] for row in keyed.values()]
        is_named = all(isinstance(key, str) for key in keys)
        if not is_named and not (_are_whole(keys) and _count_up(result.ends[list(keyed)], keys)):
            raise _not_a_row(*next(iter(keyed.items())))
    elif may_have_keys and _are_whole(values) and _are_keys(result.ends, values, options):
        return result
    if options.get("weights") != "ignore":
        _weigh(result, values, options.get("weight_column"))
    return result


def _not_a_row(number: int, row: object) -> ValueError:
    return ValueError(
        f"row {number} must be (a, b), (a, b, number) or a multigraph's (a, b, key, attributes), "
        f"not {row!r}"
    )


def _are_whole(values: list[Any]) -> bool:
    return bool(values) and all(
        type(value) is int or isinstance(value, np.integer) for value in values
    )


def _are_keys(ends: NDArray[Any], values: Any, options: Mapping[str, Any]) -> bool:
    """Whether whole numbers tell a multigraph's parallel edges apart, and do not weigh them."""
    values = np.asarray(values)
    zeros = np.count_nonzero(values == 0)
    if not zeros or values.dtype.kind == "O" or values.min() < 0 or values.max() >= len(values):
        return False
    # Keys are rarer the higher they are, which spares most weights the sort.
    if (np.diff(np.bincount(values.astype(np.int64))) <= 0).all() and _count_up(ends, values):
        if options.get("weights") != "ignore":
            warn("the third numbers were taken for a multigraph's keys; give weights as floats")
        return True
    if options.get("weights") is None and 2 * zeros > len(values):
        first, second = ({*map(tuple, ends[values == key].tolist())} for key in (0, 1))
        if first & second:
            raise ValueError(
                "the third numbers may be weights, or the keys of some of a multigraph's edges; "
                'pass weights="ignore" for keys, or else "lengths" or "strengths"'
            )
    return False


def _count_up(ends: NDArray[Any], keys: Any) -> bool:
    """Whether the rows of each pair are numbered from 0, as networkx does."""
    rows = np.column_stack([ends, keys])
    rows = rows[np.lexsort(rows.T[::-1])]
    is_same_pair = (rows[1:, :2] == rows[:-1, :2]).all(axis=1)
    return bool(rows[0, 2] == 0 and (rows[1:, 2] == (rows[:-1, 2] + 1) * is_same_pair).all())


def _weigh(rows: Rows, values: list[Any], attribute: str | None) -> None:
    """Gives the rows their weights, from a number, attributes or None for each."""
    kinds = tuple(kind for kind in set(map(type, values)) if issubclass(kind, Mapping))
    if kinds:
        attributes = [value for value in values if isinstance(value, kinds)]
        attribute = _choose_attribute(attributes, attribute)
        values = [value.get(attribute) if isinstance(value, kinds) else value for value in values]
    if (bare := sum(value is None for value in values)) == len(values):
        return
    # As in networkx, an edge without a weight has the weight 1.
    numbers = [1.0 if value is None else _number(value) for value in values]
    if None in numbers:
        at = numbers.index(None)
        raise ValueError(
            f"the weight of {tuple(rows.labels[end] for end in rows.ends[at])} must be a number, "
            f'not {values[at]!r}; weights="ignore" leaves out weights, or a multigraph\'s keys'
        )
    rows.values = np.array(numbers)
    if kinds and attribute != "weight":
        if (rows.values < 0).any():
            raise ValueError(
                f"the edges' attribute {attribute!r} has negative weights; choose another with "
                'weight_column, or pass weights="ignore"'
            )
        rows.description += f", weights from attribute {attribute!r}"
    if bare:
        warn(f"{bare} of {len(values)} rows have no number, and were given 1")


def _choose_attribute(edges: list[Mapping[Any, Any]], wanted: str | None) -> Any:
    names = dict.fromkeys(name for attributes in edges for name in attributes)
    if wanted is not None and wanted not in names:
        raise ValueError(f"weight_column {wanted!r} names no attribute of the edges")
    if wanted is not None or "weight" in names:
        return "weight" if wanted is None else wanted
    numeric = []
    for name in names:
        first = next((edge[name] for edge in edges if edge.get(name) is not None), None)
        if not isinstance(first, bool | None) and _number(first) is not None:
            numeric.append(name)
    usual = weight_attribute(numeric) if numeric else None
    if numeric and usual is None:
        warn(f"the edges' attribute {numeric[0]!r} was not used; weight_column can name it")
    return usual


def _number(value: Any) -> float | None:
    if type(value) is float:
        return value
    try:
        return math.nan if is_missing(value) else float(value)
    except (TypeError, ValueError):
        return None
