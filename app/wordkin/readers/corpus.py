"""Any file as a stream of documents, with their ids and the units that a build counts.

`read_documents` gives whole documents. A build takes `read_parts`, which holds no more than
about a megabyte of a plain file at once, and `joined` makes the same documents of those.
"""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import get_args

from wordkin.errors import InputError
from wordkin.readers import conllu
from wordkin.readers.document import Block, Document, Kind, concatenate, plain_document
from wordkin.readers.formats import LIGHT_MARKUP, PAGES, format_of
from wordkin.readers.pages.converting import Conversion, Fetched, PastLimit, attempt, fetch
from wordkin.readers.plain import (
    blocks_of,
    heading,
    is_read_by_paragraph,
    plain_units,
    without_colours,
)
from wordkin.readers.records.csv_rows import csv_records
from wordkin.readers.records.excel_rows import excel_records
from wordkin.readers.records.fields import Fields, Record
from wordkin.readers.records.json_objects import json_records
from wordkin.readers.records.parquet_rows import parquet_records
from wordkin.readers.records.wikiextractor import articles
from wordkin.readers.sources import LONGEST_LINE, Source, display, read_lines
from wordkin.recipe import Reading

LONGEST_DOCUMENT = 2**20  # characters; a longer plain file is a corpus of many documents
_KIND_NUMBERS = {kind: bytes([number]) for number, kind in enumerate(get_args(Kind))}


@dataclass(slots=True)
class Part:
    """A document, or the next stretch of one."""

    content: Document | str  # a plain file's text, or a Document whose blocks may be uncut
    units: list[str]  # lines that no window crosses; from CoNLL-U, parsed sentences as JSON
    continues: bool = False  # the document of the part before it
    id: str | None = None  # `read_parts` gives it to a document's last part, and to no other
    kinds: bytes = b""  # each unit's, as its place in `Kind`; if empty, all are prose


def read_documents(
    source: Source, reading: Reading | None = None, replaced: Counter[str] | None = None
) -> Iterator[tuple[str, Document]]:
    """Each document with its id. `replaced` counts the undecodable characters, by file.

    Raises InputError, which names the file and the cause, perhaps after some documents.
    """
    parts = []
    for part in read_parts(source, reading or Reading(), replaced):
        parts.append(part)
        if part.id is not None:
            yield part.id, joined(parts)
            parts = []


def joined(parts: Sequence[Part]) -> Document:
    """The document that these parts make up."""
    if all(isinstance(part.content, str) for part in parts):
        text = "".join(str(part.content) for part in parts)
        return plain_document(text, heading(text[:1000]))
    if len(parts) > 1:
        return concatenate([joined([part]) for part in parts])._replace(title=None, metadata={})
    document = parts[0].content
    assert isinstance(document, Document)
    return document._replace(blocks=document.blocks or plain_document(document.text).blocks)


def read_parts(
    source: Source,
    reading: Reading,
    replaced: Counter[str] | None = None,
    conversion: Conversion | None = None,
    metadata: bool = True,
) -> Iterator[Part]:
    """`conversion` is a page's, if a worker made it. Without `metadata`, records have none."""
    parts = _parts(source, reading, replaced, conversion, metadata)
    last, number, is_one = next(parts, None), 1, reading.document == "file"
    if last is None:
        if source.named_outright:
            raise InputError(f"{display(source.location)} is empty. Give a file that holds text.")
        return
    for part in parts:
        if part.continues or is_one:
            part.continues, part.id, last.id = True, last.id, None
        else:
            last.id, number = last.id or f"{source.name}#{number}", number + 1
        yield last
        last = part
    own = None if is_one else last.id
    last.id = own or (source.name if number == 1 else f"{source.name}#{number}")
    yield last


def stored_parts(documents: Iterable[tuple[str, Document]], reading: Reading) -> Iterator[Part]:
    """Documents that were read before. Those without structure are cut as plain text is."""
    for id, document in documents:
        is_plain = all(block.kind == "prose" and not block.anchor for block in document.blocks)
        content = document._replace(blocks=() if is_plain else document.blocks, warnings=())
        yield from _record_parts([(id, content)], reading)


def fetched(source: Source, reading: Reading) -> Fetched | InputError:
    """A page's bytes for `attempt`, or why there are none."""
    try:
        return fetch(source, format_of(source, reading))
    except InputError as error:
        return error


def _parts(
    source: Source,
    reading: Reading,
    replaced: Counter[str] | None,
    conversion: Conversion | None,
    metadata: bool,
) -> Iterator[Part]:
    format, name = format_of(source, reading), display(source.location)
    errors, fields = reading.encoding_errors, Fields.of(reading, metadata)
    lines = read_lines(
        source.location, reading.encoding, errors=errors, replaced=replaced, content=source.content
    )
    if format in PAGES:
        page, own_replaced = conversion or attempt(reading, fetched(source, reading))
        is_light = format in LIGHT_MARKUP
        if isinstance(page, PastLimit) and is_light and reading.format == "auto":
            reason = str(page).removeprefix(name).strip()
            return _warned(
                _plain_parts(lines, name, reading), f"is read as plain text: it {reason}"
            )
        if isinstance(page, InputError):
            raise page
        if not page.text.strip() and (source.named_outright or not is_light):
            raise InputError(f"{name} has no text to read.")
        if replaced is not None:
            replaced += own_replaced
        return _page_parts(page, reading, is_light)
    if format == "text":
        return _plain_parts(lines, name, reading)
    if format == "conllu":
        return _conllu_parts(lines, name, reading)
    if format == "jsonl":
        return _record_parts(json_records(lines, name, fields), reading)
    if format == "wikiextractor":
        return _record_parts(articles(lines, name), reading)
    if format == "parquet":
        return _record_parts(parquet_records(source, fields), reading)
    if source.suffix == ".xlsx":
        return _record_parts(excel_records(source, fields), reading)
    return _record_parts(csv_records(lines, name, format, fields), reading)


