import copy
import importlib
import io
import pickle
import sys

import numpy as np
import pytest
import safetensors.torch
import torch
from torch.testing import assert_close

import wasserbed
from wasserbed.torch import CloudEmbedding, distance


def clouds(*shapes, dtype=torch.float64):
    torch.manual_seed(0)
    return [(0.5 * torch.randn(shape)).to(dtype).requires_grad_() for shape in shapes]


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"p": 2, "reg": 0.5},
        {"reg": 0},
        {"debias": True},
        {"iterations": 3},
        {"ground": "manhattan"},
        {"ground": "chebyshev"},
        {"ground": "hyperbolic"},
        {"bounded": True, "p": 2},
        {"bounded": True, "ground": "hyperbolic"},
        {"a": torch.tensor([0.5, 0.25, 0.25])},
    ],
    ids=str,
)
def test_gradcheck(options):
    inputs = clouds((2, 1, 3, 2), (3, 4, 2))
    assert torch.autograd.gradcheck(lambda x, y: distance(x, y, **options), inputs)


@pytest.mark.parametrize("shapes", [[(3, 2), (4, 2)], [(3, 2), (2, 4, 2)], [(2, 3, 2), (1, 4, 2)]])
def test_gradcheck_of_a_shared_cloud(shapes):
    assert torch.autograd.gradcheck(distance, clouds(*shapes))


def test_the_bound_reaches_the_solver():
    found = distance(torch.tensor([[0.75]]), torch.tensor([[0.0]]), bounded=True)
    assert found.item() == pytest.approx(0.6)


def test_leading_axes_broadcast():
    x, y = clouds((2, 1, 3, 2), (5, 4, 2))
    found = distance(x, y)
    assert found.shape == (2, 5)
    assert found[1, 3].item() == wasserbed.transport(x[1, 0], y[3], reg=0.1).distance
    assert distance(x[0, 0], y[0]).shape == ()
    assert distance(x[0, 0], y[:0]).shape == (0,)


@pytest.mark.parametrize("dtype", [torch.float32, torch.float16, torch.bfloat16])
def test_narrow_types_are_kept(dtype):
    x, y = clouds((4, 3, 2), (4, 3, 2), dtype=dtype)
    found, precise = distance(x, y), distance(x.double(), y.double())
    assert found.dtype == dtype
    gradients = [torch.autograd.grad(value.sum(), x)[0] for value in (found, precise)]
    assert_close(*gradients, atol=2e-2, rtol=0)


def test_options_of_other_types():
    x, y = clouds((3, 2), (4, 2))
    found = distance(x, y, torch.tensor(0.5), p=np.float32(2), iterations=np.int64(3), debias=None)
    assert found == distance(x, y, 0.5, p=2, iterations=3)
    for name, value in [("reg", "0.1"), ("iterations", 2.5), ("threads", -1), ("ground", "flat")]:
        with pytest.raises(ValueError, match=rf"^{name} "):
            distance(x, y, **{name: value})


def test_an_old_pytorch_is_named(monkeypatch):
    monkeypatch.setattr(torch, "__version__", type(torch.__version__)("2.4.1+cpu"))
    monkeypatch.delitem(sys.modules, "wasserbed.torch")
    with pytest.raises(ImportError, match=r"needs PyTorch 2\.5 or later, not 2\.4\.1"):
        importlib.import_module("wasserbed.torch")


def test_bad_shapes():
    with pytest.raises(ValueError, match="broadcast"):
        distance(*clouds((2, 3, 2), (5, 3, 2)))
    for shapes in [[(3, 2), (2,)], [(3, 2), (2, 3)]]:
        with pytest.raises(ValueError, match=r"^y "):
            distance(*clouds(*shapes))
    with pytest.raises(ValueError, match=r"^b must have a mass for each of 4 points, not 2"):
        distance(*clouds((3, 2), (4, 2)), b=torch.full((2, 2), 0.5))


