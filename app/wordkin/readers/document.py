"""What every format is read into: one text, and the blocks that give it structure."""

import re
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

Kind = Literal["prose", "heading", "code", "table"]

_PARAGRAPH = re.compile(r"\S[^\r\n]*(?:(?:\r\n?|\n)[^\S\r\n]*\S[^\r\n]*)*")


class Block(NamedTuple):
    """A paragraph, a heading, a listing, or a table's row with tabs between its cells."""

    kind: Kind
    start: int  # in Document.text
    end: int
    headings: tuple[str, ...] = ()  # the path above it, outermost first
    anchor: str | None = None  # the fragment of a link to it: "setup", "page=3"


class Document(NamedTuple):
    title: str | None
    text: str
    blocks: tuple[Block, ...]  # in order, with only white space between them
    metadata: dict[str, Any]  # JSON values
    warnings: tuple[str, ...] = ()  # what was left unread; each follows the file's name


def plain_document(
    text: str, title: str | None = None, metadata: dict[str, Any] | None = None
) -> Document:
    """The text as it is, with a block of prose for each run of lines that are not empty."""
    blocks = tuple(
        Block("prose", found.start(), found.start() + len(found[0].rstrip()))
        for found in _PARAGRAPH.finditer(text)
    )
    return Document(title, text, blocks, metadata or {})


def concatenate(documents: Sequence[Document]) -> Document:
    """With an empty line between them, and the first title among them."""
    blocks, metadata, start = list[Block](), dict[str, Any](), 0
    for document in (filled := [document for document in documents if document.text]):
        blocks += [b._replace(start=b.start + start, end=b.end + start) for b in document.blocks]
        metadata |= document.metadata
        start += len(document.text) + 2
    title = next((document.title for document in documents if document.title), None)
    warnings = tuple(warning for document in documents for warning in document.warnings)
    return Document(title, "\n\n".join(d.text for d in filled), tuple(blocks), metadata, warnings)


def one_line(title: str | None) -> str | None:
    return " ".join((title or "").split())[:300] or None
