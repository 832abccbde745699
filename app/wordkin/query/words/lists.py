"""A point's neighbours as a list: from a stored table where one will do, or else by a search."""

from collections.abc import Iterator, Sequence

import numpy as np

from wordkin.arrays import Array
from wordkin.formulas import listing
from wordkin.query.core.loaded_model import LoadedModel
from wordkin.query.core.rounding import COSINE_DECIMALS
from wordkin.query.vectors.geometry import Geometry, Point
from wordkin.query.vectors.points import words_behind
from wordkin.query.words.grouped import groups_of
from wordkin.store.parts import Neighbors

Found = list[tuple[int, float]]  # ids and scores, closest first
_FORMS_OF_A_WORD = 3  # a guess, at how much longer a ranking is than its grouped list
_NOTHING = np.zeros(0, np.int64)


def stored_lists(model: LoadedModel, grouped: bool) -> Neighbors | None:
    """By cosine, in the dense space."""
    return model.stored.grouped_neighbors if grouped else model.stored.neighbors


def neighbor_lists(
    geometry: Geometry, point: Point, n: int, limit: int, among: Array | None, grouped: bool
) -> Iterator[tuple[Found, Array]]:
    """Ever longer lists, for as long as filters leave too few; each with the ids searched for it.

    Only the first `limit` words are listed, and only those `among`, if that is given.
    """
    model = geometry.model
    by_cosine = (geometry.name, geometry.measure.metric) == ("dense", "cosine")
    unnarrowed = among is None and limit == len(model.entries)
    table = stored_lists(model, grouped)
    if table and by_cosine and among is None and (unnarrowed or not grouped) and not point.inferred:
        for size in (n, None):
            scores = table.scores[point.id, :size].astype(np.float64).round(COSINE_DECIMALS)
            stored = _pairs(table.ids[point.id, :size], scores)
            yield [pair for pair in stored if 0 <= pair[0] < limit], _NOTHING
    inputs = words_behind([point])
    if among is None:
        wanted = max(_FORMS_OF_A_WORD * n, listing.POOL) if grouped else n + len(point.parts)
        rankings = _rankings(geometry, point, wanted, limit)
    else:
        rankings = iter([geometry.ranked(point, among[among < limit])])
    for ids, scores in rankings:
        kept = _kept(model, inputs, ids, scores, grouped, hold_back=by_cosine and unnarrowed)
        yield _pairs(ids[kept], scores[kept]), ids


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


def _kept(
    model: LoadedModel,
    inputs: Sequence[Point],
    ids: Array,
    scores: Array,
    grouped: bool,
    hold_back: bool,
) -> Array:
    if not grouped:
        return np.isin(ids, [point.id for point in inputs], invert=True)
    groups, shares = groups_of(model, ids, inputs), model.probabilities
    if not hold_back:
        return listing.first_of_each(groups)
    known, general = [point.id for point in inputs if not point.inferred], None
    if prior := model.stored.prior:
        leaning = prior.shares[known].mean(keepdims=True) if known else np.ones(1)
        general = listing.General(ids[None] >= model.manifest.corpus_words, leaning)
    rarity = min(shares[known], default=0) / shares[ids]
    return np.asarray(listing.listed(groups[None], scores[None], rarity[None], general)[0])


def _pairs(ids: Array, scores: Array) -> Found:
    return list(zip(ids.tolist(), scores.tolist(), strict=True))
