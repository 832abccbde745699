"""A point's neighbours as a list: from a stored table where one will do, or else by a search."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from wordkin.arrays import Array
from wordkin.formulas.grouping import NO_GROUP, first_of_each
from wordkin.query.core.crowding import crowding
from wordkin.query.core.loaded_model import LoadedModel
from wordkin.query.core.rounding import COSINE_DECIMALS
from wordkin.query.vectors.geometry import Geometry, Point
from wordkin.query.vectors.points import words_behind
from wordkin.query.words.grouped import groups_of
from wordkin.store.parts import Neighbors

Found = list[tuple[int, float]]  # ids and scores, best first
_FORMS_OF_A_WORD = 3  # a guess, at how much longer a ranking is than its grouped list
_NOTHING = np.zeros(0, np.int64)


class Listed(NamedTuple):
    found: Found
    searched: Array  # the ids that a search gave, in all their forms
    farthest: float | None  # no word that is left out scores better, if that is known


def stored_lists(model: LoadedModel, grouped: bool) -> Neighbors | None:
    """By cosine, in the dense space."""
    return model.stored.grouped_neighbors if grouped else model.stored.neighbors


def neighbor_lists(
    geometry: Geometry, point: Point, n: int, limit: int, among: Array | None, grouped: bool
) -> Iterator[Listed]:
    """Ever longer lists, for as long as filters leave too few.

    Only the first `limit` words are listed, and only those `among`, if that is given. A word's
    grouped list starts as the build ordered it, and goes on by score.
    """
    model, start = geometry.model, Found()
    by_cosine = (geometry.name, geometry.measure.metric) == ("dense", "cosine")
    table = stored_lists(model, grouped)
    if table and by_cosine and among is None and not point.inferred:
        for size in (n, None):
            scores = table.scores[point.id, :size].astype(np.float64).round(COSINE_DECIMALS)
            stored = _pairs(table.ids[point.id, :size], scores)
            start = [pair for pair in stored if 0 <= pair[0] < limit]
            yield Listed(start, _NOTHING, None if grouped else scores[-1])
    inputs = words_behind([point])
    if among is None:
        wanted = _FORMS_OF_A_WORD * n if grouped else n + len(point.parts)
        rankings = _rankings(geometry, point, wanted, limit)
    else:
        rankings = iter([geometry.ranked(point, among[among < limit])])
    for ids, scores in rankings:
        farthest = scores[-1] if len(scores) else None
        if not grouped:
            kept = np.isin(ids, [point.id for point in inputs], invert=True)
            yield Listed(_pairs(ids[kept], scores[kept]), ids, farthest)
            continue
        ids_so_far = np.array([word for word, _ in start], np.int64)
        groups = groups_of(model, np.concatenate([ids_so_far, ids]), inputs)
        if among is None:
            left_out = crowding(model, ids, [(one.id, one.word) for one in inputs])
            groups[len(start) :][left_out] = NO_GROUP
        kept = first_of_each(groups)[len(start) :]
        yield Listed(start + _pairs(ids[kept], scores[kept]), ids, farthest)


def _rankings(
    geometry: Geometry, point: Point, n: int, limit: int
) -> Iterator[tuple[Array, Array]]:
    """The n closest words but the point's own, then four times as many, and so on."""
    while True:
        ids, scores = geometry.ranked(point, geometry.shortlist(point, n + 1, limit))
        others = ids != point.id
        yield ids[others][:n], scores[others][:n]
        if len(ids) <= n:
            return
        n *= 4


def _pairs(ids: Array, scores: Array) -> Found:
    return list(zip(ids.tolist(), scores.tolist(), strict=True))
