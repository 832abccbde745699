"""Searching a model's documents."""

import json
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request
from pydantic import BeforeValidator, Field, FiniteFloat, WithJsonSchema

from wordkin.api.handling import Body, ModelName, begin, example
from wordkin.api.routes.batched import K, Question, add_get_and_batch
from wordkin.api.routes.texts import UseEncoder
from wordkin.search.answers import DocumentSearch
from wordkin.search.documents import search_documents, similar_documents
from wordkin.search.examples import Examples, examples
from wordkin.search.passages import LARGEST, SMALLEST, PassageSearch, search_passages

router = APIRouter(tags=["documents"])


def _from_json(given: Any) -> Any:
    try:
        return json.loads(given) if isinstance(given, str) else given
    except (ValueError, RecursionError):
        raise ValueError('a filter is JSON, such as {"team": 1}') from None


_FILTER = (
    'What a document must meet: {"team": 1}, {"team": [1, 2]}, {"year": {"gte": 2020}} or '
    '{"id": {"prefix": "guides/"}}.'
)
Filter = Annotated[dict[str, Any] | None, Field(description=_FILTER)]
FilterOrJson = Annotated[
    Any,
    BeforeValidator(_from_json),
    WithJsonSchema({"type": ["string", "object", "null"]}),
    Field(description=f"{_FILTER} In a URL, as JSON."),
]
MinScore = Annotated[FiniteFloat | None, Field(description="Leave out lower scores.")]
Offset = Annotated[int, Field(ge=0, description="How many of the best to skip.")]


class SearchBody(Body):
    model_config = example({"query": "landing on the moon"})

    query: str = Field(description='Words or a question; also "a phrase", -word and beginn*.')
    k: K = 10
    offset: Offset = 0
    filter: Filter = None
    min_score: MinScore = None
    encoder: UseEncoder = True


class PassagesBody(Body):
    model_config = example({"query": "Who landed on the moon?"})

    query: str = Field(description="A question, or any query of a search.")
    k: K = 5
    size: int = Field(
        default=2000, ge=SMALLEST, le=LARGEST, description="The most characters of a passage."
    )
    filter: Filter = None
    min_score: MinScore = None
    encoder: UseEncoder = True


class SimilarDocumentsQuestion(Question):
    """The documents closest to one of the collection's own."""

    model_config = example({"id": "notes.txt#3"})

    id: str = Field(min_length=1, max_length=10_000, description="As the search gives it.")
    k: K = 10
    offset: Offset = 0
    filter: FilterOrJson = None
    min_score: MinScore = None
    encoder: UseEncoder = True


@router.post("/documents/search", summary="Search the documents")
async def search(request: Request, body: SearchBody, model: ModelName = None) -> DocumentSearch:
    """By words, forms and meaning, each hit with its best passage. An LSA model gives cosines."""
    call = await begin(request, model, body.model)
    call.check(k=body.k, texts=[body.query])
    answer = await call.heavy(search_documents, **body.model_dump(exclude={"model"}))
    call.count_words(len(answer.words) + len(answer.unknown_words), len(answer.unknown_words))
    return answer


@router.post("/documents/passages", summary="The passages that answer a question")
async def passages(request: Request, body: PassagesBody, model: ModelName = None) -> PassageSearch:
    """To feed to a language model, with the confidence that the documents have an answer."""
    call = await begin(request, model, body.model)
    call.check(k=body.k, texts=[body.query])
    return await call.heavy(search_passages, **body.model_dump(exclude={"model"}))


add_get_and_batch(
    router, "/documents/similar", SimilarDocumentsQuestion, similar_documents, "Similar documents"
)


@router.get("/examples", summary="Sentences that use a word")
async def get_examples(
    request: Request,
    word: Annotated[
        list[str],
        Query(
            description="A word or term. Give two for the sentences that use both.",
            openapi_examples={"example": {"value": ["moon"]}},
        ),
    ],
    k: K = 10,
    offset: Offset = 0,
    filter: FilterOrJson = None,
    model: ModelName = None,
) -> Examples:
    """In any of its forms, from the documents. Whole sentences of prose come first."""
    call = await begin(request, model)
    call.check(k=k, words=word)
    return await call.heavy(examples, word, k, offset=offset, filter=filter)
