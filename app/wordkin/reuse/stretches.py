"""From one text's aligned units to stretches: runs of words with one origin, none overlapping."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from wordkin.arrays import Array
from wordkin.reuse import tuning
from wordkin.reuse.alignment import Alignments
from wordkin.reuse.collection import Collection
from wordkin.reuse.copies import Copy, find_copies
from wordkin.reuse.groups import firsts, group_sum


@dataclass(slots=True)
class Stretch:
    start: int  # a position in the collection
    stop: int
    source: int
    verbatim: bool
    targets: Array  # for each word, the position that it was taken from, or -1
    matches: Array  # and how well it matches the word there

    def part(self, start: int, stop: int) -> "Stretch":
        words = slice(start - self.start, stop - self.start)
        targets, matches = self.targets[words], self.matches[words]
        return replace(self, start=start, stop=stop, targets=targets, matches=matches)


def find_stretches(collection: Collection, ignored: Array, found: Alignments) -> list[Stretch]:
    """In the text's order. Where rows compete for the same words, the closest copy has them."""
    if not len(found.units):
        return []
    found = _closest_first(found)
    origins = _Origins(collection, found)
    copies = find_copies(collection, ignored, origins.own, found)
    origins.take_in(copies)
    verbatim = origins.claim_verbatim(copies)
    return sorted([*verbatim, *origins.rewordings()], key=lambda stretch: stretch.start)


def _closest_first(found: Alignments) -> Alignments:
    taken = found.taken
    return found.where(np.lexsort((found.sources, -group_sum(found.sources, taken), -taken)))


class _Origins:
    """Where each word of one text comes from. Its arrays start at the text's first word."""

    def __init__(self, collection: Collection, found: Alignments) -> None:
        text = int(collection.text_of_unit[found.units[0]])
        self.own = collection.positions(range(text, text + 1))
        self._collection, self._first = collection, self.own.start
        self._opens = collection.opens[self.own.start : self.own.stop + 1]
        self._is_content = ~collection.is_function_word[collection.words[self.own]]
        self._sentences = np.cumsum(self._opens[:-1]) - 1

        # Each word goes to the first row that covers it.
        positions = collection.unit_bounds[found.units, None] + np.arange(tuning.LONGEST_UNIT)
        covered = (positions >= found.starts[:, None]) & (positions < found.stops[:, None])
        words, cells = np.unique(positions[covered] - self._first, return_index=True)
        self._sources = np.full(len(self._sentences), -1)
        self._targets = np.full(len(self._sentences), -1)
        self._matches = np.zeros(len(self._sentences))
        self._sources[words] = found.sources[np.nonzero(covered)[0][cells]]
        self._targets[words] = found.targets[covered][cells]
        self._matches[words] = found.matches[covered][cells]
        self._copied = np.zeros(len(self._sentences), bool)
        self._claimed = np.zeros(len(self._sentences), bool)

    def take_in(self, copies: list[Copy]) -> None:
        """An exact copy is a better account of its words than any alignment."""
        for copy in copies:
            words = self._words(copy)
            self._sources[words], self._matches[words], self._copied[words] = copy.source, 1, True
            self._targets[words] = np.arange(copy.start, copy.stop) + copy.shift

    def claim_verbatim(self, copies: list[Copy]) -> list[Stretch]:
        """The copies that are passages of their own. The others are parts of rewordings."""
        rest = self._is_content & ~self._copied
        matched = np.bincount(self._sentences, self._matches * rest)
        is_reworded = matched > tuning.CHANCE_MATCHES * np.bincount(self._sentences, rest)
        has_copy = np.bincount(self._sentences, self._copied) > 0
        # What stands beside a copy there is the writer's own.
        self._sources[(has_copy & ~is_reworded)[self._sentences] & ~self._copied] = -1
        verbatim = []
        for copy in copies:
            words = self._words(copy)
            is_long = copy.stop - copy.start >= tuning.LONG_COPY
            if is_long or self._is_whole(copy) or not is_reworded[self._sentences[words]].any():
                verbatim.append(self._stretch(words.start, words.stop, True))
                self._claimed[words] = True
        return verbatim

    def rewordings(self) -> list[Stretch]:
        """What the rows cover besides, in whole sentences where that takes few words more."""
        sources = np.where(self._claimed, -1, self._sources)
        edges = np.flatnonzero(firsts(sources) | self._opens[:-1]).tolist()
        pieces = [(a, b) for a, b in pairwise([*edges, len(sources)]) if sources[a] >= 0]
        pieces = [piece for piece in pieces if self._has_reuse(*piece)]
        for start, stop in pieces:
            self._claimed[start:stop] = True
        stretches = list[Stretch]()
        for start, stop in pieces:
            stretch = self._stretch(*self._rounded(start, stop), False)
            if stretches and _reads_on(stretches[-1], stretch):
                first = stretches.pop().start - self._first
                stretch = self._stretch(first, stretch.stop - self._first, False)
            stretches.append(stretch)
        return stretches

    def _is_whole(self, copy: Copy) -> bool:
        """Whether it is made of whole sentences, on either side."""
        opens = self._collection.opens
        return any(opens[copy.start + by] and opens[copy.stop + by] for by in (0, copy.shift))

    def _has_reuse(self, start: int, stop: int) -> bool:
        """What a closer source or a copy leaves of a sentence may be the writer's own."""
        after_another = not self._opens[start] and self._sources[start - 1] >= 0
        before_another = not self._opens[stop] and self._sources[stop] >= 0
        share = tuning.CHANCE_MATCHES if after_another or before_another else 0
        matches = self._matches[start:stop][self._is_content[start:stop]]
        return bool(matches.sum() > share * len(matches))

    def _rounded(self, start: int, stop: int) -> tuple[int, int]:
        """A rewording replaces a sentence's first and last words as readily as any others."""
        back, onward = sentence_reach(self._opens, start, stop)
        start -= back * (not self._claimed[start - back : start].any())
        stop += onward * (not self._claimed[stop : stop + onward].any())
        self._claimed[start:stop] = True
        return start, stop

    def _words(self, copy: Copy) -> slice:
        return slice(copy.start - self._first, copy.stop - self._first)

    def _stretch(self, start: int, stop: int, verbatim: bool) -> Stretch:
        sources = self._sources[start:stop]
        source = int(sources[self._matches[start:stop].argmax()])
        targets, matches = self._targets[start:stop], self._matches[start:stop]
        return Stretch(self._first + start, self._first + stop, source, verbatim, targets, matches)


def sentence_reach(opens: Array, start: int, stop: int) -> tuple[int, int]:
    """How many words lie back to the sentence's start and on to its end; 0 if over a clause."""
    back = opens[max(start - tuning.CLAUSE, 0) : start + 1][::-1].argmax()
    return int(back), int(opens[stop : stop + tuning.CLAUSE + 1].argmax())


def _reads_on(last: Stretch, stretch: Stretch) -> bool:
    """Whether two rewordings touch, and come from one part of one source."""
    if last.stop != stretch.start or last.source != stretch.source:
        return False
    before, after = last.targets[-tuning.LONGEST_UNIT :].max(), stretch.targets.max()
    return bool(abs(after - before) <= tuning.WINDOW)
