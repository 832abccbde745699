"""From printed lines to paragraphs. Distances are in points, upwards from a page's foot."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise, takewhile
from statistics import median
from typing import NamedTuple

OTHER_SIZE = 0.15  # a heading or a note differs from the text by more than this share
WIDER_GAP = 1.2  # times the usual distance between lines, which sets two lines apart

_SENTENCE_END = re.compile(r"[.!?:。][\"'”’)\]]*\d{0,2}$")
_NOTE_NUMBER = re.compile(r"^\d{1,3} ?(?=[A-ZÀ-Þ“\"]|https?:)")
_BULLET = re.compile(r"[•◦▪‣\uf000-\uf0ff]")


class Line(NamedTuple):
    text: str
    left: float
    right: float
    bottom: float
    size: float
    is_code: bool = False  # in a typewriter's font
    cells: "tuple[Line, ...]" = ()  # its pieces, if wide gaps part it

    @property
    def width(self) -> float:
        return self.right - self.left


class Page(NamedTuple):
    lines: list[Line]
    height: float


class Paragraph(NamedTuple):
    lines: list[Line]
    page: int  # where it begins, from 1


def joined(cells: Sequence[Line]) -> Line:
    """The line of these pieces of one row."""
    if len(cells) == 1:
        return cells[0]
    longest = max(cells, key=lambda cell: len(cell.text))
    text = " ".join(cell.text for cell in cells)
    return longest._replace(
        text=text, left=cells[0].left, right=cells[-1].right, cells=tuple(cells)
    )


def in_reading_order(lines: list[Line]) -> list[Line]:
    """Column by column, where the file has drawn columns of prose row by row."""
    starts = Counter(round(cell.left) for line in lines for cell in line.cells or [line])
    for edge in sorted(edge for edge, count in starts.most_common(6) if count >= 3)[1:]:
        runs = groupby(lines, lambda line: _crosses(line, edge - 2))  # noqa: B023
        lines = [line for _, run in runs for line in _by_column(list(run), edge - 2)]
    return lines


def _crosses(line: Line, gutter: float) -> bool:
    return any(cell.left < gutter < cell.right for cell in line.cells or [line])


def _by_column(lines: list[Line], gutter: float) -> list[Line]:
    pieces = [
        (is_right, joined(list(cells)))
        for line in lines
        for is_right, cells in groupby(line.cells or [line], lambda cell: cell.left > gutter)
    ]
    if sum(a != b for (a, _), (b, _) in pairwise(pieces)) < 5:
        return lines
    left, right = ([line for side, line in pieces if side == own] for own in (False, True))
    return left + right if _is_prose(left) and _is_prose(right) else lines


def _is_prose(column: list[Line]) -> bool:
    """As opposed to a table's column, its lines are long and sentences run across them."""
    runs_on = sum(b.text[:1].islower() and a.text.count(" ") >= 3 for a, b in pairwise(column))
    return 2 * runs_on >= len(column) - 1 and not any(line.is_code for line in column)


def paragraphs(pages: list[Page]) -> Iterator[Paragraph]:
    """One may run on to the next column or page, past the footnotes."""
    spacing, size = usual_spacing(pages), usual_size(pages)
    current, held_notes = Paragraph([], 1), list[Paragraph]()
    before, margin = None, 0.0
    for number, (lines, height) in enumerate(pages, 1):
        margins = _right_margins(lines)
        notes = list(takewhile(lambda line: _is_small(line, size), reversed(lines)))[::-1]
        if len(notes) == len(lines):
            notes = []
        for position, line in enumerate(lines[: len(lines) - len(notes)]):
            if not before or not _runs_on(before, line, margin, spacing, turned=position == 0):
                yield from (own for own in (current, *held_notes) if own.lines)
                current, held_notes = Paragraph([], number), []
            elif position and _in_one_row(before, line):
                line = line._replace(left=min(before.left, line.left))  # as after a note's number
            current.lines.append(line)
            before, margin = line, margins[_column(line)]
        if not lines or (lines[-1].bottom > 0.6 * height and not _is_cut_short(lines[-1])):
            before = None  # the page was ended on purpose
        unnumbered = [note._replace(text=_NOTE_NUMBER.sub("", note.text)) for note in notes]
        held_notes.append(Paragraph(unnumbered, number))
    yield from (own for own in (current, *held_notes) if own.lines)


