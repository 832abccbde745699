"""Finding the documents of a model that has them as its contexts, as LSA does."""

from collections import Counter

import numpy as np
from pydantic import BaseModel, Field
from rapidfuzz import process
from rapidfuzz.distance import OSA

from wordkin.arrays import Array, top, unit
from wordkin.errors import Unanswerable, UnknownDocument
from wordkin.formulas import association
from wordkin.query.core import rounding
from wordkin.query.core.arguments import check_number, check_whole
from wordkin.query.core.lexicon import Answer, Lexicon
from wordkin.query.core.scopes import counts_in, recipe_of
from wordkin.query.vectors.geometry import SpaceName
from wordkin.query.vectors.selection import Reason
from wordkin.query.vectors.sparse import as_matrix, weighted_part
from wordkin.store.parts import Documents


class Hit(BaseModel):
    id: str
    score: float = Field(description="A cosine.")


class _Hits(Answer):
    space: SpaceName = Field(description="dense after an SVD, and otherwise sparse.")
    documents: list[Hit]
    reason: Reason = None


class DocumentSearch(_Hits):
    words: list[str] = Field(description="The query's words that the vocabulary has.")
    unknown_words: list[str]


class SimilarDocuments(_Hits):
    id: str


def search_documents(
    lexicon: Lexicon, query: str, k: int = 10, *, min_score: float | None = None
) -> DocumentSearch:
    """The query is weighed as one more document would be, and compared by cosine."""
    check_whole("k", k)
    check_number("min_score", min_score)
    documents = _documents(lexicon)
    counted = Counter(token.word for token in lexicon.tokens(query))
    known = [word for word in counted if word in lexicon.ids]
    ids = np.array([lexicon.ids[word] for word in known], np.int64)
    counts = np.array([counted[word] for word in known], np.float64)
    weights = _weights(lexicon, ids, counts) * documents.word_weights[ids]
    if documents.basis is None:
        cosines = _sparse_cosines(lexicon, documents, ids, weights)
    else:
        cosines = _dense_cosines(documents, weights @ documents.basis[ids])
    return DocumentSearch(
        model=lexicon.label,
        space="sparse" if documents.unit is None else "dense",
        documents=_hits(documents, cosines, k, min_score),
        reason="No word of the query has any weight in this model." if cosines is None else None,
        words=known,
        unknown_words=[word for word in counted if word not in lexicon.ids],
    )


def similar_documents(
    lexicon: Lexicon, id: str, k: int = 10, *, min_score: float | None = None
) -> SimilarDocuments:
    """The documents closest to one of the corpus's own, which is left out."""
    check_whole("k", k)
    check_number("min_score", min_score)
    documents = _documents(lexicon)
    column = _column(lexicon, documents, str(id))
    if documents.unit is None:
        weighted = weighted_part(lexicon)
        cells = np.flatnonzero(weighted.indices == column)
        words = np.searchsorted(weighted.indptr, cells, "right") - 1
        cosines = _sparse_cosines(lexicon, documents, words, weighted.data[cells])
    else:
        cosines = _dense_cosines(documents, documents.unit[column])
    if cosines is not None:
        cosines[column] = np.nan
    return SimilarDocuments(
        model=lexicon.label,
        id=documents.ids[column],
        space="sparse" if documents.unit is None else "dense",
        documents=_hits(documents, cosines, k, min_score),
        reason="No word of this document has any weight in this model."
        if cosines is None
        else None,
    )


def _documents(lexicon: Lexicon) -> Documents:
    if lexicon.model.documents is None:
        raise Unanswerable(f"{lexicon.label} has no documents. Build a model with --recipe lsa.")
    return lexicon.model.documents


def _column(lexicon: Lexicon, documents: Documents, id: str) -> int:
    columns = weighted_part(lexicon).context_ids
    for name in (id, id.strip()):
        if name in columns:
            return columns[name]
    near = process.extract(id, documents.ids, scorer=OSA.distance, score_cutoff=2, limit=3)
    examples = [name for name, _, _ in near] or documents.ids[:3]
    raise UnknownDocument(
        f"{lexicon.label} has no document {id!r}. Its ids include {', '.join(map(repr, examples))}."
    )


def _weights(lexicon: Lexicon, ids: Array, counts: Array) -> Array:
    """The cells of a new column, before each word's own weight, with the corpus's margins."""
    view, table = recipe_of(lexicon).views[0], counts_in(lexicon, "document")
    totals = table.row_sums[ids].astype(np.float64)
    if view.weighting in ("pmi", "ppmi", "log-ratio"):
        k, added = view.add_k, view.add_k * len(table.row_sums)
        share = (counts.sum() + added) ** view.alpha / np.sum(
            np.add(table.column_sums, added, dtype=np.float64) ** view.alpha
        )
        totals += k * len(table.column_sums)
        ratios = association.ratio(counts + k, totals * view.shift, share)
        if view.weighting == "log-ratio":
            return np.asarray(np.log1p(ratios))
        return np.asarray(np.log2(ratios if view.weighting == "pmi" else np.maximum(ratios, 1)))
    if view.weighting == "coals":
        length = min(counts.sum(), table.total)
        r = association.correlation(counts, totals, length, table.total)
        return np.asarray(np.sqrt(np.maximum(r, 0)))
    local = {
        "binary": np.ones(len(ids)),
        "probability": counts / totals,
        "log-entropy": np.log1p(counts),
    }
    return local.get(view.weighting, counts)


def _dense_cosines(documents: Documents, vector: Array) -> Array | None:
    """NaN for a document with a zero vector, and None for such a query."""
    if documents.unit is None or not vector.any():
        return None
    cosines = documents.unit @ unit(vector).astype(np.float32)
    exactly_zero = np.flatnonzero(cosines == 0)
    cosines[exactly_zero[~documents.unit[exactly_zero].any(axis=1)]] = np.nan
    return np.asarray(cosines)


def _sparse_cosines(
    lexicon: Lexicon, documents: Documents, words: Array, weights: Array
) -> Array | None:
    if not weights.any():
        return None
    products = unit(weights).astype(np.float32) @ as_matrix(weighted_part(lexicon))[words]
    return np.asarray(products / np.where(documents.lengths > 0, documents.lengths, np.nan))


def _hits(
    documents: Documents, cosines: Array | None, k: int, min_score: float | None
) -> list[Hit]:
    if cosines is None:
        return []
    scores = rounding.cosines(cosines)
    eligible = np.flatnonzero(scores >= (-1 if min_score is None else min_score))
    best = eligible[top(scores[eligible], k)]
    return [Hit(id=documents.ids[i], score=scores.item(i)) for i in best]
