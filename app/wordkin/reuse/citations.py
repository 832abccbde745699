"""Which parts of a text are quotations, and which are lists of references."""

from collections.abc import Iterator
from typing import Literal

import numpy as np
import regex

from wordkin.arrays import Array
from wordkin.reuse.mending import Span
from wordkin.reuse.texts import SHORTEST_COPY, Texts

Citation = Literal["quotation", "references"]
CITATIONS: tuple[Citation | None, ...] = (None, "quotation", "references")

_LONGEST_ENTRY = 400  # characters, of one reference

# A quotation ends with its paragraph at the latest, so that a lost mark does little harm.
_WRAP = r"\n(?![^\S\n]{0,80}\n)"
_MARKS = list(zip("“„„«»「『", "”“”»«」』", strict=True))  # opening and closing
_QUOTATION = regex.compile(
    "|".join(
        [
            *(rf"{a}(?:[^{a}{b}\n]++|{_WRAP})++{b}" for a, b in _MARKS),
            rf'"(?<!\w")(?=\S)(?:[^"\n]++|{_WRAP})++(?<=\S)"',
            rf"['‘](?<!\w.)(?=\S)(?:[^'‘’\n]++|(?<=\w)['’](?=\w)|{_WRAP})++(?<=\S)['’]",
            r"^ {0,3}>.*(?:\n {0,3}>.*)*",  # as in Markdown and e-mail
        ]
    ),
    regex.MULTILINE,
)
_HEADING = regex.compile(
    r"^[\W\d_--\n]{0,12}(?:references?(?: list)?|(?:works|literature|sources) cited|sources"
    r"|bibliogra(?:phy|phie|fie|f[ií]a)|literatur(?:verzeichnis)?|quellen(?:verzeichnis)?"
    r"|r[eé]f[eéê]r[eê]nc(?:es|ias)|(?:список )?литератур[аы]|参考文献)[\W_--\n]{0,12}$",
    regex.MULTILINE | regex.IGNORECASE | regex.V1,
)
_DATE_OR_LINK = r"\b(?:1[5-9]|20)\d\d[a-z]?\b|https?://|www\.|\bdoi\b|\bn\.d\."
_SIGN_OF_AN_ENTRY = regex.compile(rf"(?:{_DATE_OR_LINK}).{{0,{_LONGEST_ENTRY}}}")
# Without a heading, a line must look like one: "Smith, J. (1999)" or "[3] J. Smith, ..., 1999".
_ENTRY = regex.compile(
    rf"^(?:\[\d{{1,3}}\] |(?:[-*] |\d{{1,3}}\. )?\p{{Lu}}[\p{{L}}'’-]{{1,40}}, \p{{Lu}}\.)"
    rf"(?=.{{0,{_LONGEST_ENTRY}}}$)(?=.*?(?:{_DATE_OR_LINK})).*",
    regex.MULTILINE,
)
_PARAGRAPH_END = regex.compile(r"\n[^\S\n]{0,80}(?:\n|\Z)|\Z")


def mark_citations(texts: Texts, numbers: range) -> Array:
    """By position: the place in CITATIONS of what the word is part of."""
    marks = np.zeros(len(texts.words), np.int8)
    for number in numbers:
        text, own = texts.strings[number], texts.positions(number)
        quotations = [quotation.span() for quotation in _QUOTATION.finditer(text)]
        for mark, spans in ((1, quotations), (2, list(_reference_lists(text)))):
            for start, stop in np.searchsorted(texts.starts[own], spans).tolist():
                if stop - start >= SHORTEST_COPY:  # fewer words in quotation marks are a term
                    marks[own][start:stop] = mark
    return marks


def _reference_lists(text: str) -> Iterator[Span]:
    yield from (entry.span() for entry in _ENTRY.finditer(text))
    stop = 0
    for heading in _HEADING.finditer(text):
        if heading.start() >= stop and (stop := _end_of_list(text, heading.end())) > heading.end():
            yield heading.start(), stop


def _end_of_list(text: str, start: int) -> int:
    """A list goes on while dates or links keep coming, so a heading alone hides no prose."""
    stop = start
    while sign := _SIGN_OF_AN_ENTRY.search(text, stop, stop + 2 * _LONGEST_ENTRY):
        if sign.start() - stop > _LONGEST_ENTRY:
            break
        stop = sign.end()
    last_lines = _PARAGRAPH_END.search(text, stop, stop + _LONGEST_ENTRY + 1).start() - stop
    return stop + last_lines if stop > start and last_lines <= _LONGEST_ENTRY else stop