def _is_small(line: Line, size: float) -> bool:
    return line.size < (1 - OTHER_SIZE) * size and not line.is_code and len(line.cells) < 3


def _is_cut_short(line: Line) -> bool:
    return line.width > 20 * line.size and not _SENTENCE_END.search(line.text)


def _in_one_row(a: Line, b: Line) -> bool:
    return abs(a.bottom - b.bottom) < max(a.size, b.size) / 2


def _runs_on(before: Line, line: Line, margin: float, spacing: float, turned: bool) -> bool:
    drop, size = before.bottom - line.bottom, max(before.size, line.size)
    if not turned and _in_one_row(before, line):
        return True
    is_same_size = abs(before.size - line.size) <= OTHER_SIZE * size
    if before.is_code and line.is_code and is_same_size:
        return turned or 0 < drop < 3 * max(spacing, size)  # past an empty line
    if _BULLET.match(line.text):
        return False
    if before.text.endswith("-") and line.text[:1].islower():
        return True
    is_below = not turned and drop > 0
    if is_below and drop > WIDER_GAP * max(spacing, size):
        return False
    ended = bool(_SENTENCE_END.search(before.text))
    is_rows = len(before.cells) > 2 and len(line.cells) > 2
    if not ended and not is_rows and line.text[:1].islower() and before.width > 12 * size:
        return True
    if before.width < 8 * size or not any(map(str.isalpha, before.text)):
        return False  # a label, or a row of figures
    if before.is_code != line.is_code or len(before.cells) > 2 or len(line.cells) > 2:
        return False
    if not is_same_size:
        return False
    if ended and is_below and line.left > before.left + size / 2:
        return False  # indented
    # A line that had room for the next word was ended on purpose.
    letter = line.width / max(len(line.text), 1)
    return before.right + letter * (len(line.text.partition(" ")[0]) + 3) > margin


def _column(line: Line) -> int:
    return int(line.left // 200)


def _right_margins(page: list[Line]) -> dict[int, float]:
    """Where the longer lines end, for each column."""
    ends = defaultdict[int, list[float]](list)
    for line in page:
        ends[_column(line)].append(line.right)
    return {column: sorted(own)[len(own) * 4 // 5] for column, own in ends.items()}


def usual_spacing(pages: list[Page]) -> float:
    """Between lines that a sentence runs across, since paragraphs may be one line each."""
    drops = [
        a.bottom - b.bottom
        for page in pages
        for a, b in pairwise(page.lines)
        if a.bottom - b.bottom > a.size / 2 and b.text[:1].islower() and len(a.text) > 30
    ]
    return median(drops) if drops else 1.2 * usual_size(pages)


def usual_size(pages: list[Page]) -> float:
    sizes = Counter[float]()
    for page in pages:
        for line in page.lines:
            sizes[round(line.size, 1)] += len(line.text)
    return max(sizes, key=sizes.__getitem__, default=0)


def first_heading(pages: list[Page]) -> str | None:
    """The largest lines near the start, if they are larger than the text."""
    opening = pages[0].lines[:8]
    largest = max((line.size for line in opening), default=0)
    if largest <= (1 + OTHER_SIZE) * usual_size(pages):
        return None
    start = next(at for at, line in enumerate(opening) if line.size > 0.95 * largest)
    return " ".join(
        line.text for line in takewhile(lambda x: x.size > 0.95 * largest, opening[start:])
    )
