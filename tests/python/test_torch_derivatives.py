"""Derivatives of `wasserbed.torch.distance` past the first are right, or raise."""

from functools import partial

import pytest
import torch
from torch.autograd import forward_ad, functional, gradcheck, gradgradcheck
from torch.func import grad, hessian, jacfwd, jacrev, jvp, vmap
from torch.testing import assert_close

from wasserbed.torch import CloudEmbedding, distance

GROUNDS = ["euclidean", "manhattan", "chebyshev", "hyperbolic"]
MASSES = torch.tensor([0.5, 0.125, 0.375], dtype=torch.float64)
WITH_AN_EMPTY_POINT = torch.tensor([0.5, 0, 0.25, 0.25], dtype=torch.float64)


def clouds(*shapes):
    torch.manual_seed(0)
    return [0.5 * torch.randn(shape, dtype=torch.float64) for shape in shapes]


def gradient_at(function, x, create_graph=False):
    x = x if x.requires_grad else x.clone().requires_grad_()
    return torch.autograd.grad(function(x), x, create_graph=create_graph)[0]


def by_differences(function, x, step=1e-5):
    """The Hessian, from the solver's own gradients."""
    moves = step * torch.eye(x.numel(), dtype=x.dtype).reshape(-1, *x.shape)
    rows = [gradient_at(function, x + move) - gradient_at(function, x - move) for move in moves]
    return torch.stack(rows).reshape(x.shape * 2) / (2 * step)


def assert_right(function, x, step=1e-5):
    expected = by_differences(function, x, step)
    assert expected.abs().max() > 1e-3
    assert_close(hessian(function)(x), expected, atol=1e-4 * expected.abs().max(), rtol=0)


@pytest.mark.parametrize("ground", GROUNDS)
@pytest.mark.parametrize("bounded", [False, True])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"p": 2, "reg": 0.5, "a": MASSES, "b": WITH_AN_EMPTY_POINT},
        {"p": 1.5, "reg": 0},
        {"debias": True, "a": MASSES},
        {"p": 3, "iterations": 3, "b": WITH_AN_EMPTY_POINT},
    ],
    ids=lambda options: "-".join(options),
)
def test_the_hessian_in_both_clouds(ground, bounded, options):
    def apart(both):
        return distance(both[:3], both[3:], ground=ground, bounded=bounded, **options)

    assert_right(apart, *clouds((7, 2)))


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"debias": True, "b": torch.stack([MASSES, MASSES.flip(0)])[:, None, None]},
        {"iterations": 2, "ground": "hyperbolic", "bounded": True},
        {"reg": 0, "gradient": "plan", "p": 2},
    ],
    ids=lambda options: "-".join(options),
)
def test_gradgradcheck_with_shared_clouds(options):
    inputs = [cloud.requires_grad_() for cloud in clouds((2, 1, 2, 2), (2, 3, 2))]
    function = partial(distance, **options)
    checks = {"check_batched_grad": True, "fast_mode": True}
    assert gradcheck(function, inputs, check_forward_ad=True, **checks)
    assert gradgradcheck(function, inputs, check_fwd_over_rev=True, **checks)


@pytest.mark.parametrize("ground", ["euclidean", "hyperbolic"])
def test_points_that_coincide_or_lie_at_the_origin(ground):
    (both,) = clouds((6, 2))
    both[3], both[1], both[4] = both[0], 0, 1e-3
    assert_right(lambda z: distance(z[:3], z[3:], p=2, ground=ground), both)
    assert_right(lambda z: distance(z, z, reg=0.5, ground=ground), both[1:])


def test_far_hyperbolic_points_and_a_sharp_plan():
    x, y = clouds((4, 2), (4, 2))
    assert_right(lambda z: distance(z, y + 5, ground="hyperbolic"), x + 5, step=1e-6)
    assert_right(lambda z: distance(z, y, reg=1e-3), x)
    assert_right(lambda z: distance(z, y[:3], reg=1e-3), x)


def by_products(product):
    def whole(function, x):
        moves = torch.eye(x.numel(), dtype=x.dtype).reshape(-1, *x.shape)
        return torch.stack([product(function, x, move) for move in moves]).reshape(x.shape * 2)

    return whole


def forward_over_backward(function, x, move):
    with forward_ad.dual_level():
        dual = forward_ad.make_dual(x.clone().requires_grad_(), move)
        return forward_ad.unpack_dual(gradient_at(function, dual)).tangent


