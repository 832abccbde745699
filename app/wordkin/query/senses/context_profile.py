"""A word's most typical contexts in the corpus, and the words that are used like it."""

from dataclasses import dataclass

import numpy as np

from wordkin.arrays import Array, top
from wordkin.formulas.association import positive_log
from wordkin.formulas.weights import smooth_inverse_frequency
from wordkin.query.core.loaded_model import LoadedModel
from wordkin.query.senses import tuning
from wordkin.store.parts import WindowCounts

_COMPARED = 100_000  # the most frequent words, so that a huge model costs no more


@dataclass(frozen=True)
class ContextProfile:
    """The words most typical of a word's surroundings, strongest first. It may be empty."""

    ids: Array
    weights: Array
    counts: Array | None  # times in the word's window; None where neighbours stand in


def context_profile(model: LoadedModel, word: int) -> ContextProfile:
    """From the window counts. In a model that has none, the word's neighbours stand in."""
    window = model.stored.window_counts
    if window is None:
        cosines = likeness(model, word)
        near = _strongest(cosines)
        return ContextProfile(near, cosines[near].astype(np.float64), None)
    ids, counts = window.row(word)
    expected = window.row_sums[ids] * (window.row_sums[word] / max(window.total, 1))
    # Half the Poisson deviance: how surely the pair occurs more often than by chance.
    surprise = counts * np.log(counts / expected) - (counts - expected)
    telling = (counts > np.maximum(expected, 1)) & (ids != word) & (model.dense.lengths[ids] > 0)
    strengths = surprise * informativeness(model, ids) * telling
    best = _strongest(strengths)
    return ContextProfile(ids[best], np.sqrt(strengths[best]), counts[best])


def informativeness(model: LoadedModel, ids: Array) -> Array:
    """Near 0 for "the", and near 1 for all but the most frequent words."""
    return smooth_inverse_frequency(model.probabilities[ids])


def likeness(model: LoadedModel, word: int) -> Array:
    """The word's cosine with each frequent word, by id; 0 with itself, and where negative."""
    vectors = model.dense.unit
    cosines: Array = (vectors[:_COMPARED] @ vectors[word]).clip(0)
    cosines[word : word + 1] = 0
    return cosines


def ppmi_table(window: WindowCounts, rows: Array, columns: Array) -> Array:
    """PPMI of these words with those, in nats. `columns` holds no id twice."""
    places = np.full(len(window.row_sums), len(columns))  # other words land in a spare column
    places[columns] = np.arange(len(columns))
    counts = np.zeros((len(rows), len(columns) + 1), np.float32)
    for line, word in zip(counts, rows.tolist(), strict=True):
        ids, values = window.row(word)
        line[places.take(ids)] = values
    row_sums, column_sums = (window.row_sums[ids].clip(1) for ids in (rows, columns))
    expected = np.outer((row_sums / window.total).astype("f"), column_sums.astype("f"))
    return positive_log(counts[:, :-1] / expected)


def _strongest(scores: Array) -> Array:
    best = top(scores, tuning.CONTEXTS)
    return best[scores[best] > 0]
