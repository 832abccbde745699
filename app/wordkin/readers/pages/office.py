"""OpenDocument text, RTF, PowerPoint and Excel files, through anydoc.

anydoc reads hidden text, deletions and comments as if they were shown, and knows no superscripts,
so each file is cleaned before anydoc gets it. Only `to_document` is called, which uses no network.
"""

import re
from collections.abc import Iterable, Iterator

import anydoc
from lxml import etree

from wordkin.readers.document import Document
from wordkin.readers.pages.limits import (
    LARGEST_MARKUP,
    TooMuch,
    Unreadable,
    left_out,
    stated_metadata,
    stated_title,
    too_large,
)
from wordkin.readers.pages.outline import Outline
from wordkin.readers.pages.package import (
    Element,
    Package,
    attribute,
    local_name,
    parse_xml,
    repacked,
    xml_parts,
)
from wordkin.readers.pages.superscripts import RAISED

MOST_ELEMENTS = 500_000  # anydoc needs about a kilobyte for each

_NEW_SLIDE = "\ufdd3"  # a noncharacter: the title of a slide that has none
_BLANK_TITLE = (
    '<sp xmlns="http://schemas.openxmlformats.org/presentationml/2006/main">'
    '<nvSpPr><nvPr><ph type="title"/></nvPr></nvSpPr><txBody>'
    f'<p xmlns="http://schemas.openxmlformats.org/drawingml/2006/main"><r><t>{_NEW_SLIDE}</t></r></p>'
    "</txBody></sp>"
)
_HIDDEN_SHEET = re.compile(rb'<[\w:]*sheet [^<>]*state="(?:veryH|h)idden"')
_RTF_TOKEN = re.compile(rb"\\([a-z]+)(-?\d+)? ?|\\'..|\\.|[{}]|[^\\{}]+", re.S)
_RTF_CHARACTER = re.compile(rb"u|tab|line|bullet|e[mn](?:dash|space)|[lr](?:dbl)?quote")
_RTF_HEADING = re.compile(rb"\{\\s(\d+)[^{};]{0,500}? [hH]eading ([1-9]);")
_RTF_PICTURE = re.compile(rb"[0-9a-fA-F\r\n]{256,}")
_RTF_RAISED = rb"{\uc0\u-559 }%b{\uc0\u-558 }"  # RAISED


def read_odt(content: bytes) -> Document:
    package = Package(content, ".odt")
    parts = xml_parts(package, unwanted="^settings")
    if b"encryption-data" in parts.get("META-INF/manifest.xml", b""):
        raise Unreadable("is locked with a password. Save a copy without one.")
    _check_elements(parts.values())
    roots = [parse_xml(parts[name]) for name in ("styles.xml", "content.xml") if name in parts]
    if "content.xml" in parts:
        _clean_odt(roots[-1], _text_properties(roots))
        parts["content.xml"] = etree.tostring(roots[-1])
    objects = sum(
        name.endswith("/content.xml") and b"MathML" not in parts[name][:500] for name in parts
    )
    warnings = left_out(objects, "a chart or embedded object", "charts or embedded objects")
    return _outline(_parse(repacked(parts), "odt")).document(
        *package.properties("meta.xml"), warnings
    )


def _text_properties(roots: list[Element]) -> dict[str | None, dict[str, str]]:
    """By style's name, with what it inherits."""
    styles = {attribute(own, "name"): own for root in roots for own in root.iter("{*}style")}
    found: dict[str | None, dict[str, str]] = {None: {}}

    def of(name: str | None) -> dict[str, str]:
        if name not in found and name in styles:
            found[name] = {}  # a style may be its own parent
            own = styles[name].find("{*}text-properties")
            stated = {
                key: value for key in ("display", "text-position") if (value := attribute(own, key))
            }
            found[name] = of(attribute(styles[name], "parent-style-name")) | stated
        return found.get(name, {})

    return {name: of(name) for name in styles}


def _clean_odt(root: Element, styles: dict[str | None, dict[str, str]]) -> None:
    unseen = list(root.iter("{*}annotation", "{*}ruby-text", "{*}table-of-content"))
    for element in root.iter(
        "{*}span", "{*}p", "{*}h", "{*}section", "{*}hidden-paragraph", "{*}hidden-text"
    ):
        name = local_name(element)
        style = {} if name == "section" else styles.get(attribute(element, "style-name"), {})
        if "none" in (style.get("display"), attribute(element, "display")):
            unseen.append(element)
        elif attribute(element, "is-hidden") == "true":
            unseen.append(element.getparent() if name == "hidden-paragraph" else element)
        elif element.text and re.match(r"super|[1-9]", style.get("text-position", "")):
            element.text = RAISED.format(element.text)
    for element in unseen:
        element.clear(keep_tail=True)


