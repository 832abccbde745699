"""Array helpers for items that are grouped by a key."""

from itertools import pairwise

import numpy as np

from wordkin.arrays import Array


def firsts(keys: Array) -> Array:
    """Whether each key differs from the one before it."""
    differs = np.ones(len(keys), bool)
    differs[1:] = keys[1:] != keys[:-1]
    return differs


def ranks(keys: Array) -> Array:
    """For each item, how many of its group come before it."""
    order = np.argsort(keys, kind="stable")
    places = np.arange(len(keys))
    found = np.empty_like(places)
    found[order] = places - np.maximum.accumulate(places * firsts(keys[order]))
    return found


def group_sum(keys: Array, values: Array) -> Array:
    """For each item, the sum over its group."""
    _, groups = np.unique(keys, return_inverse=True)
    return np.asarray(np.bincount(groups, values)[groups])


def group_max(keys: Array, values: Array) -> Array:
    """For each item, the highest value in its group."""
    distinct, groups = np.unique(keys, return_inverse=True)
    highest = np.full(len(distinct), -np.inf)
    np.maximum.at(highest, groups, values.astype(float))
    return np.asarray(highest[groups])


def grouped(keys: Array) -> list[Array]:
    """The items of each group, by ascending key."""
    order = np.argsort(keys, kind="stable")
    bounds = [*np.flatnonzero(firsts(keys[order])).tolist(), len(keys)]
    return [order[start:stop] for start, stop in pairwise(bounds)]


def runs_of(flags: Array) -> list[tuple[int, int]]:
    """The start and stop of each run of true values."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))
