"""A user's glossary: a CSV of term, other and relation, as people and spreadsheets save it."""

import re
import reprlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, get_args

from wordkin.errors import InputError
from wordkin.readers.delimited import SAMPLE, Row, read_rows
from wordkin.readers.sources import display, read_lines
from wordkin.recipe import GlossaryRow, Relation
from wordkin.text.tokenizer import Tokenizer

COLUMNS = ("term", "other", "relation")
_RELATIONS: dict[str, Any] = {name: name for name in (*get_args(Relation), "none")}
_RELATIONS |= {"antonym": "opposite", "acronym": "abbreviation"}
_SAVE_AS_UTF8 = 'Save it as UTF-8; in Excel, that is the file type "CSV UTF-8".'
# What a spreadsheet would take for a formula, a number, a date or a truth value.
_NOT_TEXT = re.compile(
    r"[\W\d_]|(true|false)$|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[-./, ]*\d",
    re.IGNORECASE,
)


def as_text_cell(term: str) -> str:
    """With a leading apostrophe if a spreadsheet would change it. Reading takes that off."""
    return f"'{term}" if _NOT_TEXT.match(term) else term


def read_glossaries(
    files: Iterable[str | Path], tokenizer: Tokenizer, earlier: Sequence[GlossaryRow] = ()
) -> tuple[GlossaryRow, ...]:
    """Each pair once. A file overrules the `earlier` rows, and the files before it."""
    rows = {_pair(row): row for row in earlier}
    for file in files:
        name, lines = display(file), dict[frozenset[str | None], int]()
        for line, row in _read(file, tokenizer):
            pair = _pair(row)
            if lines.setdefault(pair, line) != line and rows[pair].relation != row.relation:
                raise InputError(
                    f"{name}, line {line} gives {row.term!r} and {row.other!r} the relation "
                    f"{row.relation}, and line {lines[pair]} {rows[pair].relation}. Remove one."
                )
            rows.pop(pair, None)  # so that it also overrules earlier rows about other forms
            rows[pair] = row
    return tuple(rows.values())


def _pair(row: GlossaryRow) -> frozenset[str | None]:
    return frozenset((row.term, row.other))


def _read(file: str | Path, tokenizer: Tokenizer) -> Iterator[tuple[int, GlossaryRow]]:
    name = display(file)
    separator, split = read_rows(read_lines(file, remedy=_SAVE_AS_UTF8), name, _has_relation)
    rows = [row for row in split if not row.is_comment]
    if separator == " " and not any(map(_has_relation, rows)):  # one column, of terms alone
        rows = [Row(row.line, [" ".join(row.cells)]) for row in rows]
    header = next(filter(_is_header, rows[:SAMPLE]), None)
    places = _places(header, rows, name)
    if header:
        above = rows[: rows.index(header)]
        if any(map(_has_relation, above)):  # the header was sorted in among its rows
            rows.remove(header)
        else:
            rows = rows[len(above) :]
    for row in rows:
        if not (header and row.cells == header.cells):
            cells = [row.cells[at] if 0 <= at < len(row.cells) else "" for at in places]
            if any(cells):
                yield row.line, _parsed(cells, tokenizer, f"{name}, line {row.line}")


def _name(cell: str) -> str:
    """Of a column or a relation, whatever its case, number and marks."""
    return re.sub(r"[\W_]", "", cell.lower()).removesuffix("s")


def _has_relation(row: Row) -> bool:
    return len(row.filled) >= 3 and not {"relation", *_RELATIONS}.isdisjoint(map(_name, row.cells))


def _is_header(row: Row) -> bool:
    names = set(map(_name, row.filled))
    if names == {"term"}:
        return row.line == 1
    return len(names.intersection(COLUMNS)) >= 2 and names.isdisjoint(_RELATIONS)


def _places(header: Row | None, rows: list[Row], name: str) -> list[int]:
    """Where the three columns are, or -1. Any others are for the user's own notes."""
    if header is None:
        start = min((row.cells.index(row.filled[0]) for row in rows), default=0)
        return [start, start + 1, start + 2]
    names = list(map(_name, header.cells))
    for column in COLUMNS:
        if names.count(column) > 1 or (column not in names and len(header.filled) > 1):
            raise InputError(
                f"{name}, line {header.line} must name each of the columns term, other and "
                f"relation once, and names {column} {names.count(column)} times."
            )
    if len(header.filled) == 1:
        return [names.index("term") + place for place in range(3)]
    return [names.index(column) for column in COLUMNS]


def _parsed(cells: list[str], tokenizer: Tokenizer, place: str) -> GlossaryRow:
    term, other = (_spelt(cell, tokenizer, place) for cell in cells[:2])
    if term and not (other or cells[2]):
        return GlossaryRow(term)
    if not (term and other):
        raise InputError(
            f"{place} holds {reprlib.repr(cells)}. A row has a term alone, or else a term, "
            "another and their relation."
        )
    if (relation := _RELATIONS.get(_name(cells[2]))) is None:
        given = f"the relation {reprlib.repr(cells[2])}" if cells[2] else "no relation"
        raise InputError(
            f"{place} has {given}. Write {', '.join(get_args(Relation))}, "
            "or none to reject the pair."
        )
    return GlossaryRow(term) if term == other else GlossaryRow(term, other, relation)


def _spelt(cell: str, tokenizer: Tokenizer, place: str) -> str:
    words = tokenizer.words(cell.removeprefix("'"))
    if cell and not words:
        raise InputError(f"{place} has the term {reprlib.repr(cell)}, which holds no word.")
    return " ".join(words)
