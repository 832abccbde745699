"""Cutting a document into passages, the unit that is indexed, encoded and scored."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from pathlib import PurePosixPath
from typing import NamedTuple

import numpy as np

from wordkin.arrays import Array
from wordkin.readers.document import Block, Document
from wordkin.text.analysis import TOKEN, Analyzer, Field, IndexEntry, analyzer_of, hashed
from wordkin.text.language import Language

LONGEST_PASSAGE = 1500  # characters: shorter ones show less of their topic, and longer ones blur it
_SLACK = 450  # by which a cut may move to meet the end of a block or a sentence
_LONGEST_LABEL = 300  # of a title, a heading path or a name; each passage repeats them
_LONGEST_KEYWORDS = 2000
_KEYWORD_FIELDS = ("keywords", "tags", "description")
_SECTION_NUMBER = re.compile(r"^(?:\w+ )?(?:[A-Z]|\d+)(?:\.\d+)*[.:)] +")  # "Chapter 5. ", "F.2. "
_EXTENSION = re.compile(r"(?:\.[a-z][a-z\d]{0,4}){1,2}(?:#\d+)?$", re.IGNORECASE)


class Passage(NamedTuple):
    start: int  # in Document.text
    end: int
    headings: tuple[str, ...] = ()  # down to the one that it stands under
    anchor: str | None = None


def cut_passages(document: Document, language: Language) -> list[Passage]:
    """At each heading and definition, and a long section into pieces of about equal length.

    Only white space lies between the passages. A document without text has an empty one.
    """
    passages = [
        passage
        for section in _sections(document.blocks)
        for passage in _pieces(document.text, section, language)
    ]
    return passages or [Passage(0, 0)]


def encoder_text(document: Document, passage: Passage) -> str:
    """The passage under its title and headings, which say what "it" and "the default" are."""
    return labelled(document.title, passage.headings, document.text[passage.start : passage.end])


def labelled(title: str | None, headings: Sequence[str], text: str) -> str:
    """`text` after those of the labels that it does not begin with already."""
    opening = {" ".join(line.split()) for line in text.split("\n\n", len(headings) + 1)[:-1]}
    label = " > ".join(
        one for one in dict.fromkeys([title, *headings]) if one and one not in opening
    )
    return f"{label[-_LONGEST_LABEL:]}\n{text}" if label else text


def index_entry(
    document: Document, passage: Passage, language: Language, id: str = ""
) -> IndexEntry:
    """The first passage also answers for the keywords, the file's name and the title as a whole."""
    analyzer, title = analyzer_of(language), (document.title or "")[:_LONGEST_LABEL]
    headings = "\n".join(heading for heading in passage.headings if heading != document.title)
    fields = [
        (Field.TITLE, title),
        (Field.HEADING, headings[-_LONGEST_LABEL:]),
        (Field.TEXT, document.text[passage.start : passage.end]),
    ]
    is_first = not document.blocks or passage.start <= document.blocks[0].start
    if is_first:
        fields.append((Field.TITLE, f"{_file_name(id)}\n{_keywords(document)}".strip()))
    entry = analyzer.entry([(field, text) for field, text in fields if text])
    return _with_title_keys(entry, analyzer, title) if is_first and title else entry


def title_keys(analyzer: Analyzer, title: str) -> tuple[str, str]:
    """Terms for a document with just this title, and for one with a section's number before it."""
    words = hashed(" ".join(analyzer.tokenizer.words(title)))
    return f"={words:x}", f"=#{words:x}"


def _with_title_keys(entry: IndexEntry, analyzer: Analyzer, title: str) -> IndexEntry:
    keys = [title_keys(analyzer, title)[0]]
    if (bare := _SECTION_NUMBER.sub("", title)) != title:
        keys.append(title_keys(analyzer, bare)[1])
    tokens = np.array([(hashed(key), 0, 0, 0, Field.TITLE) for key in keys], TOKEN)
    return IndexEntry(entry.terms + " ".join(keys), entry.tokens + tokens.tobytes())


def _file_name(id: str) -> str:
    """A record's number is no word of it."""
    name = PurePosixPath(id).name[-_LONGEST_LABEL:]
    return _EXTENSION.sub("", name) if any(map(str.isalpha, name)) else ""


def _keywords(document: Document) -> str:
    values = [document.metadata.get(name) for name in _KEYWORD_FIELDS]
    flat = [one for value in values for one in (value if isinstance(value, list) else [value])]
    return "\n".join(one for one in flat if isinstance(one, str))[:_LONGEST_KEYWORDS]


def _sections(blocks: Sequence[Block]) -> Iterator[Sequence[Block]]:
    """Headings with no text between them begin one section."""
    starts = [
        number
        for number, (before, block) in enumerate(pairwise(blocks), 1)
        if before.kind != "heading"
        and (block.kind == "heading" or block.headings != before.headings)
    ]
    return (blocks[start:end] for start, end in pairwise([0, *starts, len(blocks)]) if end)


def _pieces(text: str, section: Sequence[Block], language: Language) -> Iterator[Passage]:
    start, end = section[0].start, section[-1].end
    # A heading stays with what follows it.
    breaks = np.array([block.end for block in section if block.kind != "heading"], np.int64)
    bodies = [block for block in section if block.kind != "heading"] or section
    ends = np.array([block.end for block in bodies])
    while start < end:
        cut = end
        if (pieces := math.ceil((end - start) / LONGEST_PASSAGE)) > 1:
            ideal = start + (end - start) // pieces
            cut = _cut_near(
                text, ideal, min(ideal + _SLACK, start + LONGEST_PASSAGE), breaks, language
            )
        piece = text[start:cut]
        if piece.strip():
            block = bodies[min(int(ends.searchsorted(start, "right")), len(bodies) - 1)]
            first = start if start == section[0].start else cut - len(piece.lstrip())
            yield Passage(first, start + len(piece.rstrip()), block.headings, block.anchor)
        start = cut


def _cut_near(text: str, ideal: int, last: int, breaks: Array, language: Language) -> int:
    """The nearest end of a block, or failing that of a sentence, or of a word."""
    first = ideal - _SLACK
    around = text[first : last + 1]
    cuts = breaks[breaks.searchsorted(first) : breaks.searchsorted(last, "right")].tolist()
    cuts = cuts or list(accumulate(map(len, language.sentences(around)), initial=first))[1:-1]
    cuts = cuts or [first + found.start() for found in re.finditer(r"\s", around)]
    return int(min(cuts, key=lambda cut: abs(cut - ideal), default=ideal))
