"""Delimited text as rows of cells, whichever separator the file was saved with."""

import csv
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from decimal import Decimal
from itertools import chain, islice
from typing import NamedTuple

from wordkin.errors import InputError

SAMPLE = 200  # the lines from which a file's layout is judged
# A separator that may also stand inside a cell, as the comma does in 7,35, comes late.
_SEPARATORS = "\t;,| "
_SPACED_CELL = re.compile(r'"(?:[^"]|"")++"(?!\S)|\S+')
_OPEN_QUOTE = re.compile(r'"[^"]+')
_DECIMAL = re.compile(r"[-+]?(?:\d{1,40}(?:[.,]\d{0,40})?|[.,]\d{1,40})(?:[eE][-+]?\d{1,3})?")
_THOUSANDS = re.compile(r"\d{1,3}(?:(?:[ '’]\d{3})+|(?:,\d{3}){2,}|(?:\.\d{3}){2,})")


class Row(NamedTuple):
    line: int
    cells: list[str]  # trimmed, unless they span lines; the last is never empty

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    @property
    def is_comment(self) -> bool:
        """True of "# a note" and of a code fence, but "#" and "#hashtag" may be words."""
        first, *rest = self.cells
        if first == "#":
            return len(rest) != 2 or parse_number(rest[1]) is None
        return first.startswith(("#", "```") if not rest else "# ")


def parse_number(text: str) -> Decimal | None:
    """A number with a decimal point or comma, or with thousands that cannot be taken for one."""
    text = unicodedata.normalize("NFKC", text).replace("\u2212", "-")
    if _DECIMAL.fullmatch(text):
        return Decimal(text.replace(",", "."))
    return Decimal(re.sub(r"\D", "", text)) if _THOUSANDS.fullmatch(text) else None


def read_rows(
    lines: Iterable[str], name: str, fits: Callable[[Row], bool]
) -> tuple[str, Iterator[Row]]:
    """The separator under which the first lines fit, and all the rows that hold anything."""
    lines = iter(lines)
    head = list(islice(lines, SAMPLE))
    fitting = dict.fromkeys(_SEPARATORS, 0)
    for separator in _SEPARATORS:
        with suppress(InputError):
            for row in _split(head, name, separator):
                fitting[separator] += fits(row) and not row.is_comment
    # Not simply the best: a bad row must be reported, and must not change how the rest are read.
    enough = max(fitting.values()) / 2
    likely = (s for s in _SEPARATORS if fitting[s] >= enough and any(s in line for line in head))
    separator = next(likely, ",")
    return separator, _split(chain(head, lines), name, separator)


def _split(lines: Iterable[str], name: str, separator: str) -> Iterator[Row]:
    split = _plain_rows if separator.isspace() else _csv_rows
    for line, cells in split(lines, name, separator):
        cells = [cell if "\n" in cell else cell.strip() for cell in cells]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield Row(line, cells)


def _plain_rows(lines: Iterable[str], name: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Programs write these without quoting, so a lone quotation mark is a word like any other."""
    for number, line in enumerate(lines, 1):
        cells = line.rstrip().split("\t") if separator == "\t" else _SPACED_CELL.findall(line)
        if '"' in line:
            if _OPEN_QUOTE.fullmatch(cells[-1].strip()):
                raise InputError(
                    f"{name}, line {number} ends inside quotation marks. Keep each row on one line."
                )
            cells = [_unquoted(cell.strip()) for cell in cells]
        yield number, cells


def _unquoted(cell: str) -> str:
    is_quoted = len(cell) > 1 and cell[0] == cell[-1] == '"'
    return cell[1:-1].replace('""', '"') if is_quoted else cell


def _csv_rows(lines: Iterable[str], name: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise invalid_csv(f"{name}, line {line}", error) from error


def invalid_csv(place: str, error: csv.Error) -> InputError:
    return InputError(
        f"{place} is not valid CSV ({error}). "
        'Close each quotation mark, and write one inside a cell as "".'
    )
