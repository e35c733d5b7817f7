"""The native solver as PyTorch operators, which `vmap` batches and the compiler leaves whole.

Their tables `x`, `y`, `a` and `b` are all float32 or all float64, and have as many leading axes,
which broadcast to the pairs. The solver reads a table by row, so none is copied for each pair.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
import torch
from torch import Tensor
from torch.autograd import forward_ad
from torch.fx.experimental.symbolic_shapes import statically_known_true

from . import _native
from ._arrays import as_floats
from ._options import Gradient, Ground

Tables: TypeAlias = Sequence[Tensor | None]
# A tensor of the same type and device, and a shape.
_Layout: TypeAlias = tuple[Tensor, tuple[int, ...]]

# The axes of a row of each table.
AXES = 2, 2, 1, 1
_PROBLEM = "Tensor x, Tensor y, Tensor? a, Tensor? b, float reg, float p, str ground, bool bounded"
_SCHEMA = (
    f"{_PROBLEM}, bool debias, SymInt? iterations, str? gradient, SymInt? threads, int learned=2"
)
_NO_FORWARD_MODE = (
    "forward mode cannot enter a compiled or exported wasserbed.torch.distance; call it as it is"
)
_NOT_COMPILED = (
    "a compiled wasserbed.torch.distance cannot be differentiated twice, so its backward pass "
    "takes no create_graph; call it uncompiled, or use torch.func inside the compiled function"
)


@dataclass(frozen=True)
class Settings:
    """The operator's arguments after its tensors, in their order."""

    reg: float = 0.1
    p: float = 1.0
    ground: Ground = "euclidean"
    bounded: bool = False
    debias: bool = False
    iterations: int | None = None
    gradient: Gradient | None = None
    threads: int | None = None
    learned: int = 2
    """How many tables get a gradient: 0, 2 or 4."""

    def learns(self, tables: Tables) -> list[bool]:
        count = 0 if self.gradient is None else self.learned
        return [at < count and table is not None for at, table in enumerate(tables)]


def pairs_shape(*tables: Tensor | None) -> tuple[int, ...]:
    """The leading axes of clouds and masses, broadcast."""
    leading = (z.shape[:-axes] for z, axes in zip(tables, AXES, strict=True) if z is not None)
    # `distance` has checked them, and `broadcast_shapes` would take a tenth of a small call's time.
    return tuple(
        next((size for size in sizes if not statically_known_true(size == 1)), 1)
        for sizes in zip(*leading, strict=True)
    )


def is_forward_mode() -> bool:
    return forward_ad._current_level >= 0


def _array(tensor: Tensor, shape: Sequence[int] = (-1,)) -> Any:
    array = tensor.numpy(force=True)
    return as_floats("x", array, array.dtype).reshape(shape)


def _rows(leading: Sequence[int], pairs: Sequence[int]) -> Any:
    """Each pair's row in a table."""
    rows = np.arange(math.prod(leading), dtype=np.uint32).reshape(leading)
    return np.broadcast_to(rows, pairs).ravel()


def _threads(threads: int | None) -> int:
    return torch.get_num_threads() if threads is None else threads


