"""DeepWalk (Perozzi, Al-Rfou and Skiena, 2014) on gensim: the baseline for models of links."""

from __future__ import annotations

import random
from collections import defaultdict
from collections.abc import Iterable

import numpy as np
from gensim.models import Word2Vec
from numpy.typing import NDArray


def deepwalk(
    edges: Iterable[tuple[str, str]],
    dim: int = 32,
    *,
    walks: int = 10,
    length: int = 40,
    window: int = 5,
    epochs: int = 5,
    seed: int = 0,
) -> dict[str, NDArray[np.float32]]:
    """A vector for each node: skip-gram on `walks` random walks of `length` nodes from it."""
    linked: defaultdict[str, set[str]] = defaultdict(set)
    for a, b in edges:
        linked[a].add(b)
        linked[b].add(a)
    neighbors = {node: sorted(linked[node]) for node in sorted(linked)}
    rng = random.Random(seed)

    def walk(node: str) -> list[str]:
        path = [node]
        while len(path) < length:
            path.append(rng.choice(neighbors[path[-1]]))
        return path

    sentences = [walk(node) for node in neighbors for _ in range(walks)]
    rng.shuffle(sentences)
    # One worker, because gensim's threads race.
    model = Word2Vec(
        sentences,
        vector_size=dim,
        window=window,
        min_count=0,
        sg=1,
        epochs=epochs,
        seed=seed,
        workers=1,
    )
    return {node: model.wv[node] for node in neighbors}
