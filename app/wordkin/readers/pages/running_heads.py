"""Running heads, running feet and page numbers, which are no part of a PDF's text.

A line at a page's edge is one if other pages repeat it, with no change but the page's number.
"""

import re
from collections import Counter
from itertools import pairwise

from wordkin.readers.pages.layout import (
    OTHER_SIZE,
    WIDER_GAP,
    Line,
    Page,
    usual_size,
    usual_spacing,
)

_MARGIN = 0.22  # of a page's height
_MOST_FRONT_PAGES = 100  # by which a number at the end of a line may differ from the page's place
_PAGE_LABEL = re.compile(r"(?i)\b(?:pages?|p\.|seite|p[aá]gina) ?\d+(?: ?(?:\w{2,3}|/) ?\d+)?")
_LONE_NUMBER = re.compile(r"\W{0,3}(\d{1,4})(?: ?(?:of|/) ?\d+)?\W{0,3}")
_LONE_ROMAN = re.compile(r"\W{0,3}[ivx]{1,6}\W{0,3}", re.I)
_NUMBERED_THING = re.compile(
    r"(?i)(?:invoice|order|ticket|receipt|case|item|question|exercise|no\.|number|#):? ?\d+$"
)


def without_running_heads(pages: list[Page]) -> list[Page]:
    spacing, size = usual_spacing(pages), usual_size(pages)
    edges = [_edge_lines(page, spacing, size) for page in pages]
    wordings = Counter(key for lines in edges for key in set(map(_wording, lines)))
    # A book's heads change with its sections, but keep their place and count its pages.
    numberings = Counter(
        key
        for at, lines in enumerate(edges, 1)
        for key in {key for line in lines for key in _numberings(line, at)}
    )
    some_pages, most_pages = 2 if len(pages) < 10 else 3, max(2, 0.8 * len(pages))

    def is_running(line: Line, at: int) -> bool:
        if (is_apart := edges[at - 1].get(line)) is None:
            return False
        enough = some_pages if is_apart else most_pages
        counted = max((numberings[key] for key in _numberings(line, at)), default=0)
        if lone := _LONE_NUMBER.fullmatch(line.text):
            return int(lone[1]) == at or counted >= 2
        is_label = _LONE_ROMAN.fullmatch(line.text) or _PAGE_LABEL.fullmatch(line.text)
        return bool(is_label) or max(wordings[_wording(line)], counted) >= enough

    return [
        page._replace(lines=[line for line in page.lines if not is_running(line, at)])
        for at, page in enumerate(pages, 1)
    ]


def _edge_lines(page: Page, spacing: float, size: float) -> dict[Line, bool]:
    """Up to two rows at the top and at the bottom, and whether a gap parts each from the rest."""
    found = dict[Line, bool]()
    for direction in (1, -1):
        lines = sorted(page.lines, key=lambda line: direction * line.bottom)
        gaps = [abs(a.bottom - b.bottom) for a, b in pairwise(lines[:7])]
        steps = [at for at, gap in enumerate(gaps) if gap > size / 2][:2]
        apart = [at for at in steps if gaps[at] > WIDER_GAP * min(spacing, 1.5 * size)]
        if apart:
            found |= dict.fromkeys(lines[: apart[-1] + 1], True)
        elif lines and lines[0].width < 0.8 * max(line.width for line in lines):
            found[lines[0]] = False
    return {
        line: gap
        for line, gap in found.items()
        if line.size < (1 + 2 * OTHER_SIZE) * size
        and not _MARGIN < line.bottom / page.height < 1 - _MARGIN
    }


def _wording(line: Line) -> tuple[str, int]:
    return _PAGE_LABEL.sub("", line.text), round(line.bottom / 3)


def _numberings(line: Line, page: int) -> set[tuple[int, int]]:
    """For what may be a page number: its lead on the page's place in the file, and its height."""
    if lone := _LONE_NUMBER.fullmatch(line.text):
        leads = [int(lone[1]) - page]
    elif _NUMBERED_THING.search(line.text):
        leads = []
    else:
        ends = re.findall(r"^\d{1,4}(?= )|(?<= )\d{1,4}$", line.text)
        leads = [int(end) - page for end in ends if abs(int(end) - page) <= _MOST_FRONT_PAGES]
    return {(lead, round(line.bottom / 3)) for lead in leads}
