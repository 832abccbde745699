"""From a file's bytes to a page. A format's library is loaded when a file needs it."""

import io
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

from wordkin.errors import InputError
from wordkin.readers.document import Document, plain_document
from wordkin.readers.formats import PAGES, format_of
from wordkin.readers.pages.limits import (
    LARGEST_FILE,
    LARGEST_MARKUP,
    LARGEST_RST,
    TooMuch,
    Unreadable,
    too_deep,
    too_large,
)
from wordkin.readers.plain import heading, without_colours
from wordkin.readers.sources import Source, decode_lines, display, open_binary
from wordkin.recipe import Reading

_BINARY = {
    "docx": "a Word",
    "doc": "a Word",
    "odt": "an OpenDocument",
    "rtf": "an RTF",
    "pptx": "a PowerPoint",
    "xlsx": "an Excel",
    "epub": "an EPUB",
    "pdf": "a PDF",
}
_DECLARED_WRONGLY = (
    "The page itself declares that encoding. Correct its charset, or if only a few bytes are "
    "damaged, add --encoding-errors replace."
)
_LARGEST = {
    "text": LARGEST_MARKUP,
    "markdown": LARGEST_MARKUP,
    "mdx": LARGEST_MARKUP,
    "rst": LARGEST_RST,
    "html": LARGEST_MARKUP,
    **dict.fromkeys(_BINARY, LARGEST_FILE),
}


class PastLimit(InputError):
    """A file is too large, or nested too deeply."""


class Fetched(NamedTuple):
    """A file's content, for a worker that may not see the file."""

    name: str
    format: str
    content: bytes


class Conversion(NamedTuple):
    page: Document | InputError
    replaced: Counter[str]


def read_document(
    name: str, content: bytes, reading: Reading | None = None, replaced: Counter[str] | None = None
) -> Document:
    """One file as one document. The name's suffix tells the format, and is no path.

    Raises InputError, which names the file and the cause. A file of records is read as text.
    """
    source, reading = Source(name, name, content=content), reading or Reading()
    format = (
        "xlsx" if source.suffix == ".xlsx" else format_of(source, reading)
    )  # whatever the fields
    return convert(fetch(source, format if format in PAGES else "text"), reading, replaced)


def attempt(reading: Reading, file: Fetched | InputError) -> Conversion:
    """`convert` as a task, whose failure does not end the tasks after it."""
    replaced = Counter[str]()
    try:
        page = file if isinstance(file, InputError) else convert(file, reading, replaced)
    except InputError as error:
        return Conversion(error, Counter())
    return Conversion(page, replaced)


def fetch(source: Source, format: str) -> Fetched:
    name, limit, content = display(source.location), _LARGEST[format], bytearray()
    with open_binary(source.location, source.content) as file:
        while piece := file.read(2**20):
            content += piece
            if len(content) > limit:
                raise PastLimit(f"{name} {too_large(limit)}")
    return Fetched(name, format, bytes(content))


def convert(file: Fetched, reading: Reading, replaced: Counter[str] | None = None) -> Document:
    def decode(declared: str | None = None) -> str:
        encoding, errors = declared or reading.encoding, reading.encoding_errors
        remedy = [_DECLARED_WRONGLY] if declared else []
        content = io.BytesIO(file.content)
        return "".join(
            decode_lines(content, file.name, encoding, *remedy, errors=errors, replaced=replaced)
        )

    with naming_faults(file):
        if file.format == "html":
            from wordkin.readers.pages.html import read_html_file

            return read_html_file(file.content, decode)
        if file.format in _BINARY:
            return _read_binary(file, reading.language)
        return read_markup(decode(), file.format)


@contextmanager
def naming_faults(file: Fetched) -> Iterator[None]:
    try:
        yield
    except (InputError, ImportError):
        raise
    except Unreadable as error:
        failure = PastLimit if isinstance(error, TooMuch) else InputError
        raise failure(f"{file.name} {error}") from error
    except RecursionError as error:
        raise PastLimit(f"{file.name} {too_deep()}") from error
    except Exception as error:  # a parser meets a damaged file with errors of any kind
        if "Excessive depth" in str(error):  # libxml2's words
            raise PastLimit(f"{file.name} {too_deep()}") from error
        kind = _BINARY.get(file.format, f"a {file.format}")
        raise InputError(
            f"{file.name} is damaged, or is not {kind} file ({str(error).rstrip('.')[:200]})."
        ) from error


def _read_binary(file: Fetched, language: str) -> Document:
    from wordkin.readers.pages import epub, pdf, word
    from wordkin.readers.pages.office import odt, pptx, rtf, xlsx

    content, format = file.content, file.format
    if format in ("doc", "docx", "rtf") and content.startswith((b"PK", rb"{\rtf")):
        format = "docx" if content.startswith(b"PK") else "rtf"  # Word opens any under any name
    if format == "doc":
        raise Unreadable("is in Word's old .doc format. Save it as .docx, in Word or LibreOffice.")
    readers: dict[str, Callable[[bytes], Document]] = {
        "docx": word.read_word,
        "odt": odt.read_odt,
        "rtf": rtf.read_rtf,
        "pptx": pptx.read_pptx,
        "xlsx": xlsx.read_xlsx,
        "epub": epub.read_epub,
        "pdf": partial(pdf.read_pdf, language=language),
    }
    return readers[format](content)


def read_markup(markup: str, format: str) -> Document:
    """From text that is decoded already: "html", "markdown", "mdx", "rst" or plain "text"."""
    if format == "html":
        from wordkin.readers.pages.html import read_html

        return read_html(markup)
    if format in ("markdown", "mdx"):
        from wordkin.readers.pages.markdown import read_markdown

        return read_markdown(markup, mdx=format == "mdx")
    if format == "rst":
        from wordkin.readers.pages.rst import read_rst

        return read_rst(markup)
    text = without_colours(markup)
    return plain_document(text, heading(text[:1000]))
