"""The best path of a unit's words through a window of a source, for many such pairs at once.

This is the algorithm of Viterbi (1967). Its state is the column that was last taken.
"""

import numpy as np

from wordkin.arrays import Array
from wordkin.reuse.tuning import ADDITION, FAR_JUMP, JUMP, JUMP_PER_WORD, WINDOW

NEVER = np.float32(-1e4)  # the gain of a word that cannot be taken from a column

_DISTANCES = np.abs(np.subtract.outer(np.arange(WINDOW), np.arange(WINDOW) - 1))
_JUMP_COSTS = np.minimum(JUMP + JUMP_PER_WORD * _DISTANCES, FAR_JUMP).astype(np.float32)


def best_paths(gains: Array, runs: Array) -> tuple[Array, Array]:
    """As pairs by words: the column that each word is taken from (or -1), and what it adds.

    Both arguments are words by window by pairs. `gains` is what taking a word from a column earns,
    and `runs` is whether that carries on from the word and the column before, with no jump.
    """
    return _trace_back(*_best_scores(gains, runs), runs)


def _best_scores(gains: Array, runs: Array) -> tuple[Array, Array]:
    """After each word, for each last column: the best score, and whether it took that word."""
    length, _, count = gains.shape
    best = np.empty((length + 1, WINDOW, count), np.float32)
    best[0] = JUMP - FAR_JUMP
    took = np.empty(gains.shape, bool)
    for word in range(length):
        arriving = _after_jump(best[word])
        np.maximum(arriving[1:], best[word, :-1], out=arriving[1:], where=runs[word, 1:])
        taking, adding = arriving + gains[word], best[word] - ADDITION
        took[word] = taking > adding
        np.maximum(taking, adding, out=best[word + 1])
    return best, took


def _trace_back(best: Array, took: Array, runs: Array) -> tuple[Array, Array]:
    length, _, count = took.shape
    pairs, state = np.arange(count), best[-1].argmax(axis=0)
    columns, added = np.empty((count, length), np.int64), np.empty((count, length), np.float32)
    for word in reversed(range(length)):
        costs = _JUMP_COSTS[:, state]
        costs[state - 1, pairs] *= ~runs[word, state, pairs]
        taken = took[word, state, pairs]
        origin = np.where(taken, (best[word] - costs).argmax(axis=0), state)
        columns[:, word] = np.where(taken, state, -1)
        added[:, word] = best[word + 1, state, pairs] - best[word, origin, pairs]
        state = origin
    return columns, added


def _after_jump(best: Array) -> Array:
    """For each column, the best score on arriving there: max of `best - _JUMP_COSTS`."""
    slope = np.arange(WINDOW, dtype=np.float32)[:, None] * np.float32(JUMP_PER_WORD)
    forward = np.maximum.accumulate(best + slope) - slope
    near = np.maximum.accumulate((best - slope)[::-1])[::-1] + slope - JUMP_PER_WORD
    np.maximum(near[1:], forward[:-1], out=near[1:])
    return np.asarray(np.maximum(near - JUMP, best.max(axis=0) - FAR_JUMP))
