"""Encoders for tests: a tiny one whose knowledge is known, and the real ones if they can be had."""

import json

import numpy as np
import onnx
import pytest
from huggingface_hub import hf_hub_download
from onnx import TensorProto, helper, numpy_helper

from tests.priors import KNOWLEDGE, themed_vectors
from wordkin.encoder import pretrained


def write_tiny_encoder(folder):
    """A real ONNX graph that looks up the words of `KNOWLEDGE`, and gives zeros for others."""
    folder.mkdir()
    words, vectors = themed_vectors(KNOWLEDGE)
    table = numpy_helper.from_array(np.vstack([vectors, np.zeros_like(vectors[0])]), "table")
    graph = helper.make_graph(
        [helper.make_node("Gather", ["table", "input_ids"], ["states"])],
        "lookup",
        [helper.make_tensor_value_info("input_ids", TensorProto.INT64, None)],
        [helper.make_tensor_value_info("states", TensorProto.FLOAT, None)],
        [table],
    )
    opsets = [helper.make_opsetid("", 17)]
    onnx.save(helper.make_model_gen_version(graph, opset_imports=opsets), folder / "model.onnx")
    ids = {word: number for number, word in enumerate([*words, "[UNK]"])}
    tokenizer = {
        "version": "1.0",
        "added_tokens": [],
        "pre_tokenizer": {"type": "Whitespace"},
        "model": {"type": "WordLevel", "vocab": ids, "unk_token": "[UNK]"},
    }
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    return folder


def require_hub(*locations):
    """Skips the test unless these models, or else all of `general`, can be had.

    The Hub's own client says so, so that no fault of ours becomes a skip.
    """
    for location in locations or pretrained.general("en"):
        repository, _, revision = location.partition("@")
        try:
            hf_hub_download(repository, "tokenizer.json", revision=revision or None)
        except OSError as error:
            pytest.skip(f"{repository} cannot be had: {error}")
