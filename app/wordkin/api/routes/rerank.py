"""Cohere's and Jina's reranking interface, over /rank."""

import uuid
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Request
from pydantic import BaseModel, Field

from wordkin.api.handling import Body, ModelName, Strict, begin, example
from wordkin.api.routes.texts import UseEncoder, is_light_ranking
from wordkin.errors import InputError
from wordkin.query.core.loaded_model import Answer, LoadedModel, unless_none
from wordkin.query.ranking.rank import rank
from wordkin.query.ranking.sentences import sentence_spans

router = APIRouter(tags=["texts"])

Ignored = Annotated[int | None, Field(description="Accepted, and ignored.")]


class SpanOptions(Strict):
    mode: Literal["enabled", "disabled"]
    threshold: float | None = Field(default=None, description="The least score; 0.1 by default.")
    max_spans: int | None = Field(default=None, ge=0, description="For each document.")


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
    return_documents: bool | None = Field(
        default=True, description="Give each result as it was sent."
    )
    relevant_spans: SpanOptions | None = Field(default=None, description="Score sentences too.")
    encoder: UseEncoder = True
    max_chunks_per_doc: Ignored = None
    max_tokens_per_doc: Ignored = None
    priority: Ignored = None


class RelevantSpan(BaseModel):
    start: int = Field(description="In code points, into the text that was ranked.")
    end: int
    score: float


class Reranked(BaseModel):
    index: int = Field(description="The document's place in the request, from 0.")
    relevance_score: float = Field(description="/rank's score, from 0 to 1.")
    document: Annotated[
        dict[str, Any] | None,
        unless_none("Its own fields; `text` is what was ranked if it has none."),
    ] = None
    relevant_spans: Annotated[list[RelevantSpan] | None, unless_none("Sentences, in order.")] = None


class RerankUsage(BaseModel):
    total_tokens: int


class RerankMeta(BaseModel):
    api_version: dict[str, str]
    billed_units: dict[str, int] = {"search_units": 1}
    tokens: dict[str, int]


class Reranking(Answer):
    id: str = Field(description="New for each request.")
    results: list[Reranked] = Field(description="Best first.")
    usage: RerankUsage
    meta: RerankMeta


@router.post("/v2/rerank", summary="/rank, for Cohere's newer client")
@router.post("/v1/rerank", summary="/rank, for Cohere's and Jina's clients")
async def post_rerank(request: Request, body: RerankBody, model: ModelName = None) -> Reranking:
    """The documents, best first. Each is read whole, and its score depends on no other."""
    call = await begin(request, model, body.model)
    call.check(k=body.top_n)
    call.check(items=body.documents)
    fields = list(dict.fromkeys(body.rank_fields or ["text"]))
    texts = [_text_of(document, place, fields) for place, document in enumerate(body.documents)]
    call.check(texts=[body.query, *texts])
    version = "2" if request.url.path.endswith("/v2/rerank") else "1"
    if is_light_ranking(call.space, body.query, texts, body.encoder) and not body.relevant_spans:
        return _reranking(call.space, body, texts, version)
    return await call.heavy(_reranking, body, texts, version)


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


def _reranking(model: LoadedModel, body: RerankBody, texts: list[str], version: str) -> Reranking:
    results = [
        Reranked(index=result.index, relevance_score=result.score)
        for result in rank(model, body.query, texts, k=body.top_n, encoder=body.encoder).results
    ]
    for result in results:
        sent, text = body.documents[result.index], texts[result.index]
        if body.return_documents is not False:
            result.document = {"text": text} | (sent if isinstance(sent, dict) else {})
        if body.relevant_spans and body.relevant_spans.mode == "enabled":
            result.relevant_spans = _spans(model, body, body.relevant_spans, text)
    tokens = sum(len(model.tokenizer.words(text)) for text in (body.query, *texts))
    return Reranking(
        model=model.label,
        id=str(uuid.uuid4()),
        results=results,
        usage=RerankUsage(total_tokens=tokens),
        meta=RerankMeta(api_version={"version": version}, tokens={"input_tokens": tokens}),
    )


def _spans(
    model: LoadedModel, body: RerankBody, options: SpanOptions, text: str
) -> list[RelevantSpan]:
    spans = sentence_spans(model.language, text)
    ranking = rank(
        model, body.query, [text[start:end] for start, end in spans], encoder=body.encoder
    )
    least = 0.1 if options.threshold is None else options.threshold
    best = [one for one in ranking.results if one.score >= least][: options.max_spans]
    return [
        RelevantSpan(start=spans[one.index][0], end=spans[one.index][1], score=one.score)
        for one in sorted(best, key=lambda one: one.index)
    ]