def backward_twice(function, x, move):
    x = x.clone().requires_grad_()
    (gradient_at(function, x, create_graph=True) * move).sum().backward()
    return x.grad


ROUTES = {
    "create_graph": by_products(backward_twice),
    "functional.hessian": functional.hessian,
    "vectorized": partial(functional.hessian, vectorize=True),
    "hvp": by_products(lambda f, x, move: functional.hvp(f, x, move)[1]),
    "vhp": by_products(lambda f, x, move: functional.vhp(f, x, move)[1]),
    "func.hessian": lambda f, x: hessian(f)(x),
    "jacrev(jacrev)": lambda f, x: jacrev(jacrev(f))(x),
    "jacrev(jacfwd)": lambda f, x: jacrev(jacfwd(f))(x),
    "jacfwd(jacfwd)": lambda f, x: jacfwd(jacfwd(f))(x),
    "grad(grad)": by_products(lambda f, x, move: grad(lambda z: (grad(f)(z) * move).sum())(x)),
    "forward_ad": by_products(forward_over_backward),
    "vmap inside": lambda f, x: hessian(lambda z: vmap(f)(z[None]).sum())(x),
    "vmap outside": lambda f, x: vmap(hessian(f))(torch.stack([x + 1, x]))[1],
}


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize("power", [1, 2])
def test_every_route_to_a_second_derivative(route, power):
    x, y = clouds((2, 2), (3, 2))

    def loss(z):
        return distance(z, y) if power == 1 else distance(z, y) ** power

    assert_close(ROUTES[route](loss, x), by_differences(loss, x), atol=1e-5, rtol=0)


@pytest.mark.parametrize("route", ROUTES)
def test_an_approximate_gradient_has_no_derivative(route):
    x, y = clouds((2, 2), (3, 2))
    for options in [{"gradient": "plan"}, {"gradient": "implicit", "iterations": 2}]:
        with pytest.raises(RuntimeError, match=r"is approximate here.*twice"):
            ROUTES[route](partial(distance, y=y, **options), x)


@pytest.mark.parametrize("outer", [jacrev, jacfwd])
@pytest.mark.parametrize("middle", [jacrev, jacfwd])
@pytest.mark.parametrize("inner", [jacrev, jacfwd])
def test_a_third_derivative_raises(outer, middle, inner):
    x, y = clouds((2, 1), (2, 1))
    with pytest.raises(RuntimeError, match="not three times"):
        outer(middle(inner(partial(distance, y=y))))(x)


def test_a_third_derivative_raises_in_autograd():
    x, y = clouds((2, 1), (2, 1))
    second = partial(functional.hessian, partial(distance, y=y), create_graph=True)
    with pytest.raises(RuntimeError, match="not three times"):
        functional.jacobian(second, x)


@pytest.mark.parametrize("name", ["reg", "p"])
def test_an_option_is_not_differentiated(name):
    x, y = clouds((3, 2), (3, 2))
    value = torch.tensor(1.5, dtype=torch.float64)

    def apart(value):
        return distance(x, y, **{name: value})

    routes = [
        lambda: gradient_at(apart, value),
        lambda: grad(apart)(value),
        lambda: jvp(apart, (value,), (value,)),
    ]
    for route in routes:
        with pytest.raises(ValueError, match=rf"^{name} cannot be learned"):
            route()


def test_a_gradient_penalty_on_a_table_in_float32():
    torch.manual_seed(0)
    table = CloudEmbedding(3, 3, 2, scale=2, bounded=True)

    def penalty(create_graph):
        loss = table.distance(torch.tensor([0, 0, 1]), torch.tensor([1, 2, 2])).square().sum()
        return torch.autograd.grad(loss, table.weight, create_graph=create_graph)[0].square().sum()

    (found,) = torch.autograd.grad(penalty(True), table.weight)
    direction = found.double() / found.norm()
    table.double().weight.data += 1e-5 * direction
    above = penalty(False)
    table.weight.data -= 2e-5 * direction
    assert found.norm().item() == pytest.approx((above - penalty(False)).item() / 2e-5, rel=5e-3)


def test_a_first_derivative_outlives_a_change_of_the_clouds():
    x, y = clouds((3, 2), (3, 2))
    expected = gradient_at(partial(distance, y=y), x)
    found = distance(x.requires_grad_(), y)
    y += 1
    (gradient,) = torch.autograd.grad(found, x, create_graph=True)
    assert torch.equal(gradient, expected)
    with pytest.raises(RuntimeError, match="modified by an inplace"):
        gradient.sum().backward()
