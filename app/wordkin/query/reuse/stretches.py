"""From one text's aligned units to stretches: runs of words with one origin, none overlapping."""

from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from wordkin.arrays import Array
from wordkin.query.reuse.alignment import WINDOW, Alignments
from wordkin.query.reuse.collection import LONGEST_UNIT, SHORTEST_UNIT, Collection

# Lengths, in words.
_FEW = 3
_CLAUSE = 15

_CHANCE_SHARE = 0.25  # of the words beside a quotation, so many may match the source by chance


@dataclass(slots=True)
class Stretch:
    """Positions on the collection, on both sides."""

    start: int
    stop: int
    source: int
    source_start: int
    source_stop: int
    verbatim: bool
    # Of a reworded one, in pieces: the positions aligned, their targets, and how well they match.
    links: list[tuple[Array, Array, Array]] = field(default_factory=list)


def find_stretches(collection: Collection, ignored: Array, found: Alignments) -> list[Stretch]:
    """In the text's order. Where rows compete for the same words, the closest copy has them."""
    text = int(collection.text_of_unit[found.units[0]])
    own = collection.positions(range(text, text + 1))
    claimed = np.zeros(own.stop - own.start, bool)
    _, source_of_row = np.unique(found.sources, return_inverse=True)
    taken = found.taken
    source_totals = np.bincount(source_of_row, taken)[source_of_row]
    stretches = []
    for row in np.lexsort((found.sources, -source_totals, -taken)).tolist():
        start, stop = int(found.starts[row]), int(found.stops[row])
        free = np.flatnonzero(~claimed[start - own.start : stop - own.start])
        if len(free) < min(SHORTEST_UNIT, stop - start) or free[-1] - free[0] >= len(free):
            continue
        if stretch := _stretch(
            collection, found, row, start + int(free[0]), start + int(free[-1]) + 1
        ):
            claimed[stretch.start - own.start : stretch.stop - own.start] = True
            stretches.append(stretch)
    stretches = _merged(collection, ignored, sorted(stretches, key=lambda stretch: stretch.start))
    for verbatim, widen in ((True, _grow), (False, _round_to_sentences)):
        for number, stretch in enumerate(stretches):
            before = stretches[number - 1].stop if number else own.start
            after = stretches[number + 1].start if number + 1 < len(stretches) else own.stop
            if stretch.verbatim == verbatim:
                widen(collection, ignored, stretch, before, after)
    return stretches


def _stretch(
    collection: Collection, found: Alignments, row: int, start: int, stop: int
) -> Stretch | None:
    first, last = collection.unit_bounds[found.units[row] :][:2].tolist()
    words = start - first + np.flatnonzero(found.targets[row, start - first : stop - first] >= 0)
    is_whole_row = stop - start == found.stops[row] - found.starts[row]
    if not is_whole_row and 2 * len(words) < stop - start:
        return None  # what another row left over is mostly the writer's own
    source, positions = int(found.sources[row]), first + words
    targets, matches = found.targets[row, words], found.matches[row, words]

    head, tail = _longest_copy(positions, targets, matches)
    at, origin, length = int(positions[head]), int(targets[head]), tail - head
    copy = Stretch(at, at + length, source, origin, origin + length, True)
    if length == stop - start or (
        _is_chance(matches[:head], at - first, collection.opens[first])
        and _is_chance(matches[tail:], last - copy.stop, collection.opens[last])
        and _is_long(collection, copy)
    ):
        return copy
    links = [(positions, targets, matches)]
    return Stretch(start, stop, source, int(targets.min()), int(targets.max()) + 1, False, links)


def _is_chance(matches: Array, words: int, ends_sentence: bool) -> bool:
    """Whether the words on one side of a copy are the writer's own, though a few of them match."""
    if words <= _FEW:
        return not (ends_sentence and len(matches))
    return float(matches.sum()) <= _CHANCE_SHARE * words


def _is_long(collection: Collection, copy: Stretch) -> bool:
    """Whether a copy is no mere phrase, if need be with its part in the unit next door."""
    missing = SHORTEST_UNIT - (copy.stop - copy.start)
    if missing <= 0 or copy.start == copy.stop:
        return missing <= 0
    forms, shift = collection.forms, copy.source_start - copy.start
    return any(
        start + min(shift, 0) >= 0
        and np.array_equal(forms[start:][:SHORTEST_UNIT], forms[start + shift :][:SHORTEST_UNIT])
        for start in (copy.start - missing, copy.start)
    )


