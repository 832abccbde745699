"""HTML as its reader sees it. turbohtml parses by the WHATWG standard."""

import re
from collections.abc import Callable, Iterator

import turbohtml
import turbohtml.detect  # registers the standard's decoders, as whatwg-NAME
from turbohtml import Element, Text

from wordkin.readers.document import Document, one_line
from wordkin.readers.pages.limits import stated_metadata
from wordkin.readers.pages.nesting import flattened
from wordkin.readers.pages.outline import Outline
from wordkin.readers.pages.superscripts import superscript
from wordkin.readers.pages.visibility import Visibility, may_be_navigation, short_text

_LONGEST_HEAD = 2**15  # bytes in which a charset is looked for; the standard asks for 1,024
_LEVELS = {f"h{level}": level for level in range(1, 7)}
_CODE = {"pre", "listing", "xmp", "plaintext"}
_BLOCKS = {
    *("address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details"),
    *("div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "header", "hgroup"),
    *("hr", "legend", "li", "main", "menu", "ol", "p", "section", "summary", "table", "td"),
    *("textarea", "th", "tr", "ul", "button", *_LEVELS, *_CODE),
}
_SPACED = {"label", "mi", "mn", "mo", "mtext"}
_ARTICLES = {"article", "main", "section", "blockquote"}
# Headings within these lie beneath the one before, and end with the element.
_INSETS = {"aside", "blockquote", "dl", "dd", "details", "figure"}
_INSET_CLASS = re.compile(
    r"(?:^|\s)(?:note|tip|warning|caution|important|admonition|callout|alert|sidebar)(?:\s|$)"
)
_SELF_CLOSED = re.compile(r"<(script|style|title|textarea|iframe|a|div|span|pre)(\s[^<>]*)?/>")


def read_html_file(content: bytes, decode: Callable[[str | None], str]) -> Document:
    """`decode` takes the page's own encoding, or None for the user's, and reports bad bytes."""
    head = turbohtml.parse(content[:_LONGEST_HEAD].partition(b"<body")[0], positions=False)
    if head.encoding_confidence != "certain":
        return read_html(decode(None))
    if head.encoding == "UTF-8":
        return read_html(decode("utf-8"))
    document = read_html(content.decode(f"whatwg-{head.encoding}").removeprefix("\ufeff"))
    if damaged := document.text.count("\ufffd"):
        warning = (
            f"declares {head.encoding}, in which {damaged:,} of its characters cannot be read."
        )
        return document._replace(warnings=(warning,))
    return document


def read_html_part(content: bytes) -> Document:
    """A page within another file, to which the user's encoding does not apply."""
    return read_html_file(content, lambda declared: content.decode("utf-8-sig", "replace"))


def read_html(markup: str, *, slugs: bool = False) -> Document:
    """With `slugs`, a heading that has no id gets the anchor that GitHub would give it."""
    if markup.startswith("<?xml"):  # in XHTML, <script/> is closed
        markup = _SELF_CLOSED.sub(r"<\1\2></\1>", markup)
    page = turbohtml.parse(flattened(markup, _BLOCKS), positions=False, scripting=True)
    visibility = Visibility(page)
    walker = _Walker(visibility, slugs)
    if content := visibility.content():
        walker.walk(content)
    title = page.select_one("title:not(svg *, template *)")
    return walker.outline.document(
        one_line(title.text if title else None) or walker.h1,
        stated_metadata(_meta(page, "description"), _meta(page, "keywords")),
    )


def _meta(page: turbohtml.Document, name: str) -> str | None:
    meta = page.select_one(f"meta[name={name} i][content]")
    return meta.attr("content") if meta else None


class _Walker:
    """One pass over the tree. Each visit is a generator that yields the elements to visit next."""

    def __init__(self, visibility: Visibility, slugs: bool) -> None:
        self.outline = Outline()
        self.h1: str | None = None
        self._visibility, self._slugs = visibility, slugs
        self._pieces: list[str] = []  # of the block being read
        self._anchor: str | None = None  # the id of the innermost block that it begins
        self._bookmark: str | None = None  # the first id of an inline element in or before it
        self._level: int | None = None  # if it is a heading
        self._terms: str | None = None  # if it is a term: those before it that share its definition
        self._floor = 0  # the level of the heading above the current inset
        self._cells: list[int] = []  # where the current row's cells end among the entries
        self._in_code = self._in_link = self._in_article = False
        self._length = self._link_length = self._h1_count = 0

    def walk(self, content: Element) -> None:
        visits = [self._block(content, is_content=True)]  # a stack, as recursion would run out
        while visits:
            if (element := next(visits[-1], None)) is None:
                visits.pop()
            elif not self._visibility.leaves_out(element, self._level is not None):
                visits.append(self._visit(element))

    def _visit(self, element: Element) -> Iterator[Element]:
        tag = element.tag
        if tag not in _BLOCKS:
            return self._inline(element)
        if self._in_code or (self._level is not None and tag in ("div", "button")):
            return self._line(element)
        return self._block(element)

    def _children(self, element: Element) -> Iterator[Element]:
        for child in element.flattened_children:
            if isinstance(child, Text):
                self._write(child.data)
            elif isinstance(child, Element):
                yield child

    def _write(self, text: str) -> None:
        self._pieces.append(text if self._in_code else text.replace("\n", " "))
        length = len(text.strip())
        self._length += length
        if self._in_link and (self._level is None or self._terms is not None):
            self._link_length += length

    def _inline(self, element: Element) -> Iterator[Element]:
        tag, was_in_link = element.tag, self._in_link
        self._bookmark = self._bookmark or element.attr("id")
        if tag == "br":
            self._pieces.append("\n")
        elif tag == "a":
            self._bookmark = self._bookmark or element.attr("name")
            self._in_link = element.attr("href") is not None
        elif tag == "sup" and (raised := short_text(element)) and not element.select_one("a"):
            return self._write(superscript("".join(self._pieces[-3:]), raised))
        yield from self._children(element)
        self._in_link = was_in_link
        if tag in _SPACED:
            self._pieces.append(" ")

    def _line(self, element: Element) -> Iterator[Element]:
        """A block within a listing or a heading, which stays whole."""
        self._end_line()
        yield from self._children(element)
        self._end_line()

    def _end_line(self) -> None:
        if self._pieces and not self._pieces[-1].endswith("\n"):
            self._pieces.append("\n")

    def _block(self, element: Element, is_content: bool = False) -> Iterator[Element]:
        self._flush()
        tag, outline = element.tag, self.outline
        self._anchor = element.attr("id") or self._anchor
        first, section, floor = len(outline.entries), outline.section, self._floor
        length, link_length, h1_count = self._length, self._link_length, self._h1_count
        was_in_article, cells = self._in_article, self._cells
        self._in_article |= tag in _ARTICLES or element.attr("role") == "main"
        self._in_code = tag in _CODE
        if is_inset := tag in _INSETS or _INSET_CLASS.search(element.attr("class") or ""):
            self._floor = section.level
        if tag in _LEVELS:
            self._level, self._terms = floor + _LEVELS[tag], None
        elif tag == "dt":
            self._level, self._terms = floor + 1, self._terms or ""
        elif tag in ("dd", "dl"):
            self._terms = None
        elif tag == "tr":
            self._cells = [first]

        yield from self._children(element)

        self._flush()
        if tag in _LEVELS or tag == "dt":
            self._level = None
        if tag == "h1" and len(outline.entries) > first:
            self._h1_count += 1
            self.h1 = self.h1 or outline.entries[first].text
        elif tag in ("td", "th"):
            cells.append(len(outline.entries))
        elif tag == "tr":
            outline.join_row(self._cells)
        # A page's own header or footer, as opposed to an article's, or one with the page's heading.
        is_frame = tag in ("header", "footer") and not was_in_article and self._h1_count == h1_count
        mostly_links = 2 * (self._link_length - link_length) > self._length - length
        if not is_content and (is_frame or (mostly_links and may_be_navigation(element))):
            del outline.entries[first:]
            outline.section, self._length, self._link_length = section, length, link_length
        elif is_inset and tag not in _LEVELS and tag != "dt":
            outline.section = section
        self._floor, self._cells = floor, cells
        self._in_article, self._in_code = was_in_article, False

    def _flush(self) -> None:
        """End the block being read."""
        if not self._pieces:
            return
        text, self._pieces = "".join(self._pieces), []
        if not text.strip():
            return
        if self._in_code or self._level is None:
            self.outline.add("code" if self._in_code else "prose", text, self._anchor)
        else:
            self._add_heading(text, self._level)
        self._anchor = self._bookmark = self._level = None

    def _add_heading(self, text: str, level: int) -> None:
        anchor = self._anchor or self._bookmark
        if self._terms:
            anchor = anchor or self.outline.section.anchor  # the earlier term's
        if self._terms is not None:
            self._terms = one_line(
                ", ".join(filter(None, [self._terms, *map(str.strip, text.split("\n"))]))
            )
        elif self._slugs and not anchor:
            anchor = self.outline.slug(" ".join(text.split()))
        self.outline.heading(text, level, anchor, name=self._terms)
