"""The part by which `/reuse` searches the kept documents: which blocks have which trigrams."""

from dataclasses import dataclass

import numpy as np

from wordkin.arrays import Array

BLOCK_BITS = 27
MOST_BLOCKS_PER_TRIGRAM = 32
_BLOCK_MASK = np.uint64(2**BLOCK_BITS - 1)


def entries_for(trigrams: Array, block: int) -> Array:
    """The high bits of each trigram's hash, followed by the block's number."""
    return np.asarray(trigrams & ~_BLOCK_MASK | np.uint64(block))


@dataclass(frozen=True)
class ArchiveIndex:
    """Block n is the characters from `starts[n]` to `stops[n]` of kept document `documents[n]`."""

    entries: Array  # ascending
    documents: Array
    starts: Array
    stops: Array

    def blocks_with(self, trigrams: Array) -> tuple[Array, Array]:
        """Pairs of a place in `trigrams` and a block that has that trigram."""
        first = np.searchsorted(self.entries, trigrams & ~_BLOCK_MASK)
        counts = np.searchsorted(self.entries, trigrams | _BLOCK_MASK, "right") - first
        places = np.repeat(np.arange(len(trigrams)), counts)
        cells = np.arange(len(places)) + (first - (np.cumsum(counts) - counts))[places]
        return places, (self.entries[cells] & _BLOCK_MASK).astype(np.int64)
