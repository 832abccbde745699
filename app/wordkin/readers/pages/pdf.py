"""The lines of a PDF, with their places on the page, as PDFium finds them."""

import re
import threading
import unicodedata
import zlib
from collections.abc import Iterator
from contextlib import closing, suppress

import pypdfium2 as pdfium
import pypdfium2.raw as pdfium_c

from wordkin.readers.document import Document, one_line, plain_document
from wordkin.readers.pages.layout import Line, first_heading, paragraphs, without_margins
from wordkin.readers.pages.page import (
    LARGEST_MARKUP,
    Unreadable,
    stated_title,
    too_large,
)
from wordkin.readers.wrapping import LineJoiner

MOST_PAGES = 10_000
_MOST_EXPANDED = 2**30  # bytes that draw the pages, without pictures
_STREAM = re.compile(rb"stream\r?\n(.*?)(?:endstream|\Z)", re.S)
_PDFIUM = threading.Lock()  # it is not safe in two threads, even on different files
_LOCKED = (pdfium_c.FPDF_ERR_PASSWORD, pdfium_c.FPDF_ERR_SECURITY)
_SCAN_STAMP = 80  # a scanned page may still have this many characters: a number, a watermark
# PDFium gives a hyphen at a line's end as U+0002, with no line break after it.
_LINE = re.compile(r"[^ \0\r\n\x02][^\r\n\x02]*\x02?")
_NOTE_MARK = re.compile(r"([^\W\d]|[.,;:!?)”’\"])(?:\r\n| )?(\d{1,3})\b")
_LIGATURES = ["ff", "fi", "fl", "ffi", "ffl"]
_GLYPHS = {
    **dict.fromkeys(range(32), " "),
    **{0: "", 2: "-", 0x10: "“", 0x11: "”", 0x15: "–", 0x16: "—"},
    **dict(enumerate(_LIGATURES, 0x1B)),  # TeX's bitmap fonts give their glyphs by position
    **dict(enumerate(_LIGATURES, 0xFB00)),
}
# TeX's oldest fonts set an accent before its letter.
_ACCENTS = dict(zip("´`¨ˆ˜ˇ¸˚", "\u0301\u0300\u0308\u0302\u0303\u030c\u0327\u030a", strict=True))
_LOOSE_ACCENT = re.compile(r"([´¨ˆ˜ˇ¸˚]|(?<=\w)`(?=[aeiou]))(?![st]\b)([A-Za-zı])")


def read_pdf(content: bytes, language: str) -> Document:
    _check_streams(content)
    with _PDFIUM, closing(_open(content)) as pdf:
        if len(pdf) > MOST_PAGES:
            raise Unreadable(f"has over {MOST_PAGES:,} pages, the most that are read. Split it.")
        stated = stated_title(pdf.get_metadata_value("Title"))
        pages, scans = _read_pages(pdf)
    if not any(pages) or scans == len(pages):
        raise Unreadable("has no text to read: it is scanned, or blank. Run OCR on it first.")
    pages = without_margins(pages)
    found = list(paragraphs(pages))
    joiner = LineJoiner(found, language)
    caveat = (
        f"has {scans:,} of {len(pages):,} pages scanned, with no text to read." if scans else None
    )
    return plain_document(
        "\n\n".join(map(joiner.join, found)), stated or one_line(first_heading(pages))
    )._replace(warnings=(caveat,) if caveat else ())


def _check_streams(content: bytes) -> None:
    """PDFium has no limit of its own on what a page's content expands to."""
    expanded = 0
    for stream in _STREAM.finditer(content):
        head = content[max(stream.start() - 500, 0) : stream.start()].rpartition(b" obj")[2]
        if not re.search(rb"/Subtype\s*/Image|/EmbeddedFile", head):
            with suppress(zlib.error):
                size = len(zlib.decompressobj().decompress(stream[1], LARGEST_MARKUP))
                if size == LARGEST_MARKUP:
                    raise too_large(LARGEST_MARKUP)
                if (expanded := expanded + size) > _MOST_EXPANDED:
                    raise too_large(_MOST_EXPANDED)


def _open(content: bytes) -> pdfium.PdfDocument:
    try:
        return pdfium.PdfDocument(content)
    except pdfium.PdfiumError as error:
        if error.err_code in _LOCKED:
            raise Unreadable("is locked with a password. Save a copy without one.") from error
        raise


def _read_pages(pdf: pdfium.PdfDocument) -> tuple[list[list[Line]], int]:
    """Each page's lines, and how many of the pages are scans."""
    pages, scans, characters = [], 0, 0
    for page in pdf:
        with closing(page), closing(page.get_textpage()) as text:
            if (characters := characters + text.count_chars()) > LARGEST_MARKUP:
                raise too_large(LARGEST_MARKUP)
            pages.append(list(_lines(text)))
            scans += text.count_chars() <= _SCAN_STAMP and _is_one_picture(page)
    return pages, scans


def _is_one_picture(page: pdfium.PdfPage) -> bool:
    bounds = [image.get_bounds() for image in page.get_objects([pdfium_c.FPDF_PAGEOBJ_IMAGE])]
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in bounds)
    return bool(covered > page.get_width() * page.get_height() / 2)


def _lines(text: pdfium.PdfTextPage) -> Iterator[Line]:
    # One by one, since the call for a whole range leaves out TeX's ligatures.
    codes = (pdfium_c.FPDFText_GetUnicode(text.raw, index) for index in range(text.count_chars()))
    written = "".join(chr(code) if code < 0x110000 else " " for code in codes)
    written = _NOTE_MARK.sub(lambda mark: _unless_raised(mark, text), written)
    for line in _LINE.finditer(written):
        own = line[0].rstrip(" \0")
        middle = len(own[: len(own) // 2 + 1].rstrip(" \0")) - 1
        _, bottom, _, top = text.get_charbox(line.start() + middle, loose=True)
        left, right = (text.get_charbox(line.start() + at) for at in (0, len(own) - 1))
        if spelled := _spelled(own):
            yield Line(spelled, left[0], right[2], bottom, top - bottom)


def _unless_raised(mark: re.Match[str], text: pdfium.PdfTextPage) -> str:
    """Blanks for a note's number, which would stick to the word before it."""
    before, own = (text.get_charbox(mark.start(group), loose=True) for group in (1, 2))
    size = before[3] - before[1]
    is_raised = before[1] + 0.2 * size < own[1] < before[3] and own[3] - own[1] < 0.9 * size
    return mark[1] + "\0" * (len(mark[0]) - 1) if is_raised else mark[0]


def _spelled(line: str) -> str:
    line = line.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # pairs come apart
    line = _LOOSE_ACCENT.sub(
        lambda found: found[2].replace("ı", "i") + _ACCENTS[found[1]], line.translate(_GLYPHS)
    )
    return unicodedata.normalize("NFC", " ".join(line.split()))
