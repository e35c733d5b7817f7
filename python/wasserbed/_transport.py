"""The batched solver on its own."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arrays import as_floats
from ._options import Device, Gradient, Ground
from ._progress import Watcher
from ._ragged import Numbers, as_items, as_list, precision, stack_or_list


@dataclass(slots=True, eq=False)
class Transport:
    """The results of `transport`. For one pair, each lacks its leading axis.

    Where the pairs differ in size, the gradients and the plans are lists of arrays.
    """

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
    grad_cost: Any = None
    """With `cost` and `gradient`, each distance's gradient with respect to that: (pairs, m, n)."""


def transport(
    x: ArrayLike | None = None,
    y: ArrayLike | None = None,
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
    *,
    cost: ArrayLike | None = None,
) -> Transport:
    """Solves optimal transport between two clouds, or between each pair of a batch.

    With C[i, j] = d(x[i], y[j]) ** p, the plan P minimises <C, P> + reg * sum(P log P), and the
    distance is W = <C, P> ** (1 / p). With no `reg`, that is the exact Wasserstein distance.
    For all pairs see `pairwise`, and for a model's own distance `Model.distance`.

    Two float32 clouds are solved to 1e-3 of the distance, and anything else to 1e-6. Contiguous
    float32 or float64 input is not copied.

    Args:
        x: (m, k), or (pairs, m, k), or a list of clouds of any sizes. An argument without the
            leading axis is shared by all pairs.
        y: (n, k), or (pairs, n, k), or a list.
        a: The masses of x's points, (m,), (pairs, m) or a list, summing to 1; equal by default.
        b: The masses of y's points, (n,), (pairs, n) or a list.
        reg: The weight of the entropy, in the unit of C. `debias`, `iterations` and a GPU need it.
        p: The power of the ground distance, at least 1.
        ground: The metric d between points.
        debias: Gives the Sinkhorn divergence, which is 0 between equal clouds, instead of W.
        iterations: Runs this many Sinkhorn iterations instead of converging.
        gradient: Also gives both gradients: "implicit" (the true one), "unrolled" (through the
            iterations) or "plan" (with the plan held constant).
        plan: Also gives the plans.
        threads: All cores by default.
        device: "gpu" takes float32 clouds of one size, without `debias` or `iterations`.
        bounded: Takes d / sqrt(1 + d ** 2) for d, so that all far points are about 1 apart.
        propagate_nan: A pair whose points are not finite, or whose cost overflows, gets results
            that are not finite, where otherwise the call raises.
        cost: C itself, in place of x and y: (m, n), or (pairs, m, n), or a list. The distance is
            <C, P>, and `p`, `ground`, `bounded` and `debias` are refused.

    Example:
        >>> result = transport([[0, 0], [6, 8]], [[3, 4]], gradient="implicit")
        >>> round(float(result.distance), 6), result.grad_x.shape
        (5.0, (2, 2))
        >>> float(transport(cost=[[4, 1], [2, 6]]).distance)
        1.5
    """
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
    if cost is not None:
        if x is not None or y is not None:
            raise ValueError("cost takes the place of x and y; give the masses as a= and b=")
        return _transport_each({"cost": stack_or_list("cost", cost)}, a, b, options)
    if x is None or y is None:
        raise ValueError(f"{'x' if x is None else 'y'} is missing; give x and y, or cost")
    left, right = stack_or_list("x", x), stack_or_list("y", y)
    if isinstance(left, list) or isinstance(right, list):
        return _transport_each({"x": left, "y": right}, a, b, options)
    dtype = precision([left, right])
    # Rounding the masses to float32 could send a little of them a long way.
    if dtype == np.float32 and not reg and device == "cpu" and (a is not None or b is not None):
        return _transport_each({"x": left, "y": right}, a, b, options)
    a = None if a is None else as_floats("a", a, dtype)
    b = None if b is None else as_floats("b", b, dtype)
    arrays = as_floats("x", left, dtype), as_floats("y", right, dtype), a, b
    return Transport(*_native.transport(arrays, options))


def _transport_each(
    problems: dict[str, Numbers], a: ArrayLike | None, b: ArrayLike | None, options: dict[str, Any]
) -> Transport:
    """Solves a list of pairs of clouds, or of cost matrices."""
    dtype = precision(problems.values())
    given = {name: (value, 2) for name, value in problems.items()}
    given |= {
        name: (stack_or_list(name, z), 1) for name, z in [("a", a), ("b", b)] if z is not None
    }
    distances, converged, *parts = _native.transport_each(as_items(given, dtype), dtype, options)
    if any(isinstance(value, list) for value, _ in given.values()):
        return Transport(distances, converged, *parts)
    if any(np.ndim(value) > axes for value, axes in given.values()):
        return Transport(distances, converged, *(z if z is None else np.array(z) for z in parts))
    return Transport(distances[0], bool(converged[0]), *(z and z[0] for z in parts))


def pairwise(
    clouds: Iterable[ArrayLike],
    others: Iterable[ArrayLike] | None = None,
    masses: Iterable[ArrayLike] | None = None,
    other_masses: Iterable[ArrayLike] | None = None,
    *,
    reg: float | None = None,
    p: float = 1,
    ground: Ground = "euclidean",
    bounded: bool = False,
    debias: bool = False,
    iterations: int | None = None,
    propagate_nan: bool = False,
    threads: int | None = None,
    device: Device = "cpu",
    quiet: bool | None = None,
) -> NDArray[Any]:
    """The Wasserstein distances of all pairs of clouds, of any sizes.

    The options are those of `transport`, so by default the distances are exact. A pair that does
    not converge is an error, unless `iterations` is given.

    Args:
        clouds: A list of arrays (points, k), or one array (clouds, points, k). A lone array
            (points, k) is shared by all rows of `masses`, as the pixels of images are.
        others: The same. Without them the clouds are compared with each other, each pair once.
        masses: For each cloud the masses of its points, summing to 1; equal by default.
        other_masses: The same for `others`.
        device: Only "cpu".
        quiet: Whether to hide the progress bar. By default it shows in a terminal or a notebook.

    Returns:
        (clouds, others), in float32 if all the clouds are, and otherwise in float64.

    Example:
        >>> pairwise([[[0, 0], [6, 8]], [[3, 4]]]).tolist()
        [[0.0, 5.0], [5.0, 0.0]]
    """
    if others is None and other_masses is not None:
        raise ValueError("other_masses needs others; give the clouds there again")
    sides = [as_list(("clouds", clouds), ("masses", masses))]
    if others is not None:
        sides.append(as_list(("others", others), ("other_masses", other_masses)))
    dtype = precision(next(iter(side.values()))[0] for side in sides)
    arrays = {name: items for side in sides for name, items in as_items(side, dtype).items()}
    options = {
        "reg": reg,
        "p": p,
        "ground": ground,
        "bounded": bounded,
        "debias": debias,
        "iterations": iterations,
        "threads": threads,
        "device": device,
        "propagate_nan": propagate_nan,
    }
    with Watcher(quiet):
        return _native.pairwise(arrays, dtype, options)
