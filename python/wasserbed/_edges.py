"""Graphs that are given edge by edge: in rows, dicts and networkx's objects."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arrays import as_label, as_labels, is_a, is_missing
from ._progress import warn
from ._sources import Options, Rows

_NUMBER = re.compile(r"[-+]?([\d.]+(e[-+]?\d+)?|nan|inf)")
_ROW = "(a, b), (a, b, number) or a multigraph's (a, b, key, attributes)"


def from_networkx(graph: Any, options: Options) -> Rows:
    edges, label = graph.edges(data=True), {node: as_label(node) for node in graph}
    if len(set(label.values())) < len(graph):
        raise ValueError('two nodes have the same label, as 1 and "1" have; rename one')
    if options.get("bipartite"):
        side = dict(graph.nodes(data="bipartite"))
        kinds = sorted(set(side.values()), key=str)
        if len(kinds) != 2 or None in kinds:
            raise ValueError(f'each node needs the attribute "bipartite", 0 or 1, not {kinds[:5]}')
        if bad := next((f"{a!r} and {b!r}" for a, b, _ in edges if side[a] == side[b]), None):
            raise ValueError(f"the graph is not bipartite: {bad} are linked, on one side")
        names = kinds if isinstance(kinds[0], str) else ["left", "right"]
        label = {node: f"{names[kinds.index(side[node])]}:{label[node]}" for node in graph}
        ordered = ((a, b, it) if side[a] == kinds[0] else (b, a, it) for a, b, it in edges)
        edges = ((label[a], label[b], data) for a, b, data in ordered)
    rows = from_rows(edges, False, options, label.values())
    rows.description = rows.description.replace(Rows.description, "a networkx graph")
    rows.directed = graph.is_directed()
    return rows


def from_mapping(data: Mapping[Any, Any], options: Options) -> Rows:
    """Takes {(a, b): number}, {a: [b, c]}, {a: {b: number}} and networkx's forms of those."""
    if is_a(data, "networkx.classes.reportviews", "OutEdgeView"):
        return from_rows((edge[:2] for edge in data), False, options)
    if all(isinstance(key, tuple) and not np.iterable(value) for key, value in data.items()):
        return from_rows(((*key, value) for key, value in data.items()), False, options)
    rows: list[tuple[Any, ...]] = []
    for node, others in data.items():
        if not isinstance(others, Mapping):
            rows += [(node, other) for other in as_labels(f"the value of {node!r}", others)]
            continue
        for other, value in others.items():
            parallel = list(value.values()) if isinstance(value, Mapping) else []
            is_keyed = parallel and all(isinstance(edge, Mapping) for edge in parallel)
            rows += [(node, other, edge) for edge in (parallel if is_keyed else [value])]
    return from_rows(rows, False, options, data)


def from_rows(rows: Any, may_be_keys: bool, options: Options, nodes: Iterable[Any] = ()) -> Rows:
    """Takes (a, b), (a, b, number) and (a, b, attributes), and those with a key after the b."""
    position = {label: at for at, label in enumerate(dict.fromkeys(map(as_label, nodes)))}
    ends, values, keys = [], [], {}
    for number, row in enumerate(rows):
        is_row = type(row) is tuple or (np.iterable(row) and not isinstance(row, (str, bytes)))
        cells = tuple(row) if is_row else ()
        if len(cells) not in (2, 3, 4) or is_missing(cells[0]) or is_missing(cells[1]):
            raise ValueError(f"row {number} must be {_ROW}, not {row!r}")
        if len(cells) == 4 and not isinstance(cells[3], Mapping) and type(cells[2]) is not str:
            keys[number] = cells[2]
        ends.append(position.setdefault(as_label(cells[0]), len(position)))
        ends.append(position.setdefault(as_label(cells[1]), len(position)))
        value = cells[-1] if len(cells) > 2 else None
        # A generator may fill one dict again for each row.
        values.append(value.copy() if type(value) is dict else value)
    # The rows of `graphs.split` know their weights' name, as does networkx's edges(data=name).
    name = getattr(rows, "weight_name", getattr(rows, "_data", None))
    result = Rows(list(position), np.array(ends), weight_name=name if type(name) is str else None)
    if keys and not _count_up(result.ends[list(keys)], list(keys.values())):
        raise ValueError(f"row {min(keys)} must be {_ROW}, but its third part is no key")
    if are_weights(result.ends, values, may_be_keys and not keys, options):
        _weigh(result, values, options.get("weight_column"))
    return result


def are_weights(ends: NDArray[Any], values: Any, may_be_keys: bool, options: Options) -> bool:
    """Whether `values` are used. Whole numbers may only tell a multigraph's edges apart."""
    is_used = options.get("weights") != "ignore"
    if not (is_used and may_be_keys and 0 in values and np.asarray(values).dtype.kind in "iu"):
        return is_used
    if are_keys := _count_up(ends, values):
        warn("the third numbers were taken for a multigraph's keys; give weights as floats")
    elif not (options.get("weights") or np.median(values) or _count_up(ends, [0] * len(ends))):
        remedy = 'pass weights="ignore" for keys, or else "lengths" or "strengths"'
        raise ValueError(f"the third numbers may be weights, or a multigraph's keys; {remedy}")
    return not are_keys


def _count_up(ends: NDArray[Any], keys: Any) -> bool:
    """Whether the rows of each pair are numbered from 0, as networkx does."""
    rows = np.column_stack([ends, keys])
    rows = rows[np.lexsort(rows.T[::-1])]
    is_same_pair = (rows[1:, :2] == rows[:-1, :2]).all(axis=1)
    return bool(rows[0, 2] == 0 and (rows[1:, 2] == (rows[:-1, 2] + 1) * is_same_pair).all())


def _weigh(rows: Rows, values: list[Any], wanted: str | None) -> None:
    """Gives the rows their weights, from a number, attributes or None for each."""
    if kinds := tuple(kind for kind in set(map(type, values)) if issubclass(kind, Mapping)):
        name = rows.weight_name = _attribute([it for it in values if isinstance(it, kinds)], wanted)
        values = [value.get(name) if isinstance(value, kinds) else value for value in values]
        rows.description += (
            f", weights from attribute {name!r}" if name not in (None, "weight") else ""
        )
    if (bare := sum(value is None for value in values)) == len(values):
        return
    try:
        # As in networkx, an edge without a weight has the weight 1.
        rows.values = np.array([1.0 if value is None else float(value) for value in values])
    except (TypeError, ValueError) as error:
        raise ValueError(f'a weight must be a number ({error}); see weights="ignore"') from None
    if bare:
        warn(f"{bare} of {len(values)} rows have no number, and were given 1")


def _attribute(edges: list[Mapping[Any, Any]], wanted: str | None) -> str | None:
    last = {name: value for edge in edges for name, value in edge.items() if value is not None}
    if wanted is not None and wanted not in last:
        raise ValueError(f"weight_column {wanted!r} names no attribute of the edges")
    if wanted is not None or "weight" in last:
        return wanted or "weight"
    numeric = [it for it in last if isinstance(it, str) and _NUMBER.fullmatch(str(last[it]))]
    if (at := _native.weight_attribute(numeric)) is None and numeric:
        warn(f"the edges' attribute {numeric[0]!r} was not used; weight_column can name it")
    return None if at is None else numeric[at]
