"""The solver's costs in PyTorch, written so that their second derivatives are right too."""

from __future__ import annotations

from collections.abc import Callable

import torch
from torch import Tensor

from ._torch_operator import Settings

# Below this, a short series is exact to rounding, and a quotient's derivatives lose digits.
_SMALL = 1e-4


def costs(x: Tensor, y: Tensor, settings: Settings) -> Tensor:
    """C[i, j], (..., m, n)."""
    # Squares are smooth where points coincide, and so must be a cost with p = 2.
    squares = _squared_distances(x[..., :, None, :], y[..., None, :, :], settings)
    if settings.bounded:
        squares = squares / (1 + squares)
    return squares if settings.p == 2 else root(squares, 2 / settings.p)


def root(value: Tensor, degree: float) -> Tensor:
    """`value ** (1 / degree)`, whose derivatives at 0 are taken as 0, as the solver's is."""
    is_zero = value <= 0
    return torch.where(is_zero, 0, torch.where(is_zero, 1, value) ** (1 / degree))


def _squared_distances(x: Tensor, y: Tensor, settings: Settings) -> Tensor:
    match settings.ground:
        case "euclidean":
            return _squared_norm(x - y)
        case "manhattan":
            # One coordinate has no corner, which `abs` would put at 0.
            return _squared_norm(x - y) if x.shape[-1] == 1 else (x - y).abs().sum(-1).square()
        case "chebyshev":
            return (x - y).square().amax(-1)
        case "hyperbolic":
            return _even(lambda z: (2 * z.asinh()) ** 2, (0, 4, -4 / 3, 32 / 45), _haversine(x, y))
    raise NotImplementedError(f"the ground {settings.ground!r} has no second derivative")


def _haversine(x: Tensor, y: Tensor) -> Tensor:
    """sinh²(d / 2) between hyperbolic points."""
    # The Poincaré ball is smooth at the origin, but crowds far points against its rim.
    (u, x_stretch), (v, y_stretch) = _in_ball(x), _in_ball(y)
    near = _squared_norm(u - v) * x_stretch * y_stretch
    x_squared, y_squared = _squared_norm(x), _squared_norm(y)
    r, s = x_squared.clamp(min=0.25).sqrt(), y_squared.clamp(min=0.25).sqrt()
    chord_squared = _squared_norm(x / r[..., None] - y / s[..., None])
    far = ((r - s) / 2).sinh().square() + r.sinh() * s.sinh() * chord_squared / 4
    return torch.where((x_squared > 1) & (y_squared > 1), far, near)


def _in_ball(point: Tensor) -> tuple[Tensor, Tensor]:
    """A point's place in the Poincaré ball, and cosh² of half its radius."""
    squared = _squared_norm(point)
    shrink = _even(lambda r: (r / 2).tanh() / r, (1 / 2, -1 / 24, 1 / 240, -17 / 40320), squared)
    stretch = _even(lambda r: (r / 2).cosh() ** 2, (1, 1 / 4, 1 / 48, 1 / 1440), squared)
    return point * shrink[..., None], stretch


def _even(
    function: Callable[[Tensor], Tensor], series: tuple[float, ...], square: Tensor
) -> Tensor:
    """An even function of z, from z² and the function's series in z²."""
    is_small = square < _SMALL
    # The branch that is not taken must stay finite, or its derivative of 0 becomes NaN.
    small, large = torch.where(is_small, square, 0), torch.where(is_small, 1, square)
    near_zero = torch.zeros_like(small)
    for coefficient in reversed(series):
        near_zero = near_zero * small + coefficient
    return torch.where(is_small, near_zero, function(large.sqrt()))


def _squared_norm(vectors: Tensor) -> Tensor:
    return vectors.square().sum(-1)
