"""Which alignments are reuse, and which are what writers on one topic share by chance.

One like sentence proves little: a definition comes out much the same whoever writes it. So a
sentence needs strong evidence of its own, or fair evidence with more from the same source nearby.
"""

import numpy as np
from scipy import sparse

from wordkin.arrays import Array
from wordkin.query.reuse.alignment import Aligner, Alignments, joined
from wordkin.query.reuse.candidates import find_candidates
from wordkin.query.reuse.collection import Collection

# Evidence, in nats.
_WEAK = 3.0  # enough amid sentences that are freely reworded
_FAIR = 12.0  # under a tenth of independent sentences on the source's topic reach this
_CONVINCING = 26.0  # what nearby sentences need in all, each counting its excess over _FAIR
_FROM_COPIES = 18.0  # the most of that which copies give to a loose match

_PLAIN_COPY = 12  # so many words in a row are reuse, however common each of them is
_NEARBY = 3  # units
# Shares of a sentence's words that are the source's.
_CLOSE = 0.75
_COPY = 0.95


def search(
    aligner: Aligner,
    index: sparse.csr_array,
    units: Array,
    sources: range,
    known: Alignments | None,
) -> Alignments:
    """How `units` align with `sources`, but for what the `known` alignments already explain."""
    collection = aligner.collection
    explained = np.zeros(len(collection.text_of_unit))
    if known:
        np.maximum.at(explained, known.units, known.taken / _CLOSE)
    units = units[explained[units] < np.diff(collection.unit_bounds)[units]]
    found = aligner.align(*find_candidates(collection, index, units, sources), _WEAK)
    more, source_units = _beside(collection, found.where(found.evidence >= _FAIR))
    wanted = np.isin(more, units)
    found = joined(found, aligner.align(more[wanted], source_units[wanted], _WEAK))
    return found.where(found.taken > explained[found.units])


def _beside(collection: Collection, fair: Alignments) -> tuple[Array, Array]:
    """A sentence rewritten past finding may still come from just before or after the last one."""
    source_units = collection.unit_of_position[fair.targets.max(axis=1)].astype(np.int64)
    text_of = np.append(collection.text_of_unit, -1)  # so that neither end has a neighbour
    pairs = []
    for step in (-1, 1):
        units, onward = fair.units + step, source_units + step
        onward = np.where(text_of[onward] == fair.sources, onward, source_units)
        unsettled = ~np.isin(fair.sources << 32 | units, fair.sources << 32 | fair.units)
        pairs.append(
            np.stack([units, onward])[:, unsettled & (text_of[units] == text_of[fair.units])]
        )
    units, onward = np.unique(np.concatenate(pairs, axis=1), axis=1)
    return units, onward


def convincing(collection: Collection, found: Alignments, doubt: float = 0) -> Array:
    """Which rows are reuse. `doubt` is added to the evidence that it takes."""
    # Places on one line, so spaced that only units of one text with one source are ever near.
    spaced = found.units + collection.text_of_unit[found.units] * (_NEARBY + 1)
    places, place_of_row = np.unique(found.sources << 32 | spaced, return_inverse=True)

    def highest(row_values: Array) -> Array:
        values = np.zeros(len(places))
        np.maximum.at(values, place_of_row, row_values)
        return values

    def total(values: Array, first: int, last: int) -> Array:
        """For each place, the sum over those from `first` to `last` units after it."""
        sums = np.append(0, np.cumsum(values))
        start, stop = np.searchsorted(places, [places + first, places + last + 1])
        return np.asarray(sums[stop] - sums[start])

    taken, lengths = found.taken, found.stops - found.starts
    plain_copy = (taken == lengths) & (lengths >= _PLAIN_COPY)
    # A text of one sentence can have no support from others, so it is enough that it is close.
    text_lengths = np.diff(collection.text_bounds)[collection.text_of_unit[found.units]]
    plain_copy |= (taken >= _CLOSE * text_lengths) & (found.evidence >= _FAIR)
    evidence = np.maximum(found.evidence, plain_copy * (_FAIR + _CONVINCING + doubt + 1))
    best = highest(evidence)
    excess, kept = np.maximum(best - _FAIR, 0), highest(taken / lengths)
    is_close = highest(taken / np.diff(collection.unit_bounds)[found.units]) >= _CLOSE
    # A writer who rewords freely leaves little trace in some sentences. One who copies leaves a
    # clear one, so copies say less about the doubtful sentences beside them.
    copied = excess * (kept >= _COPY)
    from_copies = total(copied, -_NEARBY, _NEARBY) - copied
    support = total(excess, -_NEARBY, _NEARBY)
    support -= np.maximum(from_copies - _FROM_COPIES, 0) * ~is_close
    sure = (best >= _FAIR) & (support >= _CONVINCING + doubt)
    free = sure & (kept < _CLOSE)
    between = (total(sure, -_NEARBY, -1) > 0) & (total(sure, 1, _NEARBY) > 0)
    likely = (total(free, -1, 1) > 0) | between & (total(free, -_NEARBY, _NEARBY) > 0)
    worthy = evidence >= np.minimum(best, _FAIR + _CONVINCING)[place_of_row]
    return np.asarray((sure | likely)[place_of_row] & worthy)
