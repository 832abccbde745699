"""WikiExtractor's output: articles between <doc> tags, or with its --json, one on each line."""

import html
import re
from collections.abc import Iterable, Iterator

from wordkin.errors import InputError
from wordkin.readers.document import Document
from wordkin.readers.records.fields import Fields, Record
from wordkin.readers.records.json_objects import json_value
from wordkin.readers.sources import LONGEST_LINE

_START = re.compile(r'<doc id="([^"]+)".*? title="(.*)">\s*')
_LINK = re.compile(r'<a href="[^"]*">|</a>')  # kept by its --links
_JSON_FIELDS = Fields({"text": "text"}, "id", "title", metadata=False)


def articles(lines: Iterable[str], name: str) -> Iterator[Record]:
    numbered = enumerate(lines, 1)
    for number, line in numbered:
        place = f"{name}, line {number}"
        if start := _START.fullmatch(line):
            yield _tidied(start[1], start[2], _body((line for _, line in numbered), place))
        elif line.startswith("{"):
            id, document = _JSON_FIELDS.read(json_value(line, place), place)
            yield _tidied(id, document.title or "", document.text)
        elif line.strip():
            raise InputError(
                f"{place} is not WikiExtractor's output, where an article starts with <doc id= "
                "or is a line of JSON. Check --format."
            )


def _body(lines: Iterator[str], place: str) -> str:
    body, length = list[str](), 0
    for line in lines:
        if line.strip() == "</doc>":
            return "".join(body)
        if _START.fullmatch(line) or (length := length + len(line)) > LONGEST_LINE:
            break
        body.append(line)
    raise InputError(f"{place} starts an article that has no </doc>. The file may be cut short.")


def _tidied(id: str | None, title: str, text: str) -> Record:
    """The title is the first line in both forms. A redirect, which has only that, has no text."""
    title = html.unescape(title)
    text = _LINK.sub("", html.unescape(text)).strip()
    first, _, rest = text.partition("\n")
    body = rest.strip() if first.strip() == title else text
    return id, Document(title or None, f"{title}\n\n{body}".strip() if body else "", (), {})
