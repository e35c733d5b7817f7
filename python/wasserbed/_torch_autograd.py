"""The distance's derivatives: the first from the solver, the second on demand, and no third.

`torch.func` and forward mode do not see a formula that is registered with an operator, so each
order is a `Function`. An outer forward mode misses plain arithmetic inside a `jvp`, so each `jvp`
here only applies a `Function`.
"""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import torch
from torch import Tensor

from ._torch_hessian import hessian_product
from ._torch_operator import Settings, mapped_axis_first, refuse_create_graph, solve

NO_GRADIENT = "{} cannot be learned, as only the clouds get a gradient; detach it"
_NO_THIRD = "wasserbed.torch.distance can be differentiated twice, but not three times"


def differentiable_distance(
    x: Tensor, y: Tensor, a: Tensor | None, b: Tensor | None, is_compiled: bool, *options: Any
) -> Tensor:
    """The distances of `solve`, for the same tensors and options."""
    settings = Settings(*options)
    a, b = (z if z is None else constant(name, z) for name, z in [("a", a), ("b", b)])
    # Under a transform a tensor may hide that it learns; its gradients are then solved for later.
    learns = torch.is_grad_enabled() and (x.requires_grad or y.requires_grad)
    solved = _Gradients.apply(x, y, a, b, settings, is_compiled) if learns else [None] * 3
    distances: Tensor = _Distance.apply(x, y, a, b, *solved, settings, is_compiled)
    return distances


# Dynamo must not look inside, as it refuses a custom `jvp`.
torch.compiler.allow_in_graph(differentiable_distance)


def constant(name: str, value: Tensor) -> Tensor:
    """An argument that must not be differentiated, by whatever route."""
    refused: Tensor = _Refused.apply(value, ValueError, NO_GRADIENT.format(name))
    return refused


def _save(ctx: Any, *tensors: Tensor | None) -> None:
    ctx.save_for_backward(*tensors)
    ctx.save_for_forward(*tensors)


def _guarded(ctx: Any, upstream: Tensor) -> Tensor:
    """The compiler traces its own backward pass with gradients off, unlike one of `torch.func`."""
    is_traced = ctx.is_compiled and not torch.is_grad_enabled()
    guarded: Tensor = refuse_create_graph(upstream) if is_traced else upstream
    return guarded


class _Distance(torch.autograd.Function):
    @staticmethod
    def vmap(_: Any, axes: Any, *inputs: Any) -> Any:
        return _Distance.apply(*mapped_axis_first(axes, inputs)), 0

    @staticmethod
    def forward(*inputs: Any) -> Any:
        x, y, a, b, distances, _, _, settings, _ = inputs
        if distances is None:
            return solve(x, y, a, b, *vars(replace(settings, gradient=None)).values())[0]
        return distances.clone()

    @staticmethod
    def setup_context(ctx: Any, inputs: Any, output: Any) -> None:
        x, y, a, b, distances, grad_x, grad_y, ctx.settings, ctx.is_compiled = inputs
        ctx.is_solved = distances is not None
        # Without the clouds, a first derivative outlives a step of the optimiser.
        _save(ctx, *((grad_x, grad_y) if ctx.is_solved else (x, y, a, b)))

    @staticmethod
    def gradients(ctx: Any) -> Any:
        if ctx.is_solved:
            return ctx.saved_tensors
        return _Gradients.apply(*ctx.saved_tensors, ctx.settings, ctx.is_compiled)[1:]

    @staticmethod
    def backward(ctx: Any, upstream: Tensor) -> Any:
        upstream = _guarded(ctx, upstream)
        # Autograd sums over the pairs that share a cloud.
        return *(upstream[..., None, None] * z for z in _Distance.gradients(ctx)), *[None] * 7

    @staticmethod
    def jvp(ctx: Any, along_x: Tensor, along_y: Tensor, *_: Any) -> Any:
        grad_x, grad_y = _Distance.gradients(ctx)
        return _Dot.apply(grad_x, along_x, grad_y, along_y)


class _Gradients(torch.autograd.Function):
    """Each pair's gradients, after the distances that come with them."""

    @staticmethod
    def vmap(_: Any, axes: Any, *inputs: Any) -> Any:
        return _Gradients.apply(*mapped_axis_first(axes, inputs)), (0, 0, 0)

    @staticmethod
    def forward(*inputs: Any) -> Any:
        *tensors, settings, _ = inputs
        return solve(*tensors, *vars(settings).values())

    @staticmethod
    def setup_context(ctx: Any, inputs: Any, output: Any) -> None:
        *tensors, ctx.settings, ctx.is_compiled = inputs
        ctx.shapes = [gradient.shape for gradient in output[1:]]
        ctx.set_materialize_grads(False)
        _save(ctx, *tensors)

    @staticmethod
    def backward(ctx: Any, _: None, *along: Tensor | None) -> Any:
        # A first derivative comes by here too, with nothing.
        if all(direction is None for direction in along):
            return (None,) * 6
        along = tuple(z if z is None else _guarded(ctx, z) for z in along)
        return *_change_of_gradients(ctx, *along), *[None] * 4

    @staticmethod
    def jvp(ctx: Any, along_x: Tensor | None, along_y: Tensor | None, *_: Any) -> Any:
        changes = _change_of_gradients(ctx, along_x, along_y)
        # `_Distance` gives the distances their derivative.
        return changes[0].new_zeros(ctx.shapes[0][:-2]), *changes


