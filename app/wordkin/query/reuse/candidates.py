"""Which units are worth aligning: those that share word pairs, found through an inverted index.

Every list here has a fixed cap, so the work grows linearly however often a sentence recurs.
"""

import numpy as np
from scipy import sparse

from wordkin.arrays import Array, spans
from wordkin.query.reuse.collection import Collection, digest

CANDIDATES_PER_UNIT = 6
_CANDIDATES_PER_TEXT = 2
_UNITS_PER_KEY = 16
_PAIR_REACH = 3  # a content word is paired with this many that follow it
_LEAST_VOTES = 1.2
_SHARE_OF_LEADER = 0.3
_COMMON_KEY = 49  # units; past this a key's vote stops falling, so a class of copies is still found
_BLOCK = 2048
_UNIT_BITS = np.uint64(23)  # enough for MOST_WORDS units


def index_units(collection: Collection, is_content: Array) -> sparse.csr_array:
    """A row for each unit, with a 1 for each of its keys.

    Keys are runs of two and four stems, and unordered pairs of nearby content words, which
    outlast reordering and swapped synonyms.
    """
    stems, units = collection.stems[collection.forms], collection.unit_of_position

    def entries(keys: Array, owners: Array, reach: int) -> Array:
        inside = owners[:-reach] == owners[reach:]
        packed = keys[inside] << _UNIT_BITS | owners[reach:][inside].astype(np.uint64)
        return np.asarray(packed)

    found = [
        entries(digest(stems[:-1], stems[1:]), units, 1),
        entries(digest(stems[:-3], stems[1:-2], stems[2:-1], stems[3:]), units, 3),
    ]
    stems, units = stems[is_content], units[is_content]
    for reach in range(1, _PAIR_REACH + 1):
        a, b = stems[:-reach], stems[reach:]
        found.append(entries(digest(-1 - np.minimum(a, b), np.maximum(a, b)), units, reach))
    packed = np.concatenate(found)
    found.clear()
    packed.sort()
    packed = packed[_firsts(packed)]
    bounds = np.append(np.flatnonzero(_firsts(packed >> _UNIT_BITS)), len(packed))
    owners = (packed & ~(~np.uint64(0) << _UNIT_BITS)).astype(np.int32)
    by_key = sparse.csr_array(
        (np.ones(len(owners), np.float32), owners, bounds.astype(np.int32)),
        shape=(len(bounds) - 1, len(collection.text_of_unit)),
    )
    return by_key[np.diff(bounds) > 1].T.tocsr()


def find_candidates(
    collection: Collection, index: sparse.csr_array, asking: Array, sources: range
) -> tuple[Array, Array]:
    """Pairs of one of the `asking` units and a unit of another text among `sources`."""
    offered = collection.units(sources)
    offered = offered[~collection.repeats[offered]]
    postings = _capped(index[offered].T.tocsr())
    pairs = [np.empty((2, 0), np.int64)]
    for block in spans(len(asking), _BLOCK):
        units = asking[block]
        votes = (index[units] @ postings).tocoo()
        pairs.append(_best(collection, units[votes.row], offered[votes.col], votes.data))
    units, source_units = np.concatenate(pairs, axis=1)
    return units, source_units


def _capped(postings: sparse.csr_array) -> sparse.csr_array:
    """Each key's first few units. The more units have a key, the less its vote counts."""
    sizes = np.diff(postings.indptr)
    kept = np.minimum(sizes, _UNITS_PER_KEY)
    bounds = np.append(0, np.cumsum(kept)).astype(postings.indptr.dtype)
    cells = np.arange(bounds[-1]) + np.repeat(postings.indptr[:-1] - bounds[:-1], kept)
    votes = np.repeat(sizes.clip(1, _COMMON_KEY).astype(np.float32) ** -0.5, kept)
    return sparse.csr_array((votes, postings.indices[cells], bounds), shape=postings.shape)


def _best(collection: Collection, units: Array, source_units: Array, votes: Array) -> Array:
    texts, sources = collection.text_of_unit[units], collection.text_of_unit[source_units]
    order = np.flatnonzero((votes >= _LEAST_VOTES) & (sources != texts))
    order = order[np.lexsort((source_units[order], -votes[order]))]
    order = order[_ranks(digest(units[order], sources[order])) < _CANDIDATES_PER_TEXT]
    _, leaders, unit_of = np.unique(units[order], return_index=True, return_inverse=True)
    is_leader = np.isin(np.arange(len(order)), leaders)
    contends = votes[order] >= _SHARE_OF_LEADER * votes[order][leaders][unit_of]
    order, is_leader = order[contends], is_leader[contends]
    # After its own best, a unit prefers the texts that its whole text resembles most. So where
    # many texts are alike, a text is compared fully with a few, and not patchily with them all.
    _, pair_of = np.unique(texts[order] << 32 | sources[order], return_inverse=True)
    resemblance = np.bincount(pair_of, votes[order])[pair_of]
    order = order[np.lexsort((-resemblance, ~is_leader))]
    order = order[_ranks(units[order]) < CANDIDATES_PER_UNIT]
    return np.stack([units[order], source_units[order]])


def _firsts(ascending: Array) -> Array:
    firsts = np.ones(len(ascending), bool)
    firsts[1:] = ascending[1:] != ascending[:-1]
    return firsts


def _ranks(groups: Array) -> Array:
    """For each item, how many of its group come before it."""
    order = np.argsort(groups, kind="stable")
    places = np.arange(len(groups))
    ranks = np.empty_like(places)
    ranks[order] = places - np.maximum.accumulate(places * _firsts(groups[order]))
    return ranks
