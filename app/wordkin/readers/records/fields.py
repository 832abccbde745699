"""From a record's fields to its id and its document."""

import math
import re
import reprlib
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, time
from decimal import Decimal
from typing import Any, NamedTuple
from unicodedata import normalize
from uuid import UUID

from wordkin.errors import InputError
from wordkin.readers.document import Document, concatenate, one_line, plain_document
from wordkin.readers.pages.converting import read_markup
from wordkin.readers.pages.limits import LARGEST_MARKUP, Unreadable, too_deep, too_large
from wordkin.readers.plain import without_colours
from wordkin.recipe import Reading

_UNFIT_FOR_AN_ID = re.compile(r"[\x00-\x1f\x7f\ud800-\udfff]")
_DEEPEST_METADATA = 20
_MISSING = object()

# The user's id, if there is one, and a document that has blocks only if it had markup.
Record = tuple[str | None, Document]


class Fields(NamedTuple):
    """Which of a record's fields hold what. A name with dots is a field inside others."""

    text: dict[str, str]  # each with its format: "text", "html" or "markdown"
    id: str | None
    title: str
    metadata: bool  # whether the other fields are wanted

    @classmethod
    def of(cls, reading: Reading, metadata: bool) -> "Fields":
        text = dict.fromkeys(reading.text_fields, "text")
        text |= dict.fromkeys(reading.html_fields, "html")
        text |= dict.fromkeys(reading.markdown_fields, "markdown")
        return cls(
            text or {"text": "text"}, reading.id_field, reading.title_field or "title", metadata
        )

    @property
    def names(self) -> list[str]:
        return [*self.text, self.title, *filter(None, [self.id])]

    def in_table(self, columns: Sequence[str], name: str) -> "Fields":
        """As a table's header spells them, whatever its letter case."""

        def column(field: str) -> str:
            found = [c for c in columns if c == field] or [
                c for c in columns if bare(c) == bare(field)
            ]
            if len(found) == 1:
                return found[0]
            if field == "title" and field not in (*self.text, self.id):  # it is optional
                return field
            if found:
                raise InputError(f"{name} has {len(found)} columns named {field!r}. Rename one.")
            advice = (
                "Name the text's with --text-field. For a table of counts, use --context table; "
                "for plain text, --format text."
                if field == "text"
                else "Check the name."
            )
            listed = _list_names(filter(None, columns))
            raise InputError(f"{name} has no column {field!r}. Its columns are {listed}. {advice}")

        text = {column(field): format for field, format in self.text.items()}
        return Fields(text, self.id and column(self.id), column(self.title), self.metadata)

    def has_text(self, record: dict[str, Any]) -> bool:
        return any(_field(record, path) is not _MISSING for path in self.text)

    def read(self, record: dict[str, Any], place: str) -> Record:
        texts = [
            (text, format)
            for path, format in self.text.items()
            for text in _strings(_field(record, path), place)
        ]
        if not (texts or self.has_text(record)):
            raise InputError(
                f"{place} has no field {' or '.join(map(repr, self.text))}. "
                f"It has {_list_names(record)}. Name the text's field with --text-field."
            )
        value = _field(record, self.title)
        title = one_line(_clean(str(value))) if type(value) in (str, int) else None
        metadata = self._others(record) if self.metadata else {}
        if all(format == "text" for _, format in texts):
            document = Document(title, "\n\n".join([text for text, _ in texts]), (), metadata)
        else:
            whole = concatenate([_converted(*text, place) for text in texts])
            document = whole._replace(
                title=title or whole.title, metadata=whole.metadata | metadata
            )
        return _id(record, self.id, place) if self.id and document.text.strip() else None, document

    def _others(self, record: dict[str, Any]) -> dict[str, Any]:
        """The members of a field called "metadata" count as the record's own."""
        for path in self.names:
            record = _without(record, path)
        if isinstance(inner := record.get("metadata"), dict):
            record = _without(record, "metadata") | inner
        return {key: value for key, value in _json(record).items() if value not in (None, "", {})}


def bare(column: str) -> str:
    return re.sub(r"[\s_-]+", " ", normalize("NFKC", column).casefold()).strip()


def _list_names(names: Iterable[str]) -> str:
    names = list(names)
    more = f" and {len(names) - 50:,} more" if names[50:] else ""
    return ", ".join(map(reprlib.repr, names[:50])) + more or "no fields"


def _field(fields: Any, path: str) -> Any:
    if path in fields:
        return fields[path]
    for key in path.split("."):
        if fields is None:
            return None
        if not isinstance(fields, dict) or key not in fields:
            return _MISSING
        fields = fields[key]
    return fields


def _without(fields: dict[str, Any], path: str) -> dict[str, Any]:
    first, _, rest = path.partition(".")
    if path not in fields and isinstance(fields.get(first), dict):
        return fields | {first: _without(fields[first], rest)}
    return {key: value for key, value in fields.items() if key != path}


def _strings(value: Any, place: str) -> Iterator[str]:
    for item in value if isinstance(value, list) else [value]:
        if isinstance(item, dict | list):
            raise InputError(
                f"{place} has an object where text should be. "
                "Name a field inside it, as in --text-field body.text."
            )
        if item is not None and item is not _MISSING and item != "":
            yield _clean(item.decode() if type(item) is bytes else str(item))


def _clean(text: str) -> str:
    """JSON can spell a NUL and a lone surrogate, which no text file holds."""
    text = without_colours(text)
    return (text if text.isascii() else text.encode(errors="replace").decode()).replace("\0", " ")


def _converted(text: str, format: str, place: str) -> Document:
    try:
        if format != "text" and len(text) > LARGEST_MARKUP:
            raise too_large(LARGEST_MARKUP)
        return plain_document(text) if format == "text" else read_markup(text, format)
    except (Unreadable, RecursionError) as error:
        cause = error if isinstance(error, Unreadable) else too_deep()
        raise InputError(f"{place} has a field that {cause}") from error


def _id(record: dict[str, Any], path: str, place: str) -> str:
    value = _field(record, path)
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        value = int(value)  # data frames write 12 as 12.0
    elif isinstance(value, Decimal):
        value = int(value) if value == int(value) else f"{value:f}"
    elif isinstance(value, UUID | bytes):
        value = _json(value)
    if type(value) not in (str, int) or value == "" or _UNFIT_FOR_AN_ID.search(str(value)):
        raise InputError(
            f"{place} needs a whole number or one line of text in {path!r}, which --id-field "
            f"names. It has {_list_names(record)}."
        )
    return str(value)


def _json(value: Any, depth: int = 0) -> Any:
    """The nearest JSON value, or None for NaN, binary data and what is nested too deeply."""
    match value:
        case None | bool() | int():
            return value
        case dict() | list() | tuple() if depth == _DEEPEST_METADATA:
            return None
        case dict():
            return {_clean(key): _json(item, depth + 1) for key, item in value.items()}
        case list() | tuple():
            return [_json(item, depth + 1) for item in value]
        case float() | Decimal() if not math.isfinite(value):
            return None
        case float() | Decimal():
            return int(value) if type(value) is Decimal and value == int(value) else float(value)
        case date() | time():
            return value.isoformat()
        case bytes():
            text = value.decode(errors="replace")
            return None if "\ufffd" in text or "\0" in text else text
    return _clean(str(value))
