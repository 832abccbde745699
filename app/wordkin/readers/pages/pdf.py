"""A PDF as paragraphs, headings, listings and table rows, each with its page as its anchor.

PDFium finds the characters, and the layout is ours: pdftext, pdf-oxide, pdf-inspector and kreuzberg
leave running heads and broken words in the paragraphs, and PyMuPDF is under the AGPL.
"""

import re
import threading
import zlib
from collections import defaultdict
from contextlib import closing, suppress
from itertools import groupby

import pypdfium2 as pdfium
import pypdfium2.raw as pdfium_c

from wordkin.readers.document import Document
from wordkin.readers.pages import layout
from wordkin.readers.pages.layout import Line, Page, Paragraph
from wordkin.readers.pages.limits import (
    LARGEST_MARKUP,
    Unreadable,
    left_out,
    stated_metadata,
    stated_title,
    too_large,
)
from wordkin.readers.pages.outline import Outline
from wordkin.readers.pages.pdf_lines import printed_lines, with_typed_lines
from wordkin.readers.pages.running_heads import without_running_heads
from wordkin.readers.wrapping import LineJoiner

MOST_PAGES = 10_000
_MOST_EXPANDED = 2**30  # bytes that draw the pages, without pictures
_STREAM = re.compile(rb"stream\r?\n(.*?)(?:endstream|\Z)", re.S)
_PDFIUM = threading.Lock()  # it is not safe in two threads, even on different files
_LOCKED = (pdfium_c.FPDF_ERR_PASSWORD, pdfium_c.FPDF_ERR_SECURITY)
_STAMP = 80  # characters that a scanned page may have, as a watermark, beside those in its margins
_LONGEST_HEADING = 150


def read_pdf(content: bytes, language: str) -> Document:
    _check_streams(content)
    with _PDFIUM, closing(_open(content)) as pdf:
        if len(pdf) > MOST_PAGES:
            raise Unreadable(f"has over {MOST_PAGES:,} pages, the most that are read. Split it.")
        title = stated_title(pdf.get_metadata_value("Title"))
        metadata = stated_metadata(None, pdf.get_metadata_value("Keywords"))
        warnings = left_out(pdf.count_attachments(), "an attached file", "attached files")
        if pdf.get_formtype() == pdfium_c.FORMTYPE_XFA_FULL:
            raise Unreadable("is an XFA form, which only Adobe's programs show. Print it to PDF.")
        if pdf.get_formtype() == pdfium_c.FORMTYPE_ACRO_FORM:
            pdf.init_forms()
        pages, scans = _read_pages(pdf)
        bookmarks = _bookmarks(pdf)
    if len(scans) == len(pages) or not any(page.lines for page in pages):
        raise Unreadable("has no text to read: it is scanned, or blank. Run OCR on it first.")
    if scans:
        warnings.append(
            f"has {len(scans):,} of {len(pages):,} pages scanned, with no text to read: "
            f"{_ranges(scans)}. Run OCR on it."
        )
    pages = without_running_heads(_unless_all_code(pages))
    outline = _outline(pages, bookmarks, language)
    return outline.document(title or layout.first_heading(pages), metadata, warnings)


def _outline(pages: list[Page], bookmarks: dict[int, set[str]], language: str) -> Outline:
    """A heading is short, and is larger than the text or has a bookmark. Size gives its level."""
    outline, size = Outline(), layout.usual_size(pages)
    paragraphs = list(layout.paragraphs(pages))
    joiner = LineJoiner([[line.text for line in own.lines] for own in paragraphs], language)
    for paragraph in _with_whole_headings(paragraphs, size):
        lines, anchor = paragraph.lines, f"page={paragraph.page}"
        text = joiner.join([line.text for line in lines])
        is_short = len(text) <= _LONGEST_HEADING and len(_letters(text)) > 1
        if is_short and (_is_large(lines, size) or _letters(text) in bookmarks[paragraph.page]):
            outline.heading(text, -round(lines[0].size), anchor)
        elif all(line.is_code for line in lines):
            outline.add("code", _listing(paragraph), anchor)
        elif len(lines) == 1 and len(lines[0].cells) > 2:
            outline.add("table", "\t".join(cell.text for cell in lines[0].cells), anchor)
        else:
            outline.add("prose", text, anchor)
    return outline


