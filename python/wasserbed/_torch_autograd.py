"""The distance's derivatives: the first from the solver, the second on demand, and no third.

`torch.func` and forward mode do not see a formula that is registered with an operator, so each
order is a `Function`. An outer forward mode misses plain arithmetic inside a `jvp`, so each `jvp`
here only applies a `Function`.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import torch
from torch import Tensor
from torch.fx.experimental.symbolic_shapes import statically_known_true

from ._torch_hessian import hessian_product
from ._torch_operator import (
    AXES,
    Settings,
    Tables,
    is_forward_mode,
    mapped_axis_first,
    refuse_create_graph,
    result_layouts,
    solve,
    solve_backward,
    sum_rows,
    weighted,
)

NO_GRADIENT = "{} cannot be learned, as only clouds and masses get a gradient; detach it"
_NO_THIRD = "wasserbed.torch.distance can be differentiated twice, but not three times"
_NO_SECOND = "wasserbed.torch.distance has no second derivative that involves a or b; detach them"
# Keeping each pair's gradients spares a second solve. They may take this, and twice the tables.
_KEPT_BYTES = 32 << 20


@dataclass(frozen=True)
class _Call:
    """What a `Function` takes beside its tensors."""

    settings: Settings
    is_compiled: bool
    # For each table, its leading axes if it needs a gradient.
    leading: Sequence[list[int] | None] = ()

    def learning(self, count: int) -> _Call:
        return replace(self, settings=replace(self.settings, learned=count))

    def operands(self, tables: Tables) -> list[Any]:
        return [*tables, *vars(self.settings).values()]


def _is_mapped() -> bool:
    """Under `vmap` the shapes are those of one sample, and do not show what all would take."""
    transforms = torch._C._functorch.get_interpreter_stack() or []
    return any(it.key() == torch._C._functorch.TransformType.Vmap for it in transforms)


def differentiable_distance(
    x: Tensor, y: Tensor, a: Tensor | None, b: Tensor | None, is_compiled: bool, *options: Any
) -> Tensor:
    """The distances of `solve`, for the same tensors and options."""
    tables: Tables = x, y, a, b
    given = [table for table in tables if table is not None]
    # Under a transform a tensor may hide that it learns; its gradients are then solved for later.
    is_hidden = torch._C._are_functorch_transforms_active()
    learns_masses = any(masses.requires_grad or is_hidden for masses in given[2:])
    call = _Call(Settings(*options), is_compiled).learning(4 if learns_masses else 2)
    kept: Sequence[Tensor | None] = [None] * 5
    if torch.is_grad_enabled() and any(table.requires_grad for table in given):
        numbers = sum(math.prod(shape) for _, shape in result_layouts(*call.operands(tables))[1:])
        allowed = 2 * sum(table.numel() for table in given) + _KEPT_BYTES // x.element_size()
        if statically_known_true(numbers <= allowed) and not (is_forward_mode() or _is_mapped()):
            kept = _gradients(tables, call)
        else:
            # With copies, a first derivative outlives a step of the optimiser.
            tables = [table if table is None else table.clone() for table in tables]
    distances: Tensor = _Distance.apply(*tables, *kept, call)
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
    is_traced = ctx.call.is_compiled and not torch.is_grad_enabled()
    guarded: Tensor = refuse_create_graph(upstream) if is_traced else upstream
    return guarded


def _unknown(ctx: Any, tables: Sequence[int]) -> list[Tensor | None]:
    """Gradients of tables that came through `_Refused`, which raises if they were asked for."""
    needs, saved = ctx.needs_input_grad, ctx.saved_tensors
    return [torch.zeros_like(saved[at]) if needs[at] else None for at in tables]


def _gradients(tables: Tables, call: _Call, is_blank: bool = False) -> Any:
    masses = (z if z is None else _Refused.apply(z, RuntimeError, _NO_SECOND) for z in tables[2:])
    return _Gradients.apply(*tables[:2], *masses, call, is_blank)


def _each_pair(saved: Sequence[Any], call: _Call, wanted: Sequence[Any]) -> list[Any]:
    """Each pair's gradients, from tables and kept gradients, of which one kind is None."""
    if saved[0] is None:
        return list(saved[4:])
    learns_masses = any(it is not None for it in wanted[2:])
    return list(_gradients(saved[:4], call.learning(4 if learns_masses else 2))[1:])


def _leading(ctx: Any, tables: Sequence[Any]) -> list[list[int] | None]:
    return [
        list(table.shape[:-axes]) if table is not None and is_needed else None
        for table, axes, is_needed in zip(tables, AXES, ctx.needs_input_grad, strict=False)
    ]


