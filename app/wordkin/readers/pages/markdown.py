"""Markdown and MDX, by way of HTML. pyromark wraps pulldown-cmark, a CommonMark parser."""

import re
from collections import defaultdict
from collections.abc import Callable

import pyromark
from pyromark import Options

from wordkin.readers.document import Document, one_line
from wordkin.readers.pages.front_matter import front_matter
from wordkin.readers.pages.html import read_html
from wordkin.readers.pages.visibility import UNSEEN

_EXTENSIONS = (
    Options.ENABLE_TABLES
    | Options.ENABLE_FOOTNOTES
    | Options.ENABLE_STRIKETHROUGH
    | Options.ENABLE_TASKLISTS
    | Options.ENABLE_GFM
    | Options.ENABLE_DEFINITION_LIST
)
_FENCE = re.compile(
    r"^([ \t]*)(`{3,}+(?!.*`)|~{3,}+).*\n(?s:.*?)(?:^[ \t]*\2[`~]*[ \t]*$|\Z)", re.M
)
_HEADING_ID = re.compile(r"<(h[1-6])>(.{0,2000}?) ?\{:? ?#([^\s{}<>\"]+)[^{}<>\n]{0,200}\}</\1>")
_MKDOCS_BOX = re.compile(r'^( *)(?:!!!|\?\?\?\+?|===) +(?:[\w -]*"(.*)"|(\w[\w -]*)) *$', re.M)
_COLON_BOX = re.compile(r"^ *:{3,}[\w-]*\[?(.*?)\]?$", re.M)
_FOOTNOTE_LABEL = re.compile(r'<sup class="footnote-definition-label">\d+</sup>')

_LESS_THAN = "\ufdd0"  # a noncharacter, which stands for a "<" that opens no tag
_BLOCK_ENDS = {
    "<!--": "-->",
    **{f"<{t}": f"</{t}>" for t in ("script", "style", "pre", "textarea")},
}
_TAG = re.compile(r"<(/?)([a-zA-Z][\w-]*+)([^<>]*+)>?")
_SWALLOWING = {*UNSEEN, "button", "textarea", "xmp", "plaintext"}
_OPTIONAL_END = {"br", "hr", "wbr", "li", "p", "td", "th", "tr", "dt", "dd"}
_TEXT_BLOCKS = {"p", "li", "td", "th", "h1", "h2", "h3", "h4", "h5", "h6"}

_MDX_CODE = re.compile(
    r"^(?:import\s+(?:[{*\"']|\w+(?:,|\s+from\b))|export\s+(?:const|let|var|default|function|\{))"
    r".*(?:\n.+)*|\{/\*(?:[^*{]|\*(?!/)|\{(?!/\*))*+\*/\}",
    re.M,
)
_BRACES = r"\{(?:[^{}]++|\{(?:[^{}]++|\{[^{}]*+\})*+\})*+\}"
_COMPONENT = re.compile(rf"(`[^`\n]*`)|</?[A-Z][\w.]*+(?:[^<>{{\"]++|\"[^\"<]*+\"|{_BRACES})*+>")
_CAPTION = re.compile(r'\s(?:title|label|caption)="([^"]*)"')

_NOT_SHOWN = re.compile(
    r"(?<=\])\((?:[^()\n]|\([^()\n]{0,200}\)){0,2000}+\)"  # [text](target)
    r"|(?<=\])\[[^\[\]\n]{0,200}\]|\[\^[^\[\]\s]{1,50}\]"  # [text][label], and a footnote's mark
    r"|^ {0,3}\[[^\[\]\n]{1,200}\]: *\S+(?: +[\"'(].*)?$"  # [label]: target
    r"|<!--(?:[^<-]|-(?!->)|<(?!!--))*+-->|</?[a-zA-Z][a-zA-Z0-9]*(?:\s[^<>\n]{0,500})?/?>",
    re.M,
)


