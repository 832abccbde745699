"""From a folder as sentence-transformers or transformers saves it, to the files that a model keeps.

What a folder asks for is honoured or refused, and never ignored.
"""

import json
from pathlib import Path
from typing import Any, Literal

import numpy as np

from wordkin.arrays import Array
from wordkin.encoder.files import EncoderFiles, EncoderSettings
from wordkin.errors import InputError

Kind = Literal["encoder", "reranker"]
Config = dict[str, Any]
Layer = tuple[Array, Array, str]  # a dense layer's weight, bias and activation

TOKENIZER, WEIGHTS, GRAPHS = (
    "tokenizer.json",
    "model.safetensors",
    ("onnx/model.onnx", "model.onnx"),
)
NEEDED = f"{TOKENIZER}, with {GRAPHS[0]} or, for BERT, {WEIGHTS} and config.json"
_MAX_TOKENS = 512  # longer text is cut into windows, as attention takes quadratic time
_POOLING_FLAGS = {  # as sentence-transformers once saved them, in the order that it concatenates
    "cls": "cls_token",
    "max": "max_tokens",
    "mean": "mean_tokens",
    "mean_sqrt_len_tokens": "mean_sqrt_len_tokens",
    "weightedmean": "weightedmean_tokens",
    "lasttoken": "lasttoken",
}


def is_bert(folder: Path) -> bool:
    """Whether its config.json describes an architecture that `bert` can quantise."""
    config = _config(folder / "config.json")
    return (
        config.get("model_type") in ("bert", "roberta", "xlm-roberta")
        and config.get("hidden_act") == "gelu"
        and config.get("position_embedding_type", "absolute") == "absolute"
    )


def network_file(folder: Path) -> Path | None:
    """None if the folder holds no encoder."""
    names = (WEIGHTS, *GRAPHS) if is_bert(folder) else GRAPHS
    found = next((folder / name for name in names if (folder / name).is_file()), None)
    return found if (folder / TOKENIZER).is_file() else None


def convert(folder: Path, kind: Kind, name: str, revision: str = "") -> EncoderFiles:
    try:
        return _convert(folder, kind, {"name": name, "revision": revision})
    except Exception as error:  # the formats' libraries have no base class for their errors
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise InputError(f"{name} cannot be run as a text {kind}: {cause}") from error


def _convert(folder: Path, kind: Kind, settings: Config) -> EncoderFiles:
    import onnx
    from safetensors.numpy import load_file, save

    from wordkin.encoder.bert import bert_graph

    if not (network := network_file(folder)):
        raise ValueError(f"it needs {NEEDED}")
    config, layers = _config(folder / "config.json"), list[Layer]()
    # RoBERTa's positions start after its padding token's number.
    first_position = 0 if config.get("model_type", "bert") == "bert" else 2
    if network.suffix == ".onnx":
        graph = onnx.load(network).SerializeToString()
    else:
        weights = {
            name.removeprefix("bert.").removeprefix("roberta."): value
            for name, value in load_file(network).items()
        }
        graph = bert_graph(weights, config, first_position)
        if kind == "reranker":
            settings["pooling"], layers = ["cls"], _classifier(weights)
    if kind == "encoder":
        settings |= _prompts(folder)
        for module, path in _modules(folder):
            if module == "Pooling":
                settings |= _pooling(_config(path / "config.json"))
            elif module == "Dense":
                layers.append(_dense(_config(path / "config.json"), load_file(path / WEIGHTS)))
    text = _config(folder / "sentence_bert_config.json")
    limits = (
        text.get("max_seq_length")
        or _config(folder / "tokenizer_config.json").get("model_max_length"),
        config.get("max_position_embeddings", np.inf) - first_position,
        _MAX_TOKENS,
    )
    described = EncoderSettings(
        max_tokens=min(filter(None, limits)),
        lower_case=bool(text.get("do_lower_case")),
        activations=[activation for _, _, activation in layers],
        **settings,
    )
    dense = {
        f"{number}.{part}": np.ascontiguousarray(array, np.float32)
        for number, layer in enumerate(layers)
        for part, array in zip(("weight", "bias"), layer[:2], strict=True)
    }
    return EncoderFiles.of(graph, (folder / TOKENIZER).read_bytes(), save(dense), described)


def _config(path: Path) -> Any:
    return json.loads(path.read_bytes()) if path.is_file() else {}


def _modules(folder: Path) -> list[tuple[str, Path]]:
    """What follows the transformer. A bare ONNX export may have its pooling alone."""
    listed = _config(folder / "modules.json")
    modules = [(module["type"].rpartition(".")[2], folder / module["path"]) for module in listed]
    if not modules:
        return [("Pooling", folder / "1_Pooling")] if (folder / "1_Pooling").is_dir() else []
    names = [name for name, _ in modules]
    middle = names[2:-1] if names[-1] == "Normalize" else names[2:]
    if names[:2] != ["Transformer", "Pooling"] or set(middle) - {"Dense"}:
        raise ValueError(
            f"its modules are {', '.join(names)}, and only a Transformer, Pooling, any Dense "
            "layers and Normalize are supported"
        )
    return modules[1:]


def _pooling(config: Config) -> Config:
    flagged = [mode for mode, flag in _POOLING_FLAGS.items() if config.get(f"pooling_mode_{flag}")]
    if not (modes := config.get("pooling_mode") or flagged):
        raise ValueError("its Pooling module names no pooling mode")
    return {
        "pooling": [modes] if isinstance(modes, str) else modes,
        "pools_prompt": config.get("include_prompt", True),
    }


def _dense(config: Config, weights: dict[str, Array]) -> Layer:
    places = {config.get(f"module_{end}_name") for end in ("input", "output")}
    if config.get("use_residual") or places - {None, "sentence_embedding"}:
        raise ValueError("only plain Dense layers on the sentence embedding are supported")
    weight = weights["linear.weight"]
    bias = weights.get("linear.bias", np.zeros(len(weight)))
    return weight, bias, config["activation_function"].rpartition(".")[2]


def _classifier(weights: dict[str, Array]) -> list[Layer]:
    """BERT's and RoBERTa's heads differ only in their names."""
    names = ("pooler.dense", "classifier")
    if "classifier.dense.weight" in weights:
        names = ("classifier.dense", "classifier.out_proj")
    return [
        (weights[f"{name}.weight"], weights[f"{name}.bias"], activation)
        for name, activation in zip(names, ("Tanh", "Identity"), strict=True)
    ]


def _prompts(folder: Path) -> Config:
    config = _config(folder / "config_sentence_transformers.json")
    named = config.get("prompts") or {}
    default = named.get(config.get("default_prompt_name"), "")
    passage = next(filter(None, map(named.get, ("document", "passage", "corpus"))), default)
    prompts = {"query": named.get("query") or default, "passage": passage, "text": default}
    return {"prompts": prompts, "truncate_dim": config.get("truncate_dim")}
