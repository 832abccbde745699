"""Searching a model that keeps no text, and has its documents as contexts, as LSA does."""

from collections import Counter
from collections.abc import Mapping

import numpy as np

from wordkin.arrays import Array, top, unit
from wordkin.errors import Unanswerable
from wordkin.formulas.weights import Margins, folded_in
from wordkin.query.core import rounding
from wordkin.query.core.loaded_model import LoadedModel
from wordkin.query.core.scopes import counts_in, recipe_of
from wordkin.query.vectors.sparse import as_matrix, weighted_part
from wordkin.search.answers import DocumentSearch, Hit, Page, SimilarDocuments, unknown_document
from wordkin.store.parts import Documents


def search_columns(model: LoadedModel, query: str, page: Page) -> DocumentSearch:
    documents = _columns(model)
    counted = Counter(token.word for token in model.tokens(query))
    general = model.manifest.corpus_words  # a prior's own words are in no document
    known = {word: n for word, n in counted.items() if model.ids.get(word, general) < general}
    cosines = _query_cosines(model, documents, known)
    return DocumentSearch(
        model=model.label,
        space="sparse" if documents.unit is None else "dense",
        documents=_column_hits(documents, cosines, page),
        reason="No word of the query has any weight in this model." if cosines is None else None,
        words=list(known),
        unknown_words=[word for word in counted if word not in known],
    )


def similar_columns(model: LoadedModel, id: str, page: Page) -> SimilarDocuments:
    documents = _columns(model)
    columns = weighted_part(model).context_ids
    column = columns.get(id, columns.get(id.strip()))
    if column is None:
        raise unknown_document(model, id, documents.ids)
    cosines = _document_cosines(model, documents, column)
    weightless = "No word of this document has any weight in this model."
    return SimilarDocuments(
        model=model.label,
        id=documents.ids[column],
        space="sparse" if documents.unit is None else "dense",
        documents=_column_hits(documents, cosines, page),
        reason=weightless if cosines is None else None,
    )


def _columns(model: LoadedModel) -> Documents:
    if model.stored.documents is None:
        raise Unanswerable(
            f"{model.label} has no documents. Build it with --keep-documents, add some with "
            "`wordkin sync` or PUT /documents, or build with --recipe lsa to find ids "
            "without keeping any text."
        )
    return model.stored.documents


def _column_hits(documents: Documents, cosines: Array | None, page: Page) -> list[Hit]:
    if cosines is None:
        return []
    scores = rounding.cosines(cosines)
    eligible = np.flatnonzero(scores >= (-1 if page.min_score is None else page.min_score))
    best = eligible[top(scores[eligible], page.offset + page.k)][page.offset :]
    return [Hit(id=documents.ids[i], score=scores.item(i)) for i in best]


def _query_cosines(
    model: LoadedModel, documents: Documents, known: Mapping[str, int]
) -> Array | None:
    """The words, with their counts, are weighed as one more document would be."""
    ids = np.array([model.ids[word] for word in known], np.int64)
    counts = np.array(list(known.values()), np.float64)
    view, table = recipe_of(model).views[0], counts_in(model, "document")
    margins = Margins(len(table.row_sums), table.column_sums)
    weights = folded_in(counts, table.row_sums[ids].astype(np.float64), margins, view)
    weights = weights * documents.word_weights[ids]
    if documents.basis is None:
        return _sparse_cosines(model, documents, ids, weights)
    return _dense_cosines(documents, weights @ documents.basis[ids])


def _document_cosines(model: LoadedModel, documents: Documents, column: int) -> Array | None:
    """NaN for the document itself."""
    if documents.unit is None:
        weighted = weighted_part(model)
        cells = np.flatnonzero(weighted.indices == column)
        words = np.searchsorted(weighted.indptr, cells, "right") - 1
        cosines = _sparse_cosines(model, documents, words, weighted.data[cells])
    else:
        cosines = _dense_cosines(documents, documents.unit[column])
    if cosines is not None:
        cosines[column] = np.nan
    return cosines


def _dense_cosines(documents: Documents, vector: Array) -> Array | None:
    """NaN for a document with a zero vector, and None for such a query."""
    if documents.unit is None or not vector.any():
        return None
    cosines = documents.unit @ unit(vector).astype(np.float32)
    exactly_zero = np.flatnonzero(cosines == 0)
    cosines[exactly_zero[~documents.unit[exactly_zero].any(axis=1)]] = np.nan
    return np.asarray(cosines)


def _sparse_cosines(
    model: LoadedModel, documents: Documents, words: Array, weights: Array
) -> Array | None:
    if not weights.any():
        return None
    products = unit(weights).astype(np.float32) @ as_matrix(weighted_part(model))[words]
    return np.asarray(products / np.where(documents.lengths > 0, documents.lengths, np.nan))
