"""The product of a distance's Hessian with a vector.

A distance is a function of its costs C. A `_Derivatives` is its gradient, with that one's change
as C changes, and PyTorch differentiates the costs themselves.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeAlias

import torch
from torch import Tensor
from torch.func import grad, vjp

from ._torch_costs import costs, root
from ._torch_operator import Settings, converged_plan, pairs_shape

_Change: TypeAlias = Callable[[Tensor], Tensor]
_Derivatives: TypeAlias = tuple[Tensor, _Change]

# Relative to a point's mass. It is above rounding, and below the plan's own tolerance.
_RIDGE = 1e-12
# Minus infinity would give NaN.
_LOG_OF_ZERO = -1e30


def hessian_product(
    x: Tensor,
    y: Tensor,
    a: Tensor | None,
    b: Tensor | None,
    along_x: Tensor,
    along_y: Tensor,
    settings: Settings,
) -> tuple[Tensor, Tensor]:
    """How each pair's gradients change as its clouds move along two directions."""
    true_rule = "implicit" if settings.iterations is None else "unrolled"
    is_exact = settings.reg == 0 or settings.debias
    if not is_exact and settings.gradient not in (true_rule, "unrolled"):
        raise RuntimeError(
            f"gradient={settings.gradient!r} is approximate here, so the distance cannot be "
            "differentiated twice; leave gradient at its default"
        )
    given = x, y
    # A plan is too ill-conditioned for float32, and some devices have no float64.
    x, y, along_x, along_y = (z.cpu().double() for z in (x, y, along_x, along_y))
    a, b = (None if mass is None else mass.cpu().double() for mass in (a, b))
    by_x, by_y = _product(x, y, a, b, along_x, along_y, settings)
    if settings.debias:
        # A cloud against itself has two equal halves, and counts for half.
        by_x = by_x - _product(x, x, a, a, along_x, along_x, settings)[0]
        by_y = by_y - _product(y, y, b, b, along_y, along_y, settings)[0]
    return by_x.to(given[0]), by_y.to(given[1])


def _product(
    x: Tensor,
    y: Tensor,
    a: Tensor | None,
    b: Tensor | None,
    along_x: Tensor,
    along_y: Tensor,
    settings: Settings,
) -> tuple[Tensor, Tensor]:
    pairs = torch.broadcast_shapes(pairs_shape(x, y, a, b), along_x.shape[:-2])
    clouds = x.expand(*pairs, -1, -1), y.expand(*pairs, -1, -1)

    def cost_of(x: Tensor, y: Tensor) -> Tensor:
        return costs(x, y, settings)

    def gradients(x: Tensor, y: Tensor, derivatives: Tensor) -> tuple[Tensor, ...]:
        return tuple(vjp(cost_of, x, y)[1](derivatives))

    cost, pull = vjp(cost_of, *clouds)[:2]
    if settings.iterations is not None and settings.reg > 0:
        derivatives, change = _unrolled(cost, a, b, settings)
    else:
        geometry = settings.reg, settings.p, settings.ground, settings.bounded
        plan = converged_plan(x, y, a, b, *geometry, settings.threads)
        derivatives, change = _converged(cost, plan.expand_as(cost), settings)
    bent_x, bent_y, cost_change = vjp(gradients, *clouds, derivatives)[1]((along_x, along_y))
    moved_x, moved_y = pull(change(cost_change))
    return bent_x + moved_x, bent_y + moved_y


def _converged(cost: Tensor, plan: Tensor, settings: Settings) -> _Derivatives:
    """The plan keeps its marginals, so that dP = -P ∘ residual(dC) / reg."""
    reg = settings.reg
    if reg == 0:
        exact = plan, torch.zeros_like
        return exact if settings.debias else _rooted(exact, _total(plan * cost), settings.p)
    residual = _residual(plan)
    if settings.debias:
        return plan, lambda cost_change: -plan * residual(cost_change) / reg
    excess = residual(cost) / reg

    def change(cost_change: Tensor) -> Tensor:
        moved = residual(cost_change) / reg
        return plan * (residual(moved * excess) - 2 * moved)

    return _rooted((plan * (1 - excess), change), _total(plan * cost), settings.p)


def _residual(plan: Tensor) -> _Change:
    """What is left of a matrix after a fit of u[i] + v[j], by least squares weighted by a plan."""
    row_masses, column_masses = plan.sum(-1, keepdim=True), plan.sum(-2)
    shares = plan / torch.where(row_masses > 0, row_masses, 1)
    # The Laplacian's diagonal is summed from its links, as a difference would lose the weak ones.
    links = plan.mT @ shares * (1 - torch.eye(plan.shape[-1], dtype=plan.dtype, device=plan.device))
    ridge = torch.where(column_masses > 0, _RIDGE * column_masses, 1)
    # Unlike `cholesky`, this does not raise on a pair of NaN.
    factor, _ = torch.linalg.cholesky_ex(torch.diag_embed(links.sum(-1) + ridge) - links)

    def centered(matrix: Tensor) -> Tensor:
        return matrix - (shares * matrix).sum(-1, keepdim=True)

    def residual(matrix: Tensor) -> Tensor:
        side = (plan * centered(matrix)).sum(-2).unsqueeze(-1)
        return centered(matrix - torch.cholesky_solve(side, factor).transpose(-1, -2))

    return residual


def _unrolled(cost: Tensor, a: Tensor | None, b: Tensor | None, settings: Settings) -> _Derivatives:
    """Through the solver's fixed steps, u = a / Kv and v = b / Kᵀu from v = 1."""
    a = cost.new_ones(cost.shape[-2]) if a is None else a
    b = cost.new_ones(cost.shape[-1]) if b is None else b
    log_a, log_b = ((z / z.sum(-1, keepdim=True)).log().clamp(min=_LOG_OF_ZERO) for z in (a, b))
    start = torch.zeros_like(b).masked_fill(b == 0, _LOG_OF_ZERO)

    def total(cost: Tensor) -> tuple[Tensor, Tensor]:
        log_kernel, log_v = -cost / settings.reg, start[..., None, :]
        for _ in range(settings.iterations or 0):
            log_u = log_a[..., :, None] - (log_kernel + log_v).logsumexp(-1, keepdim=True)
            log_v = log_b[..., None, :] - (log_kernel + log_u).logsumexp(-2, keepdim=True)
        totals = _total(cost * (log_kernel + log_u + log_v).exp())
        return totals.sum(), totals

    derivatives, change, totals = vjp(grad(total, has_aux=True), cost, has_aux=True)  # type: ignore[misc]
    return _rooted((derivatives, lambda cost_change: change(cost_change)[0]), totals, settings.p)


def _rooted(of_total: _Derivatives, total: Tensor, p: float) -> _Derivatives:
    """From the derivatives of <C, P> to those of its root."""
    derivatives, change = of_total
    divisor = torch.where(total > 0, total, 1)
    outer = root(total, p) / (p * divisor)

    def rooted_change(cost_change: Tensor) -> Tensor:
        growth = _total(derivatives * cost_change) / divisor
        return outer * (change(cost_change) + (1 / p - 1) * growth * derivatives)

    return outer * derivatives, rooted_change


def _total(matrices: Tensor) -> Tensor:
    return matrices.sum((-2, -1), keepdim=True)
