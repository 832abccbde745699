"""Excel workbooks, as their cells are shown."""

import re

import anydoc

from wordkin.readers.document import Document
from wordkin.readers.pages.limits import (
    LARGEST_MARKUP,
    TooMuch,
    left_out,
    too_large,
)
from wordkin.readers.pages.office.parsing import (
    MOST_ELEMENTS,
    check_elements,
    inline_text,
    outline_of,
    parse,
)
from wordkin.readers.pages.package import (
    Package,
    parse_xml,
    repacked,
    xml_parts,
)

_HIDDEN_SHEET = re.compile(rb'<[\w:]*sheet [^<>]*state="(?:veryH|h)idden"')


def read_xlsx(content: bytes) -> Document:
    package = Package(content, ".xlsx")
    (book, warnings), (title, metadata) = _workbook(package), package.properties()
    document = outline_of(book).document(title, metadata, warnings)
    return document._replace(title=title)  # a sheet's name is no title


def read_sheets(content: bytes) -> tuple[list[list[list[str]]], list[str]]:
    """Each sheet's rows of cells, and the warnings."""
    book, warnings = _workbook(Package(content, ".xlsx"))

    def text(cell: anydoc.Cell | None) -> str:
        return "\n".join(inline_text(block.content or []) for block in cell.blocks) if cell else ""

    grids = (block.table.grid for block in book.blocks if block.table)
    return [[[text(slot.cell) for slot in row] for row in grid] for grid in grids], warnings


def _workbook(package: Package) -> tuple[anydoc.Document, list[str]]:
    """anydoc applies number formats, and leaves out hidden sheets, rows and columns."""
    parts = xml_parts(package, unwanted="^xl/(?:theme|pivotCache|externalLinks|calcChain)")
    check_elements(parts.values())
    strings = parse_xml(parts.get("xl/sharedStrings.xml", b"<none/>"))
    lengths = {str(at): sum(map(len, string.itertext())) for at, string in enumerate(strings)}
    area = length = uncomputed = 0
    for name in [name for name in parts if re.fullmatch(r"xl/worksheets/[^/]+", name)]:
        sheet = parse_xml(parts[name])
        cells = [cell for cell in sheet.iter("{*}c") if len(cell)]
        merged = (own.get("ref", "") for own in sheet.iter("{*}mergeCell"))
        area += _area(" ".join([*(cell.get("r", "") for cell in cells), *merged]))
        length += sum(lengths.get(c.findtext("{*}v"), 0) for c in cells if c.get("t") == "s")
        formulas = (own.getparent() for own in sheet.iterfind(".//{*}c/{*}f"))
        uncomputed += sum(c.get("t") != "str" and not c.findtext("{*}v") for c in formulas)
    # anydoc makes a cell of each empty place too, and a copy of a string for each use.
    if area > MOST_ELEMENTS:
        raise TooMuch(
            f"spans over {MOST_ELEMENTS:,} cells, the most that are read. Save it as CSV."
        )
    if length > LARGEST_MARKUP:
        raise too_large(LARGEST_MARKUP)
    hidden = len(_HIDDEN_SHEET.findall(parts.get("xl/workbook.xml", b"")))
    notes = sum(len(re.findall(rb"<comment |<xdr:txBody", part)) for part in parts.values())
    links = package.relationships("xl/workbook.xml").values()
    missing = sum(kind == "worksheet" and part not in package for kind, part in links)
    warnings = [
        *left_out(hidden, "a hidden sheet", "hidden sheets"),
        *left_out(missing, "a damaged sheet", "damaged sheets"),
        *left_out(notes, "a comment or text box", "comments or text boxes"),
        *left_out(uncomputed, "a formula with no saved value", "formulas with no saved value"),
    ]
    return parse(repacked(parts), "xlsx"), warnings


def _area(references: str) -> int:
    """The number of cells in the rectangle from A1 that holds all of these, such as "B7 C2:D4"."""
    columns = set(re.findall("[A-Z]{1,7}", references))
    width = max(
        (sum((ord(c) - 64) * 26**at for at, c in enumerate(own[::-1])) for own in columns),
        default=0,
    )
    return width * max(map(int, re.findall(r"\d{1,9}", references)), default=0)