def _solve_native(
    tables: Tables, settings: Settings, upstream: Tensor | None = None, plan: bool = False
) -> list[Any]:
    """The flat results of `_native.solve_indexed`."""
    pairs = pairs_shape(*tables)
    arrays: list[Any] = [None] * 4
    rows: list[Any] = [None] * 4
    spoiled = np.zeros(pairs, dtype=bool)
    for at, (table, axes) in enumerate(zip(tables, AXES, strict=True)):
        if table is None:
            continue
        leading, inner = table.shape[:-axes], table.shape[-axes:]
        arrays[at] = _array(table, (math.prod(leading), *inner))
        if math.prod(leading) not in (1, spoiled.size):
            rows[at] = _rows(leading, pairs)
        # The solver refuses masses that are not finite, and overlooks a point that has no mass.
        if (tables[2 + at % 2] is not None) and not (finite := np.isfinite(arrays[at])).all():
            is_finite = finite.reshape(len(finite), -1).all(1, keepdims=True)
            spoiled |= ~is_finite.reshape(leading)
            if axes == 1:
                arrays[at] = np.where(is_finite, arrays[at], 1 / inner[0])
    learns, spoiled = settings.learns(tables), spoiled.ravel()
    options = {
        **vars(settings),
        "gradient": settings.gradient if any(learns) else None,
        "mass_gradient": any(learns[2:]),
        "threads": _threads(settings.threads),
        "plan": plan,
        "propagate_nan": True,
    }
    if upstream is not None:
        weights = _array(upstream.expand(pairs))
        weights = np.where(spoiled & (weights != 0), math.nan, weights)
        return _native.solve_indexed(arrays, rows, weights, options)
    results = _native.solve_indexed(arrays, rows, None, options)
    for result in results if spoiled.any() else ():
        result.reshape(spoiled.size, -1)[spoiled] = math.nan
    return results


def result_layouts(*given: Any) -> list[_Layout]:
    """Of the distances and the gradients of `solve`."""
    tables, pairs = given[:4], pairs_shape(*given[:4])
    gradients = (
        (z, (*pairs, *z.shape[-axes:])) if is_learned else (given[0], (*pairs, 0))
        for z, axes, is_learned in zip(
            tables, AXES, Settings(*given[4:]).learns(tables), strict=True
        )
    )
    return [(given[0], pairs), *gradients]


def _plan_layout(x: Tensor, y: Tensor, a: Any, b: Any, *_: Any) -> list[_Layout]:
    return [(x, (*pairs_shape(x, y, a, b), x.shape[-2], y.shape[-2]))]


def _sum_layouts(upstream: Tensor, *given: Any) -> list[_Layout]:
    learns = Settings(*given[4:]).learns(given[:4])
    return [
        (z, z.shape) if is_learned else (upstream, (*upstream.shape, 0))
        for z, is_learned in zip(given[:4], learns, strict=True)
    ]


def _tensors(layouts: list[_Layout], arrays: Sequence[Any] = ()) -> tuple[Tensor, ...]:
    """Flat arrays as tensors, which without them are left unset."""
    return tuple(
        torch.from_numpy(arrays[at].reshape(shape)).to(like.device)
        if arrays and all(shape)
        else like.new_empty(shape)
        for at, (like, shape) in enumerate(layouts)
    )


@torch.library.custom_op(
    "wasserbed::solve",
    mutates_args=(),
    schema=f"({_SCHEMA}) -> (Tensor, Tensor, Tensor, Tensor, Tensor)",
)
def solve(*given: Any) -> tuple[Tensor, ...]:
    """Each pair's distance, and its gradients by the four tables, which are empty if not wanted."""
    # PyTorch would drop a bare operator's tangents. Inside a `Function`, forward mode is off.
    if is_forward_mode() and torch._C._is_fwd_grad_enabled():
        raise RuntimeError(_NO_FORWARD_MODE)
    *gradients, distances, _ = _solve_native(given[:4], Settings(*given[4:]))
    return _tensors(result_layouts(*given), [distances, *gradients])


@torch.library.custom_op(
    "wasserbed::plan", mutates_args=(), schema=f"({_PROBLEM}, SymInt? threads) -> Tensor"
)
def converged_plan(*given: Any) -> Tensor:
    """Each pair's plan, (..., m, n)."""
    settings = replace(Settings(*given[4:-1]), threads=given[-1])
    return _tensors(_plan_layout(*given), _solve_native(given[:4], settings, plan=True)[-1:])[0]


@torch.library.custom_op(
    "wasserbed::backward",
    mutates_args=(),
    schema=f"(Tensor upstream, {_SCHEMA}) -> (Tensor, Tensor, Tensor, Tensor)",
)
def solve_backward(upstream: Tensor, *given: Any) -> tuple[Tensor, ...]:
    """The tables' gradients, from the pairs whose `upstream` is not 0."""
    sums = _solve_native(given[:4], Settings(*given[4:]), upstream)
    return _tensors(_sum_layouts(upstream, *given), sums)


