"""The limits and failures that all formats share."""

import re
from typing import Any

from wordkin.readers.document import one_line

LARGEST_FILE = 2**28  # bytes of a PDF or an office file, which may be mostly pictures
LARGEST_MARKUP = 2**25  # bytes of text and markup, once expanded
LARGEST_RST = 2**23  # docutils is far slower than the other parsers
_PLACEHOLDER = re.compile(
    r"\(?(?:untitled|anonymous|unknown|(?:word )?document|(?:powerpoint )?presentation)"
    r" ?\d*\)?|microsoft word - .*"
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


def stated_metadata(description: str | None, keywords: str | None) -> dict[str, Any]:
    description = " ".join((description or "").split())
    words = [" ".join(word.split()) for word in re.split("[,;]", keywords or "") if word.strip()]
    fields = {"description": description, "keywords": words}
    return {name: value for name, value in fields.items() if value}


def left_out(count: int, one: str, several: str) -> list[str]:
    """A warning about what a file has and was not read, if it has any."""
    if count == 1:
        return [f"has {one}, which was left out."]
    return [f"has {count:,} {several}, which were left out."] if count else []
