"""The Wasserstein distance as a PyTorch function, and a table of clouds as a module.

Any network whose output is reshaped to (points, dim) maps into clouds, and `distance` trains it.
A table's clouds, and those that are to be compared with them, take `CloudEmbedding.distance`.
"""

from __future__ import annotations

import itertools
import operator
from collections.abc import Iterable
from typing import Any, cast, get_args
from unicodedata import normalize

try:
    import torch
except ModuleNotFoundError as error:
    raise ModuleNotFoundError('wasserbed.torch needs: pip install "wasserbed[torch]"') from error
if torch.__version__ < "2.5.0.dev0":
    raise ImportError(
        f"wasserbed.torch needs PyTorch 2.5 or later, not {torch.__version__}: "
        "pip install --upgrade torch"
    )

from ._arrays import Path, as_floats, as_labels, refuse_masked
from ._model import Model, as_model
from ._options import Gradient, Ground
from ._progress import warn
from ._torch_autograd import NO_GRADIENT, constant, differentiable_distance
from ._torch_operator import Settings
from ._transport import transport

__all__ = ["CloudEmbedding", "distance"]

_GROUNDS = get_args(Ground)
# A saved state is these numbers and the ground's place in `_GROUNDS`, so both orders are fixed.
_SAVED = {"scale": float, "reg": float, "p": float, "bounded": bool}
_GEOMETRY = (*_SAVED, "ground")
# A new table's points start this far apart, and this near their places. Training moves two clouds
# of 32 numbers apart by about 2 in each coordinate, so that most points stay matched.
_SPACING, _NOISE = 10.0, 0.1
_OPTIONS = {
    "reg": float,
    "p": float,
    "ground": str,
    "bounded": bool,
    "debias": bool,
    "iterations": int,
    "gradient": str,
    "threads": int,
}


def distance(
    x: torch.Tensor,
    y: torch.Tensor,
    reg: float = 0.1,
    *,
    a: torch.Tensor | None = None,
    b: torch.Tensor | None = None,
    p: float = 1,
    ground: Ground = "euclidean",
    bounded: bool = False,
    debias: bool = False,
    iterations: int | None = None,
    gradient: Gradient | None = None,
    threads: int | None = None,
) -> torch.Tensor:
    """The entropic Wasserstein distance between clouds, differentiable in the clouds and masses.

    Leading axes broadcast, so `distance(x[:, None], y[None])` compares all pairs, in memory that
    grows with the clouds and the distances alone. The solver runs on the processor, and the result
    is on the device of `x`. Under autocast it is at least float32. A pair that holds an infinity or
    a NaN gets NaN as its distance and, unless its incoming gradient is 0, as its gradients.

    This knows no model's `scale`, `reg`, `p`, `ground` or bound: `CloudEmbedding.distance` does.

    Args:
        x: (..., m, k).
        y: (..., n, k).
        reg: The weight of the entropy; 0 is exact transport.
        a: The masses of x's points, (..., m), such as a softmax. Their gradient is that of
            the distance at `a / a.sum()`.
        b: The masses of y's points, (..., n).
        p: As in `wasserbed.transport`, as are `ground`, `bounded`, `debias` and `iterations`.
        gradient: By default the true one: "implicit", or "unrolled" with `iterations`. An
            approximate one has no second derivative.
        threads: By default, as many as PyTorch uses.

    Returns:
        The distances, with the shape of the leading axes.

    Example:
        >>> x = torch.randn(5, 8, 2, requires_grad=True)
        >>> distances = distance(x[:, None], x[None, :3])
        >>> distances.sum().backward()
        >>> tuple(distances.shape), tuple(x.grad.shape)
        ((5, 3), (5, 8, 2))
    """
    given = {"x": (x, 2), "y": (y, 2), "a": (a, 1), "b": (b, 1)}
    tensors = {}
    for name, (value, axes) in given.items():
        if value is None and axes == 1:
            continue
        refuse_masked(name, value)
        tensor = torch.as_tensor(value)
        if tensor.ndim < axes or tensor.is_complex():
            shape = "(..., points, dim)" if axes == 2 else "(..., points)"
            raise ValueError(
                f"{name} must be real, of the shape {shape}, not {tuple(tensor.shape)}"
            )
        tensors[name] = tensor, tensor.shape[:-axes]
    try:
        batch = torch.broadcast_shapes(*(leading for _, leading in tensors.values()))
    except RuntimeError:
        shapes = ", ".join(f"{name} {tuple(leading)}" for name, (_, leading) in tensors.items())
        raise ValueError(f"the leading axes do not broadcast: {shapes}") from None

    dtype = torch.promote_types(tensors["x"][0].dtype, tensors["y"][0].dtype)
    precision = torch.float64 if dtype == torch.float64 else torch.float32
    aligned: dict[str, Any] = {"a": None, "b": None}
    for name, (tensor, leading) in tensors.items():
        wide = _as_masses(tensor, precision) if name in ("a", "b") else tensor.to(precision)
        aligned[name] = wide[(None,) * (len(batch) - len(leading))]
    rule = gradient or ("unrolled" if iterations else "implicit")
    options = _plain_options(reg, p, ground, bounded, debias, iterations, rule, threads)
    distances: torch.Tensor = differentiable_distance(
        *(aligned[name] for name in given), torch.compiler.is_compiling(), *options
    )
    device = distances.device.type
    is_autocast = device != "meta" and torch.is_autocast_enabled(device)
    return distances.to(dtype) if dtype.is_floating_point and not is_autocast else distances


