"""HTML as the text that its reader sees, without the site around it."""

import re
from typing import TypeAlias

from lxml import etree

from wordkin.readers.document import Document, one_line, plain_document
from wordkin.readers.pages.page import DEEPEST_NESTING, too_deep

Element: TypeAlias = etree._Element

_UNSEEN = {
    *("head", "title", "script", "style", "template", "noscript", "svg", "canvas", "iframe"),
    *("audio", "video", "nav", "button", "select", "datalist", "dialog", "rt", "rp", "annotation"),
}
_BLOCKS = {
    *("address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details"),
    *("div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "h1", "h2", "h3"),
    *("h4", "h5", "h6", "header", "hgroup", "hr", "legend", "li", "main", "menu", "nav", "ol", "p"),
    *("pre", "section", "summary", "table", "td", "textarea", "th", "tr", "ul"),
}
_NAVIGATION_ROLES = {"navigation", "banner", "contentinfo", "search", "menu", "menubar"}
_NAVIGATION_CLASS = re.compile(
    r"(?:^|\s)(?:navheader|navfooter|navbar|breadcrumbs?|headerlink|skip-link)(?:\s|$)", re.I
)
# These may also name a page's subject, so they count only where most of the text is links.
_NAVIGATION_HINT = re.compile(r"nav|menu|sidebar|\btoc|footer|header|pagination|related", re.I)
_INVISIBLE_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.I)
_NOTE_MARK = re.compile(r"\s*(?:\[\w{1,4}(?::\d+)?\]|[↑↩¶#][\ufe0e\ufe0f]?)\s*")
_SPACES = re.compile(r"[ \t\n\r\f]+")


def read_html(markup: str) -> Document:
    root = _parse(markup)
    if root is None:
        return plain_document("")
    mains = [m for m in root.xpath("//main | //*[@role='main']") if _length(m)]
    content = mains[0] if len(mains) == 1 else root
    blocks = _Blocks(content)
    return plain_document(
        "\n\n".join(blocks.texts), one_line(root.findtext("head/title")) or blocks.heading
    )


def _parse(markup: str) -> Element | None:
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    # Browsers read on after a closing tag that comes too early, and libxml2 does not.
    markup = re.sub(r"(?i)</(?:html|body)\s*>", "", markup)
    root = etree.fromstring(markup.encode(errors="replace"), parser)
    if any("depth" in error.message for error in parser.error_log.filter_from_fatals()):
        raise too_deep()
    return root


class _Blocks:
    """The text under an element, block by block, and the heading that it starts with."""

    def __init__(self, content: Element) -> None:
        self.texts: list[str] = []
        self.heading: str | None = None
        self._pieces: list[str] = []
        self._preformatted = depth = 0
        walk = etree.iterwalk(content, events=("start", "end"))
        for event, element in walk:
            if event == "start":
                if (depth := depth + 1) > DEEPEST_NESTING:
                    raise too_deep()
                if element is not content and _is_left_out(element):
                    walk.skip_subtree()
                    self._preformatted += element.tag == "pre"
                else:
                    self._enter(element)
            else:
                depth -= 1
                self._leave(element, element.tail if depth else None)
        self._close_block()

    def _enter(self, element: Element) -> None:
        if element.tag in _BLOCKS:
            self._close_block()
        elif element.tag == "br":
            self._pieces.append("\n")
        self._preformatted += element.tag == "pre"
        self._add(element.text)

    def _leave(self, element: Element, following: str | None) -> None:
        if element.tag in _BLOCKS:
            text = self._close_block()
            if element.tag == "h1" or (element.tag in ("h2", "h3") and len(self.texts) == 1):
                self.heading = self.heading or one_line(text)
        self._preformatted -= element.tag == "pre"
        self._add(following)

    def _add(self, text: str | None) -> None:
        if text:
            self._pieces.append(text if self._preformatted else _SPACES.sub(" ", text))

    def _close_block(self) -> str:
        text, self._pieces = "".join(self._pieces), []
        if not self._preformatted:
            text = "\n".join(_SPACES.sub(" ", line).strip() for line in text.split("\n"))
        if text := text.strip("\n").rstrip():
            self.texts.append(text)
        return text


def _is_left_out(element: Element) -> bool:
    tag = element.tag
    if tag in _UNSEEN or (tag in ("header", "footer") and _frames_the_page(element)):
        return True
    if not element.attrib or tag == "body":
        return False
    return _is_hidden(element) or _is_note_mark(element) or _is_navigation(element)


def _frames_the_page(element: Element) -> bool:
    """As opposed to an article's own header, or one with the page's heading."""
    within = next(element.iterancestors("article", "main", "section", "blockquote"), None)
    return within is None and element.find(".//h1") is None


def _is_hidden(element: Element) -> bool:
    if element.get("hidden") not in (None, "until-found") or element.get("aria-hidden") == "true":
        return True
    return bool(_INVISIBLE_STYLE.search(element.get("style", "")))


def _is_note_mark(element: Element) -> bool:
    """A link to a footnote or back, which would stick to the word before it."""
    if element.tag != "a" or not element.get("href", "").startswith("#"):
        return False
    text = "".join(element.itertext())
    raised = element.getparent().tag == "sup" or element.find("sup") is not None
    return (raised and len(text) < 8) or bool(_NOTE_MARK.fullmatch(text))


def _is_navigation(element: Element) -> bool:
    classes = element.get("class", "")
    if element.get("role") in _NAVIGATION_ROLES or _NAVIGATION_CLASS.search(classes):
        return True
    if element.tag in _BLOCKS and _NAVIGATION_HINT.search(f"{classes} {element.get('id', '')}"):
        links = element.xpath(".//a[@href][not(ancestor::h1 or ancestor::h2 or ancestor::h3)]")
        return 2 * sum(map(_length, links)) > _length(element)
    return False


def _length(element: Element) -> int:
    return len(element.xpath("normalize-space()"))
