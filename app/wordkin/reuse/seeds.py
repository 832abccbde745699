"""Which units are worth aligning: those that share word pairs, found through an inverted index.

Every list here has a fixed cap, so the work grows linearly however often a sentence recurs.
"""

import numpy as np
from scipy import sparse

from wordkin.arrays import Array, spans
from wordkin.reuse.groups import firsts, group_max, group_sum, ranks
from wordkin.reuse.texts import Texts
from wordkin.text.fingerprints import digest

# Higher caps trace a sentence to more places, and take longer.
PER_UNIT, _PER_AUTHOR, _PER_KEY = 6, 2, 16
SHARE_OF_BEST = 0.3  # of the votes for a unit's best seed, which its others need
_LEAST_VOTES, _LEAST_VOTES_OF_TEXTS = 1.2, 4.0
_COMMON_KEY = 49  # units; past this a key's vote stops falling, so a class of copies is still found
_BLOCK = 2048
_UNIT_BITS = np.uint64(23)  # enough for MOST_WORDS units


def index_units(texts: Texts) -> sparse.csr_array:
    """A row for each unit, with a 1 for each key that it shares with another unit.

    Keys are runs of two and four lemmas, and unordered pairs of nearby content words, which
    outlast reordering and swapped synonyms.
    """
    lemmas, units = texts.lemmas, texts.unit_of_position.astype(np.uint64)
    keyed = [
        digest(lemmas[:-1], lemmas[1:]) << _UNIT_BITS | units[1:],
        digest(lemmas[:-3], lemmas[1:-2], lemmas[2:-1], lemmas[3:]) << _UNIT_BITS | units[3:],
    ]
    lemmas, units = lemmas[texts.is_content], units[texts.is_content]
    for reach in (1, 2, 3):
        a, b = lemmas[:-reach], lemmas[reach:]
        keys = digest(-1 - np.minimum(a, b), np.maximum(a, b)) << _UNIT_BITS | units[reach:]
        keyed.append(keys[units[:-reach] == units[reach:]])
    entries = np.sort(np.concatenate(keyed))
    entries = entries[firsts(entries)]
    bounds = np.append(np.flatnonzero(firsts(entries >> _UNIT_BITS)), len(entries))
    units = (entries & ~(~np.uint64(0) << _UNIT_BITS)).astype(np.int32)
    by_key = sparse.csr_array(
        (np.ones(len(units), np.float32), units, bounds.astype(np.int32)),
        shape=(len(bounds) - 1, len(texts.text_of_unit)),
    )
    return by_key[np.diff(bounds) > 1].T.tocsr()


def find_seeds(
    texts: Texts, index: sparse.csr_array, asking: Array, sources: range, authors: Array
) -> Array:
    """Shape (2, seeds): one of the `asking` units, and a unit of `sources` by another author."""
    offered = texts.units(sources)
    offered = offered[~texts.repeats[offered]]
    text_of, author_of = texts.text_of_unit, authors[texts.text_of_unit]
    postings = _postings(index[offered].T.tocsr(), author_of[offered])
    seeds = [np.empty((2, 0), np.int64)]
    for block in spans(len(asking), _BLOCK):
        shared = (index[asking[block]] @ postings).tocoo()
        rows = np.flatnonzero(shared.data >= _LEAST_VOTES)
        own, theirs = asking[block][shared.row[rows]], offered[shared.col[rows]]
        votes = shared.data[rows] * (author_of[own] != author_of[theirs])
        rows = np.lexsort((theirs, -votes))
        rows = rows[(votes > SHARE_OF_BEST * group_max(own, votes))[rows]]
        own, theirs, votes = own[rows], theirs[rows], votes[rows]
        # After its own best, a unit prefers the texts that its whole text resembles most. So
        # where many are alike, a text is compared fully with a few, and not patchily with all.
        counted = votes * (ranks(own << 32 | text_of[theirs]) == 0)
        resemblance = group_sum(text_of[own] << 32 | text_of[theirs], counted)
        rows = np.lexsort((-resemblance, ranks(own) > 0))
        rows = rows[resemblance[rows] >= _LEAST_VOTES_OF_TEXTS]
        rows = rows[ranks(own[rows] << 32 | author_of[theirs[rows]]) < _PER_AUTHOR]
        rows = rows[ranks(own[rows]) < PER_UNIT]
        seeds.append(np.stack([own[rows], theirs[rows]]))
    return np.concatenate(seeds, axis=1)


def _postings(by_key: sparse.csr_array, authors: Array) -> sparse.csr_array:
    """A few units for each key, with its vote, which is less the more units have it.

    Where there are too many, the authors take turns, so that one's drafts cannot fill the list.
    """
    sizes = np.diff(by_key.indptr)
    keys = np.repeat(np.arange(len(sizes)), sizes)
    crowded = np.flatnonzero(sizes[keys] > _PER_KEY)
    turns = ranks(keys[crowded] << 32 | authors[by_key.indices[crowded]])
    crowded = crowded[np.argsort(keys[crowded] << 32 | turns, kind="stable")]
    by_key.data = (sizes.clip(1, _COMMON_KEY).astype(np.float32) ** -0.5)[keys]
    by_key.data[crowded[ranks(keys[crowded]) >= _PER_KEY]] = 0
    by_key.eliminate_zeros()
    return by_key
