"""A corpus file as a stream of units, each marked with the document that it belongs to."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain

from wordkin.readers import conllu
from wordkin.readers.document import Document
from wordkin.readers.formats import LIGHT_MARKUP, PAGES, format_of
from wordkin.readers.pages.converting import convert, fetch
from wordkin.readers.plain import Unit, line_units, paragraph_units, without_colours
from wordkin.readers.record_tables import delimited_records, parquet_records
from wordkin.readers.records import Record, json_records
from wordkin.readers.sources import Source, display, read_lines
from wordkin.readers.wikiextractor import articles
from wordkin.readers.wrapping import looks_wrapped
from wordkin.recipe import Reading

LONGEST_DOCUMENT = 2**20  # characters; a longer plain file is a corpus of many documents
_JUDGED_LINES = 500


def read_units(
    source: Source, reading: Reading, replaced: Counter[str] | None = None
) -> Iterator[Unit]:
    """`replaced` counts the undecodable characters, by file."""
    format, name = format_of(source, reading), display(source.location)
    if format in PAGES:
        return page_units(convert(fetch(source, format), reading, replaced), source, reading)
    lines = read_lines(
        source.location, reading.encoding, errors=reading.encoding_errors, replaced=replaced
    )
    if format == "text":
        return _regrouped(_plain_units(lines, name, reading), reading)
    if format == "conllu":
        return _regrouped(_conllu_units(lines, name, reading), reading)
    if format == "jsonl":
        records = json_records(lines, name, reading)
    elif format == "wikiextractor":
        records = articles(lines, name)
    elif format == "parquet":
        records = parquet_records(source.location, reading)
    else:
        records = delimited_records(lines, name, format, reading)
    units = _record_units(records, name, reading)
    return _regrouped(units, reading) if reading.document == "file" else units


def page_units(page: Document, source: Source, reading: Reading) -> Iterator[Unit]:
    """A page is one block, as a record is. Only Markdown and reST have empty lines to go by."""
    if reading.unit == "auto":  # a page's paragraphs are whole already
        reading = reading.model_copy(update={"unit": "line"})
    has_blocks = format_of(source, reading) in LIGHT_MARKUP
    if reading.document == "line" or (reading.document == "block" and has_blocks):
        units = _regrouped(_text_units(page.text, source.name, reading), reading)
        return (unit._replace(title=page.title) for unit in units)
    return _record_units([Record(None, page.title, page.text)], source.name, reading)


def _regrouped(units: Iterator[Unit], reading: Reading) -> Iterator[Unit]:
    if reading.document == "file":
        return (Unit(unit.text, 0, shown=unit.shown) for unit in units)
    if reading.document == "line":
        return (Unit(unit.text, number, shown=unit.shown) for number, unit in enumerate(units))
    return units


def _plain_units(lines: Iterator[str], name: str, reading: Reading) -> Iterator[Unit]:
    head, length = [], 0
    for line in lines:
        head.append(line)
        if (length := length + len(line)) > LONGEST_DOCUMENT:
            break
    by_paragraph = _is_read_by_paragraph(head, reading)
    lines = chain(head, lines)
    units = paragraph_units(lines, name, reading) if by_paragraph else line_units(lines)
    if reading.document in ("auto", "file") and length <= LONGEST_DOCUMENT:
        return _one_document(units, 0, Record(None, None, "".join(head)))
    return units


def _record_units(records: Iterable[Record], name: str, reading: Reading) -> Iterator[Unit]:
    for number, record in enumerate(records):
        yield from _one_document(_text_units(record.text, name, reading), number, record)


def _text_units(text: str, name: str, reading: Reading) -> Iterator[Unit]:
    lines = text.splitlines()
    by_paragraph = _is_read_by_paragraph(lines, reading)
    return paragraph_units(lines, name, reading) if by_paragraph else line_units(lines)


def _is_read_by_paragraph(lines: list[str], reading: Reading) -> bool:
    if reading.unit == "auto":
        return looks_wrapped(lines[:_JUDGED_LINES])
    return reading.unit == "paragraph"


def _one_document(units: Iterator[Unit], number: int, record: Record) -> Iterator[Unit]:
    shown = without_colours(record.text)
    for unit in units:
        yield Unit(unit.text, number, record.id, record.title, shown)
        shown = ""


def _conllu_units(lines: Iterable[str], name: str, reading: Reading) -> Iterator[Unit]:
    for sentence in conllu.read_sentences(lines, name, reading.lemmas):
        words = json.dumps(sentence.words)
        yield Unit(words, sentence.document, sentence.document_id, shown=sentence.text)
