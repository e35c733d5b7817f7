"""Graphs for experiments: random ones, parts of real ones, and a comparison of spaces on them.

A graph that is made here is a list of (a, b), or of (a, b, weight) if its source has weights. A
node without edges is kept as (a, a).
"""

from __future__ import annotations

import json
import os
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from . import _native
from ._arrays import Path, as_label, as_path, is_path
from ._options import ReadOptions, RunOptions, Weights
from ._pictures import Picture
from ._progress import Watcher
from ._relations import relations
from ._signals import writing

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["Comparison", "compare", "fragment", "generate", "split"]

Edges: TypeAlias = list[tuple[Any, ...]]
Method: TypeAlias = Literal[
    "clouds-r2",
    "clouds-r3",
    "clouds-r4",
    "clouds-high-p",
    "euclidean",
    "hyperbolic",
    "manhattan",
    "chebyshev",
]


def generate(
    family: Literal["scale-free", "small-world", "community", "tree"],
    nodes: int | None = None,
    *,
    degree: int | None = None,
    rewire: float | None = None,
    communities: int | None = None,
    mixing: float | None = None,
    seed: int | None = None,
) -> Edges:
    """A random graph.

    Args:
        family: The kind of graph.
        nodes: The number of nodes.
        degree: The mean degree, roughly.
        rewire: In a small world, the chance that an edge is moved.
        communities: The number of communities.
        mixing: The share of a node's edges that leave its community.
        seed: The same seed gives the same graph.

    Example:
        >>> len(generate("tree", nodes=10))
        9
    """
    keywords = {"family": family, "nodes": nodes, "degree": degree, "rewire": rewire}
    keywords |= {"communities": communities, "mixing": mixing, "seed": seed}
    return _edges(_native.generate(keywords))


def fragment(
    graph: Any,
    nodes: int | None = None,
    *,
    start: object = None,
    seed: int | None = None,
    weights: Weights | None = None,
    **options: Unpack[ReadOptions],
) -> Edges:
    """The first `nodes` nodes of a breadth-first search from `start`, or from a random node."""
    keywords = {**options, "nodes": nodes, "seed": seed, "weights": weights}
    keywords["start"] = None if start is None else as_label(start)
    return _edges(_native.fragment(relations(graph, True, None, keywords), keywords))


def split(
    graph: Any,
    share: float | None = None,
    *,
    seed: int | None = None,
    weights: Weights | None = None,
    quiet: bool | None = None,
    **options: Unpack[ReadOptions],
) -> tuple[Edges, Edges]:
    """Holds out a share of the edges for `eval.links`, without cutting the graph.

    Returns:
        The edges to train on, and the held-out ones.
    """
    keywords = {**options, "share": share, "seed": seed, "weights": weights}
    with Watcher(quiet):
        train, test = _native.split(relations(graph, True, None, keywords), keywords)
    return _edges(train), _edges(test)


class Comparison:
    """What `compare` measured. It prints as a table, and shows as a chart in a notebook."""

    def __init__(self, native: _native.Comparison) -> None:
        self._native = native

    @property
    def trials(self) -> list[dict[str, Any]]:
        """Each model's `graph`, `space`, `size`, `seed` and `distortion`, ready for a DataFrame."""
        trials: list[dict[str, Any]] = json.loads(self._native.trials())
        return trials

    def chart(self) -> Picture:
        """Distortion against size, with a panel for each graph and a line for each space."""
        return Picture(self._native.chart())

    def save(self, folder: Path) -> None:
        """Writes the trials as CSV, and the chart as SVG and PNG."""
        with writing():
            self._native.save(as_path("folder", folder))

    def _repr_svg_(self) -> str:
        return self.chart().svg()

    def __repr__(self) -> str:
        return self._native.table()


def compare(
    graphs: Mapping[str, Any] | Sequence[Path],
    *,
    methods: Method | Sequence[Method] | None = None,
    sizes: Sequence[int] | None = None,
    seeds: int | None = None,
    epochs: int | None = None,
    weights: Weights | None = None,
    checkpoint: Path | None = None,
    **options: Unpack[RunOptions],
) -> Comparison:
    """Fits each graph's shortest paths with clouds and with four kinds of vector, at each size.

    Args:
        graphs: {name: graph}, or a list of paths.
        methods: The geometries to train; all by default.
        sizes: The numbers that a node may take.
        seeds: The runs of each model, with seeds from `seed` upwards.
        epochs: The length of each run.
        weights: What the number on an edge means.
        checkpoint: A file to which each run is added as it ends. A run that it already has, from
            the same graph and options, is not repeated.
        **options: As in `RunOptions`.
    """
    if isinstance(graphs, (list, tuple)) and all(map(is_path, graphs)):
        graphs = {os.fspath(path): path for path in graphs}
    if not isinstance(graphs, Mapping):
        raise ValueError("graphs must be a dict from each name to its graph, or a list of paths")
    keywords: dict[str, Any] = {**options, "sizes": sizes, "seeds": seeds, "epochs": epochs}
    keywords |= {"methods": [methods] if isinstance(methods, str) else methods}
    keywords |= {"weights": weights, "checkpoint": checkpoint}
    with nullcontext() if checkpoint is None else writing(), Watcher(keywords.pop("quiet", None)):
        named = [
            (str(name), relations(graph, True, None, keywords)) for name, graph in graphs.items()
        ]
        return Comparison(_native.compare(named, keywords))


class _NamedEdges(Edges):
    """Rows that keep what their weights mean, as a file's header does."""

    weight_name: str


def _edges(graph: tuple[list[tuple[str, str, float | None]], str | None]) -> Edges:
    rows, weight_name = graph
    if weight_name is None:
        return [row[:2] if row[2] is None else row for row in rows]
    edges = _NamedEdges(rows)
    edges.weight_name = weight_name
    return edges
