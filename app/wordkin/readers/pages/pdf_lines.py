"""The lines of a PDF's page, with their places, as PDFium finds them."""

import ctypes
import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Iterator
from itertools import chain, pairwise

import pypdfium2 as pdfium
import pypdfium2.raw as pdfium_c

from wordkin.readers.pages.layout import Line, joined
from wordkin.readers.pages.superscripts import superscript

_WIDE_GAP = 0.9  # times a line's height: more than a space, even in justified text
_TYPEWRITER = re.compile(rb"(?i)mono(?!type)|courier|consol|menlo|monl|cmtt|sftt|txtt")
_WORD = re.compile(r"[^ \0]+")
_TYPED_FIELDS = (
    pdfium_c.FPDF_FORMFIELD_TEXTFIELD,
    pdfium_c.FPDF_FORMFIELD_COMBOBOX,
    pdfium_c.FPDF_FORMFIELD_LISTBOX,
)
_PASSWORD_FLAG = 1 << 13
# PDFium gives a hyphen at a line's end as U+0002, with no line break after it.
_LINE = re.compile(r"[^ \0\r\n\x02][^\r\n\x02]*\x02?")
_MAYBE_RAISED = re.compile(r"[\w.,;:!?)”’\"](?:\r\n| )?([0-9]{1,3})\b")
_EXPONENT = 0xFDE0  # ten noncharacters, for ^0 to ^9
_LIGATURES = ["ff", "fi", "fl", "ffi", "ffl"]
_GLYPHS = {
    **dict.fromkeys(range(32), " "),
    **{0: "", 2: "-", 0x10: "“", 0x11: "”", 0x15: "–", 0x16: "—"},
    **dict(enumerate(_LIGATURES, 0x1B)),  # TeX's bitmap fonts give their glyphs by position
    **dict(enumerate(_LIGATURES, 0xFB00)),
    **{_EXPONENT + digit: f"^{digit}" for digit in range(10)},
}
# TeX's oldest fonts set an accent before its letter.
_ACCENTS = dict(zip("´`¨ˆ˜ˇ¸˚", "\u0301\u0300\u0308\u0302\u0303\u030c\u0327\u030a", strict=True))
_LOOSE_ACCENT = re.compile(r"([´¨ˆ˜ˇ¸˚]|(?<=\w)`(?=[aeiou]))(?![st]\b)([A-Za-zı])")


