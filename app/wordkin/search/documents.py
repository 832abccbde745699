"""The documents that answer a query, or are like another document."""

from collections import Counter
from collections.abc import Iterator
from itertools import count

import numpy as np

from wordkin.arrays import Array, top, unit
from wordkin.collection.collection import collection_of, has_collection
from wordkin.collection.database import Passage
from wordkin.collection.filters import Filter
from wordkin.collection.snapshot import Snapshot
from wordkin.errors import Unanswerable
from wordkin.formulas.retrieval import bm25_idf
from wordkin.query.core.loaded_model import LoadedModel
from wordkin.query.matching.word_match import VARIANT
from wordkin.query.ranking import scoring
from wordkin.query.ranking.encoding import encoder_of
from wordkin.query.ranking.terms import Query, Term
from wordkin.search import lsa
from wordkin.search.answers import (
    DocumentSearch,
    Excerpt,
    Hit,
    Page,
    SimilarDocuments,
    unknown_document,
)
from wordkin.search.excerpts import Found, best_span, matched_words, matches_by_passage, within
from wordkin.search.retrieval import Pool, Retrieval, retrieval_for
from wordkin.text.analysis import FUNCTION_WORD, analyzer_of

# The first 12 places are settled among 64 passages, the first 48 among 256, and so on. So a page
# costs little, and does not depend on which other pages are asked for.
_FIRST_PLACES, _FIRST_DEPTH, _GROWTH = 12, 64, 4
_EXCERPT = 600  # characters
_KEY_WORDS = 30  # that stand for a document
_READ_OF_DOCUMENT = 100_000  # characters
_SUGGEST_AMONG = 20_000  # ids, so that a miss stays cheap


def search_documents(
    model: LoadedModel,
    query: str,
    k: int = 10,
    *,
    offset: int = 0,
    filter: Filter | None = None,
    min_score: float | None = None,
    encoder: bool = True,
) -> DocumentSearch:
    """Kept documents are found by words, forms and meaning, and an LSA model's by cosine."""
    page = Page(k, offset, min_score)
    if not _keeps_text(model, filter):
        return lsa.search_columns(model, query, page)
    with collection_of(model).snapshot() as snapshot:
        retrieval, note = retrieval_for(model, snapshot, query, filter, encoder_of(model, encoder))
        hits = _hits(retrieval, page)
    asked, analyzer = retrieval.query, analyzer_of(model.language)
    unknown = {term.word for term in asked.terms if term.unknown}
    typed = dict.fromkeys(analyzer.tokenizer.words(asked.text))
    if not (hits or offset or min_score):
        has_none = all(term.unknown for term in asked.terms)
        note = f"No document {'has any word of' if has_none else 'meets'} the query."
    return DocumentSearch(
        model=model.label,
        space="dense",
        documents=hits,
        reason=note,
        words=[word for word in typed if word not in unknown],
        unknown_words=[word for word in typed if word in unknown],
    )


def similar_documents(
    model: LoadedModel,
    id: str,
    k: int = 10,
    *,
    offset: int = 0,
    filter: Filter | None = None,
    min_score: float | None = None,
    encoder: bool = True,
) -> SimilarDocuments:
    """The documents closest to one of the collection's own, which is left out."""
    id, page = str(id), Page(k, offset, min_score)
    if not _keeps_text(model, filter):
        return lsa.similar_columns(model, id, page)
    with collection_of(model).snapshot() as snapshot:
        if not (own := snapshot.passages_of(id) or snapshot.passages_of(id.strip())):
            raise unknown_document(model, id, snapshot.ids(limit=_SUGGEST_AMONG))
        query, used, vector = _key_words(model, snapshot, own), encoder_of(model, encoder), None
        if used:
            vector = unit(snapshot.vectors(used, [passage.number for passage in own]).sum(axis=0))
        where, itself = snapshot.where(filter), np.array([own[0].document])
        vector = vector if vector is not None and vector.any() else None
        hits = _hits(Retrieval(model, snapshot, query, used, vector, where, itself), page)
    return SimilarDocuments(
        model=model.label,
        id=own[0].id,
        space="dense",
        documents=hits,
        reason=None if hits or query.terms else "This document shares no word with another.",
    )


def _keeps_text(model: LoadedModel, filter: Filter | None) -> bool:
    if has_collection(model):
        return True
    if filter and model.stored.documents is not None:
        raise Unanswerable(
            f"{model.label} has no metadata to filter by. It needs --keep-documents."
        )
    return False


