"""A document on its way into a collection: checked, cut into passages and analysed."""

import hashlib
import json
import re
from functools import cached_property
from typing import Any, NamedTuple

from wordkin.collection.filters import filter_terms
from wordkin.errors import InputError
from wordkin.readers.document import Document
from wordkin.readers.passages import Passage, cut_passages, encoder_text, index_entry
from wordkin.text.language import Language

LONGEST_ID = 4096
_DEEPEST_METADATA = 64
_SURROGATE = re.compile("[\ud800-\udfff]")

# A document's owner is the absolute path or the URL that it was read from, or one of these.
Owner = str | None
CALLER = None  # it came by `put`
EARLIER_RELEASE = ""  # format 2 did not record the file


class Row(NamedTuple):
    """A passage, with all that is derived from its words."""

    passage: Passage
    text: str
    to_encode: str
    key: bytes  # of its vector
    terms: str
    tokens: bytes


class Entry:
    """Its rows are made on first use, so that a writer can do that before it takes the lock."""

    def __init__(self, id: str, document: Document, owner: Owner = CALLER) -> None:
        self.id, self.owner = id, owner
        if not isinstance(document.metadata, dict):
            raise InputError(f"The metadata of {id!r} must be an object of names and values.")
        self.document = document._replace(
            title=document.title and whole_characters(document.title),
            text=whole_characters(document.text),
            metadata=_json_value(id, document.metadata, _DEEPEST_METADATA),
        )
        self.digest = digest_of(self.document)
        self._rows: dict[Language, list[Row]] = {}

    def rows(self, language: Language) -> list[Row]:
        if language not in self._rows:
            passages = cut_passages(self.document, language)
            self._rows[language] = [self.row(passage, language) for passage in passages]
        return self._rows[language]

    def row(self, passage: Passage, language: Language) -> Row:
        to_encode = encoder_text(self.document, passage)
        terms, tokens = index_entry(self.document, passage, language, self.id)
        text = self.document.text[passage.start : passage.end]
        return Row(passage, text, to_encode, vector_key(to_encode), terms, tokens)

    @cached_property
    def filter_terms(self) -> str:
        return " ".join(filter_terms(self.id, self.document.metadata))


def check_id(id: str) -> str:
    if not isinstance(id, str) or not id.strip() or len(id) > LONGEST_ID or "\0" in id:
        raise InputError(
            f"{id!r:.60} cannot be a document's id. Use a string of 1 to {LONGEST_ID:,} "
            "characters that is not blank and holds no NUL."
        )
    return whole_characters(id)


def whole_characters(text: str) -> str:
    """Half a surrogate pair has no UTF-8. It becomes U+FFFD, so offsets still hold."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def vector_key(text: str) -> bytes:
    return hashlib.sha256(text.encode(errors="replace")).digest()[:16]


def digest_of(document: Document) -> bytes:
    digest = hashlib.sha256(json.dumps(document._replace(text="")).encode())
    digest.update(document.text.encode())
    return digest.digest()[:16]


def _json_value(id: str, value: Any, depth: int) -> Any:
    if isinstance(value, str):
        return whole_characters(value)
    if value is None or isinstance(value, int) or (isinstance(value, float) and value - value == 0):
        return value
    if depth and isinstance(value, list | tuple):
        return [_json_value(id, one, depth - 1) for one in value]
    if depth and isinstance(value, dict) and all(isinstance(name, str) for name in value):
        return {whole_characters(name): _json_value(id, value[name], depth - 1) for name in value}
    raise InputError(
        f"The metadata of {id!r} must be JSON, with finite numbers and at most "
        f"{_DEEPEST_METADATA} levels, and holds {value!r:.60}."
    )
