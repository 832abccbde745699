"""RTF, without its hidden and deleted text."""

import re
from collections.abc import Iterator

from wordkin.readers.document import Document
from wordkin.readers.pages.limits import (
    LARGEST_MARKUP,
    left_out,
    stated_metadata,
    stated_title,
    too_large,
)
from wordkin.readers.pages.office.parsing import (
    MOST_ELEMENTS,
    outline_of,
    parse,
    too_many,
)

_TOKEN = re.compile(rb"\\([a-z]+)(-?\d+)? ?|\\'..|\\.|[{}]|[^\\{}]+", re.S)
_CHARACTER = re.compile(rb"u|tab|line|bullet|e[mn](?:dash|space)|[lr](?:dbl)?quote")
_HEADING = re.compile(rb"\{\\s(\d+)[^{};]{0,500}? [hH]eading ([1-9]);")
_PICTURE = re.compile(rb"[0-9a-fA-F\r\n]{256,}")
_RAISED = rb"{\uc0\u-559 }%b{\uc0\u-558 }"  # RAISED


def read_rtf(content: bytes) -> Document:
    if len(_PICTURE.sub(b"", content)) > LARGEST_MARKUP:
        raise too_large(LARGEST_MARKUP)
    if sum(map(content.count, (b"{", rb"\par", rb"\cell"))) > MOST_ELEMENTS:
        raise too_many()
    if re.search(rb"\\(?:v|deleted|super)(?![a-z])", content):
        content = b"".join(_shown(content))
    objects = len(re.findall(rb"\\objdata|\\fldinst[^}]{0,200}?\bEQ ", content))
    warnings = left_out(objects, "an embedded object or equation", "embedded objects or equations")
    warnings += left_out(content.count(rb"\*\annotation"), "a comment", "comments")
    if content.count(b"{") - content.count(rb"\{") > content.count(b"}"):
        warnings.append("is cut short. Its end is missing.")
    # anydoc knows a heading by its outline level, which LibreOffice may leave out.
    levels = {style: b"\\outlinelevel%d" % (int(n) - 1) for style, n in _HEADING.findall(content)}
    content = re.sub(rb"\\s(\d+)", lambda style: style[0] + levels.get(style[1], b""), content)
    metadata = stated_metadata(None, _property(content, b"keywords"))
    title = stated_title(_property(content, b"title"))
    return outline_of(parse(content, "rtf")).document(title, metadata, warnings)


def _property(content: bytes, name: bytes) -> str | None:
    """Read as a document of its own, in the file's code page."""
    if not (found := re.search(rb"\{\\%b ([^{}]{1,2000})\}" % name, content)):
        return None
    page = re.search(rb"\\ansicpg\d+", content[:200])
    own = rb"{\rtf1\ansi%b %b}" % (page[0] if page else b"", found[1])
    return outline_of(parse(own, "rtf")).document(None).text


def _shown(content: bytes) -> Iterator[bytes]:
    """The tokens, but for hidden and deleted characters. A group inherits its parent's formats."""
    groups, at = [frozenset[bytes]()], 0
    while token := _TOKEN.match(content, at):
        text, word, number, at = token[0], token[1], token[2], token.end()
        if text == b"{":
            groups.append(groups[-1])
        elif text == b"}":
            del groups[max(len(groups) - 1, 1) :]
        elif word == b"bin":  # a picture's bytes
            text, at = b"\n", at + max(int(number or 0), 0)
        elif word in (b"v", b"deleted", b"super"):
            groups[-1] = groups[-1] - {word} if number == b"0" else groups[-1] | {word}
        elif word in (b"plain", b"nosupersub", b"sub"):
            groups[-1] = frozenset() if word == b"plain" else groups[-1] - {b"super"}
        elif groups[-1] and text != rb"\*" and (not word or _CHARACTER.fullmatch(word)):
            if groups[-1] != {b"super"}:
                text = b"\n"  # which RTF ignores, but which ends a control word
            elif text.strip()[:1].isdigit():
                text = _RAISED % text
        yield text
