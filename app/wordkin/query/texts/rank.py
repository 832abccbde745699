"""Ordering passages by how well they answer a query."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from pydantic import BaseModel, Field

from wordkin.arrays import Array, top
from wordkin.query.core.arguments import check_whole
from wordkin.query.core.lexicon import Answer, Lexicon
from wordkin.query.matching.terms import QueryTerm, read_query
from wordkin.query.matching.text import Occurrence, PassageLike, Reader, all_named, check_length
from wordkin.query.matching.traits import Traits, traits
from wordkin.query.matching.word_match import VARIANT, Match, kind_of, match_table
from wordkin.text.words.tokenizer import Token

MAX_CHARACTERS = 2_000_000  # of all passages together

_WINDOW = 8  # words; a power of two
_HALF_LEAD = 60  # a match this many words into a passage counts half towards its lead
_SUPPORT_BONUS = 0.5
_HALF_SUPPORT = 0.05
_QUORUM = 5  # good passages, below which agreement is chance; it counts fully from twice that
_NAME = 2  # what answers a question is often a name
_FEW_WORDS = 3  # keeps one shared word from making two short passages agree entirely


class Link(Match):
    query: Occurrence
    passage: Occurrence


class RankedPassage(BaseModel):
    index: int = Field(description="The passage's place in the request, from 0.")
    id: str | int | None
    score: float = Field(description="From 0 to 1, made of the next four figures.")
    coverage: float = Field(description="The share of the query's weight that is matched.")
    proximity: float = Field(description="The coverage of the best run of eight words.")
    lead: float = Field(description="The coverage, with later words counting less.")
    support: float = Field(description="How far good passages agree with what this one adds.")
    aligned: list[Link] = Field(description="Each query word's best match, where it has one.")


class Ranking(Answer):
    terms: list[QueryTerm] = Field(description="The query's different words.")
    results: list[RankedPassage] = Field(description="Best first; equals keep their order.")


def rank(
    lexicon: Lexicon,
    query: str,
    passages: Iterable[PassageLike],
    *,
    k: int | None = None,
    consensus: bool = True,
    digits: bool = False,
) -> Ranking:
    """The best `k` passages, or all. Without `consensus`, no passage affects another's score."""
    check_whole("k", k)
    sent = all_named(passages, "passages")
    check_length([passage.text for passage in sent], MAX_CHARACTERS, "The passages together")
    reader = Reader(lexicon)
    terms, asking, weights = read_query(reader, query)
    laid_out = _lay_out(reader, [passage.text for passage in sent])

    table = match_table(lexicon, asking, laid_out.words, digits=digits)
    asked = table.max(axis=0, initial=0) >= VARIANT
    # Or "tall" would find a match in every passage that mentions the query's "tower".
    table[(table < VARIANT) & asked] = 0
    found = _search(laid_out, table, weights)
    fit = (found.coverage + found.proximity + found.lead) / 3
    support = _support(laid_out, asked, fit) if consensus else np.zeros(len(sent))
    bonus = 1 + _SUPPORT_BONUS * support
    scores = (fit * bonus / bonus.max(initial=1)).round(6)

    figures = np.column_stack([scores, found.coverage, found.proximity, found.lead, support])
    names = ("score", "coverage", "proximity", "lead", "support")
    places = [Occurrence(word=term.word, start=term.start, end=term.end) for term in terms]
    results = [
        {"index": index, "id": sent[index].id, "aligned": _links(places, laid_out, found, index)}
        | dict(zip(names, figures[index].round(6).tolist(), strict=True))
        for index in top(scores, k or len(sent)).tolist()
    ]
    return Ranking.model_validate({"model": lexicon.label, "terms": terms, "results": results})


@dataclass(frozen=True)
class _Passages:
    """All passages in one row of slots, each followed by a window's length of blank slots."""

    words: Traits  # of the different words
    tokens: list[Token]
    capitalised: Array  # for each token, as are the next three
    passage: Array
    column: Array  # into `words`
    slot: Array
    starts: Array  # each passage's first slot
    size: int

    def best(self, values: Array) -> Array:
        """Each passage's highest value."""
        return np.maximum.reduceat(values, self.starts)


