"""Weighing the text around a word, so that what tells the word's senses apart stands out."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from wordkin.arrays import Array
from wordkin.formulas.association import positive_log
from wordkin.query.core.cache import recently_asked
from wordkin.query.core.loaded_model import LoadedModel
from wordkin.query.senses import tuning
from wordkin.query.senses.context_profile import ContextProfile, context_profile
from wordkin.query.senses.surroundings import Surroundings
from wordkin.store.parts import WindowCounts


@dataclass(frozen=True)
class ContextWeights:
    directions: Array  # L, with L L' = C / (C + HALF_VARIANCE) for the contexts' moments C
    associations: Any = None  # sparse: how each word of the vocabulary goes with each context

    def terms(self, model: LoadedModel, around: Surroundings) -> Array:
        """A row for each token. Their sum is the text's vector, of length 1 unless it is 0."""
        weights = around.weights(model)[:, None]
        terms = _summing_to_unit(weights * (model.dense.unit[around.ids] @ self.directions))
        if self.associations is None:
            return terms
        associations = _summing_to_unit(weights * self.associations[around.ids].toarray())
        return _summing_to_unit(np.hstack([terms, tuning.ASSOCIATIONS * associations]))


@recently_asked(16)
def context_weights(model: LoadedModel, word: int | None) -> ContextWeights:
    """It keeps the directions in which the word's contexts in the corpus vary."""
    vectors, window = model.dense.unit, model.stored.window_counts
    profile = None if word is None else context_profile(model, word)
    if profile is None or len(profile.ids) < tuning.FEWEST_CONTEXTS:
        return ContextWeights(np.eye(vectors.shape[1]))
    rows = vectors[profile.ids] * np.sqrt(profile.weights / profile.weights.sum())[:, None]
    root = np.linalg.cholesky(rows @ rows.T + tuning.HALF_VARIANCE * np.eye(len(rows)))
    return ContextWeights(
        np.linalg.solve(root, rows).T, window and _associations(model, window, profile)
    )


def _associations(model: LoadedModel, window: WindowCounts, profile: ContextProfile) -> Any:
    """Rows of PPMI at length 1, which keep the detail that the SVD smooths away."""
    cells = []
    for place, context in enumerate(profile.ids.tolist()):
        ids, counts = window.row(context)
        ratios = counts / window.row_sums[ids] * (window.total / window.row_sums[context])
        telling = (ratios > 1) & (model.probabilities[ids] < tuning.TOO_COMMON)
        values = positive_log(ratios[telling]) * np.sqrt(profile.weights[place])
        cells.append((ids[telling], np.full(len(values), place), values))
    words, places, values = map(np.concatenate, zip(*cells, strict=True))
    values /= np.sqrt(np.bincount(words, values**2))[words]
    shape, own = (len(model.entries), len(profile.ids)), np.arange(len(profile.ids))
    itself = csr_array((np.full(len(own), tuning.ITSELF), (profile.ids, own)), shape)
    return (csr_array((values, (words, places)), shape) + itself).astype(np.float32)


def _summing_to_unit(terms: Array) -> Array:
    return np.asarray(terms / (np.linalg.norm(terms.sum(axis=0)) or 1))
