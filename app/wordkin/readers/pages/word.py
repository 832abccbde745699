"""Word's .docx files as they print, with tracked changes accepted and without page margins.

This reads the XML itself, a paragraph at a time. mammoth, anydoc, docx2python and kreuzberg all
publish hidden text, and office-oxide drops ruby text and fuses text boxes with their paragraph.
"""

import email
import email.policy
import io
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from lxml import etree

from wordkin.readers.document import Document, plain_document
from wordkin.readers.pages.limits import left_out
from wordkin.readers.pages.outline import Outline
from wordkin.readers.pages.package import XML_OPTIONS, Element, Package, attribute, local_name
from wordkin.readers.pages.superscripts import RAISED

_BLOCKS = ("{*}p", "{*}tr", "{*}altChunk")
_UNSEEN = {"pPr", "rPr", "sdtPr", "del", "moveFrom", "rt"}
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-", "sym": " "}
# What stands before and after the parts of an equation.
_MATH = {
    **{"oMath": (" ", " "), "sup": ("^", " "), "sub": ("_", " "), "den": ("/", " ")},
    **{"d": ("(", ")"), "rad": ("√", " "), "fName": (" ", " "), "lim": (" ", " ")},
}
_LISTS = {"d", "eqArr", "mr", "m"}  # their arguments stand apart
_CODE_STYLE = re.compile(r"(?:source ?)?code(?: ?block)?|.*preformatted.*|verbatim")
_LONGEST_RUNNING_HEAD = 200  # characters
_OFF = ("0", "false", "off")


class _Style(NamedTuple):
    level: int | None = None  # 1 for the title, 2 for "heading 1"
    is_code: bool = False
    is_hidden: bool = False
    is_tiny: bool = False  # a point or less, which is as good as hidden
    is_raised: bool = False
    is_contents: bool = False  # an entry in a table of contents


def read_word(content: bytes, within: Package | None = None) -> Document:
    package = Package(content, ".docx", within)
    parts = dict(package.relationships("").values())
    reader = _Reader(package, parts.get("officeDocument", "word/document.xml"))
    title, metadata = package.properties()
    unread = left_out(reader.unread, "a chart or embedded object", "charts or embedded objects")
    return reader.outline.document(title or reader.title, metadata, [*unread, *reader.warnings])


class _Styles:
    def __init__(self, root: Element | None) -> None:
        elements = () if root is None else root.iterchildren("{*}style")
        self._elements = {attribute(element, "styleId"): element for element in elements}
        self._changes: dict[str, dict[str, Any]] = {}

    def apply(self, style: _Style, properties: Element | None) -> _Style:
        """The style within a paragraph or a run, given its pPr or rPr."""
        if properties is None:
            return style
        named = properties.find("{*}pStyle" if local_name(properties) == "pPr" else "{*}rStyle")
        changes = self._of(attribute(named, "val")) | _stated(properties)
        return style._replace(**changes) if changes else style

    def _of(self, id: str | None) -> dict[str, Any]:
        if id is None or id in self._changes:
            return self._changes.get(id or "", {})
        self._changes[id] = changes = dict[str, Any]()  # a style may be based on itself
        name = id
        if (element := self._elements.get(id)) is not None:
            name = attribute(element.find("{*}name"), "val") or id
            changes |= self._of(attribute(element.find("{*}basedOn"), "val"))
            for properties in element.iterchildren("{*}pPr", "{*}rPr"):
                changes |= _stated(properties)
        if heading := re.fullmatch(r"title|heading ?([1-9])", name := name.lower()):
            changes["level"] = int(heading[1] or 0) + 1
        elif name == "subtitle":
            changes["level"] = None
        elif _CODE_STYLE.fullmatch(name):
            changes["is_code"] = True
        elif re.fullmatch(r"toc ?\d", name):
            changes["is_contents"] = True
        return changes


def _stated(properties: Element) -> dict[str, Any]:
    changes: dict[str, Any] = {}
    for setting in properties.iterchildren("{*}vanish", "{*}sz", "{*}vertAlign", "{*}outlineLvl"):
        name, value = local_name(setting), attribute(setting, "val") or ""
        if name == "vanish":
            changes["is_hidden"] = value not in _OFF
        elif name == "sz":
            changes["is_tiny"] = value in ("1", "2")  # half-points
        elif name == "vertAlign":
            changes["is_raised"] = value == "superscript"
        else:
            changes["level"] = int(value) + 2 if re.fullmatch("[0-8]", value) else None
    return changes