def test_a_table_starts_from_a_model_learns_and_is_saved(model, tmp_path):
    table = CloudEmbedding.from_model(model)
    left, right = table.rows([0]), table.rows([33])
    assert table.distance(left, right).item() == pytest.approx(model.distance(0, 33), rel=1e-3)
    optimizer = torch.optim.Adam(table.parameters(), lr=0.1)
    for _ in range(150):
        optimizer.zero_grad()
        (table.distance(left, right) - 7).square().sum().backward()
        optimizer.step()
    table.save(tmp_path / "tuned")
    tuned = wasserbed.load(tmp_path / "tuned")
    assert tuned.distance(0, 33) == pytest.approx(7, rel=0.02)
    assert tuned.distance(1, 2) == model.distance(1, 2)
    assert not CloudEmbedding.from_model(tmp_path / "tuned", freeze=True).weight.requires_grad


def reloaded(table):
    file = io.BytesIO()
    torch.save(table, file)
    return torch.load(io.BytesIO(file.getvalue()), weights_only=False)


@pytest.fixture(scope="module")
def sources(sentences, blobs, karate):
    words = wasserbed.train_words([["the", *words, "the"] for words in sentences], dim=2)
    return words, wasserbed.train_vectors(blobs[0][:80]), wasserbed.train_graph(karate, fit="links")


@pytest.mark.parametrize(
    "carry", [lambda table: table, copy.deepcopy, lambda t: pickle.loads(pickle.dumps(t)), reloaded]
)
def test_a_trip_through_a_table_keeps_everything(carry, sources, blobs, tmp_path):
    def trip(model):
        carry(CloudEmbedding.from_model(model)).save(tmp_path / "after")
        model.save(tmp_path / "before")
        assert (tmp_path / "after").read_bytes() == (tmp_path / "before").read_bytes()
        return wasserbed.load(tmp_path / "after")

    def answers(words, vectors, links):
        return (
            words.neighbors(words.embed("the cat of the")),
            words.meanings("the"),
            wasserbed.add_vectors(vectors, blobs[0][80:]).points.tolist(),
            links.recommend(0),
        )

    assert answers(*map(trip, sources)) == answers(*sources)


def test_tuned_clouds_keep_the_rest_and_new_labels_do_not(model):
    table = CloudEmbedding.from_model(model)
    table.weight.data *= 2
    table.reg = 0.5
    tuned = table.to_model()
    assert np.array_equal(tuned.points, 2 * model.points)
    assert np.array_equal(tuned.counts, model.counts)
    assert tuned.info()["reg"] == 0.5
    table.labels.reverse()
    with pytest.warns(wasserbed.DataWarning, match="labels or size were changed"):
        renamed = table.to_model()
    assert (renamed.labels, renamed.counts) == (table.labels, None)


def test_a_module_that_was_pickled_without_its_model(model):
    table = CloudEmbedding.from_model(model)
    del table._model
    assert reloaded(table).to_model().distance(0, 1) == model.distance(0, 1)


def test_a_table_keeps_its_bound_through_a_file(tmp_path):
    table = CloudEmbedding(2, 1, 1, bounded=True, scale=2)
    table.weight.data = torch.tensor([[[0.0]], [[0.75]]])
    table.save(tmp_path / "bounded")
    assert wasserbed.load(tmp_path / "bounded").distance(0, 1) == pytest.approx(1.2)
    for found in [table, CloudEmbedding.from_model(tmp_path / "bounded")]:
        assert found.distance(*found.rows([0, 1])).item() == pytest.approx(1.2)


def test_a_new_table():
    table = CloudEmbedding(7, 4, 2)
    assert table(torch.zeros(3, 5, dtype=torch.long)).shape == (3, 5, 4, 2)
    assert table.to_model().labels == list("0123456")
    assert CloudEmbedding(["Bern", "Z\u00fcrich"], 4, 2).rows(["Zu\u0308rich"]).tolist() == [1]


@pytest.mark.parametrize("shape", [(8, 4), (16, 2), (5, 9), (3, 1), (1, 6)])
def test_a_new_table_measures_as_its_flattened_clouds_do(shape):
    torch.manual_seed(0)
    table, rows = CloudEmbedding(20, *shape), torch.arange(20)
    flat = table.weight.flatten(1)
    assert_close(table.distance(rows[:, None], rows), (flat[:, None] - flat).norm(dim=-1))
    for options in [{"bounded": True}, {"ground": "hyperbolic"}]:
        assert 0.5 < CloudEmbedding(20, *shape, **options).weight.square().sum(-1).mean() < 2


