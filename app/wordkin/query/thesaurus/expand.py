"""Synonyms and related terms for each word and term of a query, chosen to suit the whole query."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
from pydantic import BaseModel, Field

from wordkin.arrays import Array, spans, top, unit
from wordkin.query.core.arguments import check_number, check_whole
from wordkin.query.core.crowding import crowding
from wordkin.query.core.forms import chosen_forms
from wordkin.query.core.loaded_model import Answer, LoadedModel
from wordkin.query.core.relations import (
    Confidence,
    WhichRelation,
    add_relations,
    cells_of,
    contrasts,
    unstored_synonyms,
)
from wordkin.query.matching.calibration import calibration
from wordkin.query.matching.terms import Query, QueryTerm, read_query
from wordkin.query.matching.text import WordIds
from wordkin.query.thesaurus.eligible import frequent_enough, searchable
from wordkin.store.relations import EQUIVALENT, Origin
from wordkin.text.terms import LONGEST_TERM, join_terms

_LEAST_FIT = 0.05  # a word that the rest of the query says nothing about is still expanded
_ONLY_RELATED = 0.5  # the most that such a word weighs beside a synonym, which has at least this
_CHECKED_AT_ONCE = 64


class RelatedTerm(BaseModel):
    word: str
    weight: float = Field(description="How well it suits, from 0 to 1. As a boost, take a tenth.")
    similarity: float | None = Field(
        description="Its cosine with the query's word; null if only the glossary has one of them."
    )
    fit: float | None = Field(description="Its cosine with the rest of the query, if there is any.")
    count: int | None = Field(description="Its occurrences in the corpus.")
    relation: WhichRelation = None
    confidence: Confidence = None


class ExpandedTerm(QueryTerm):
    known: bool = Field(description="Whether the model has this word.")
    related: list[RelatedTerm] = Field(description="Best first.")


class Expansion(Answer):
    terms: list[ExpandedTerm] = Field(
        description="The query's different words in order, and each multi-word term before its own."
    )


def expand(
    model: LoadedModel,
    query: str,
    *,
    k: int = 10,
    min_score: float | None = None,
    min_count: int | None = None,
    digits: bool = False,
) -> Expansion:
    """Up to `k` terms for each, abbreviations and synonyms first. No opposites or siblings.

    `min_score` is the least cosine with the query's word, and `digits` treats tokens with digits
    as words.
    """
    check_whole("k", k)
    check_number("min_score", min_score, -1, 1)
    asked, terms = read_query(WordIds(model), query), []
    expander = _Expander(model, asked, min_score, min_count, digits)
    for term in sorted([*_multiword_terms(model, asked), *asked.terms], key=lambda one: one.start):
        word = model.ids.get(term.word)
        related = list(islice(_from_glossary(model, term.word), k))
        if word is not None:
            related += islice(
                expander.related(term, word), min(k, len(model.entries)) - len(related)
            )
        terms.append(ExpandedTerm(**dict(term), known=word is not None, related=related))
    return Expansion(model=model.label, terms=terms)


def _multiword_terms(model: LoadedModel, query: Query) -> Iterator[QueryTerm]:
    """The model's and the glossary's. Each has its words' weight."""
    weights = {term.word: term.weight for term in query.terms}
    listed = join_terms(query.text, query.tokens, unstored_synonyms(model), LONGEST_TERM)
    for token in (*model.terms_in(query.text), *listed):
        if " " in token.word and token.word not in weights:
            words = {one.word for one in query.tokens if token.start <= one.start < token.end}
            weights[token.word] = weight = round(sum(weights[word] for word in words), 6)
            yield QueryTerm(**token._asdict(), weight=weight, function_word=False)


def _from_glossary(model: LoadedModel, term: str) -> Iterator[RelatedTerm]:
    """Its pairs that have no cosine, as the model lacks a side."""
    for other, relation, confidence in unstored_synonyms(model).get(term, ()):
        count = 0 if (word := model.find(other)) is None else model.count_of(word)
        yield RelatedTerm(
            word=other,
            weight=1,
            similarity=None,
            fit=None,
            count=count,
            relation=relation,
            confidence=confidence,
        )


