"""Finding documents: those that a model keeps, or else those that are an LSA model's contexts."""

from collections import Counter
from collections.abc import Sequence
from typing import Annotated, NoReturn

import numpy as np
from pydantic import BaseModel, Field
from rapidfuzz import process
from rapidfuzz.distance import OSA

from wordkin.arrays import Array, top
from wordkin.errors import Unanswerable, UnknownDocument
from wordkin.query.core import rounding
from wordkin.query.core.arguments import check_number, check_whole
from wordkin.query.core.loaded_model import Answer, LoadedModel, unless_none
from wordkin.query.matching.terms import check_query
from wordkin.query.texts import lsa
from wordkin.query.texts.excerpts import Excerpt, best_excerpt, wanted_words
from wordkin.query.texts.search import best_documents, term_weights
from wordkin.query.texts.search_terms import Term, document_terms, query_terms
from wordkin.query.vectors.geometry import SpaceName
from wordkin.query.vectors.selection import Reason
from wordkin.query.vectors.sparse import weighted_part
from wordkin.store.kept_documents import KeptDocuments
from wordkin.store.parts import Documents
from wordkin.store.search_index import SearchIndex

_SUGGEST_AMONG = 20_000  # ids, so that a miss stays cheap


class Hit(BaseModel):
    id: str
    score: float = Field(description="From 0 to 1 for kept documents, and otherwise a cosine.")
    title: Annotated[str | None, unless_none("A kept document's, if it has one.")] = None
    passage: Annotated[Excerpt | None, unless_none("A kept document's best one.")] = None


class _Hits(Answer):
    space: SpaceName = Field(description="dense after an SVD, and otherwise sparse.")
    documents: list[Hit]
    reason: Reason = None


class DocumentSearch(_Hits):
    words: list[str] = Field(description="The query's words that the documents have, in any form.")
    unknown_words: list[str]


class SimilarDocuments(_Hits):
    id: str


def search_documents(
    model: LoadedModel, query: str, k: int = 10, *, min_score: float | None = None
) -> DocumentSearch:
    """Kept documents are found by words, forms and meaning, and an LSA model's by cosine."""
    check_whole("k", k)
    check_number("min_score", min_score)
    kept, index = model.stored.kept_documents, model.stored.search
    if kept is None or index is None:
        return _search_columns(model, query, k, min_score)
    check_query(model, query)
    typed = dict.fromkeys(model.tokenizer.words(query))
    terms = query_terms(model, index, query)
    found = {term.word for term in terms if term.strength == 1}
    found |= set(filter(model.language.is_function_word, typed))
    return DocumentSearch(
        model=model.label,
        space="dense",
        documents=_kept_hits(model, kept, index, terms, k, min_score),
        reason=None if terms else "No document has any word of the query.",
        words=[word for word in typed if word in found],
        unknown_words=[word for word in typed if word not in found],
    )


def similar_documents(
    model: LoadedModel, id: str, k: int = 10, *, min_score: float | None = None
) -> SimilarDocuments:
    """The documents closest to one of the corpus's own, which is left out."""
    check_whole("k", k)
    check_number("min_score", min_score)
    id, kept, index = str(id), model.stored.kept_documents, model.stored.search
    if kept is None or index is None:
        return _similar_columns(model, id, k, min_score)
    number = kept.find(id)
    if number is None and (number := kept.find(id.strip())) is None:
        _refuse(model, id, [kept.id(other) for other in range(min(len(kept), _SUGGEST_AMONG))])
    own = kept[number]
    terms = document_terms(model, index, f"{own.title or ''}\n{own.text}")
    hits = _kept_hits(model, kept, index, terms, k + 1, min_score)
    return SimilarDocuments(
        model=model.label,
        id=own.id,
        space="dense",
        documents=[hit for hit in hits if hit.id != own.id][:k],
        reason=None if terms else "This document shares no word with another.",
    )


def _kept_hits(
    model: LoadedModel,
    kept: KeptDocuments,
    index: SearchIndex,
    terms: list[Term],
    k: int,
    min_score: float | None,
) -> list[Hit]:
    wanted, hits = wanted_words(terms, term_weights(index, terms).tolist()), []
    for number, passage, exact_score in best_documents(model, index, terms, k):
        if (score := round(exact_score, 6)) >= (min_score or 0):
            start, _, first_byte, last_byte = index.passage_spans[passage].tolist()
            shown = best_excerpt(model, kept.excerpt(number, first_byte, last_byte), start, wanted)
            hits.append(
                Hit(id=kept.id(number), score=score, title=kept.title(number), passage=shown)
            )
    return hits


def _search_columns(
    model: LoadedModel, query: str, k: int, min_score: float | None
) -> DocumentSearch:
    documents = _columns(model)
    counted = Counter(token.word for token in model.tokens(query))
    general = model.manifest.corpus_words  # a prior's own words are in no document
    known = {word: n for word, n in counted.items() if model.ids.get(word, general) < general}
    cosines = lsa.query_cosines(model, documents, known)
    return DocumentSearch(
        model=model.label,
        space="sparse" if documents.unit is None else "dense",
        documents=_column_hits(documents, cosines, k, min_score),
        reason="No word of the query has any weight in this model." if cosines is None else None,
        words=list(known),
        unknown_words=[word for word in counted if word not in known],
    )


def _similar_columns(
    model: LoadedModel, id: str, k: int, min_score: float | None
) -> SimilarDocuments:
    documents = _columns(model)
    columns = weighted_part(model).context_ids
    column = columns.get(id, columns.get(id.strip()))
    if column is None:
        _refuse(model, id, documents.ids)
    cosines = lsa.document_cosines(model, documents, column)
    weightless = "No word of this document has any weight in this model."
    return SimilarDocuments(
        model=model.label,
        id=documents.ids[column],
        space="sparse" if documents.unit is None else "dense",
        documents=_column_hits(documents, cosines, k, min_score),
        reason=weightless if cosines is None else None,
    )


def _columns(model: LoadedModel) -> Documents:
    if model.stored.documents is None:
        raise Unanswerable(
            f"{model.label} has no documents. Build it with --keep-documents, "
            "or with --recipe lsa to find ids without keeping any text."
        )
    return model.stored.documents


def _column_hits(
    documents: Documents, cosines: Array | None, k: int, min_score: float | None
) -> list[Hit]:
    if cosines is None:
        return []
    scores = rounding.cosines(cosines)
    eligible = np.flatnonzero(scores >= (-1 if min_score is None else min_score))
    best = eligible[top(scores[eligible], k)]
    return [Hit(id=documents.ids[i], score=scores.item(i)) for i in best]


def _refuse(model: LoadedModel, id: str, ids: Sequence[str]) -> NoReturn:
    near = process.extract(id, ids, scorer=OSA.distance, score_cutoff=2, limit=3)
    examples = [name for name, _, _ in near] or ids[:3]
    raise UnknownDocument(
        f"{model.label} has no document {id!r}. Its ids include {', '.join(map(repr, examples))}."
    )
