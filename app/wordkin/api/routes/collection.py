"""Writing, fetching and listing a model's documents. `http.dispatch` checks the write key."""

from typing import Annotated

from fastapi import APIRouter, Query, Request

from wordkin.api.handling import Body, ModelName, begin, example
from wordkin.collection import documents
from wordkin.collection.documents import (
    DeletedDocument,
    DocumentList,
    NewDocument,
    WholeDocument,
    WrittenDocuments,
)

router = APIRouter(tags=["documents"])


class DocumentsBody(Body):
    model_config = example(
        {"documents": [{"id": "refunds", "title": "Refunds", "text": "We pay within a week."}]}
    )

    documents: list[NewDocument]


@router.put("/documents", summary="Add or replace documents")
async def put(request: Request, body: DocumentsBody, model: ModelName = None) -> WrittenDocuments:
    """All or none. Every worker's next answer has them. Needs a key of WORDKIN_WRITE_KEYS."""
    call = await begin(request, model, body.model)
    call.check(items=body.documents)
    limits = call.host.settings
    return await call.heavy(
        documents.put_documents, body.documents, max_text=limits.max_text, max_total=limits.max_body
    )


@router.get("/documents", summary="Fetch a document, or list them")
async def get(
    request: Request,
    id: Annotated[str | None, Query(description="Gives this one, with its text.")] = None,
    limit: Annotated[int, Query(ge=1, description="The length of a page.", examples=[3])] = 100,
    after: Annotated[str, Query(description="The `next` of the page before.")] = "",
    prefix: Annotated[str, Query(description="Only ids that begin so.")] = "",
    offset: Annotated[int, Query(ge=0, description="Skip this many.")] = 0,
    model: ModelName = None,
) -> WholeDocument | DocumentList:
    """Pages that follow `after` miss no document when others are written meanwhile."""
    call = await begin(request, model)
    if id is not None:
        return await call.heavy(documents.get_document, id)
    call.check(k=limit)
    return await call.heavy(
        documents.list_documents, limit, after=after, prefix=prefix, offset=offset
    )


@router.delete("/documents", summary="Delete a document")
async def delete(
    request: Request, id: Annotated[str, Query(examples=["refunds"])], model: ModelName = None
) -> DeletedDocument:
    """From every route and version at once. Needs a key of WORDKIN_WRITE_KEYS."""
    call = await begin(request, model)
    return await call.heavy(documents.delete_document, id)