class _Reader:
    def __init__(self, package: Package, main: str) -> None:
        self.outline, self.warnings, self.unread = Outline(), list[str](), 0
        self.title: str | None = None
        self._package, self._links = package, package.relationships(main)
        parts = {kind: name for kind, name in self._links.values() if name in package}
        self._styles = _Styles(package.xml(parts["styles"]) if "styles" in parts else None)
        self._code: list[str] = []  # Word makes a paragraph of each line of a listing
        self._cited: set[tuple[str, str | None]] = set()
        for block in _top_blocks(package.read(main)):
            self._block(block)
        self._end_code()
        self.outline.close_sections()
        for kind in ("footnote", "endnote"):
            for note in package.xml(parts[f"{kind}s"]) if f"{kind}s" in parts else ():
                if (f"{kind}Reference", attribute(note, "id")) in self._cited:
                    self._block(note)
        self._end_code()
        self._warn_of_margins()

    def _warn_of_margins(self) -> None:
        comments = long_heads = 0
        for kind, part in set(self._links.values()):
            if kind == "comments" and part in self._package:
                comments += len(self._package.xml(part))
            elif kind in ("header", "footer") and part in self._package:
                length = sum(len(text.text or "") for text in self._package.xml(part).iter("{*}t"))
                long_heads += length > _LONGEST_RUNNING_HEAD
        self.warnings += left_out(comments, "a comment", "comments")
        self.warnings += left_out(long_heads, "a long header or footer", "long headers or footers")

    def _block(self, element: Element) -> None:
        name = local_name(element)
        if name == "p":
            self._paragraph(element)
        elif name == "tr":
            self._end_code()
            bounds = [len(self.outline.entries)]
            for cell in element:
                if local_name(cell) in ("tc", "sdt", "customXml"):
                    self._block(cell)
                    self._end_code()
                    bounds.append(len(self.outline.entries))
            self.outline.join_row(bounds)
        elif name in ("altChunk", "relIds"):
            self._embedded(element)
        elif name not in _UNSEEN:
            for child in _children(element):
                self._block(child)

    def _paragraph(self, paragraph: Element) -> None:
        has_properties = len(paragraph) and local_name(paragraph[0]) == "pPr"
        style = self._styles.apply(_Style(), paragraph[0]) if has_properties else _Style()
        if style.is_contents:
            return
        pieces, insets = list[str](), list[Element]()
        self._inline(paragraph, style, pieces, insets)
        text = "".join(pieces)
        if style.is_code:
            self._code.append(text)
        else:
            self._end_code()
            if style.level is None:
                self.outline.add("prose", text)
            else:
                bookmark = attribute(paragraph.find("{*}bookmarkStart"), "name")
                self.outline.heading(text, style.level, None if bookmark == "_GoBack" else bookmark)
                if style.level == 1:
                    self.title = self.title or text.strip()
        if insets:
            with self.outline.inset():
                for inset in insets:
                    self._block(inset)

    def _inline(
        self, parent: Element, style: _Style, pieces: list[str], insets: list[Element]
    ) -> None:
        """An element that is not known here gives the text within it."""
        for element in _children(parent):
            name = local_name(element)
            if name == "t":
                text = element.text or ""
                pieces.append(RAISED.format(text) if style.is_raised else text)
            elif name == "r":
                own = style
                for properties in element.iterchildren("{*}rPr"):
                    own = self._styles.apply(own, properties)
                if not (own.is_hidden or own.is_tiny):
                    self._inline(element, own, pieces, insets)
            elif name in _CHARACTERS:
                pieces.append(_CHARACTERS[name])
            elif name in ("p", "tbl", "relIds"):  # of a text box, a shape or a diagram
                insets.append(element)
            elif name in ("footnoteReference", "endnoteReference"):
                self._cited.add((name, attribute(element, "id")))
            elif name in ("chart", "OLEObject", "subDoc") or _is_equation_field(element):
                self.unread += 1
            elif name in _MATH and len(element):
                pieces.append(_MATH[name][0])
                self._inline(element, style, pieces, insets)
                pieces.append(_MATH[name][1])
            elif name not in _UNSEEN:
                if name == "e" and local_name(parent) in _LISTS and pieces[-1:] != ["("]:
                    pieces.append(" ")
                self._inline(element, style, pieces, insets)

    def _end_code(self) -> None:
        if self._code:
            self.outline.add("code", "\n".join(self._code))
            self._code = []

    def _embedded(self, reference: Element) -> None:
        """A diagram's text, or a document that Word merges into this one when it opens it."""
        self._end_code()
        _, part = self._links.get(
            attribute(reference, "dm") or attribute(reference, "id") or "", ("", "")
        )
        if part not in self._package:
            self.unread += 1
        elif local_name(reference) == "relIds":
            for paragraph in self._package.xml(part).iter("{*}p"):
                self.outline.add("prose", "".join(t.text or "" for t in paragraph.iter("{*}t")))
        elif document := _read_chunk(self._package, part):
            self.outline.extend(document)
            self.warnings += document.warnings
        else:
            self.unread += 1


def _top_blocks(xml: bytes) -> Iterator[Element]:
    """The body's paragraphs and table rows. Each is freed once it is read."""
    for _, element in etree.iterparse(io.BytesIO(xml), tag=_BLOCKS, **XML_OPTIONS):
        if next(element.iterancestors(*_BLOCKS), None) is None:
            if next(element.iterancestors("{*}del", "{*}moveFrom", "{*}Fallback"), None) is None:
                yield element
            element.clear()
            while element.getprevious() is not None:
                del element.getparent()[0]


def _children(element: Element) -> Element | list[Element]:
    """Of two renderings of one thing, the first that has text."""
    if local_name(element) != "AlternateContent":
        return element
    return [own for own in element if own.find(".//{*}t") is not None][:1] or element[:1]


def _is_equation_field(element: Element) -> bool:
    """Word's old way to set equations and ruby text, which stores no result."""
    return (element.text or "").lstrip().startswith("EQ ")


def _read_chunk(package: Package, part: str) -> Document | None:
    from wordkin.readers.pages.html import read_html_part
    from wordkin.readers.pages.office.rtf import read_rtf

    content, suffix = package.read(part), part.lower().rpartition(".")[2]
    if content.startswith(b"PK"):
        return None if package.is_nested else read_word(content, package)
    if content.startswith(rb"{\rtf"):
        return read_rtf(content)
    if suffix in ("mht", "mhtml"):
        page = email.message_from_bytes(content, policy=email.policy.default).get_body(("html",))
        payload = page and page.get_payload(decode=True)
        return read_html_part(payload) if isinstance(payload, bytes) else None
    if suffix == "txt":
        return plain_document(content.decode("utf-8-sig", "replace"))
    return read_html_part(content) if suffix in ("html", "htm", "xhtml", "xht") else None
