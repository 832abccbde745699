"""Parsed sentences from CoNLL-U."""

import re
import reprlib
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from wordkin.errors import InputError

_NEW_DOCUMENT = re.compile(r"#\s*newdoc\b(?:\s*id\s*=\s*(.+))?")
_TEXT = re.compile(r"#\s*text\s*=\s*(.+)")
_RANGE = re.compile(r"([0-9]{1,9})-([0-9]{1,9})")
_EMPTY_NODE = re.compile(r"\d+\.\d+")
_COLUMNS = 10


class ParsedWord(NamedTuple):
    text: str  # empty for punctuation
    head: int  # counted from 1 within the sentence; 0 for none
    relation: str
    # In a multiword token, its first word has the token as it is written, and the others have "".
    multiword: str | None = None


class Sentence(NamedTuple):
    words: list[ParsedWord]
    document: int
    document_id: str | None
    text: str


class _Row(NamedTuple):
    place: str
    columns: list[str]


def read_sentences(lines: Iterable[str], name: str, lemmas: bool) -> Iterator[Sentence]:
    rows, document, document_id, text = list[_Row](), 0, None, None
    for number, raw in enumerate(chain(lines, [""]), 1):
        line = raw.strip()
        if line.startswith("#"):
            if new_document := _NEW_DOCUMENT.match(line):
                document, document_id = document + 1, new_document[1]
            elif given := _TEXT.match(line):
                text = given[1]
        elif line:
            rows.append(_row(line, f"{name}, line {number}"))
        elif rows:
            words, written = _words(rows, lemmas)
            if any(word.head > len(words) for word in words):
                raise InputError(
                    f"{name}: the sentence before line {number} has a HEAD beyond its last word."
                )
            if words:
                yield Sentence(words, document, document_id, text or written)
            rows, text = [], None


def _words(rows: list[_Row], lemmas: bool) -> tuple[list[ParsedWord], str]:
    """The sentence's words, and its text as the tokens spell it."""
    words, written, multiword, last_part = list[ParsedWord](), [], "", 0
    for row in rows:
        word_id, form, *_, notes = row.columns
        token = form if "SpaceAfter=No" in notes else f"{form} "
        if span := _RANGE.fullmatch(word_id):
            multiword, last_part = form, int(span[2])
            written.append(token)
        elif not _EMPTY_NODE.fullmatch(word_id):
            word = _word(row, len(words) + 1, lemmas)
            if len(words) >= last_part:
                written.append(token)
            elif not lemmas:
                word, multiword = word._replace(multiword=multiword), ""
            words.append(word)
    return words, "".join(written).strip()


def _row(line: str, place: str) -> _Row:
    columns = [column.strip() for column in line.split("\t")]
    if len(columns) != _COLUMNS:
        raise InputError(
            f"{place} has {len(columns)} tab-separated columns, and CoNLL-U has {_COLUMNS}. "
            "For plain text, use --format text."
        )
    return _Row(place, columns)


def _word(row: _Row, expected_id: int, lemmas: bool) -> ParsedWord:
    place, (word_id, form, lemma, tag, _, _, head, relation, _, _) = row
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