def read_pptx(content: bytes) -> Document:
    package = Package(content, ".pptx")
    parts = xml_parts(package, unwanted="^ppt/theme/")
    _check_elements(parts.values())
    hidden = 0
    for name in [name for name in parts if re.fullmatch(r"ppt/slides/[^/]+", name)]:
        slide = parse_xml(parts[name])
        if slide.get("show") in ("0", "false"):
            hidden += 1
            parts.pop(name.replace("slides/", "slides/_rels/") + ".rels", None)  # and its notes
        _clean_slide(slide)
        parts[name] = etree.tostring(slide)
    warnings = left_out(hidden, "a hidden slide", "hidden slides")
    return _outline(_parse(repacked(parts), "pptx")).document(*package.properties(), warnings)


def _clean_slide(slide: Element) -> None:
    if (shapes := slide.find(".//{*}spTree")) is None:
        return
    if slide.get("show") in ("0", "false"):
        shapes.clear()
    for properties in list(shapes.iter("{*}cNvPr")):
        if properties.get("hidden") in ("1", "true"):
            properties.getparent().getparent().clear()
    for run in shapes.iter("{*}r"):
        is_raised = re.match("[1-9]", attribute(run.find("{*}rPr"), "baseline") or "")
        if is_raised and (text := run.find("{*}t")) is not None:
            text.text = RAISED.format(text.text or "")
    # Whatever its place among the shapes, a title heads its slide and no other.
    titles = (
        shape
        for shape in shapes
        if attribute(shape.find("*/*/{*}ph"), "type") in ("title", "ctrTitle")
    )
    shapes[:0] = [parse_xml(_BLANK_TITLE.encode()), *titles]


def read_xlsx(content: bytes) -> Document:
    package = Package(content, ".xlsx")
    (book, warnings), (title, metadata) = _workbook(package), package.properties()
    document = _outline(book).document(title, metadata, warnings)
    return document._replace(title=title)  # a sheet's name is no title


def read_sheets(content: bytes) -> tuple[list[list[list[str]]], list[str]]:
    """Each sheet's rows of cells, and the warnings."""
    book, warnings = _workbook(Package(content, ".xlsx"))

    def text(cell: anydoc.Cell | None) -> str:
        return "\n".join(_text(block.content or []) for block in cell.blocks) if cell else ""

    grids = (block.table.grid for block in book.blocks if block.table)
    return [[[text(slot.cell) for slot in row] for row in grid] for grid in grids], warnings


def _workbook(package: Package) -> tuple[anydoc.Document, list[str]]:
    """anydoc applies number formats, and leaves out hidden sheets, rows and columns."""
    parts = xml_parts(package, unwanted="^xl/(?:theme|pivotCache|externalLinks|calcChain)")
    _check_elements(parts.values())
    strings = parse_xml(parts.get("xl/sharedStrings.xml", b"<none/>"))
    lengths = {str(at): sum(map(len, string.itertext())) for at, string in enumerate(strings)}
    area = length = uncomputed = 0
    for name in [name for name in parts if re.fullmatch(r"xl/worksheets/[^/]+", name)]:
        sheet = parse_xml(parts[name])
        cells = [cell for cell in sheet.iter("{*}c") if len(cell)]
        merged = (own.get("ref", "") for own in sheet.iter("{*}mergeCell"))
        area += _area(" ".join([*(cell.get("r", "") for cell in cells), *merged]))
        length += sum(lengths.get(c.findtext("{*}v"), 0) for c in cells if c.get("t") == "s")
        formulas = (own.getparent() for own in sheet.iterfind(".//{*}c/{*}f"))
        uncomputed += sum(c.get("t") != "str" and not c.findtext("{*}v") for c in formulas)
    # anydoc makes a cell of each empty place too, and a copy of a string for each use.
    if area > MOST_ELEMENTS:
        raise TooMuch(
            f"spans over {MOST_ELEMENTS:,} cells, the most that are read. Save it as CSV."
        )
    if length > LARGEST_MARKUP:
        raise too_large(LARGEST_MARKUP)
    hidden = len(_HIDDEN_SHEET.findall(parts.get("xl/workbook.xml", b"")))
    notes = sum(len(re.findall(rb"<comment |<xdr:txBody", part)) for part in parts.values())
    warnings = [
        *left_out(hidden, "a hidden sheet", "hidden sheets"),
        *left_out(notes, "a comment or text box", "comments or text boxes"),
        *left_out(uncomputed, "a formula with no saved value", "formulas with no saved value"),
    ]
    return _parse(repacked(parts), "xlsx"), warnings


