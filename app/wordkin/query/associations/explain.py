"""The contexts that make two words alike, those that set them apart, and their relation."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np
from pydantic import BaseModel, Field

from wordkin.arrays import Array, top, unit
from wordkin.errors import Unanswerable
from wordkin.formulas.metrics import Measure
from wordkin.query.associations.collocates import ENOUGH, USUAL_MIN_COUNT, affordable_minimum
from wordkin.query.associations.prior_share import PriorShare, prior_share
from wordkin.query.associations.relation_evidence import RelationEvidence, explained_relation
from wordkin.query.core import rounding
from wordkin.query.core.arguments import check_choice, check_whole
from wordkin.query.core.cache import per_model
from wordkin.query.core.loaded_model import Answer, LoadedModel, unless_none
from wordkin.query.core.relations import Confidence, WhichRelation
from wordkin.query.core.scopes import counts_in, own_scope, recipe_of
from wordkin.query.vectors.geometry import Point, zero_vector
from wordkin.query.vectors.selection import Note, Reason
from wordkin.query.vectors.sparse import Sparse
from wordkin.recipe import Explained
from wordkin.store.parts import Counts

_LEAD = 2  # a context sets a word apart if it weighs this many times more there


class Evidence(BaseModel):
    context: str
    score: float = Field(
        description="If shared, its part of the cosine. Otherwise its lead in the unit vectors."
    )
    weight_a: float
    weight_b: float
    count_a: int | None = Field(description="Null unless the model keeps the counts it weighed.")
    count_b: int | None


class Explanation(Answer):
    a: str
    b: str
    score: float | None = Field(description="The cosine in the sparse space.")
    shared_contexts: int = Field(description="How many contexts the words share in all.")
    shared: list[Evidence]
    distinct_a: list[Evidence] = Field(description="Contexts that weigh over twice as much for a.")
    distinct_b: list[Evidence]
    relation: WhichRelation = None
    confidence: Confidence = None
    evidence: Annotated[RelationEvidence | None, unless_none("For the relation.")] = None
    prior: Annotated[PriorShare | None, unless_none("If the model was built with one.")] = None
    note: Note = None
    reason: Reason = None


def explain(
    model: LoadedModel,
    a: str,
    b: str,
    k: int = 10,
    *,
    min_count: int | None = None,
    contexts: Explained | None = None,
) -> Explanation:
    """Up to k contexts of each kind, from the sparse space."""
    check_whole("k", k)
    check_whole("min_count", min_count, 0)
    check_choice("contexts", contexts, Explained)
    sparse = Sparse(model, Measure("cosine"))
    points = sparse.locate(a), sparse.locate(b)
    content_only = (contexts or recipe_of(model).explain) == "content"
    cells = _Cells(sparse, points, k, min_count, content_only)
    first, second = unit(cells.weights)
    reason, shared = zero_vector(*points), (first > 0) & (second > 0)
    return Explanation(
        model=model.label,
        a=points[0].word,
        b=points[1].word,
        score=None if reason else rounding.cosines(np.array([first @ second])).item(),
        shared_contexts=int(shared.sum()),
        shared=cells.best(first * second, shared, [0, 1]),
        distinct_a=cells.best(first - second, (first > 0) & (first > _LEAD * second), [0]),
        distinct_b=cells.best(second - first, (second > 0) & (second > _LEAD * first), [1]),
        **explained_relation(model, points[0].id, points[1].id),
        prior=prior_share(model, points[0].id, points[1].id),
        note=sparse.note,
        reason=reason,
    )


class _Cells:
    """The contexts that either word has, with a row of weights and of counts for each word."""

    def __init__(
        self,
        sparse: Sparse,
        points: Sequence[Point],
        k: int,
        min_count: int | None,
        content_only: bool,
    ) -> None:
        model, self._k, self._min_count = sparse.model, k, min_count
        weights = np.array([sparse.spread(point) for point in points])
        self._names, self._columns = sparse.part.contexts, np.flatnonzero(weights.any(axis=0))
        self.weights, self._counts = weights[:, self._columns], None
        if (table := _counts_behind(model)) is not None:
            self._counts = np.array([_spread_counts(table, p.id)[self._columns] for p in points])
        elif min_count is not None:
            raise Unanswerable(
                f"{model.label} does not keep the counts that it weighed, so leave min_count out."
            )
        self._telling = np.ones(len(self._columns), bool)
        if content_only:
            self._telling = _is_telling(model, points, self._columns)

    def best(self, scores: Array, eligible: Array, whose: list[int]) -> list[Evidence]:
        places, counts = np.flatnonzero(eligible & self._telling), self._counts
        if counts is not None:
            # Association weights favour contexts seen once or twice, which explain little.
            support = counts[whose][:, places].min(axis=0)
            usual = affordable_minimum(support, USUAL_MIN_COUNT, max(self._k, ENOUGH))
            places = places[support >= (usual if self._min_count is None else self._min_count)]
        places = places[top(scores[places], self._k)]
        in_a, in_b = map(rounding.lossless, self.weights[:, places])
        shown = zip(places, rounding.significant(scores[places]), in_a, in_b, strict=True)
        return [
            Evidence(
                context=self._names[self._columns[place]],
                score=score,
                weight_a=weight_a,
                weight_b=weight_b,
                count_a=None if counts is None else counts.item(0, place),
                count_b=None if counts is None else counts.item(1, place),
            )
            for place, score, weight_a, weight_b in shown
        ]


def _is_telling(model: LoadedModel, points: Sequence[Point], columns: Array) -> Array:
    """Which contexts are no function word, no bare number, and no form of the two words."""
    words, is_content = _context_words(model)
    stored = model.stored.forms
    own = [form for p in points for form in (stored.members(p.id) if stored else [p.id])]
    return np.asarray(is_content[columns] & ~np.isin(words[columns], own))


@per_model
def _context_words(model: LoadedModel) -> tuple[Array, Array]:
    """Each context's word, as in `obj/tea`, or -1; and whether it is a content word."""
    names = Sparse(model, Measure("cosine")).part.contexts
    if own_scope(model) == "document":
        return np.full(len(names), -1), np.ones(len(names), bool)
    words, is_function_word = (
        [name.rpartition("/")[2] for name in names],
        model.language.is_function_word,
    )
    is_content = [not is_function_word(word) and not word.isdigit() for word in words]
    return np.array([model.ids.get(word, -1) for word in words]), np.array(is_content)


def _counts_behind(model: LoadedModel) -> Counts | None:
    """The raw counts, if the sparse space weighs exactly those."""
    recipe, scope = recipe_of(model), own_scope(model)
    view = recipe.views[0]
    if len(recipe.views) == 1 and scope in ("window", "sentence"):
        resized = scope == "window" and view.window != recipe.pmi_window
        if view.is_shaped or resized or view.open_class:
            return None
    return counts_in(model, scope)


def _spread_counts(table: Counts, word: int) -> Array:
    columns, counts = table.row(word)
    row = np.zeros(len(table.column_sums), np.int64)
    row[columns] = counts
    return row
