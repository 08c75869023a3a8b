"""Write ONNX graphs with int8 matrix products.

Each token has its own scale, so a text's result does not depend on the rest of its batch.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import ModelProto, TensorProto, helper, numpy_helper

RUNTIME = "com.microsoft"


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

    def product(self, x: str, weights: NDArray[np.float32], after_gelu: bool = False) -> str:
        """Multiply by a matrix in int8."""
        matrix, scale = quantize(weights)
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
        x = self.op("MatMulIntegerToFloat", x, matrix, step, scale, zero, domain=RUNTIME)
        return self.op("Mul", x, peak)
