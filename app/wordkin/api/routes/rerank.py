"""Cohere's and Jina's reranking interface, over /rank."""

from typing import Annotated, Any

from fastapi import APIRouter, Request
from pydantic import BaseModel, Field

from wordkin.api.handling import Body, ModelName, begin, example
from wordkin.api.routes.texts import is_light_ranking
from wordkin.errors import InputError
from wordkin.query.core.loaded_model import Answer, LoadedModel, unless_none
from wordkin.query.texts.rank import rank

router = APIRouter(tags=["texts"])

Ignored = Annotated[int | None, Field(description="Accepted, and ignored.")]


class RerankBody(Body):
    model_config = example(
        {"query": "part time", "documents": ["A spare part.", {"text": "Part-time work."}]}
    )

    query: str
    documents: list[str | dict[str, Any]]
    top_n: int | None = Field(default=None, ge=1, description="How many to return; all by default.")
    rank_fields: list[str] | None = Field(
        default=None, description="The fields to read, in order, of documents that are objects."
    )
    return_documents: bool | None = Field(default=True, description="Give each result its text.")
    max_chunks_per_doc: Ignored = None
    max_tokens_per_doc: Ignored = None
    priority: Ignored = None


class RerankedDocument(BaseModel):
    text: str = Field(description="What was ranked.")


class Reranked(BaseModel):
    index: int = Field(description="The document's place in the request, from 0.")
    relevance_score: float = Field(description="/rank's score, from 0 to 1.")
    document: Annotated[RerankedDocument | None, unless_none("With return_documents.")] = None


class RerankUsage(BaseModel):
    total_tokens: int


class Reranking(Answer):
    results: list[Reranked] = Field(description="Best first.")
    usage: RerankUsage


@router.post("/v2/rerank", summary="/rank, for Cohere's newer client")
@router.post("/v1/rerank", summary="/rank, for Cohere's and Jina's clients")
async def post_rerank(request: Request, body: RerankBody, model: ModelName = None) -> Reranking:
    """The documents, best first. Each is read whole."""
    call = await begin(request, model, body.model)
    call.check(k=body.top_n)
    call.check(items=body.documents)
    fields = list(dict.fromkeys(body.rank_fields or ["text"]))
    texts = [_text_of(document, place, fields) for place, document in enumerate(body.documents)]
    call.check(texts=[body.query, *texts])
    asked = (body.query, texts, body.top_n, body.return_documents is not False)
    if is_light_ranking(body.query, texts):
        return _reranking(call.space, *asked)
    return await call.heavy(_reranking, *asked)


def _text_of(document: str | dict[str, Any], place: int, fields: list[str]) -> str:
    if isinstance(document, str):
        return document
    texts = [document[field] for field in fields if isinstance(document.get(field), str)]
    if not texts:
        raise InputError(
            f"Document {place} has no text. Send a string, an object with `text`, "
            "or name its fields in rank_fields."
        )
    return "\n".join(texts)


def _reranking(
    model: LoadedModel, query: str, texts: list[str], top_n: int | None, with_texts: bool
) -> Reranking:
    results = [
        Reranked(
            index=result.index,
            relevance_score=result.score,
            document=RerankedDocument(text=texts[result.index]) if with_texts else None,
        )
        for result in rank(model, query, texts, k=top_n).results
    ]
    tokens = sum(len(model.tokenizer.words(text)) for text in (query, *texts))
    return Reranking(model=model.label, results=results, usage=RerankUsage(total_tokens=tokens))
