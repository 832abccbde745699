"""reStructuredText, including the roles and directives that only Sphinx knows."""

import re
import textwrap
from functools import cache
from typing import Any

from docutils import frontend, nodes, utils
from docutils.parsers.rst import Parser

from wordkin.readers.document import Document
from wordkin.readers.pages.html import read_html
from wordkin.readers.pages.limits import LARGEST_MARKUP, TooMuch, left_out, too_deep
from wordkin.readers.pages.outline import Outline
from wordkin.readers.pages.superscripts import RAISED

_LONGEST_PARAGRAPH = 2**15  # characters; docutils takes quadratic time over inline markup
_DEEPEST = 20  # directives within directives; each is parsed again
_UNSEEN = (
    *(nodes.comment, nodes.substitution_definition, nodes.raw, nodes.label, nodes.image),
    *(nodes.footnote_reference, nodes.citation_reference, nodes.field_name, nodes.pending),
)
_PARAGRAPH = re.compile(r"^( *+)\w.*+(?:\n\1\S.*+)*+", re.M)
_ROLE = re.compile(r":[\w:.+-]+:`[~!]?(.*?)(?:\s<[^<>]*>)?`", re.S)
_DIRECTIVE = re.compile(r"\.\. +([\w:.+-]+) ?::(.*)\n?((?:[ \t]+\S.*\n?)*)((?s:.*))")
_WITHOUT_PROSE = {
    *("toctree", "index", "raw", "highlight", "contents", "image", "currentmodule", "module"),
    *("automodule", "autosummary", "tabularcolumns", "testsetup"),
}
_CODE = {"code", "code-block", "sourcecode", "doctest", "testcode", "productionlist", "math"}
# Sphinx shows these as definitions, with the signature as the term.
_DEFINITIONS = {
    *("function", "class", "method", "classmethod", "staticmethod", "attribute", "property"),
    *("data", "exception", "decorator", "macro", "type", "member", "var", "struct", "option"),
    *("cmdoption", "envvar", "confval", "describe", "object"),
}


def read_rst(markup: str) -> Document:
    tree, reader = _parse(markup), _Reader()
    metadata = {}
    if tree.children and isinstance(fields := tree.children[0], nodes.field_list):
        metadata = {name.astext(): body.astext() for name, body in fields}  # as Sphinx has it
        tree.remove(fields)
    reader.add(tree, 0)
    title = next(tree.findall(nodes.title), None)
    warnings = left_out(reader.included, "an included file", "included files")
    return reader.outline.document(title and _inline(title), metadata, warnings)


@cache
def _settings() -> Any:
    settings = frontend.get_default_settings(Parser)
    settings.report_level = settings.halt_level = 5  # never
    settings.file_insertion_enabled = settings.raw_enabled = False
    settings.syntax_highlight, settings.line_length_limit = "none", LARGEST_MARKUP
    return settings


def _parse(markup: str) -> nodes.document:
    if any(len(found[0]) > _LONGEST_PARAGRAPH for found in _PARAGRAPH.finditer(markup)):
        raise TooMuch(f"has a paragraph of over {_LONGEST_PARAGRAPH:,} characters.")
    document = utils.new_document("", _settings().copy())
    Parser().parse(markup, document)
    return document


class _Reader:
    def __init__(self) -> None:
        self.outline, self.included, self._depth = Outline(), 0, 0

    def add(self, node: nodes.Node, level: int) -> None:
        """`level` is that of the section which holds the node."""
        if not isinstance(node, nodes.Element) or isinstance(node, _UNSEEN):
            return
        if "contents" in node["classes"]:
            return
        if isinstance(node, nodes.system_message):
            is_disabled = "disabled" in node.children[0].astext() if node.children else False
            for source in (
                node.findall(nodes.literal_block) if node["level"] > 2 or is_disabled else ()
            ):
                self._add_rejected(source.astext(), level)
        elif isinstance(node, nodes.title) and isinstance(node.parent, nodes.section):
            self.outline.heading(_inline(node), level, next(iter(node.parent["ids"]), None))
        elif isinstance(node, nodes.definition_list_item):
            with self.outline.inset():
                term = " ".join(map(_inline, node.children[:-1]))
                self.outline.heading(" ".join(term.split()), level + 1)
                self.add(node.children[-1], level + 1)
        elif isinstance(node, nodes.row):
            bounds = [len(self.outline.entries)]
            for cell in node.children:
                self.add(cell, level)
                bounds.append(len(self.outline.entries))
            self.outline.join_row(bounds)
        elif isinstance(node, nodes.FixedTextElement):
            self.outline.add("code", _inline(node))
        elif isinstance(node, nodes.TextElement):
            self.outline.add("prose", " ".join(_inline(node).split()))
        else:
            for child in node.children:
                self.add(child, level + isinstance(child, nodes.section))

    def _add_rejected(self, source: str, level: int) -> None:
        """A block that docutils gave up on, most often an unknown directive."""
        if not (directive := _DIRECTIVE.fullmatch(source)):
            return self.outline.add("code", source)
        name, argument, head, body = directive.groups()
        lines = [line for line in head.splitlines() if not re.match(r"\s+:[\w-]+:(\s|$)", line)]
        content = textwrap.dedent("\n".join([*lines, body])).strip("\n")
        if name in ("include", "literalinclude") or ":file:" in head or ":url:" in head:
            self.included += 1
        elif name == "raw" and "html" in argument:
            self.outline.extend(read_html(content))
        elif name in _CODE:
            self.outline.add("code", content)
        elif name.rpartition(":")[2] in _DEFINITIONS:
            with self.outline.inset():
                self.outline.heading("\n".join([argument, *lines]), level + 1)
                self._add_markup(textwrap.dedent(body), level + 1)
        elif name not in _WITHOUT_PROSE:
            self._add_markup(argument.strip() + ("\n" if lines else "\n\n") + content, level)

    def _add_markup(self, markup: str, level: int) -> None:
        if self._depth == _DEEPEST:
            raise too_deep()
        self._depth += 1
        self.add(_parse(markup), level)
        self._depth -= 1


def _inline(node: nodes.Node) -> str:
    if isinstance(node, _UNSEEN):
        return ""
    if isinstance(node, nodes.problematic):
        return _ROLE.sub(r"\1", node.astext())
    text: str = "".join(map(_inline, node.children)) if node.children else node.astext()
    return RAISED.format(text) if isinstance(node, nodes.superscript) else text
