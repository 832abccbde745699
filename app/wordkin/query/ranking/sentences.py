"""A passage's sentences, as spans."""

import re
from itertools import accumulate, pairwise

from wordkin.text.language import Language

_BLOCK = re.compile(r"\S(?:[^\n]|\n(?![^\S\n]*\n))*")


def sentence_spans(language: Language, text: str) -> list[tuple[int, int]]:
    """Without the white space between them. None runs over an empty line."""
    spans = []
    for block in _BLOCK.finditer(text):
        ends = accumulate(map(len, language.sentences(block[0])), initial=block.start())
        for start, end in pairwise(ends):
            if sentence := text[start:end].strip():
                first = text.index(sentence, start)
                spans.append((first, first + len(sentence)))
    return spans
