"""Which alignments are reuse, and which are what writers on one topic share by chance.

One like sentence proves little: a definition comes out much the same whoever writes it. So a
sentence needs strong evidence of its own, or fair evidence with more from the same source nearby.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from wordkin.arrays import Array
from wordkin.query.overlap.alignment import Aligner, Alignments, joined
from wordkin.query.overlap.candidates import find_candidates
from wordkin.query.overlap.shelf import Shelf

# Evidence, in nats.
_WEAK = 3.0  # enough amid sentences that are freely reworded
_FAIR = 12.0  # under a tenth of independent sentences on the source's topic reach this
_CONVINCING = 26.0  # what nearby sentences need in all, each counting its excess over _FAIR

PLAIN_COPY = 12  # so many words in a row are reuse, however common each of them is
_NEARBY = 3  # units
_CLOSE = 0.75  # the share of its words that a close copy keeps


@dataclass(frozen=True)
class Search:
    aligner: Aligner
    index: sparse.csr_array
    ignored: Array  # by position

    def alignments(self, texts: range, sources: range) -> Alignments:
        """Units of `texts` aligned with their candidates, and then those beside fair matches."""
        shelf = self.aligner.shelf
        found = self._align(*find_candidates(shelf, self.index, texts, sources))
        return joined(found, self._align(*_beside(shelf, found.where(found.evidence >= _FAIR))))

    def _align(self, units: Array, source_units: Array) -> Alignments:
        wanted = ~self.ignored[self.aligner.shelf.unit_bounds[units]]
        return self.aligner.align(units[wanted], source_units[wanted], _WEAK)


def _beside(shelf: Shelf, fair: Alignments) -> tuple[Array, Array]:
    """A sentence rewritten past finding may still come from just before or after the last one."""
    source_units = shelf.unit_of_position[fair.targets.max(axis=1)].astype(np.int64)
    text_of = np.append(shelf.text_of_unit, -1)  # so that neither end has a neighbour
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


def convincing(shelf: Shelf, found: Alignments, doubt: float = 0) -> Array:
    """Which rows are reuse. `doubt` is added to the evidence that it takes."""
    # Places on one line, so spaced that only units of one text with one source are ever near.
    spaced = found.units + shelf.text_of_unit[found.units] * (_NEARBY + 1)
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
    plain_copy = (taken == lengths) & (lengths >= PLAIN_COPY)
    evidence = np.maximum(found.evidence, plain_copy * (_FAIR + _CONVINCING + doubt + 1))
    best = highest(evidence)
    support = total(np.maximum(best - _FAIR, 0), -_NEARBY, _NEARBY)
    sure = (best >= _FAIR) & (support >= _CONVINCING + doubt)
    # A writer who rewords freely leaves little trace in some sentences; one who copies does not.
    free = sure & (highest(taken / lengths) < _CLOSE)
    between = (total(sure, -_NEARBY, -1) > 0) & (total(sure, 1, _NEARBY) > 0)
    likely = (total(free, -1, 1) > 0) | between & (total(free, -_NEARBY, _NEARBY) > 0)
    worthy = evidence >= np.minimum(best, _FAIR + _CONVINCING)[place_of_row]
    return np.asarray((sure | likely)[place_of_row] & worthy)


def explained(shelf: Shelf, found: Alignments, rivals: Alignments) -> Array:
    """Which rows of `found` share little that their unit does not also share with a rival."""
    most = np.zeros(len(shelf.text_of_unit), np.float32)
    np.maximum.at(most, rivals.units, rivals.taken)
    return np.asarray(most[found.units] >= _CLOSE * found.taken)