class _Expander:
    def __init__(
        self,
        model: LoadedModel,
        query: Query,
        min_score: float | None,
        min_count: int | None,
        digits: bool,
    ) -> None:
        self._model, self._min_score, self._digits = model, min_score, digits
        space, forms, ids = model.dense, model.stored.forms, query.traits.ids
        self._groups = np.arange(len(model.entries))
        self._allowed = frequent_enough(model, self._groups, min_count) & (space.lengths > 0)
        if forms and chosen_forms(model, None) == "grouped":  # then a word is offered in one form
            self._groups = forms.heads
        self._allowed &= ~np.isin(self._groups, self._groups[ids[query.traits.known]])
        places = np.flatnonzero(query.traits.substitutable(digits))
        self._content = [query.terms[place].word for place in places]
        self._weighted = query.weights[places, None] * space.unit[ids[places]]
        self._tokens = query.tokens

    def related(self, term: QueryTerm, word: int) -> Iterator[RelatedTerm]:
        model, vectors = self._model, self._model.dense.unit
        if term.function_word:
            return
        own = {token.word for token in self._tokens if term.start <= token.start < term.end}
        rest = self._weighted[[other not in own for other in self._content]]
        similarity = (vectors @ vectors[word]).clip(-1, 1)
        fit = (
            (vectors @ unit(rest.sum(axis=0)).astype(np.float32)).clip(-1, 1) if len(rest) else None
        )
        weights, stated = self._weights(word, similarity, fit)
        weights *= not own.isdisjoint(self._content)
        weights[stated] = 1  # whatever their cosine
        weights *= self._allowed & (self._min_score is None or similarity >= self._min_score)
        for other in self._best_first(word, weights, stated):
            fields: dict[str, Any] = {}
            add_relations(model, word, [other], [fields])
            yield RelatedTerm(
                word=model.entries[other],
                weight=round(weights.item(other) ** 0.5, 6),
                similarity=round(similarity.item(other), 6),
                fit=None if fit is None else round(fit.item(other), 6),
                count=model.count_of(other),
                **fields,
            )

    def _weights(self, word: int, similarity: Array, fit: Array | None) -> tuple[Array, list[int]]:
        """Every word's; and the ids that the text or the glossary says are equivalent."""
        model, scale, stated = self._model, calibration(self._model), []
        weights = ((similarity - scale.chance) / max(1 - scale.chance, 1e-6)).clip(0, 1)
        if table := model.stored.relations:
            weights *= _ONLY_RELATED
            for cell in cells_of(model, word).values():
                if table.kinds[cell] in EQUIVALENT:
                    confidence = table.confidences[cell] / 100
                    weights[table.others[cell]] = np.interp(
                        confidence, [0, 1], [_ONLY_RELATED, 0.99]
                    )
                    if table.origins[cell] != Origin.SCORER:
                        stated.append(table.others.item(cell))
        if fit is not None:
            # A product, so that a close word of another sense gives way to one that suits both.
            weights *= np.interp(fit, [0, max(scale.close, 1e-3)], [_LEAST_FIT, 1])
        return weights, stated

    def _best_first(self, word: int, weights: Array, stated: list[int]) -> Iterator[int]:
        model, candidates = self._model, np.flatnonzero(weights)
        ranked = candidates[top(weights[candidates], len(candidates))]
        ranked = ranked[np.sort(np.unique(self._groups[ranked], return_index=True)[1])]
        opposes = contrasts(model, word)
        for span in spans(len(ranked), _CHECKED_AT_ONCE):
            crowded = crowding(model, ranked[span], [(word, model.entries[word])])
            for other, crowds in zip(ranked[span].tolist(), crowded, strict=True):
                plain = searchable(model.entries[other], model.language, digits=self._digits)
                if other in stated or (plain and not crowds and not opposes(other)):
                    yield other
