"""Training a model, and adding items to one."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from typing import TYPE_CHECKING, Any, Literal

from . import _native
from ._arrays import Path
from ._corpus import passages
from ._documents import labelled_texts
from ._encoders import Encoder
from ._model import Model, as_model
from ._mpi import together
from ._options import Fit, Metric, Weights
from ._progress import Watcher, current
from ._relations import as_trained, relations
from ._signals import writing
from ._train_options import DocumentsOptions, TrainOptions, VectorsOptions, WordsOptions
from ._vectors import as_groups, labelled_vectors

if TYPE_CHECKING:
    from typing_extensions import Unpack


def train_graph(
    graph: Any,
    *,
    fit: Fit | None = None,
    weights: Weights | None = None,
    budget: int | None = None,
    labels: Iterable[object] | None = None,
    **options: Unpack[TrainOptions],
) -> Model:
    """Learns a cloud for each node of a graph.

    Args:
        graph: A path, a networkx graph, an adjacency matrix (sparse or dense), a DataFrame, a
            dict of neighbours, or rows of (a, b) or (a, b, weight) in a list or an array.
            Integer nodes are labels, never row numbers.
        fit: "distances" matches the shortest paths, "links" makes neighbours nearest, and "map"
            makes a map. By default it is that of `init`, or else "distances".
        weights: What the number on an edge means: "lengths", "strengths" or "ignore". By default a
            name such as "count" or "distance" decides, or else `init`; failing those they are
            strengths for links, and lengths otherwise.
        budget: Chooses the shape and the ground that do best within this many numbers an item.
        labels: The names of a matrix's rows; their numbers by default.
        **options: `bipartite`, `directed`, `points`, `dim`, `seed`, `epochs`, `callback` and the
            rest of `TrainOptions`.

    Example:
        >>> model = train_graph([(10, 20), (20, 30), (30, 40)], points=4, dim=2)
        >>> model.points.shape, round(model.distance(10, 40))
        ((4, 4, 2), 3)
    """
    keywords = {**options, "fit": fit, "weights": weights, "budget": budget}
    return _fit_relations(None, graph, True, labels, keywords)


def train_pairs(
    pairs: Any,
    *,
    fit: Fit | None = None,
    budget: int | None = None,
    labels: Iterable[object] | None = None,
    **options: Unpack[TrainOptions],
) -> Model:
    """Learns a cloud for each item, from the distances of some or all of their pairs.

    Args:
        pairs: A path, a distance matrix (n, n) with NaN where a distance is unknown, a sparse
            matrix, a DataFrame, {(a, b): distance}, or rows of (a, b, distance).
        fit: With "links", a value of 0 says that two items are unrelated, and any other that they
            are related.
        budget: As in `train_graph`.
        labels: The names of a matrix's rows; their numbers by default.
        **options: As in `TrainOptions`.

    Example:
        >>> model = train_pairs([[0, 3, 4], [3, 0, 5], [4, 5, 0]], labels=["a", "b", "c"])
        >>> round(model.distance("b", "c"))
        5
    """
    return _fit_relations(None, pairs, False, labels, {**options, "fit": fit, "budget": budget})


def train_words(
    corpus: Path | Iterable[Path | Iterable[object]],
    *,
    recipe: Literal["default", "paper"] | None = None,
    lowercase: bool | None = None,
    **options: Unpack[WordsOptions],
) -> Model:
    """Learns a cloud for each word of a corpus. The most frequent word is the first.

    Args:
        corpus: A path, a list of paths, or any iterable of sentences, which is read once. A
            sentence is a list of tokens, or a string, which is cut into words. A file may be a
            table or JSON lines, and with `text_column` the corpus may be a DataFrame.
        recipe: "default" fits the corpus's statistics, and "paper" uses the paper's loss.
            By default it is that of `init`, or else "default".
        lowercase: False keeps capitals, so that Apple and apple are two words.
        **options: `tokens`, `min_count`, `window` and the rest of `WordsOptions`.

    Example:
        >>> model = train_words(["The cat sat.", "The dog sat."], min_count=1, epochs=2)
        >>> sorted(model.labels)
        ['cat', 'dog', 'sat', 'the']
    """
    return _fit_words(None, corpus, {**options, "recipe": recipe, "lowercase": lowercase})


def train_vectors(
    vectors: Any,
    labels: Iterable[object] | None = None,
    *,
    groups: Any = None,
    metric: Metric | None = None,
    standardize: bool | None = None,
    **options: Unpack[VectorsOptions],
) -> Model:
    """Learns a cloud for each vector, such that near vectors have near clouds: a map, by default.

    Args:
        vectors: An array (items, numbers), a path, gensim's KeyedVectors, a sparse matrix,
            {label: vector}, an AnnData, or a DataFrame with columns of numbers or one of vectors.
        labels: The rows' names. By default they are the input's own, or else row numbers.
        groups: Makes the items sets of rows, each with a cloud over its members' places. It is each
            row's set or a list of its sets, or the name of the column that has those.
        metric: What makes two vectors neighbours: "cosine", "euclidean" or "correlation". By
            default it is that of `init`, or else the cosine for embeddings and sparse rows, and
            Euclidean for all others.
        standardize: Scales each column to a variance of 1. By default that is done if the columns
            have different names and no `metric` is given.
        **options: `columns`, `transpose`, `fill` and the rest of `VectorsOptions`.

    Example:
        >>> train_vectors([[1, 0], [9, 1], [0, 1], [1, 9]], ["a", "b", "c", "d"]).points.shape
        (4, 16, 2)
    """
    keywords = {**options, "groups": groups, "metric": metric, "standardize": standardize}
    return _fit_vectors(None, vectors, labels, keywords)


def train_documents(
    texts: Any,
    encoder: Any = None,
    *,
    labels: Iterable[object] | None = None,
    titles: Iterable[object] | None = None,
    **options: Unpack[DocumentsOptions],
) -> Model:
    """Maps documents. A long one is a set of its passages, and has a place for each topic.

    Args:
        texts: Strings, {label: text}, a DataFrame, or the path of a table or of a folder of text
            and Markdown files.
        encoder: A sentence-transformers model by its name or folder, which needs wasserbed[text],
            or any object whose `encode` gives a list of texts their vectors. By default a passage's
            vector comes from term weights, and nothing is downloaded.
        labels: The documents' names. By default they are the input's own, or else row numbers.
        titles: One for each, unless the input has its own.
        **options: `text_column`, `cache` and the rest of `DocumentsOptions`.

    Example:
        >>> model = train_documents(["Cats purr.", "Cats nap.", "Dogs bark.", "Dogs nap."])
        >>> [hit.passage for hit in model.search("what can bark?")]
        ['Dogs bark.']
    """
    return _fit_documents(None, texts, encoder, labels, titles, options)


def add_graph(
    model: Model | Path,
    graph: Any,
    *,
    weights: Weights | None = None,
    labels: Iterable[object] | None = None,
    **options: Unpack[TrainOptions],
) -> Model:
    """A new model with the nodes of `graph` that `model` lacks. The old clouds stay as they are.

    The arguments are those of `train_graph`, and `weights` is by default as in training.

    Example:
        >>> model = train_graph([(1, 2), (2, 3)])
        >>> round(add_graph(model, [(1, 2), (2, 3), (3, 4)]).distance(1, 4))
        3
    """
    keywords = {**options, "weights": weights}
    return _fit_relations(as_model("model", model)._native, graph, True, labels, keywords)


def add_pairs(
    model: Model | Path,
    pairs: Any,
    *,
    labels: Iterable[object] | None = None,
    **options: Unpack[TrainOptions],
) -> Model:
    """A new model with the items of `pairs` that `model` lacks, as `add_graph` gives."""
    return _fit_relations(as_model("model", model)._native, pairs, False, labels, options)


def add_words(
    model: Model | Path,
    corpus: Path | Iterable[Path | Iterable[object]],
    **options: Unpack[WordsOptions],
) -> Model:
    """A new model with the words of `corpus` that `model` lacks, as `add_graph` gives.

    `min_count` and `max_vocab` are limits on the new words.
    """
    return _fit_words(as_model("model", model)._native, corpus, options)


def add_vectors(
    model: Model | Path,
    vectors: Any,
    labels: Iterable[object] | None = None,
    *,
    groups: Any = None,
    **options: Unpack[VectorsOptions],
) -> Model:
    """A new model with more vectors from the space that `model` was trained on.

    The old clouds stay as they are. Rows without labels are numbered on from the model's length,
    and a table's columns are found by the names that they had in training. A map of sets gains the
    new sets of `groups`, which is by default the column that it was trained with.
    """
    keywords = {**options, "groups": groups}
    return _fit_vectors(as_model("model", model)._native, vectors, labels, keywords)


def add_documents(
    model: Model | Path,
    texts: Any,
    encoder: Any = None,
    *,
    labels: Iterable[object] | None = None,
    titles: Iterable[object] | None = None,
    **options: Unpack[DocumentsOptions],
) -> Model:
    """A new model with the documents that `model` lacks. The old clouds stay as they are.

    The arguments are those of `train_documents`, and `encoder` is by default as in training.
    """
    return _fit_documents(as_model("model", model), texts, encoder, labels, titles, options)


@contextmanager
def _run(options: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    """A run's keywords for the native module, inside its watcher."""
    keywords = dict(options)
    with together(keywords) as is_leader:
        if keywords.get("init") is not None:
            keywords["init"] = as_model("init", keywords["init"])._native
        watcher = Watcher(keywords.pop("quiet", None), keywords.pop("callback", None))
        if not is_leader:
            watcher.mute()
        with nullcontext() if keywords.get("checkpoint") is None else writing(), watcher:
            yield keywords


