"""What a search for documents is asked, and what it answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import BaseModel, Field
from rapidfuzz import process
from rapidfuzz.distance import OSA

from wordkin.errors import LimitExceeded, UnknownDocument
from wordkin.query.core.arguments import check_number, check_whole
from wordkin.query.core.loaded_model import Answer, LoadedModel, unless_none
from wordkin.query.ranking.scoring import Shares
from wordkin.query.vectors.geometry import SpaceName
from wordkin.query.vectors.selection import Reason
from wordkin.search.excerpts import MatchedWord, Span

MAX_OFFSET = 10_000


@dataclass(frozen=True)
class Page:
    """The part of a ranking that is asked for."""

    k: int
    offset: int
    min_score: float | None

    def __post_init__(self) -> None:
        check_whole("k", self.k)
        check_whole("offset", self.offset, 0)
        check_number("min_score", self.min_score)
        if self.offset > MAX_OFFSET:
            raise LimitExceeded(
                f"offset may be {MAX_OFFSET:,} at most. Narrow the search with a filter, or list "
                "every document with GET /documents."
            )


class Excerpt(Span):
    headings: list[str] = Field(description="Those above it, outermost first.")
    anchor: str | None = Field(description="The fragment of a link to it.")
    matched: list[MatchedWord] = Field(
        description="In order; none if only its title or meaning did."
    )


class Hit(BaseModel):
    id: str
    score: float = Field(description="From 0 to 1 for kept documents, and otherwise a cosine.")
    shares: Annotated[Shares | None, unless_none("For a kept document.")] = None
    title: Annotated[str | None, unless_none("A kept document's, if it has one.")] = None
    metadata: Annotated[dict[str, Any] | None, unless_none("A kept document's.")] = None
    passage: Annotated[Excerpt | None, unless_none("A kept document's best sentences.")] = None


class _Hits(Answer):
    space: SpaceName = Field(description="dense after an SVD, and otherwise sparse.")
    documents: list[Hit]
    reason: Reason = None


class DocumentSearch(_Hits):
    words: list[str] = Field(description="The query's words that the documents have, in any form.")
    unknown_words: list[str]


class SimilarDocuments(_Hits):
    id: str


def unknown_document(model: LoadedModel, id: str, ids: Sequence[str]) -> UnknownDocument:
    near = process.extract(id, ids, scorer=OSA.distance, score_cutoff=2, limit=3)
    examples = ", ".join(map(repr, [name for name, _, _ in near] or ids[:3]))
    hint = f" Its ids include {examples}." if examples else ""
    return UnknownDocument(f"{model.label} has no document {id!r}.{hint}")
