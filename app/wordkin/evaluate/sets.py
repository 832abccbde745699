"""Test sets: pairs of words with a rating, and analogy questions in sections."""

import math
import re
import reprlib
from pathlib import Path
from typing import Literal, NamedTuple

from wordkin.errors import InputError
from wordkin.evaluate import questions
from wordkin.readers.delimited import SAMPLE, parse_number, read_rows
from wordkin.readers.finding import find_files
from wordkin.readers.sources import Source, display, read_lines
from wordkin.readers.triples import Columns, looks_like_triple, read_triples

Kind = Literal["similarity", "analogy"]

_COLUMNS = Columns(
    first=("word1", "w1", "worda", "term1", "word"),
    second=("word2", "w2", "wordb", "term2"),
    number=("score", "similarity", "rating", "sim", "simlex999", "humanmean", "mean", "gold"),
)
_BATS_FILE = re.compile(r"[IDEL]\d\d \[")  # as in "I01 [noun - plural_reg].txt"
_TWO_CELLS = re.compile(r"\s*[^\s,;]+\s+[^\s,;]+\s*")
_NOT_A_RELATION = ("readme", "license", "licence")
_REMEDY = "Save it as UTF-8, or name its encoding with --encoding."


class Pair(NamedTuple):
    a: str
    b: str
    rating: float


class SimilaritySet(NamedTuple):
    name: str
    pairs: list[Pair]


class AnalogySet(NamedTuple):
    name: str
    sections: questions.Sections


def read_set(
    location: str | Path, kind: Kind | None = None, encoding: str = "utf-8"
) -> SimilaritySet | AnalogySet:
    name, files = display(location), find_files([location], [".txt"]).sources
    if len(files) > 1 or not files[0].named_outright:
        if kind == "similarity":
            raise InputError(f"{name} holds several files. Name each file of rated pairs.")
        return AnalogySet(name, _relations(files, encoding))
    lines = list(read_lines(files[0].location, encoding, _REMEDY))
    if kind != "similarity" and _is_relation(lines[:SAMPLE], files[0].name, kind):
        return AnalogySet(name, {Path(name).stem: questions.read_relation(lines, name)})
    if (kind or _kind(lines[:SAMPLE], name)) == "similarity":
        return SimilaritySet(name, _pairs(lines, name))
    return AnalogySet(name, questions.read_questions(lines, name))


def _relations(files: list[Source], encoding: str) -> questions.Sections:
    """A section for each file, named by its folder too where that is needed."""
    sections = questions.Sections()
    for file in files:
        section = Path(file.name).stem
        if not section.lower().startswith(_NOT_A_RELATION):
            lines = list(read_lines(file.location, encoding, _REMEDY, content=file.content))
            relation = questions.read_relation(lines, display(file.location))
            sections[file.name if section in sections else section] = relation
    if not sections:
        raise InputError(f"{display(files[0].location)} has no file of pairs beside it.")
    return sections


def _is_relation(head: list[str], name: str, kind: Kind | None) -> bool:
    """Unless the name or the user says so, pairs may be a similarity set without its ratings."""
    only_pairs = {bool(_TWO_CELLS.fullmatch(line)) for line in head if line.strip()} == {True}
    return bool(_BATS_FILE.match(name)) or (kind == "analogy" and only_pairs)


def _kind(head: list[str], name: str) -> Kind:
    if any(line.lstrip('"').startswith(": ") for line in head) or questions.has_header(head, name):
        return "analogy"
    rated = sum(map(looks_like_triple, read_rows(head, name, looks_like_triple)[1]))
    fours = filter(questions.is_question, read_rows(head, name, questions.is_question)[1])
    unrated = sum(not looks_like_triple(row) for row in fours)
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
