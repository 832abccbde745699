"""Plain text as units, which no window crosses: its lines, or its paragraphs."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from wordkin.readers.wrapping import LineJoiner, looks_wrapped
from wordkin.recipe import Reading

_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")  # else its "31m" would stick to a log's words
_JUDGED_LINES = 500
_LONGEST_TITLE = 100


def without_colours(text: str) -> str:
    return _COLOUR_CODE.sub("", text) if "\x1b" in text else text


def is_read_by_paragraph(lines: list[str], reading: Reading) -> bool:
    if reading.unit == "auto":
        return looks_wrapped(lines[:_JUDGED_LINES])
    return reading.unit == "paragraph"


def blocks_of(lines: Iterable[str]) -> Iterator[list[str]]:
    """The runs of lines that are not empty, trimmed."""
    return (list(block) for filled, block in groupby(map(str.strip, lines), bool) if filled)


def plain_units(lines: list[str], reading: Reading, by_paragraph: bool) -> list[str]:
    if not by_paragraph:
        return list(filter(None, map(str.strip, lines)))
    paragraphs = list(blocks_of(lines))
    return list(map(LineJoiner(paragraphs, reading.language).join, paragraphs))


def heading(text: str) -> str | None:
    """The first line, if it is short and unpunctuated, and stands apart from what follows."""
    first, _, rest = text.lstrip().partition("\n")
    first, second = first.strip().lstrip("# "), rest.partition("\n")[0].strip()
    if len(first) > _LONGEST_TITLE or first[-1:] in ".,;:!।。" or not rest.strip():
        return None
    apart = not any(map(str.isalnum, second)) or len(second) > 2 * len(first) + 40
    return first if apart and any(map(str.isalnum, first)) else None
