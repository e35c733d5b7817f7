"""The native solver as a PyTorch operator, which `vmap` batches and the compiler leaves whole."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any, cast

import numpy as np
import torch
from torch import Tensor
from torch.autograd import forward_ad

from ._options import Gradient, Ground
from ._transport import Transport, transport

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


def pairs_shape(x: Tensor, y: Tensor, a: Tensor | None, b: Tensor | None) -> tuple[int, ...]:
    """The leading axes of clouds and masses, broadcast."""
    masses = [mass.shape[:-1] for mass in (a, b) if mass is not None]
    return tuple(torch.broadcast_shapes(x.shape[:-2], y.shape[:-2], *masses))


def solve_flat(
    x: Tensor, y: Tensor, a: Tensor | None, b: Tensor | None, settings: Settings, plan: bool = False
) -> tuple[Transport, tuple[int, ...]]:
    """The results for one axis of pairs, and the leading axes that it stands for."""
    pairs = pairs_shape(x, y, a, b)
    (x, a), (y, b) = _nan_into_cloud(x, a), _nan_into_cloud(y, b)

    def flat(tensor: Tensor | None, axes: int) -> Any:
        if tensor is None:
            return None
        leading, inner = tuple(tensor.shape[:-axes]), tensor.shape[-axes:]
        # The solver shares a single cloud among all pairs.
        if math.prod(leading) != 1:
            tensor, leading = tensor.expand(*pairs, *inner), pairs
        return tensor.reshape(math.prod(leading), *inner)

    threads = torch.get_num_threads() if settings.threads is None else settings.threads
    options = {**vars(settings), "threads": threads, "plan": plan, "propagate_nan": True}
    result = transport(flat(x, 2), flat(y, 2), flat(a, 1), flat(b, 1), **options)
    if settings.iterations is None and np.isfinite(result.distance[~result.converged]).any():
        raise ValueError("a pair did not converge; raise reg, or scale the points down")
    return result, pairs


def _nan_into_cloud(cloud: Tensor, masses: Tensor | None) -> tuple[Tensor, Tensor | None]:
    """The solver refuses masses that are not finite, and overlooks a point that has no mass."""
    if masses is None or masses.shape[-1] != cloud.shape[-2]:
        return cloud, masses
    is_finite = masses.isfinite().all(-1) & cloud.isfinite().flatten(-2).all(-1).to(masses.device)
    if is_finite.all():
        return cloud, masses
    cloud = cloud.where(is_finite[..., None, None].to(cloud.device), math.nan)
    return cloud, masses.where(is_finite[..., None], 1 / masses.shape[-1])


def _unflatten(array: Any, pairs: tuple[int, ...], like: Tensor) -> Tensor:
    if array is None:
        return like.new_empty(*pairs, 0, 0)
    return torch.from_numpy(array.reshape(pairs + array.shape[1:])).to(like.device)


@torch.library.custom_op("wasserbed::solve", mutates_args=())
def solve(
    x: Tensor,
    y: Tensor,
    a: Tensor | None,
    b: Tensor | None,
    reg: float,
    p: float,
    ground: str,
    bounded: bool,
    debias: bool,
    iterations: int | None,
    gradient: str | None,
    threads: int | None,
) -> tuple[Tensor, Tensor, Tensor]:
    """Each pair's distance and both its gradients, which are empty without a `gradient` rule.

    The tensors are all float32 or all float64, and have as many leading axes, which broadcast.
    """
    # PyTorch would drop a bare operator's tangents. Inside a `Function`, forward mode is off.
    if forward_ad._current_level >= 0 and torch._C._is_fwd_grad_enabled():
        raise RuntimeError(_NO_FORWARD_MODE)
    rule = cast("Gradient | None", gradient)
    settings = Settings(reg, p, cast(Ground, ground), bounded, debias, iterations, rule, threads)
    result, pairs = solve_flat(x, y, a, b, settings)
    return (
        _unflatten(result.distance, pairs, x),
        _unflatten(result.grad_x, pairs, x),
        _unflatten(result.grad_y, pairs, y),
    )


@torch.library.custom_op("wasserbed::plan", mutates_args=())
def converged_plan(
    x: Tensor,
    y: Tensor,
    a: Tensor | None,
    b: Tensor | None,
    reg: float,
    p: float,
    ground: str,
    bounded: bool,
    threads: int | None,
) -> Tensor:
    """Each pair's plan, (..., m, n), for tensors as `solve` takes them."""
    settings = Settings(reg, p, cast(Ground, ground), bounded, threads=threads)
    result, pairs = solve_flat(x, y, a, b, settings, plan=True)
    return _unflatten(result.plan, pairs, x)


@solve.register_fake
def _solve_shapes(x: Tensor, y: Tensor, a: Any, b: Any, *settings: Any) -> tuple[Tensor, ...]:
    pairs, is_bare = pairs_shape(x, y, a, b), Settings(*settings).gradient is None
    gradients = (z.new_empty(*pairs, *((0, 0) if is_bare else z.shape[-2:])) for z in (x, y))
    return x.new_empty(pairs), *gradients


@converged_plan.register_fake
def _plan_shape(x: Tensor, y: Tensor, a: Any, b: Any, *_: Any) -> Tensor:
    return x.new_empty(*pairs_shape(x, y, a, b), x.shape[-2], y.shape[-2])


def mapped_axis_first(axes: tuple[int | None, ...], arguments: tuple[Any, ...]) -> list[Any]:
    """To the solver, the axis of a `vmap` is one more that broadcasts."""
    return [
        (value[None] if axis is None else value.movedim(axis, 0))
        if isinstance(value, Tensor)
        else value
        for value, axis in zip(arguments, axes, strict=True)
    ]


solve.register_vmap(lambda _, axes, *given: (solve(*mapped_axis_first(axes, given)), (0, 0, 0)))
converged_plan.register_vmap(
    lambda _, axes, *given: (converged_plan(*mapped_axis_first(axes, given)), 0)
)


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