def _as_masses(masses: torch.Tensor, precision: torch.dtype) -> torch.Tensor:
    """Rounding to 16 bits can put the sum further from 1 than the solver allows."""
    wide = masses.to(precision)
    if masses.dtype not in (torch.float16, torch.bfloat16):
        return wide
    total = wide.sum(-1, keepdim=True)
    return wide / torch.where((total - 1).abs() <= torch.finfo(masses.dtype).eps, total, 1)


def _plain_options(*options: Any) -> list[Any]:
    """The options as the types that an operator takes, from NumPy's and PyTorch's scalars too."""
    plain = []
    for (name, kind), value in zip(_OPTIONS.items(), options, strict=True):
        if isinstance(value, torch.Tensor):
            if value.requires_grad and torch.is_grad_enabled():
                raise ValueError(NO_GRADIENT.format(name))
            value = constant(name, value).item()
        if value is None:
            value = getattr(Settings, name)
        elif not isinstance(value, kind):
            if kind is not float or not isinstance(value, int):
                # The solver names an option that it cannot take.
                transport([[0.0]], [[0.0]], **{"reg": Settings.reg, name: value})
            value = kind(value)
        plain.append(value)
    return plain


class CloudEmbedding(torch.nn.Module):
    """A learnable cloud for each item, as `torch.nn.Embedding` has a vector for each.

    All clouds start near one grid, so that they agree on which points match. While those stay
    matched, the default distance is the Euclidean one between the flattened clouds, so an
    `Embedding`'s learning rate and loss carry over.

    Its `state_dict` holds the clouds and all that decides their distances, but not the labels.

    Args:
        items: The number of items, or their labels.
        points: Points in a cloud.
        dim: Coordinates of a point.
        ground: The metric between points, for `distance` and `to_model`.
        bounded: Turns a ground distance r into r / sqrt(1 + r²).
        p: The power of the ground distance.
        reg: The weight of the entropy; 0 is exact transport.
        scale: Multiplies every distance; sqrt(points) by default.
        padding_idx: A row that starts as zeros, and gets no gradient when it is looked up.
        sparse: Makes the gradient of rows that are looked up a sparse tensor, for `SparseAdam`.
        device: Of `weight`, as is `dtype`.

    Attributes:
        weight: The clouds, (items, points, dim).
        labels: The items' names.

    Example:
        >>> table = CloudEmbedding(["a", "b", "c"], points=8, dim=2)
        >>> tuple(table(torch.tensor([0, 2])).shape)
        (2, 8, 2)
        >>> table.distance(table.rows(["a"]), table.rows(["c"])).sum().backward()
        >>> tuple(table.distance(torch.randn(5, 1, 6, 2), table.weight).shape)
        (5, 3)
        >>> table.to_model().labels
        ['a', 'b', 'c']
    """

    # Also the values of a module that was pickled without them.
    bounded = False
    sparse = False
    padding_idx: int | None = None
    _model: Model | None = None

    def __init__(
        self,
        items: int | Iterable[object],
        points: int,
        dim: int,
        *,
        ground: Ground = "euclidean",
        bounded: bool = False,
        p: float = 2,
        reg: float = 0,
        scale: float | None = None,
        padding_idx: int | None = None,
        sparse: bool = False,
        device: torch.device | str | int | None = None,
        dtype: torch.dtype | None = None,
    ) -> None:
        super().__init__()
        names = items if isinstance(items, Iterable) else range(operator.index(items))
        self.labels = as_labels("items", names)
        self._rows = {label: row for row, label in enumerate(self.labels)}
        if len(self._rows) < len(self.labels):
            raise ValueError("items must be distinct")
        for name, size in [("items", len(self.labels)), ("points", points), ("dim", dim)]:
            if size < 1:
                raise ValueError(f"{name} must be at least 1")
        count = len(self.labels)
        if padding_idx is not None:
            if not -count <= operator.index(padding_idx) < count:
                raise ValueError(f"padding_idx must be one of the {count} rows, not {padding_idx}")
            self.padding_idx = operator.index(padding_idx) % count
        if not torch.empty(0, dtype=dtype).is_floating_point():
            raise ValueError(f"dtype must be a floating type, not {dtype}")
        self.ground, self.bounded, self.p, self.reg = ground, bounded, p, reg
        self.scale, self.sparse = points**0.5 if scale is None else scale, sparse
        self.weight = torch.nn.Parameter(
            torch.empty(count, points, dim, device=device, dtype=dtype)
        )
        self.reset_parameters()

    @torch.no_grad()
    def reset_parameters(self) -> None:
        """Draws each cloud near one grid.

        A bounded or hyperbolic ground has no room for that, and 16 bits would round a step away so
        far out. There each point is drawn about 1 from the origin.
        """
        _, points, dim = self.weight.shape
        if self.bounded or self.ground == "hyperbolic" or self.weight.element_size() < 4:
            self.weight.normal_(std=dim**-0.5)
        else:
            side = next(side for side in itertools.count(1) if side**dim >= points)
            places = list(itertools.islice(itertools.product(range(side), repeat=dim), points))
            grid = self.weight.new_tensor(places)
            self.weight.normal_(std=_NOISE).add_(grid - grid.mean(0), alpha=_SPACING)
        if self.padding_idx is not None:
            self.weight[self.padding_idx] = 0

    @classmethod
    def from_model(
        cls,
        model: Model | Path,
        freeze: bool = False,
        *,
        padding_idx: int | None = None,
        sparse: bool = False,
        device: torch.device | str | int | None = None,
        dtype: torch.dtype | None = None,
    ) -> CloudEmbedding:
        """A copy of a model's clouds, labels and distance, which `freeze` keeps from learning.

        The table keeps the model for `to_model`, also when it is copied or pickled. The row
        `padding_idx` keeps its cloud, and `dtype` is float32 by default.
        """
        model = as_model("model", model)
        info = model.info()
        options = {name: info[name] for name in ("points", "dim", *_GEOMETRY)}
        table = cls(model, **options, padding_idx=padding_idx, sparse=sparse, dtype=dtype)
        weight = torch.tensor(model.points, device=device, dtype=dtype)
        table.weight = torch.nn.Parameter(weight, requires_grad=not freeze)
        table._model = model
        return table

    def to_model(self) -> Model:
        """The clouds as they are now, for queries, pictures and the command line.

        After `from_model` it has all else of that model: its counts, meanings, vectors and links,
        and its record of training. A meaning keeps its points, wherever they have moved. If the
        labels or the number of points were changed, all that is dropped with a warning.
        """
        points = as_floats("points", self.weight, "float32")
        geometry = {name: getattr(self, name) for name in _GEOMETRY}
        if self._model is not None:
            is_same_size = points.shape[1] == self._model.points.shape[1]
            if is_same_size and list(self._model) == as_labels("labels", self.labels):
                return Model._of(self._model._native.with_clouds(points, geometry))
            warn("the table's labels or size were changed, so the model has only its clouds")
        return Model(points, self.labels, **geometry)

    def save(self, path: Path) -> None:
        """Writes `to_model()`."""
        self.to_model().save(path)

    def rows(self, labels: Iterable[object]) -> torch.Tensor:
        """The row of each label, (labels,)."""
        names = (
            it if it in self._rows else normalize("NFC", it) for it in as_labels("labels", labels)
        )
        rows = [self._rows[name] for name in names]
        return torch.tensor(rows, dtype=torch.long, device=self.weight.device)

    def forward(self, rows: torch.Tensor) -> torch.Tensor:
        """The clouds of row numbers of any shape, (..., points, dim)."""
        refuse_masked("rows", rows)
        if self.sparse:
            return cast(torch.Tensor, self._look_up_sparsely(rows))
        return self._look_up(rows, self.weight.flatten(1))

    # The compiler would trace the backward pass with a dense gradient.
    @torch.compiler.disable  # type: ignore[untyped-decorator]
    def _look_up_sparsely(self, rows: torch.Tensor) -> torch.Tensor:
        return self._look_up(rows, _SparseFlatten.apply(self.weight))

    def _look_up(self, rows: torch.Tensor, table: torch.Tensor) -> torch.Tensor:
        rows = torch.as_tensor(rows, device=table.device)
        flat = torch.nn.functional.embedding(rows, table, self.padding_idx, sparse=self.sparse)
        return torch.unflatten(flat, -1, self.weight.shape[1:])

    def distance(
        self,
        x: torch.Tensor,
        y: torch.Tensor,
        *,
        a: torch.Tensor | None = None,
        b: torch.Tensor | None = None,
    ) -> torch.Tensor:
        """The table's own distance, which its model gives too. Leading axes broadcast.

        Args:
            x: Floats are clouds, (..., any points, dim), and integers are row numbers, (...).
            y: The same.
            a: The masses of x's points, (..., points); equal by default.
            b: The masses of y's points.
        """
        clouds = self._clouds("x", x), self._clouds("y", y)
        return self.scale * distance(
            *clouds, self.reg, a=a, b=b, p=self.p, ground=self.ground, bounded=self.bounded
        )

    def _clouds(self, name: str, value: torch.Tensor) -> torch.Tensor:
        refuse_masked(name, value)
        # A model's arrays are read-only, so a tensor must not share their memory.
        tensor = value if isinstance(value, torch.Tensor) else torch.tensor(value)
        if not tensor.is_floating_point():
            return cast(torch.Tensor, self(tensor))
        dim = self.weight.shape[2]
        if tensor.ndim < 2 or tensor.shape[-1] != dim:
            raise ValueError(
                f"{name} must be clouds of the shape (..., points, {dim}), or integer row numbers, "
                f"not floats of the shape {tuple(tensor.shape)}"
            )
        return tensor

    def get_extra_state(self) -> torch.Tensor:
        """A tensor, as safetensors stores nothing else, but no buffer, which `half` would round."""
        if self.ground not in _GROUNDS:
            raise ValueError(f"ground must be one of {', '.join(_GROUNDS)}, not {self.ground!r}")
        with torch.no_grad():
            numbers = [float(getattr(self, name)) for name in _SAVED]
        numbers.append(_GROUNDS.index(self.ground))
        return torch.tensor(numbers, dtype=torch.float64, device="cpu")

    def set_extra_state(self, state: torch.Tensor) -> None:
        """Takes on the distance of `get_extra_state`."""
        *numbers, ground = state.tolist()
        self.ground = _GROUNDS[round(ground)]
        for (name, kind), number in zip(_SAVED.items(), numbers, strict=True):
            # One that was made a parameter or a buffer is loaded as that.
            if name not in self._parameters and name not in self._buffers:
                setattr(self, name, kind(number))

    def _load_from_state_dict(self, state_dict: Any, prefix: str, *args: Any) -> None:
        # A state of the clouds alone leaves the distance as it is.
        key = prefix + "_extra_state"
        super()._load_from_state_dict({key: self.get_extra_state(), **state_dict}, prefix, *args)

    def extra_repr(self) -> str:
        items, points, dim = self.weight.shape
        text = f"{items}, points={points}, dim={dim}, ground={self.ground!r}"
        text += "" if self.padding_idx is None else f", padding_idx={self.padding_idx}"
        return text + ", sparse=True" * self.sparse


class _SparseFlatten(torch.autograd.Function):
    """`flatten(1)`, whose own backward pass takes no sparse gradient."""

    generate_vmap_rule = True

    @staticmethod
    def forward(weight: torch.Tensor) -> torch.Tensor:
        return weight.flatten(1)

    @staticmethod
    def setup_context(ctx: Any, inputs: Any, output: Any) -> None:
        ctx.shape = inputs[0].shape

    @staticmethod
    def jvp(ctx: Any, *along: torch.Tensor) -> torch.Tensor:
        return along[0].flatten(1)

    @staticmethod
    def backward(ctx: Any, gradient: torch.Tensor) -> torch.Tensor:
        gradient = gradient.coalesce()
        values = torch.unflatten(gradient.values(), 1, ctx.shape[1:])
        return torch.sparse_coo_tensor(
            gradient.indices(), values, ctx.shape, check_invariants=False
        )
