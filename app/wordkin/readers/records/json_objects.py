"""Records in JSON: one on each line, or all in one array."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from wordkin.errors import InputError
from wordkin.readers.records.fields import Fields, Record

LARGEST_JSON = 2**28  # characters that are held at once; JSON Lines has no limit
_DECODER = json.JSONDecoder(strict=False)  # a raw tab in a text is harmless
_SPACE = re.compile(r"\s*")
_ADVICE = (
    "Give one object on each line, or one array of objects; for plain text, use --format text."
)


def json_records(lines: Iterable[str], name: str, fields: Fields) -> Iterator[Record]:
    for place, value in _values(iter(lines), name):
        if inner := _wrapped_records(value, fields):
            for number, record in enumerate(inner, 1):
                yield fields.read(record, f"{place}, record {number}")
        elif isinstance(value, dict):
            yield fields.read(value, place)
        else:
            raise InputError(f"{place} is not a JSON object. {_ADVICE}")


def json_value(line: str, place: str) -> Any:
    try:
        return _DECODER.decode(line.strip())
    except (ValueError, RecursionError) as error:
        raise _invalid(place, error) from error


def _wrapped_records(value: Any, fields: Fields) -> list[dict[str, Any]] | None:
    """An API's export, such as {"count": 2, "tickets": [...]}."""
    if not isinstance(value, dict) or fields.has_text(value):
        return None
    lists = [
        items
        for items in value.values()
        if isinstance(items, list)
        and all(isinstance(item, dict) for item in items)
        and any(map(fields.has_text, items))
    ]
    return lists[0] if len(lists) == 1 else None


def _values(lines: Iterator[str], name: str) -> Iterator[tuple[str, Any]]:
    """Each with its place. The first line tells whether a value may span lines."""
    is_first = True
    for number, line in enumerate(lines, 1):
        if line.isspace() or not line:
            continue
        if is_first and (line.lstrip()[0] == "[" or line.rstrip()[-1] in "{[,"):
            yield from _spanning_values(_rest(line, lines, name), name, number)
            return
        is_first, place = False, f"{name}, line {number}"
        yield place, json_value(line, place)


def _rest(first: str, lines: Iterator[str], name: str) -> str:
    text, length = [first], len(first)
    for line in lines:
        text.append(line)
        if (length := length + len(line)) > LARGEST_JSON:
            raise InputError(
                f"{name} has over {LARGEST_JSON:,} characters, the most for one JSON array. "
                "Convert it to JSON Lines: jq -c '.[]' FILE > FILE.jsonl"
            )
    return "".join(text)


def _spanning_values(text: str, name: str, first_line: int) -> Iterator[tuple[str, Any]]:
    """An array's items are decoded one at a time, as objects take many times their text's room."""

    def skip(at: int) -> int:
        return _SPACE.match(text, at).end()  # type: ignore[union-attr]

    at, in_array, count = skip(0), False, 0
    try:
        while at < len(text) or in_array:
            if text.startswith("]" if in_array else "[", at):
                at, in_array = skip(at + 1), not in_array
                continue
            value, end = _DECODER.raw_decode(text, at)
            yield f"{name}, record {(count := count + 1)}", value
            at = skip(end)
            if in_array and text.startswith(",", at):
                at = skip(at + 1)
    except (ValueError, RecursionError) as error:
        line = first_line + text.count("\n", 0, getattr(error, "pos", at))
        raise _invalid(f"{name}, line {line}", error) from error


def _invalid(place: str, error: Exception) -> InputError:
    cause = getattr(error, "msg", "too large or too deeply nested")
    return InputError(f"{place} is not valid JSON ({cause}). {_ADVICE}")
