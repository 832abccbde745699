"""Exact copies: runs of the same words in the same order, followed as far as they go."""

from typing import NamedTuple

import numpy as np

from wordkin.arrays import Array
from wordkin.reuse.alignment import Alignments
from wordkin.reuse.collection import Collection
from wordkin.reuse.groups import runs_of
from wordkin.reuse.tuning import SHORT_COPY

_SEED = 3  # words in a row, from which a copy is followed


class Copy(NamedTuple):
    start: int
    stop: int
    source: int
    shift: int  # from a position of the text to its position in the source


def find_copies(
    collection: Collection, ignored: Array, own: slice, found: Alignments
) -> list[Copy]:
    """Those in the text at the positions `own`. None overlap: the longer has the words."""
    whole, reached = [], own.start
    for seed in _seeds(collection, found):
        if seed.stop > reached:
            whole.append(_followed(collection, ignored, own, seed))
            reached = whole[-1].stop
    shortest = min(SHORT_COPY, own.stop - own.start)
    free, copies = np.ones(own.stop - own.start, bool), []
    for copy in sorted(whole, key=lambda copy: copy.start - copy.stop):
        words = free[copy.start - own.start : copy.stop - own.start]
        for start, stop in [(0, len(words))] if words.all() else runs_of(words):
            if stop - start >= shortest:
                copies.append(copy._replace(start=copy.start + start, stop=copy.start + stop))
                words[start:stop] = False
    return sorted(copies)


def _seeds(collection: Collection, found: Alignments) -> list[Copy]:
    """The exact runs within rows, in the text's order; at one start, the longest first."""
    same = found.matches == 1
    goes_on = np.zeros((len(same), same.shape[1] + 1), bool)  # from the word before
    goes_on[:, 1:-1] = found.follows_on & same[:, :-1] & same[:, 1:]
    rows, first = np.nonzero(~goes_on[:, :-1] & goes_on[:, 1:])
    _, last = np.nonzero(goes_on[:, :-1] & ~goes_on[:, 1:])
    starts = collection.unit_bounds[found.units[rows]] + first
    lengths = last + 1 - first
    seeds = np.stack(
        [starts, starts + lengths, found.sources[rows], found.targets[rows, first] - starts], axis=1
    )
    order = np.lexsort((-lengths, starts))
    return [Copy(*seed) for seed in seeds[order[lengths[order] >= _SEED]].tolist()]


def _followed(collection: Collection, ignored: Array, own: slice, seed: Copy) -> Copy:
    """A seed grown both ways. The aligner sees one sentence, and a copy goes on past its ends."""
    words, is_ignored, opens = collection.words.data, ignored.data, collection.opens.data
    start, stop, source, shift = seed
    least = max(own.start, collection.text_bounds.item(source) - shift)
    most = min(own.stop, collection.text_bounds.item(source + 1) - shift)

    def agrees(at: int) -> bool:
        return least <= at < most and words[at] == words[at + shift] and not is_ignored[at]

    while agrees(start - 1):
        start -= 1
    while agrees(stop):
        stop += 1
    # The next sentence may well begin with "It is" in both texts by chance.
    if not opens[start]:
        start = next((at for at in range(start, min(start + _SEED, stop)) if opens[at]), start)
    if not opens[stop]:
        stop = next((at for at in range(stop, max(stop - _SEED, start), -1) if opens[at]), stop)
    return Copy(start, stop, source, shift)
