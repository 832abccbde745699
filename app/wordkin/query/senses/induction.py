"""Finding a word's senses in its counts.

A word's contexts are first split into many small groups: for "violin", other instruments,
kinds of piece, composers. Each group then names its substitutes, the words like the target that
have the same contexts. Groups with like substitutes are one sense: "cello" suits all those of
"violin", but no word suits both the drums and the perch of "bass".
"""

from dataclasses import dataclass

import numpy as np

from wordkin.arrays import Array, top, unit
from wordkin.query.core.cache import per_model, recently_asked
from wordkin.query.core.loaded_model import LoadedModel
from wordkin.query.matching.calibration import typical_words
from wordkin.query.senses import grouping, tuning
from wordkin.query.senses.context_profile import (
    ContextProfile,
    context_profile,
    likeness,
    ppmi_table,
)

_CENTRE_SAMPLE = 300


@dataclass(frozen=True)
class Induced:
    """Senses are numbered from 0 by falling share."""

    profile: ContextProfile
    senses: Array  # of each context
    shares: Array
    candidates: Array  # ids of possible substitutes
    fits: Array  # senses by candidates

    def vectors(self, model: LoadedModel) -> Array:
        """The unit mean of each sense's contexts."""
        weighed = model.dense.unit[self.profile.ids] * self.profile.weights[:, None]
        return unit(grouping.sums(weighed, self.senses))


@recently_asked(256)  # callers ask about one word in text after text
def induce(model: LoadedModel, word: int, max_senses: int, max_similarity: float) -> Induced | None:
    """None if nothing is typical of the word's surroundings."""
    profile = context_profile(model, word)
    if not len(profile.ids):
        return None
    cosines = likeness(model, word)
    candidates = np.sort(top(cosines, tuning.CANDIDATES))
    features, association = _describe(model, profile.ids, candidates)
    wanted = min(tuning.FIRST_GROUPS, max(len(profile.ids) // tuning.CONTEXTS_PER_GROUP, 1))
    groups = grouping.split(features, wanted, profile.weights)

    # The root lets a rare sense's substitutes through, which are only faintly like the word.
    fits = association * profile.weights[:, None].astype("f") * np.sqrt(cosines[candidates])
    substitutes = _mean_substitutes(model, candidates, grouping.sums(fits, groups))
    senses = _join_alike(substitutes, max_senses, max_similarity)[groups]

    strengths = np.bincount(senses, profile.weights**2)
    order = np.argsort(-strengths, kind="stable")
    senses = np.argsort(order)[senses]
    shares = strengths[order] / strengths.sum()
    return Induced(profile, senses, shares, candidates, grouping.sums(fits, senses))


def _describe(model: LoadedModel, contexts: Array, candidates: Array) -> tuple[Array, Array]:
    """Unit vectors by which to group the contexts, and how each goes with each candidate."""
    vectors, window = model.dense.unit[contexts], model.stored.window_counts
    if window is None:
        return vectors, (vectors @ model.dense.unit[candidates].T).clip(0) ** 2
    columns = np.union1d(contexts, candidates)
    table = ppmi_table(window, contexts, columns)
    # Vectors alone sort contexts by part of speech; those of one sense also occur together.
    mutual = table[:, np.searchsorted(columns, contexts)]
    np.fill_diagonal(mutual, mutual.max(axis=1))
    features = unit(np.hstack([vectors, unit(mutual)]))
    return features, table[:, np.searchsorted(columns, candidates)]


def _mean_substitutes(model: LoadedModel, candidates: Array, fits: Array) -> Array:
    vectors, centre, means = model.dense.unit, _centre(model), []
    for fit in fits:
        best = top(fit, tuning.SENSE_SUBSTITUTES)
        means.append(fit[best] @ (vectors[candidates[best]] - centre))
    return unit(np.array(means))


@per_model
def _centre(model: LoadedModel) -> Array:
    """In a space that is not centred, the means of any two sets of words would look alike."""
    return np.asarray(model.dense.unit[typical_words(model, _CENTRE_SAMPLE)].mean(axis=0))


def _join_alike(substitutes: Array, max_senses: int, max_similarity: float) -> Array:
    if len(substitutes) == 1:
        return np.zeros(1, np.int64)
    joins = grouping.tree(substitutes, "average")
    distinct = 1 + int(np.count_nonzero(joins[:, 2] > 1 - max_similarity))
    return grouping.cut(joins, min(distinct, max_senses))
