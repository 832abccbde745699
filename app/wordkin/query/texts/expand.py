"""Related terms for each word of a query, chosen to suit the whole query."""

import numpy as np
from pydantic import BaseModel, Field

from wordkin.arrays import Array, spans, top, unit
from wordkin.query.core.arguments import check_number, check_whole
from wordkin.query.core.lexicon import Answer, Lexicon
from wordkin.query.matching.calibration import calibration
from wordkin.query.matching.terms import QueryTerm, read_query
from wordkin.query.matching.text import Reader
from wordkin.query.texts.synonyms import frequent_enough, searchable

_LEAST_FIT = 0.05  # a word that the rest of the query says nothing about is still expanded
_TERMS_AT_ONCE = 8


class RelatedTerm(BaseModel):
    word: str
    weight: float = Field(description="From 0 to 1, where 1 is the query's own word.")
    similarity: float = Field(description="Its cosine with the query's word.")
    fit: float | None = Field(description="Its cosine with the rest of the query, if there is any.")
    count: int | None = Field(description="Its occurrences in the corpus.")


class ExpandedTerm(QueryTerm):
    known: bool = Field(description="Whether the model has this word.")
    related: list[RelatedTerm] = Field(description="Best first.")


class Expansion(Answer):
    terms: list[ExpandedTerm] = Field(description="The query's different words, in order.")


def expand(
    lexicon: Lexicon,
    query: str,
    *,
    k: int = 10,
    min_score: float | None = None,
    min_count: int | None = None,
    digits: bool = False,
) -> Expansion:
    """Up to `k` terms for each word. Function words get none, nor do tokens with digits.

    `min_score` is the least cosine with the query's word, and `digits` treats tokens with digits
    as words.
    """
    check_whole("k", k)
    check_number("min_score", min_score, -1, 1)
    space, reader = lexicon.dense, Reader(lexicon)
    _, _, terms, words, weights = read_query(reader, query)
    allowed = frequent_enough(lexicon, np.arange(reader.known), min_count) & (space.lengths > 0)
    allowed[words.ids[words.known]] = False
    usable = words.substitutable(digits)

    vectors, places = space.unit[words.ids[usable]], np.flatnonzero(usable)
    rests = unit((1 - np.eye(len(places))) * weights[usable] @ vectors).astype(np.float32)
    related: dict[int, list[RelatedTerm]] = {}
    for span in spans(len(places), _TERMS_AT_ONCE):
        cosines = (np.concatenate([vectors[span], rests[span]]) @ space.unit.T).clip(-1, 1)
        for place, similarity, fit in zip(places[span], *np.split(cosines, 2), strict=True):
            eligible = allowed if min_score is None else allowed & (similarity >= min_score)
            context = fit if len(places) > 1 else None
            related[place] = _best(lexicon, similarity, context, eligible, k, digits)

    return Expansion(
        model=lexicon.label,
        terms=[
            ExpandedTerm(
                **dict(term),
                known=term.word in lexicon.ids,
                related=related.get(place, []),
            )
            for place, term in enumerate(terms)
        ],
    )


def _best(
    lexicon: Lexicon, similarity: Array, fit: Array | None, eligible: Array, k: int, digits: bool
) -> list[RelatedTerm]:
    scale = calibration(lexicon)
    candidates = np.flatnonzero(eligible & (similarity > scale.chance))
    weights = (similarity[candidates] - scale.chance) / max(1 - scale.chance, 1e-6)
    if fit is not None:
        # A product, so that a close word of another sense gives way to one that suits both.
        suits = (fit[candidates] / max(scale.close, 1e-3)).clip(0, 1)
        weights = weights * (_LEAST_FIT + (1 - _LEAST_FIT) * suits)
    found: list[RelatedTerm] = []
    for place in top(weights, len(weights)):
        word = candidates[place]
        if searchable(lexicon.entries[word], lexicon.language, digits=digits):
            found.append(
                RelatedTerm(
                    word=lexicon.entries[word],
                    weight=round(float(weights[place]) ** 0.5, 6),
                    similarity=round(float(similarity[word]), 6),
                    fit=None if fit is None else round(float(fit[word]), 6),
                    count=lexicon.count_of(word),
                )
            )
            if len(found) == k:
                break
    return found
