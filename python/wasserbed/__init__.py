"""Embeddings in which each item is a small cloud of points, compared by Wasserstein distance."""

from ._model import Model, load
from ._native import VERSION as __version__
from ._train import train_graph
from ._transport import Transport, transport

__all__ = ["Model", "Transport", "__version__", "load", "train_graph", "transport"]
