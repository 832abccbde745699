"""The part with the topics of a collection's passages, as they were when the model was built."""

from dataclasses import dataclass

import numpy as np

from wordkin.arrays import Array


@dataclass(frozen=True)
class Topics:
    """An LSA basis over the terms that several passages have."""

    keys: Array  # of the terms, hashed as in a forward index, ascending
    idf: Array  # of each term, and last that of a term in one passage
    basis: Array  # terms by topics

    def rows(self, keys: Array) -> Array:
        """-1 for a term without a topic."""
        rows = self.keys.searchsorted(keys).clip(max=len(self.keys) - 1)
        return np.where(self.keys[rows] == keys, rows, -1)
