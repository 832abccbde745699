"""Hashes of word trigrams, by which an archive finds the documents that a text may copy."""

import zlib
from itertools import chain

import numpy as np

from wordkin.arrays import Array
from wordkin.text.disguises import visible
from wordkin.text.plain_words import WORD, word_key

_MIX = np.uint64(0x9E3779B97F4A7C15)


def digest(*columns: Array) -> Array:
    """A 64-bit hash of each row of whole numbers, which depends on their order."""
    mixed: Array = np.ones(len(columns[0]), np.uint64)
    for column in columns:
        mixed = (mixed * _MIX + column.astype(np.uint64)) * _MIX
        mixed ^= mixed >> np.uint64(29)
    return mixed


class Fingerprinter(dict[str, list[int]]):
    """It keeps the word hashes of each run of non-space characters, as most runs recur."""

    def trigrams(self, text: str) -> Array:
        """A hash for each three words in a row, in the text's order."""
        words = np.fromiter(chain.from_iterable(map(self.__getitem__, text.split())), np.uint32)
        return digest(words[:-2], words[1:-1], words[2:])

    def __missing__(self, run: str) -> list[int]:
        bare = run.strip('.,;:()"')
        is_plain = bare.isascii() and bare.isalnum()
        words = [bare] if is_plain else WORD.findall(visible(run), concurrent=False)
        hashes = self[run] = [zlib.crc32(word_key(word).encode()) for word in words]
        return hashes
