"""Scores of a model. Each is a dict with the keys of the command's JSON."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Literal

from . import _native
from ._arrays import Path, is_a
from ._model import Model, as_model
from ._options import ColumnOptions, Metric, ReadOptions, RunOptions, Weights
from ._progress import Watcher
from ._relations import as_trained, relations, word_pairs
from ._vectors import labelled_vectors

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["distortion", "links", "neighbors", "similarity"]


def distortion(
    model: Model | Path,
    truth: Any,
    *,
    kind: Literal["graph", "pairs"] | None = None,
    weights: Weights | None = None,
    labels: Iterable[object] | None = None,
    **options: Unpack[RunOptions],
) -> dict[str, Any]:
    """Compares a model's distances W with a graph's shortest paths d, or with listed distances.

    Args:
        model: The model.
        truth: Anything that `train_graph` or `train_pairs` takes.
        kind: Which of those it is; by default, what the model was trained on.
        weights: What the number on an edge means; by default, as in training.
        labels: The names of a matrix's rows.
        **options: As in `RunOptions`.

    Returns:
        `distortion`, the mean of |W - d| / d; the best `constant` answer and its
        `constant_distortion`; `worst_case`; `map`, for a graph; the number of `pairs`; and
        `estimate`, which says that they are a sample.

    Example:
        >>> ring = [(node, (node + 1) % 6) for node in range(6)]
        >>> distortion(wasserbed.train_graph(ring), ring)["distortion"] < 0.05
        True
    """
    model = as_model("model", model)
    is_graph = _is_graph(model, kind, truth)
    keywords = as_trained(model.info(), {**options, "weights": weights})
    with Watcher(keywords.pop("quiet", None)):
        source = relations(truth, is_graph, labels, keywords)
        return _parse(_native.distortion(model._native, source, is_graph, keywords))


def links(
    model: Model | Path,
    held_out: Any,
    *known: Any,
    kind: Literal["graph", "pairs"] | None = None,
    weights: Weights | None = None,
    labels: Iterable[object] | None = None,
    **options: Unpack[RunOptions],
) -> dict[str, Any]:
    """Ranks held-out edges against non-edges, nearest first.

    Args:
        model: The model.
        held_out: The edges to predict, such as the second result of `wasserbed.graphs.split`.
        *known: More edges that must not count as non-edges, beside those that the model keeps.
        kind: As in `distortion`. Among pairs, a row with a value of 0 is a non-edge.
        weights: What the number on an edge means; a strength of 0 is no edge.
        labels: The names of a matrix's rows.
        **options: As in `RunOptions`.

    Returns:
        `auc`, `mean_rank`, `map`, `recall_at_10`, `ndcg_at_10`, `direction` for a directed model,
        and the counts behind them.
    """
    model = as_model("model", model)
    is_graph = _is_graph(model, kind, held_out)
    keywords = as_trained(model.info(), {**options, "weights": weights})
    labels = None if labels is None else list(labels)
    with Watcher(keywords.pop("quiet", None)):
        sources = [relations(edges, is_graph, labels, keywords) for edges in (held_out, *known)]
        return _parse(_native.links(model._native, sources, is_graph, keywords))


def similarity(model: Model | Path, pairs: Any, **options: Unpack[ReadOptions]) -> dict[str, Any]:
    """Compares a model's distances with people's ratings of word pairs.

    Args:
        model: The model.
        pairs: A path, a DataFrame or rows of two words and a score, where more is more alike.
        **options: As in `ReadOptions`.

    Returns:
        `spearman` and `pearson`, which are None for fewer than two pairs; and the pairs `found`
        in the model, of the `total`.
    """
    rows = _native.read_word_pairs(word_pairs(pairs), options)
    return _parse(_native.similarity(as_model("model", model)._native, rows))


def neighbors(
    model: Model | Path,
    vectors: Any,
    labels: Iterable[object] | None = None,
    *,
    n: int | None = None,
    queries: int | None = None,
    metric: Metric | None = None,
    **options: Unpack[ColumnOptions],
) -> dict[str, Any]:
    """Measures how many of each vector's nearest neighbours its cloud keeps.

    Args:
        model: The model.
        vectors: Anything that `train_vectors` takes.
        labels: The rows' names.
        n: How many neighbours to compare.
        queries: Takes a random sample of this many items, if there are more.
        metric: What makes two vectors neighbours; by default, as in training.
        **options: As in `ColumnOptions`.

    Returns:
        `recall`, and the counts behind it.
    """
    keywords: dict[str, Any] = {**options, "n": n, "queries": queries, "metric": metric}
    source = labelled_vectors(vectors, labels)
    with Watcher(keywords.pop("quiet", None)):
        return _parse(_native.recall(as_model("model", model)._native, source, keywords))


def _is_graph(model: Model, kind: str | None, data: object) -> bool:
    if kind not in (None, "graph", "pairs"):
        raise ValueError(f"kind must be one of graph, pairs, not {kind!r}")
    if kind is None and is_a(data, "networkx", "Graph"):
        return True
    return (kind or model.info()["training"].get("task")) != "pairs"


def _parse(text: str) -> dict[str, Any]:
    scores: dict[str, Any] = json.loads(text)
    return scores
