"""The lines of a PDF, with their places on the page, as PDFium finds them."""

import re
import threading
import unicodedata
import zlib
from collections.abc import Iterator
from contextlib import closing, suppress

import pypdfium2 as pdfium
import pypdfium2.raw as pdfium_c

from wordkin.text.files.pages.layout import Line, first_heading, paragraphs, without_margins
from wordkin.text.files.pages.page import LARGEST_MARKUP, Page, Unreadable, one_line, too_large
from wordkin.text.files.wrapping import LineJoiner

MOST_PAGES = 10_000
_PDFIUM = threading.Lock()  # it is not safe in two threads, even on different files
_LOCKED = (pdfium_c.FPDF_ERR_PASSWORD, pdfium_c.FPDF_ERR_SECURITY)
_SCAN_STAMP = 80  # a scanned page may still have this many characters: a number, a watermark
# PDFium writes a hyphen at a line's end as U+FFFE, with no line break after it.
_LINE = re.compile(r"[^\s\ufffe][^\r\n\ufffe]*\ufffe?")
# TeX's bitmap fonts give their ligatures by position, and its oldest fonts set accents apart.
_TEX_GLYPHS = str.maketrans(
    {"\x1b": "ff", "\x1c": "fi", "\x1d": "fl", "\x1e": "ffi", "\x1f": "ffl", "\ufffe": "-"}
    | {"\x15": "–", "\x16": "—", "\x10": "“", "\x11": "”"}
)
_ACCENTS = dict(zip("´`¨ˆ˜ˇ¸˚", "\u0301\u0300\u0308\u0302\u0303\u030c\u0327\u030a", strict=True))
_LOOSE_ACCENT = re.compile(r"([´¨ˆ˜ˇ¸˚]|(?<=\w)`(?=[aeiou]))(?![st]\b)([A-Za-zı])")


def read_pdf(content: bytes, language: str) -> Page:
    _check_streams(content)
    with _PDFIUM, closing(_open(content)) as pdf:
        if len(pdf) > MOST_PAGES:
            raise Unreadable(f"has over {MOST_PAGES:,} pages, the most that are read. Split it.")
        stated = one_line(pdf.get_metadata_value("Title"))
        pages, scans = _read_pages(pdf)
    if not any(pages) or scans == len(pages):
        raise Unreadable("has no text to read: it is scanned, or blank. Run OCR on it first.")
    pages = without_margins(pages)
    found = list(paragraphs(pages))
    joiner = LineJoiner(found, language)
    caveat = (
        f"has {scans:,} of {len(pages):,} pages scanned, with no text to read." if scans else None
    )
    return Page(
        one_line(first_heading(pages)) or stated, "\n\n".join(map(joiner.join, found)), caveat
    )


def _check_streams(content: bytes) -> None:
    """PDFium has no limit of its own on what a page's content expands to."""
    for start in re.finditer(rb"(?<!end)stream\r?\n", content):
        head = content[max(start.start() - 500, 0) : start.start()].rpartition(b" obj")[2]
        if not re.search(rb"/Subtype\s*/Image|/EmbeddedFile", head):
            stream = content[start.end() : content.find(b"endstream", start.end())]
            with suppress(zlib.error):
                if len(zlib.decompressobj().decompress(stream, LARGEST_MARKUP)) == LARGEST_MARKUP:
                    raise too_large(LARGEST_MARKUP)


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
    # One stand-in for each UTF-16 unit, in which PDFium counts.
    written = text.get_text_range()
    units = re.sub("[\U00010000-\U0010ffff]", "..", written)
    for line, place in zip(_LINE.finditer(written), _LINE.finditer(units), strict=True):
        first, middle, last = (
            pdfium_c.FPDFText_GetCharIndexFromTextIndex(text, index)
            for index in _ends_and_middle(place)
        )
        if min(first, middle, last) >= 0:
            _, bottom, _, top = text.get_charbox(middle, loose=True)
            left, right = text.get_charbox(first)[0], text.get_charbox(last)[2]
            yield Line(_spelled(line[0]), left, right, bottom, top - bottom)


def _ends_and_middle(line: re.Match[str]) -> tuple[int, int, int]:
    """A character in the middle has the line's own size, where a note's mark at an end has not."""
    text = line[0].rstrip(" ")
    middle = len(text[: len(text) // 2 + 1].rstrip(" ")) - 1
    return line.start(), line.start() + middle, line.start() + len(text) - 1


def _spelled(line: str) -> str:
    line = _LOOSE_ACCENT.sub(
        lambda found: found[2].replace("ı", "i") + _ACCENTS[found[1]], line.translate(_TEX_GLYPHS)
    )
    line = re.sub("[\ufb00-\ufb06]", lambda found: unicodedata.normalize("NFKC", found[0]), line)
    return unicodedata.normalize("NFC", " ".join(re.sub(r"[\x00-\x1f]", " ", line).split()))
