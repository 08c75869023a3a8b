"""Build the int8 ONNX graph of a BERT encoder from its published weights.

Activations get one scale per token, so no value depends on the rest of the batch.
Saved theme models rely on these exact vectors: a change here needs a new model format.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import ModelProto, TensorProto, helper, numpy_helper

# The layers whose token states the parser reads; 0 is the embedding layer.
PARSER_LAYERS = (0, 2, 4)
_RUNTIME = "com.microsoft"


def quantize(weights: NDArray[np.float32]) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """Round an inputs x outputs matrix to int8, with one scale per output.

    Without VNNI, x86 adds the products of two neighbouring inputs in 16 bits and
    saturates. Activations reach 255, so same-sign neighbours must not pass 128 together.
    """
    pair_sums = np.abs(weights[0::2] + weights[1::2]).max(axis=0)
    scale = np.maximum(np.maximum(pair_sums, np.abs(weights).max(axis=0)), 1e-12) / 127
    return np.rint(weights / scale).astype(np.int8), scale.astype(np.float32)


class Builder:
    """Collects the nodes of a graph over named weights."""

    def __init__(self, weights: Mapping[str, NDArray[np.float32]], epsilon: float = 1e-12) -> None:
        self.weights = weights
        self.epsilon = epsilon
        self.nodes: list[Any] = []
        self.constants: list[TensorProto] = []

    def op(self, kind: str, *inputs: Any, output: str = "", **attributes: Any) -> str:
        """Add a node. Inputs that are not names become constants."""
        names = []
        for value in inputs:
            if not isinstance(value, str):
                name = f"constant{len(self.constants)}"
                self.constants.append(numpy_helper.from_array(np.asarray(value), name))
                value = name
            names.append(value)
        output = output or f"value{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, names, [output], **attributes))
        return output

    def model(self, inputs: Mapping[str, int], outputs: Mapping[str, int]) -> ModelProto:
        """Finish the graph. Inputs and outputs map names to element types."""
        ends = [
            [helper.make_tensor_value_info(name, kind, None) for name, kind in side.items()]
            for side in (inputs, outputs)
        ]
        graph = helper.make_graph(self.nodes, "polytheme", ends[0], ends[1], self.constants)
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=8)

    def product(self, x: str, *layers: str, after_gelu: bool = False) -> str:
        """Multiply by the layers' weights, side by side. The caller adds the bias."""
        matrix, scale = quantize(np.vstack([self.weights[f"{n}.weight"] for n in layers]).T)
        if after_gelu:
            # GELU stays above -0.17, so most of the 256 levels can go to positive values.
            peak = self.op("Max", self.op("ReduceMax", x, axes=[-1]), np.float32(1.2))
            step, zero = np.float32(1 / 223), np.uint8(32)
        else:
            peak = self.op("ReduceMax", self.op("Abs", x), axes=[-1])
            peak = self.op("Max", peak, np.float32(1e-6))
            step, zero = np.float32(1 / 127), np.uint8(128)
        x = self.op("Mul", x, self.op("Reciprocal", peak))
        x = self.op("QuantizeLinear", x, step, zero)
        x = self.op("MatMulIntegerToFloat", x, matrix, step, scale, zero, domain=_RUNTIME)
        return self.op("Mul", x, peak)

    def norm(self, x: str, name: str) -> str:
        scale, shift = (self.weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return self.op("LayerNormalization", x, scale, shift, epsilon=self.epsilon)

    def residual(self, x: str, skip: str, name: str, after_gelu: bool = False) -> str:
        x = self.product(x, f"{name}.dense", after_gelu=after_gelu)
        x = self.op("Add", x, self.weights[f"{name}.dense.bias"])
        return self.norm(self.op("Add", x, skip), name)

    def embeddings(self) -> str:
        words, positions, kinds = (
            self.weights[f"embeddings.{part}_embeddings.weight"]
            for part in ("word", "position", "token_type")
        )
        x = self.op("Gather", words.astype(np.float16), "ids")
        length = self.op("Shape", "ids", start=1)
        places = self.op("Slice", positions + kinds[0], np.zeros(1, np.int64), length)
        x = self.op("Add", self.op("Cast", x, to=TensorProto.FLOAT), places)
        return self.norm(x, "embeddings")

    def layer(self, x: str, name: str, heads: int) -> str:
        parts = [f"{name}.attention.self.{part}" for part in ("query", "key", "value")]
        fused = self.product(x, *parts)
        split = [f"{name}.{part}" for part in "qkv"]
        self.nodes.append(helper.make_node("Split", [fused], split, axis=-1))
        bias = np.concatenate([self.weights[f"{part}.bias"] for part in parts])
        context = self.op("MultiHeadAttention", *split, bias, num_heads=heads, domain=_RUNTIME)
        x = self.residual(context, x, f"{name}.attention.output")
        dense = f"{name}.intermediate.dense"
        wide = self.product(x, dense)
        wide = self.op("FastGelu", wide, self.weights[f"{dense}.bias"], domain=_RUNTIME)
        return self.residual(wide, x, f"{name}.output", after_gelu=True)


def build_graph(weights: Mapping[str, NDArray[Any]], config: Mapping[str, Any]) -> ModelProto:
    """Return a graph from `ids` (texts x tokens, unpadded) to token states.

    Its outputs are `last`, the final layer, and `syntax`, the parser's layers side by side.
    """
    plain = {name.removeprefix("bert."): w.astype(np.float32) for name, w in weights.items()}
    build = Builder(plain, config["layer_norm_eps"])
    states = [build.embeddings()]
    for n in range(config["num_hidden_layers"]):
        states.append(build.layer(states[-1], f"encoder.layer.{n}", config["num_attention_heads"]))
    build.op("Identity", states[-1], output="last")
    build.op(
        "Concat", *(states[n] for n in PARSER_LAYERS if n < len(states)), axis=-1, output="syntax"
    )
    real = TensorProto.FLOAT
    return build.model({"ids": TensorProto.INT64}, {"last": real, "syntax": real})
