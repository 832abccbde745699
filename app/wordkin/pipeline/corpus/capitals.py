"""How often words are written with a capital, which later tells names from other words."""

from collections.abc import Sequence

import numpy as np

from wordkin.arrays import Array


def capital_shares(written: Sequence[str], numbers: Array, uses: Array) -> Array:
    """For each word, the share of its uses that begin with a capital letter."""
    capital = np.char.isupper(np.array(written, "U1"))
    is_word = numbers >= 0
    capitals = np.bincount(numbers[is_word], (uses * capital)[is_word])
    return np.asarray(capitals / np.bincount(numbers[is_word], uses[is_word]))
