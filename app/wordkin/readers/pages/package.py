"""The zip files that Word, PowerPoint, Excel, OpenDocument and EPUB documents are."""

import io
import posixpath
import re
import zipfile
from typing import Any, TypeAlias
from urllib.parse import unquote

from lxml import etree

from wordkin.readers.pages.limits import (
    LARGEST_MARKUP,
    Unreadable,
    stated_metadata,
    stated_title,
    too_large,
)

Element: TypeAlias = etree._Element

OLE_CONTAINER = b"\xd0\xcf\x11\xe0"  # of the old Office formats, and of locked new ones
XML_OPTIONS = {"resolve_entities": False, "remove_comments": True, "remove_pis": True}


class Package:
    """Parts count towards the size limit as they are opened, so pictures never do."""

    def __init__(self, content: bytes, suffix: str, within: "Package | None" = None) -> None:
        if content.startswith(OLE_CONTAINER):
            raise Unreadable(
                "is locked with a password, or is in an old Office format. "
                f"Save it as {suffix}, without a password."
            )
        self._zip = zipfile.ZipFile(io.BytesIO(content))
        self._parts = {part.filename.lower(): part for part in self._zip.infolist()}
        self._outermost: Package = within._outermost if within else self
        self._expanded = 0
        self.is_nested = within is not None
        self.names = [part.filename for part in self._parts.values()]

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._parts

    def read(self, name: str) -> bytes:
        if name not in self:
            raise ValueError(f"it lacks {name}")
        part = self._parts[name.lower()]
        self._outermost._expanded += part.file_size
        if self._outermost._expanded > LARGEST_MARKUP:
            raise too_large(LARGEST_MARKUP)
        with self._zip.open(part) as file:
            return file.read(part.file_size)  # with no size, zipfile would inflate all there is

    def xml(self, name: str) -> Element:
        return parse_xml(self.read(name))

    def relationships(self, part: str) -> dict[str, tuple[str, str]]:
        """By id, the type's last word and the name of the part that it leads to."""
        folder, name = posixpath.split(part)
        if (listing := posixpath.join(folder, "_rels", f"{name}.rels")) not in self:
            return {}
        return {
            link.get("Id"): (link.get("Type", "").rpartition("/")[2], resolve(part, target))
            for link in self.xml(listing)
            if (target := link.get("Target")) and link.get("TargetMode") != "External"
        }

    def properties(self, part: str = "docProps/core.xml") -> tuple[str | None, dict[str, Any]]:
        """The title and the keywords. The author and remarks are often a template's."""
        root = parse_xml(self.read(part), recover=True) if part in self else None
        if root is None:
            return None, {}
        keywords = ",".join(own.text or "" for own in root.iter("{*}keywords", "{*}keyword"))
        metadata = stated_metadata(None, keywords)
        return stated_title(root.findtext(".//{*}title")), metadata


def parse_xml(content: bytes, recover: bool = False) -> Element:
    return etree.fromstring(content, etree.XMLParser(recover=recover, **XML_OPTIONS))


def resolve(part: str, target: str) -> str:
    """The name of the part that a link in `part` leads to."""
    return posixpath.normpath(posixpath.join("/", posixpath.dirname(part), unquote(target)))[1:]


def local_name(element: Element) -> str:
    """Namespaces differ between the strict and the usual form of a format."""
    tag = element.tag
    return tag.rpartition("}")[2] if isinstance(tag, str) else ""


def attribute(element: Element | None, name: str) -> str | None:
    """By its local name."""
    items = () if element is None else element.items()
    return next((value for key, value in items if key.rpartition("}")[2] == name), None)


def repacked(parts: dict[str, bytes]) -> bytes:
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def xml_parts(package: Package, unwanted: str) -> dict[str, bytes]:
    """For a library, which then never sees a part that escaped the size limit."""
    names = (name for name in package.names if re.search(r"(?i)\.(?:xml|rels)$|^mimetype$", name))
    return {name: package.read(name) for name in names if not re.search(unwanted, name)}
