"""From one text's proven links to stretches: runs of words with one origin, none overlapping.

Exact copies have the first claim to words, then rewordings, and paraphrases have what is left.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from wordkin.arrays import Array
from wordkin.reuse.alignment import CLOSE, Links
from wordkin.reuse.answers import Kind
from wordkin.reuse.groups import firsts, group_sum, runs_of
from wordkin.reuse.texts import LONGEST_UNIT, PHRASE, SHORTEST_COPY, Texts

_CLAUSE = 15  # words: an exact run so long is verbatim, and a rewording grows so far to a full stop


class Stretch(NamedTuple):
    """In positions. An exact copy's words lie one for one in the source."""

    start: int
    stop: int
    source: int
    source_start: int
    source_stop: int
    kind: Kind
    sentences: tuple[tuple[int, int, int, int, float], ...] = ()  # four positions, and a cosine


class Origins:
    """Where each word of one text comes from. Its arrays start at the text's first position."""

    def __init__(self, texts: Texts, text: int, links: Links) -> None:
        self._texts, self._own = texts, texts.positions(text)
        self.first, length = self._own.start, self._own.stop - self._own.start
        self.sources, self.targets = np.full((2, length), -1)
        self.matches, self._free = np.zeros(length), np.ones(length, bool)
        taken = links.taken
        links = links.where(np.lexsort((links.sources, -group_sum(links.sources, taken), -taken)))
        self._take(links)
        found = [*self._verbatim(self._copies(links)), *self._rewordings()]
        self.stretches = _merged(texts, sorted([*found, *self._paraphrases(links)]))

    def _take(self, links: Links) -> None:
        """Each word goes to the closest link that takes words on both sides of it."""
        took = links.targets >= 0
        rows, words = np.nonzero((took.cumsum(1) > 0) & (took[:, ::-1].cumsum(1) > 0)[:, ::-1])
        positions = self._texts.unit_bounds[links.units[rows]] + words - self.first
        at, cells = np.unique(positions, return_index=True)
        rows, words = rows[cells], words[cells]
        self.sources[at], self.targets[at] = links.sources[rows], links.targets[rows, words]
        self.matches[at] = links.matches[rows, words]

    def _copies(self, links: Links) -> list[Stretch]:
        """The links' exact runs, followed as far as they go. The longer has the words."""
        same = links.matches == 1
        goes_on = np.zeros((len(same), LONGEST_UNIT + 1), bool)  # from the word before
        goes_on[:, 1:-1] = (np.diff(links.targets) == 1) & same[:, :-1] & same[:, 1:]
        rows, words = np.nonzero(~goes_on[:, :-1] & goes_on[:, 1:])
        lengths = np.nonzero(goes_on[:, :-1] & ~goes_on[:, 1:])[1] + 1 - words
        starts = self._texts.unit_bounds[links.units[rows]] + words
        seeds = np.stack(
            [starts, starts + lengths, links.sources[rows], links.targets[rows, words]]
        )
        order, whole = np.lexsort((-lengths, starts)), list[Stretch]()
        for start, stop, source, target in seeds.T[order[lengths[order] >= PHRASE]].tolist():
            if not whole or stop > whole[-1].stop:
                whole.append(self._followed(start, stop, source, target - start))
        free, copies = self._free.copy(), []
        for copy in sorted(whole, key=lambda copy: copy.start - copy.stop):
            own = free[self._words(copy)]
            for start, stop in [(0, len(own))] if own.all() else runs_of(own):
                if stop - start >= min(SHORTEST_COPY, len(free)):
                    copies.append(_part(copy, start, stop))
                    own[start:stop] = False
        return copies

    def _followed(self, start: int, stop: int, source: int, shift: int) -> Stretch:
        texts, theirs = self._texts, self._texts.positions(source)
        words, is_ignored, opens = texts.words.data, texts.is_ignored.data, texts.opens.data
        least = max(self._own.start, theirs.start - shift)
        most = min(self._own.stop, theirs.stop - shift)

        def agrees(at: int) -> bool:
            return least <= at < most and words[at] == words[at + shift] and not is_ignored[at]

        while agrees(start - 1):
            start -= 1
        while agrees(stop):
            stop += 1
        # The next sentence may well begin with "It is" in both texts by chance.
        start = next((at for at in range(start, min(start + PHRASE, stop)) if opens[at]), start)
        stop = next((at for at in range(stop, max(stop - PHRASE, start), -1) if opens[at]), stop)
        return Stretch(start, stop, source, start + shift, stop + shift, "verbatim")

    def _verbatim(self, copies: list[Stretch]) -> Iterator[Stretch]:
        """The copies that are long, whole sentences, or all that their sentences take."""
        texts, rest = self._texts, self._texts.is_content[self._own].copy()
        sentences, copied = np.cumsum(texts.opens[self._own]) - 1, ~self._free
        for copy in copies:
            own = self._words(copy)
            self.sources[own], self.matches[own], rest[own], copied[own] = copy.source, 1, 0, 1
            self.targets[own] = range(copy.source_start, copy.source_stop)
        is_own = np.bincount(sentences, (self.matches - (1 - CLOSE)) * rest) <= 0
        self.sources[(is_own & (np.bincount(sentences, copied) > 0))[sentences] & ~copied] = -1
        for copy in copies:
            own, opens = self._words(copy), texts.opens
            is_whole = opens[copy.start] and opens[copy.stop]
            is_whole = is_whole or (opens[copy.source_start] and opens[copy.source_stop])
            if copy.stop - copy.start >= _CLAUSE or is_whole or is_own[sentences[own]].all():
                self._free[own] = False
                edges = np.flatnonzero(firsts(texts.marks[copy.start : copy.stop])).tolist()
                yield from (_part(copy, *span) for span in pairwise([*edges, own.stop - own.start]))

    def _rewordings(self) -> Iterator[Stretch]:
        """What the links cover besides, cut where a sentence skips one of the source's."""
        texts, opens = self._texts, self._texts.opens[self._own.start : self._own.stop + 1]
        sources, pieces = np.where(self._free, self.sources, -1), list[tuple[int, int]]()
        content = self.matches * texts.is_content[self._own]
        edges = np.flatnonzero(firsts(sources) | opens[:-1]).tolist()
        for start, stop in pairwise([*edges, len(sources)]):
            # What a closer source or a copy leaves of a sentence may be the writer's own.
            is_left = not opens[start] and self.sources[start - 1] >= 0
            is_left = is_left or (not opens[stop] and self.sources[stop] >= 0)
            chance = is_left and (1 - CLOSE) * texts.is_content[self._own][start:stop].sum()
            if sources[start] >= 0 and content[start:stop].sum() > chance:
                self._free[start:stop] = False
                pieces += pairwise([start, *self._skips(start, stop), stop])
        for start, stop in pieces:
            targets = [target for target in self.targets[start:stop].tolist() if target >= 0]
            source, source_start, source_stop = sources.item(start), min(targets), max(targets) + 1
            # A rewording replaces a sentence's first and last words as readily as any others.
            back, onward = _reach(opens, start, stop)
            start -= back * bool(self._free[start - back : start].all())
            stop += onward * bool(self._free[stop : stop + onward].all())
            self._free[start:stop] = False
            back, onward = _reach(texts.opens, source_start, source_stop)
            origin = (
                source_start - back * opens.item(start),
                source_stop + onward * opens.item(stop),
            )
            yield Stretch(self.first + start, self.first + stop, source, *origin, "reworded")

    def _skips(self, start: int, stop: int) -> list[int]:
        """The words at which a piece moves to another run of the source's sentences."""
        targets = self.targets[start:stop].tolist()
        unit_of = self._texts.unit_of_position.data
        taken = [(at, unit_of[target]) for at, target in enumerate(targets, start) if target >= 0]
        used = {unit for _, unit in taken}
        return [
            at
            for (_, a), (at, b) in pairwise(taken)
            if a != b and not used.issuperset(range(min(a, b), max(a, b)))
        ]

    def _paraphrases(self, links: Links) -> Iterator[Stretch]:
        links, bounds = links.where(np.flatnonzero(links.cosines)), self._texts.unit_bounds
        for row in np.argsort(-group_sum(links.sources, links.cosines), kind="stable"):
            start, stop = bounds[links.units[row] :][:2].tolist()
            origin = bounds.item(links.restated[row, 0]), bounds.item(links.restated[row, 1])
            sentences = ((start, stop, *origin, links.cosines.item(row)),)
            stretch = Stretch(
                start, stop, links.sources.item(row), *origin, "paraphrased", sentences
            )
            if self._free[self._words(stretch)].all():
                self._free[self._words(stretch)] = False
                yield stretch

    def _words(self, stretch: Stretch) -> slice:
        return slice(stretch.start - self.first, stretch.stop - self.first)


