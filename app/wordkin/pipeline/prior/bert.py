"""An ONNX graph for a BERT encoder (Devlin et al., 2019) that was published as weights alone."""

import json
from pathlib import Path

import numpy as np

from wordkin.arrays import Array
from wordkin.errors import import_extra

CONFIG, WEIGHTS = "config.json", "model.safetensors"


def load_bert(folder: Path) -> tuple[bytes, dict[str, Array]]:
    """The graph, and the weights that it takes as inputs beside `input_ids`."""
    config = json.loads((folder / CONFIG).read_bytes())
    kind = config.get("model_type"), config.get("hidden_act")
    if kind != ("bert", "gelu") or config.get("position_embedding_type", "absolute") != "absolute":
        raise ValueError(f"only plain BERT runs from {WEIGHTS}; export this {kind[0]} to ONNX")
    stored = import_extra("safetensors.numpy", "prior").load_file(folder / WEIGHTS)
    graph = _Graph({name.removeprefix("bert."): value for name, value in stored.items()}, config)
    states = graph.embeddings()
    for layer in range(config["num_hidden_layers"]):
        states = graph.layer(states, f"encoder.layer.{layer}")
    return graph.serialized(states), graph.weights


class _Graph:
    """Each method adds nodes, and returns the name of their output."""

    def __init__(self, stored: dict[str, Array], config: dict[str, int]) -> None:
        self._stored, self._config = stored, config
        self._helper = import_extra("onnx.helper", "prior")
        self._nodes: list[object] = []
        self.weights: dict[str, Array] = {}

    def embeddings(self) -> str:
        words, places, kinds = (
            self._stored[f"embeddings.{name}_embeddings.weight"]
            for name in ("word", "position", "token_type")
        )
        length = self._node("Shape", "input_ids", start=1)
        first = self._node("Constant", value_ints=[0])
        placed = self._node("Slice", self._weight(places + kinds[0]), first, length)
        looked_up = self._node("Gather", self._weight(words), "input_ids")
        return self._normalized_sum(looked_up, placed, "embeddings")

    def layer(self, states: str, name: str) -> str:
        attended = self._attention(states, f"{name}.attention.self")
        attended = self._dense(attended, f"{name}.attention.output.dense")
        states = self._normalized_sum(states, attended, f"{name}.attention.output")
        wide = self._node("Gelu", self._dense(states, f"{name}.intermediate.dense"))
        narrowed = self._dense(wide, f"{name}.output.dense")
        return self._normalized_sum(states, narrowed, f"{name}.output")

    def serialized(self, output: str) -> bytes:
        helper = self._helper
        types = {"input_ids": np.int64} | dict.fromkeys([*self.weights, output], np.float32)
        *inputs, result = (
            helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(np.dtype(t)), None)
            for name, t in types.items()
        )
        graph = helper.make_graph(self._nodes, "bert", inputs, [result])
        opsets = [helper.make_opsetid("", 23)]  # the first with Attention
        return bytes(helper.make_model_gen_version(graph, opset_imports=opsets).SerializeToString())

    def _attention(self, states: str, name: str) -> str:
        heads = self._config["num_attention_heads"]
        roles = [self._dense(states, f"{name}.{role}") for role in ("query", "key", "value")]
        return self._node("Attention", *roles, q_num_heads=heads, kv_num_heads=heads)

    def _dense(self, states: str, name: str) -> str:
        product = self._node("MatMul", states, self._weight(self._stored[f"{name}.weight"].T))
        return self._node("Add", product, self._weight(self._stored[f"{name}.bias"]))

    def _normalized_sum(self, a: str, b: str, name: str) -> str:
        affine = [self._weight(self._stored[f"{name}.LayerNorm.{p}"]) for p in ("weight", "bias")]
        epsilon = self._config["layer_norm_eps"]
        return self._node("LayerNormalization", self._node("Add", a, b), *affine, epsilon=epsilon)

    def _weight(self, value: Array) -> str:
        name = f"weight{len(self.weights)}"
        self.weights[name] = np.ascontiguousarray(value, np.float32)
        return name

    def _node(self, operator: str, *inputs: str, **attributes: object) -> str:
        output = f"node{len(self._nodes)}"
        self._nodes.append(self._helper.make_node(operator, inputs, [output], **attributes))
        return output
