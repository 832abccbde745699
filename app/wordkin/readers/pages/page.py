"""The limits and failures that all formats share."""

import re

from wordkin.readers.document import one_line

LARGEST_FILE = 2**28  # bytes of a PDF or Word file, which may be mostly pictures
LARGEST_MARKUP = 2**25  # bytes of text and markup, once expanded
LARGEST_LIGHT_MARKUP = 2**23  # of Markdown and reST, whose parsers are far slower
_PLACEHOLDER = re.compile(
    r"\(?(?:untitled|anonymous|unknown|(?:word )?document) ?\d*\)?|microsoft word - .*"
    r"|.*\.(?:docx?|odt|rtf|pdf|dvi|tex|indd)",
    re.I,
)


class Unreadable(Exception):
    """Its message follows the file's name."""


class TooMuch(Unreadable):
    """A sound file, perhaps, but past a limit."""


def too_large(limit: int) -> TooMuch:
    return TooMuch(f"expands to over {limit // 2**20} MiB, the most that is read. Split it.")


def too_deep() -> TooMuch:
    return TooMuch("is nested too deeply to be read.")


def stated_title(title: str | None) -> str | None:
    """The title among a file's properties, unless a program made it up."""
    title = one_line(title)
    return None if title and _PLACEHOLDER.fullmatch(title) else title
