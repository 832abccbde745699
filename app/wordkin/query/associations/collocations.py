"""The corpus's stickiest pairs of adjacent words."""

from collections import OrderedDict
from typing import NamedTuple

import numpy as np
from pydantic import BaseModel, Field

from wordkin.arrays import Array, spans, top
from wordkin.formulas.association import Association
from wordkin.query.associations.collocates import (
    ENOUGH,
    USUAL_MIN_COUNT,
    affordable_minimum,
    strongest,
)
from wordkin.query.core.arguments import check_choice, check_whole
from wordkin.query.core.cache import per_model
from wordkin.query.core.loaded_model import Answer, LoadedModel
from wordkin.query.core.scopes import counts_in, token_total, word_counts

_TOKENS_PER_OCCURRENCE = 1_000_000  # of a pair, by default: below that, rare names crowd the list
_CELLS_AT_ONCE = 1 << 20
_REMEMBERED_PAIRS = 1000
_REMEMBERED_LISTS = 32


class Collocation(BaseModel):
    first: str
    second: str
    score: float
    count: int
    first_count: int
    second_count: int


class Collocations(Answer):
    association: Association
    min_count: int = Field(description="As asked, or as chosen for this corpus.")
    total: int = Field(description="Tokens in the corpus.")
    collocations: list[Collocation]


class _Pairs(NamedTuple):
    firsts: Array
    seconds: Array
    counts: Array
    scores: Array


def collocations(
    model: LoadedModel,
    k: int = 10,
    *,
    association: Association = "logdice",
    min_count: int | None = None,
) -> Collocations:
    """Scored as `pmi(..., scope="adjacent")` counts them."""
    check_whole("k", k)
    check_whole("min_count", min_count, 0)
    check_choice("association", association, Association)
    if min_count is None:
        min_count = _default_minimum(model)
    key, lists = (association, min_count, max(k, _REMEMBERED_PAIRS)), _lists(model)
    lists[key] = pairs = lists.pop(key, None) or _stickiest(model, *key)
    if len(lists) > _REMEMBERED_LISTS:
        lists.popitem(last=False)
    entries, occurrences = model.entries, word_counts(model)
    listed = [
        Collocation(
            first=entries[first],
            second=entries[second],
            score=score,
            count=count,
            first_count=occurrences.item(first),
            second_count=occurrences.item(second),
        )
        for first, second, count, score in zip(*(a[:k].tolist() for a in pairs), strict=True)
    ]
    return Collocations(
        model=model.label,
        association=association,
        min_count=min_count,
        total=token_total(model),
        collocations=listed,
    )


@per_model
def _lists(model: LoadedModel) -> OrderedDict[tuple[Association, int, int], _Pairs]:
    return OrderedDict()


@per_model
def _default_minimum(model: LoadedModel) -> int:
    usual = max(USUAL_MIN_COUNT, token_total(model) // _TOKENS_PER_OCCURRENCE)
    table = counts_in(model, "adjacent")
    if len(table.big) >= ENOUGH:
        return affordable_minimum(table.big, usual)
    return affordable_minimum(table.values(slice(0, len(table.indices))), usual)


def _stickiest(model: LoadedModel, association: Association, min_count: int, k: int) -> _Pairs:
    table, occurrences = counts_in(model, "adjacent"), word_counts(model)
    found = []
    for span in spans(max(len(table.indices), 1), _CELLS_AT_ONCE):
        counts = table.values(span)
        places = np.flatnonzero(counts >= min_count)
        cells, counts = places + span.start, counts[places]
        firsts, seconds = np.searchsorted(table.indptr, cells, "right") - 1, table.indices[cells]
        of_words = ~model.is_term[firsts]
        firsts, seconds, counts = firsts[of_words], seconds[of_words], counts[of_words]
        margins = (occurrences[firsts], occurrences[seconds], token_total(model))
        best, scores = strongest(association, counts, *margins, k=k)
        found.append(_Pairs(firsts[best], seconds[best], counts[best], scores))
    pairs = _Pairs(*map(np.concatenate, zip(*found, strict=True)))
    best = top(pairs.scores, k)
    return _Pairs(*(field[best] for field in pairs))
