"""OpenDocument text, without its hidden text, comments and table of contents."""

import re

from lxml import etree

from wordkin.readers.document import Document
from wordkin.readers.pages.limits import (
    Unreadable,
    left_out,
)
from wordkin.readers.pages.office.parsing import (
    check_elements,
    outline_of,
    parse,
)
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


def read_odt(content: bytes) -> Document:
    package = Package(content, ".odt")
    parts = xml_parts(package, unwanted="^settings")
    if b"encryption-data" in parts.get("META-INF/manifest.xml", b""):
        raise Unreadable("is locked with a password. Save a copy without one.")
    check_elements(parts.values())
    roots = [parse_xml(parts[name]) for name in ("styles.xml", "content.xml") if name in parts]
    comments = sum(1 for root in roots for _ in root.iter("{*}annotation"))
    if "content.xml" in parts:
        _clean_odt(roots[-1], _text_properties(roots))
        parts["content.xml"] = etree.tostring(roots[-1])
    objects = sum(
        name.endswith("/content.xml") and b"MathML" not in parts[name][:500] for name in parts
    )
    warnings = left_out(objects, "a chart or embedded object", "charts or embedded objects")
    warnings += left_out(comments, "a comment", "comments")
    return outline_of(parse(repacked(parts), "odt")).document(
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
