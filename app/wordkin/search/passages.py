"""The passages that answer a question, as a language model should be fed them."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
from pydantic import Field
from scipy.special import expit

from wordkin.arrays import Array, top
from wordkin.collection.collection import collection_of
from wordkin.collection.database import Passage
from wordkin.collection.filters import Filter
from wordkin.errors import LimitExceeded
from wordkin.query.core.arguments import check_number, check_whole
from wordkin.query.core.loaded_model import Answer, LoadedModel
from wordkin.query.ranking import scoring
from wordkin.query.ranking.encoding import encoder_of, reranker_figures
from wordkin.query.ranking.matches import Tokens, find_matches
from wordkin.query.vectors.selection import Reason
from wordkin.readers.passages import labelled
from wordkin.search.excerpts import MatchedWord, Span, matched_words, matches_by_passage
from wordkin.search.retrieval import Pool, Retrieval, retrieval_for
from wordkin.search.sizing import Cutter
from wordkin.text.analysis import analyzer_of

SMALLEST, LARGEST = 100, 20_000  # sizes, in characters
MAX_PASSAGES = 100
_DEPTH = 64  # candidates, or twice as many as are asked for
_RERANKED = 12  # of the best; each takes about 30 ms of a core
# The best score at which an answer is as likely as none: a + b ln(passages), as chance comes nearer
# among more. Set on questions to the PostgreSQL manual, the Python FAQ and tests/search/shop.
_EVEN_BY_WORDS, _EVEN_WITH_ENCODER, _STEEPNESS = (0.1, 0.008), (0.1, 0.017), 24


class AnsweringPassage(Span):
    id: str = Field(description="The document's.")
    title: str | None
    headings: list[str] = Field(description="Those above it, outermost first.")
    anchor: str | None = Field(description="The fragment of a link to it.")
    score: float = Field(description="From 0 to 1.")
    shares: scoring.Shares
    metadata: dict[str, Any]
    best_sentence: Span
    matched: list[MatchedWord]


class PassageSearch(Answer):
    passages: list[AnsweringPassage] = Field(description="Best first. No two overlap.")
    confidence: float = Field(
        description="That the documents answer the query, from 0 to 1. Below 0.5, take it as no."
    )
    reason: Reason = None


def search_passages(
    model: LoadedModel,
    query: str,
    k: int = 5,
    *,
    size: int = 2000,
    filter: Filter | None = None,
    min_score: float | None = None,
    encoder: bool = True,
) -> PassageSearch:
    """Each has at most `size` characters, and lies within one section and its subsections."""
    check_whole("k", k)
    check_whole("size", size, SMALLEST)
    check_number("min_score", min_score)
    if k > MAX_PASSAGES or size > LARGEST:
        raise LimitExceeded(f"Ask for at most {MAX_PASSAGES} passages of {LARGEST:,} characters.")
    with collection_of(model).snapshot() as snapshot:
        retrieval, note = retrieval_for(model, snapshot, query, filter, encoder_of(model, encoder))
        pool = retrieval.pool(max(_DEPTH, 2 * k))
        figures = _reranked(retrieval, pool)
        passages = list(islice(_passages(retrieval, pool, figures, size, min_score or 0), k))
        confidence = _confidence(figures, snapshot.passage_count)
    return PassageSearch(
        model=model.label,
        passages=passages,
        confidence=confidence,
        reason=note if len(pool.passages) else "No passage meets the query.",
    )


def _confidence(figures: scoring.Figures, passages: int) -> float:
    if not len(scores := scoring.score_of(figures)):
        return 0
    base, growth = _EVEN_WITH_ENCODER if "encoder" in figures else _EVEN_BY_WORDS
    return round(float(expit(_STEEPNESS * (scores.max() - base - growth * np.log(passages)))), 4)


def _reranked(retrieval: Retrieval, pool: Pool) -> scoring.Figures:
    """The passages that the cross-encoder does not read get 0 from it, and stay behind."""
    if not (retrieval.encoder and (reranker := retrieval.model.reranker)):
        return pool.figures
    best, judged = top(scoring.score_of(pool.figures), _RERANKED), np.zeros(len(pool.passages))
    passages = retrieval.snapshot.passages(pool.passages[best])
    texts = [labelled(one.title, one.headings, one.text) for one in passages]
    judged[best] = reranker_figures(reranker, retrieval.query.text, texts)
    return pool.figures | {"reranker": judged}


def _passages(
    retrieval: Retrieval, pool: Pool, figures: scoring.Figures, size: int, least: float
) -> Iterator[AnsweringPassage]:
    shares, scores = scoring.shares_of(figures), scoring.score_of(figures)
    cutter = Cutter(retrieval, size)
    for place in _best_first(scores, least):
        (passage,) = retrieval.snapshot.passages([pool.passages[place]])
        if cut := cutter.cut(passage):
            span, best_sentence = cut
            yield AnsweringPassage(
                **dict(span),
                **_source(passage),
                score=scores.item(place),
                shares=scoring.shares_at(shares, place),
                best_sentence=best_sentence,
                matched=_matched(retrieval, span),
            )


def _best_first(scores: Array, least: float) -> list[int]:
    best = top(scores, len(scores))
    return list(best[scores[best] >= least].tolist())


def _source(passage: Passage) -> dict[str, Any]:
    names = "id", "title", "headings", "anchor", "metadata"
    return {name: getattr(passage, name) for name in names}


def _matched(retrieval: Retrieval, span: Span) -> list[MatchedWord]:
    analyzer, query = analyzer_of(retrieval.model.language), retrieval.query
    found = matches_by_passage(find_matches(query.terms, Tokens.of_texts(analyzer, [span.text])))
    return matched_words(analyzer, query, span.text, span.start, found.get(0, []))