@pytest.mark.parametrize("sparse", [False, True])
def test_a_padding_row_stays_as_it_is(sparse, model):
    new = CloudEmbedding(34, 3, 2, padding_idx=-1, sparse=sparse)
    assert (new.padding_idx, new.weight[33].any()) == (33, False)
    assert repr(new).endswith("padding_idx=33" + ", sparse=True" * sparse + ")")
    for table in [new, CloudEmbedding.from_model(model, padding_idx=33, sparse=sparse)]:
        before = table.weight.detach().clone()
        optimizer = (torch.optim.SparseAdam if sparse else torch.optim.Adam)(table.parameters())
        table.distance([[0], [33]], [5, 5, 33]).sum().backward()
        assert table.weight.grad.is_sparse == sparse
        optimizer.step()
        assert (table.weight != before).flatten(1).any(1).nonzero().flatten().tolist() == [0, 5]
        assert np.array_equal(table.to_model().points, table.weight.detach())
    assert np.array_equal(before, model.points)
    with pytest.raises(ValueError, match=r"^padding_idx must be one of the 3 rows"):
        CloudEmbedding(3, 4, 2, padding_idx=3)


def test_a_sparse_gradient_is_the_dense_one():
    dense, sparse = CloudEmbedding(6, 3, 2), CloudEmbedding(6, 3, 2, sparse=True)
    sparse.load_state_dict(dense.state_dict())
    for table in [dense, sparse]:
        table.distance([[0], [4], [0]], [1, 4]).square().sum().backward()
    assert_close(sparse.weight.grad.to_dense(), dense.weight.grad)


def test_a_table_takes_a_device_and_a_type(model):
    wide = CloudEmbedding(3, 4, 2, dtype=torch.float64)
    assert wide.distance(0, 1).dtype == torch.float64
    assert CloudEmbedding.from_model(model, dtype=torch.bfloat16)(0).dtype == torch.bfloat16
    assert CloudEmbedding(3, 4, 2, device="meta").distance([[0], [1]], [1, 2, 0]).shape == (2, 3)
    unset = torch.nn.utils.skip_init(CloudEmbedding, 3, 4, 2, dtype=torch.float64)
    unset.load_state_dict(wide.state_dict())
    assert unset.distance(0, 1) == wide.distance(0, 1)
    with pytest.raises(ValueError, match=r"^dtype must be a floating type"):
        CloudEmbedding(3, 4, 2, dtype=torch.long)


GEOMETRY = {"ground": "hyperbolic", "bounded": True, "p": 2, "reg": 0.3, "scale": 7.1}


def geometry(table):
    return {name: getattr(table, name) for name in GEOMETRY}


def network(**options):
    return torch.nn.ModuleDict({"table": CloudEmbedding(3, 4, 2, **options)})


@pytest.mark.parametrize(
    "options",
    [
        GEOMETRY,
        {"scale": 0.02},
        {"ground": "hyperbolic"},
        {"ground": "manhattan", "reg": 0},
        {"ground": "chebyshev", "reg": 2},
        {"bounded": True, "p": 2, "reg": 0.12},
        {"p": 32, "reg": 1e-3},
    ],
    ids=str,
)
def test_a_table_and_its_model_measure_any_clouds_alike(options):
    points, free = (z.detach() for z in clouds((3, 4, 2), (6, 2), dtype=torch.float32))
    model = wasserbed.Model(points, **options)
    first, loaded = CloudEmbedding.from_model(model), CloudEmbedding(3, 4, 2)
    loaded.load_state_dict(first.state_dict())
    rows, near = torch.arange(3), pytest.approx(model.distances_from(free), rel=1e-3)
    assert [model.distance(free, row) for row in range(3)] == near
    for table in [first, loaded, copy.deepcopy(first), pickle.loads(pickle.dumps(first))]:
        for others in [rows, table.weight, model.points]:
            assert table.distance(free, others).tolist() == near
            found = table.distance(points[:, None], others).detach()
            np.testing.assert_allclose(found, model.pairwise(), rtol=1e-3, atol=1e-6)
        assert [table.to_model().distance(free, cloud) for cloud in points] == near


