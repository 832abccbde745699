"""Numbering and reordering packed names, each ended by a NUL.

A dict would do the same, but holds the interpreter's lock, and so keeps a build to one core.
"""

from typing import Any, NamedTuple

import numpy as np

from wordkin.arrays import Array
from wordkin.pipeline.runtime.jit import bare_kernel, inlined, kernel


class Register(NamedTuple):
    """A hash table of names."""

    slots: Array  # a name's number plus one, or 0
    names: Array  # the distinct ones, packed
    starts: Array  # into `names`


def new_register(most: int, size: int) -> Register:
    """With room for so many names, of so many bytes together."""
    slots = np.zeros(1 << int(1.3 * most + 1).bit_length(), np.int32)
    return Register(slots, np.empty(size, np.uint8), np.zeros(most + 1, np.int32))


def number_names(packed: Array) -> tuple[Array, Array]:
    """A number for each name, in the order of first sight, and the distinct names."""
    stops = np.flatnonzero(packed == 0)
    numbers, register = np.empty(len(stops), np.int32), new_register(len(stops), len(packed))
    known = _enter_all(packed, stops, register, numbers)
    return numbers, register.names[: register.starts[known]]


@bare_kernel
def _enter_all(packed: Array, stops: Array, register: Register, numbers: Array) -> int:
    known = start = 0
    for name, stop in enumerate(stops):
        numbers[name] = enter(packed, start, stop, register, known)
        known += numbers[name] == known
        start = stop + 1
    return known


@kernel
def grouped(packed: Array, buckets: int) -> tuple[Array, Array, Array]:
    """The names in the order of their hashes' buckets; that order; and each one's bucket."""
    starts = np.append(0, np.flatnonzero(packed == 0) + 1)
    homes = np.empty(len(starts) - 1, np.int64)
    for name in range(len(homes)):
        homes[name] = _hash(packed, starts[name], starts[name + 1] - 1) * buckets >> 32
    order, moved, filled = np.argsort(homes, kind="mergesort"), np.empty_like(packed), 0
    for name in order:
        for place in range(starts[name], starts[name + 1]):
            moved[filled] = packed[place]
            filled += 1
    return moved, order, homes[order]


@inlined
def enter(text: Array, start: int, stop: int, register: Register, known: int) -> Any:
    """The number of the name `text[start:stop]`. A new one gets `known`."""
    slots, names, starts = register
    slot = _hash(text, start, stop) & (len(slots) - 1)
    while slots[slot]:
        place, other = start, starts[slots[slot] - 1]
        while place < stop and text[place] == names[other]:
            place, other = place + 1, other + 1
        if place == stop and names[other] == 0:
            return slots[slot] - 1
        slot = (slot + 1) & (len(slots) - 1)
    slots[slot], starts[known + 1] = known + 1, starts[known] + stop - start + 1
    for offset in range(stop - start):
        names[starts[known] + offset] = text[start + offset]
    names[starts[known + 1] - 1] = 0
    return known


@inlined
def _hash(text: Array, start: int, stop: int) -> Any:
    """32 bits. Kept shards are grouped by it, so it must never change."""
    code = np.uint64(0)
    for place in range(start, stop):
        code = (code + np.uint64(text[place])) * np.uint64(0x9E3779B97F4A7C15)
    return np.int64(code >> np.uint64(32))
