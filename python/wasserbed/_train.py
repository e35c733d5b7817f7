"""Training."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from . import _native
from ._model import Model, load
from ._options import Fit, TrainOptions, Weights
from ._progress import Watcher
from ._relations import relations

if TYPE_CHECKING:
    from typing_extensions import Unpack


def train_graph(
    graph: Any,
    *,
    fit: Fit | None = None,
    weights: Weights | None = None,
    labels: Iterable[object] | None = None,
    **options: Unpack[TrainOptions],
) -> Model:
    """Learns a cloud for each node of a graph."""
    keywords: dict[str, Any] = {**options, "fit": fit, "weights": weights}
    if (init := options.get("init")) is not None:
        keywords["init"] = (init if isinstance(init, Model) else load(init))._native
    with (
        Watcher(keywords.pop("quiet", None), keywords.pop("callback", None)) as watcher,
        relations(graph, True, labels, keywords) as source,
    ):
        native, report = _native.train_relations(source, True, keywords, watcher)
    return Model._of(native, json.loads(report) | {"notes": watcher.notes})
