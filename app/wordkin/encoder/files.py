"""An encoder in the form that a model keeps: all that decides its output, as arrays of bytes."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple, Self

import numpy as np
from pydantic import BaseModel

from wordkin.arrays import Array

Role = Literal["query", "passage", "text"]  # "text" is for comparing like with like
Pooling = Literal["cls", "max", "mean", "mean_sqrt_len_tokens", "weightedmean", "lasttoken"]
Activation = Literal["Identity", "Tanh"]


class EncoderSettings(BaseModel):
    name: str  # a Hub id or a folder's name, and never a path
    revision: str  # a commit on the Hub, or else the `id`
    id: str = ""  # the same for two encoders only if their output is
    max_tokens: int
    lower_case: bool = False
    prompts: dict[Role, str] = {}
    pools_prompt: bool = True
    pooling: list[Pooling] = ["mean"]  # several are concatenated
    activations: list[Activation] = []  # one for each dense layer after the pooling
    truncate_dim: int | None = None


@dataclass(frozen=True)
class EncoderFiles:
    graph: Array  # ONNX, from token ids to token states
    tokenizer: Array  # tokenizer.json
    dense: Array  # safetensors: "N.weight" and "N.bias" of each dense layer
    description: Array  # EncoderSettings, as JSON

    @classmethod
    def of(cls, graph: bytes, tokenizer: bytes, dense: bytes, settings: EncoderSettings) -> Self:
        digest = hashlib.sha256(settings.model_dump_json(exclude={"name", "revision"}).encode())
        for content in (graph, tokenizer, dense):
            digest.update(content)
        id = digest.hexdigest()[:40]
        settings = settings.model_copy(update={"id": id, "revision": settings.revision or id})
        contents = graph, tokenizer, dense, settings.model_dump_json().encode()
        return cls(*(np.frombuffer(content, np.uint8) for content in contents))

    @cached_property
    def settings(self) -> EncoderSettings:
        return EncoderSettings.model_validate_json(self.description.tobytes())


class TextEncoders(NamedTuple):
    """What a model's text routes run, by the names of its parts."""

    encoder: EncoderFiles | None = None
    reranker: EncoderFiles | None = None
