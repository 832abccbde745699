"""How the text around a word is seen, so that what tells the word's senses apart stands out."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from wordkin.arrays import Array
from wordkin.query.core.cache import recently_asked
from wordkin.query.core.lexicon import Lexicon
from wordkin.query.senses.context_profile import Company, company
from wordkin.query.senses.surroundings import Surroundings
from wordkin.store.parts import WindowCounts

# A direction that holds this share of the companions' variance passes at half strength.
_HALF_VARIANCE = 0.02
_FEWEST_COMPANIONS = 100  # a lens made of fewer would hide most of any text
_PROFILE = 1.5  # its weight, beside 1 for the vectors
_ITSELF = 0.5  # what a companion adds to its own place in a profile
_TOO_COMMON = 2e-3  # share of the corpus; such a word goes with every companion


@dataclass(frozen=True)
class Lens:
    directions: Array  # L, with L L' = C / (C + _HALF_VARIANCE) for the companions' moments C
    profiles: Any = None  # sparse: how each word of the vocabulary goes with each companion

    def terms(self, lexicon: Lexicon, around: Surroundings) -> Array:
        """A row for each token. Their sum is the text as seen, and has length 1 unless it is 0."""
        weights = around.weights(lexicon)[:, None]
        terms = _summing_to_unit(weights * (lexicon.dense.unit[around.ids] @ self.directions))
        if self.profiles is None:
            return terms
        profiles = _summing_to_unit(weights * self.profiles[around.ids].toarray())
        return _summing_to_unit(np.hstack([terms, _PROFILE * profiles]))


@recently_asked(16)
def lens_for(lexicon: Lexicon, word: int | None) -> Lens:
    """It keeps the directions in which the word's companions in the corpus vary."""
    vectors, window = lexicon.dense.unit, lexicon.model.window_counts
    kept = None if word is None else company(lexicon, word)
    if kept is None or len(kept.ids) < _FEWEST_COMPANIONS:
        return Lens(np.eye(vectors.shape[1]))
    rows = vectors[kept.ids] * np.sqrt(kept.weights / kept.weights.sum())[:, None]
    root = np.linalg.cholesky(rows @ rows.T + _HALF_VARIANCE * np.eye(len(rows)))
    return Lens(np.linalg.solve(root, rows).T, window and _profiles(lexicon, window, kept))


def _profiles(lexicon: Lexicon, window: WindowCounts, kept: Company) -> Any:
    """Rows of PPMI at length 1, which keep the detail that the SVD smooths away."""
    cells = []
    for place, companion in enumerate(kept.ids.tolist()):
        ids, counts = window.row(companion)
        ratios = counts / window.row_sums[ids] * (window.total / window.row_sums[companion])
        telling = (ratios > 1) & (lexicon.probabilities[ids] < _TOO_COMMON)
        values = np.log(ratios[telling]) * np.sqrt(kept.weights[place])
        cells.append((ids[telling], np.full(len(values), place), values))
    words, places, values = map(np.concatenate, zip(*cells, strict=True))
    values /= np.sqrt(np.bincount(words, values**2))[words]
    shape, own = (len(lexicon.entries), len(kept.ids)), np.arange(len(kept.ids))
    itself = csr_array((np.full(len(own), _ITSELF), (kept.ids, own)), shape)
    return (csr_array((values, (words, places)), shape) + itself).astype(np.float32)


def _summing_to_unit(terms: Array) -> Array:
    return np.asarray(terms / (np.linalg.norm(terms.sum(axis=0)) or 1))
