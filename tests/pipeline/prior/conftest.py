"""Small priors whose knowledge is known: each word lies near its theme's direction."""

import json

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper
from typer.testing import CliRunner

from tests.priors import KNOWLEDGE, themed_vectors
from wordkin.cli.main import make_app


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("WORDKIN_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture(scope="session")
def prior_models(tmp_path_factory):
    """A models folder with the imported model "known", to which tests add their own."""
    folder = tmp_path_factory.mktemp("priors")
    words, vectors = themed_vectors(KNOWLEDGE)
    lines = (
        f"{word} {' '.join(map(str, row))}\n" for word, row in zip(words, vectors, strict=True)
    )
    (folder / "known.txt").write_text("".join(lines))
    arguments = ["import", folder / "known.txt", "--name", "known", "--models", folder / "models"]
    assert CliRunner().invoke(make_app(), list(map(str, arguments))).exit_code == 0
    return folder / "models"


@pytest.fixture
def encoder(tmp_path):
    """The folder of a real ONNX graph that looks words up, with its tokenizer."""
    folder = tmp_path / "tiny-encoder"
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
