"""Which sentences are reuse, and which are what writers on one topic share by chance.

One like sentence proves little: a definition comes out much the same whoever writes it. So links
that stand together form a chain, which is as strong as the best run of its links. In a chain that
passes, a sentence is marked only if it has evidence of its own.
"""

from typing import NamedTuple

import numpy as np

from wordkin.arrays import Array
from wordkin.reuse.alignment import CHAIN_GAP, CLOSE, Evidence, Links
from wordkin.reuse.groups import firsts, group_max, group_sum, ranks
from wordkin.reuse.texts import PHRASE, Texts
from wordkin.text.fingerprints import digest

_OWN_EVIDENCE = 1.0  # log-odds, for a sentence to be marked whatever stands beside it
_RIVALS = 3  # sources that may say the same as a sentence, before that is the common account


class Weights(NamedTuple):
    """In log-odds."""

    features: tuple[float, ...]
    skip: float
    threshold: float
    most: float  # the share of the threshold that one sentence may bring


# Fitted by scripts/bench/reuse_weights.py, to the features of each kind's `evidence`.
COPYING = Weights((1.08, 0.69, -0.183), skip=-0.63, threshold=8.8, most=0.55)
PARAPHRASE = Weights((11.4, 4.86, -0.366), skip=-1.36, threshold=12.3, most=0.48)


def gains(evidence: Evidence, weights: Weights) -> Array:
    """What each link says for reuse."""
    earned = evidence.features @ weights.features
    return np.asarray(earned.clip(max=weights.most * weights.threshold))


def log_odds(evidence: Evidence, gains: Array, weights: Weights) -> Array:
    """For each link, those of its chain: a maximum subarray, found by running sums."""
    starts = firsts(evidence.chains)
    after = np.cumsum(gains + weights.skip * evidence.skips * ~starts)
    # Each chain is set below all those before it, so that the running minimum starts afresh.
    drop = np.cumsum(starts) * 2 * np.abs(after - gains).max(initial=1)
    totals = after - np.minimum.accumulate(after - gains - drop) - drop
    return np.asarray(group_max(evidence.chains, totals) - weights.threshold)


def copied(texts: Texts, evidence: Evidence, is_close_copy: Array, doubt: float) -> Links:
    """The links that are reuse, if a chain needs `doubt` more than it otherwise would."""
    earned, links = gains(evidence, COPYING), evidence.links
    passes = log_odds(evidence, earned, COPYING) > doubt
    passes |= group_max(evidence.chains, is_close_copy) > 0
    is_sure = is_close_copy | passes & (earned > _OWN_EVIDENCE)
    is_free = links.taken < CLOSE * texts.unit_lengths[links.units]
    has_words = (evidence.features[:, 0] > 0) & (np.count_nonzero(links.matches, axis=1) >= PHRASE)
    return links.where(is_sure | has_words & _amid(texts, evidence, is_sure, is_sure & is_free))


def paraphrased(texts: Texts, evidence: Evidence, copies: Links) -> Links:
    """The links that are reuse. Of `copies`, the free ones vouch for their paragraphs.

    What many writers say alike is the common account, as in answers from the same notes. And each
    chain of a text that fails shows how often chance comes near, so the others need more.
    """
    links, earned = evidence.links, gains(evidence, PARAPHRASE)
    order = np.argsort(-earned, kind="stable")
    order = order[ranks(digest(links.units, texts.digests[links.restated[:, 0]])[order]) == 0]
    common, rivals = np.zeros(len(texts.digests)), order[ranks(links.units[order]) == _RIVALS]
    common[links.units[rivals]] = earned[rivals].clip(0)
    is_close = copies.taken >= CLOSE * texts.unit_lengths[copies.units]
    earned = (earned - common[links.units]) * ~np.isin(links.units, copies.units[is_close])
    odds = log_odds(evidence, earned, PARAPHRASE)
    failures = group_sum(texts.text_of_unit[links.units], (odds < 0) & firsts(evidence.chains))
    passes = odds > np.log1p(failures)
    passes |= np.isin(_paragraphs(texts, links), _paragraphs(texts, copies)[~is_close])
    is_sure = passes & (earned > _OWN_EVIDENCE)
    is_plausible = earned > PARAPHRASE.skip
    return links.where(is_sure | is_plausible & _amid(texts, evidence, is_sure, is_sure))


def _paragraphs(texts: Texts, links: Links) -> Array:
    return np.asarray(links.sources << 32 | texts.paragraphs[texts.unit_bounds[links.units]])


def _amid(texts: Texts, evidence: Evidence, is_sure: Array, is_free: Array) -> Array:
    """Which links are beside a freely rewritten one in its paragraph, or between sure ones near it.

    Free rewriting leaves only a weak trace in some sentences. Copying leaves a clear one, so a copy
    says nothing of the sentence beside it.
    """

    def near(places: Array, rows: Array, first: int, last: int) -> Array:
        start, stop = np.searchsorted(places[rows], [places + first, places + last + 1])
        return np.asarray(stop > start)

    units, gap = evidence.links.units, CHAIN_GAP
    places = evidence.chains << 32 | units
    between = near(places, is_sure, -gap, -1) & near(places, is_sure, 1, gap)
    beside = near(places + texts.paragraphs[texts.unit_bounds[units]], is_free, -1, 1)
    return np.asarray(beside | between & near(places, is_free, -gap, gap))
