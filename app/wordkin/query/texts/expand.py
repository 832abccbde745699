"""Related terms for each word of a query, chosen to suit the whole query."""

from collections.abc import Iterator
from itertools import islice

import numpy as np
from pydantic import BaseModel, Field

from wordkin.arrays import Array, spans, top, unit
from wordkin.query.core.arguments import check_number, check_whole
from wordkin.query.core.forms import chosen_forms
from wordkin.query.core.loaded_model import Answer, LoadedModel
from wordkin.query.core.relations import contrasts
from wordkin.query.matching.calibration import calibration
from wordkin.query.matching.terms import Query, QueryTerm, read_query
from wordkin.query.matching.text import WordIds
from wordkin.query.texts.synonyms import frequent_enough, searchable

_LEAST_FIT = 0.05  # a word that the rest of the query says nothing about is still expanded
_TERMS_AT_ONCE = 8


class RelatedTerm(BaseModel):
    word: str
    weight: float = Field(description="How well it suits, from 0 to 1. As a boost, take a tenth.")
    similarity: float = Field(description="Its cosine with the query's word.")
    fit: float | None = Field(description="Its cosine with the rest of the query, if there is any.")
    count: int | None = Field(description="Its occurrences in the corpus.")


class ExpandedTerm(QueryTerm):
    known: bool = Field(description="Whether the model has this word.")
    related: list[RelatedTerm] = Field(description="Best first.")


class Expansion(Answer):
    terms: list[ExpandedTerm] = Field(description="The query's different words, in order.")


def expand(
    model: LoadedModel,
    query: str,
    *,
    k: int = 10,
    min_score: float | None = None,
    min_count: int | None = None,
    digits: bool = False,
) -> Expansion:
    """Up to `k` terms for each word. No opposites, and none for function words or digits.

    `min_score` is the least cosine with the query's word, and `digits` treats tokens with digits
    as words.
    """
    check_whole("k", k)
    check_number("min_score", min_score, -1, 1)
    space, asked = model.dense, read_query(WordIds(model), query)
    allowed = frequent_enough(model, np.arange(len(space.unit)), min_count) & (space.lengths > 0)
    groups = _groups(model)
    allowed &= ~np.isin(groups, groups[asked.traits.ids[asked.traits.known]])
    related: dict[int, list[RelatedTerm]] = {}
    for place, similarity, fit in _cosines(model, asked, digits):
        eligible = allowed if min_score is None else allowed & (similarity >= min_score)
        opposes = contrasts(model, asked.traits.ids.item(place))
        found = (
            _related_term(model, word, weight, similarity, fit)
            for word, weight in _best_first(model, similarity, fit, eligible, groups)
            if searchable(model.entries[word], model.language, digits=digits) and not opposes(word)
        )
        related[place] = list(islice(found, min(k, len(allowed))))
    terms = [
        ExpandedTerm(**dict(term), known=term.word in model.ids, related=related.get(place, []))
        for place, term in enumerate(asked.terms)
    ]
    return Expansion(model=model.label, terms=terms)


def _groups(model: LoadedModel) -> Array:
    """Where a model's lists are grouped, a word's forms share a number, and are offered once."""
    forms = model.stored.forms
    if forms and chosen_forms(model, None) == "grouped":
        return forms.heads
    return np.arange(len(model.entries))


def _cosines(
    model: LoadedModel, query: Query, digits: bool
) -> Iterator[tuple[int, Array, Array | None]]:
    """Each expandable term's place, and all words' cosines with it and with the other terms."""
    places, words = np.flatnonzero(query.traits.substitutable(digits)), model.dense.unit
    vectors = words[query.traits.ids[places]]
    rests = unit((1 - np.eye(len(places))) * query.weights[places] @ vectors).astype(np.float32)
    for span in spans(len(places), _TERMS_AT_ONCE):
        cosines = (np.concatenate([vectors[span], rests[span]]) @ words.T).clip(-1, 1)
        for place, own, fit in zip(places[span].tolist(), *np.split(cosines, 2), strict=True):
            yield place, own, fit if len(places) > 1 else None


def _best_first(
    model: LoadedModel, similarity: Array, fit: Array | None, eligible: Array, groups: Array
) -> Iterator[tuple[int, float]]:
    scale = calibration(model)
    candidates = np.flatnonzero(eligible & (similarity > scale.chance))
    weights = (similarity[candidates] - scale.chance) / max(1 - scale.chance, 1e-6)
    if fit is not None:
        # A product, so that a close word of another sense gives way to one that suits both.
        suits = (fit[candidates] / max(scale.close, 1e-3)).clip(0, 1)
        weights = weights * (_LEAST_FIT + (1 - _LEAST_FIT) * suits)
    order = top(weights, len(weights))
    _, firsts = np.unique(groups[candidates[order]], return_index=True)
    for place in order[np.sort(firsts)]:
        yield candidates.item(place), weights.item(place) ** 0.5


def _related_term(
    model: LoadedModel, word: int, weight: float, similarity: Array, fit: Array | None
) -> RelatedTerm:
    return RelatedTerm(
        word=model.entries[word],
        weight=round(weight, 6),
        similarity=round(similarity.item(word), 6),
        fit=None if fit is None else round(fit.item(word), 6),
        count=model.count_of(word),
    )