def _is_large(lines: list[Line], size: float) -> bool:
    return min(line.size for line in lines) > (1 + layout.OTHER_SIZE) * size


def _with_whole_headings(paragraphs: list[Paragraph], size: float) -> list[Paragraph]:
    """A heading's lines are short or centred, and so look like paragraphs of their own."""
    whole = paragraphs[:1]
    for paragraph in paragraphs[1:]:
        last, first = whole[-1].lines[-1], paragraph.lines[0]
        is_next = (
            paragraph.page == whole[-1].page and 0 < last.bottom - first.bottom < 1.5 * last.size
        )
        is_alike = abs(last.size - first.size) < 0.05 * last.size and _is_large([first], size)
        if is_next and is_alike and len(whole[-1].lines) < 3:
            whole[-1].lines.extend(paragraph.lines)
        else:
            whole.append(paragraph)
    return whole


def _listing(paragraph: Paragraph) -> str:
    margin = min(line.left for line in paragraph.lines)

    def indented(line: Line) -> str:
        spaces = round((line.left - margin) / max(line.width / len(line.text), 1))
        return " " * min(spaces, 40) + line.text

    return "\n".join(map(indented, paragraph.lines))


def _unless_all_code(pages: list[Page]) -> list[Page]:
    """A typewriter's font marks code only where the prose has another."""
    lines = [line for page in pages for line in page.lines]
    if sum(line.is_code for line in lines) < 0.8 * len(lines):
        return pages
    return [Page([own._replace(is_code=False) for own in lines], height) for lines, height in pages]


def _bookmarks(pdf: pdfium.PdfDocument) -> dict[int, set[str]]:
    titles = defaultdict[int, set[str]](set)
    for bookmark in pdf.get_toc():
        if (target := bookmark.get_dest()) and (index := target.get_index()) is not None:
            titles[index + 1].add(_letters(bookmark.get_title()))
    return titles


def _letters(heading: str) -> str:
    return "".join(filter(str.isalpha, heading.lower()))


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


def _read_pages(pdf: pdfium.PdfDocument) -> tuple[list[Page], list[int]]:
    """The pages, and the numbers of those that are scans."""
    pages, scans, characters = [], [], 0
    for number, page in enumerate(pdf, 1):
        with closing(page), closing(page.get_textpage()) as text:
            _, foot, _, top = page.get_bbox()
            printed = Page(layout.in_reading_order(list(printed_lines(text))), max(top - foot, 1))
            lines = with_typed_lines(printed.lines, page, layout.usual_size([printed]) or 10)
            if (characters := characters + sum(len(line.text) for line in lines)) > LARGEST_MARKUP:
                raise too_large(LARGEST_MARKUP)
            lines = [line._replace(bottom=line.bottom - foot) for line in lines]
            pages.append(Page(lines, printed.height))
            if _is_scan(page, pages[-1]):
                scans.append(number)
    return pages, scans


def _is_scan(page: pdfium.PdfPage, read: Page) -> bool:
    """It is mostly a picture, with no text but stamps, or has only the outlines of letters."""
    inner = (line for line in read.lines if 0.1 < line.bottom / read.height < 0.9)
    if sum(len(line.text) for line in inner) > _STAMP:
        return False
    if not read.lines and pdfium_c.FPDFPage_CountObjects(page) > _STAMP:
        return True
    bounds = [image.get_bounds() for image in page.get_objects([pdfium_c.FPDF_PAGEOBJ_IMAGE])]
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in bounds)
    return bool(covered > page.get_width() * page.get_height() / 2)


def _ranges(pages: list[int]) -> str:
    runs = [
        [page for _, page in run] for _, run in groupby(enumerate(pages), lambda x: x[1] - x[0])
    ]
    named = [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
    return ", ".join(named[:10]) + (" and others" if len(named) > 10 else "")
