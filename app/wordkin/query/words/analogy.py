"""a is to b as c is to what?"""

from itertools import islice
from typing import Literal

import numpy as np
from pydantic import BaseModel, Field

from wordkin.arrays import Array, top, unit
from wordkin.formulas.metrics import cos_add, cos_mul
from wordkin.query.core.arguments import check_choice, check_whole
from wordkin.query.core.lexicon import Lexicon
from wordkin.query.core.rounding import COSINE_DECIMALS
from wordkin.query.core.scopes import recipe_of
from wordkin.query.vectors.dense import Dense
from wordkin.query.vectors.geometry import Geometry, Point, SpaceName, zero_vector
from wordkin.query.vectors.selection import SpaceAnswer, choose
from wordkin.query.words.format1_variants import variant_test

Method = Literal["add", "mul"]
_ROOM_FOR_VARIANTS = 100


class Completion(BaseModel):
    word: str
    score: float


class Analogy(SpaceAnswer):
    a: str
    b: str
    c: str
    method: Method
    answers: list[Completion] = Field(description="Best first. a, b and c are left out.")


def analogy(
    lexicon: Lexicon,
    a: str,
    b: str,
    c: str,
    k: int = 10,
    *,
    method: Method = "add",
    exclude_variants: bool = False,
    space: SpaceName | None = None,
    infer: bool = False,
) -> Analogy:
    """The k best answers by 3CosAdd or 3CosMul."""
    check_whole("k", k)
    check_choice("method", method, Method)
    geometry = choose(lexicon, space, "cosine")
    points = [geometry.locate(word, infer) for word in (a, b, c)]
    answers = []
    if not (reason := zero_vector(*points)):
        tests = [variant_test(lexicon, point.word) for point in points if exclude_variants]
        wanted = k + _ROOM_FOR_VARIANTS * exclude_variants
        ids, cosines = _contenders(geometry, points, wanted, method)
        scores = _scores(geometry, cosines.astype(np.float64), method)
        allowed = geometry.lengths[ids] > 0
        for point in points:
            allowed &= ids != point.id
        ids, scores = ids[allowed], scores[allowed]
        kept = (i for i in top(scores, wanted) if not any(test(ids[i]) for test in tests))
        answers = [
            Completion(word=lexicon.entries[ids[i]], score=round(scores.item(i), COSINE_DECIMALS))
            for i in islice(kept, k)
        ]
    return Analogy(
        model=lexicon.label,
        a=points[0].word,
        b=points[1].word,
        c=points[2].word,
        method=method,
        answers=answers,
        space=geometry.name,
        inferred=any(point.inferred for point in points),
        note=geometry.note,
        reason=reason,
    )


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
    views = [] if geometry.name == "dense" else recipe_of(geometry.lexicon).views
    return cos_mul(*cosines, signed=not views or (len(views) == 1 and views[0].weighting == "pmi"))
