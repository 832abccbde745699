"""Character n-grams, the features by which spelling predicts meaning."""

from collections.abc import Sequence

import numpy as np

from wordkin.arrays import Array, distinct

WORD_START, WORD_END = "\2", "\3"
_SIZES = range(3, 7)
_MIXER, _HASH_BITS = np.uint64(0x9E3779B97F4A7C15), np.uint64(38)


def ngrams(word: str) -> list[str]:
    marked = f"{WORD_START}{word}{WORD_END}"
    found = [marked[i : i + size] for size in _SIZES for i in range(len(marked) - size + 1)]
    return list(dict.fromkeys(found))


def hashed_ngrams(words: Sequence[str]) -> tuple[Array, Array]:
    """Hashes of all the words' `ngrams`, and where each word's start, as a CSR `indptr`."""
    text = "".join(f"{WORD_START}{word}{WORD_END}" for word in words)
    codes = np.frombuffer(text.encode("utf-32-le"), np.uint32)
    owners = np.repeat(np.arange(len(words), dtype=np.uint64), [len(word) + 2 for word in words])
    hashes, found = codes * _MIXER, []
    for size in range(2, _SIZES.stop):
        hashes = (hashes[:-1] + codes[size - 1 :]) * _MIXER
        if size in _SIZES:
            keys = owners[size - 1 :] << _HASH_BITS | hashes >> 64 - _HASH_BITS
            found.append(keys[owners[size - 1 :] == owners[: 1 - size]])
    keys = distinct(np.concatenate(found))
    starts = np.arange(len(words) + 1, dtype=np.uint64) << _HASH_BITS
    return np.searchsorted(keys, starts), keys & (1 << _HASH_BITS) - 1
