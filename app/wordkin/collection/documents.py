"""Putting, fetching, listing and deleting documents, as the routes and the Python API do."""

import base64
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from wordkin.collection.collection import collection_of, find_collection
from wordkin.collection.database import Listed
from wordkin.collection.entries import check_id, whole_characters
from wordkin.collection.store import Outcome
from wordkin.collection.sync import folder_reading
from wordkin.errors import InputError, LimitExceeded, UnknownDocument, describe
from wordkin.options import changed_reading
from wordkin.query.core.arguments import check_whole
from wordkin.query.core.loaded_model import Answer, LoadedModel
from wordkin.readers.archives import is_archive
from wordkin.readers.corpus import Part, joined, read_parts
from wordkin.readers.document import Document, Kind, plain_document
from wordkin.readers.finding import find_in_upload
from wordkin.readers.formats import folder_suffixes
from wordkin.readers.sources import EncodingErrors, Source

_FILE_OPTIONS = {"encoding", "encoding_errors", "text_field", "id_field", "title_field"}


class NewDocument(BaseModel):
    """A text, or a file in any format that a build reads."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    id: str | None = Field(
        default=None,
        description="A file's is its name, unless this is given. For an archive, it is a folder "
        "that the members' names are put under.",
    )
    text: str | None = Field(default=None, description="Plain text, which is kept as it is.")
    title: str | None = Field(default=None, max_length=10_000)
    metadata: dict[str, Any] | None = Field(default=None, description="For filters and for hits.")
    name: str | None = Field(
        default=None, max_length=1000, description="A file's. Its suffix tells the format."
    )
    content: str | bytes | None = Field(default=None, description="A file's bytes, in base64.")
    encoding: str | None = Field(default=None, max_length=100, description="As `--encoding`.")
    encoding_errors: EncodingErrors | None = None
    text_field: list[str] | None = Field(default=None, description="For a file of records.")
    id_field: str | None = None
    title_field: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _tidy(cls, given: Any) -> Any:
        if isinstance(given, Mapping) and type(given.get("id")) is int:  # a table's key
            return {**given, "id": str(given["id"])}
        return given

    @model_validator(mode="after")
    def _is_text_or_file(self) -> Self:
        given = {name for name, value in self if value is not None} - {"title", "metadata"}
        if given != {"id", "text"} and ("text" in given or not given >= {"name", "content"}):
            raise ValueError("give id and text, or a file's name and content")
        return self


class Written(BaseModel):
    id: str
    status: Outcome
    warnings: list[str] = Field(description="What was left unread of a file.")


class WrittenDocuments(Answer):
    documents: list[Written]


class Block(BaseModel):
    kind: Kind
    start: int = Field(description="In the document's text, in characters.")
    end: int
    headings: list[str] = Field(description="The path above it, outermost first.")
    anchor: str | None = Field(description="The fragment of a link to it.")


class WholeDocument(Answer):
    id: str
    title: str | None
    text: str
    metadata: dict[str, Any]
    blocks: list[Block]
    warnings: list[str] = Field(description="What was left unread of its file.")


class ListedDocument(BaseModel):
    id: str
    title: str | None
    characters: int
    metadata: dict[str, Any]


class DocumentList(Answer):
    documents: list[ListedDocument] = Field(description="In the order of their ids.")
    total: int = Field(description="How many the collection holds.")
    next: str | None = Field(description="The next page's `after`, or null on the last page.")


class DeletedDocument(Answer):
    id: str


def put_documents(
    model: LoadedModel,
    documents: Iterable[NewDocument | Mapping[str, Any] | Path],
    *,
    max_text: int | None = None,
    max_total: int | None = None,
) -> WrittenDocuments:
    """Add or replace them all, or none. The limits are in characters."""
    if isinstance(documents, str | Mapping | Path):
        raise InputError("documents must be a list, even of one.")
    allowance = _Allowance(max_text, max_total)
    read = [pair for one in documents for pair in _read(model, _validated(one), allowance)]
    outcomes = collection_of(model, create=True).put(read, model.encoder) if read else []
    return WrittenDocuments(
        model=model.label,
        documents=[
            Written(id=id, status=outcome, warnings=[f"{id} {one}" for one in document.warnings])
            for (id, document), outcome in zip(read, outcomes, strict=True)
        ],
    )


def get_document(model: LoadedModel, id: str) -> WholeDocument:
    """One document, with its text and structure."""
    id, document = whole_characters(str(id)), None
    if collection := find_collection(model):
        with collection.database.reading() as stored:
            document = stored.get(id)
    if document is None:
        raise _unknown(model, id)
    blocks = [block._asdict() for block in document.blocks]
    return WholeDocument(model=model.label, id=id, **document._asdict() | {"blocks": blocks})


def list_documents(
    model: LoadedModel, limit: int = 100, *, after: str = "", prefix: str = "", offset: int = 0
) -> DocumentList:
    """A page of those whose ids begin with `prefix` and sort after `after`."""
    check_whole("limit", limit)
    if not isinstance(offset, int) or not 0 <= offset < 2**62:
        raise InputError("offset must be a whole number, from 0.")
    page, total = list[Listed](), 0
    if collection := find_collection(model):
        with collection.database.reading() as stored:
            total = stored.state.documents
            after, prefix = whole_characters(after), whole_characters(prefix)
            page = stored.listed(after, prefix, min(limit, total) + 1, offset)
    return DocumentList(
        model=model.label,
        documents=[ListedDocument(**one._asdict()) for one in page[:limit]],
        total=total,
        next=page[limit - 1].id if len(page) > limit else None,
    )


def delete_document(model: LoadedModel, id: str) -> DeletedDocument:
    """It is gone from every version's answers when this returns."""
    id, collection = whole_characters(str(id)), find_collection(model)
    if not (collection and any(collection.delete([id]))):
        raise _unknown(model, id)
    return DeletedDocument(model=model.label, id=id)


