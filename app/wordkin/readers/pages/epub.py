"""An EPUB's chapters in reading order, each read as the HTML that it is.

EbookLib is under the AGPL, and anydoc reads a book's navigation and hidden elements as text.
"""

from wordkin.readers.document import Document
from wordkin.readers.pages.html import read_html_part
from wordkin.readers.pages.limits import Unreadable, left_out
from wordkin.readers.pages.outline import Outline
from wordkin.readers.pages.package import Package, attribute, resolve


def read_epub(content: bytes) -> Document:
    """An anchor is the chapter's file, and the id within it: `text/ch1.xhtml#tides`."""
    package, outline, unread = Package(content, ".epub"), Outline(), 0
    listing = attribute(package.xml("META-INF/container.xml").find(".//{*}rootfile"), "full-path")
    book = package.xml(listing or "content.opf")
    items = {item.get("id"): item for item in book.iter("{*}item")}
    encrypted = _encrypted_parts(package)
    for id in dict.fromkeys(entry.get("idref") for entry in book.iter("{*}itemref")):
        href = attribute(items.get(id), "href") or ""
        chapter = resolve(listing or "", href)
        if chapter in encrypted:
            raise Unreadable("is locked with DRM. Use a copy without it.")
        if chapter in package and "html" in items[id].get("media-type", "html"):
            outline.extend(read_html_part(package.read(chapter)), href)
        else:
            unread += 1
    warnings = left_out(
        unread, "a chapter that is missing or no HTML", "chapters that are missing or no HTML"
    )
    return outline.document(*package.properties(listing or ""), warnings)


def _encrypted_parts(package: Package) -> set[str]:
    if "META-INF/encryption.xml" not in package:
        return set()
    references = package.xml("META-INF/encryption.xml").iter("{*}CipherReference")
    return {resolve("", reference.get("URI", "")) for reference in references}
