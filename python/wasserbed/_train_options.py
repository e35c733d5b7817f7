"""The keyword arguments of training. They name `Model`, so `_options` cannot hold them."""

from __future__ import annotations

from typing import Literal

from ._arrays import Path
from ._model import Model
from ._options import Callback, ColumnOptions, Device, Gradient, Ground, RunOptions


class TrainOptions(RunOptions, total=False):
    """The options of every `train_` and `add_` function. The task chooses what is not given.

    Vectors and words with `dim=2` make a map, even with `points=1`. For a map, `iterations`,
    `bounded=False`, a `p` other than 2 and a `ground` other than "euclidean" are errors.

    Attributes:
        points: Points in a cloud; 1 is an ordinary vector.
        dim: Coordinates of a point.
        ground: The metric between points.
        bounded: Turns a ground distance r into r / sqrt(1 + r²), as maps do.
        spread: For a map, from 0, the default, to 1. Above 0 an item may take overflow places to
            keep more neighbours, more freely the higher it is.
        n_neighbors: For a new map, from 2 to 128: how many of its nearest attract an item in the
            layout. The default is 40.
        p: The cost is the ground distance to this power, at least 1. For distances, 32 or 64
            without `reg` usually has the least distortion.
        reg: The strength of the entropic regularisation; 0 is exact transport.
        epochs: The number of epochs.
        rate: The highest learning rate.
        iterations: Trains with this many Sinkhorn iterations instead of converging.
        gradient: How the distance is differentiated.
        device: Trains on the "cpu" or on a "gpu".
        init: Starts from this model's clouds, for the items that it has. The run takes its geometry
            and, unless they are given, its `fit` and `weights`, or its `recipe`.
        checkpoint: Saves the run here at intervals, and when Ctrl-C or a signal stops it.
        checkpoint_every: The seconds between checkpoints.
        resume: Continues from the checkpoint.
        callback: Called with each epoch's number, from 1, and its mean loss. An exception in it
            stops the run.
        comm: An mpi4py communicator, whose ranks all make this call and get the same model.
        shards: With `comm`, the number of parts of the work, ideally a multiple of the ranks.
    """

    points: int | None
    dim: int | None
    ground: Ground | None
    bounded: bool | None
    spread: float | None
    n_neighbors: int | None
    p: float | None
    reg: float | None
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
    comm: object
    shards: int | None


class VectorsOptions(TrainOptions, ColumnOptions, total=False):
    """The options of `train_vectors` and `add_vectors`: `TrainOptions` and `ColumnOptions`."""


class DocumentsOptions(TrainOptions, total=False):
    """The options of `train_documents` and `add_documents`, beside `TrainOptions`.

    Attributes:
        text_column: The column of a table that holds the text; guessed unless given.
        title_column: That of the titles, or "none"; guessed unless given.
        cache: A file in which the encoder's vectors are kept, so that no text is encoded twice.
    """

    text_column: str | None
    title_column: str | None
    cache: Path | None


class WordsOptions(TrainOptions, total=False):
    """The options of `train_words` and `add_words`, beside `TrainOptions`.

    Attributes:
        tokens: How text is cut: into "words", or each line at its "spaces" or "commas" alone. By
            default words or, when adding, as in training.
        text_column: The column of a DataFrame, or the column or field of each file, that holds
            the text. In a file it is guessed unless given.
        min_count: Words that occur less often are left out.
        max_vocab: Keeps only this many of the most frequent words.
        window: The words on each side that are a word's context.
        sample: Subsamples words whose share of the corpus is above this; 0 keeps all.
        spelling: Smooths a rare word's statistics with those of words that are spelt like it.
        max_cooccurrences: The most co-occurrence counts that are kept.
    """

    tokens: Literal["words", "spaces", "commas"] | None
    text_column: str | None
    min_count: int | None
    max_vocab: int | None
    window: int | None
    sample: float | None
    spelling: bool | None
    max_cooccurrences: int | None