def _part(copy: Stretch, start: int, stop: int) -> Stretch:
    own, theirs = copy.start, copy.source_start
    return Stretch(own + start, own + stop, copy.source, theirs + start, theirs + stop, copy.kind)


def _reach(opens: Array, start: int, stop: int) -> tuple[int, int]:
    """How many words lie back to the sentence's start and on to its end; 0 if over a clause."""
    back = opens[max(start - _CLAUSE, 0) : start + 1][::-1].argmax()
    return int(back), int(opens[stop : stop + _CLAUSE + 1].argmax())


def _merged(texts: Texts, stretches: list[Stretch]) -> list[Stretch]:
    """Two of one kind become one if they touch, and no sentence of the source lies between."""
    merged, unit_of = stretches[:1], texts.unit_of_position
    for one in stretches[1:]:
        last = merged[-1]
        starts, stops = (last.source_start, one.source_start), (last.source_stop, one.source_stop)
        if (
            (last.stop, last.source, last.kind) == (one.start, one.source, one.kind)
            and one.kind != "verbatim"
            and texts.marks[last.start] == texts.marks[one.start]
            and unit_of[max(starts)] - unit_of[min(stops) - 1] <= 1
        ):
            sentences = last.sentences + one.sentences
            origin = min(starts), max(stops)
            merged[-1] = Stretch(last.start, one.stop, one.source, *origin, one.kind, sentences)
        else:
            merged.append(one)
    return merged
