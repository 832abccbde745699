"""Which of a word's nearest words its grouped list shows. A build and a query both ask here.

A rare word's vector is noisy, and there are many, so some come near any word by luck. The first
ten are therefore chosen with a handicap for being rarer than the word itself. A prior's general
words far outnumber a small corpus's own, so they get only some of the ten places.
"""

from typing import NamedTuple

import numpy as np

from wordkin.arrays import Array

# Set on wiki-40m by WordNet's links, which are as many for handicaps from 0.02 to 0.05.
POOL = 64  # the nearest words, among which the first ten are chosen
_HANDICAP = 0.03  # in cosine, for each e-fold that a neighbour is rarer
_CHOSEN = 10
NO_GROUP = -1
# Set on the PostgreSQL manual. General words get no place beside a word that rests on the corpus,
# and half beside one that rests on the prior; and any that the corpus's words leave empty.
_PRIOR_SHARES, _GENERAL_PLACES = (0.3, 0.8), (0, 5)
_GENERAL_HANDICAP = 0.05  # so that of two forms, the corpus's is shown


class General(NamedTuple):
    mask: Array  # which neighbours are general words
    prior_shares: Array  # the prior's share in the vector of each row's word


def listed(groups: Array, cosines: Array, rarity: Array, general: General | None = None) -> Array:
    """A mask over rankings, a row each, closest first. It keeps at most one word of a group.

    `groups` has NO_GROUP for what may not be listed. `rarity` is the word's frequency over each
    neighbour's. A longer ranking, from POOL on, only adds to the end of the list.
    """
    merits = (cosines - _HANDICAP * np.log(rarity.clip(1)))[:, :POOL]
    if general is None:
        by_merit = np.argsort(-merits, kind="stable")
    else:
        by_merit = _with_surplus_last(groups, merits, general)
    firsts = first_of_each(np.take_along_axis(groups, by_merit, 1))
    chosen = np.zeros(groups.shape, bool)
    np.put_along_axis(chosen, by_merit, firsts & (firsts.cumsum(1) <= _CHOSEN), 1)
    # A word that was held back stays out, or the first ten would change with the list's length.
    later = chosen[:, ::-1].cumsum(1)[:, ::-1] == 0
    return first_of_each(np.where(chosen | later, groups, NO_GROUP))


def _with_surplus_last(groups: Array, merits: Array, general: General) -> Array:
    """The order of merit, but general words beyond their places come after all others."""
    by_merit = np.argsort(_GENERAL_HANDICAP * general.mask[:, :POOL] - merits, kind="stable")
    is_general = np.take_along_axis(general.mask, by_merit, 1)
    taken = (is_general & first_of_each(np.take_along_axis(groups, by_merit, 1))).cumsum(1)
    places = np.interp(general.prior_shares, _PRIOR_SHARES, _GENERAL_PLACES).round()
    surplus = is_general & (taken > places[:, None])
    return np.take_along_axis(by_merit, np.argsort(surplus, kind="stable"), 1)


def first_of_each(groups: Array) -> Array:
    """A mask of each group's first place in each row."""
    order = np.argsort(groups, kind="stable")
    opens = np.diff(np.take_along_axis(groups, order, -1), prepend=NO_GROUP) != 0
    firsts = np.empty(groups.shape, bool)
    np.put_along_axis(firsts, order, opens, -1)
    return firsts
