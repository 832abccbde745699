"""a is to b as c is to what?"""

from collections.abc import Callable
from itertools import islice
from typing import Literal

import numpy as np
from pydantic import BaseModel, Field

from wordkin.arrays import Array, top, unit
from wordkin.formulas.grouping import NO_GROUP, first_of_each
from wordkin.formulas.metrics import cos_add, cos_mul
from wordkin.query.core.arguments import check_choice, check_whole
from wordkin.query.core.forms import chosen_forms
from wordkin.query.core.loaded_model import LoadedModel
from wordkin.query.core.rounding import COSINE_DECIMALS
from wordkin.query.core.scopes import listed_words, recipe_of
from wordkin.query.vectors.dense import Dense
from wordkin.query.vectors.geometry import Geometry, Point, SpaceName, zero_vector
from wordkin.query.vectors.neighbors import OtherForms
from wordkin.query.vectors.points import Infer, inference, locate, words_behind
from wordkin.query.vectors.selection import SpaceAnswer, choose
from wordkin.query.words.first_answer import first_answer
from wordkin.query.words.grouped import groups_of, other_forms
from wordkin.query.words.variants import variant_test
from wordkin.recipe import Forms

Method = Literal["add", "mul"]
_ROOM_FOR_VARIANTS = 100


class Completion(BaseModel):
    word: str
    score: float
    forms: OtherForms = None


class Analogy(SpaceAnswer):
    a: str
    b: str
    c: str
    method: Method
    answers: list[Completion] = Field(description="The best, and then by score. Never a, b or c.")


def analogy(
    model: LoadedModel,
    a: str,
    b: str,
    c: str,
    k: int = 10,
    *,
    method: Method = "add",
    forms: Forms | None = None,
    exclude_variants: bool = False,
    corpus_only: bool = False,
    space: SpaceName | None = None,
    infer: Infer = False,
) -> Analogy:
    """The k best answers by 3CosAdd or 3CosMul."""
    check_whole("k", k)
    check_choice("method", method, Method)
    geometry, grouped = choose(model, space, "cosine"), chosen_forms(model, forms) == "grouped"
    points = [locate(geometry, word, infer) for word in (a, b, c)]
    limit, answers = listed_words(model, corpus_only), []
    if not (reason := zero_vector(*points)):
        is_variant = variant_test(model, points) if exclude_variants else None
        answers = _answers(geometry, points, k, method, grouped, is_variant, limit)
    return Analogy(
        model=model.label,
        a=points[0].word,
        b=points[1].word,
        c=points[2].word,
        method=method,
        answers=answers,
        space=geometry.name,
        note=geometry.note,
        reason=reason,
        **inference(points),
    )


def _answers(
    geometry: Geometry,
    points: list[Point],
    k: int,
    method: Method,
    grouped: bool,
    is_variant: Callable[[int], bool] | None,
    limit: int,
) -> list[Completion]:
    model = geometry.model
    wanted = (3 * k if grouped else k) + _ROOM_FOR_VARIANTS * bool(grouped or is_variant)
    while True:
        searched, scores = ids, _ = _best(geometry, points, wanted, method)
        if grouped:
            ids, scores = _grouped(geometry, points, method, ids, scores, is_variant is None)
        allowed = (
            i
            for i, word in enumerate(ids.tolist())
            if word < limit and not (is_variant and is_variant(word))
        )
        kept = list(islice(allowed, k))
        if len(kept) == k or len(searched) < wanted:
            break
        wanted *= 4
    words = ids[kept].tolist()
    forms = other_forms(model, words, np.union1d(searched, ids)) if grouped else [None] * len(words)
    return [
        Completion(word=model.entries[word], score=round(score, COSINE_DECIMALS), forms=others)
        for word, score, others in zip(words, scores[kept].tolist(), forms, strict=True)
    ]


def _best(geometry: Geometry, points: list[Point], n: int, method: Method) -> tuple[Array, Array]:
    """The ids and scores of the n best words but the inputs, best first."""
    inputs = [point.id for point in words_behind(points)]
    ids, cosines = _contenders(geometry, points, n + len(inputs) - len(points), method)
    allowed = (geometry.lengths[ids] > 0) & ~np.isin(ids, inputs)
    scores = _scores(geometry, cosines.astype(np.float64), method)[allowed]
    best = top(scores, n)
    return ids[allowed][best], scores[best]


def _grouped(
    geometry: Geometry,
    points: list[Point],
    method: Method,
    ids: Array,
    scores: Array,
    inflect: bool,
) -> tuple[Array, Array]:
    """Each word once, and no form of an input, but for the one that the question asks for."""

    def score_of(word: int) -> float:
        cosines = np.array([geometry.scores(point, np.array([word])) for point in points])
        return float(_scores(geometry, cosines, method)[0])

    groups = groups_of(geometry.model, ids, words_behind(points))
    others = ids[groups != NO_GROUP], scores[groups != NO_GROUP]
    first = first_answer(geometry, points, others, ids, score_of if inflect else None)
    if first is None:
        return others
    kept = first_of_each(np.where(np.isin(groups, groups[ids == first[0]]), NO_GROUP, groups))
    return np.append(first[0], ids[kept]), np.append(first[1], scores[kept])


def _contenders(
    geometry: Geometry, points: list[Point], k: int, method: Method
) -> tuple[Array, Array]:
    """Ids that include the answers, and their cosines with a, b and c as three rows."""
    words = len(geometry.lengths)
    if not isinstance(geometry, Dense):
        return np.arange(words), np.array([geometry.cosines(point, words) for point in points])
    inputs = unit(np.array([point.values for point in points])).astype(np.float32)
    ids, cosines = np.zeros(0, np.int64), np.zeros(0)
    if method == "add":
        ids = geometry.search_index(inputs[1] - inputs[0] + inputs[2], k + len(points), words)
        cosines = np.vecdot(geometry.unit[ids, None], inputs)
    elif geometry.probes(words):
        # 3CosMul is no inner product, and its best words may lie in lists that 3CosAdd passes by.
        ids, cosines = geometry.probe(inputs, lambda near: _scores(geometry, near.T, method), k)
    if np.count_nonzero(geometry.lengths[ids]) >= k + len(points):
        order = np.argsort(ids)
        return ids[order], cosines[order].T
    return np.arange(words), np.vecdot(geometry.unit[:, None], inputs).T


def _scores(geometry: Geometry, cosines: Array, method: Method) -> Array:
    if method == "add":
        return cos_add(*cosines)
    # Of the sparse weightings, only plain PMI has negative cells, and so negative cosines.
    views = [] if geometry.name == "dense" else recipe_of(geometry.model).views
    return cos_mul(*cosines, signed=not views or (len(views) == 1 and views[0].weighting == "pmi"))
