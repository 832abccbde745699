"""How alike two texts are in their words, whether or not a passage is found."""

import numpy as np
from scipy import sparse

from wordkin.arrays import Array
from wordkin.reuse.texts import Texts


class Containment:
    """The share of a text's distinct words that another has too, without those ignored or cited.

    What a text keeps using is its topic's vocabulary, so a word used n times weighs 1 / n.
    """

    def __init__(self, texts: Texts) -> None:
        counted = np.flatnonzero(texts.marks == 0)
        cells = texts.text_of_unit[texts.unit_of_position[counted]], texts.words[counted]
        shape = len(texts.strings), len(texts.spellings)
        self._uses = sparse.csr_array((np.ones(len(counted), np.float32), cells), shape)
        self._holders = self._uses.sign().T.tocsr()

    def of(self, text: int) -> Array:
        """Shape (texts,): from 0 to 1."""
        own = self._uses[[text]]
        weights = 1 / own.data.astype(float)
        return np.asarray(weights / weights.sum() @ self._holders[own.indices])
