"""The keyword arguments that several functions share. Their defaults are the library's."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Literal, TypeAlias, TypedDict

Ground: TypeAlias = Literal["euclidean", "manhattan", "chebyshev", "hyperbolic"]
Gradient: TypeAlias = Literal["implicit", "unrolled", "plan"]
Device: TypeAlias = Literal["cpu", "gpu"]
Fit: TypeAlias = Literal["distances", "links", "map"]
Weights: TypeAlias = Literal["lengths", "strengths", "ignore"]
Metric: TypeAlias = Literal["cosine", "euclidean", "correlation"]
Callback: TypeAlias = Callable[[int, float], object]


class ReadOptions(TypedDict, total=False):
    """How to read a file or a DataFrame. Each is guessed unless given.

    Attributes:
        format: Such as "table", "adjlist", "matrix", "graphml" or "word2vec". For a small array or
            DataFrame, "matrix" or "table" says whether it is a matrix or has a pair in each row.
        encoding: Such as "utf-8" or "windows-1252".
        separator: The character between columns.
        decimal: The decimal mark.
        header: Whether the first row names the columns.
        skip_rows: Lines to skip at the top.
        source: The column of the first item.
        target: The column of the second item, or the column of lists that holds the vectors.
        weight_column: The column, or networkx edge attribute, of the weight or distance.
        bipartite: The two ends of a link are different kinds of item, labelled as in "userId:1".
            By default they are if the columns' names say so and their ids collide.
        directed: Gives each node two clouds, "source:ID" and "target:ID".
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
    bipartite: bool | None
    directed: bool | None


class RunOptions(ReadOptions, total=False):
    """The options of every long call that takes data, beside `ReadOptions`.

    Attributes:
        seed: The same seed gives the same result at any thread count.
        threads: All cores by default.
        quiet: True shows no progress and no notes, and False always shows them. By default they
            show in a terminal or a notebook. A `DataWarning` is given either way.
    """

    seed: int | None
    threads: int | None
    quiet: bool | None


class ColumnOptions(RunOptions, total=False):
    """How a table gives vectors, beside `RunOptions`.

    Attributes:
        columns: The columns that make a vector. A name may end in "*".
        use_rep: For an AnnData, the key in `obsm` that holds the vectors, or "X". By default it is
            as in training, or else "X_pca" if there is one.
        transpose: The items are the columns, and not the rows.
        fill: Fills in missing values, with their column's "mean" or with "zero".
    """

    columns: Iterable[object] | str | None
    use_rep: str | None
    transpose: bool | None
    fill: Literal["mean", "zero"] | None


class DataOptions(ReadOptions, total=False):
    """Your own table about the items, beside the `ReadOptions` for it.

    Attributes:
        data: A DataFrame, a dict of columns or a file, with a row for each item. It is joined by
            the column or index that holds the model's labels, or by order if the model has only row
            numbers. `source` names that column, or is "index", or is "none" to join by order. Only
            the columns that `color`, `label` and `show` name may appear. An AnnData gives its
            `obs`, and any gene that is named.
        color: The column that colours the items; by default the first of classes that is shown.
        label: The column that is shown in place of their labels.
        show: More columns that may appear; "*" is all.
    """

    data: object
    color: str | int | None
    label: str | int | None
    show: Iterable[str | int] | str | None


class PlotOptions(DataOptions, total=False):
    """How clouds are drawn, beside the `DataOptions`.

    Attributes:
        title: Shown above the picture.
        bandwidth: The width of the Gaussian kernel, in the units of the points.
        threshold: The density at the outline, between 0 and 1.
        side_by_side: Gives each item or class a panel of its own, on shared axes.
        blob_labels: Labels each blob of an item with up to this many related items. On a map those
            are its meanings, which by default get three.
        text: Takes texts to `embed`, not labels.
        palette: The colours of the `color` column, or else of the regions or the clouds: a list,
            {name: colour}, or a matplotlib colormap or its name. What gets none is grey.
        labels: False writes no names on the picture. Its key stays.
    """

    title: str | None
    bandwidth: float | None
    threshold: float | None
    side_by_side: bool | None
    blob_labels: int | None
    text: bool | None
    palette: object
    labels: bool | None
