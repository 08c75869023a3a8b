"""Write ONNX graphs with int8 matrix products.

A scale is either fixed or a token's own, so a text's result does not depend on its batch.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from onnx import ModelProto, TensorProto, helper, numpy_helper

RUNTIME = "com.microsoft"


class Levels(NamedTuple):
    """The 256 values that an input is rounded to. Anything beyond them is clipped."""

    step: float
    zero: int  # the level that stands for 0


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

    def __init__(self, weights: Mapping[str, NDArray[np.float32]]) -> None:
        self.weights = weights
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
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid(RUNTIME, 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=8)

    def matrix(self, *layers: str) -> NDArray[np.float32]:
        """Return the layers' weights side by side, as inputs x outputs."""
        return np.vstack([self.weights[f"{name}.weight"] for name in layers]).T

    def clipped_product(
        self, x: str, weights: NDArray[np.float32], levels: Levels, bias: Any = ""
    ) -> str:
        """Multiply by a matrix in int8, for an input whose range is known."""
        matrix, scale = quantize(weights)
        step, zero = np.float32(levels.step), np.uint8(levels.zero)
        x = self.op("QuantizeLinear", x, step, zero)
        inputs = x, matrix, step, scale, zero, "", bias  # "" leaves an optional input out
        return self.op("MatMulIntegerToFloat", *inputs, domain=RUNTIME)

    def product(self, x: str, weights: NDArray[np.float32], after_gelu: bool = False) -> str:
        """Multiply by a matrix in int8, after scaling each token by its own peak."""
        if after_gelu:
            # GELU stays above -0.17, so most of the 256 levels can go to positive values.
            peak = self.op("Max", self.op("ReduceMax", x, axes=[-1]), np.float32(1.2))
            levels = Levels(1 / 223, 32)
        else:
            peak = self.op("ReduceMax", self.op("Abs", x), axes=[-1])
            peak = self.op("Max", peak, np.float32(1e-6))
            levels = Levels(1 / 127, 128)
        x = self.op("Mul", x, self.op("Reciprocal", peak))
        return self.op("Mul", self.clipped_product(x, weights, levels), peak)