def read_markdown(markup: str, *, mdx: bool = False) -> Document:
    markup = re.sub(r"\r\n?", "\n", markup).encode(errors="replace").decode()
    front = front_matter(markup)
    body = markup[front.end :]
    if mdx:
        body = _outside_fences(body, _without_jsx, dedent=True)
    body = _end_runaway_blocks(_outside_fences(body, _without_boxes))
    html = _show_unclosed_tags(pyromark.html(body, options=_EXTENSIONS))
    html = _HEADING_ID.sub(r'<\1 id="\3">\2</\1>', _FOOTNOTE_LABEL.sub("", html))
    document = read_html(html.replace(_LESS_THAN, "&lt;"), slugs=True)
    metadata = dict(front.fields)
    title = metadata.pop("title") if type(metadata.get("title")) in (str, int, float) else ""
    return document._replace(
        title=one_line(str(title)) or document.title, metadata=metadata, warnings=front.warnings
    )


def _outside_fences(markup: str, change: Callable[[str], str], dedent: bool = False) -> str:
    pieces, done = [], 0
    for fence in _FENCE.finditer(markup):
        code = fence[0]
        if dedent:
            code = "\n".join(line.removeprefix(fence[1]) for line in code.split("\n"))
        pieces += [change(markup[done : fence.start()]), code]
        done = fence.end()
    return "".join([*pieces, change(markup[done:])])


def _without_jsx(markup: str) -> str:
    """Components leave their captions and content. In MDX, indented text is no listing."""

    def shown(found: re.Match[str]) -> str:
        caption = _CAPTION.search(found[0])
        return found[1] or (f"{caption[1]}\n\n" if caption else "")

    return re.sub(r"(?m)^[ \t]+", "", _COMPONENT.sub(shown, _MDX_CODE.sub("", markup)))


def _without_boxes(markup: str) -> str:
    """Admonitions and tabs. MkDocs indents their text, which is prose within a list's item."""
    return _COLON_BOX.sub(r"\n\1\n", _MKDOCS_BOX.sub(r"\1-   \2\3\n", markup))


def _end_runaway_blocks(markup: str) -> str:
    """By CommonMark, one of these that is never closed makes raw HTML of the rest of the file."""
    for opening, closing in _BLOCK_ENDS.items():
        closed = max((found.end() for found in re.finditer(closing, markup, re.I)), default=0)
        rest = re.sub(rf"(?i)<(?={opening[1:]}(?<![a-z](?=\w)))", _LESS_THAN, markup[closed:])
        markup = markup[:closed] + rest
    return markup


def _show_unclosed_tags(html: str) -> str:
    """They are meant as text, as in List<String>, and a <script> would hide all that follows."""
    opened = defaultdict[str, list[re.Match[str]]](list)
    unclosed, paragraph = list[re.Match[str]](), 0
    for tag in _TAG.finditer(html):
        is_closing, name = tag[1], tag[2].lower()
        if name in _TEXT_BLOCKS and not is_closing:
            paragraph = tag.start()
        elif name in _TEXT_BLOCKS:  # what was opened in a paragraph has to be closed in it
            for own in opened.keys() & _SWALLOWING:
                while opened[own] and opened[own][-1].start() > paragraph:
                    unclosed.append(opened[own].pop())
        elif is_closing:
            del opened[name][-1:]
        elif name not in _OPTIONAL_END:
            opened[name].append(tag)
    unclosed += [tag for tags in opened.values() for tag in tags]
    pieces, done = [], 0
    for tag in sorted(unclosed, key=re.Match.start):
        if not tag[3] or (tag[2].lower() in _SWALLOWING and tag[2].lower() != "svg"):
            pieces.append(html[done : tag.start()])
            done = tag.start() + 1
    return "&lt;".join([*pieces, html[done:]])


def blank_markup(markup: str, *, mdx: bool = False) -> str:
    """Spaces for the markup that holds words, so that the rest stays at its offsets."""

    def blank(text: str) -> str:
        return re.sub(".", " ", text)

    def blank_code(text: str) -> str:
        return _MDX_CODE.sub(lambda found: blank(found[0]), text)

    end = front_matter(markup).end
    body = _outside_fences(markup[end:], blank_code) if mdx else markup[end:]
    return blank(markup[:end]) + _NOT_SHOWN.sub(lambda found: blank(found[0]), body)
