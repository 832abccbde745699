"""Flattening HTML that is nested too deeply, before it is parsed.

Browsers flatten what lies beneath 512 elements. So does turbohtml, but in quadratic time.
"""

import re
from collections import Counter
from time import thread_time

import turbohtml

from wordkin.readers.pages.limits import too_deep

_DEEP, _DEEPEST = 300, 400  # open elements; the parser adds some of its own
_FEW_TAGS = 2000  # too few for quadratic time to matter
_SPARE_SECONDS, _SECONDS_PER_CHARACTER = 0.5, 1e-6  # of CPU; a sound page needs far less
_TAG = re.compile(
    r"<(?:!--.*?(?:-->|\Z)|(script|style|textarea|title)\b.*?(?:</\1|\Z)|(/?)([a-z][^\s/<>]*+)[^<>]*+>)",
    re.I | re.S,
)
_NOT_NESTING = {  # void, or closed by the next of their kind
    *("area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param"),
    *("source", "track", "wbr", "dd", "dt", "li", "option", "p", "rp", "rt", "td", "th", "tr"),
}


def flattened(markup: str, blocks: set[str]) -> str:
    """Deep down, a tag that is open already is dropped, or if it is one of `blocks`, a rule."""
    if markup.count("<") < _FEW_TAGS:
        return markup
    stack, is_open, dropped = list[str](), Counter[str](), Counter[str]()

    def replacement(tag: re.Match[str]) -> str:
        name = (tag[3] or "").lower()
        if not name or name in _NOT_NESTING:
            return tag[0]
        if not tag[2]:
            if tag[0].endswith("/>") and is_open["svg"] + is_open["math"]:
                return tag[0]
            if len(stack) < (_DEEP if is_open[name] else _DEEPEST):
                stack.append(name)
                is_open[name] += 1
                return tag[0]
            dropped[name] += 1
        elif dropped[name]:
            dropped[name] -= 1
        else:
            while is_open[name]:
                is_open[closed := stack.pop()] -= 1
                if closed == name:
                    break
            return tag[0]
        return "<hr>" if name in blocks else ""

    _check_pace(flat := _TAG.sub(replacement, markup))
    return flat


def _check_pace(markup: str) -> None:
    """Only the parser knows how deep misnested tags lead, so it is stopped if it slows down."""
    parser, start = turbohtml.IncrementalParser(positions=False), thread_time()
    for at in range(0, len(markup), 2**12):
        parser.feed(markup[at : at + 2**12])
        if thread_time() - start > _SPARE_SECONDS + _SECONDS_PER_CHARACTER * at:
            raise too_deep()
