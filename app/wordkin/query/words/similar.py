"""A word's nearest neighbours."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np
from pydantic import BaseModel, Field

from wordkin.arrays import Array
from wordkin.errors import InputError
from wordkin.query.core.arguments import check_number, check_whole
from wordkin.query.core.lexicon import Lexicon
from wordkin.query.core.rounding import COSINE_DECIMALS
from wordkin.query.core.scopes import word_counts
from wordkin.query.vectors.geometry import Geometry, Point, SpaceName, zero_vector
from wordkin.query.vectors.selection import MetricAnswer, choose, default_metric
from wordkin.query.words.format1_variants import variant_test
from wordkin.recipe import Metric

Found = list[tuple[int, float]]  # ids and scores, closest first
_ROOM_FOR_VARIANTS = 20


class Neighbor(BaseModel):
    word: str
    score: float
    count: int | None = Field(description="Occurrences in the corpus; null for imported vectors.")


class Similar(MetricAnswer):
    word: str = Field(description="The word as the vocabulary spells it.")
    neighbors: list[Neighbor]
    unknown_candidates: list[str] = Field(description="Candidates that the vocabulary lacks.")


def similar(
    lexicon: Lexicon,
    word: str,
    k: int = 10,
    *,
    min_score: float | None = None,
    max_distance: float | None = None,
    min_count: int | None = None,
    candidates: Sequence[str] | None = None,
    exclude_variants: bool = False,
    metric: Metric | None = None,
    r: float | None = None,
    space: SpaceName | None = None,
    infer: bool = False,
) -> Similar:
    """The k closest words that pass every filter. The word itself is never among them."""
    check_whole("k", k)
    geometry = choose(lexicon, space, metric, r)
    measure, (lowest, highest) = geometry.measure, _bounds(geometry, min_score, max_distance)
    limit = _words_as_frequent_as(lexicon, min_count)
    point = geometry.locate(word, infer)
    among, unknown = (None, []) if candidates is None else _look_up(lexicon, candidates)
    is_variant = variant_test(lexicon, point.word) if exclude_variants else None
    found: Found = []
    if not (reason := zero_vector(point)):
        wanted = k + _ROOM_FOR_VARIANTS * exclude_variants
        for ranking in _rankings(geometry, point, wanted, limit, among):
            near = [pair for pair in ranking if lowest <= pair[1] <= highest]
            found = list(islice(_allowed(near, point.id, limit, is_variant), k))
            if len(found) == k or len(near) < len(ranking):
                break
        if not found and measure.metric == "kl" and max_distance is None:
            reason = f"KL needs a word that has every context of {point.word!r}. Try metric=js."
    return Similar(
        model=lexicon.label,
        word=point.word,
        neighbors=_named(lexicon, found),
        unknown_candidates=unknown,
        metric=measure.metric,
        r=measure.r if measure.metric == "minkowski" else None,
        higher_is_closer=measure.higher_is_closer,
        space=geometry.name,
        inferred=point.inferred,
        note=geometry.note,
        reason=reason,
    )


def stored_depth(lexicon: Lexicon, metric: Metric | None, space: SpaceName | None) -> int:
    """How many neighbours a known word gets without a search."""
    table = lexicon.model.neighbors
    if table is None or space == "sparse" or (metric or default_metric(lexicon)) != "cosine":
        return 0
    return int(table.ids.shape[1])


def _rankings(
    geometry: Geometry, point: Point, n: int, limit: int, among: Array | None
) -> Iterator[Found]:
    """Ever longer lists of the closest words, for as long as filters leave too few."""
    if among is not None:
        yield _pairs(*geometry.ranked(point, among))
        return
    lexicon = geometry.lexicon
    table = lexicon.model.neighbors
    depth = stored_depth(lexicon, geometry.measure.metric, geometry.name)
    if table and depth and not point.inferred:
        for size in (n, depth):
            stored = _pairs(table.ids[point.id, :size], table.scores[point.id, :size])
            yield [(word, round(score, COSINE_DECIMALS)) for word, score in stored if word >= 0]
    n += 1  # the word itself
    while True:
        ranking = _pairs(*geometry.ranked(point, geometry.shortlist(point, n, limit)))[:n]
        yield ranking
        if len(ranking) < n:
            return
        n *= 4


def _pairs(ids: Array, scores: Array) -> Found:
    return list(zip(ids.tolist(), scores.tolist(), strict=True))


def _allowed(
    ranking: Found, own_id: int, limit: int, is_variant: Callable[[int], bool] | None
) -> Iterator[tuple[int, float]]:
    for word, score in ranking:
        if word != own_id and word < limit and not (is_variant and is_variant(word)):
            yield word, score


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


def _words_as_frequent_as(lexicon: Lexicon, min_count: int | None) -> int:
    """Words are stored by falling count, so those that qualify are the first so many."""
    if min_count is None:
        return len(lexicon.entries)
    check_whole("min_count", min_count, 0)
    return int(np.count_nonzero(word_counts(lexicon) >= min_count))


def _look_up(lexicon: Lexicon, candidates: Sequence[str]) -> tuple[Array, list[str]]:
    listed = [candidates] if isinstance(candidates, str) else candidates
    ids = {word: lexicon.find(word) for word in _split_at_commas(lexicon, listed)}
    known = {found for found in ids.values() if found is not None}
    return np.fromiter(known, np.int64), [word for word, found in ids.items() if found is None]


def _split_at_commas(lexicon: Lexicon, candidates: Iterable[str]) -> Iterator[str]:
    """`cat,dog` is two candidates, but an entry such as `1,000` is one."""
    for given in candidates:
        whole = lexicon.tokenizer.entry(given) in lexicon.ids
        yield from filter(None, map(str.strip, [given] if whole else given.split(",")))


def _named(lexicon: Lexicon, found: Found) -> list[Any]:
    """Dicts, which pydantic turns into Neighbors faster than Python would."""
    entries, count_of = lexicon.entries, lexicon.count_of
    return [{"word": entries[i], "score": score, "count": count_of(i)} for i, score in found]


def named_neighbors(lexicon: Lexicon, ids: Array, scores: Array) -> list[Neighbor]:
    return [Neighbor(**fields) for fields in _named(lexicon, _pairs(ids, scores))]
