"""Which elements of an HTML page are its content, and which are hidden or the site around it."""

import re
from itertools import islice

from turbohtml import Document, Element, Text

UNSEEN = {
    *("head", "title", "script", "style", "template", "noscript", "noembed", "noframes", "svg"),
    *("canvas", "iframe", "audio", "video", "nav", "select", "datalist", "dialog", "rt", "rp"),
    *("annotation", "annotation-xml"),
}
_NAVIGATION_ROLES = {"navigation", "banner", "contentinfo", "search", "menu", "menubar"}
_NAVIGATION_CLASS = re.compile(
    r"(?:^|\s)(?:navheader|navfooter|navbar|breadcrumbs?|headerlink|skip-link|linenos?)(?:\s|$)",
    re.I,
)
_NAVIGATION_HINT = re.compile(r"nav|menu|sidebar|\btoc|footer|header|pagination|related", re.I)
_INVISIBLE_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.I)
_PANEL_CLASS = re.compile(r"tabs?[-_]*(?:pane|content|item)|accordion|\bcollapse\b", re.I)
_NOTE_MARK = re.compile(r"[\s\u200b]*(?:\[\w{1,4}(?::\d+)?\]|[↑↩¶#§🔗\u200b][\ufe0e\ufe0f]?)\s*")
_MAIN = ":is(main, [role=main])"


class Visibility:
    def __init__(self, page: Document) -> None:
        controls = (
            control.attr("aria-controls") or "" for control in page.select("[aria-controls]")
        )
        self._panels = {id for ids in controls for id in ids.split()}
        self._page = page

    def content(self) -> Element | None:
        """The page's one main element, or else all of it."""
        mains = [
            main
            for main in self._page.select(f"{_MAIN}:not({_MAIN} *, template *, dialog *)")
            if not self._is_hidden(main) and main.text.strip()
        ]
        if len(mains) == 1:
            above = (element for element in mains[0].ancestors if isinstance(element, Element))
            if not any(self._is_hidden(element) for element in above if element.tag != "body"):
                return mains[0]
        return self._page.root

    def leaves_out(self, element: Element, in_heading: bool) -> bool:
        tag = element.tag
        if tag in UNSEEN:
            return True
        if tag == "button" and not in_heading and not _opens_panel(element):
            return True
        if not element.attrs or tag == "body":
            return False
        return (
            element.attr("role") in _NAVIGATION_ROLES
            or bool(_NAVIGATION_CLASS.search(element.attr("class") or ""))
            or self._is_hidden(element)
            or (tag == "a" and _is_note_mark(element))
        )

    def _is_hidden(self, element: Element) -> bool:
        """A closed tab or accordion is a click away, and so is content."""
        is_closed = (
            element.attr("hidden") not in (None, "until-found")
            or element.attr("aria-hidden") == "true"
            or _INVISIBLE_STYLE.search(element.attr("style") or "")
        )
        return bool(is_closed) and not (
            element.attr("role") == "tabpanel"
            or element.attr("id") in self._panels
            or (
                element.tag in ("div", "section")
                and _PANEL_CLASS.search(element.attr("class") or "")
            )
        )


def may_be_navigation(element: Element) -> bool:
    """Such a name may also be the page's subject, so it counts only if most text is links."""
    return bool(_NAVIGATION_HINT.search(f"{element.attr('class')} {element.attr('id')}"))


def short_text(element: Element) -> str | None:
    """The text of an element with few descendants. Nested elements are not read again and again."""
    nodes = list(islice(element.descendants, 12))
    return "".join(n.data for n in nodes if isinstance(n, Text)) if len(nodes) < 12 else None


def _opens_panel(button: Element) -> bool:
    return button.attr("role") == "tab" or button.attr("aria-expanded") is not None


def _is_note_mark(link: Element) -> bool:
    """A link to a footnote or back, which would stick to the word before it."""
    if link.attr("role") == "doc-noteref" or link.attr("epub:type") == "noteref":
        return True
    if not (link.attr("href") or "").startswith("#") or (text := short_text(link)) is None:
        return False
    around = (link.parent, *link.children)
    is_raised = any(isinstance(node, Element) and node.tag == "sup" for node in around)
    return (is_raised and len(text) < 8) or bool(_NOTE_MARK.fullmatch(text))
