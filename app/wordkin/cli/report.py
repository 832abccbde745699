"""Printing a command's findings: as aligned columns, or as JSON."""

import sys
from collections.abc import Sequence
from typing import Annotated

import typer
from pydantic import BaseModel

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON in place of tables.")]


def print_json(findings: BaseModel) -> None:
    print(findings.model_dump_json(indent=1, ensure_ascii=True))


def print_table(rows: Sequence[Sequence[str]], *, numbers: bool = True) -> None:
    """Never wrapped or cut, whatever the terminal's width, so that it can be piped."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    align = str.rjust if numbers else str.ljust
    print()
    for label, *cells in rows:
        line = "  ".join([label.ljust(widths[0]), *map(align, cells, widths[1:])]).rstrip()
        # Labels come from the user's files, and the terminal may lack their letters.
        line = "".join(letter if letter.isprintable() else " " for letter in line)
        encoding = sys.stdout.encoding or "utf-8"
        print(line.encode(encoding, "replace").decode(encoding))
