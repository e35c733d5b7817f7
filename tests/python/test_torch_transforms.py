"""`wasserbed.torch.distance` under vmap, the compiler, export and autocast."""

from functools import partial

import pytest
import torch
from torch.autograd import forward_ad, functional
from torch.func import functional_call, grad, jacrev, jvp, vmap
from torch.testing import assert_close

from wasserbed.torch import CloudEmbedding, distance

compiled = partial(torch.compile, backend="aot_eager", fullgraph=True)


def clouds(*shapes, dtype=torch.float64):
    torch.manual_seed(0)
    return [torch.randn(shape, dtype=dtype).requires_grad_() for shape in shapes]


def assert_same(found, expected, inputs):
    """In value and in gradient."""
    assert_close(found, expected)
    assert_close(*(torch.autograd.grad(z.square().sum(), inputs) for z in (found, expected)))


class Pairs(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.table = CloudEmbedding(4, 3, 2, scale=2, ground="manhattan")

    def forward(self, left, right):
        return self.table.distance(left, right)


@pytest.mark.parametrize("gradient", [None, "implicit"])
def test_opcheck(gradient):
    x, y = clouds((2, 1, 3, 2), (1, 3, 4, 2), dtype=torch.float32)
    problem = x, y, None, torch.full((1, 1, 4), 0.25), 0.1, 1.0, "euclidean", False
    results = torch.library.opcheck(torch.ops.wasserbed.solve, (*problem, False, None, gradient, 1))
    assert set(results.values()) == {"SUCCESS"}


def test_opcheck_of_the_other_operators():
    x, y = (cloud.detach() for cloud in clouds((2, 3, 2), (1, 4, 2)))
    settings = 0.1, 1.0, "euclidean", False, False, None, "implicit", 1
    for operator, arguments in [
        (torch.ops.wasserbed.plan, (x, y, None, None, 0.1, 1.0, "euclidean", False, 1)),
        (torch.ops.wasserbed.backward, (torch.ones(2).double(), x, y, None, None, *settings)),
        (torch.ops.wasserbed.sum_rows, (torch.ones(2).double(), x, [1], 1)),
        (torch.ops.wasserbed.refuse_create_graph, (x,)),
    ]:
        assert set(torch.library.opcheck(operator, arguments).values()) == {"SUCCESS"}


def test_vmap_nests_and_leaves_arguments_unbatched():
    inputs = x, y = clouds((2, 3, 2), (4, 5, 2))
    all_pairs = vmap(vmap(distance, (None, 1)), (0, None))
    assert_same(all_pairs(x, y), distance(x[:, None], y.transpose(0, 1)), inputs)
    assert_same(vmap(distance, (0, None))(x, y), distance(x[:, None], y), inputs)
    masses = torch.rand(6, 3, dtype=x.dtype).softmax(-1)
    found = vmap(lambda a: distance(x, y[0], a=a))(masses)
    assert_same(found, distance(x, y[0], a=masses[:, None]), inputs)


def test_gradients_by_torch_func():
    x, y = clouds((3, 4, 2), (5, 2))
    (expected,) = torch.autograd.grad(distance(x, y).sum(), x)
    assert torch.equal(grad(lambda z: distance(z, y).sum())(x), expected)
    assert_close(vmap(grad(distance), (0, None))(x, y), expected)
    assert_close(grad(lambda z: vmap(distance, (0, None))(z, y).sum())(x), expected)
    assert_close(jacrev(distance)(x, y).sum(0), expected)
    # Inside the inner `grad`, the cloud does not show that the outer one follows it.
    inner = grad(lambda weight, z: weight * distance(1 * z, y.detach()).sum())
    assert_close(grad(inner, 1)(torch.tensor(1.0), x.detach()), expected)


def test_gradients_of_a_table_for_each_example():
    pairs, left, right = Pairs(), torch.tensor([0, 1]), torch.tensor([2, 3])
    of_state = grad(lambda state, *rows: functional_call(pairs, state, rows))
    found = vmap(of_state, (None, 0, 0))(pairs.state_dict(), left, right)["table.weight"]
    (expected,) = torch.autograd.grad(pairs(left[1], right[1]), pairs.table.weight)
    assert_close(found[1], expected)


def test_one_compiled_graph_serves_every_shape():
    def all_pairs(x, y, a, reg):
        return distance(x[:, None], y, reg, a=a, p=2, bounded=True)

    fast = compiled(all_pairs, dynamic=True)
    with torch._dynamo.config.patch(error_on_recompile=True):
        for shapes in [[(2, 3, 4), (5, 6, 4)], [(7, 5, 2), (3, 4, 2)]]:
            inputs = x, _ = clouds(*shapes)
            masses = torch.rand(x.shape[1]).softmax(-1)
            assert_same(fast(*inputs, masses, 0.2), all_pairs(*inputs, masses, 0.2), inputs)
    with torch.no_grad():
        assert_close(fast(*inputs, masses, 0.5), all_pairs(*inputs, masses, 0.5))


def test_a_table_compiles_and_exports():
    pairs, rows = Pairs(), (torch.tensor([0, 1]), torch.tensor([2, 3]))
    assert_same(compiled(pairs)(*rows), pairs(*rows), pairs.table.weight)
    exported = torch.export.export(pairs, rows, strict=False).module()
    assert_close(exported(*rows), pairs(*rows))
    gradients = (torch.autograd.grad(z(*rows).sum(), z.table.weight) for z in (exported, pairs))
    assert_close(*gradients)
    weights = {"table.weight": pairs.table.weight.detach()}
    with pytest.raises(RuntimeError, match="forward mode cannot"):
        jvp(lambda state: functional_call(exported, state, rows), (weights,), (weights,))


def test_transforms_inside_a_compiled_function():
    inputs = clouds((2, 3, 2), (4, 2))

    def penalty(x, y):
        return vmap(grad(distance), (0, None))(x, y).square().sum()

    fast = compiled(penalty)
    assert_same(fast(*inputs), penalty(*inputs), inputs)
    with pytest.raises(RuntimeError, match=r"twice|create_graph"):
        functional.hessian(fast, tuple(inputs))


def test_a_compiled_distance_gives_no_silent_zero():
    x, y = (cloud.detach() for cloud in clouds((3, 2), (4, 2)))

    def apart(z):
        return distance(2 * z, y)

    fast = compiled(apart)
    with pytest.raises(RuntimeError, match=r"twice|create_graph"):
        functional.hessian(fast, x)
    with forward_ad.dual_level(), pytest.raises(RuntimeError, match=r"forward.mode"):
        fast(forward_ad.make_dual(x, torch.ones_like(x)))


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float16])
def test_autocast(dtype):
    features, y = clouds((5, 4), (4, 2), dtype=torch.float32)
    encoder = torch.nn.Linear(4, 6)

    def loss():
        x = encoder(features).unflatten(-1, (3, 2))
        # Three thirds are 1.002 in bfloat16.
        return distance(x, y.to(x.dtype), a=torch.full((3,), 1 / 3, dtype=x.dtype)).mean()

    def results(value):
        slope, _ = torch.autograd.grad(value, (encoder.weight, y), create_graph=True)
        return value, slope, *torch.autograd.grad(slope.square().sum(), encoder.weight)

    with torch.autocast("cpu", dtype):
        narrow = loss()
    for found, expected in zip(results(narrow), results(loss()), strict=True):
        assert found.dtype == torch.float32
        assert (found - expected).norm() < 0.05 * expected.norm()
