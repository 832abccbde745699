"""Mending words that are broken apart or run together.

A hyphen at a line's end, a hair space or an invisible character may stand inside a word or between
two, and a letter printed in white may stand for a space. Each such gap is read in the way that
gives the most known words.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np
import regex

from wordkin.arrays import Array
from wordkin.text.disguises import INVISIBLE, NARROW_SPACE, without_invisibles
from wordkin.text.plain_words import UNSPACED, WORD, word_key

_MOST_PIECES = 16  # of one word
_MOST_GAPS = 100_000  # in one check, to bound its time; the rest are read as they stand
_NUDGE = 0.01  # where no reading gives known words, a gap is read as it looks

_LETTER = rf"[\p{{L}}\p{{N}}\p{{M}}--[{UNSPACED}]--{INVISIBLE}]"
_UNSEEN_GAP = rf"[{INVISIBLE}--\u00ad]++"  # a soft hyphen is always inside a word
_SEEN_GAP = rf"{NARROW_SPACE}++|[-\u2010\u00ad][^\S\r\n]{{0,9}}(?:\r\n?|\n)[^\S\r\n]{{0,80}}"
_GAP = regex.compile(rf"(?P<seen>{_SEEN_GAP})|{_UNSEEN_GAP}", regex.V1)
_BROKEN = regex.compile(
    rf"(?<!{_LETTER}){_LETTER}++(?:(?:{_SEEN_GAP}|{_UNSEEN_GAP}){_LETTER}++)+", regex.V1
)
_RUN_TOGETHER = regex.compile(rf"(?<!{_LETTER}){_LETTER}{{30,}}", regex.V1)
_LONG_RUN = regex.compile(r"\S{30}")

Span = tuple[int, int]


class Mender:
    """A word is known if one of `texts` has it unbroken, or if `also_known` says so."""

    def __init__(
        self, texts: Sequence[str], also_known: Callable[[str], bool] = lambda word: False
    ) -> None:
        self._texts, self._also_known, self._gaps_left = texts, also_known, _MOST_GAPS

    def mend(self, text: str) -> tuple[str, Array]:
        """The text as a person reads it, and where each of its characters stands in `text`."""
        dropped, spaces = [], []
        for run, gaps in _doubtful_runs(text):
            self._gaps_left -= len(gaps)
            if self._gaps_left >= 0:
                breaks = self._word_breaks(text, run, gaps)
                spaces += [gaps[number][0] for number in breaks]
                dropped += [
                    gap
                    for number, gap in enumerate(gaps)
                    if number not in breaks and not text[gap[0]].isalnum()
                ]
        if not dropped and not spaces:
            return without_invisibles(text)
        characters = np.array(list(text), object)
        characters[spaces] = " "
        for start, stop in dropped:
            characters[start:stop] = "\u200b"
        return without_invisibles("".join(characters))

    def _word_breaks(self, text: str, run: Span, gaps: list[Span]) -> set[int]:
        """Which gaps part two words: the reading with the most and longest known words."""
        starts = [run[0], *(stop for _, stop in gaps)]
        stops = [*(start for start, _ in gaps), run[1]]
        if self._worth(text[run[0] : run[1]]):
            return set()
        best = [(0.0, 0)]  # for the first n pieces: their worth, and where their last word starts
        for last, stop in enumerate(stops):
            looks = _GAP.match(text, stop)
            nudge = _NUDGE if looks and looks["seen"] else -_NUDGE
            firsts = range(max(last + 1 - _MOST_PIECES, 0), last + 1)
            best.append(
                max((best[n][0] + self._worth(text[starts[n] : stop]) + nudge, n) for n in firsts)
            )
        breaks, piece = set(), len(stops)
        while piece := best[piece][1]:
            breaks.add(piece - 1)
        return breaks

    def _worth(self, written: str) -> int:
        word = written if written.isalnum() else _GAP.sub("", written)
        is_known = word_key(word) in self._unbroken or self._also_known(word)
        return len(word) ** 2 if is_known else 0

    @cached_property
    def _unbroken(self) -> set[str]:
        runs = set[str]()
        for text in self._texts:
            runs.update(_BROKEN.sub(" ", text).split() if _GAP.search(text) else text.split())
        words = set(WORD.findall(_RUN_TOGETHER.sub(" ", " ".join(runs))))
        return set(map(word_key, words))


def _doubtful_runs(text: str) -> Iterator[tuple[Span, list[Span]]]:
    """Runs of letters with gaps that can be read in two ways, and those gaps."""
    broken = [run.span() for run in _BROKEN.finditer(text)] if _GAP.search(text) else []
    for run in broken:
        yield run, [gap.span() for gap in _GAP.finditer(text, *run)]
    if _LONG_RUN.search(text):
        edges = [(0, 0), *broken, (len(text), len(text))]
        between = (_RUN_TOGETHER.finditer(text, a[1], b[0]) for a, b in pairwise(edges))
        yield from _with_white_letters([run for runs in between for run in runs])


def _with_white_letters(runs: "list[regex.Match[str]]") -> Iterator[tuple[Span, list[Span]]]:
    """Spaces are commoner than any letter, so a letter that replaces them is the commonest."""
    letters = Counter("".join(run[0] for run in runs))
    white = max(letters, key=letters.__getitem__, default="")
    for run in runs:
        places = [run.start() + at for at, letter in enumerate(run[0]) if letter == white]
        yield run.span(), [(place, place + 1) for place in places]
