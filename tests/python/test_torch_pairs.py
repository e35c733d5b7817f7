"""Clouds that many pairs share, and gradients by the masses."""

import math
import tracemalloc
from functools import partial

import pytest
import torch
from torch.autograd import functional, gradcheck, gradgradcheck
from torch.func import grad, hessian, jacfwd, jacrev, vmap
from torch.testing import assert_close

from wasserbed import _torch_autograd
from wasserbed.torch import distance


@pytest.fixture(params=["kept", "solved again"])
def either_way(request, monkeypatch):
    """Small batches keep each pair's gradients, and large ones solve again in the backward pass."""
    if request.param != "kept":
        monkeypatch.setattr(_torch_autograd, "_KEPT_BYTES", -(1 << 40))


def tensors(*shapes, dtype=torch.float64):
    torch.manual_seed(0)
    return [(0.5 * torch.randn(shape)).to(dtype).requires_grad_() for shape in shapes]


def by_logits(x, y, s, t, **options):
    return distance(x, y, a=s.softmax(-1), b=t.softmax(-1), **options)


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64])
def test_shared_tables_get_the_sum_over_their_copies(either_way, dtype):
    *inputs, upstream = tensors((3, 1, 4, 2), (5, 3, 2), (2, 1, 1, 4), (3,), (2, 3, 5), dtype=dtype)
    copies = (z.expand(2, 3, 5, *z.shape[-n:]) for z, n in zip(inputs, (2, 2, 1, 1), strict=True))
    found, expected = by_logits(*inputs), by_logits(*copies)
    assert torch.equal(found, expected)
    assert_close(*(torch.autograd.grad(z, inputs, upstream) for z in (found, expected)))


def test_no_pairs_give_zeros(either_way):
    x, y = tensors((3, 1, 4, 2), (0, 3, 2))
    by_x, by_y = torch.autograd.grad(distance(x, y).sum(), (x, y))
    assert torch.equal(by_x, torch.zeros_like(x))
    assert by_y.shape == y.shape


def test_all_pairs_hold_only_the_clouds_and_the_distances():
    (x,) = tensors((96, 2, 512), dtype=torch.float32)
    saved = []
    hooks = torch.autograd.graph.saved_tensors_hooks(lambda z: saved.append(z) or z, lambda z: z)
    tracemalloc.start()
    with hooks:
        distance(x[:, None], x + 1).sum().backward()
    copied = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert copied + sum(z.untyped_storage().nbytes() for z in saved) < 10 * x.nbytes
    assert x.grad.any()


@pytest.mark.parametrize("is_shared", [False, True])
@pytest.mark.parametrize("a", [None, torch.tensor([0, 0.5, 0.25, 0.25])], ids=["equal", "massless"])
def test_a_pair_without_an_incoming_gradient_is_skipped(either_way, a, is_shared):
    x, y = tensors((3, 4, 2), (1 if is_shared else 3, 3, 2))
    gradients = partial(torch.autograd.grad, inputs=(x, y))
    expected = gradients(distance(x, y, a=a)[::2].sum())
    x.data[1, 0, 0] = math.nan
    assert_close(gradients(distance(x, y, a=a)[::2].sum()), expected)
    by_x, by_y = gradients(distance(x, y, a=a).sum())
    assert by_x.isnan().flatten(1).all(1).tolist() == [False, True, False]
    assert by_y.isnan().any()


def test_shared_clouds_may_change_before_the_backward_pass(either_way):
    x, y = tensors((3, 1, 4, 2), (5, 3, 2))
    expected, found = torch.autograd.grad(distance(x, y).sum(), (x, y)), distance(x, y)
    with torch.no_grad():
        y += 1
    assert_close(torch.autograd.grad(found.sum(), (x, y)), expected)


def test_transforms_of_shared_clouds(either_way):
    inputs = x, y = tensors((2, 1, 2, 2), (3, 3, 2))
    assert gradgradcheck(distance, inputs, check_batched_grad=True, fast_mode=True)
    expected = functional.jacobian(distance, (x, y))
    assert_close(jacrev(distance, (0, 1))(x, y), expected)
    each = vmap(grad(lambda *clouds: distance(*clouds).sum(), 1), (0, None))(x, y)
    assert_close(each, expected[1].sum(1))
    compiled = torch.compile(distance, backend="aot_eager", fullgraph=True)
    torch.compiler.reset()
    assert_close(torch.autograd.grad(compiled(x, y).sum(), y)[0], each.sum(0))