def _backward(saved: Sequence[Any], call: _Call, upstream: Tensor) -> list[Tensor | None]:
    """The gradients of the tables that need one."""
    if is_forward_mode():
        # `_Sums` has no `jvp`. Autograd sums over the pairs that share a cloud.
        terms = zip(_each_pair(saved, call, call.leading), call.leading, strict=True)
        return [None if leading is None else weighted(upstream, z) for z, leading in terms]
    tables, kept = saved[:4], saved[4:]
    if tables[0] is not None:
        call = call.learning(4 if any(it is not None for it in call.leading[2:]) else 2)
        kept = _gradients(tables, call, is_blank=True)[1:]
    summed = _Sums.apply if torch.is_grad_enabled() else _Sums.forward
    sums = iter(summed(upstream, *tables, *kept, call))
    return [None if leading is None else next(sums) for leading in call.leading]


class _Distance(torch.autograd.Function):
    """Of the tables, given with the results of `_Gradients` if those are kept."""

    @staticmethod
    def vmap(_: Any, axes: Any, *inputs: Any) -> Any:
        return _Distance.apply(*mapped_axis_first(axes, inputs)), 0

    @staticmethod
    def forward(*inputs: Any) -> Any:
        if inputs[4] is None:
            return solve(*inputs[-1].learning(0).operands(inputs[:4]))[0]
        return inputs[4].clone()

    @staticmethod
    def setup_context(ctx: Any, inputs: Any, output: Any) -> None:
        tables, (distances, *kept, call) = inputs[:4], inputs[4:]
        ctx.call = replace(call, leading=_leading(ctx, tables))
        ctx.set_materialize_grads(False)
        # Without the tables, a first derivative outlives a step of the optimiser.
        _save(ctx, *(tables if distances is None else [None] * 4), *kept)

    @staticmethod
    def backward(ctx: Any, upstream: Tensor | None) -> Any:
        if upstream is None:
            return (None,) * 10
        return *_backward(ctx.saved_tensors, ctx.call, _guarded(ctx, upstream)), *[None] * 6

    @staticmethod
    def jvp(ctx: Any, *along: Tensor | None) -> Any:
        return _dot(_each_pair(ctx.saved_tensors, ctx.call, along[:4]), along[:4])


class _Sums(torch.autograd.Function):
    """Σ upstream × gradients, by row, for each table that needs it.

    Given with tables, the gradients are blanks that only lead a second derivative to `_Gradients`.
    """

    generate_vmap_rule = True

    @staticmethod
    def forward(*inputs: Any) -> Any:
        (upstream, *tables), (*kept, call) = inputs[:5], inputs[5:]
        wanted = [at for at, leading in enumerate(call.leading) if leading is not None]
        if tables[0] is not None:
            sums = solve_backward(upstream, *call.operands(tables))
            return tuple(sums[at] for at in wanted)
        threads = call.settings.threads
        return tuple(sum_rows(upstream, kept[at], call.leading[at], threads) for at in wanted)

    @staticmethod
    def setup_context(ctx: Any, inputs: Any, output: Any) -> None:
        *tensors, ctx.call = inputs
        ctx.set_materialize_grads(False)
        ctx.save_for_backward(*tensors)

    @staticmethod
    def backward(ctx: Any, *given: Tensor | None) -> Any:
        (upstream, *saved), directions = ctx.saved_tensors, iter(given)
        along = [None if leading is None else next(directions) for leading in ctx.call.leading]
        by_upstream = None
        if ctx.needs_input_grad[0] and any(z is not None for z in along):
            by_upstream = _dot(_each_pair(saved, ctx.call, along), along)
        by_gradients = (z if z is None else weighted(upstream, z) for z in along)
        return by_upstream, *[None] * 4, *by_gradients, None


class _Gradients(torch.autograd.Function):
    """Each pair's gradients, after the distances that come with them."""

    @staticmethod
    def vmap(_: Any, axes: Any, *inputs: Any) -> Any:
        return _Gradients.apply(*mapped_axis_first(axes, inputs)), (0,) * 5

    @staticmethod
    def forward(*inputs: Any) -> Any:
        *tables, call, is_blank = inputs
        if not is_blank:
            return solve(*call.operands(tables))
        layouts = result_layouts(*call.operands(tables))
        return tuple(like.new_zeros(()).expand(shape) for like, shape in layouts)

    @staticmethod
    def setup_context(ctx: Any, inputs: Any, output: Any) -> None:
        *tables, ctx.call, _ = inputs
        ctx.shapes = [result.shape for result in output]
        ctx.set_materialize_grads(False)
        _save(ctx, *tables)

    @staticmethod
    def backward(ctx: Any, _: None, *along: Tensor | None) -> Any:
        # A first derivative comes by here too, with nothing.
        if all(direction is None for direction in along):
            return (None,) * 6
        along = tuple(z if z is None else _guarded(ctx, z) for z in along)
        return *_change_of_gradients(ctx, *along), *_unknown(ctx, (2, 3)), None, None

    @staticmethod
    def jvp(ctx: Any, *along: Tensor | None) -> Any:
        if ctx.call.settings.learned > 2:
            raise RuntimeError(_NO_SECOND)
        changes = _change_of_gradients(ctx, *along[:4])
        # `_Distance` gives the distances their derivative.
        distances, _, _, *masses = (changes[0].new_zeros(shape) for shape in ctx.shapes)
        return distances, *changes, *masses


