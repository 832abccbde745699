"""Tables with a document in each row: CSV, TSV and Parquet."""

import csv
import io
import re
import shutil
import tempfile
import unicodedata
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from itertools import chain, islice
from statistics import mode
from typing import Any

from wordkin.errors import InputError, import_extra
from wordkin.readers.records import Record, list_names, make_record, text_fields, title_field
from wordkin.readers.rows import SAMPLE, Row
from wordkin.readers.sources import display, open_binary
from wordkin.recipe import Reading

LONGEST_CELL = 2**25
_SEPARATORS = {"csv": ",;\t|", "tsv": "\t,;|"}
_ROWS_ABOVE_HEADER = 20


def delimited_records(
    lines: Iterable[str], name: str, format: str, reading: Reading
) -> Iterator[Record]:
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_CELL))
    lines = iter(lines)
    head = list(islice(lines, SAMPLE))
    if not any(map(str.strip, head)):
        return
    separator, header = _find_header(head, name, _SEPARATORS[format], reading)
    places = _places(header.cells, name, reading)
    for line, cells in _rows(chain(head, lines), name, separator):
        if line <= header.line or cells == header.cells:  # files joined end to end
            continue
        if any(cells[len(header.cells) :]):
            raise InputError(
                f"{name}, line {line} has {len(cells)} cells where its header has "
                f"{len(header.cells)}. Put a cell that holds {separator!r} in quotes."
            )
        fields = {field: cells[at] if at < len(cells) else "" for field, at in places.items()}
        yield make_record(fields, reading, f"{name}, line {line}")


def _find_header(head: list[str], name: str, separators: str, reading: Reading) -> tuple[str, Row]:
    """The first row that names a text field. Failing that, the likeliest, for a message."""
    wanted, tables = set(map(_bare, text_fields(reading))), []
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
        if wanted & set(map(_bare, row.cells))
    ]
    if naming:
        return min(naming, key=lambda found: (found[1].line, -len(found[1].cells)))
    width, separator, rows = max(tables, key=lambda table: table[0])
    full = (row for row in rows if 2 * len(row.filled) > width)
    return separator, next(full, rows[0] if rows else Row(1, []))


def _rows(lines: Iterable[str], name: str, separator: str) -> Iterator[Row]:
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
    while True:
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            if separator != "\t":
                raise InputError(
                    f"{name}, line {line} is not valid CSV ({error}). "
                    'Close each quotation mark, and write one inside a cell as "".'
                ) from error
            # Many programs write TSV without quoting, so a cell may begin with a quotation.
            again.extendleft(reversed(taken[1:]))
            del taken[1:]
            reader, cells = parser(), taken[0].split("\t")
        if any(cells := [cell.strip() for cell in cells]):
            yield Row(line, cells)
        line += len(taken)
        taken.clear()


def _places(columns: Sequence[str], name: str, reading: Reading) -> dict[str, int]:
    """The column of each field that is read, whatever its letter case."""
    required = [*text_fields(reading), *filter(None, [reading.id_field, reading.title_field])]
    places = {}
    for field in [*required, title_field(reading)]:
        found = [at for at, column in enumerate(columns) if column == field] or [
            at for at, column in enumerate(columns) if _bare(column) == _bare(field)
        ]
        if len(found) == 1:
            places[field] = found[0]
        elif found and field in required:
            raise InputError(f"{name} has {len(found)} columns named {field!r}. Rename one.")
        elif field in required:
            raise _no_column(field, columns, name, reading)
    return places


def _no_column(field: str, columns: Sequence[str], name: str, reading: Reading) -> InputError:
    advice = "Check the name."
    if not reading.text_fields and field == "text":
        advice = (
            "Name the text's with --text-field. For a table of counts, use --context table; "
            "for plain text, --format text."
        )
    listed = list_names(filter(None, columns))
    return InputError(f"{name} has no column {field!r}. Its columns are {listed}. {advice}")


def _bare(column: str) -> str:
    return re.sub(r"[\s_-]+", " ", unicodedata.normalize("NFKC", column).casefold()).strip()


def parquet_records(location: str, reading: Reading) -> Iterator[Record]:
    name = display(location)
    try:
        arrow, parquet = (import_extra(m, "parquet") for m in ("pyarrow", "pyarrow.parquet"))
    except InputError as error:
        raise InputError(f"{name} is a Parquet file. {error}") from error
    with open_binary(location) as file, ExitStack() as stack:
        if not (isinstance(file, io.BufferedReader) and file.seekable()):  # its index comes last
            shutil.copyfileobj(file, file := stack.enter_context(tempfile.TemporaryFile()))
        try:
            table = parquet.ParquetFile(file, pre_buffer=False, buffer_size=2**20)
            for number, fields in enumerate(_parquet_rows(table, name, reading), 1):
                yield make_record(fields, reading, f"{name}, row {number}")
        except arrow.ArrowException as error:
            raise InputError(f"{name} is damaged, or is not a Parquet file ({error}).") from error


def _parquet_rows(table: Any, name: str, reading: Reading) -> Iterator[dict[str, Any]]:
    columns = _leaves(table.schema_arrow)
    chosen = {field: columns[at] for field, at in _places(columns, name, reading).items()}
    for batch in table.iter_batches(256, columns=sorted(set(chosen.values())), use_threads=False):
        for row in batch.to_pylist():
            yield {field: _inside(row, column) for field, column in chosen.items()}


def _leaves(fields: Iterable[Any]) -> list[str]:
    """The columns' names, with those inside a struct as body.text."""
    nested = (
        _leaves(f.flatten()) if str(f.type).startswith("struct") else [f.name] for f in fields
    )
    return list(chain.from_iterable(nested))


def _inside(row: Any, column: str) -> Any:
    for key in [column] if column in row else column.split("."):
        row = row and row[key]
    return row.decode() if isinstance(row, bytes) else row
