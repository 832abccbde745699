"""Setting aside the words that a text has from those listed under `ignore`."""

from dataclasses import replace

import numpy as np

from wordkin.arrays import Array
from wordkin.reuse.collection import Collection
from wordkin.text.fingerprints import digest

_QUOTE = 6  # words in a row; a shorter entry must be there whole


def set_aside(collection: Collection, texts: range, ignore: range) -> tuple[Collection, Array]:
    """The collection with its units cut at the edges of ignored words, and which those are."""
    ignored = np.zeros(len(collection.words), bool)
    own = collection.positions(texts)
    entries = [collection.words[collection.positions(range(entry, entry + 1))] for entry in ignore]
    for length in {min(len(entry), _QUOTE) for entry in entries} - {0}:
        wanted = [_runs(entry, length) for entry in entries if min(len(entry), _QUOTE) == length]
        quoted = np.isin(_runs(collection.words[own], length), np.concatenate(wanted))
        starts = own.start + np.flatnonzero(quoted)
        text_ends = collection.text_bounds[np.searchsorted(collection.text_bounds, starts, "right")]
        ignored[starts[starts + length <= text_ends, None] + np.arange(length)] = True
    edges = np.flatnonzero(ignored[1:] != ignored[:-1]) + 1
    opens = collection.opens.copy()
    opens[edges] = True
    return replace(
        collection, unit_bounds=np.union1d(collection.unit_bounds, edges), opens=opens
    ), ignored


def _runs(words: Array, length: int) -> Array:
    count = max(len(words) - length + 1, 0)
    return digest(*(words[shift : shift + count] for shift in range(length)))
