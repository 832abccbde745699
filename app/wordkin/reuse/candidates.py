"""Which units are worth aligning: those that share word pairs, found through an inverted index.

Every list here has a fixed cap, so the work grows linearly however often a sentence recurs.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from wordkin.arrays import Array, spans
from wordkin.reuse import tuning
from wordkin.reuse.collection import Collection
from wordkin.reuse.groups import firsts, group_max, group_sum, ranks
from wordkin.text.fingerprints import digest

_BLOCK = 2048
_UNIT_BITS = np.uint64(23)  # enough for MOST_WORDS units


class _Votes(NamedTuple):
    """A row for each pair of units that share keys."""

    units: Array
    source_units: Array
    votes: Array

    def where(self, rows: Array) -> "_Votes":
        return _Votes(*(column[rows] for column in self))


def index_units(collection: Collection) -> sparse.csr_array:
    """A row for each unit, with a 1 for each key that it shares with another unit."""
    entries = np.concatenate(_keyed_units(collection))
    entries.sort()
    entries = entries[firsts(entries)]
    bounds = np.append(np.flatnonzero(firsts(entries >> _UNIT_BITS)), len(entries))
    units = (entries & ~(~np.uint64(0) << _UNIT_BITS)).astype(np.int32)
    by_key = sparse.csr_array(
        (np.ones(len(units), np.float32), units, bounds.astype(np.int32)),
        shape=(len(bounds) - 1, len(collection.text_of_unit)),
    )
    return by_key[np.diff(bounds) > 1].T.tocsr()


def _keyed_units(collection: Collection) -> list[Array]:
    """Numbers that each hold a key and a unit that has it.

    Keys are runs of two and four lemmas, and unordered pairs of nearby content words, which
    outlast reordering and swapped synonyms.
    """

    def within_units(keys: Array, units: Array, reach: int) -> Array:
        inside = units[:-reach] == units[reach:]
        return np.asarray(keys[inside] << _UNIT_BITS | units[reach:][inside].astype(np.uint64))

    lemmas, units = collection.lemmas, collection.unit_of_position
    entries = [
        within_units(digest(lemmas[:-1], lemmas[1:]), units, 1),
        within_units(digest(lemmas[:-3], lemmas[1:-2], lemmas[2:-1], lemmas[3:]), units, 3),
    ]
    is_content = ~collection.is_function_word[collection.words]
    lemmas, units = lemmas[is_content], units[is_content]
    for reach in range(1, tuning.PAIR_REACH + 1):
        a, b = lemmas[:-reach], lemmas[reach:]
        entries.append(within_units(digest(-1 - np.minimum(a, b), np.maximum(a, b)), units, reach))
    return entries


def find_candidates(
    collection: Collection, index: sparse.csr_array, asking: Array, sources: range, authors: Array
) -> tuple[Array, Array]:
    """Pairs of one of the `asking` units and a unit of `sources` by another author.

    `authors` has a number for each text.
    """
    offered = collection.units(sources)
    offered = offered[~collection.repeats[offered]]
    author_of_unit = authors[collection.text_of_unit]
    postings = _postings(index[offered].T.tocsr(), author_of_unit[offered])
    pairs = [np.empty((2, 0), np.int64)]
    for block in spans(len(asking), _BLOCK):
        shared = (index[asking[block]] @ postings).tocoo()
        found = _Votes(asking[block][shared.row], offered[shared.col], shared.data)
        found = _contenders(found, author_of_unit)
        found = _in_order_of_preference(found, collection.text_of_unit)
        found = _within_caps(found, author_of_unit)
        pairs.append(np.stack([found.units, found.source_units]))
    units, source_units = np.concatenate(pairs, axis=1)
    return units, source_units


def _postings(by_key: sparse.csr_array, authors: Array) -> sparse.csr_array:
    """A few units for each key, with its vote, which is less the more units have it.

    Where there are too many, the authors take turns, so that one's drafts cannot fill the list.
    """
    sizes = np.diff(by_key.indptr)
    keys = np.repeat(np.arange(len(sizes)), sizes)
    crowded = np.flatnonzero(sizes[keys] > tuning.UNITS_PER_KEY)
    turns = ranks(keys[crowded] << 32 | authors[by_key.indices[crowded]])
    crowded = crowded[np.argsort(keys[crowded] << 32 | turns, kind="stable")]
    by_key.data = (sizes.clip(1, tuning.COMMON_KEY).astype(np.float32) ** -0.5)[keys]
    by_key.data[crowded[ranks(keys[crowded]) >= tuning.UNITS_PER_KEY]] = 0
    by_key.eliminate_zeros()
    return by_key


def _contenders(found: _Votes, author_of_unit: Array) -> _Votes:
    """The pairs by two authors that have enough votes, and not far fewer than the unit's best."""
    found = found.where(np.flatnonzero(found.votes >= tuning.LEAST_VOTES))
    found = found.where(author_of_unit[found.units] != author_of_unit[found.source_units])
    return found.where(found.votes >= tuning.SHARE_OF_LEADER * group_max(found.units, found.votes))


def _in_order_of_preference(found: _Votes, text_of_unit: Array) -> _Votes:
    """After its own best, a unit prefers the texts that its whole text resembles most.

    So where many texts are alike, a text is compared fully with a few, and not patchily with all.
    Texts that it hardly resembles could never be convicted, and are left out.
    """
    found = found.where(np.lexsort((found.source_units, -found.votes)))
    resemblance = _resemblance(found, text_of_unit)
    order = np.lexsort((-resemblance, ranks(found.units) > 0))
    return found.where(order[resemblance[order] >= tuning.LEAST_RESEMBLANCE])


def _resemblance(found: _Votes, text_of_unit: Array) -> Array:
    """For each pair, the votes of its two whole texts, counting each unit's first pair."""
    texts, sources = text_of_unit[found.units], text_of_unit[found.source_units]
    is_first = ranks(found.units << 32 | sources) == 0
    return group_sum(texts << 32 | sources, found.votes * is_first)


def _within_caps(found: _Votes, author_of_unit: Array) -> _Votes:
    by_author = found.units << 32 | author_of_unit[found.source_units]
    found = found.where(ranks(by_author) < tuning.CANDIDATES_PER_AUTHOR)
    return found.where(ranks(found.units) < tuning.CANDIDATES_PER_UNIT)
