"""From printed lines to paragraphs. Distances are in points, upwards from a page's foot."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise, takewhile
from statistics import median
from typing import NamedTuple

_PAGE_NUMBER = re.compile(r"\W*(?:page )?(?:\d{1,4}|[ivx]{1,6})(?: ?(?:of|/) ?\d+)?\W*", re.I)
_SENTENCE_END = re.compile(r"[.!?:。][\"'”’)\]]*\d{0,2}$")
_NOTE_NUMBER = re.compile(r"^\d{1,3} ?(?=[A-ZÀ-Þ“\"]|https?:)")
_BULLET = re.compile(r"[•◦▪‣\uf0b7]")
_OTHER_SIZE = 0.15  # a heading or a note differs from the text by more than this share
_WIDER_GAP = 1.2  # times the usual distance between lines, which sets two lines apart


class Line(NamedTuple):
    text: str
    left: float
    right: float
    bottom: float
    size: float


def without_margins(pages: list[list[Line]]) -> list[list[Line]]:
    """Drop running heads, running feet and page numbers."""
    spacing, size = _usual_spacing(pages), _usual_size(pages)
    edges = [_edge_lines(page, spacing, size) for page in pages]
    wordings = Counter(key for lines in edges for key in set(map(_wording, lines)))
    # A book's heads change with its sections, but keep their place and count its pages.
    numbered = Counter(key for at, lines in enumerate(edges) for key in _numberings(lines, at))
    some_pages, most_pages = 2 if len(pages) < 10 else 3, max(2, 0.8 * len(pages))

    def is_margin(line: Line, page: int) -> bool:
        if line not in edges[page]:
            return False
        enough = some_pages if edges[page][line] else most_pages
        return bool(
            wordings[_wording(line)] >= enough
            or _PAGE_NUMBER.fullmatch(line.text)
            or any(numbered[key] >= max(enough, 3) for key in _numberings([line], page))
        )

    return [[line for line in page if not is_margin(line, at)] for at, page in enumerate(pages)]


def _edge_lines(page: list[Line], spacing: float, size: float) -> dict[Line, bool]:
    """Up to two rows at the top and at the bottom, and whether a gap parts each from the rest."""
    found = dict[Line, bool]()
    for direction in (1, -1):
        lines = sorted(page, key=lambda line: direction * line.bottom)
        gaps = [abs(a.bottom - b.bottom) for a, b in pairwise(lines[:7])]
        steps = [at for at, gap in enumerate(gaps) if gap > size / 2][:2]
        apart = [at for at in steps if gaps[at] > _WIDER_GAP * min(spacing, 1.5 * size)]
        if apart:
            found |= dict.fromkeys(lines[: apart[-1] + 1], True)
        elif lines and _width(lines[0]) < 0.8 * max(map(_width, lines)):
            found[lines[0]] = False
    return {line: gap for line, gap in found.items() if line.size < (1 + 2 * _OTHER_SIZE) * size}


def _width(line: Line) -> float:
    return line.right - line.left


def _wording(line: Line) -> tuple[str, int]:
    return re.sub(r"\d+", "0", line.text), round(line.bottom / 3)


def _numberings(lines: Iterable[Line], page: int) -> set[tuple[int, int]]:
    """For a number at either end of a line: its lead on the page's position, and its height."""
    return {
        (int(number) - page, round(line.bottom / 3))
        for line in lines
        for number in re.findall(r"^\d{1,4}(?= )|(?<= )\d{1,4}$", line.text)
    }


def paragraphs(pages: list[list[Line]]) -> Iterator[list[str]]:
    """Each paragraph's lines. One may run on to the next column or page, past the footnotes."""
    spacing, size = _usual_spacing(pages), _usual_size(pages)
    current, held_notes = list[str](), list[str]()
    before, margin = None, 0.0
    for page in pages:
        margins = _right_margins(page)
        notes = list(takewhile(lambda line: line.size < (1 - _OTHER_SIZE) * size, page[::-1]))
        if len(notes) == len(page):
            notes = []
        for position, line in enumerate(page[: len(page) - len(notes)]):
            if before and not _runs_on(before, line, margin, spacing, turned=position == 0):
                yield from filter(None, (current, held_notes))
                current, held_notes = [], []
            current.append(line.text)
            before, margin = line, margins[_column(line)]
        held_notes += [_NOTE_NUMBER.sub("", line.text) for line in reversed(notes)]
    yield from filter(None, (current, held_notes))


def _runs_on(before: Line, line: Line, margin: float, spacing: float, turned: bool) -> bool:
    drop, size = before.bottom - line.bottom, max(before.size, line.size)
    if not turned and abs(drop) < size / 2:
        return True  # the rest of the same row
    if _BULLET.match(line.text):
        return False
    if before.text.endswith("-") and line.text[:1].islower():
        return True
    is_below = not turned and drop > 0
    if is_below and drop > _WIDER_GAP * max(spacing, size):
        return False
    ended = bool(_SENTENCE_END.search(before.text))
    if not ended and line.text[:1].islower() and _width(before) > 12 * size:
        return True
    if abs(before.size - line.size) > _OTHER_SIZE * size:
        return False
    if ended and is_below and line.left > before.left + size / 2:
        return False  # indented
    # A line that had room for the next word was ended on purpose.
    letter = _width(line) / max(len(line.text), 1)
    return before.right + letter * (len(line.text.partition(" ")[0]) + 3) > margin


def _column(line: Line) -> int:
    return int(line.left // 200)


def _right_margins(page: list[Line]) -> dict[int, float]:
    """Where the longer lines end, for each column."""
    ends = defaultdict[int, list[float]](list)
    for line in page:
        ends[_column(line)].append(line.right)
    return {column: sorted(own)[len(own) * 4 // 5] for column, own in ends.items()}


def _usual_spacing(pages: list[list[Line]]) -> float:
    """Between lines that a sentence runs across, since paragraphs may be one line each."""
    drops = [
        a.bottom - b.bottom
        for page in pages
        for a, b in pairwise(page)
        if a.bottom - b.bottom > a.size / 2 and b.text[:1].islower() and len(a.text) > 30
    ]
    return median(drops) if drops else 1.2 * _usual_size(pages)


def _usual_size(pages: list[list[Line]]) -> float:
    sizes = Counter[float]()
    for page in pages:
        for line in page:
            sizes[round(line.size, 1)] += len(line.text)
    return max(sizes, key=sizes.__getitem__, default=0)


def first_heading(pages: list[list[Line]]) -> str | None:
    """The largest lines near the start, if they are larger than the text."""
    opening = pages[0][:8]
    largest = max((line.size for line in opening), default=0)
    if largest <= (1 + _OTHER_SIZE) * _usual_size(pages):
        return None
    start = next(at for at, line in enumerate(opening) if line.size > 0.95 * largest)
    return " ".join(
        line.text for line in takewhile(lambda x: x.size > 0.95 * largest, opening[start:])
    )