def _warned(parts: Iterator[Part], warning: str) -> Iterator[Part]:
    for first in parts:
        first.content = joined([first])._replace(warnings=(warning,))
        return chain([first], parts)
    return parts


def _record_parts(records: Iterable[Record], reading: Reading) -> Iterator[Part]:
    for id, document in records:
        if document.blocks:
            units, kinds = _block_units(document.text, document.blocks, reading)
        else:
            lines, kinds = document.text.splitlines(), b""
            units = plain_units(lines, reading, is_read_by_paragraph(lines, reading))
        if units:
            yield Part(document, units, False, id, kinds)


def _page_parts(page: Document, reading: Reading, is_light: bool) -> Iterator[Part]:
    """A page is one block, as a record is. Only Markdown and reST have empty lines to go by."""
    if not (reading.document == "line" or (reading.document == "block" and is_light)):
        yield from _record_parts([(None, page)], reading)
        return
    for block in page.blocks:
        units, kinds = _block_units(page.text, [block], reading)
        whole = [(page.text[block.start : block.end], units)]
        for text, own in (
            [(unit, [unit]) for unit in units] if reading.document == "line" else whole
        ):
            piece = page._replace(text=text, blocks=(block._replace(start=0, end=len(text)),))
            if own:
                yield Part(piece, own, kinds=kinds[: len(own)])
                page = page._replace(warnings=())


def _block_units(text: str, blocks: Iterable[Block], reading: Reading) -> tuple[list[str], bytes]:
    """A paragraph, a heading, a line of code or a table's cell is a unit."""
    units, kinds = list[str](), bytearray()
    for block in blocks:
        own = text[block.start : block.end]
        lines = (own.replace("\t", "\n") if block.kind == "table" else own).splitlines()
        found = plain_units(lines, reading, reading.unit == "paragraph" and block.kind != "table")
        units += found
        kinds += _KIND_NUMBERS[block.kind] * len(found)
    return units, bytes(kinds)


def _plain_parts(lines: Iterator[str], name: str, reading: Reading) -> Iterator[Part]:
    stretch = _take(lines, LONGEST_DOCUMENT)
    is_short = sum(map(len, stretch)) <= LONGEST_DOCUMENT
    is_whole = reading.document in ("file", "record") or (reading.document == "auto" and is_short)
    by_paragraph, is_open = is_read_by_paragraph(stretch, reading), False
    if reading.unit == "auto" and not is_short and all(map(str.strip, stretch)):
        by_paragraph = False  # it has no paragraphs
    while stretch:
        if by_paragraph:
            _finish_paragraph(stretch, lines, name)
        if "\x1b" in (text := "".join(stretch)):
            text, stretch = without_colours(text), list(map(without_colours, stretch))
        if is_whole:
            if (units := plain_units(stretch, reading, by_paragraph)) or is_open:
                yield Part(text, units, is_open)
                is_open = True
        elif by_paragraph or reading.document == "line":
            yield from (Part(unit, [unit]) for unit in plain_units(stretch, reading, by_paragraph))
        else:
            is_open = is_open and bool(stretch[0].strip())
            for block in blocks_of(stretch):
                yield Part("\n".join(["", *block] if is_open else block), block, is_open)
                is_open = False
            is_open = bool(stretch[-1].strip())
        stretch = _take(lines, LONGEST_DOCUMENT)


def _take(lines: Iterator[str], length: int) -> list[str]:
    """The next lines, up to the one that passes `length` characters."""
    taken = []
    for line in lines:
        taken.append(line)
        if (length := length - len(line)) < 0:
            break
    return taken


def _finish_paragraph(stretch: list[str], lines: Iterator[str], name: str) -> None:
    length = 0
    while stretch[-1].strip() and (line := next(lines, None)) is not None:
        stretch.append(line)
        if (length := length + len(line)) > LONGEST_LINE:
            raise InputError(
                f"{name} has a paragraph of over {LONGEST_LINE:,} characters. Use --unit line."
            )


def _conllu_parts(lines: Iterable[str], name: str, reading: Reading) -> Iterator[Part]:
    document, by_line = None, reading.document == "line"
    for sentence in conllu.read_sentences(lines, name, reading.lemmas):
        continues = not by_line and sentence.document == document
        text, id = " " * continues + sentence.text, None if by_line else sentence.document_id
        yield Part(text, [json.dumps(sentence.words)], continues, id)
        document = sentence.document
