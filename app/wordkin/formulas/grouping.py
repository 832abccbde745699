"""Keeping one word of each group of forms in a ranking. A build and a query both ask here."""

import numpy as np

from wordkin.arrays import Array

NO_GROUP = -1


def first_of_each(groups: Array) -> Array:
    """A mask of each group's first place in each row."""
    order = np.argsort(groups, kind="stable")
    opens = np.diff(np.take_along_axis(groups, order, -1), prepend=NO_GROUP) != 0
    firsts = np.empty(groups.shape, bool)
    np.put_along_axis(firsts, order, opens, -1)
    return firsts
