"""Calling anydoc, and taking its blocks. Only `to_document` is called, which uses no network."""

from collections.abc import Iterable

import anydoc

from wordkin.readers.pages.limits import (
    TooMuch,
)
from wordkin.readers.pages.outline import Outline

MOST_ELEMENTS = 500_000  # anydoc needs about a kilobyte for each
NEW_SLIDE = "\ufdd3"  # a noncharacter: the title of a slide that has none


def check_elements(parts: Iterable[bytes]) -> None:
    if sum(part.count(b"<") - part.count(b"</") for part in parts) > MOST_ELEMENTS:
        raise too_many()


def too_many() -> TooMuch:
    return TooMuch(f"has over {MOST_ELEMENTS:,} elements, the most that are read. Split it.")


def parse(content: bytes, format: anydoc.Format) -> anydoc.Document:
    try:
        return anydoc.to_document(content, format)
    except anydoc.ResourceLimitError as error:
        raise TooMuch(f"is too large or too deeply nested to be read ({error.limit}).") from error


def outline_of(document: anydoc.Document) -> Outline:
    outline = Outline()
    _add_blocks(outline, document.blocks)
    outline.close_sections()
    for note in document.notes:
        _add_blocks(outline, note.blocks)
    return outline


def _add_blocks(outline: Outline, blocks: list[anydoc.Block]) -> None:
    for block in blocks:
        text = block.text or inline_text(block.content or [])
        if text == NEW_SLIDE:
            outline.close_sections()
        elif block.kind == "heading":
            outline.heading(text, block.level or 1)
        else:
            outline.add("code" if block.kind in ("code_block", "math") else "prose", text)
        _add_blocks(outline, block.blocks or [])
        for item in block.list.items if block.list else ():
            _add_blocks(outline, item.blocks)
        for row in block.table.grid if block.table else ():
            bounds = [len(outline.entries)]
            for slot in row:
                _add_blocks(outline, slot.cell.blocks if slot.cell else [])
                bounds.append(len(outline.entries))
            outline.join_row(bounds)


def inline_text(inlines: list[anydoc.Inline]) -> str:
    return "".join(
        "\n" if inline.kind == "line_break" else inline.text or inline_text(inline.content or [])
        for inline in inlines
    )