def _finish(trained: tuple[_native.Model, str]) -> Model:
    watcher = current()
    told = {"notes": watcher.notes, "warnings": watcher.warnings}
    return Model._of(trained[0], json.loads(trained[1]) | told)


def _fit_relations(
    base: _native.Model | None,
    data: Any,
    is_graph: bool,
    labels: Iterable[object] | None,
    options: Mapping[str, Any],
) -> Model:
    with _run(options) as keywords:
        if (start := base or keywords.get("init")) is not None:
            keywords = as_trained(json.loads(start.info()), keywords)
        source = relations(data, is_graph, labels, keywords)
        return _finish(_native.fit_relations(base, source, is_graph, keywords))


def _fit_words(base: _native.Model | None, corpus: Any, options: Mapping[str, Any]) -> Model:
    with _run(options) as keywords:
        column = keywords.get("text_column")
        parts = passages(corpus, column)
        keywords["text_column"] = None if column is None else str(column)
        return _finish(_native.fit_words(base, parts, keywords))


def _fit_vectors(
    base: _native.Model | None,
    vectors: Any,
    labels: Iterable[object] | None,
    options: Mapping[str, Any],
) -> Model:
    with _run(options) as keywords:
        source = labelled_vectors(vectors, labels)
        keywords["groups"] = as_groups(keywords["groups"])
        return _finish(_native.fit_vectors(base, source, keywords))


def _fit_documents(
    base: Model | None,
    texts: Any,
    encoder: Any,
    labels: Iterable[object] | None,
    titles: Iterable[object] | None,
    options: Mapping[str, Any],
) -> Model:
    with _run(options) as keywords:
        cache = keywords.pop("cache", None)
        if encoder is None and base is not None and cache is not None:
            encoder = base.info()["training"].get("encoder") or None
        if encoder is None and cache is not None:
            raise ValueError("cache keeps the vectors of an encoder; pass that too")
        keywords["encoder"] = None if encoder is None else Encoder(encoder, cache)
        source = labelled_texts(texts, labels, titles)
        return _finish(
            _native.fit_documents(None if base is None else base._native, source, keywords)
        )
