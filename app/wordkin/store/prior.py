"""What a model keeps of its prior, and how common its words are."""

from dataclasses import dataclass

import numpy as np

from wordkin.arrays import Array

# General frequencies count as a text of this many tokens, so they rule in a corpus far smaller
# than this and fade in one far larger.
_GENERAL_TOKENS = 250_000


@dataclass(frozen=True)
class PriorWords:
    frequencies: Array  # each word's share of general text; 0 if the prior does not list it
    shares: Array  # how much of each word's vector came from the prior, from 0 to 1


def word_probabilities(words: int, counts: Array | None, tokens: int, prior: Array | None) -> Array:
    """Each word's share of running text.

    A prior's frequencies smooth the counts as a Dirichlet prior (Zhai and Lafferty, 2001).
    Imported vectors have no counts, and follow Zipf's law.
    """
    if counts is None:
        shares = 1 / np.arange(1, words + 1)
        return np.asarray(shares / shares.sum())
    if prior is None:
        return np.asarray(counts / tokens)
    return np.asarray((counts + _GENERAL_TOKENS * prior.astype(float)) / (tokens + _GENERAL_TOKENS))
