"""Word's .docx files, with their tables and notes, and without headers, footers and comments."""

import io
import re
import zipfile

import mammoth
from lxml import etree

from wordkin.readers.document import Document
from wordkin.readers.pages.html import read_html
from wordkin.readers.pages.page import LARGEST_MARKUP, Unreadable, stated_title, too_large

_OLE_CONTAINER = b"\xd0\xcf\x11\xe0"
_ATTACHED = re.compile(r"/(?:media|embeddings|fonts)/.*(?<!\.xml)$")  # never unpacked
_PROPERTIES = "docProps/core.xml"
_STYLES = "p[style-name='Title'] => h1:fresh\np.Title => h1:fresh\nbr[type='page'] => br"


def read_word(content: bytes) -> Document:
    if content.startswith(_OLE_CONTAINER):
        raise Unreadable(
            "is locked with a password, or is in Word's old .doc format. "
            "Save it as .docx, without a password."
        )
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts = [part for part in archive.infolist() if not _ATTACHED.search(part.filename)]
        # zipfile reads no more of a part than its stated size.
        if sum(part.file_size for part in parts) > LARGEST_MARKUP:
            raise too_large(LARGEST_MARKUP)
        title = _title_property(archive)
    converted = mammoth.convert_to_html(
        io.BytesIO(content),
        style_map=_STYLES,
        include_embedded_style_map=False,
        convert_image=lambda image: [],
    )
    page = read_html(converted.value)
    return page._replace(title=title or page.title)


def _title_property(archive: zipfile.ZipFile) -> str | None:
    if _PROPERTIES not in archive.namelist():
        return None
    properties = etree.fromstring(archive.read(_PROPERTIES), etree.XMLParser(recover=True))
    return None if properties is None else stated_title(properties.findtext("{*}title"))
