"""Printing a command's findings: as aligned columns, or as JSON."""

import re
import sys
from collections.abc import Sequence
from typing import Annotated, TextIO

import typer
from pydantic import BaseModel

from wordkin.text.printable import printable

_LINE_BREAK_OR_TAB = re.compile(r"[\t\n\r]")
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON in place of tables.")]


def print_json(findings: BaseModel) -> None:
    print(findings.model_dump_json(indent=1, ensure_ascii=True))


def say(line: str = "", file: TextIO | None = None) -> None:
    """Print a line that may hold users' words or file names, whose letters a terminal may lack."""
    file = file or sys.stdout
    encoding = file.encoding or "utf-8"
    print(printable(line).encode(encoding, "replace").decode(encoding), file=file, flush=True)


def print_table(rows: Sequence[Sequence[str]], *, numbers: bool = True) -> None:
    """Never wrapped or cut, whatever the terminal's width, so that it can be piped."""
    rows = [[printable(_LINE_BREAK_OR_TAB.sub(" ", cell)) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    align = str.rjust if numbers else str.ljust
    say()
    for label, *cells in rows:
        say("  ".join([label.ljust(widths[0]), *map(align, cells, widths[1:])]).rstrip())
