"""reStructuredText, including the roles and directives that only Sphinx knows."""

import re
import textwrap
from collections.abc import Iterator

from docutils import frontend, nodes, utils
from docutils.parsers.rst import Parser

from wordkin.readers.document import Document, one_line, plain_document
from wordkin.readers.pages.page import LARGEST_MARKUP

_UNSEEN = (
    *(nodes.comment, nodes.substitution_definition, nodes.raw, nodes.label, nodes.image),
    *(nodes.footnote_reference, nodes.citation_reference, nodes.field_name, nodes.pending),
)
_ROLE = re.compile(r":[\w:.+-]+:`[~!]?(.*?)(?:\s<[^<>]*>)?`", re.S)
_DIRECTIVE = re.compile(r"\.\. +([\w:.+-]+) ?::(.*)\n?((?:[ \t]+\S.*\n?)*)((?s:.*))")
_WITHOUT_PROSE = {
    *("toctree", "index", "include", "literalinclude", "raw", "highlight", "contents", "image"),
    *("currentmodule", "module", "automodule", "autosummary", "tabularcolumns", "testsetup"),
}
_CODE = {"code", "code-block", "sourcecode", "doctest", "testcode", "productionlist", "math"}


def read_rst(markup: str) -> Document:
    document = _parse(markup)
    title = next(document.findall(nodes.title), None)
    return plain_document(
        "\n\n".join(_blocks(document)), None if title is None else one_line(_inline(title))
    )


def _parse(markup: str) -> nodes.document:
    settings = frontend.get_default_settings(Parser)
    settings.report_level = settings.halt_level = 5  # never
    settings.file_insertion_enabled = settings.raw_enabled = False
    settings.syntax_highlight, settings.line_length_limit = "none", LARGEST_MARKUP
    document = utils.new_document("", settings)
    Parser().parse(markup, document)
    return document


def _blocks(node: nodes.Node) -> Iterator[str]:
    if not isinstance(node, nodes.Element) or isinstance(node, _UNSEEN):
        return
    if "contents" in node["classes"]:
        return
    if isinstance(node, nodes.system_message):
        for source in node.findall(nodes.literal_block) if node["level"] > 2 else ():
            yield from _rejected(source.astext())
    elif isinstance(node, nodes.TextElement):
        text = _inline(node)
        if text.strip():
            yield text if isinstance(node, nodes.FixedTextElement) else " ".join(text.split())
    else:
        for child in node.children:
            yield from _blocks(child)


def _inline(node: nodes.Node) -> str:
    if isinstance(node, _UNSEEN):
        return ""
    if isinstance(node, nodes.problematic):
        return _ROLE.sub(r"\1", node.astext())
    if isinstance(node, nodes.classifier):
        return f" {node.astext()}"
    return "".join(map(_inline, node.children)) if node.children else node.astext()


def _rejected(source: str) -> Iterator[str]:
    """The text of a block that docutils gave up on, most often an unknown directive."""
    directive = _DIRECTIVE.fullmatch(source)
    if not directive:
        yield source
        return
    name, argument, head, body = directive.groups()
    if name in _WITHOUT_PROSE:
        return
    lines = [line for line in head.splitlines() if not re.match(r"\s+:[\w-]+:(\s|$)", line)]
    content = textwrap.dedent("\n".join([*lines, body])).strip("\n")
    if name in _CODE:
        yield content
    else:
        runs_on = "\n" if lines else "\n\n"
        yield from _blocks(_parse(argument.strip() + runs_on + content))
