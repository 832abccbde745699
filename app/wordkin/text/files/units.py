"""A corpus file as a stream of units, each marked with the document that it belongs to."""

import json
import re
import reprlib
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from wordkin.errors import InputError
from wordkin.recipe import Reading
from wordkin.text.files import conllu
from wordkin.text.files.sources import LONGEST_LINE, Source, display, read_lines

FORMAT_OF_SUFFIX = {
    **dict.fromkeys((".txt", ".text", ".md", ".markdown", ".rst"), "text"),
    **dict.fromkeys((".jsonl", ".ndjson"), "jsonl"),
    ".conllu": "conllu",
}
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")  # else its "31m" would stick to a log's words
_UNFIT_FOR_AN_ID = re.compile(r"[\x00-\x1f\x7f\ud800-\udfff]")


class Unit(NamedTuple):
    """One line of text that no window crosses; from CoNLL-U, a parsed sentence as JSON."""

    text: str
    document: int  # any number that changes when the document does
    document_id: str | None = None  # the user's own, if there is one


def format_of(source: Source, reading: Reading) -> str:
    if reading.format != "auto":
        return reading.format
    has_fields = reading.text_fields or reading.id_field or source.suffix == ".json"
    return FORMAT_OF_SUFFIX.get(source.suffix, "jsonl" if has_fields else "text")


def read_units(source: Source, reading: Reading) -> Iterator[Unit]:
    lines = read_lines(source.location, reading.encoding)
    format = format_of(source, reading)
    units = _READERS[format](lines, display(source.location), reading)
    # A line of JSON Lines is a record, which is a document already.
    if reading.document == "block" or (reading.document, format) == ("line", "jsonl"):
        return units
    if reading.document == "file":
        return (Unit(unit.text, 0) for unit in units)
    return (Unit(unit.text, number) for number, unit in enumerate(units))


def _text_units(lines: Iterable[str], name: str, reading: Reading) -> Iterator[Unit]:
    block, paragraph, length = 0, list[str](), 0
    for line in lines:
        if text := (_COLOUR_CODE.sub("", line) if "\x1b" in line else line).strip():
            if reading.unit == "line":
                yield Unit(text, block)
                continue
            paragraph.append(text)
            if (length := length + len(text)) > LONGEST_LINE:
                raise InputError(
                    f"{name} has a paragraph of over {LONGEST_LINE:,} characters. Use --unit line."
                )
        else:
            if paragraph:
                yield Unit(" ".join(paragraph), block)
            block, paragraph, length = block + 1, [], 0
    if paragraph:
        yield Unit(" ".join(paragraph), block)


def _json_units(lines: Iterable[str], name: str, reading: Reading) -> Iterator[Unit]:
    fields = reading.text_fields or ("text",)
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        place = f"{name}, line {number}"
        record = _json_record(line, place)
        found = [value for field in fields if (value := _field(record, field)) is not _MISSING]
        if not found:
            raise InputError(
                f"{place} has no field {' or '.join(map(repr, fields))}. "
                f"It has {_field_names(record)}. Name the text's field with --text-field."
            )
        document_id = _document_id(record, reading.id_field, place)
        for text in _strings(found, place):
            for unit in _text_units(text.replace("\0", " ").splitlines(), name, reading):
                yield Unit(unit.text, number, document_id)


def _json_record(line: str, place: str) -> dict[str, Any]:
    advice = "JSON Lines has one object on each line; for plain text, use --format text."
    if line.lstrip().startswith("["):
        advice = "If the file is one JSON array, convert it: jq -c '.[]' FILE > FILE.jsonl"
    try:
        record = json.loads(line.strip(), strict=False)  # a raw tab in a text is harmless
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", "too large or too deeply nested")
        raise InputError(f"{place} is not valid JSON ({cause}). {advice}") from error
    if not isinstance(record, dict):
        raise InputError(f"{place} is not a JSON object. {advice}")
    return record


def _field_names(record: dict[str, Any]) -> str:
    return ", ".join(map(reprlib.repr, list(record)[:20])) or "no fields"


_MISSING = object()


def _field(record: Any, path: str) -> Any:
    """A field, or with dots in its name, a field inside others."""
    if path in record:
        return record[path]
    for key in path.split("."):
        if not isinstance(record, dict) or key not in record:
            return _MISSING
        record = record[key]
    return record


def _strings(values: list[Any], place: str) -> Iterator[str]:
    for value in values:
        for item in value if isinstance(value, list) else [value]:
            if isinstance(item, dict | list):
                raise InputError(
                    f"{place} has an object where text should be. "
                    "Name a field inside it, as in --text-field body.text."
                )
            if item is not None:
                yield str(item)


def _document_id(record: dict[str, Any], field: str | None, place: str) -> str | None:
    if field is None:
        return None
    value = _field(record, field)
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        value = int(value)  # data frames write 12 as 12.0
    if type(value) not in (str, int) or value == "" or _UNFIT_FOR_AN_ID.search(str(value)):
        raise InputError(
            f"{place} needs a whole number or one line of text in {field!r}, which --id-field "
            f"names. It has {_field_names(record)}."
        )
    return str(value)


def _conllu_units(lines: Iterable[str], name: str, reading: Reading) -> Iterator[Unit]:
    for sentence in conllu.read_sentences(lines, name, reading.lemmas):
        yield Unit(json.dumps(sentence.words), sentence.document, sentence.document_id)


_READERS: dict[str, Callable[[Iterable[str], str, Reading], Iterator[Unit]]] = {
    "text": _text_units,
    "jsonl": _json_units,
    "conllu": _conllu_units,
}
