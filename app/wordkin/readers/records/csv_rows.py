"""Records in CSV or TSV: a header, and a document in each row."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice, repeat
from statistics import mode

from wordkin.errors import InputError
from wordkin.readers.delimited import SAMPLE, Row, invalid_csv
from wordkin.readers.records.fields import Fields, Record, bare

LONGEST_CELL = 2**25
_SEPARATORS = {"csv": ",;\t|", "tsv": "\t,;|"}
_ROWS_ABOVE_HEADER = 20
# 007 is a code, and 1,250 may have thousands or decimals.
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,14})((?:\.[0-9]{1,15}|,[0-9]{1,2})?(?:E[-+][0-9]{2})?)")


def csv_records(lines: Iterable[str], name: str, format: str, fields: Fields) -> Iterator[Record]:
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_CELL))
    lines = iter(lines)
    head = list(islice(lines, SAMPLE))
    if not any(map(str.strip, head)):
        return
    separator, (header_line, columns) = _find_header(head, name, _SEPARATORS[format], fields)
    fields, width = fields.in_table(columns, name), len(columns)
    others = [c for c in dict.fromkeys(columns) if c not in fields.names] if fields.metadata else []
    for line, cells in _rows(chain(head, lines), name, separator, width):
        if line <= header_line or cells == columns:  # files joined end to end
            continue
        if any(cells[width:]):
            raise InputError(
                f"{name}, line {line} has {len(cells)} cells where its header has {width}. "
                f"Put a cell that holds {separator!r} in quotes."
            )
        row: dict[str, object] = dict(zip(columns, chain(cells, repeat("")), strict=False))
        row |= {column: _typed(str(row[column])) for column in others}
        row.pop("", None)
        yield fields.read(row, f"{name}, line {line}")


def _typed(cell: str) -> str | float:
    """A table has no types, and a search's filter needs numbers."""
    if number := _NUMBER.fullmatch(cell):
        return float(cell.replace(",", ".")) if number[1] else int(cell)
    return cell


def _find_header(head: list[str], name: str, separators: str, fields: Fields) -> tuple[str, Row]:
    """The first row that names a text field. Failing that, the likeliest, for a message."""
    wanted, tables = set(map(bare, fields.text)), []
    for separator in separators:
        rows = []
        with suppress(InputError):
            for row in islice(_rows(head, name, separator), _ROWS_ABOVE_HEADER):
                rows.append(row)
        usual_width = mode([len(row.cells) for row in reversed(rows)] or [0])
        tables.append((usual_width, separator, rows))
    naming = [
        (separator, row)
        for _, separator, rows in tables
        for row in rows
        if wanted & set(map(bare, row.cells))
    ]
    if naming:
        return min(naming, key=lambda found: (found[1].line, -len(found[1].cells)))
    width, separator, rows = max(tables, key=lambda table: table[0])
    full = (row for row in rows if 2 * len(row.filled) > width)
    return separator, next(full, rows[0] if rows else Row(1, []))


def _rows(lines: Iterable[str], name: str, separator: str, width: int = 0) -> Iterator[Row]:
    """The rows that hold anything, with their cells trimmed."""
    lines, taken, again = iter(lines), list[str](), deque[str]()

    def take() -> str:
        taken.append(again.popleft() if again else next(lines))
        return taken[-1]

    def parser() -> Iterator[list[str]]:
        spaced = separator != "\t"
        return csv.reader(
            iter(take, None), delimiter=separator, skipinitialspace=spaced, strict=True
        )

    reader, line = parser(), 1
    cells: list[str] | None
    while True:
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            if separator != "\t":
                raise invalid_csv(f"{name}, line {line}", error) from error
            cells = None
        if cells and separator == "\t" and _joins_rows(taken, cells, width, f"{name}, line {line}"):
            cells = None
        if cells is None:
            # Many programs write TSV without quoting, so a cell may begin with a quotation.
            again.extendleft(reversed(taken[1:]))
            del taken[1:]
            reader, cells = parser(), taken[0].split("\t")
        if any(cells := [cell.strip() for cell in cells]):
            yield Row(line, cells)
        line += len(taken)
        taken.clear()


def _joins_rows(lines: list[str], cells: list[str], width: int, place: str) -> bool:
    """Whether two stray quotation marks have made one cell of several rows of a TSV."""
    if len(lines) == 1 or not width:
        return False
    rows = [line.split("\t") for line in lines if line.strip()]
    swallowed = sum(cell.count("\t") for cell in cells)
    if swallowed < len(rows) - 1 or not all(1 < len(r) <= width and r[0].strip() for r in rows):
        return False
    if any(len(row) < width for row in rows):
        raise InputError(
            f"{place} opens a quotation mark that closes {len(lines) - 1} lines below, and those "
            "lines may be rows or part of one cell. Remove the mark, or save the table as CSV."
        )
    return len(rows) > 1
