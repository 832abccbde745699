"""Hard-wrapped text: telling it from a line for each unit, and joining its lines again."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

import regex

from wordkin.text.forms import in_dictionary

_HYPHENS = "-\u2010"
_WORD = regex.compile(r"[\p{L}\p{M}]++(?:-[\p{L}\p{M}]++)*+")
_LAST_LETTERS = regex.compile(r"(?r)[\p{L}\p{M}]*$")
_FIRST_LETTERS = regex.compile(r"[\p{L}\p{M}]*")
_CONJUNCTIONS = {"and", "or", "und", "oder"}  # pre- and post-war
_SENTENCE_END = re.compile(r"[.!?।][\"'”’)]*(?:\s|$)")


def looks_wrapped(lines: Sequence[str]) -> bool:
    """Most lines that another follows stop near one margin, in mid-sentence."""
    if not any(map(all, pairwise(lines))):  # most records are one line, or have empty ones between
        return False
    lines = [line.rstrip() for line in lines]
    inner = [(a, b.split(None, 1)[0]) for a, b in pairwise(lines) if b and any(map(str.isalpha, a))]
    if not inner:
        return False
    margin = sorted(len(line) for line, _ in inner)[len(inner) * 9 // 10]
    broken = sum(
        len(line) + len(word) >= margin - 8 and line[-1] not in ".!?\"'”।" for line, word in inner
    )
    has_sentences = sum(bool(_SENTENCE_END.search(line)) for line in lines) > len(lines) / 10
    return 35 <= margin <= 130 and has_sentences and broken > 0.4 * len(inner)


class LineJoiner:
    """Joins a paragraph's lines, and mends the words that are broken between them.

    Whether a hyphen stays is decided by the spelling elsewhere in `paragraphs`, and failing that
    by the language's dictionary.
    """

    def __init__(self, paragraphs: Sequence[Sequence[str]], language: str) -> None:
        self._paragraphs, self._language = paragraphs, re.split("[-_]", language.lower())[0]

    def join(self, lines: Sequence[str]) -> str:
        return "".join([*(self._ending(*pair) for pair in pairwise(lines)), *lines[-1:]])

    def _ending(self, line: str, following: str) -> str:
        """The line, with what comes between it and the following one."""
        if line.endswith("\u00ad"):
            return line[:-1]
        if len(line) < 2 or line[-1] not in _HYPHENS or not line[-2].isalnum():
            return f"{line} "
        start, rest = _LAST_LETTERS.match(line[:-1])[0], _FIRST_LETTERS.match(following)[0]
        in_compound = line.endswith(f"-{start}-") or following.startswith(f"{rest}-")
        if start and rest and self._is_one_word(start, rest, in_compound):
            return line[:-1]
        return f"{line} " if following.partition(" ")[0] in _CONJUNCTIONS else line

    def _is_one_word(self, start: str, rest: str, in_compound: bool) -> bool:
        closed, hyphenated = f"{start}{rest}".lower(), f"{start}-{rest}".lower()
        if self._spellings[closed] != self._spellings[hyphenated]:
            return self._spellings[closed] > self._spellings[hyphenated]
        if rest[0].isupper():
            return self._is_known(closed) if start.isupper() else start in ("Mc", "Mac")
        two_words = self._is_known(start) and self._is_known(rest)
        if in_compound and two_words:
            return False
        if self._is_known(closed):
            # A dictionary lists both wellknown and well-known, but also really and re-ally.
            return len(start) in (2, 3) or not self._is_known(hyphenated)
        if self._is_known(hyphenated) or len(start) == 1:
            return False
        is_name = start.istitle() and not rest.endswith(("ed", "ing"))  # Ash-ton, Paris-based
        return is_name or not two_words

    @cached_property
    def _spellings(self) -> Counter[str]:
        text = "\n".join(line for lines in self._paragraphs for line in lines)
        spellings = Counter(_WORD.findall(text.lower().replace("\u2010", "-")))
        for word in [word for word in spellings if word.count("-") > 1]:
            spellings.update(map("-".join, pairwise(word.split("-"))))
        return spellings

    def _is_known(self, word: str) -> bool:
        return in_dictionary(word, self._language)
