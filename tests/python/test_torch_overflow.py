"""What is not finite passes through `wasserbed.torch.distance` to its own pairs alone."""

import math

import pytest
import torch

from wasserbed.torch import CloudEmbedding, distance


def derivatives(x, y, upstream=None, **options):
    """Each pair's distance, gradient by y, and that gradient's own."""
    y = y.clone().requires_grad_()
    found = distance(x, y, **options)
    upstream = torch.ones_like(found) if upstream is None else upstream
    (first,) = torch.autograd.grad(found, y, upstream, create_graph=True)
    return found, first, torch.autograd.grad(first, y, torch.ones_like(y))[0]


def assert_spoiled(found, clean):
    """Pair 1 of three is not finite, and the others are unchanged."""
    for spoiled, expected in zip(found, clean, strict=True):
        assert not spoiled[1].isfinite().any()
        assert torch.equal(spoiled[::2], expected[::2])


def clouds(points=4, dim=2, dtype=torch.float32):
    torch.manual_seed(0)
    return torch.randn(2, 3, points, dim, dtype=dtype)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"reg": 0},
        {"debias": True},
        {"iterations": 3},
        *({"ground": ground} for ground in ["manhattan", "chebyshev", "hyperbolic"]),
        {"bounded": True, "p": 2},
        {"bounded": True, "ground": "chebyshev", "iterations": 3},
    ],
    ids=str,
)
@pytest.mark.parametrize("dtype", [torch.float16, torch.float64])
def test_a_point_spoils_its_own_pair(dtype, options):
    for shape in [(1, 9), (2, 2), (4, 2)]:
        x, y = clouds(*shape, dtype)
        clean = derivatives(x, y, **options)
        for value in [math.inf, -math.inf, math.nan]:
            x[1, 0, 1] = value
            assert_spoiled(derivatives(x, y, **options), clean)


@pytest.mark.parametrize("options", [{}, {"reg": 0}, {"iterations": 3}], ids=str)
def test_a_mass_or_a_massless_point_spoils_its_own_pair(options):
    (x, y), masses = clouds(), torch.tensor([0, 0.5, 0.25, 0.25]).repeat(3, 1)
    clean, far = derivatives(x, y, a=masses, **options), x.clone()
    far[1, 0, 0] = math.inf
    assert_spoiled(derivatives(far, y, a=masses[0], **options), clean)
    masses[1, 2] = math.nan
    assert_spoiled(derivatives(x, y, a=masses, **options), clean)


def test_an_incoming_gradient_spoils_its_own_pair():
    x, y = clouds()
    found = derivatives(x, y, torch.tensor([1, math.inf, 1]))
    assert_spoiled(found[1:], derivatives(x, y)[1:])


def test_a_cost_that_overflows_spoils_its_own_pair():
    x, y = clouds(dtype=torch.float64)
    clean = derivatives(x, y, p=2)
    x[1] *= 1e200
    assert_spoiled(derivatives(x, y, p=2), clean)


def test_a_grad_scaler_skips_the_steps_that_overflow():
    torch.manual_seed(0)
    encoder, table, inputs = torch.nn.Linear(4, 6), CloudEmbedding(5, 3, 2), torch.randn(5, 4)
    optimizer = torch.optim.SGD([*encoder.parameters(), table.weight], lr=0.1)
    scaler = torch.amp.GradScaler("cpu", init_scale=2.0**30, backoff_factor=2.0**-10)

    def has_stepped(inputs):
        before = table.weight.detach().clone()
        optimizer.zero_grad()
        with torch.autocast("cpu", torch.float16):
            loss = table.distance(encoder(inputs).unflatten(-1, (3, 2)), torch.arange(5)).mean()
        scaler.scale(loss).backward()
        scaler.step(optimizer)
        scaler.update()
        return not torch.equal(table.weight, before)

    # The gradients overflow until the scale has fallen; then one row's activations do.
    outlier = inputs * torch.tensor([1, 1, 1e6, 1, 1])[:, None]
    steps = [has_stepped(batch) for batch in (inputs, inputs, inputs, outlier, inputs)]
    assert steps == [False, False, True, False, True]
    assert all(weights.isfinite().all() for weights in [encoder.weight, table.weight])
