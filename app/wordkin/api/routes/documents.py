"""The documents that a model keeps, or those of an LSA model."""

from typing import Annotated

from fastapi import APIRouter, Request
from pydantic import Field, FiniteFloat

from wordkin.api.handling import Body, ModelName, begin, example
from wordkin.api.routes.batched import K, Question, add_get_and_batch
from wordkin.query.texts.documents import DocumentSearch, search_documents, similar_documents

router = APIRouter(tags=["documents"])

MinScore = Annotated[FiniteFloat | None, Field(description="Leave out lower scores.")]


class SearchBody(Body):
    model_config = example({"query": "landing on the moon"})

    query: str
    k: K = 10
    min_score: MinScore = None


class SimilarDocumentsQuestion(Question):
    """The documents closest to one of the corpus's own."""

    model_config = example({"id": "notes.txt#3"})

    id: str = Field(min_length=1, max_length=10_000, description="As the search gives it.")
    k: K = 10
    min_score: MinScore = None


@router.post("/documents/search", summary="Search the documents")
async def search(request: Request, body: SearchBody, model: ModelName = None) -> DocumentSearch:
    """By words, forms and meaning, each hit with its best passage. An LSA model gives cosines."""
    call = await begin(request, model, body.model)
    call.check(k=body.k, texts=[body.query])
    answer = await call.heavy(search_documents, body.query, body.k, min_score=body.min_score)
    call.count_words(len(answer.words) + len(answer.unknown_words), len(answer.unknown_words))
    return answer


add_get_and_batch(
    router, "/documents/similar", SimilarDocumentsQuestion, similar_documents, "Similar documents"
)
