"""Ordering the passages of a request by how well they answer its query."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from pydantic import BaseModel, Field

from wordkin.arrays import Array, top
from wordkin.query.core.arguments import check_whole
from wordkin.query.core.loaded_model import Answer, LoadedModel
from wordkin.query.matching.text import Occurrence, PassageLike, all_named, check_length
from wordkin.query.matching.word_match import Match, kind_of
from wordkin.query.ranking import scoring
from wordkin.query.ranking.encoding import encoder_of
from wordkin.query.ranking.support import support
from wordkin.query.ranking.terms import Query, read_query
from wordkin.query.ranking.texts import ScoredPassages, SentTexts, score_passages
from wordkin.text.analysis import analyzer_of

MAX_CHARACTERS = 2_000_000  # of all passages together


class QueryTerm(Occurrence):
    weight: float = Field(description="The word's share of the query's weight.")
    function_word: bool = Field(description='Whether it says little, as "the" does.')


class Link(Match):
    query: Occurrence
    passage: Occurrence


class RankedPassage(BaseModel):
    index: int = Field(description="The passage's place in the request, from 0.")
    id: str | int | None
    score: float = Field(description="From 0 to 1, made of the figures below.")
    shares: scoring.Shares
    coverage: float = Field(description="The share of the query's weight that is matched.")
    proximity: float = Field(description="The coverage of the best run of 60 characters.")
    phrase: float = Field(description="The share of the query's word pairs that stand together.")
    lead: float = Field(description="The coverage, with later words counting less.")
    frequency: float = Field(description="BM25, as a share of the most that the query can score.")
    meaning: float | None = Field(None, description="The cosine of the mean word vectors.")
    topic: float | None = Field(None, description="The cosine among the kept documents' topics.")
    encoder: float | None = Field(None, description="The encoder's cosine, above chance.")
    reranker: float | None = Field(None, description="The cross-encoder's judgement.")
    support: float = Field(0, description="How far good passages agree with what this one adds.")
    aligned: list[Link] = Field(description="Each query word's best match, if it has one.")


class Ranking(Answer):
    terms: list[QueryTerm] = Field(description="The query's different words, and their parts.")
    results: list[RankedPassage] = Field(description="Best first; equals keep their order.")


def rank(
    model: LoadedModel,
    query: str,
    passages: Iterable[PassageLike],
    *,
    k: int | None = None,
    consensus: bool = False,
    digits: bool = False,
    encoder: bool = True,
) -> Ranking:
    """The best `k` passages, or all. Only with `consensus` does one affect another's score."""
    check_whole("k", k)
    sent = all_named(passages, "passages")
    texts = [passage.text for passage in sent]
    check_length(texts, MAX_CHARACTERS, "The passages together")
    asked = read_query(model, query, SentTexts(model, texts), neighbors=True, digits=digits)
    scored = score_passages(model, asked, texts, encoder_of(model, encoder))
    fit = scoring.score_of(scored.figures)
    figures = scoring.of_texts(scored.figures, scored.owners, len(texts))
    if consensus:
        figures["support"] = _support(model, asked, scored, fit)
    shares, scores = scoring.shares_of(figures), scoring.score_of(figures)
    best = top(scores, k or len(texts))
    links, coverage = _links(model, asked, scored, fit, best)
    results = [
        scoring.shown(figures, index)
        | {"index": index, "id": sent[index].id, "score": scores.item(index)}
        | {"shares": scoring.shown(shares, index), "aligned": links[index]}
        | {"coverage": round(coverage[index], 6)}
        for index in best.tolist()
    ]
    terms = [
        {"word": term.word, "start": term.start, "end": term.end}
        | {"weight": round(term.weight, 6), "function_word": term.function_word}
        for term in sorted(asked.terms + asked.function_words, key=lambda term: term.start)
    ]
    return Ranking.model_validate({"model": model.label, "terms": terms, "results": results})


def _support(model: LoadedModel, query: Query, scored: ScoredPassages, fit: Array) -> Array:
    """A text votes with its best passage and that one's share: among many, some agree by chance."""
    sizes, best = np.bincount(scored.owners), scoring.best_of_each(scored.owners, fit)
    goodness = np.zeros(len(fit))
    goodness[best] = (fit[best] / (fit.max(initial=0) or 1)) ** 2 / sizes
    return np.asarray(support(model, query, scored.texts, scored.tokens, goodness)[best])


def _links(
    model: LoadedModel, query: Query, scored: ScoredPassages, fit: Array, texts: Array
) -> tuple[dict[int, list[dict[str, Any]]], dict[int, float]]:
    """For each of these texts: each term's best match, in the best passage; and the coverage."""
    found = scored.matches.where(np.isin(scored.owners[scored.matches.passage], texts))
    cells = scored.owners[found.passage] * len(query.terms) + found.term
    order = np.lexsort((-fit[found.passage], -found.match, cells))
    found = found.where(order[np.diff(cells[order], prepend=-1) > 0])
    links: dict[int, list[dict[str, Any]]] = {text: [] for text in texts.tolist()}
    coverage, entry = dict.fromkeys(links, 0.0), analyzer_of(model.language).tokenizer.entry
    for number, match, passage, _, start, end in zip(*(own.tolist() for own in found), strict=True):
        term, text, offset = (
            query.terms[number],
            scored.owners.item(passage),
            scored.starts.item(passage),
        )
        word = entry(scored.texts[passage][start:end])
        coverage[text] += term.weight * match
        links[text].append(
            {
                "kind": kind_of(match),
                "match": round(match, 6),
                "query": {"word": term.word, "start": term.start, "end": term.end},
                "passage": {"word": word, "start": offset + start, "end": offset + end},
            }
        )
    return links, coverage
