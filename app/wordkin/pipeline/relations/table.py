"""From judged pairs to the stored relations."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wordkin.arrays import Array
from wordkin.pipeline.relations.patterns import JOINING
from wordkin.pipeline.relations.scorer import Scorer
from wordkin.store.relations import Kind, Origin, Relations

_SURE_OPPOSITE = 0.45  # a pair that is set in contrast less surely counts as siblings


class Judged(NamedTuple):
    """A row for each pair of words."""

    a: Array
    b: Array
    kinds: Array
    confidences: Array  # in per cent
    origins: Array

    @classmethod
    def stated(cls, pairs: Sequence[tuple[int, int, Kind]], origin: Origin) -> "Judged":
        a, b, kinds = np.array(pairs, np.int32).reshape(-1, 3).T
        confidences = np.where(kinds == Kind.NONE, 0, 100)
        return cls(a, b, kinds, confidences, np.full(len(a), origin))

    @classmethod
    def scored(cls, a: Array, b: Array, probabilities: Array) -> "Judged":
        """The likeliest of synonym, opposite and sibling, if that beats being merely related."""
        related, synonym, opposite, sibling, unrelated = probabilities.T
        contrast = np.where(opposite > _SURE_OPPOSITE, Kind.OPPOSITE, Kind.SIBLING)
        best = np.argmax([np.maximum(related, unrelated), synonym, opposite + sibling], axis=0)
        kinds = np.choose(best, [Kind.RELATED, Kind.SYNONYM, contrast])
        chances = np.choose(kinds, [1 - unrelated, synonym, opposite, opposite + sibling])
        confidences, origins = np.rint(100 * chances), np.full(len(a), Origin.SCORER, np.uint8)
        return cls(a, b, kinds.astype(np.uint8), confidences.astype(np.uint8), origins)

    @classmethod
    def joined(cls, parts: Sequence["Judged"]) -> "Judged":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def where(self, kept: Array) -> "Judged":
        return Judged(*(column[kept] for column in self))


def relations_table(scorer: Scorer, scored: Judged, stated: Judged) -> Relations:
    """One relation for each two groups of forms.

    It is the last that was stated; or the surest synonym or opposite among their usual forms; or
    else that of their commonest forms.
    """
    words = scorer.words
    scored = scored.where(words.is_usual_form[scored.a] & words.is_usual_form[scored.b])
    pairs = Judged.joined([scored, stated])
    is_strong = np.isin(pairs.kinds, (Kind.SYNONYM, Kind.OPPOSITE))
    priority = np.where(is_strong, pairs.confidences, -pairs.a - pairs.b)
    priority = np.where(pairs.origins == Origin.SCORER, priority, 101 + np.arange(len(priority)))
    keys = words.group_keys(pairs.a, pairs.b)
    order = np.lexsort((-priority, keys))
    pairs = pairs.where(order[np.diff(keys[order], prepend=-1) != 0])
    is_plain = (pairs.kinds == Kind.RELATED) & (pairs.origins == Origin.SCORER)
    pairs = pairs.where(~is_plain & (words.heads[pairs.a] != words.heads[pairs.b]))
    synonyms = (pairs.kinds == Kind.SYNONYM) & (pairs.origins == Origin.SCORER)
    for side in (pairs.a, pairs.b):  # so that a rule has show and display, and not displayed
        side[synonyms] = list(map(words.base_form, side[synonyms].tolist()))
    pairs = Judged.joined([pairs, pairs._replace(a=pairs.b, b=pairs.a)])
    pairs = pairs.where(np.lexsort((-pairs.confidences.astype(int), words.heads[pairs.a])))
    return Relations(
        indptr=np.searchsorted(words.heads[pairs.a], np.arange(len(words.heads) + 1)),
        words=pairs.a.astype(np.int32),
        others=pairs.b.astype(np.int32),
        kinds=pairs.kinds.astype(np.uint8),
        confidences=pairs.confidences.astype(np.uint8),
        origins=pairs.origins.astype(np.uint8),
        joined=scorer.patterns.of(pairs.a, pairs.b)[:, JOINING].sum(axis=1, dtype=np.uint32),
        negated=words.are_negated(pairs.a, pairs.b),
    )
