"""Word's .docx files, with their tables and notes, and without headers, footers and comments."""

import io
import zipfile

import mammoth
from lxml import etree

from wordkin.text.files.pages.html import read_html
from wordkin.text.files.pages.page import LARGEST_MARKUP, Page, Unreadable, one_line, too_large

_OLE_CONTAINER = b"\xd0\xcf\x11\xe0"
_PROPERTIES = "docProps/core.xml"
_STYLES = "p[style-name='Title'] => h1:fresh\np.Title => h1:fresh\nbr[type='page'] => br"


def read_word(content: bytes) -> Page:
    if content.startswith(_OLE_CONTAINER):
        raise Unreadable(
            "is locked with a password, or is in Word's old .doc format. "
            "Save it as .docx, without a password."
        )
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts = [part for part in archive.infolist() if "/media/" not in part.filename]
        # zipfile reads no more of a part than its stated size.
        if sum(p.file_size for p in parts if "/embeddings/" not in p.filename) > LARGEST_MARKUP:
            raise too_large(LARGEST_MARKUP)
        title = _stated_title(archive)
    converted = mammoth.convert_to_html(
        io.BytesIO(content),
        style_map=_STYLES,
        include_embedded_style_map=False,
        convert_image=lambda image: [],
    )
    page = read_html(converted.value)
    # The stated title is often a template's, so the heading that readers see comes first.
    return Page(page.title if page.text.startswith(page.title or "\0") else title, page.text)


def _stated_title(archive: zipfile.ZipFile) -> str | None:
    if _PROPERTIES not in archive.namelist():
        return None
    properties = etree.fromstring(archive.read(_PROPERTIES), etree.XMLParser(recover=True))
    return None if properties is None else one_line(properties.findtext("{*}title"))
