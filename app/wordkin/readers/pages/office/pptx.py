"""PowerPoint slides, each under its title."""

import re

from lxml import etree

from wordkin.readers.document import Document
from wordkin.readers.pages.limits import (
    left_out,
)
from wordkin.readers.pages.office.parsing import (
    NEW_SLIDE,
    check_elements,
    inline_text,
    outline_of,
    parse,
)
from wordkin.readers.pages.package import (
    Element,
    Package,
    attribute,
    parse_xml,
    repacked,
    xml_parts,
)
from wordkin.readers.pages.superscripts import RAISED

_BLANK_TITLE = (
    '<sp xmlns="http://schemas.openxmlformats.org/presentationml/2006/main">'
    '<nvSpPr><nvPr><ph type="title"/></nvPr></nvSpPr><txBody>'
    f'<p xmlns="http://schemas.openxmlformats.org/drawingml/2006/main"><r><t>{NEW_SLIDE}</t></r></p>'
    "</txBody></sp>"
)


def read_pptx(content: bytes) -> Document:
    package = Package(content, ".pptx")
    parts = xml_parts(package, unwanted="^ppt/theme/")
    check_elements(parts.values())
    hidden = 0
    for name in [name for name in parts if re.fullmatch(r"ppt/slides/[^/]+", name)]:
        slide = parse_xml(parts[name])
        if slide.get("show") in ("0", "false"):
            hidden += 1
            parts.pop(name.replace("slides/", "slides/_rels/") + ".rels", None)  # and its notes
        _clean_slide(slide)
        parts[name] = etree.tostring(slide)
    slides = parse(repacked(parts), "pptx")
    # anydoc passes over a slide that it cannot read, without a word.
    listed = len(re.findall(rb"<[\w:]*sldId ", parts.get("ppt/presentation.xml", b"")))
    read = sum(inline_text(block.content or []) == NEW_SLIDE for block in slides.blocks)
    comments = sum(len(re.findall(rb"<\w+:cm ", part)) for part in parts.values())
    warnings = [
        *left_out(hidden, "a hidden slide", "hidden slides"),
        *left_out(max(listed - read, 0), "a damaged slide", "damaged slides"),
        *left_out(comments, "a comment", "comments"),
    ]
    return outline_of(slides).document(*package.properties(), warnings)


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
