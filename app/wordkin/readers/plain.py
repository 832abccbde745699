"""Plain text as units: its lines, or its paragraphs."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from wordkin.errors import InputError
from wordkin.readers.sources import LONGEST_LINE
from wordkin.readers.wrapping import LineJoiner
from wordkin.recipe import Reading

_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")  # else its "31m" would stick to a log's words
_SPELLING_SAMPLE = 2**20  # characters of neighbouring paragraphs that decide a broken word
_LONGEST_TITLE = 100


class Unit(NamedTuple):
    """One line of text that no window crosses; from CoNLL-U, a parsed sentence as JSON."""

    text: str
    document: int  # any number that changes when the document does
    document_id: str | None = None  # the user's own, if there is one
    title: str | None = None
    # What a kept document shows for it, if not `text`. A document that was read whole has all of
    # its text here in its first unit, and "" in the others.
    shown: str | None = None


def without_colours(text: str) -> str:
    return _COLOUR_CODE.sub("", text)


def line_units(lines: Iterable[str]) -> Iterator[Unit]:
    """An empty line starts the next document."""
    block = 0
    for line in lines:
        if text := (without_colours(line) if "\x1b" in line else line).strip():
            yield tuple.__new__(Unit, (text, block, None, None, None))  # twice as fast as Unit()
        else:
            block += 1


def paragraph_units(lines: Iterable[str], name: str, reading: Reading) -> Iterator[Unit]:
    number = 0
    for paragraphs in _paragraph_batches(lines, name):
        join = LineJoiner(paragraphs, reading.language).join
        for text in map(join, paragraphs):
            yield Unit(text, number := number + 1, shown=text)


def _paragraph_batches(lines: Iterable[str], name: str) -> Iterator[list[list[str]]]:
    batch, length, block = list[list[str]](), 0, None
    for unit in line_units(lines):
        if unit.document != block:
            if length > _SPELLING_SAMPLE:
                yield batch
                batch, length = [], 0
            block = unit.document
            batch.append([])
        batch[-1].append(unit.text)
        if (length := length + len(unit.text)) > LONGEST_LINE:
            raise InputError(
                f"{name} has a paragraph of over {LONGEST_LINE:,} characters. Use --unit line."
            )
    yield batch


def heading(text: str) -> str | None:
    """The first line, if it is short and unpunctuated, and stands apart from what follows."""
    first, _, rest = text.lstrip().partition("\n")
    first, second = first.strip().lstrip("# "), rest.partition("\n")[0].strip()
    if len(first) > _LONGEST_TITLE or first[-1:] in ".,;:!।。" or not rest.strip():
        return None
    apart = not any(map(str.isalnum, second)) or len(second) > 2 * len(first) + 40
    return first if apart and any(map(str.isalnum, first)) else None
