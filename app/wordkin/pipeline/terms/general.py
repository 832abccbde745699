"""Words' frequencies in general language."""

from collections.abc import Sequence
from functools import cache
from itertools import chain

import numpy as np

from wordkin.arrays import Array
from wordkin.pipeline.prior.frequencies import frequency_bands


def general_shares(words: Sequence[str], language: str) -> Array:
    """Each word's share of general text, or 0. A language without a list gives only zeros."""
    known, shares = _by_hash(language)
    asked = np.array([hash(word.casefold()) for word in words], np.int64)
    places = np.searchsorted(known[:-1], asked)
    return np.where(known[places] == asked, shares[places], 0)


@cache
def _by_hash(language: str) -> tuple[Array, Array]:
    """A tenth of the list's own size, so that a process can keep it. One place is spare."""
    bands = frequency_bands(language)
    hashes = np.fromiter(map(hash, chain.from_iterable(words for words, _ in bands)), np.int64)
    shares = np.repeat([share for _, share in bands], [len(words) for words, _ in bands])
    order = np.argsort(hashes)
    return np.append(hashes[order], 0), np.append(shares[order], 0)
