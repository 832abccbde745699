"""Assembles a Document from its blocks, and keeps track of the headings above each."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from typing import Any, NamedTuple

import regex

from wordkin.readers.document import Block, Document, Kind, one_line
from wordkin.readers.pages.limits import LARGEST_MARKUP, too_large
from wordkin.readers.pages.superscripts import with_superscripts

_LONGEST_PATH = 12  # every block carries its path, so deeper headings are left out of it
_NOT_IN_SLUG = regex.compile(r"[^\p{L}\p{M}\p{N}_ -]")


class Section(NamedTuple):
    level: int
    path: tuple[str, ...]
    anchor: str | None
    parent: "Section | None"


_TOP = Section(0, (), None, None)


class Entry(NamedTuple):
    kind: Kind
    text: str
    headings: tuple[str, ...]
    anchor: str | None


class Outline:
    """A block with no anchor of its own takes its section's."""

    def __init__(self) -> None:
        self.entries: list[Entry] = []
        self.section = _TOP
        self._slugs, self._length = Counter[str](), 0

    def add(self, kind: Kind, text: str, anchor: str | None = None) -> None:
        """Lines stay apart. Code and rows also keep the spaces within them."""
        if (length := self._length + len(text)) > LARGEST_MARKUP:  # a file may repeat a string
            raise too_large(LARGEST_MARKUP)
        text, self._length = with_superscripts(text), length
        if kind in ("prose", "heading"):
            text = "\n".join([" ".join(line.split()) for line in text.split("\n")])
        if text := text.rstrip().lstrip("\n" if kind == "code" else None):
            self.entries.append(Entry(kind, text, self.section.path, anchor or self.section.anchor))

    def heading(
        self, text: str, level: int, anchor: str | None = None, *, name: str | None = None
    ) -> None:
        """Close the sections of this level and deeper, and open one, called `name` in paths."""
        if name := one_line(with_superscripts(name or text)):
            while self.section.parent and self.section.level >= level:
                self.section = self.section.parent
            self.add("heading", text, anchor)
            path = (*self.section.path, name)[:_LONGEST_PATH]
            self.section = Section(level, path, anchor or self.section.anchor, self.section)

    def close_sections(self) -> None:
        self.section = _TOP

    @contextmanager
    def inset(self) -> Iterator[None]:
        """The sections that are opened within end with it."""
        section = self.section
        yield
        self.section = section

    def extend(self, document: Document, file: str | None = None) -> None:
        """Add another document's blocks to the current section. `file` is its name in anchors."""
        for kind, start, end, headings, anchor in document.blocks:
            path = (*self.section.path, *headings)[:_LONGEST_PATH]
            anchor = "#".join(filter(None, (file, anchor))) if file else self.section.anchor
            self.entries.append(Entry(kind, document.text[start:end], path, anchor))

    def join_row(self, bounds: Sequence[int]) -> None:
        """Make one block of the last entries, given where each cell's begin and the last one's end.

        A row with one cell, or with several paragraphs in a cell, is layout, and stays as it is.
        """
        if len(bounds) < 3 or bounds[0] == len(self.entries) or bounds[-1] != len(self.entries):
            return
        spans = list(pairwise(bounds))
        if any(end - start > 1 for start, end in spans):
            return
        row = self.entries[bounds[0] :]
        if all(entry.kind == "prose" for entry in row):
            cells = (self.entries[start].text if end > start else "" for start, end in spans)
            text = "\t".join(" ".join(cell.split()) for cell in cells).strip()
            self.entries[bounds[0] :] = [row[0]._replace(kind="table", text=text)]

    def slug(self, heading: str) -> str:
        """The anchor that GitHub gives to the next heading with this text."""
        slug = _NOT_IN_SLUG.sub("", heading.lower()).replace(" ", "-")
        self._slugs[slug] += 1
        return f"{slug}-{self._slugs[slug] - 1}" if self._slugs[slug] > 1 else slug

    def document(
        self,
        title: str | None,
        metadata: dict[str, Any] | None = None,
        warnings: Sequence[str] = (),
    ) -> Document:
        """Without a title, a heading that opens the document serves as one."""
        blocks, start = [], 0
        for kind, text, headings, anchor in self.entries:
            blocks.append(Block(kind, start, start + len(text), headings, anchor))
            start += len(text) + 2
        if not title and self.entries and self.entries[0].kind == "heading":
            title = self.entries[0].text
        text = "\n\n".join(entry.text for entry in self.entries)
        return Document(
            one_line(with_superscripts(title or "")),
            text,
            tuple(blocks),
            metadata or {},
            tuple(warnings),
        )
