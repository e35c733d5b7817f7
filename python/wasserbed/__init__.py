"""Embeddings in which each item is a small cloud of points, compared by Wasserstein distance.

A `train_` function gives a `Model`, which answers queries and draws pictures, and `eval` scores it.
`transport` and `pairwise` are the solver on its own. The modules `torch`, `sklearn` and `scanpy`
load on first use.

Example:
    >>> model = train_graph([("a", "b"), ("b", "c"), ("c", "d")], points=8, dim=2)
    >>> [item for item, distance in model.neighbors("a")]
    ['b', 'c', 'd']
"""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING as _TYPE_CHECKING

from . import eval as eval
from . import graphs as graphs
from ._devices import Adapter, devices
from ._documents import Hit
from ._errors import DataWarning
from ._explorer import Explorer
from ._meanings import Meaning, barycenter
from ._model import Model, load
from ._native import VERSION as _VERSION
from ._options import ColumnOptions, DataOptions, PlotOptions, ReadOptions, RunOptions
from ._pictures import Explanation, Move, Part, Picture, Place
from ._train import (
    add_documents,
    add_graph,
    add_pairs,
    add_vectors,
    add_words,
    train_documents,
    train_graph,
    train_pairs,
    train_vectors,
    train_words,
)
from ._train_options import DocumentsOptions, TrainOptions, VectorsOptions, WordsOptions
from ._transport import Transport, pairwise, transport

__version__ = _VERSION
__all__ = [
    "Adapter",
    "ColumnOptions",
    "DataOptions",
    "DataWarning",
    "DocumentsOptions",
    "Explanation",
    "Explorer",
    "Hit",
    "Meaning",
    "Model",
    "Move",
    "Part",
    "Picture",
    "Place",
    "PlotOptions",
    "ReadOptions",
    "RunOptions",
    "TrainOptions",
    "Transport",
    "VectorsOptions",
    "WordsOptions",
    "add_documents",
    "add_graph",
    "add_pairs",
    "add_vectors",
    "add_words",
    "barycenter",
    "devices",
    "load",
    "pairwise",
    "train_documents",
    "train_graph",
    "train_pairs",
    "train_vectors",
    "train_words",
    "transport",
]

if _TYPE_CHECKING:
    from . import scanpy as scanpy
    from . import sklearn as sklearn
    from . import torch as torch
else:

    def __getattr__(name: str) -> object:
        if name in ("scanpy", "sklearn", "torch"):
            return _import_module(f".{name}", __name__)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
