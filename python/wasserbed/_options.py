"""The keyword arguments that several functions share. Their defaults are the library's."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Literal, TypeAlias, TypedDict

from ._arrays import Path

if TYPE_CHECKING:
    from ._model import Model

Ground: TypeAlias = Literal["euclidean", "manhattan", "chebyshev", "hyperbolic"]
Gradient: TypeAlias = Literal["implicit", "unrolled", "plan"]
Device: TypeAlias = Literal["cpu", "gpu"]
Fit: TypeAlias = Literal["distances", "links"]
Weights: TypeAlias = Literal["lengths", "strengths", "ignore"]
Metric: TypeAlias = Literal["cosine", "euclidean"]
Callback: TypeAlias = Callable[[int, float], object]


class ReadOptions(TypedDict, total=False):
    """How to read a file or a DataFrame. Each is guessed unless given.

    Attributes:
        format: Such as "table", "adjlist", "matrix", "graphml" or "word2vec".
        encoding: Such as "utf-8" or "windows-1252".
        separator: The character between columns.
        decimal: The decimal mark.
        header: Whether the first row names the columns.
        skip_rows: Lines to skip at the top.
        source: The column of the first item.
        target: The column of the second item.
        weight_column: The column, or networkx edge attribute, of the weight or distance.
    """

    format: str | None
    encoding: str | None
    separator: str | None
    decimal: str | None
    header: bool | None
    skip_rows: int | None
    source: str | None
    target: str | None
    weight_column: str | None


class RunOptions(ReadOptions, total=False):
    """The options of every long call that takes data, beside `ReadOptions`.

    Attributes:
        seed: The same seed gives the same result at any thread count.
        threads: All cores by default.
        quiet: True shows no progress and no notes, and False always shows them. By default they
            show in a terminal or a notebook.
    """

    seed: int | None
    threads: int | None
    quiet: bool | None


class TrainOptions(RunOptions, total=False):
    """The options of every `train_` and `add_` function. The task chooses what is not given.

    Attributes:
        points: Points in a cloud; 1 is an ordinary vector.
        dim: Coordinates of a point.
        ground: The metric between points.
        p: The cost is the ground distance to this power, at least 1.
        reg: The weight of the entropy; 0 is exact transport.
        compactness: A penalty on each cloud's spread, for clearer pictures.
        epochs: The length of the run.
        rate: The highest learning rate.
        iterations: Trains with this many Sinkhorn iterations instead of converging.
        gradient: How the distance is differentiated.
        device: Where the steps are computed.
        init: Starts from this model's clouds, for the items that it has.
        checkpoint: Saves the run here at intervals, and on Ctrl-C.
        checkpoint_every: The seconds between checkpoints.
        resume: Carries on from the checkpoint.
        callback: Called with each epoch's number, from 1, and its mean loss. An exception in it
            stops the run.
    """

    points: int | None
    dim: int | None
    ground: Ground | None
    p: float | None
    reg: float | None
    compactness: float | None
    epochs: int | None
    rate: float | None
    iterations: int | None
    gradient: Gradient | None
    device: Device | None
    init: Model | Path | None
    checkpoint: Path | None
    checkpoint_every: float | None
    resume: bool | None
    callback: Callback | None


class WordsOptions(TrainOptions, total=False):
    """The options of `train_words` and `add_words`, beside `TrainOptions`.

    Attributes:
        min_count: Words that occur less often are left out.
        max_vocab: Keeps only this many of the most frequent words.
        window: The words on each side that are a word's context.
        sample: Thins out words whose share of the corpus is above this; 0 keeps all.
        spelling: Lets rare words borrow from words that are spelt like them.
        max_cooccurrences: The most co-occurrence counts that are kept.
    """

    min_count: int | None
    max_vocab: int | None
    window: int | None
    sample: float | None
    spelling: bool | None
    max_cooccurrences: int | None


class PlotOptions(TypedDict, total=False):
    """How clouds are drawn.

    Attributes:
        title: Shown above the picture.
        bandwidth: The width of the Gaussian kernel, in the units of the points.
        threshold: The density at the outline, between 0 and 1.
        side_by_side: Gives each item or class a panel of its own, on shared axes.
        blob_labels: Labels each blob of an item with up to this many related items.
    """

    title: str | None
    bandwidth: float | None
    threshold: float | None
    side_by_side: bool | None
    blob_labels: int | None