def _change_of_gradients(ctx: Any, *along: Tensor | None) -> Any:
    if any(direction is not None for direction in along[2:]):
        raise RuntimeError(_NO_SECOND)
    x, y, a, b = ctx.saved_tensors
    directions = [
        cloud.new_zeros(shape) if direction is None else direction.expand(shape)
        for cloud, direction, shape in zip((x, y), along[:2], ctx.shapes[1:3], strict=True)
    ]
    x, y = (_Refused.apply(cloud, RuntimeError, _NO_THIRD) for cloud in (x, y))
    return _HessianProduct.apply(x, y, a, b, *directions, ctx.call.settings)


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
        products = _HessianProduct.apply(*ctx.saved_tensors, *along, ctx.settings)
        return *_unknown(ctx, range(4)), *products, None

    @staticmethod
    def jvp(ctx: Any, *along: Any) -> Any:
        return _HessianProduct.apply(*ctx.saved_tensors, *along[4:6], ctx.settings)


def _dot(gradients: Sequence[Tensor], along: Sequence[Tensor | None]) -> Any:
    """How each pair's distance changes as the tables move along directions."""
    terms = [term for term in zip(gradients, along, strict=True) if term[1] is not None]
    return _Dot.apply(gradients[0].ndim - AXES[0], *(factor for term in terms for factor in term))


class _Dot(torch.autograd.Function):
    """<u, v> + <w, z> + ..., over all axes after a number of leading ones."""

    generate_vmap_rule = True

    @staticmethod
    def forward(leading: int, *factors: Tensor) -> Any:
        terms = zip(factors[::2], factors[1::2], strict=True)
        return sum(
            (u * v).sum(list(range(leading, u.ndim))).to(factors[0].device) for u, v in terms
        )

    @staticmethod
    def setup_context(ctx: Any, inputs: Any, output: Any) -> None:
        ctx.leading, *factors = inputs
        _save(ctx, *factors)

    @staticmethod
    def partners(ctx: Any) -> list[Tensor]:
        factors = ctx.saved_tensors
        return [factors[place ^ 1] for place in range(len(factors))]

    @staticmethod
    def backward(ctx: Any, upstream: Tensor) -> Any:
        return None, *(weighted(upstream, partner) for partner in _Dot.partners(ctx))

    @staticmethod
    def jvp(ctx: Any, _: None, *along: Tensor) -> Any:
        terms = zip(along, _Dot.partners(ctx), strict=True)
        return _Dot.apply(ctx.leading, *(factor for term in terms for factor in term))


class _Refused(torch.autograd.Function):
    """The identity, which raises only if a derivative that was asked for leads through it."""

    generate_vmap_rule = True

    @staticmethod
    def forward(value: Tensor, kind: type[Exception], message: str) -> Tensor:
        return value.view_as(value)

    @staticmethod
    def setup_context(ctx: Any, inputs: Any, output: Any) -> None:
        _, ctx.kind, ctx.message = inputs
        ctx.set_materialize_grads(False)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor | None) -> Any:
        return (None,) * 3 if gradient is None else _Refused.jvp(ctx)

    @staticmethod
    def jvp(ctx: Any, *_: Any) -> Any:
        raise ctx.kind(ctx.message)


def _setup_operator(ctx: Any, inputs: Any, output: Any) -> None:
    tables, settings = inputs[:4], Settings(*inputs[4:])
    learns = settings.learns(tables)
    ctx.mark_non_differentiable(*(z for z, it in zip(output[1:], learns, strict=True) if not it))
    settings = replace(settings, gradient=settings.gradient or "unrolled")
    _Gradients.setup_context(
        ctx, (*tables, _Call(settings, False, _leading(ctx, tables)), 0), output
    )


def _operator_backward(ctx: Any, upstream: Tensor | None, *along: Tensor | None) -> Any:
    """For a graph that holds the bare operator, as an exported one does."""
    found = list(_Gradients.backward(ctx, None, *along)[:4])
    if any(masses is not None for masses in found[2:]):
        raise RuntimeError(_NO_SECOND)
    if upstream is not None:
        tables = ctx.saved_tensors
        for at, first in enumerate(_backward((*tables, *[None] * 4), ctx.call, upstream)):
            if first is not None:
                second = 0 if found[at] is None else found[at].sum_to_size(tables[at].shape)
                found[at] = first.sum_to_size(tables[at].shape) + second
    return *found, *[None] * (len(ctx.needs_input_grad) - 4)


solve.register_autograd(_operator_backward, setup_context=_setup_operator)
