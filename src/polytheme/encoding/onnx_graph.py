"""Build the int8 ONNX graph of a BERT encoder from its published weights.

Saved theme models rely on these vectors: a change here needs a new model format.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import ModelProto, TensorProto, helper

from polytheme.encoding.builder import RUNTIME, Builder, Levels
from polytheme.encoding.runtime import open_session

# The model's large channels are the same for any text, so one text finds them.
CALIBRATION_TEXT = (
    "This is what people said. The food was good, but we waited an hour for the bill!"
)
_SMOOTHING = 0.6
# These hold nearly all of the student's values: in a layer's input, its attention's output, its
# state after attention, and its GELU.
STUDENT_STATE, _CONTEXT = Levels(1 / 16, 128), Levels(1 / 64, 128)
_ATTENDED, _AFTER_GELU = Levels(3 / 32, 128), Levels(1 / 32, 8)

_Values = Mapping[str, NDArray[Any]]


def build_graph(
    weights: _Values,
    config: Mapping[str, Any],
    sample: Sequence[int],
    fixed_first: bool,
    is_student: bool,
) -> ModelProto:
    """Return a graph from `ids` (texts x tokens, unpadded) to token states.

    Its outputs are the final layer, and then the parser's layers side by side.
    `sample` holds the calibration text's ids. `fixed_first` is for a model whose [CLS] state
    is the same in every text until the last layer; that state is then a constant.
    """
    plain = {name.removeprefix("bert."): w.astype(np.float32) for name, w in weights.items()}
    # The student needs no calibration, and below its last layer [CLS] attends only to itself.
    kind, sample = (StudentGraph, sample[:1]) if is_student else (BertGraph, sample)
    exact = kind(plain, config, {}, fixed_first=False)
    session = open_session(exact.finish(exact.taps).SerializeToString())
    values = session.run(exact.taps, {"ids": np.array([sample], np.int64)})
    # Round to float16, because processors can differ in the last bits and the graph should not.
    seen = {
        tap: value.astype(np.float16).astype(np.float32)
        for tap, value in zip(exact.taps, values, strict=True)
    }
    rounded = kind(plain, config, seen, fixed_first)
    return rounded.finish(rounded.outputs)


class BertGraph(Builder):
    """BERT in float32, or in int8 once the float32 graph's taps have been `seen`."""

    parsed = (0, 2, 4)  # the layers whose token states the parser reads; 0 is the embedding layer

    def __init__(
        self, weights: _Values, config: Mapping[str, Any], seen: _Values, fixed_first: bool
    ) -> None:
        super().__init__(weights)
        self.config, self.seen = config, seen
        self.taps: list[str] = []
        self.without_first = fixed_first
        *lower, top = (f"encoder.layer.{n}" for n in range(config["num_hidden_layers"]))
        x = self.embeddings()
        states = [self.op("Slice", x, [1], [2**31], [1]) if fixed_first else x]
        for name in lower:
            states.append(self.layer(states[-1], name))
        syntax = self.op("Concat", *(states[n] for n in self.parsed if n < len(states)), axis=-1)
        syntax, x = self.all_tokens(syntax, "parsed"), self.all_tokens(states[-1], "below")
        self.without_first = False
        self.outputs = [self.layer(x, top), syntax]

    def finish(self, outputs: Sequence[str]) -> ModelProto:
        return self.model({"ids": TensorProto.INT64}, dict.fromkeys(outputs, TensorProto.FLOAT))

    def tap(self, x: str, name: str) -> str:
        """Make a value of the float32 graph readable under a name."""
        if self.seen:
            return x
        self.taps.append(name)
        return self.op("Identity", x, output=name)

    def all_tokens(self, x: str, name: str) -> str:
        """Put the constant [CLS] back before each text's own tokens, where it was left out."""
        if not self.without_first:
            return self.tap(x, name)
        shape = self.op("Concat", self.op("Shape", "ids", end=1), [1, 1], axis=0)
        return self.op("Concat", self.op("Expand", self.seen[name][:, :1], shape), x, axis=1)

    def dense(self, x: str, *layers: str, after_gelu: bool = False) -> str:
        if not self.seen:
            return self.op("MatMul", x, self.matrix(*layers))
        return self.product(x, self.matrix(*layers), after_gelu)

    def smoothed(self, x: str, *layers: str) -> str:
        """Multiply a normalised state by the layers' weights.

        The state's largest channels are scaled down, and their weights scaled up to match.
        Otherwise those few channels would take most of int8's range.
        """
        name = f"{layers[0]}.input"
        if not self.seen:
            return self.dense(self.tap(x, name), *layers)
        peaks = np.abs(self.seen[name]).max(axis=(0, 1))
        scales = np.maximum(peaks / np.median(peaks), 1) ** _SMOOTHING
        scales = (np.rint(scales * 4) / 4).astype(np.float32)
        return self.product(self.op("Mul", x, 1 / scales), self.matrix(*layers) * scales[:, None])

    def norm(self, x: str, name: str) -> str:
        scale, shift = (self.weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return self.op("LayerNormalization", x, scale, shift, epsilon=self.config["layer_norm_eps"])

    def residual(self, x: str, skip: str, name: str, after_gelu: bool = False) -> str:
        # The runtime's fused SkipLayerNormalization is several times slower than these steps.
        x = self.dense(x, f"{name}.dense", after_gelu=after_gelu)
        x = self.op("Add", x, self.weights[f"{name}.dense.bias"])
        return self.norm(self.op("Add", x, skip), name)

    def embeddings(self) -> str:
        words, positions, kinds = (
            self.weights[f"embeddings.{part}_embeddings.weight"]
            for part in ("word", "position", "token_type")
        )
        x = self.op("Gather", words.astype(np.float16), "ids")
        places = self.op("Slice", positions + kinds[0], [0], self.op("Shape", "ids", start=1))
        return self.norm(
            self.op("Add", self.op("Cast", x, to=TensorProto.FLOAT), places), "embeddings"
        )

    def layer(self, x: str, name: str) -> str:
        parts = [f"{name}.attention.self.{part}" for part in ("query", "key", "value")]
        self.nodes.append(helper.make_node("Split", [self.smoothed(x, *parts)], parts, axis=-1))
        key, value = (self.all_tokens(part, f"{part}.output") for part in parts[1:])
        bias = np.concatenate([self.weights[f"{part}.bias"] for part in parts])
        heads = self.config["num_attention_heads"]
        context = self.op(
            "MultiHeadAttention", parts[0], key, value, bias, num_heads=heads, domain=RUNTIME
        )
        x = self.residual(context, x, f"{name}.attention.output")
        wide = self.smoothed(x, f"{name}.intermediate.dense")
        bias = self.weights[f"{name}.intermediate.dense.bias"]
        wide = self.op("FastGelu", wide, bias, domain=RUNTIME)
        return self.residual(wide, x, f"{name}.output", after_gelu=True)


class StudentGraph(BertGraph):
    """Rounds each input on a fixed scale, so that no step need follow a product."""

    parsed = (0, 2, 3)

    def linear(self, x: str, name: str, levels: Levels) -> str:
        matrix, bias = self.matrix(name), self.weights[f"{name}.bias"]
        if not self.seen:
            return self.op("Add", self.op("MatMul", x, matrix), bias)
        return self.clipped_product(x, matrix, levels, bias)

    def layer(self, x: str, name: str) -> str:
        parts = [f"{name}.attention.self.{part}" for part in ("query", "key", "value")]
        query = self.linear(x, parts[0], STUDENT_STATE)
        key, value = (self.all_tokens(self.linear(x, p, STUDENT_STATE), p) for p in parts[1:])
        heads = self.config["num_attention_heads"]
        context = self.op("MultiHeadAttention", query, key, value, num_heads=heads, domain=RUNTIME)
        added = self.linear(context, f"{name}.attention.output.dense", _CONTEXT)
        x = self.norm(self.op("Add", added, x), f"{name}.attention.output")
        wide = self.linear(x, f"{name}.intermediate.dense", _ATTENDED)
        wide = self.op("FastGelu", wide, domain=RUNTIME)
        added = self.linear(wide, f"{name}.output.dense", _AFTER_GELU)
        return self.norm(self.op("Add", added, x), f"{name}.output")