class _Allowance:
    """Counted while a file is read, since a small compressed one may hold any amount of text."""

    def __init__(self, most_in_one: int | None, most_in_all: int | None) -> None:
        self._limits, self._in_one, self._in_all = (most_in_one, most_in_all), 0, 0

    def spend(self, characters: int, *, ends_document: bool) -> None:
        self._in_one, self._in_all = self._in_one + characters, self._in_all + characters
        for spent, most, what, setting in [
            (self._in_one, self._limits[0], "A document has", "TEXT"),
            (self._in_all, self._limits[1], "The documents have", "BODY"),
        ]:
            if most and spent > most:
                raise LimitExceeded(
                    f"{what} more than {most:,} characters. Send less, use `wordkin sync`, "
                    f"or raise WORDKIN_MAX_{setting}."
                )
        if ends_document:
            self._in_one, self._in_all = 0, self._in_all + 100  # as its JSON would have taken


def _validated(given: NewDocument | Mapping[str, Any] | Path) -> NewDocument:
    if isinstance(given, Path):
        return NewDocument(name=given.name, content=given.read_bytes())
    try:
        return NewDocument.model_validate(given)
    except ValidationError as error:
        raise InputError(f"A document is wrong: {describe(error)}.") from None


def _read(
    model: LoadedModel, new: NewDocument, allowance: _Allowance
) -> Iterator[tuple[str, Document]]:
    if new.text is not None:
        allowance.spend(len(new.text), ends_document=True)
        yield check_id(new.id or ""), plain_document(new.text, new.title, new.metadata)
        return
    for id, document in _read_file(model, new, allowance):
        metadata = document.metadata | (new.metadata or {})
        yield check_id(id), document._replace(title=new.title or document.title, metadata=metadata)


def _read_file(
    model: LoadedModel, new: NewDocument, allowance: _Allowance
) -> Iterator[tuple[str, Document]]:
    """A file is one document, unless it holds records or is an archive of files."""
    name, content = new.name or "", new.content or b""
    if isinstance(content, str):
        try:
            content = base64.b64decode("".join(content.split()), validate=True)
        except ValueError:
            raise InputError(f"The content of {name!r} is not base64.") from None
    options = new.model_dump(include=_FILE_OPTIONS) | {"document": "record", "format": "auto"}
    reading, parts = changed_reading(folder_reading(model.manifest), options), list[Part]()
    sources = [Source(name, new.id or name, content=content)]
    if is_archive(name):
        members = find_in_upload(name, content, folder_suffixes(reading)).sources
        folder = f"{new.id.rstrip('/')}/" if new.id else ""
        sources = [member._replace(name=folder + member.name) for member in members]
    for part in (part for source in sources for part in read_parts(source, reading)):
        text = part.content if isinstance(part.content, str) else part.content.text
        allowance.spend(len(text), ends_document=part.id is not None)
        parts.append(part)
        if part.id is not None:
            yield part.id, joined(parts)
            parts = []


def _unknown(model: LoadedModel, id: str) -> UnknownDocument:
    return UnknownDocument(
        f"{model.stored.name} has no document {id!r:.200}. GET /documents lists those it has."
    )
