"""Tables with two words and a number in each row: tables of counts, and similarity test sets."""

import re
import reprlib
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, pairwise
from typing import NamedTuple

from wordkin.errors import InputError
from wordkin.readers.delimited import SAMPLE, Row, parse_number, read_rows

_TOTALS = {"total", "totals", "grandtotal", "sum"}
_NO_VALUE = {"", "na", "nan", "null", "none", "inf", "infinity"}


class Columns(NamedTuple):
    """What a header may call each column, the usual name first, in bare lower-case letters."""

    first: Sequence[str]
    second: Sequence[str]
    number: Sequence[str]

    def __str__(self) -> str:
        return f"{self.first[0]}, {self.second[0]} and {self.number[0]}"


class Triple(NamedTuple):
    line: int
    first: str
    second: str
    number: str  # as written, for the caller to judge


def looks_like_triple(row: Row) -> bool:
    return len(row.filled) >= 3 and any(map(_is_number, row.cells))


def read_triples(
    lines: Iterable[str], name: str, columns: Columns, *, more_numbers: bool = False
) -> Iterator[Triple]:
    """`more_numbers` lets a test set carry further columns that no header names."""
    separator, rows = read_rows(lines, name, looks_like_triple)
    header, data = _find_header(list(islice(rows, SAMPLE)), columns)
    if not data:
        raise InputError(f"{name} holds no rows of {columns}.")
    tagged = more_numbers and not header and all(map(_has_part_of_speech, data))
    open_ended = tagged or (more_numbers and separator == "\t")
    places = [0, 1, 3] if tagged else _places(header, data, name, columns, open_ended)
    width = len(header.cells) if header else max(places) + 1
    for row in chain(data, rows):
        if row.is_comment or (header and row.cells == header.cells):  # files joined end to end
            continue
        cells = row.cells + [""] * (width - len(row.cells))
        triple = Triple(row.line, cells[places[0]], cells[places[1]], cells[places[2]])
        if not triple.second and bare_name(row.filled[0]) in _TOTALS:
            continue
        if len(cells) > width and not open_ended:
            raise InputError(
                f"{name}, line {row.line} has {len(cells)} cells where {width} are due. Put a cell "
                f"that holds {separator!r} in quotes, or add a header that names every column."
            )
        if not all(triple) or "\n" in triple.first or "\n" in triple.second:
            raise InputError(
                f"{name}, line {row.line} should hold {columns} on one line, "
                f"and holds {reprlib.repr(row.cells)}. Complete the row, or remove it."
            )
        yield triple


def _has_part_of_speech(row: Row) -> bool:
    """As in SimVerb-3500: two words, a letter such as V, the rating and a relation."""
    return len(row.cells) > 3 and len(row.cells[2]) == 1 and row.cells[2].isalpha()


def _find_header(head: list[Row], columns: Columns) -> tuple[Row | None, list[Row]]:
    """The header, if any, and the rows below it. Titles go; what may be a broken row stays."""
    for position, row in enumerate(head):
        if _is_named_header(row, columns):
            return row, head[position + 1 :]
        if looks_like_triple(row) and not row.is_comment:
            break
    head = [row for row in head if not row.is_comment]
    start = next((at for at, row in enumerate(head) if looks_like_triple(row)), 0)
    if start and _is_other_header(head[start - 1], head[start:]):
        return head[start - 1], head[start:]
    above = pairwise(head[: start + 1])
    return None, [row for row, below in above if not _is_title(row, below)] + head[start:]


def _is_named_header(row: Row, columns: Columns) -> bool:
    known = [any(bare_name(cell) in names for cell in row.cells) for names in columns]
    return all(known) or (sum(known) == 2 and len(row.filled) >= 3 and not looks_like_triple(row))


def _is_other_header(row: Row, data: list[Row]) -> bool:
    """Names in any language. A row of data with a spoilt number must not pass for them."""
    number = row.cells[-1]
    is_name = (
        number[0].isalpha() and bare_name(number) not in _NO_VALUE and not re.search(r"\d", number)
    )
    recurs = any(
        cell in other.cells for cell in row.filled for other in data if other.cells != row.cells
    )
    return len(row.filled) >= 3 and is_name and not recurs


def _is_title(row: Row, below: Row) -> bool:
    return len(row.filled) == 1 or below.line > row.line + 1


def _places(
    header: Row | None, data: list[Row], name: str, columns: Columns, open_ended: bool
) -> list[int]:
    """Where the two words and the number stand: by name, else by content and order."""
    model = header or next(filter(looks_like_triple, data), Row(data[0].line, ["-"] * 3))
    free = [place for place, cell in enumerate(model.cells) if cell]
    if open_ended and not header and all(map(_is_number, model.filled[2:])):
        return free[:3]
    named = [_named_place(header, names, name) if header else None for names in columns]
    if header and all(names[0] in map(bare_name, header.cells) for names in columns):
        named = [_named_place(header, names[:1], name) for names in columns]  # over their synonyms
    free = [place for place in free if place not in named]
    if None in named and len(free) != named.count(None):
        raise InputError(
            f"{name}, line {model.line} has {len(model.filled)} columns, and it is unclear which "
            f"to read. Keep three, or name them {columns} in a header."
        )
    if named[2] is None:
        named[2] = number = max(reversed(free), key=lambda place: _numbers_at(place, data))
        free.remove(number)
    return [free.pop(0) if place is None else place for place in named]


def _named_place(header: Row, names: Sequence[str], file: str) -> int | None:
    written = [bare_name(cell) for cell in header.cells]
    for place, name in enumerate(written):
        if name in names:
            if written.count(name) > 1:
                raise InputError(
                    f"{file}, line {header.line} names two columns {name}. Rename one."
                )
            return place
    return None


def _numbers_at(place: int, rows: list[Row]) -> int:
    return sum(place < len(row.cells) and _is_number(row.cells[place]) for row in rows)


def _is_number(cell: str) -> bool:
    return parse_number(cell) is not None


def bare_name(cell: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", cell).lower())
