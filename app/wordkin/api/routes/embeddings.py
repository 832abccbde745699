"""OpenAI's embeddings interface."""

import base64
from typing import Any, Literal

from fastapi import APIRouter, Request
from pydantic import BaseModel, Field, field_validator

from wordkin.api.handling import Body, ModelName, begin, example
from wordkin.api.routes.texts import UseEncoder, runs_encoder
from wordkin.arrays import Array
from wordkin.query.core.loaded_model import Answer, LoadedModel
from wordkin.query.core.rounding import lossless
from wordkin.query.matching.text import length_of
from wordkin.query.texts.embeddings import embed

router = APIRouter(tags=["texts"])

# Up to these sizes an answer takes a few milliseconds, and should not wait behind heavy requests.
_LIGHT_CHARACTERS = 10_000
_LIGHT_TEXTS = 16


class EmbeddingsBody(Body):
    model_config = example({"input": ["A fire near Sydney."]})

    input: str | list[str]
    encoding_format: Literal["float", "base64"] | None = "float"
    dimensions: int | None = Field(default=None, ge=1, description="Keep the leading ones.")
    encoder: UseEncoder = True
    user: str | None = Field(default=None, description="Accepted, and ignored.")

    @field_validator("input", mode="before")
    @classmethod
    def _texts_only(cls, given: Any) -> Any:
        if given == []:
            raise ValueError("send at least one text")
        if isinstance(given, list) and isinstance(given[0], int | list):
            raise ValueError(
                "send texts, as token ids mean nothing to this model. "
                "In LangChain, set check_embedding_ctx_length=False"
            )
        return given


class Embedding(BaseModel):
    object: Literal["embedding"] = "embedding"
    index: int
    embedding: list[float] | str = Field(description="In base64: little-endian 32-bit floats.")


class Usage(BaseModel):
    prompt_tokens: int
    total_tokens: int


class EmbeddingList(Answer):
    object: Literal["list"] = "list"
    data: list[Embedding]
    usage: Usage


@router.post("/v1/embeddings", summary="A vector for each text, for OpenAI's clients")
async def post_embeddings(
    request: Request, body: EmbeddingsBody, model: ModelName = None
) -> EmbeddingList:
    """Each vector has length 1. Errors too have OpenAI's shape."""
    call = await begin(request, model, body.model)
    texts = [body.input] if isinstance(body.input, str) else body.input
    call.check(items=texts, texts=texts)
    options = (body.dimensions, body.encoder, body.encoding_format == "base64")
    is_small = len(texts) <= _LIGHT_TEXTS and length_of(texts) <= _LIGHT_CHARACTERS
    if is_small and not runs_encoder(call.space, body.encoder):
        return _embedding_list(call.space, texts, *options)
    return await call.heavy(_embedding_list, texts, *options)


def _embedding_list(
    model: LoadedModel, texts: list[str], dimensions: int | None, encoder: bool, packed: bool
) -> EmbeddingList:
    vectors, tokens = embed(model, texts, dimensions=dimensions, encoder=encoder)
    encode = _base64 if packed else lossless
    return EmbeddingList(
        model=model.label,
        data=[Embedding(index=i, embedding=encode(vector)) for i, vector in enumerate(vectors)],
        usage=Usage(prompt_tokens=tokens, total_tokens=tokens),
    )


def _base64(vector: Array) -> str:
    return base64.b64encode(vector.astype("<f4").tobytes()).decode()