def _key_words(model: LoadedModel, snapshot: Snapshot, own: list[Passage]) -> Query:
    """The words with the highest tf-idf, of those that other passages have too."""
    texts = [own[0].title or "", *(one.text for one in own if one.start < _READ_OF_DOCUMENT)]
    pieces = [word.whole for word in analyzer_of(model.language).words("\n".join(texts))]
    counts, words = Counter(piece.key for piece in pieces), {p.key: p.word for p in pieces[::-1]}
    keys = [key for key in counts if not key.startswith(FUNCTION_WORD)]
    holding = np.array([snapshot.searcher.doc_freq("terms", key) for key in keys], np.int64)
    idf = bm25_idf(holding.clip(max=snapshot.passage_count), snapshot.passage_count)
    weights = np.log1p([counts[key] for key in keys]) * idf * (holding > 1)
    best = top(weights, min(_KEY_WORDS, int(np.count_nonzero(weights))))
    shares = zip(best.tolist(), (weights[best] / weights[best].sum()).tolist(), strict=True)
    terms = [
        Term(words[keys[place]], 0, 0, {(keys[place],): VARIANT}, weight=share)
        for place, share in shares
    ]
    return Query("", terms, [])


def _hits(retrieval: Retrieval, page: Page) -> list[Hit]:
    hits, settled, ceiling = list[Hit](), np.zeros(0, np.int64), 1.0
    for pool, most in _pools(retrieval):
        documents, owners = np.unique(pool.documents, return_inverse=True)
        figures = scoring.of_texts(pool.figures, owners, len(documents))
        shares, scores = scoring.shares_of(figures), scoring.score_of(figures)
        best = top(scores, len(scores))
        best = best[~np.isin(documents[best], settled)][: most - len(settled)]
        # Now and then a deeper pool has a better document, which must not score above its place.
        scale = np.minimum(ceiling / scores.clip(1e-9), 1)
        shares, scores = (
            {name: own * scale for name, own in shares.items()},
            scores.clip(0, ceiling),
        )
        wanted = best[max(page.offset - len(settled), 0) : page.offset + page.k - len(settled)]
        wanted = wanted[scores[wanted] >= (page.min_score or 0)]
        for place, (passage, excerpt) in zip(
            wanted.tolist(), _excerpts(retrieval, pool, owners, wanted), strict=True
        ):
            hits.append(
                Hit(
                    id=passage.id,
                    score=scores.item(place),
                    shares=scoring.shares_at(shares, place),
                    title=passage.title,
                    metadata=passage.metadata,
                    passage=excerpt,
                )
            )
        settled, ceiling = np.append(settled, documents[best]), scores[best].min(initial=ceiling)
        if len(settled) >= page.offset + page.k or ceiling < (page.min_score or 0):
            break
    return hits


def _pools(retrieval: Retrieval) -> Iterator[tuple[Pool, int]]:
    """Ever deeper ones, each with the number of places that are settled after it."""
    for step in count():
        pool = retrieval.pool(_FIRST_DEPTH * _GROWTH**step)
        yield (
            pool,
            retrieval.snapshot.document_count if pool.is_all else _FIRST_PLACES * _GROWTH**step,
        )
        if pool.is_all:
            return


def _excerpts(
    retrieval: Retrieval, pool: Pool, owners: Array, documents: Array
) -> Iterator[tuple[Passage, Excerpt]]:
    """Of each document's best passage. `owners` has the place of each passage's document."""
    scores = scoring.score_of(pool.figures | {"title": np.zeros(len(owners))})
    places = scoring.best_of_each(owners, scores)[documents]
    found = matches_by_passage(pool.matches.where(np.isin(pool.matches.passage, places)))
    passages = retrieval.snapshot.passages(pool.passages[places])
    for place, passage in zip(places.tolist(), passages, strict=True):
        yield passage, _excerpt(retrieval, passage, found.get(place, []))


def _excerpt(retrieval: Retrieval, passage: Passage, found: list[Found]) -> Excerpt:
    analyzer, query, text = analyzer_of(retrieval.model.language), retrieval.query, passage.text
    start, end = span = best_span(analyzer.language, query, text, found, _EXCERPT)
    return Excerpt(
        text=text[start:end],
        start=passage.start + start,
        end=passage.start + end,
        headings=list(passage.headings),
        anchor=passage.anchor,
        matched=matched_words(analyzer, query, text, passage.start, within(found, span)),
    )