def printed_lines(text: pdfium.PdfTextPage) -> Iterator[Line]:
    # One by one, since the call for a whole range leaves out TeX's ligatures.
    codes = (pdfium_c.FPDFText_GetUnicode(text.raw, index) for index in range(text.count_chars()))
    written = "".join(chr(code) if code < 0x110000 else " " for code in codes)
    written = _MAYBE_RAISED.sub(lambda mark: _unless_raised(mark, text), written)
    for line in _LINE.finditer(written):
        words = [word.span() for word in _WORD.finditer(written, *line.span())]
        boxes = [(_box(text, start), _box(text, end - 1)) for start, end in words]
        gaps = (
            at
            for at, ((_, before), (after, _)) in enumerate(pairwise(boxes), 1)
            if after.left - before.right > _WIDE_GAP * (before.top - before.bottom)
        )
        is_code = all(_is_typewritten(text, start) for start, _ in words)
        cells = []
        for first, end in pairwise([0, *gaps, len(words)]):
            own = sorted(chain(*boxes[first:end]), key=lambda box: box.top - box.bottom)
            middle = own[(len(own) - 1) // 2]  # capitals and raised letters differ
            if spelled := _spelled(written[words[first][0] : words[end - 1][1]]):
                left, right = boxes[first][0].left, boxes[end - 1][1].right
                size = middle.top - middle.bottom
                cells.append(Line(spelled, left, right, middle.bottom, size, is_code))
        if cells:
            yield joined(cells)


def _box(text: pdfium.PdfTextPage, index: int) -> pdfium_c.FS_RECTF:
    pdfium_c.FPDFText_GetLooseCharBox(text.raw, index, box := pdfium_c.FS_RECTF())
    return box


def _is_typewritten(text: pdfium.PdfTextPage, index: int) -> bool:
    font = ctypes.create_string_buffer(128)
    pdfium_c.FPDFText_GetFontInfo(text.raw, index, font, len(font), None)
    return bool(_TYPEWRITER.search(font.value))


def with_typed_lines(lines: list[Line], page: pdfium.PdfPage, size: float) -> list[Line]:
    """Add what was typed into a form or on the page, each after the line beside or above it."""
    from_top = sorted((-line.bottom, at) for at, line in enumerate(lines))
    placed = [((at, 0.0, 0.0), line) for at, line in enumerate(lines)]
    for index in range(pdfium_c.FPDFPage_GetAnnotCount(page)):
        annotation, box = pdfium_c.FPDFPage_GetAnnot(page, index), pdfium_c.FS_RECTF()
        typed = " ".join(_typed_text(annotation, page.formenv).split())
        pdfium_c.FPDFAnnot_GetRect(annotation, box)
        pdfium_c.FPDFPage_CloseAnnot(annotation)
        if typed:
            bottom = max(box.bottom, box.top - 2 * size)
            above = bisect_right(from_top, (size / 2 - bottom, 0))
            at = from_top[above - 1][1] if above else -1
            placed.append(
                ((at, 1e6 - box.top, box.left), Line(typed, box.left, box.right, bottom, size))
            )
    return [line for _, line in sorted(placed)]


def _typed_text(annotation: pdfium_c.FPDF_ANNOTATION, form: pdfium.PdfFormEnv | None) -> str:
    unseen = pdfium_c.FPDF_ANNOT_FLAG_HIDDEN | pdfium_c.FPDF_ANNOT_FLAG_NOVIEW
    if pdfium_c.FPDFAnnot_GetFlags(annotation) & unseen:
        return ""
    if pdfium_c.FPDFAnnot_GetSubtype(annotation) == pdfium_c.FPDF_ANNOT_FREETEXT:
        return _string(pdfium_c.FPDFAnnot_GetStringValue, annotation, b"Contents")
    if (
        form is None
        or pdfium_c.FPDFAnnot_GetFormFieldType(form, annotation) not in _TYPED_FIELDS
        or pdfium_c.FPDFAnnot_GetFormFieldFlags(form, annotation) & _PASSWORD_FLAG
    ):
        return ""
    return _string(pdfium_c.FPDFAnnot_GetFormFieldValue, form, annotation)


def _string(get: Callable[..., int], *arguments: object) -> str:
    """PDFium gives a string's length first, and then its UTF-16 with a NUL."""
    buffer = ctypes.create_string_buffer(get(*arguments, None, 0))
    get(*arguments, ctypes.cast(buffer, ctypes.POINTER(pdfium_c.FPDF_WCHAR)), len(buffer))
    return buffer.raw[:-2].decode("utf-16-le", "replace")


def _unless_raised(mark: re.Match[str], text: pdfium.PdfTextPage) -> str:
    """As `superscript` writes a raised number, but in as many characters as it had."""
    base = _box(text, mark.start())
    size, start = base.top - base.bottom, mark.end()
    while start > mark.start(1):
        own = _box(text, start - 1)
        if (
            not base.bottom + 0.2 * size < own.bottom < base.top
            or own.top - own.bottom > 0.9 * size
        ):
            break
        start -= 1
    if not (number := mark.string[start : mark.end()]):
        return mark[0]
    before = mark.string[mark.start() : start].rstrip()
    is_note = not superscript(mark.string[max(mark.start() - 2, 0) : mark.start()] + before, number)
    exponent = "" if is_note else chr(_EXPONENT + int(number[0])) + number[1:]
    return (before + exponent).ljust(len(mark[0]), "\0")


def _spelled(line: str) -> str:
    line = line.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # pairs come apart
    line = _LOOSE_ACCENT.sub(
        lambda found: found[2].replace("ı", "i") + _ACCENTS[found[1]], line.translate(_GLYPHS)
    )
    return unicodedata.normalize("NFC", " ".join(line.split()))
