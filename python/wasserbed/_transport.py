"""The batched solver on its own."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arrays import as_floats, as_numbers
from ._options import Device, Gradient, Ground

_SINGLE, _DOUBLE = np.dtype(np.float32), np.dtype(np.float64)


@dataclass(slots=True, eq=False)
class Transport:
    """The results of `transport`. For one pair, each lacks its leading axis."""

    distance: Any
    """W, or the Sinkhorn divergence: (pairs,)."""
    converged: Any
    """Whether each pair met the tolerance: (pairs,)."""
    grad_x: Any
    """Each distance's gradient with respect to x: (pairs, m, k), or None without `gradient`."""
    grad_y: Any
    """The same for y: (pairs, n, k)."""
    plan: Any
    """The mass moved from each x[i] to each y[j]: (pairs, m, n), or None without `plan`."""


def transport(
    x: ArrayLike,
    y: ArrayLike,
    a: ArrayLike | None = None,
    b: ArrayLike | None = None,
    reg: float | None = None,
    p: float = 1,
    ground: Ground = "euclidean",
    debias: bool = False,
    iterations: int | None = None,
    gradient: Gradient | None = None,
    plan: bool = False,
    threads: int | None = None,
    device: Device = "cpu",
    bounded: bool = False,
    propagate_nan: bool = False,
) -> Transport:
    """Solves optimal transport between two clouds, or between each pair of a batch.

    With C[i, j] = d(x[i], y[j]) ** p, the plan P minimises <C, P> + reg * sum(P log P), and the
    distance is W = <C, P> ** (1 / p). With no `reg`, that is the exact Wasserstein distance.
    For a model's own distance between clouds, see `Model.distance`.

    Two float32 clouds take the fast path (1e-3 relative), and anything else the float64 one
    (1e-6). Contiguous input of those types is not copied.

    Args:
        x: (m, k) or (pairs, m, k). An argument without the leading axis is shared by all pairs.
        y: (n, k) or (pairs, n, k).
        a: The masses of x's points, (m,) or (pairs, m), summing to 1; equal by default.
        b: The masses of y's points, (n,) or (pairs, n).
        reg: The weight of the entropy, in the unit of C. `debias`, `iterations` and a GPU need it.
        p: The power of the ground distance, at least 1.
        ground: The metric d between points.
        debias: Gives the Sinkhorn divergence, which is 0 between equal clouds, instead of W.
        iterations: Runs this many Sinkhorn iterations instead of converging.
        gradient: Also gives both gradients: "implicit" (the true one), "unrolled" (through the
            iterations) or "plan" (with the plan held constant).
        plan: Also gives the plans.
        threads: All cores by default.
        device: "gpu" takes float32 clouds, without `debias` or `iterations`.
        bounded: Takes d / sqrt(1 + d ** 2) for d, so that all far points are about 1 apart.
        propagate_nan: A pair whose points are not finite, or whose cost overflows, gets results
            that are not finite, where otherwise the call raises.

    Example:
        >>> result = transport([[0, 0], [6, 8]], [[3, 4]], gradient="implicit")
        >>> round(float(result.distance), 6), result.grad_x.shape
        (5.0, (2, 2))
    """
    x = x if type(x) is np.ndarray else as_numbers("x", x)
    y = y if type(y) is np.ndarray else as_numbers("y", y)
    dtype = _SINGLE if x.dtype.char in "ef" and y.dtype.char in "ef" else _DOUBLE
    options = {
        "reg": reg,
        "p": p,
        "ground": ground,
        "bounded": bounded,
        "debias": debias,
        "iterations": iterations,
        "gradient": gradient,
        "plan": plan,
        "threads": threads,
        "device": device,
        "propagate_nan": propagate_nan,
    }
    a = None if a is None else as_floats("a", a, dtype)
    b = None if b is None else as_floats("b", b, dtype)
    arrays = as_floats("x", x, dtype), as_floats("y", y, dtype), a, b
    return Transport(*_native.transport(arrays, options))
