"""Each file as one text, for commands that compare whole files."""

from collections import Counter
from typing import NamedTuple

from wordkin.errors import InputError
from wordkin.readers.formats import FORMAT_OF_SUFFIX, PAGES, format_of
from wordkin.readers.pages.converting import convert, fetch
from wordkin.readers.pages.limits import LARGEST_MARKUP
from wordkin.readers.sources import EncodingErrors, Source, decode_lines, display, open_binary
from wordkin.recipe import Reading

TEXT_SUFFIXES = [s for s, format in FORMAT_OF_SUFFIX.items() if format in ("text", *PAGES)]
_MARKDOWN = ("markdown", "mdx")


class FileText(NamedTuple):
    text: str  # a plain or Markdown file's own characters; of other formats, what a reader sees
    prose: str  # as long as `text`, with spaces for Markdown's link targets and tags
    replaced: int  # undecodable characters
    caveat: str | None = None  # what was left unread, as a sentence


def read_file_text(
    source: Source, encoding: str = "utf-8", errors: EncodingErrors = "strict", language: str = "en"
) -> FileText:
    """Raises InputError, which names the file and the cause."""
    format = format_of(source, Reading())
    name, replaced = display(source.location), Counter[str]()
    if format in PAGES and format not in _MARKDOWN:
        reading = Reading(encoding=encoding, encoding_errors=errors, language=language)
        page = convert(fetch(source, format), reading, replaced)
        if not page.text:
            raise InputError(f"{name} has no text to read. It may hold only pictures.")
        caveat = " ".join(f"{name} {warning}" for warning in page.warnings) or None
        return FileText(page.text, page.text, replaced.total(), caveat)
    lines, length = [], 0
    with open_binary(source.location, source.content) as binary:
        for line in decode_lines(binary, name, encoding, errors=errors, replaced=replaced):
            lines.append(line)
            if (length := length + len(line)) > LARGEST_MARKUP:
                raise InputError(f"{name} has over {LARGEST_MARKUP:,} characters. Split it.")
    text = prose = "".join(lines)
    if format in _MARKDOWN:
        from wordkin.readers.pages.markdown import blank_markup

        prose = blank_markup(text, mdx=format == "mdx")
    return FileText(text, prose, replaced.total())
