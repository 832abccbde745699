"""Cutting a long text into the pieces that are scored for it."""

from itertools import accumulate

from wordkin.text.language import Language

# Set on Cranfield, and checked on the Python FAQ and the PostgreSQL manual.
_SECTION = 1600  # characters: shorter ones show less of their topic, and longer ones blur it

_SLACK = 300  # characters by which a cut may move to meet a sentence's end


def section_starts(text: str, language: Language) -> list[int]:
    """The sections are of about equal length, and a short text is one."""
    pieces = max(round(len(text) / _SECTION), 1)
    places = (len(text) * piece // pieces for piece in range(1, pieces))
    return [0, *(_cut_near(text, place, language) for place in places)]


def _cut_near(text: str, place: int, language: Language) -> int:
    """The nearest end of a sentence, or failing that of a word."""
    around = text[place - _SLACK : place + _SLACK]
    ends = list(accumulate(map(len, language.sentences(around))))[:-1]
    ends = ends or [end for end, character in enumerate(around, 1) if character.isspace()]
    return place - _SLACK + min(ends, key=lambda end: abs(end - _SLACK), default=_SLACK)
