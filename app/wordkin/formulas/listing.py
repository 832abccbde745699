"""Which of a word's nearest words its grouped list shows. A build and a query both ask here.

A rare word's vector is noisy, and there are many, so some come near any word by luck. The first
ten are therefore chosen with a handicap for being rarer than the word itself.
"""

import numpy as np

from wordkin.arrays import Array

# Set on wiki-40m by WordNet's links, which are as many for handicaps from 0.02 to 0.05.
POOL = 64  # the nearest words, among which the first ten are chosen
_HANDICAP = 0.03  # in cosine, for each e-fold that a neighbour is rarer
_CHOSEN = 10
NO_GROUP = -1


def listed(groups: Array, cosines: Array, rarity: Array) -> Array:
    """A mask over rankings, a row each, closest first. It keeps at most one word of a group.

    `groups` has NO_GROUP for what may not be listed. `rarity` is the word's frequency over each
    neighbour's. A longer ranking, from POOL on, only adds to the end of the list.
    """
    merits = (cosines - _HANDICAP * np.log(rarity.clip(1)))[:, :POOL]
    by_merit = np.argsort(-merits, kind="stable")
    firsts = first_of_each(np.take_along_axis(groups, by_merit, 1))
    chosen = np.zeros(groups.shape, bool)
    np.put_along_axis(chosen, by_merit, firsts & (firsts.cumsum(1) <= _CHOSEN), 1)
    # A word that was held back stays out, or the first ten would change with the list's length.
    later = chosen[:, ::-1].cumsum(1)[:, ::-1] == 0
    return first_of_each(np.where(chosen | later, groups, NO_GROUP))


def first_of_each(groups: Array) -> Array:
    """A mask of each group's first place in each row."""
    order = np.argsort(groups, kind="stable")
    opens = np.diff(np.take_along_axis(groups, order, -1), prepend=NO_GROUP) != 0
    firsts = np.empty(groups.shape, bool)
    np.put_along_axis(firsts, order, opens, -1)
    return firsts