@torch.library.custom_op(
    "wasserbed::sum_rows",
    mutates_args=(),
    schema="(Tensor upstream, Tensor terms, SymInt[] leading, SymInt? threads) -> Tensor",
)
def sum_rows(upstream: Tensor, terms: Tensor, leading: list[int], threads: int | None) -> Tensor:
    """The same for a table with these leading axes, from the gradients of `solve`."""
    pairs, inner = upstream.shape, terms.shape[upstream.ndim :]
    if list(pairs) == leading or not upstream.numel():
        sums = weighted(upstream, terms).contiguous()
        if not upstream.all():
            sums[(upstream == 0).nonzero(as_tuple=True) if pairs else ...] = 0
        return sums.sum_to_size((*leading, *inner))
    given = _array(terms), _rows(leading, pairs), _array(upstream)
    flat = _native.sum_rows(*given, math.prod(leading), _threads(threads))
    return _tensors([(terms, (*leading, *inner))], [flat])[0]


def weighted(upstream: Tensor, terms: Tensor) -> Tensor:
    """Each pair's terms times its number."""
    return upstream[(..., *[None] * (terms.ndim - upstream.ndim))].to(terms.device) * terms


solve.register_fake(lambda *given: _tensors(result_layouts(*given)))
converged_plan.register_fake(lambda *given: _tensors(_plan_layout(*given))[0])
solve_backward.register_fake(lambda *given: _tensors(_sum_layouts(*given)))


@sum_rows.register_fake
def _sum_shape(upstream: Tensor, terms: Tensor, leading: list[int], _: Any) -> Tensor:
    return terms.new_empty(*leading, *terms.shape[upstream.ndim :])


def mapped_axis_first(axes: Sequence[Any], arguments: Sequence[Any], size: int = 1) -> list[Any]:
    """To the solver, the axis of a `vmap` is one more that broadcasts.

    A tensor without it gets one of `size`, as the gradients along that axis must not be summed.
    """
    return [
        (value.expand(size, *value.shape) if axis is None else value.movedim(axis, 0))
        if isinstance(value, Tensor)
        else value
        for value, axis in zip(arguments, axes, strict=True)
    ]


solve.register_vmap(lambda _, axes, *given: (solve(*mapped_axis_first(axes, given)), (0,) * 5))
converged_plan.register_vmap(
    lambda _, axes, *given: (converged_plan(*mapped_axis_first(axes, given)), 0)
)


@solve_backward.register_vmap
def _mapped_backward(info: Any, axes: Any, *given: Any) -> Any:
    return solve_backward(*mapped_axis_first(axes, given, info.batch_size)), (0,) * 4


@sum_rows.register_vmap
def _mapped_sum(info: Any, axes: Any, *given: Any) -> Any:
    upstream, terms, leading, threads = mapped_axis_first(axes, given, info.batch_size)
    return sum_rows(upstream, terms, [info.batch_size, *leading], threads), 0


@torch.library.custom_op("wasserbed::refuse_create_graph", mutates_args=())
def refuse_create_graph(upstream: Tensor) -> Tensor:
    """A compiled backward pass is cut off from the inputs, so `hessian` would take it for constant.

    Under `create_graph` PyTorch runs that pass with gradients on, or inside a `Function`, which
    shows only in that forward mode is off.
    """
    is_recorded = torch.is_grad_enabled() or not torch._C._is_fwd_grad_enabled()
    if is_recorded and torch._C._current_graph_task_id() != -1:
        raise RuntimeError(_NOT_COMPILED)
    return upstream.clone()


refuse_create_graph.register_fake(torch.empty_like)
refuse_create_graph.register_vmap(
    lambda _, axes, upstream: (refuse_create_graph(upstream), axes[0])
)
