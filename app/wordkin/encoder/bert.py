"""An 8-bit ONNX graph for a BERT or RoBERTa encoder (Devlin et al., 2019), from its weights.

onnxruntime's own quantiser takes one range of activations for a whole batch, so that a text's
vector would depend on its neighbours there. Here each token has its own range.
"""

from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from wordkin.arrays import Array, spans

_WEIGHT_RANGE = 63  # 7 bits: without VNNI, x86 saturates on sums of full 8-bit products
_RUNTIME = "com.microsoft"  # onnxruntime's own operators


def bert_graph(weights: dict[str, Array], config: dict[str, Any], first_position: int) -> bytes:
    """From `input_ids` and `token_type_ids`, with no padding, to the last layer's states."""
    graph = _Graph(weights, config)
    states = graph.embeddings(first_position)
    for layer in range(config["num_hidden_layers"]):
        states = graph.layer(states, f"encoder.layer.{layer}")
    return graph.serialized(states)


def _quantized(rows: Array, limit: int) -> tuple[Array, Array]:
    """Whole numbers within the limit, and each row's scale."""
    numbers, scales = np.empty(rows.shape, np.int8), np.empty(len(rows), np.float32)
    for span in spans(len(rows), 4096):  # a multilingual model's table takes 400 MB
        scales[span] = (np.abs(rows[span]).max(axis=1).astype(np.float32) / limit).clip(1e-12)
        numbers[span] = np.rint(rows[span] / scales[span, None])
    return numbers, scales


class _Graph:
    """Each method adds nodes, and returns the name of their output."""

    def __init__(self, weights: dict[str, Array], config: dict[str, Any]) -> None:
        self._weights, self._config = weights, config
        self._nodes: list[Any] = []
        self._constants: list[TensorProto] = []

    def embeddings(self, first_position: int) -> str:
        words, positions, types = (
            self._weights[f"embeddings.{name}_embeddings.weight"]
            for name in ("word", "position", "token_type")
        )
        table, scales = _quantized(words, 127)
        rows = self._node("Gather", self._constant(table), "input_ids")
        rows = self._node("Cast", rows, to=TensorProto.FLOAT)
        scaled = self._node("Mul", rows, self._look_up(scales[:, None], "input_ids"))
        typed = self._node("Add", scaled, self._look_up(types, "token_type_ids"))
        length = self._node("Shape", "input_ids", start=1)
        start = self._constant([0], np.int64)
        placed = self._node("Slice", self._floats(positions[first_position:]), start, length)
        return self._normalized_sum(typed, placed, "embeddings")

    def layer(self, states: str, name: str) -> str:
        roles = [f"{name}.attention.self.{role}" for role in ("query", "key", "value")]
        heads = self._config["num_attention_heads"]
        attended = self._node(
            "Attention", *self._dense(states, *roles), q_num_heads=heads, kv_num_heads=heads
        )
        (attended,) = self._dense(attended, f"{name}.attention.output.dense")
        states = self._normalized_sum(states, attended, f"{name}.attention.output")
        wide = self._node("Gelu", *self._dense(states, f"{name}.intermediate.dense"))
        (narrowed,) = self._dense(wide, f"{name}.output.dense")
        return self._normalized_sum(states, narrowed, f"{name}.output")

    def serialized(self, output: str) -> bytes:
        inputs = [
            helper.make_tensor_value_info(name, TensorProto.INT64, ["texts", "tokens"])
            for name in ("input_ids", "token_type_ids")
        ]
        states = helper.make_tensor_value_info(output, TensorProto.FLOAT, None)
        graph = helper.make_graph(self._nodes, "bert", inputs, [states], self._constants)
        # 23 is the first with Attention. A fixed IR version keeps the bytes, and so the id, stable.
        opsets = [helper.make_opsetid("", 23), helper.make_opsetid(_RUNTIME, 1)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=11)
        return bytes(model.SerializeToString())

    def _dense(self, states: str, *names: str) -> list[str]:
        """Several linear layers of one input, which is quantised once."""
        ranges = self._node("ReduceMax", self._node("Abs", states), self._constant([-1], np.int64))
        step, zero = self._floats(1 / 127), self._constant(128, np.uint8)
        quantized = self._node("QuantizeLinear", self._node("Div", states, ranges), step, zero)
        outputs = []
        for name in names:
            matrix, scales = _quantized(self._weights[f"{name}.weight"], _WEIGHT_RANGE)
            operands = quantized, self._constant(matrix.T), step, self._floats(scales), zero
            product = self._node("MatMulIntegerToFloat", *operands, domain=_RUNTIME)
            bias = self._floats(self._weights[f"{name}.bias"])
            outputs.append(self._node("Add", self._node("Mul", product, ranges), bias))
        return outputs

    def _normalized_sum(self, a: str, b: str, name: str) -> str:
        affine = [self._floats(self._weights[f"{name}.LayerNorm.{p}"]) for p in ("weight", "bias")]
        epsilon = self._config["layer_norm_eps"]
        return self._node("LayerNormalization", self._node("Add", a, b), *affine, epsilon=epsilon)

    def _look_up(self, table: Array, ids: str) -> str:
        return self._node("Gather", self._floats(table), ids)

    def _floats(self, value: Array | float) -> str:
        return self._constant(value, np.float32)

    def _constant(self, value: Any, dtype: Any = None) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.asarray(value, dtype), name))
        return name

    def _node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        output = f"node{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output
