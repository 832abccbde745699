"""Which alignments are reuse, and which are what writers on one topic share by chance.

One like sentence proves little: a definition comes out much the same whoever writes it. So like
sentences that stand together form a chain, which is judged mainly by the word trigrams that it
shares with the source (after Lyon, Malcolm and Dickerson, 2001). A close copy needs no chain.
Around what is so proven, a sentence is marked only if it has evidence of its own.
"""

import numpy as np

from wordkin.arrays import Array
from wordkin.reuse import tuning
from wordkin.reuse.alignment import Alignments
from wordkin.reuse.close_copies import CloseCopies
from wordkin.reuse.collection import Collection
from wordkin.reuse.groups import group_max
from wordkin.reuse.surprise import trigram_weights


class Judge:
    def __init__(self, collection: Collection, ignored: Array, cited: Array) -> None:
        """`cited` is, by position, whether the word is in a quotation or a reference list."""
        self._collection, self._weights = collection, trigram_weights(collection)
        self._close_copies = CloseCopies(collection, ignored, self._weights)
        self._cited_before = np.append(0, np.cumsum(cited, dtype=np.int32))

    def convincing(self, found: Alignments, doubt: float = 0) -> Array:
        """Which rows are reuse. A chain needs `doubt` more points than it otherwise would."""
        places, trigrams = self._places(found), self._trigrams(found)
        is_copy = self._close_copies.among(found, trigrams, doubt)
        proven = places[is_copy | _in_strong_chain(found, places, trigrams, doubt)]
        is_fair = found.evidence >= tuning.FAIR_EVIDENCE
        sure = is_copy | is_fair & _near(places, proven, -tuning.CHAIN_GAP, tuning.CHAIN_GAP)
        return np.asarray(sure | self._amid_free_rewording(found, places, sure))

    def _places(self, found: Alignments) -> Array:
        """Each row's unit as a number, near only to those of the same text and source.

        A quotation is kept apart too: it is no reason to doubt the sentences around it.
        """
        cited = self._cited_before[found.stops] - self._cited_before[found.starts]
        is_cited = 2 * cited > found.stops - found.starts
        spacing = self._collection.text_of_unit[found.units] * (tuning.CHAIN_GAP + 1)
        return np.asarray((2 * found.sources + is_cited) << 32 | found.units + spacing)

    def _trigrams(self, found: Alignments) -> Array:
        """The weight of the trigrams that each row shares, with forms and good synonyms."""
        good = found.matches >= tuning.GOOD_MATCH
        pairs = found.follows_on & good[:, :-1] & good[:, 1:]
        rows, words = np.nonzero(pairs[:, :-1] & pairs[:, 1:])
        own = self._collection.unit_bounds[found.units[rows]] + words + 2
        weights = np.minimum(self._weights[own], self._weights[found.targets[rows, words + 2]])
        return np.bincount(rows, weights, len(found.units))

    def _amid_free_rewording(self, found: Alignments, places: Array, sure: Array) -> Array:
        """A writer who rewords freely leaves only a weak trace in some sentences.

        One who copies leaves a clear one, so a copy says nothing of the sentence beside it.
        """
        kept = group_max(places, found.taken / self._collection.unit_lengths[found.units])
        free = places[sure & (kept < tuning.CLOSE_COPY_SHARE)]
        is_best = found.evidence >= group_max(places, found.evidence)
        gap = tuning.CHAIN_GAP
        between = _near(places, places[sure], -gap, -1) & _near(places, places[sure], 1, gap)
        beside = _near(places, free, -1, 1)
        return np.asarray(is_best & (beside | between & _near(places, free, -gap, gap)))


def _in_strong_chain(found: Alignments, places: Array, trigrams: Array, doubt: float) -> Array:
    """A chain's links are the sentences that earn more points than chance gives."""
    points = trigrams + found.evidence / tuning.NATS_PER_POINT
    links = np.flatnonzero(points > tuning.CHANCE_POINTS * (found.stops - found.starts))
    # A unit may be aligned with two places in a source. Only the better one counts.
    links = links[np.argsort(-points[links], kind="stable")]
    links = links[np.unique(places[links], return_index=True)[1]]
    chains = np.cumsum(np.diff(places[links], prepend=0) > tuning.CHAIN_GAP)
    excess = _best_part(chains, points[links], found.starts[links], found.stops[links])
    is_strong = np.zeros(len(places), bool)
    is_strong[links] = excess >= tuning.CHAIN_POINTS + doubt
    return is_strong


def _best_part(chains: Array, points: Array, starts: Array, stops: Array) -> Array:
    """For each link, the most that a run of its chain's links earns beyond chance.

    This is the maximum subarray problem, solved with running sums for all chains at once.
    """
    earned = np.cumsum(points)
    before = earned - points - tuning.CHANCE_POINTS * starts
    after = earned - tuning.CHANCE_POINTS * stops
    # Each chain is set below all those before it, so that the running minimum starts afresh.
    drop = chains * (np.ptp(before) + 1 if len(chains) else 0)
    return group_max(chains, after - (np.minimum.accumulate(before - drop) + drop))


def _near(places: Array, others: Array, first: int, last: int) -> Array:
    """Whether one of `others` lies from `first` to `last` units after each place."""
    others = np.sort(others)
    start, stop = np.searchsorted(others, [places + first, places + last + 1])
    return np.asarray(stop > start)
