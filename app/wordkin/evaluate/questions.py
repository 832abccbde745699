"""Analogy questions, in the layouts in which they are published."""

import re
import reprlib
from collections.abc import Iterator
from itertools import islice, permutations
from typing import NamedTuple

from wordkin.errors import InputError
from wordkin.readers.delimited import SAMPLE, Row, read_rows
from wordkin.readers.triples import bare_name

_WORD_COLUMNS = [
    ("word1", "w1", "a", "worda"),
    ("word2", "w2", "b", "wordb"),
    ("word3", "w3", "c", "wordc"),
    ("word4", "w4", "d", "wordd", "target", "answer", "expected", "gold", "solution"),
]
_SECTION_COLUMN = ("type", "category", "section", "relation")
_PLAIN_HEADER = re.compile(r"a b c (d|answer|expected)|w(ord)?1 w(ord)?2 w(ord)?3 \w+")
_NO_SECTION = "(no section)"
_MOST_PAIRS = 1000  # in a relation, where every two make a question


class Question(NamedTuple):
    """a is to b as c is to d."""

    a: str
    b: str
    c: str
    d: str
    also_right: tuple[str, ...] = ()


Sections = dict[str, list[Question]]


def read_questions(lines: list[str], name: str) -> Sections:
    """Rows of four words under headings, or a table whose header names its columns."""
    sections = Sections()
    for section, (a, b, c, d) in (_table if has_header(lines, name) else _listed)(lines, name):
        sections.setdefault(section or _NO_SECTION, []).append(Question(a, b, c, d))
    if not sections:
        raise InputError(f"{name} holds no analogy questions, of four words a line.")
    return sections


def read_relation(lines: list[str], name: str) -> list[Question]:
    """A file of BATS (Gladkova et al. 2016): each pair is asked for with each other as example."""
    pairs = []
    for row in read_rows(lines, name, _is_pair)[1]:
        if row.is_comment:
            continue
        answers = tuple(filter(None, map(str.strip, row.filled[-1].split("/"))))
        if not (_is_pair(row) and answers):
            raise InputError(
                f"{name}, line {row.line} should hold a word and its right answers, with / "
                f"between those, as BATS has them. It holds {reprlib.repr(row.filled)}."
            )
        pairs.append((row.filled[0], answers))
    if not 2 <= len(pairs) <= _MOST_PAIRS:
        raise InputError(f"{name} has {len(pairs):,} pairs; a relation needs 2 to {_MOST_PAIRS:,}.")
    return [Question(a, b[0], c, d[0], d[1:]) for (a, b), (c, d) in permutations(pairs, 2)]


def has_header(lines: list[str], name: str) -> bool:
    """Whether a header says which columns hold the four words."""
    rows = islice(read_rows(lines[:SAMPLE], name, _is_header)[1], 5)
    try:
        return any(map(_is_header, rows))
    except InputError:  # under another separator, it may be a sound file of another kind
        return False


def is_question(row: Row) -> bool:
    return len(row.filled) == 4 and not (row.is_comment or _is_heading(row))


def _is_pair(row: Row) -> bool:
    return len(row.filled) == 2 and not (row.is_comment or _is_heading(row))


def _table(lines: list[str], name: str) -> Iterator[tuple[str, list[str]]]:
    rows = read_rows(lines, name, lambda row: len(row.filled) >= 4)[1]
    header = next(filter(_is_header, rows), None)
    if header is None:
        raise InputError(f"{name} separates its header's cells otherwise than its rows'.")
    places = [_place(header, names) for names in (_SECTION_COLUMN, *_WORD_COLUMNS)]
    for row in rows:
        if row.is_comment or row.cells == header.cells:
            continue
        cells = dict(enumerate(row.cells))
        section, *words = (cells.get(place, "") for place in places)
        if not all(words) or len(row.cells) > len(header.cells):
            raise InputError(
                f"{name}, line {row.line} should hold four words in the columns that line "
                f"{header.line} names, and holds {reprlib.repr(row.cells)}."
            )
        yield section, words


def _is_header(row: Row) -> bool:
    """Four names in the usual order need no table, and may stand among headings."""
    places = [_place(row, names) for names in _WORD_COLUMNS]
    return min(places) >= 0 and (len(row.cells) > 4 or places != sorted(places))


def _place(header: Row, names: tuple[str, ...]) -> int:
    return next((at for at, cell in enumerate(header.cells) if bare_name(cell) in names), -1)


def _listed(lines: list[str], name: str) -> Iterator[tuple[str, list[str]]]:
    rows, section = list(read_rows(lines, name, is_question)[1]), ""
    for row in rows[_title_rows(rows) :]:
        if _is_heading(row):
            section = " ".join(row.filled).removeprefix(":").strip()
        elif is_question(row):
            if not _PLAIN_HEADER.fullmatch(" ".join(row.filled).lower()):
                yield section, row.filled
        elif not row.is_comment:
            raise InputError(
                f"{name}, line {row.line} should hold four words, or a colon and a section's "
                f"name, and holds {reprlib.repr(row.filled)}. Separate phrases by tabs."
            )


def _title_rows(rows: list[Row]) -> int:
    """A first row is a title above a heading, or where it is no question and stands apart."""
    if len(rows) < 2 or _is_heading(rows[0]):
        return 0
    apart = len(rows[0].filled) == 1 or rows[1].line > rows[0].line + 1
    return _is_heading(rows[1]) or (apart and not is_question(rows[0]))


def _is_heading(row: Row) -> bool:
    return row.cells[0].startswith(":")