def _lay_out(reader: Reader, texts: list[str]) -> _Passages:
    read = [reader.lexicon.tokens(text) for text in texts]
    tokens = [token for passage in read for token in passage]
    lengths = np.array([len(passage) for passage in read], np.int64)
    columns: dict[str, int] = {}
    column = np.array([columns.setdefault(token.word, len(columns)) for token in tokens], np.int64)
    words = traits(reader, reader.ids(columns))
    passage = np.repeat(np.arange(len(texts)), lengths)
    slot = np.arange(len(tokens)) + _WINDOW * passage
    starts = np.cumsum(lengths + _WINDOW) - lengths - _WINDOW
    capitals = [text[t.start].isupper() for text, own in zip(texts, read, strict=True) for t in own]
    capitalised = np.array(capitals, bool) & (slot > starts[passage])
    size = len(tokens) + _WINDOW * len(texts)
    return _Passages(words, tokens, capitalised, passage, column, slot, starts, size)


@dataclass(frozen=True)
class _Found:
    matches: Array  # passages by terms
    tokens: Array  # the token that gave each match
    coverage: Array
    proximity: Array
    lead: Array


def _search(passages: _Passages, table: Array, weights: Array) -> _Found:
    """One term at a time, so that memory does not grow with the query's length."""
    shape = (len(passages.starts), len(weights))
    matches, tokens, leads = np.zeros(shape), np.zeros(shape, np.int64), np.zeros(shape)
    along, fading, windows = np.zeros((3, passages.size))
    fading[passages.slot] = 1 / (
        1 + (passages.slot - passages.starts[passages.passage]) / _HALF_LEAD
    )
    for term, weight in enumerate(weights):
        along[passages.slot] = own = table[term, passages.column]
        matches[:, term], leads[:, term] = passages.best(along), passages.best(along * fading)
        hits = np.flatnonzero((own > 0) & (own == matches[passages.passage, term]))
        holders, firsts = np.unique(passages.passage[hits], return_index=True)
        tokens[holders, term] = hits[firsts]
        windows += weight * _window_maxima(along)
    # A window that starts in the blanks after a passage belongs to the next one.
    inside = np.zeros(passages.size)
    inside[passages.slot] = windows[passages.slot]
    return _Found(matches, tokens, matches @ weights, passages.best(inside), leads @ weights)


def _window_maxima(values: Array) -> Array:
    """The highest of each value and the `_WINDOW - 1` that follow it."""
    maxima, width = values.copy(), 1
    while width < _WINDOW:
        maxima[:-width] = np.maximum(maxima[:-width], maxima[width:])
        width *= 2
    return maxima


def _support(passages: _Passages, asked: Array, fit: Array) -> Array:
    """The right answer tends to recur in passages that fit the question, and wrong ones vary."""
    goodness = (fit / (fit.max(initial=0) or 1)) ** 2
    quorum = min(goodness.sum() / _QUORUM - 1, 1)
    if quorum <= 0:
        return np.zeros(len(fit))
    _, once = np.unique(passages.passage * len(asked) + passages.column, return_index=True)
    passage, word = passages.passage[once], passages.column[once]
    added = (passages.words.weights() * ~asked)[word] * np.where(
        passages.capitalised[once], _NAME, 1
    )
    added /= np.sqrt(np.bincount(passage, added**2) + _FEW_WORDS)[passage]
    # The mean cosine with the other passages, weighed by their votes, in time linear in words.
    votes = goodness**2
    voted = added * votes[passage]
    by_others = np.bincount(word, voted)[word] - voted
    agreement = np.bincount(passage, added * by_others, len(fit)) / (votes.sum() - votes + 1)
    support: Array = quorum * agreement / (agreement + _HALF_SUPPORT)
    return support


def _links(terms: list[Occurrence], passages: _Passages, found: _Found, passage: int) -> list[Any]:
    links = []
    matches, tokens = found.matches[passage].tolist(), found.tokens[passage].tolist()
    for term, match, token in zip(terms, matches, tokens, strict=True):
        if match:
            word, start, end = passages.tokens[token]
            place = {"word": word, "start": start, "end": end}
            link = {"kind": kind_of(match), "match": round(match, 6)}
            links.append(link | {"query": term, "passage": place})
    return links
