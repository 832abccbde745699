"""How well each known word would fit in another's place, by the raw counts.

Every word near the gap votes for the words that it was seen with in the corpus, by
log(1 + observed / expected). It counts for more if it was seen on the same side, and the two
words that touch the gap vote again with the adjacent counts.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse

from wordkin.arrays import Array, top
from wordkin.query.core.loaded_model import LoadedModel
from wordkin.query.senses import tuning
from wordkin.query.senses.context_profile import informativeness
from wordkin.query.senses.surroundings import Surroundings
from wordkin.store.parts import Counts, WindowCounts

_SHORTLIST = 2000
_LEFT, _FAR, _RIGHT = -1, 0, 1


def fit(model: LoadedModel, window: WindowCounts, uses: Sequence[Surroundings]) -> Array:
    """A score from 0 up for each word of the vocabulary, by id."""
    recipe, adjacent = model.manifest.recipe, model.stored.adjacent_counts
    size = recipe.pmi_window if recipe else 0
    voters = defaultdict[tuple[int, int], float](float)
    for use in uses:
        sides = np.where(np.abs(use.offsets) <= size, np.sign(use.offsets), _FAR)
        for word, side, nearness in zip(use.ids.tolist(), sides, use.nearness, strict=True):
            if side != _FAR or model.probabilities[word] < tuning.TOO_COMMON:
                voters[word, side] += nearness

    scores = np.zeros(len(model.entries), np.float32)
    totals = (window.row_sums + 2 * size * tuning.UNSEEN).astype(np.float32)
    for (word, side), weight in voters.items():
        ids, counts = _seen_with(window, word, side)
        share = np.float32(window.row_sums[word] / max(window.total, 1))
        scores[ids] += np.float32(_vote_weight(model, word, weight)) * np.log1p(
            counts / (totals[ids] * share)
        )
    if adjacent is not None:
        _add_adjacent(model, adjacent, uses, scores)
    return scores


def _vote_weight(model: LoadedModel, voters: Any, weights: Any) -> Any:
    """A repeated word adds less each time, and "her" says less than "tuned"."""
    return weights**tuning.REPEAT * (
        tuning.LEAST_VOTE + (1 - tuning.LEAST_VOTE) * informativeness(model, voters)
    )


def _seen_with(window: WindowCounts, word: int, side: int) -> tuple[Array, Array]:
    ids, counts = window.row(word)
    if side != _FAR:
        # A voter on the gap's left looks for words that stood on its own right.
        right = window.right(window.cells(word))
        same = right if side == _LEFT else counts - right
        counts = 2 * tuning.SAME_SIDE * same + (1 - tuning.SAME_SIDE) * counts
    return ids, counts.astype(np.float32)


def _add_adjacent(
    model: LoadedModel, adjacent: Counts, uses: Sequence[Surroundings], scores: Array
) -> None:
    shares = model.probabilities
    totals = np.maximum(adjacent.row_sums, adjacent.column_sums) + tuning.UNSEEN
    before, after = (
        np.unique(
            np.concatenate([use.ids[use.offsets == side] for use in uses]), return_counts=True
        )
        for side in (_LEFT, _RIGHT)
    )
    for word, times in zip(*before, strict=True):
        ids, counts = adjacent.row(word)
        scores[ids] += _vote_weight(model, word, times) * np.log1p(
            counts / (totals[ids] * shares[word])
        )

    # The table has rows only, so what precedes a word is looked up for the best so far alone.
    # Counts stop at 255 here, which the logarithm hardly notices.
    best, (words, repeats) = top(scores, _SHORTLIST), after
    table = sparse.csr_array(
        (adjacent.small, adjacent.indices, adjacent.indptr), shape=(len(scores), len(scores))
    )
    counts = table[best][:, words].toarray()
    scores[best] += np.log1p(counts / np.outer(totals[best], shares[words])) @ _vote_weight(
        model, words, repeats
    )
