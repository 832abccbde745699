"""Choosing how many singular values to keep. `values` fall from first to last."""

import numpy as np

from wordkin.arrays import Array
from wordkin.recipe import Convention


def contributions(values: Array, convention: Convention) -> Array:
    return np.square(values) if convention == "squared" else values


def shares(values: Array, total: float, convention: Convention) -> Array:
    """What the first 1, 2, ... components make up of `total`, which is the whole matrix's."""
    return np.asarray(np.minimum(np.cumsum(contributions(values, convention)) / total, 1))


def by_threshold(cumulative_shares: Array, threshold: float) -> int | None:
    """The fewest components that reach the threshold (Jolliffe 2002), or None if all fall short."""
    reached = np.flatnonzero(cumulative_shares >= threshold - 1e-6)
    return int(reached[0]) + 1 if len(reached) else None


def by_elbow(values: Array) -> int:
    """How many values come before the one farthest below the chord from first to last.

    Cattell's (1966) scree test, with the knee found as by Satopää et al. (2011).
    """
    below = np.linspace(values[0], values[-1], len(values)) - values
    return int(np.argmax(below)) if below.max() > 1e-9 * values[0] else len(values)
