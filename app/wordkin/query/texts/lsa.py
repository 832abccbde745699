"""Cosines with the documents of a model that has them as its contexts, as LSA does."""

from collections.abc import Mapping

import numpy as np

from wordkin.arrays import Array, unit
from wordkin.formulas.weights import Margins, folded_in
from wordkin.query.core.loaded_model import LoadedModel
from wordkin.query.core.scopes import counts_in, recipe_of
from wordkin.query.vectors.sparse import as_matrix, weighted_part
from wordkin.store.parts import Documents


def query_cosines(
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


def document_cosines(model: LoadedModel, documents: Documents, column: int) -> Array | None:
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
