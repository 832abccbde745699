"""Markdown, as CommonMark with tables, footnotes and front matter."""

import re

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin

from wordkin.readers.document import Document, one_line
from wordkin.readers.pages.html import read_html
from wordkin.readers.pages.page import too_deep

_DEEPEST = 100  # markdown-it drops what lies deeper, without a word
_FRONT_MATTER = re.compile(r"\A(---|\+\+\+)[ \t]*\n(?=[\w-]+ *[:=])(?s:.*?)\n\1[ \t]*$", re.M)
_TITLE = re.compile(r"""^title *[:=] *(["']?)(.*)\1 *$""", re.M)
_OPENING_TAG = re.compile(r"<(?!(?:br|hr|wbr|li|p)>)([\w-]+)>", re.I)
_NOT_SHOWN = re.compile(
    r"(?<=\])\((?:[^()\n]|\([^()\n]{0,200}\)){0,2000}+\)"  # [text](target)
    r"|(?<=\])\[[^\[\]\n]{0,200}\]|\[\^[^\[\]\s]{1,50}\]"  # [text][label], and a footnote's mark
    r"|^ {0,3}\[[^\[\]\n]{1,200}\]: *\S+(?: +[\"'(].*)?$"  # [label]: target
    r"|</?[a-zA-Z][a-zA-Z0-9]*(?:\s[^<>\n]{0,500})?/?>",
    re.M,
)


def read_markdown(markup: str) -> Document:
    title = None
    if front := _FRONT_MATTER.match(markup):
        named = _TITLE.search(front[0])
        title, markup = one_line(named[2]) if named else None, markup[front.end() :]
    parser = MarkdownIt("commonmark", {"maxNesting": _DEEPEST}).use(footnote_plugin)
    parser.enable(["table", "strikethrough"])
    notes: dict[str, object] = {}
    tokens = parser.parse(markup, notes)
    if any(token.level >= _DEEPEST - 1 for token in tokens):
        raise too_deep()
    for token in tokens:
        _show_unclosed_tags(token)
    page = read_html(parser.renderer.render(tokens, parser.options, notes))
    return page._replace(title=title or page.title)


def _show_unclosed_tags(block: Token) -> None:
    """They are meant as text, as in List<String>, and a <script> would hide all that follows."""
    for token in block.children or ():
        tag = _OPENING_TAG.fullmatch(token.content) if token.type == "html_inline" else None
        if tag and f"</{tag[1]}>" not in block.content:
            token.type = "text"


def blank_markup(markup: str) -> str:
    """Spaces for the markup that holds words, so that the rest stays at its offsets.

    markdown-it does not say where in a line a token came from.
    """
    for pattern in (_FRONT_MATTER, _NOT_SHOWN):
        markup = pattern.sub(lambda found: re.sub(".", " ", found[0]), markup)
    return markup