SETTINGS = [
    {},
    {"p": 2, "reg": 0.5},
    {"reg": 0},
    {"reg": 0, "p": 3},
    {"debias": True, "reg": 0.5},
    {"debias": True, "reg": 0},
    {"iterations": 3},
    {"bounded": True, "p": 2},
    {"ground": "hyperbolic", "p": 1.5},
]


@pytest.mark.parametrize("options", SETTINGS, ids=str)
def test_gradcheck_of_softmax_masses(either_way, options):
    inputs = tensors((2, 1, 3, 2), (2, 4, 2), (2, 1, 3), (4,))
    checks = {"check_forward_ad": True, "check_batched_grad": True, "fast_mode": True}
    assert gradcheck(partial(by_logits, **options), inputs, **checks)


@pytest.mark.parametrize("options", SETTINGS, ids=str)
@pytest.mark.parametrize("dtype", [torch.float32, torch.float64])
def test_a_mass_of_zero_has_its_one_sided_derivative(options, dtype):
    x, y = (z.detach() for z in tensors((4, 2), (3, 2)))
    a, b = (torch.tensor(z, dtype=x.dtype) for z in ([0.2, 0, 0.45, 0.35], [0.3, 0.7, 0]))
    apart, step = partial(distance, **options), 1e-6
    moved = a + step * torch.eye(4, dtype=x.dtype)
    expected = (apart(x, y, a=moved / (1 + step), b=b) - apart(x, y, a=a, b=b)) / step
    found = grad(lambda a: apart(x.to(dtype), y.to(dtype), a=a, b=b))(a)
    assert_close(found, expected, atol=2e-3 * expected.abs().max(), rtol=0)
    assert (a @ found).abs() < 1e-6


def test_softmax_masses_are_learned():
    places, wanted = torch.tensor([[0.0], [1.0], [2.0], [3.0]]), torch.tensor([0.1, 0.6, 0, 0.3])
    logits = torch.zeros(4, requires_grad=True)
    optimizer = torch.optim.Adam([logits], lr=0.05)
    for _ in range(150):
        optimizer.zero_grad()
        distance(places, places, a=logits.softmax(0), b=wanted).backward()
        optimizer.step()
    assert_close(logits.softmax(0), wanted, atol=0.03, rtol=0)


def test_masses_learn_under_every_transform(either_way):
    x, y, logits = tensors((3, 2), (4, 2), (2, 3))

    class Apart(torch.nn.Module):
        def forward(self, logits):
            return distance(x, y, a=logits.softmax(-1))

    def gradient(apart):
        return torch.autograd.grad(apart(logits).sum(), logits)[0]

    expected = gradient(Apart())
    torch.compiler.reset()
    compiled = torch.compile(Apart(), backend="aot_eager", fullgraph=True)
    exported = torch.export.export(Apart(), (logits,), strict=False).module()
    for apart in [vmap(Apart()), compiled, exported]:
        assert_close(gradient(apart), expected)
    for jacobian in [jacrev, jacfwd]:
        assert_close(vmap(jacobian(Apart()))(logits), expected)


@pytest.mark.parametrize("outer", [jacrev, jacfwd])
@pytest.mark.parametrize("inner", [jacrev, jacfwd])
def test_a_second_derivative_by_the_masses_raises(either_way, outer, inner):
    inputs = tensors((3, 2), (2, 2), (3,), (2,))
    for first, second in [(0, 2), (2, 0), (2, 2), (3, 2)]:
        with pytest.raises(RuntimeError, match="no second derivative that involves a or b"):
            outer(inner(by_logits, first), second)(*inputs)


def test_learned_masses_leave_the_clouds_their_second_derivative(either_way):
    x, y, *logits = tensors((3, 2), (2, 2), (3,), (2,))
    expected = hessian(by_logits)(x, y, *(z.detach() for z in logits))
    assert_close(hessian(by_logits)(x, y, *logits), expected)
    assert_close(functional.hessian(lambda x: by_logits(x, y, *logits), x), expected)
    (slope,) = torch.autograd.grad(by_logits(x, y, *logits), x, create_graph=True)
    with pytest.raises(RuntimeError, match="involves a or b"):
        slope.square().sum().backward()


def test_vmap_keeps_no_gradients_for_each_pair():
    x, y = (torch.randn(30, 4, 8, requires_grad=True) for _ in "xy")
    distances = torch.vmap(lambda cloud: distance(cloud, y, reg=0))(x)
    saved = [z for z in distances.grad_fn.saved_tensors if z is not None]
    assert 0 < sum(z.numel() for z in saved) < 3 * x.numel()