def test_a_tables_distance_takes_masses_and_reaches_both_sides():
    table, (x,) = CloudEmbedding(3, 4, 2, **GEOMETRY), clouds((2, 2), dtype=torch.float32)
    found = table.distance(x, 1, a=torch.tensor([1.0, 0.0]))
    assert_close(found, table.distance(x[:1], 1))
    found.backward()
    assert x.grad.any(1).tolist() == [True, False]
    assert table.weight.grad.flatten(1).any(1).tolist() == [False, True, False]
    for floats in [torch.tensor([0.0, 1.0]), table.weight.mT]:
        with pytest.raises(ValueError, match=r"^y must be clouds of the shape \(..., points, 2\)"):
            table.distance(x, floats)


def test_a_state_holds_all_that_decides_distances(tmp_path):
    saved = network(**GEOMETRY).half()
    torch.save(saved.state_dict(), tmp_path / "state")
    from_safetensors = safetensors.torch.load(safetensors.torch.save(saved.state_dict()))
    for state in [torch.load(tmp_path / "state", weights_only=True), from_safetensors]:
        loaded = network().half()
        loaded.load_state_dict(state)
        assert state["table._extra_state"].tolist() == [7.1, 0.3, 2, 1, 3]
        assert geometry(loaded.table) == GEOMETRY
        assert loaded.table.distance(0, 1) == saved.table.distance(0, 1)
        assert loaded.table.to_model().distance(0, 1) == saved.table.to_model().distance(0, 1)


def test_a_state_of_the_clouds_alone_loads_strictly():
    weight, nested = torch.randn(3, 4, 2), network(**GEOMETRY)
    for module, key in [(nested, "table.weight"), (nested.table, "weight")]:
        state = {key: weight}
        module.load_state_dict(state, strict=True)
        assert list(state) == [key]
        assert torch.equal(nested.table.weight, weight)
        assert geometry(nested.table) == GEOMETRY
    with pytest.raises(RuntimeError, match=r'Missing key.*: "table.weight"\.'):
        nested.load_state_dict({})


def test_a_module_that_was_pickled_without_newer_options():
    saved = network(scale=3)
    del saved.table.bounded, saved.table.sparse
    loaded = network(**GEOMETRY)
    loaded.load_state_dict(pickle.loads(pickle.dumps(saved)).state_dict())
    assert loaded.table.distance(0, 1) == saved.table.distance(0, 1)


def test_a_learned_scale_is_loaded_as_a_parameter():
    saved, loaded = (network(scale=torch.nn.Parameter(torch.tensor(z))) for z in (3.0, 1.0))
    loaded.load_state_dict(saved.state_dict())
    assert dict(loaded.named_parameters())["table.scale"] == 3


def test_bfloat16_is_converted():
    x, y = torch.tensor([[[0.0, 0.0]], [[3.0, 4.0]]], dtype=torch.bfloat16)
    assert wasserbed.transport(x, y).distance == pytest.approx(5)


def test_a_small_step_moves_a_16_bit_table():
    weight = CloudEmbedding(100, 16, 2, dtype=torch.bfloat16).weight
    assert (weight - 0.01 != weight).float().mean() > 0.99


def test_a_sparse_table_compiles_and_has_a_forward_mode():
    table, rows = CloudEmbedding(5, 4, 2, sparse=True, dtype=float), torch.tensor([1, 3])
    torch.compile(table, backend="eager")(rows).sum().backward()
    assert table.weight.grad.coalesce().indices().tolist() == [[1, 3]]

    def look_up(weight):
        return torch.func.functional_call(table, {"weight": weight}, (rows,))

    along = torch.randn_like(table.weight)
    assert torch.equal(torch.func.jvp(look_up, (table.weight.detach(),), (along,))[1], along[rows])