def _change_of_gradients(ctx: Any, *along: Tensor | None) -> Any:
    x, y, a, b = ctx.saved_tensors
    directions = [
        cloud.new_zeros(shape) if direction is None else direction.expand(shape)
        for cloud, direction, shape in zip((x, y), along, ctx.shapes, strict=True)
    ]
    x, y = (_Refused.apply(cloud, RuntimeError, _NO_THIRD) for cloud in (x, y))
    return _HessianProduct.apply(x, y, a, b, *directions, ctx.settings)


class _HessianProduct(torch.autograd.Function):
    """Linear and symmetric in the directions, so it is its own derivative, which `hvp` takes."""

    generate_vmap_rule = True

    @staticmethod
    def forward(*inputs: Any) -> Any:
        return hessian_product(*inputs)

    @staticmethod
    def setup_context(ctx: Any, inputs: Any, output: Any) -> None:
        ctx.settings = inputs[-1]
        _save(ctx, *inputs[:4])

    @staticmethod
    def backward(ctx: Any, *along: Tensor) -> Any:
        return *[None] * 4, *_HessianProduct.apply(*ctx.saved_tensors, *along, ctx.settings), None

    @staticmethod
    def jvp(ctx: Any, *along: Any) -> Any:
        return _HessianProduct.apply(*ctx.saved_tensors, *along[4:6], ctx.settings)


class _Dot(torch.autograd.Function):
    """<u, v> + <w, z> + ..., over the last two axes."""

    generate_vmap_rule = True

    @staticmethod
    def forward(*factors: Tensor) -> Any:
        return sum((u * v).sum((-2, -1)) for u, v in zip(factors[::2], factors[1::2], strict=True))

    @staticmethod
    def setup_context(ctx: Any, inputs: Any, output: Any) -> None:
        _save(ctx, *inputs)

    @staticmethod
    def partners(ctx: Any) -> list[Tensor]:
        factors = ctx.saved_tensors
        return [factors[place ^ 1] for place in range(len(factors))]

    @staticmethod
    def backward(ctx: Any, upstream: Tensor) -> Any:
        return tuple(upstream[..., None, None] * partner for partner in _Dot.partners(ctx))

    @staticmethod
    def jvp(ctx: Any, *along: Tensor) -> Any:
        terms = zip(along, _Dot.partners(ctx), strict=True)
        return _Dot.apply(*(factor for term in terms for factor in term))


class _Refused(torch.autograd.Function):
    """The identity, which raises only if a derivative that was asked for leads through it."""

    generate_vmap_rule = True

    @staticmethod
    def forward(value: Tensor, kind: type[Exception], message: str) -> Tensor:
        return value.view_as(value)

    @staticmethod
    def setup_context(ctx: Any, inputs: Any, output: Any) -> None:
        _, ctx.kind, ctx.message = inputs

    @staticmethod
    def backward(ctx: Any, *_: Any) -> Any:
        raise ctx.kind(ctx.message)

    jvp = backward


def _setup_operator(ctx: Any, inputs: Any, output: Any) -> None:
    settings = Settings(*inputs[4:])
    if settings.gradient is None:
        ctx.mark_non_differentiable(*output[1:])
    masses = (z if z is None else constant(n, z) for n, z in zip("ab", inputs[2:4], strict=True))
    settings = replace(settings, gradient=settings.gradient or "unrolled")
    _Gradients.setup_context(ctx, (*inputs[:2], *masses, settings, False), output)


def _operator_backward(ctx: Any, upstream: Tensor | None, *along: Tensor | None) -> Any:
    """For a graph that holds the bare operator, as an exported one does."""
    by_x, by_y = _Gradients.backward(ctx, None, *along)[:2]
    if upstream is not None:
        gradients = _Gradients.apply(*ctx.saved_tensors, ctx.settings, False)[1:]
        first = (upstream[..., None, None] * gradient for gradient in gradients)
        by_x, by_y = (
            z if by is None else z + by for z, by in zip(first, (by_x, by_y), strict=True)
        )
    return by_x, by_y, *[None] * 10


solve.register_autograd(_operator_backward, setup_context=_setup_operator)
