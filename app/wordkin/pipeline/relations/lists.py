"""Ordering each word's candidates into the list that `/similar` shows."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from wordkin.arrays import Array, spans
from wordkin.pipeline.relations.evidence import Words
from wordkin.pipeline.relations.scorer import Scorer
from wordkin.pipeline.relations.table import Judged
from wordkin.pipeline.runtime.runner import Runner
from wordkin.store.forms import Forms
from wordkin.store.relations import EQUIVALENT, Kind

_STORED = 20
_ROWS = 1024
_WORTH = np.array([0.5, 1, 0.2, 0.3, 0.02], np.float32)  # to a reader, of each of the classes
# What a general word loses of its log worth, by the prior's share in the vector of the list's
# word. A field's own word wants neighbours from the field.
_PRIOR_SHARES, _GENERAL_HANDICAPS = (0.3, 0.6, 1), (5, 1.5, 0.5)


class Lists(NamedTuple):
    """Each has a row for every word. A short list ends in id -1."""

    ids: Array
    scores: Array  # cosines
    confidences: Array  # in per cent, that the two are at least related


def scored_lists(runner: Runner, scorer: Scorer) -> tuple[Lists, Judged]:
    """The lists, best first, and the candidates that are more than related."""
    words, candidates = scorer.words, scorer.candidates
    shape = (len(candidates.ids), min(_STORED, candidates.ids.shape[1]))
    lists = Lists(*(np.empty(shape, dtype) for dtype in (np.int32, np.float32, np.uint8)))

    def score(rows: slice) -> Judged:
        ids = candidates.ids[rows]
        a, b = (np.nonzero(ids >= 0)[0] + rows.start).astype(np.int32), ids[ids >= 0]
        probabilities = scorer.probabilities(a, b)
        merits, linked = np.full(ids.shape, -np.inf), np.zeros(ids.shape)
        merits[ids >= 0] = np.log(probabilities @ _WORTH) - _handicaps(words, a, b)
        # The scorer doubts a field's own senses, which only the order of the candidates shows.
        merits -= np.log1p(np.arange(ids.shape[1]))
        linked[ids >= 0] = np.rint(100 * (1 - probabilities[:, -1]))
        order = np.argsort(-merits, kind="stable")[:, : shape[1]]
        for stored, found in zip(lists, (ids, candidates.scores[rows], linked), strict=True):
            stored[rows] = np.take_along_axis(found, order, 1)
        judged = Judged.scored(a, b, probabilities)
        between_heads = (words.heads[a] == a) & (words.heads[b] == b)  # they overrule other forms
        return judged.where((judged.kinds != Kind.RELATED) | between_heads)

    return lists, Judged.joined(runner.run(score, list(spans(shape[0], _ROWS)), local=True))


def _handicaps(words: Words, a: Array, b: Array) -> Array | float:
    if words.prior is None:
        return 0
    handicaps = np.interp(words.prior.shares[a], _PRIOR_SHARES, _GENERAL_HANDICAPS)
    return np.asarray(words.is_general[b] * handicaps)


def put_stated_first(lists: Lists, stated: Judged, forms: Forms, unit: Array) -> None:
    """In place, for every form of a word. Abbreviations lead, and a rejected pair leaves."""
    partners = defaultdict[int, dict[int, tuple[int, int]]](dict)
    for a, b, kind in zip(*(column.tolist() for column in stated[:3]), strict=True):
        for word, other in ((a, b), (b, a)):
            partners[forms.heads.item(word)][forms.heads.item(other)] = other, kind
    for head, own in partners.items():
        own.pop(head, None)
        leading = [pair for pair in own.values() if pair[1] in (*EQUIVALENT, Kind.RELATED)]
        leading.sort(key=lambda pair: (pair[1] != Kind.ABBREVIATION, pair[1] != Kind.SYNONYM))
        first = [other for other, _ in leading]
        moved = [*forms.heads[first], *(h for h, (_, kind) in own.items() if kind == Kind.NONE)]
        for word in forms.members(head):
            rest = ~np.isin(forms.heads[lists.ids[word]], moved) & (lists.ids[word] >= 0)
            added = (first, (unit[first] @ unit[word]).clip(-1, 1), [100] * len(first))
            for stored, ahead, padding in zip(lists, added, (-1, -1, 0), strict=True):
                row = [*ahead, *stored[word, rest], *[padding] * stored.shape[1]]
                stored[word] = row[: stored.shape[1]]
