"""The nearest neighbours of a word, of a sum of words, or of a vector."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np
from pydantic import Field

from wordkin.arrays import Array
from wordkin.errors import InputError
from wordkin.query.core.arguments import check_number, check_whole
from wordkin.query.core.forms import chosen_forms
from wordkin.query.core.loaded_model import LoadedModel
from wordkin.query.core.relations import add_relations, contrasts, need_relations
from wordkin.query.core.scopes import listed_words, word_counts
from wordkin.query.vectors import points
from wordkin.query.vectors.geometry import Geometry, Point, SpaceName, zero_vector
from wordkin.query.vectors.neighbors import Neighbor
from wordkin.query.vectors.selection import MetricAnswer, choose
from wordkin.query.words.grouped import other_forms
from wordkin.query.words.lists import Found, Listed, neighbor_lists
from wordkin.query.words.variants import variant_test
from wordkin.recipe import Forms, Metric

_ROOM_FOR_FILTERS = 20


class Similar(MetricAnswer):
    word: str = Field(description="As the vocabulary spells it; a sum written out; or empty.")
    neighbors: list[Neighbor]
    unknown_candidates: list[str] = Field(description="Candidates that the vocabulary lacks.")


def similar(
    model: LoadedModel,
    word: str | None = None,
    k: int = 10,
    *,
    positive: Sequence[str] | None = None,
    negative: Sequence[str] | None = None,
    vector: Sequence[float] | None = None,
    forms: Forms | None = None,
    min_score: float | None = None,
    max_distance: float | None = None,
    min_count: int | None = None,
    corpus_only: bool = False,
    candidates: Sequence[str] | None = None,
    exclude_variants: bool = False,
    exclude_opposites: bool = False,
    metric: Metric | None = None,
    r: float | None = None,
    space: SpaceName | None = None,
    infer: points.Infer = False,
) -> Similar:
    """The k best neighbours that pass every filter. The words asked about are never among them."""
    check_whole("k", k)
    is_sum = positive is not None or negative is not None
    geometry = choose(model, space, metric or ("cosine" if is_sum else None), r)
    measure, bounds = geometry.measure, _bounds(geometry, min_score, max_distance)
    point = _target(geometry, word, positive, negative, vector, infer)
    among, unknown = (None, []) if candidates is None else _look_up(model, candidates)
    # Every candidate is ranked, unless the caller asks for groups.
    grouped = chosen_forms(model, forms or (None if among is None else "all")) == "grouped"
    passes = _filter(model, point, exclude_variants, exclude_opposites)
    limit = min(_words_as_frequent_as(model, min_count), listed_words(model, corpus_only))
    neighbors = []
    if not (reason := zero_vector(point)):
        wanted = k + _ROOM_FOR_FILTERS * (passes is not None)
        lists = neighbor_lists(geometry, point, wanted, limit, among, grouped)
        found, searched = _first_that_pass(lists, k, bounds, passes)
        neighbors = _described(model, point, found, searched if grouped else None)
        if not found and measure.metric == "kl" and max_distance is None:
            reason = f"KL needs a word that has every context of {point.word!r}. Try metric=js."
    return Similar(
        model=model.label,
        word=point.word,
        neighbors=neighbors,
        unknown_candidates=unknown,
        metric=measure.metric,
        r=measure.r if measure.metric == "minkowski" else None,
        higher_is_closer=measure.higher_is_closer,
        space=geometry.name,
        note=geometry.note,
        reason=reason,
        **points.inference(point.parts if is_sum else [] if word is None else [point]),
    )


def _target(
    geometry: Geometry,
    word: str | None,
    positive: Sequence[str] | None,
    negative: Sequence[str] | None,
    vector: Sequence[float] | None,
    infer: points.Infer,
) -> Point:
    if vector is not None:
        if (word, positive, negative) != (None, None, None):
            raise InputError("Give words or a vector, but not both.")
        return points.given_vector(geometry, vector)
    own = [] if word is None else [points.locate(geometry, word, infer)]
    if own and positive is None and negative is None:
        return own[0]
    added = own + points.locate_all(geometry, "positive", positive or (), infer)
    taken = points.locate_all(geometry, "negative", negative or (), infer)
    if not (added or taken):
        raise InputError("Say whose neighbours to find: give word, positive or vector.")
    return points.sum_of_words(geometry, added, taken)


def _first_that_pass(
    lists: Iterator[Listed],
    k: int,
    bounds: tuple[float, float],
    passes: Callable[[int], bool] | None,
) -> tuple[Found, Array]:
    for last in lists:
        ranking, searched, farthest = last
        near = [pair for pair in ranking if bounds[0] <= pair[1] <= bounds[1]]
        found = list(islice((pair for pair in near if passes(pair[0])) if passes else near, k))
        if len(found) == k or not (farthest is None or bounds[0] <= farthest <= bounds[1]):
            break
    return found, searched


def _filter(
    model: LoadedModel, point: Point, variants: bool, opposites: bool
) -> Callable[[int], bool] | None:
    if not (variants or opposites):
        return None
    inputs = points.words_behind([point])
    tests: list[Callable[[int], object]] = [variant_test(model, inputs)] if variants else []
    if opposites:
        need_relations(model)
        tests += [contrasts(model, one.id) for one in inputs]
    return lambda word: not any(test(word) for test in tests)


def _described(model: LoadedModel, point: Point, found: Found, searched: Array | None) -> list[Any]:
    """Dicts, which pydantic turns into Neighbors faster than Python would."""
    entries, count_of = model.entries, model.count_of
    neighbors: list[dict[str, Any]] = [
        {"word": entries[i], "score": score, "count": count_of(i)} for i, score in found
    ]
    ids = [word for word, _ in found]
    if searched is not None:
        for neighbor, forms in zip(neighbors, other_forms(model, ids, searched), strict=True):
            neighbor["forms"] = forms
    add_relations(model, point.id, ids, neighbors)
    return neighbors


def _bounds(
    geometry: Geometry, min_score: float | None, max_distance: float | None
) -> tuple[float, float]:
    check_number("min_score", min_score)
    check_number("max_distance", max_distance, 0)
    metric = geometry.measure.metric
    if geometry.measure.higher_is_closer:
        if max_distance is not None:
            raise InputError(f"{metric} is no distance, so use min_score in place of max_distance.")
        return -math.inf if min_score is None else min_score, math.inf
    if min_score is not None:
        raise InputError(f"{metric} is a distance, so use max_distance in place of min_score.")
    return -math.inf, math.inf if max_distance is None else max_distance


def _words_as_frequent_as(model: LoadedModel, min_count: int | None) -> int:
    """Words are stored by falling count, so those that qualify are the first so many."""
    if min_count is None:
        return len(model.entries)
    check_whole("min_count", min_count, 0)
    return int(np.count_nonzero(word_counts(model) >= min_count))


def _look_up(model: LoadedModel, candidates: Sequence[str]) -> tuple[Array, list[str]]:
    ids = {word: model.find(word) for word in points.split_at_commas(model, candidates)}
    known = {found for found in ids.values() if found is not None}
    return np.fromiter(known, np.int64), [word for word, found in ids.items() if found is None]