def _longest_copy(positions: Array, targets: Array, matches: Array) -> tuple[int, int]:
    """The first and the stop of the longest run of identical words, in order on both sides."""
    same = matches == 1
    goes_on = (positions[1:] - positions[:-1] == 1) & (targets[1:] - targets[:-1] == 1)
    bounds = [0, *(np.flatnonzero(~(goes_on & same[1:] & same[:-1])) + 1).tolist(), len(same)]
    head, tail = max(pairwise(bounds), key=lambda run: run[1] - run[0])
    return (head, tail) if same[head] else (head, head)


def _merged(collection: Collection, ignored: Array, stretches: list[Stretch]) -> list[Stretch]:
    merged = stretches[:1]
    for stretch in stretches[1:]:
        last = merged[-1]
        if last.verbatim and stretch.verbatim:
            # Compared afresh, as a sentence that recurs is aligned with its first place.
            room = int(collection.text_bounds[last.source + 1]) - last.source_stop
            more = stretch.stop - last.stop
            if (
                more <= room
                and _agree(collection, ignored, last.stop, last.source_stop, more, 1) == more
            ):
                last.stop, last.source_stop = stretch.stop, last.source_stop + more
                continue
        elif _reads_on(last, stretch) and not ignored[last.stop : stretch.start].any():
            last.stop = stretch.stop
            last.source_start = min(last.source_start, stretch.source_start)
            last.source_stop = max(last.source_stop, stretch.source_stop)
            last.links += stretch.links
            continue
        merged.append(stretch)
    return merged


def _reads_on(last: Stretch, stretch: Stretch) -> bool:
    """Whether two rewordings are one passage, with perhaps a sentence between them."""
    apart = max(stretch.source_start - last.source_stop, last.source_start - stretch.source_stop)
    return (
        not (last.verbatim or stretch.verbatim)
        and last.source == stretch.source
        and stretch.start - last.stop <= min(LONGEST_UNIT, (stretch.stop - last.start) // 2)
        and apart <= WINDOW
    )


def _agree(
    collection: Collection, ignored: Array, own: int, theirs: int, most: int, step: int
) -> int:
    """How many words are the same from these two positions on, stepping forward or back."""
    steps = step * np.arange(most)
    same = (collection.forms[own + steps] == collection.forms[theirs + steps]) & ~ignored[
        own + steps
    ]
    return most if same.all() else int(same.argmin())


def _grow(
    collection: Collection, ignored: Array, stretch: Stretch, before: int, after: int
) -> None:
    """Follow a copy into the unclaimed words around it, where too little of it lay to be found."""
    begin, end = collection.text_bounds[stretch.source : stretch.source + 2].tolist()
    room = min(after - stretch.stop, end - stretch.source_stop)
    more = _agree(collection, ignored, stretch.stop, stretch.source_stop, room, 1)
    more = _short_of_chance(collection.opens[stretch.stop : stretch.stop + more + 1])
    stretch.stop, stretch.source_stop = stretch.stop + more, stretch.source_stop + more

    room = min(stretch.start - before, stretch.source_start - begin)
    more = _agree(collection, ignored, stretch.start - 1, stretch.source_start - 1, room, -1)
    more = _short_of_chance(collection.opens[stretch.start - more : stretch.start + 1][::-1])
    stretch.start, stretch.source_start = stretch.start - more, stretch.source_start - more


def _short_of_chance(opens: Array) -> int:
    """How far to grow. The next sentence may well begin with "It is" in both texts by chance."""
    more, boundaries = len(opens) - 1, np.flatnonzero(opens)
    return int(boundaries[-1]) if len(boundaries) and more - boundaries[-1] < _FEW else more


def _round_to_sentences(
    collection: Collection, _: Array, stretch: Stretch, before: int, after: int
) -> None:
    """A rewording replaces a sentence's first and last words as readily as any others."""

    def rounded(start: int, stop: int, least: int, most: int) -> tuple[int, int]:
        back = collection.opens[max(start - _CLAUSE, least) : start + 1][::-1].argmax()
        onward = collection.opens[stop : min(stop + _CLAUSE, most) + 1].argmax()
        return start - int(back), stop + int(onward)

    stretch.start, stretch.stop = rounded(stretch.start, stretch.stop, before, after)
    stretch.source_start, stretch.source_stop = rounded(
        stretch.source_start, stretch.source_stop, 0, len(collection.forms)
    )


def grouped(keys: Array) -> list[Array]:
    """The rows of each key, by ascending key."""
    order = np.argsort(keys, kind="stable")
    bounds = [*np.unique(keys[order], return_index=True)[1].tolist(), len(keys)]
    return [order[start:stop] for start, stop in pairwise(bounds)]