def _area(references: str) -> int:
    """The number of cells in the rectangle from A1 that holds all of these, such as "B7 C2:D4"."""
    columns = set(re.findall("[A-Z]{1,7}", references))
    width = max(
        (sum((ord(c) - 64) * 26**at for at, c in enumerate(own[::-1])) for own in columns),
        default=0,
    )
    return width * max(map(int, re.findall(r"\d{1,9}", references)), default=0)


def read_rtf(content: bytes) -> Document:
    if len(_RTF_PICTURE.sub(b"", content)) > LARGEST_MARKUP:
        raise too_large(LARGEST_MARKUP)
    if sum(map(content.count, (b"{", rb"\par", rb"\cell"))) > MOST_ELEMENTS:
        raise _too_many()
    if re.search(rb"\\(?:v|deleted|super)(?![a-z])", content):
        content = b"".join(_shown_rtf(content))
    objects = len(re.findall(rb"\\objdata|\\fldinst[^}]{0,200}?\bEQ ", content))
    warnings = left_out(objects, "an embedded object or equation", "embedded objects or equations")
    # anydoc knows a heading by its outline level, which LibreOffice may leave out.
    levels = {
        style: b"\\outlinelevel%d" % (int(n) - 1) for style, n in _RTF_HEADING.findall(content)
    }
    content = re.sub(rb"\\s(\d+)", lambda style: style[0] + levels.get(style[1], b""), content)
    metadata = stated_metadata(None, _rtf_property(content, b"keywords"))
    title = stated_title(_rtf_property(content, b"title"))
    return _outline(_parse(content, "rtf")).document(title, metadata, warnings)


def _rtf_property(content: bytes, name: bytes) -> str | None:
    """Read as a document of its own, in the file's code page."""
    if not (found := re.search(rb"\{\\%b ([^{}]{1,2000})\}" % name, content)):
        return None
    page = re.search(rb"\\ansicpg\d+", content[:200])
    own = rb"{\rtf1\ansi%b %b}" % (page[0] if page else b"", found[1])
    return _outline(_parse(own, "rtf")).document(None).text


def _shown_rtf(content: bytes) -> Iterator[bytes]:
    """The tokens, but for hidden and deleted characters. A group inherits its parent's formats."""
    groups, at = [frozenset[bytes]()], 0
    while token := _RTF_TOKEN.match(content, at):
        text, word, number, at = token[0], token[1], token[2], token.end()
        if text == b"{":
            groups.append(groups[-1])
        elif text == b"}":
            del groups[max(len(groups) - 1, 1) :]
        elif word == b"bin":  # a picture's bytes
            text, at = b"\n", at + max(int(number or 0), 0)
        elif word in (b"v", b"deleted", b"super"):
            groups[-1] = groups[-1] - {word} if number == b"0" else groups[-1] | {word}
        elif word in (b"plain", b"nosupersub", b"sub"):
            groups[-1] = frozenset() if word == b"plain" else groups[-1] - {b"super"}
        elif groups[-1] and text != rb"\*" and (not word or _RTF_CHARACTER.fullmatch(word)):
            if groups[-1] != {b"super"}:
                text = b"\n"  # which RTF ignores, but which ends a control word
            elif text.strip()[:1].isdigit():
                text = _RTF_RAISED % text
        yield text


def _check_elements(parts: Iterable[bytes]) -> None:
    if sum(part.count(b"<") - part.count(b"</") for part in parts) > MOST_ELEMENTS:
        raise _too_many()


def _too_many() -> TooMuch:
    return TooMuch(f"has over {MOST_ELEMENTS:,} elements, the most that are read. Split it.")


def _parse(content: bytes, format: anydoc.Format) -> anydoc.Document:
    try:
        return anydoc.to_document(content, format)
    except anydoc.ResourceLimitError as error:
        raise TooMuch(f"is too large or too deeply nested to be read ({error.limit}).") from error


def _outline(document: anydoc.Document) -> Outline:
    outline = Outline()
    _add_blocks(outline, document.blocks)
    outline.close_sections()
    for note in document.notes:
        _add_blocks(outline, note.blocks)
    return outline


def _add_blocks(outline: Outline, blocks: list[anydoc.Block]) -> None:
    for block in blocks:
        text = block.text or _text(block.content or [])
        if text == _NEW_SLIDE:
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


def _text(inlines: list[anydoc.Inline]) -> str:
    return "".join(
        "\n" if inline.kind == "line_break" else inline.text or _text(inline.content or [])
        for inline in inlines
    )
