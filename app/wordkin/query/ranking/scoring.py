"""The one score of search and `/rank`: figures of a query and a passage, and their weights.

A passage's figures depend on no other passage, so scores can be merged and given a threshold.
"""

from typing import Annotated

import numpy as np
from pydantic import BaseModel, Field

from wordkin.arrays import Array
from wordkin.query.core.loaded_model import LoadedModel, unless_none
from wordkin.query.ranking.cosines import topic_cosines, vector_cosines
from wordkin.query.ranking.matches import Matches, Tokens, find_matches
from wordkin.query.ranking.terms import Query
from wordkin.query.ranking.word_figures import word_figures
from wordkin.readers.passages import title_keys
from wordkin.text.analysis import analyzer_of, hashed

Figures = dict[str, Array]  # each from 0 to 1, with an entry for each passage or text

# Set on Cranfield, the Python FAQ, the PostgreSQL manual's index and TrecQA's training file.
# Each figure has its part of the answer's `shares`, and its weight in their mean.
_COUNTED = {
    "frequency": ("words", 1),
    "proximity": ("words", 0.5),
    "phrase": ("words", 0.3),
    "lead": ("words", 0.5),
    "topic": ("topic", 2.75),
    "meaning": ("word_vectors", 0.6),
}
# Each takes this share of the score from all that came before it.
_MIXED_IN = {"encoder": 0.47, "reranker": 0.25}
_TITLE_LIFTS = 0.95, 0.5  # of the way to 1: the title is the query, or is so after its number
_HEADING_LIFT = 0.2
_SUPPORT_BONUS = 0.5


class Shares(BaseModel):
    """What each kind of evidence gave. They add up to the score."""

    words: float = Field(description="The query's words, with their forms and synonyms.")
    topic: Annotated[float | None, unless_none("The collection's LSA topics.")] = None
    word_vectors: Annotated[float | None, unless_none("The mean word vectors.")] = None
    encoder: Annotated[float | None, unless_none("The sentence encoder.")] = None
    reranker: Annotated[float | None, unless_none("The cross-encoder.")] = None
    title: Annotated[float | None, unless_none("The title is the query.")] = None
    support: Annotated[float | None, unless_none("The other passages' consensus.")] = None


def passage_figures(model: LoadedModel, query: Query, tokens: Tokens) -> tuple[Matches, Figures]:
    """Those that need no encoder."""
    found = find_matches(query.terms, tokens)
    figures = word_figures(np.array([term.weight for term in query.terms]), found, tokens)
    if model.stored.topics is not None:
        figures["topic"] = topic_cosines(model.stored.topics, query.terms, tokens)
    if model.stored.vectors is not None:
        figures["meaning"] = vector_cosines(model, query.terms, tokens)
    keys, title = tokens.rows["key"], np.zeros(len(tokens.lengths))
    for key, lift in zip(
        title_keys(analyzer_of(model.language), query.text), _TITLE_LIFTS, strict=True
    ):
        title[tokens.passage[keys == hashed(key)]] = lift
    return found, figures | ({"title": title} if query.terms and title.any() else {})


def of_texts(figures: Figures, texts: Array, count: int) -> Figures:
    """A text takes each figure from its passage that does best in it, and pays for no other.

    `texts` has each passage's text, as a number below `count`.
    """
    best = {name: np.zeros(count) for name in figures}
    for name, values in figures.items():
        np.maximum.at(best[name], texts, values)
    return best


def best_of_each(texts: Array, scores: Array) -> Array:
    """The place of each text's best passage. `texts` has every number up to its highest."""
    sizes = np.bincount(texts)
    return np.asarray(np.lexsort((-scores, texts))[np.cumsum(sizes) - sizes])


def shares_of(figures: Figures) -> Figures:
    """By the names of `Shares`."""
    counted = {name: entry for name, entry in _COUNTED.items() if name in figures}
    total, shares = sum(weight for _, weight in counted.values()), Figures()
    for name, (part, weight) in counted.items():
        shares[part] = shares.get(part, 0) + figures[name] * (weight / total)
    shares["words"] += (1 - sum(shares.values())) * figures["heading"] * _HEADING_LIFT
    for name, weight in _MIXED_IN.items():
        if name in figures:
            shares = {part: share * (1 - weight) for part, share in shares.items()}
            shares[name] = figures[name] * weight
    if "title" in figures:
        shares["title"] = (1 - sum(shares.values())) * figures["title"]
    if "support" in figures:
        missing = np.maximum(1 - sum(shares.values()), 0)
        shares["support"] = missing - missing ** (1 + _SUPPORT_BONUS * figures["support"])
    return shares


def score_of(figures: Figures) -> Array:
    """From 0 to 1."""
    return np.asarray(sum(shares_of(figures).values())).round(6)


def shares_at(shares: Figures, place: int) -> dict[str, float]:
    """The fields of `Shares`, with a title's only where it gave something."""
    return {name: share for name, share in shown(shares, place).items() if share or name != "title"}


def shown(figures: Figures, place: int) -> dict[str, float]:
    return {name: round(values.item(place), 6) for name, values in figures.items()}
