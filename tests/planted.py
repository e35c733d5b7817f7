"""A map whose places are written into its file: meanings, overflow, copies and an unplaced item."""

import json

import numpy as np
from safetensors.numpy import save_file

MIDDLES = {"money": (0, 0), "river": (400, 0), "music": (200, 300)}
SIZE = 16


def write_map(path, copies=0):
    """`bank` means money and rivers, and overflows to music. `zero` is unplaced."""
    random = np.random.default_rng(0)
    money, river, music = MIDDLES.values()
    items = {
        f"{topic}{at}": ([(middle + 20 * random.normal(size=2), SIZE)], [1])
        for topic, middle in MIDDLES.items()
        for at in range(40)
    }
    items["bank"] = [(money, 8), (river, 6), (music, 2)], [0.875, 0.75]
    items["cash"] = [(money, 10), (river, 6)], [1]
    items["zero"] = [((9000, 0), SIZE)], []
    clouds = [np.repeat(*zip(*places, strict=True), axis=0) for places, _ in items.values()]
    clouds = [cloud + 3 * random.normal(size=(SIZE, 2)) for cloud in clouds]
    items |= {f"copy{at}": items["money0"] for at in range(copies)}
    numbers = [np.repeat(range(len(own)), [size for _, size in own]) for own, _ in items.values()]
    evidence = [own for _, own in items.values()]
    tensors = {
        "points": np.array(clouds + clouds[:1] * copies, np.float32),
        "label_bytes": np.frombuffer("".join(items).encode(), np.uint8),
        "label_offsets": np.cumsum([0, *map(len, items)]).astype(np.uint64),
        "point_places": np.array(numbers, np.uint16),
        "evidence_offsets": np.cumsum([0, *map(len, evidence)]).astype(np.uint64),
        "evidence": np.concatenate(evidence).astype(np.float32),
        "novelty": np.linspace(0, 1, len(items), dtype=np.float32),
    }
    cost = {"ground": "euclidean", "bounded": True, "p": 2, "reg": 0.05, "scale": 1}
    save_file(tensors, path, {"wasserbed": json.dumps({"format": 3, **cost})})
