"""Numbering and reordering packed words, each ended by a NUL.

A dict would do the same, but holds the interpreter's lock, and so keeps a build to one core.
"""

from typing import Any, NamedTuple

import numpy as np

from wordkin.arrays import Array
from wordkin.pipeline.runtime.jit import bare_kernel, inlined


class WordTable(NamedTuple):
    """A hash table of words."""

    slots: Array  # a word's number plus one, or 0
    words: Array  # the distinct ones, packed
    starts: Array  # into `words`


def new_word_table(most: int, size: int) -> WordTable:
    """With room for so many words, of so many bytes together."""
    slots = np.zeros(1 << int(1.3 * most + 1).bit_length(), np.int32)
    return WordTable(slots, np.empty(size, np.uint8), np.zeros(most + 1, np.int32))


def number_words(packed: Array) -> tuple[Array, Array]:
    """A number for each word, in the order of first sight, and the distinct words."""
    packed, stops = np.require(packed, requirements="W"), np.flatnonzero(packed == 0)
    numbers, table = np.empty(len(stops), np.int32), new_word_table(len(stops), len(packed))
    known = _enter_all(packed, stops, table, numbers)
    return numbers, table.words[: table.starts[known]]


@bare_kernel
def _enter_all(packed: Array, stops: Array, table: WordTable, numbers: Array) -> int:
    known = start = 0
    for word, stop in enumerate(stops):
        numbers[word] = enter(packed, start, stop, table, known)
        known += numbers[word] == known
        start = stop + 1
    return known


def grouped(packed: Array, buckets: int) -> tuple[Array, Array, Array]:
    """The words in the order of their hashes' buckets; that order; and each one's bucket."""
    packed = np.require(packed, requirements="W")  # a read-only array would be compiled for anew
    starts = np.append(0, np.flatnonzero(packed == 0) + 1)
    homes = np.empty(len(starts) - 1, np.uint16)  # numpy sorts 16 bits by radix
    _find_homes(packed, starts, buckets, homes)
    order, moved = np.argsort(homes, kind="stable"), np.empty_like(packed)
    _move(packed, starts, order, moved)
    return moved, order, homes[order]


@bare_kernel
def _find_homes(packed: Array, starts: Array, buckets: int, homes: Array) -> None:
    for word in range(len(homes)):
        homes[word] = _hash(packed, starts[word], starts[word + 1] - 1) * buckets >> 32


@bare_kernel
def _move(packed: Array, starts: Array, order: Array, moved: Array) -> None:
    filled = 0
    for word in order:
        for place in range(starts[word], starts[word + 1]):
            moved[filled] = packed[place]
            filled += 1


@inlined
def enter(text: Array, start: int, stop: int, table: WordTable, known: int) -> Any:
    """The number of the word `text[start:stop]`. A new one gets `known`."""
    slots, words, starts = table
    slot = _hash(text, start, stop) & (len(slots) - 1)
    while slots[slot]:
        place, other = start, starts[slots[slot] - 1]
        while place < stop and text[place] == words[other]:
            place, other = place + 1, other + 1
        if place == stop and words[other] == 0:
            return slots[slot] - 1
        slot = (slot + 1) & (len(slots) - 1)
    slots[slot], starts[known + 1] = known + 1, starts[known] + stop - start + 1
    for offset in range(stop - start):
        words[starts[known] + offset] = text[start + offset]
    words[starts[known + 1] - 1] = 0
    return known


@inlined
def _hash(text: Array, start: int, stop: int) -> Any:
    """32 bits. Kept shards are grouped by it, so it must never change."""
    code = np.uint64(0)
    for place in range(start, stop):
        code = (code + np.uint64(text[place])) * np.uint64(0x9E3779B97F4A7C15)
    return np.int64(code >> np.uint64(32))
