"""Write the heads' weights as ONNX graphs, and read them back."""

from pathlib import Path

import numpy as np
import onnx
from heads import HEADS, MASKED, REACH, WIDTH
from onnx import TensorProto, numpy_helper

from polytheme.encoding.builder import RUNTIME, Builder
from polytheme.encoding.onnx_graph import STUDENT_STATE

type Weights = dict[str, np.ndarray]


def weights_of(head) -> Weights:
    return {name: value.cpu().numpy() for name, value in head.state_dict().items()}


def _project(build: Builder, states: str, clipped: bool) -> str:
    """A head's first layer. The student's states have a known range, which is quicker."""
    inputs = states, build.matrix("project")
    x = build.clipped_product(*inputs, STUDENT_STATE) if clipped else build.product(*inputs)
    return build.op("Add", x, build.weights["project.bias"])


def write_parser(w: Weights, path: Path, clipped: bool = False) -> None:
    """Write `ParserHead.forward` as ONNX, with the large products in the encoder's int8."""
    build = Builder(w)
    op = build.op

    def linear(x: str, name: str) -> str:
        return op("Add", build.product(x, build.matrix(name)), w[f"{name}.bias"])

    def gates(name: str, layer: int) -> np.ndarray:
        # PyTorch orders the gates input, forget, cell, output; ONNX input, output, forget, cell.
        sides = [np.split(w[f"lstm.{name}_l{layer}{side}"], 4) for side in ("", "_reverse")]
        return np.stack([np.concatenate([i, o, f, c]) for i, f, c, o in sides])

    x = _project(build, "syntax", clipped)
    x = op("Relu", op("Add", x, op("MatMul", "flags", w["case.weight"].T)))
    h = op("Transpose", x, perm=[1, 0, 2])
    for n in range(2):
        bias = np.hstack([gates("bias_ih", n), gates("bias_hh", n)])
        weights = gates("weight_ih", n), gates("weight_hh", n), bias
        h = op("LSTM", h, *weights, direction="bidirectional", hidden_size=weights[1].shape[-1])
        h = op("Reshape", op("Transpose", h, perm=[0, 2, 1, 3]), [0, 0, -1])
    h = op("Transpose", h, perm=[1, 0, 2])
    op("ArgMax", linear(op("Concat", x, h, axis=-1), "tag"), axis=-1, keepdims=0, output="tags")

    places = op("Range", 0, op("Gather", op("Shape", "flags"), 1), 1)
    gaps = op("Clip", op("Sub", places, op("Unsqueeze", places, [1])), -REACH, REACH)
    distance = w["distance"] + np.float32(MASKED) * (np.arange(2 * REACH + 1) == REACH)
    to = op("Transpose", op("Relu", linear(h, "arc_to")), perm=[0, 2, 1])
    arcs = op("MatMul", linear(h, "arc_from"), to)
    arcs = op("Add", arcs, op("Gather", distance, op("Add", gaps, REACH)))
    inner = op("Sub", np.float32(1), op("Gather", "flags", 0, axis=2))
    inner = op("Mul", inner, op("Cast", op("Greater", places, 0), to=TensorProto.FLOAT))
    op("Add", arcs, op("Unsqueeze", op("Mul", inner, np.float32(MASKED)), [1]), output="arcs")

    above = op("GatherND", linear(h, "label_to"), op("ArgMax", "arcs", axis=-1), batch_dims=1)
    labels = linear(op("Relu", op("Add", linear(h, "label_from"), above)), "label")
    op("ArgMax", labels, axis=-1, keepdims=0, output="relations")
    real, whole = TensorProto.FLOAT, TensorProto.INT64
    model = build.model(
        {"syntax": real, "flags": real}, {"tags": whole, "arcs": real, "relations": whole}
    )
    path.write_bytes(model.SerializeToString())


def write_remark_head(w: Weights, path: Path, clipped: bool = False) -> None:
    """Write the tokens' scores as ONNX. Products in int8 are the same in any batch."""
    build = Builder(w)
    op = build.op

    def linear(x: str, name: str, output: str = "") -> str:
        return op("Add", build.product(x, build.matrix(name)), w[f"{name}.bias"], output=output)

    def convolve(x: str, name: str) -> str:
        wide = op("Pad", x, [0, 1, 0, 0, 1, 0])
        ends = ((0, -2), (1, -1), (2, 2**31))
        windows = op("Concat", *(op("Slice", wide, [a], [b], [1]) for a, b in ends), axis=-1)
        return op("Add", x, op("Relu", linear(windows, name)))

    x = _project(build, op("Concat", "syntax", "last", axis=-1), clipped)
    x = convolve(op("Relu", x), "before")
    packed = build.product(x, w["attention.in_proj_weight"].T)
    parts = (op("Slice", packed, [n * WIDTH], [(n + 1) * WIDTH], [2]) for n in range(3))
    bias = w["attention.in_proj_bias"]
    context = op("MultiHeadAttention", *parts, bias, num_heads=HEADS, domain=RUNTIME)
    linear(convolve(op("Add", x, linear(context, "attention.out_proj")), "after"), "out", "tokens")
    real = TensorProto.FLOAT
    model = build.model({"syntax": real, "last": real}, {"tokens": real})
    path.write_bytes(model.SerializeToString())


def read_parser(path: Path) -> Weights:
    """Undo `write_parser`, but for its rounding."""
    nodes = _constants(path)
    names = ["project", "tag", "arc_to", "arc_from", "label_to", "label_from", "label"]
    w = _products(nodes, [(f"{name}.weight", f"{name}.bias") for name in names])
    w["case.weight"] = next(given[0] for kind, given in nodes if kind == "MatMul").T
    distance = next(given[0] for kind, given in nodes if kind == "Gather" and given[0].ndim)
    w["distance"] = np.where(distance < MASKED / 2, 0, distance)
    for n, (inputs, hidden, bias) in enumerate(given for kind, given in nodes if kind == "LSTM"):
        parts = [inputs, hidden, *np.split(bias, 2, axis=1)]
        for name, part in zip(("weight_ih", "weight_hh", "bias_ih", "bias_hh"), parts, strict=True):
            for side, gates in zip(("", "_reverse"), part, strict=True):
                i, o, f, c = np.split(gates, 4)
                w[f"lstm.{name}_l{n}{side}"] = np.concatenate([i, f, c, o])
    return w


def read_remark_head(path: Path) -> Weights:
    """Undo `write_remark_head`, but for its rounding."""
    names = ["project.", "before.", "attention.in_proj_", "attention.out_proj.", "after.", "out."]
    return _products(_constants(path), [(f"{name}weight", f"{name}bias") for name in names])


def _constants(path: Path) -> list[tuple[str, list[np.ndarray]]]:
    """Return the kind and the constant inputs of each node that has some."""
    graph = onnx.load(path).graph
    values = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
    nodes = [(node.op_type, [values[n] for n in node.input if n in values]) for node in graph.node]
    return [(kind, given) for kind, given in nodes if given]


def _products(nodes: list, names: list[tuple[str, str]]) -> Weights:
    """Name the int8 matrices in order, each with the bias that is added next."""
    places, w = [n for n, (kind, _) in enumerate(nodes) if kind == "MatMulIntegerToFloat"], {}
    for (weight, bias), n in zip(names, places, strict=True):
        matrix, _, scale, _ = nodes[n][1]
        w[weight] = (matrix * scale).T
        w[bias] = next(g[0] for kind, g in nodes[n:] if kind in ("Add", "MultiHeadAttention"))
    return w
