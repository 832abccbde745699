"""Documents that come as records with named fields: JSON Lines, and a table's rows."""

import json
import re
import reprlib
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from wordkin.errors import InputError
from wordkin.readers.document import one_line
from wordkin.recipe import Reading

_UNFIT_FOR_AN_ID = re.compile(r"[\x00-\x1f\x7f\ud800-\udfff]")
_MISSING = object()


class Record(NamedTuple):
    id: str | None
    title: str | None
    text: str


def text_fields(reading: Reading) -> tuple[str, ...]:
    return reading.text_fields or ("text",)


def title_field(reading: Reading) -> str:
    return reading.title_field or "title"


def json_records(lines: Iterable[str], name: str, reading: Reading) -> Iterator[Record]:
    for number, line in enumerate(lines, 1):
        if line.strip():
            place = f"{name}, line {number}"
            yield make_record(json_object(line, place), reading, place)


def json_object(line: str, place: str) -> dict[str, Any]:
    advice = "JSON Lines has one object on each line; for plain text, use --format text."
    if line.lstrip().startswith("["):
        advice = "If the file is one JSON array, convert it: jq -c '.[]' FILE > FILE.jsonl"
    try:
        fields = json.loads(line.strip(), strict=False)  # a raw tab in a text is harmless
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", "too large or too deeply nested")
        raise InputError(f"{place} is not valid JSON ({cause}). {advice}") from error
    if not isinstance(fields, dict):
        raise InputError(f"{place} is not a JSON object. {advice}")
    return fields


def make_record(fields: dict[str, Any], reading: Reading, place: str) -> Record:
    wanted = text_fields(reading)
    found = [value for path in wanted if (value := _field(fields, path)) is not _MISSING]
    if not found:
        raise InputError(
            f"{place} has no field {' or '.join(map(repr, wanted))}. "
            f"It has {list_names(fields)}. Name the text's field with --text-field."
        )
    text = "\n\n".join(_strings(found, place)).replace("\0", " ")
    title = _field(fields, title_field(reading))
    return Record(
        _document_id(fields, reading.id_field, place) if text.strip() else None,
        one_line(str(title)) if type(title) in (str, int) else None,
        text,
    )


def list_names(names: Iterable[str]) -> str:
    names = list(names)
    more = f" and {len(names) - 50:,} more" if names[50:] else ""
    return ", ".join(map(reprlib.repr, names[:50])) + more or "no fields"


def _field(fields: Any, path: str) -> Any:
    """A field, or with dots in its name, a field inside others."""
    if path in fields:
        return fields[path]
    for key in path.split("."):
        if not isinstance(fields, dict) or key not in fields:
            return _MISSING
        fields = fields[key]
    return fields


def _strings(values: list[Any], place: str) -> Iterator[str]:
    for value in values:
        for item in value if isinstance(value, list) else [value]:
            if isinstance(item, dict | list):
                raise InputError(
                    f"{place} has an object where text should be. "
                    "Name a field inside it, as in --text-field body.text."
                )
            if item is not None and item != "":
                yield str(item)


def _document_id(fields: dict[str, Any], path: str | None, place: str) -> str | None:
    if path is None:
        return None
    value = _field(fields, path)
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        value = int(value)  # data frames write 12 as 12.0
    if type(value) not in (str, int) or value == "" or _UNFIT_FOR_AN_ID.search(str(value)):
        raise InputError(
            f"{place} needs a whole number or one line of text in {path!r}, which --id-field "
            f"names. It has {list_names(fields)}."
        )
    return str(value)
