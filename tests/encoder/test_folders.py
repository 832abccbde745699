"""What a sentence-transformers folder asks for is honoured, or refused."""

import json

import numpy as np
import pytest
from safetensors.numpy import save_file

from tests.encoders import write_tiny_encoder
from tests.priors import KNOWLEDGE, themed_vectors
from wordkin.arrays import unit
from wordkin.encoder.encoders import Encoder
from wordkin.encoder.pretrained import fetch
from wordkin.errors import InputError

VECTORS = dict(zip(*themed_vectors(KNOWLEDGE), strict=True))
CAT, TEA, BUS = (VECTORS[word] for word in ("cat", "tea", "bus"))
TANH = "torch.nn.modules.activation.Tanh"


@pytest.fixture
def folder(tmp_path):
    return write_tiny_encoder(tmp_path / "tiny")


def configured(folder, *modules, **files):
    """Each module is its class's name and its config."""
    listed = [{"path": "", "type": "sentence_transformers.models.Transformer"}]
    for number, (name, config) in enumerate(modules, 1):
        listed.append({"path": f"{number}_{name}", "type": f"sentence_transformers.models.{name}"})
        (folder / f"{number}_{name}").mkdir(exist_ok=True)
        (folder / f"{number}_{name}" / "config.json").write_text(json.dumps(config))
    files |= {"modules": listed} if modules else {}
    for name, content in files.items():
        (folder / f"{name}.json").write_text(json.dumps(content))
    return Encoder(fetch(str(folder)))


def assert_encodes(encoder, text, expected, role="text"):
    np.testing.assert_allclose(encoder.encode([text], role)[0], unit(expected), atol=1e-6)


@pytest.mark.parametrize(
    ("config", "expected"),
    [
        ({"pooling_mode": "cls"}, CAT),
        ({"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}, CAT),
        ({"pooling_mode": "mean"}, CAT + TEA),
        ({"pooling_mode": "lasttoken"}, TEA),
        ({"pooling_mode_max_tokens": True}, np.maximum(CAT, TEA)),
        ({"pooling_mode": "weightedmean"}, CAT + 2 * TEA),
        ({"pooling_mode": ["mean_sqrt_len_tokens", "cls"]}, np.r_[(CAT + TEA) / 2**0.5, CAT]),
    ],
)
def test_pooling(folder, config, expected):
    assert_encodes(configured(folder, ("Pooling", config), ("Normalize", {})), "cat tea", expected)


def test_a_dense_layer_and_truncation(folder):
    weight, bias = np.random.default_rng(0).normal(size=(2, 5, len(CAT))).astype("f4") / 9
    (folder / "2_Dense").mkdir()
    layer = {"linear.weight": weight, "linear.bias": bias[:, 0].copy()}
    save_file(layer, folder / "2_Dense/model.safetensors")
    modules = ("Pooling", {"pooling_mode": "cls"}), ("Dense", {"activation_function": TANH})
    encoder = configured(folder, *modules, config_sentence_transformers={"truncate_dim": 3})
    assert_encodes(encoder, "cat tea", np.tanh(weight @ CAT + bias[:, 0])[:3])
    assert encoder.dim == 3
    for config, cause in [
        ({"activation_function": "a.ReLU"}, "Tanh"),
        ({"use_residual": 1}, "plain"),
    ]:
        with pytest.raises(InputError, match=cause):
            configured(folder, modules[0], ("Dense", config))


@pytest.mark.parametrize("pooled", [True, False])
def test_prompts(folder, pooled):
    pooling = ("Pooling", {"pooling_mode": "mean", "include_prompt": pooled})
    prompts = {"prompts": {"query": "tea ", "document": "bus "}}
    encoder = configured(folder, pooling, config_sentence_transformers=prompts)
    assert_encodes(encoder, "cat", CAT + pooled * TEA, "query")
    assert_encodes(encoder, "cat", CAT + pooled * BUS, "passage")
    assert_encodes(encoder, "cat", CAT)


@pytest.mark.parametrize(
    ("modules", "cause"),
    [
        ([("Pooling", {"pooling_mode": "median"})], "pooling"),
        ([("Pooling", {"mode": "cls"})], "no pooling mode"),
        ([("Pooling", {"pooling_mode": "cls"}), ("LayerNorm", {})], "LayerNorm"),
        ([("SpladePooling", {})], "SpladePooling"),
    ],
)
def test_what_cannot_be_honoured_is_refused(folder, modules, cause):
    with pytest.raises(InputError, match=f"(?s)tiny cannot be run.*{cause}"):
        configured(folder, *modules)


def test_all_of_a_long_text_counts(folder):
    encoder = configured(folder, sentence_bert_config={"max_seq_length": 4, "do_lower_case": True})
    text = "Cat cat cat cat cat cat \ud800 TEA"
    assert_encodes(encoder, text, 6 * CAT + TEA)
    long, empty = encoder.token_states([text, ""])
    assert [text[start:end] for start, end in long.offsets] == text.split()
    np.testing.assert_array_equal(long.states[[0, -1]], [CAT, TEA])
    assert not len(empty.states) and not encoder.encode([""]).any()
