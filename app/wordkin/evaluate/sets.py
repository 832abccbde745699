"""Test sets: pairs of words with a rating, and analogy questions in sections."""

import math
import re
import reprlib
from pathlib import Path
from typing import Literal, NamedTuple

from wordkin.errors import InputError
from wordkin.text.files.rows import SAMPLE, Row, parse_number, read_rows
from wordkin.text.files.sources import display, read_lines
from wordkin.text.files.triples import Columns, looks_like_triple, read_triples

Kind = Literal["similarity", "analogy"]

_COLUMNS = Columns(
    first=("word1", "w1", "worda", "term1", "word"),
    second=("word2", "w2", "wordb", "term2"),
    number=("score", "similarity", "rating", "sim", "simlex999", "humanmean", "mean", "gold"),
)
_ANALOGY_HEADER = re.compile(r"a b c (d|answer|expected)|w(ord)?1 w(ord)?2 w(ord)?3 \w+")
_NO_SECTION = "(no section)"


class Pair(NamedTuple):
    a: str
    b: str
    rating: float


class Question(NamedTuple):
    """a is to b as c is to d."""

    a: str
    b: str
    c: str
    d: str


class SimilaritySet(NamedTuple):
    name: str
    pairs: list[Pair]


class AnalogySet(NamedTuple):
    name: str
    sections: dict[str, list[Question]]


def read_set(
    location: str | Path, kind: Kind | None = None, encoding: str = "utf-8"
) -> SimilaritySet | AnalogySet:
    name, lines = display(location), list(read_lines(location, encoding))
    if (kind or _kind(lines[:SAMPLE], name)) == "similarity":
        return SimilaritySet(name, _pairs(lines, name))
    return AnalogySet(name, _sections(lines, name))


def _kind(head: list[str], name: str) -> Kind:
    if any(line.lstrip('"').startswith(": ") for line in head):
        return "analogy"
    rated = sum(map(looks_like_triple, read_rows(head, name, looks_like_triple)[1]))
    questions = filter(_is_question, read_rows(head, name, _is_question)[1])
    unrated = sum(not looks_like_triple(row) for row in questions)
    if not rated and not unrated:
        raise InputError(
            f"{name} holds no test set. A similarity file has two words and a rating on each "
            "line, and an analogy file has four words."
        )
    return "similarity" if rated >= unrated else "analogy"


def _pairs(lines: list[str], name: str) -> list[Pair]:
    pairs = []
    for line, a, b, written in read_triples(lines, name, _COLUMNS, more_numbers=True):
        rating = parse_number(written)
        if rating is None or not math.isfinite(rating):
            raise InputError(
                f"{name}, line {line} has the rating {reprlib.repr(written)}, which is no number."
            )
        pairs.append(Pair(a, b, float(rating)))
    return pairs


def _sections(lines: list[str], name: str) -> dict[str, list[Question]]:
    rows = list(read_rows(lines, name, _is_question)[1])
    sections, section = dict[str, list[Question]](), _NO_SECTION
    for row in rows[_title_rows(rows) :]:
        if _is_heading(row):
            section = " ".join(row.filled).removeprefix(":").strip() or _NO_SECTION
        elif _is_question(row):
            if not _ANALOGY_HEADER.fullmatch(" ".join(row.filled).lower()):
                sections.setdefault(section, []).append(Question(*row.filled))
        elif not row.is_comment:
            raise InputError(
                f"{name}, line {row.line} should hold four words, or a colon and a section's "
                f"name, and holds {reprlib.repr(row.filled)}. Separate phrases by tabs."
            )
    if not sections:
        raise InputError(f"{name} holds no analogy questions, of four words a line.")
    return sections


def _title_rows(rows: list[Row]) -> int:
    """A first row is a title above a heading, or where it is no question and stands apart."""
    if len(rows) < 2 or _is_heading(rows[0]):
        return 0
    apart = len(rows[0].filled) == 1 or rows[1].line > rows[0].line + 1
    return _is_heading(rows[1]) or (apart and not _is_question(rows[0]))


def _is_heading(row: Row) -> bool:
    return row.cells[0].startswith(":")


def _is_question(row: Row) -> bool:
    return len(row.filled) == 4 and not (row.is_comment or _is_heading(row))
