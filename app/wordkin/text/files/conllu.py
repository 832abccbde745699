"""Parsed sentences from CoNLL-U."""

import re
import reprlib
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from wordkin.errors import InputError

_NEW_DOCUMENT = re.compile(r"#\s*newdoc\b(?:\s*id\s*=\s*(.+))?")
_RANGE_OR_EMPTY_NODE = re.compile(r"\d+[-.]\d+")
_COLUMNS = 10


class ParsedWord(NamedTuple):
    text: str  # empty for punctuation
    head: int  # counted from 1 within the sentence; 0 for none
    relation: str


class Sentence(NamedTuple):
    words: list[ParsedWord]
    document: int
    document_id: str | None


def read_sentences(lines: Iterable[str], name: str, lemmas: bool) -> Iterator[Sentence]:
    words, document, document_id = list[ParsedWord](), 0, None
    for number, raw in enumerate(chain(lines, [""]), 1):
        line = raw.strip()
        if line.startswith("#"):
            if new_document := _NEW_DOCUMENT.match(line):
                document, document_id = document + 1, new_document[1]
        elif line:
            word = _word(line, len(words) + 1, f"{name}, line {number}", lemmas)
            if word is not None:
                words.append(word)
        elif words:
            if max(word.head for word in words) > len(words):
                raise InputError(
                    f"{name}: the sentence before line {number} has a HEAD beyond its last word."
                )
            yield Sentence(words, document, document_id)
            words = []


def _word(line: str, expected_id: int, place: str, lemmas: bool) -> ParsedWord | None:
    columns = [column.strip() for column in line.split("\t")]
    if len(columns) != _COLUMNS:
        raise InputError(
            f"{place} has {len(columns)} tab-separated columns, and CoNLL-U has {_COLUMNS}. "
            "For plain text, use --format text."
        )
    word_id, form, lemma, tag, _, _, head, relation, _, _ = columns
    if _RANGE_OR_EMPTY_NODE.fullmatch(word_id):
        return None
    if word_id != str(expected_id):
        raise InputError(
            f"{place} has the ID {reprlib.repr(word_id)} where {expected_id} is due. "
            "Sentences count from 1, with one empty line between them and none inside."
        )
    if not re.fullmatch(r"_|[0-9]{1,9}", head):
        raise InputError(f"{place} has the HEAD {reprlib.repr(head)}, which is no word's number.")
    if head == word_id:
        raise InputError(f"{place} has a word that is its own HEAD. The root's HEAD is 0.")
    text = lemma if lemmas and lemma != "_" else form
    is_punctuation = tag.upper() == "PUNCT" or relation == "punct"
    return ParsedWord("" if is_punctuation else text, int(head.replace("_", "0")), relation.lower())
