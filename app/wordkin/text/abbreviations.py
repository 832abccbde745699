"""Finding the abbreviations that a text defines, after Schwartz and Hearst (2003)."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from wordkin.text.forms import respelled
from wordkin.text.language import Language
from wordkin.text.terms import LONGEST_TERM

_LONGEST_SHORT_FORM = 10  # characters
_REACH = 160  # bytes, on either side of a short form

# The patterns read UTF-8, and each starts with a literal, so that a scan takes little time.
_CAPITAL = rb"[A-Z\xc3-\xd5]"  # or the first byte of a Latin, Greek, Cyrillic or Armenian letter
_SHORT = rb"((?:[a-z]{1,2})?%b[\w&.\x80-\xff-]{1,19})" % _CAPITAL
_IN_BRACKETS = re.compile(rb"\((?:or )?(?:\"|\xe2\x80\x9c)?%b(?:\"|\xe2\x80\x9d)?[),;]" % _SHORT)
_BEFORE_BRACKETS = re.compile(rb"\((?:(?<=[A-Z\d\x80-\xbf] \()|(?<=[A-Z]s \())([^()\n]{4,160})\)")
_IN_A_LIST = re.compile(
    rb"\n(?:[-*] )?%b(?=(?:[\t\n]|: | +(?:[-=]|\xe2\x80[\x93\x94]) )([^\n]{4,160}))" % _SHORT
)
_STANDS_FOR = re.compile(rb" (?:stands|is short) for (?=([^\n]{4,160}))")
_OR = re.compile(rb", or %b[,.]" % _SHORT)
_LAST_WORD = re.compile(r"([\w&.-]+)[”\"']?(?:,? which)?\s*$")
_PUNCTUATION = re.compile(r"[^\w\s'’&\u00ad\u2010\u2011\u0300-\u036f-]|\t|\s-+\s")
_PARTS = re.compile(r"[-\u2010\u2011]|(?<=^\w)['’]|(?<=[a-z])(?=[A-Z])")
_CODE = re.compile(r"_|[^\W\d]{3}\d")  # as in SET (storage_parameter)
_QUOTES = " \t\"'“”‘’«»*_"


class Definition(NamedTuple):
    """Both as they are written."""

    short: str
    long: str


def definitions(text: bytes, language: Language) -> Iterator[Definition]:
    """In UTF-8 text with a paragraph on each line."""

    def before(place: int) -> str:
        line = text[max(place - _REACH, 0) : place].rpartition(b"\n")[2]
        return line.decode(errors="ignore")

    for pattern in (_IN_BRACKETS, _OR):
        for match in pattern.finditer(text):
            if _is_short_form(short := match[1].decode(errors="ignore")):
                words = _PUNCTUATION.split(before(match.start()).rstrip(_QUOTES))[-1].split()
                runs = [words[-size:] for size in range(1, min(len(words), LONGEST_TERM) + 1)]
                yield from _best_fit(short, runs, language)
    for pattern in (_BEFORE_BRACKETS, _STANDS_FOR):
        for match in pattern.finditer(text):
            last = _LAST_WORD.search(" ".join(before(match.start()).split()[-2:]))
            if last and _is_short_form(last[1]):
                runs = _openings(match[1], language)
                for short, long in _best_fit(last[1], runs, language):
                    # A name's last word may give no letter: Generalized Inverted Index.
                    whole = " ".join(runs[-1])
                    is_name = whole.istitle() and whole.rpartition(" ")[0] == long
                    yield Definition(short, whole if is_name else long)
    for match in _IN_A_LIST.finditer(b"\n" + text):
        if _is_short_form(short := match[1].decode(errors="ignore")):
            # The whole phrase must fit, since any line may follow a heading.
            yield from _best_fit(short, _openings(match[2], language)[-1:], language)


def _is_short_form(word: str) -> bool:
    if word in ("II", "III"):
        return False
    capitals = sum(map(str.isupper, word))
    letters = sum(map(str.isalpha, word.removesuffix("s")))
    return len(word) <= _LONGEST_SHORT_FORM and "_" not in word and 2 <= capitals >= letters / 2


def _is_particle(word: str, language: Language) -> bool:
    """Longer function words do begin long forms, as in "most common values"."""
    return len(word) <= 3 and language.is_function_word(word.lower())


def _openings(text: bytes, language: Language) -> list[list[str]]:
    """The first word, the first two and so on, up to any punctuation."""
    words = _PUNCTUATION.split(text.decode(errors="ignore").lstrip(_QUOTES))[0].split()
    while words and _is_particle(words[0], language):
        del words[0]
    return [words[:size] for size in range(1, len(words) + 1)]


def _best_fit(short: str, runs: Sequence[list[str]], language: Language) -> Iterator[Definition]:
    """The run of words with most initials in the short form; of several, the shortest."""
    letters = "".join(filter(str.isalnum, respelled(short.removesuffix("s"))))
    best, most = None, 0.0
    for words in runs:
        initial = words[0][0].lower()
        if initial != letters[:1] and "a" <= initial <= "z" and letters[:1] != "x":
            continue  # most runs end here
        loose_end = _is_particle(words[0], language) or _is_particle(words[-1], language)
        if loose_end or len(words) > LONGEST_TERM or any(map(_CODE.search, words)):
            continue
        parts = [part.lower() for word in words for part in _PARTS.split(word) if part]
        spelled = [respelled(part) for part in parts]
        if letters in spelled or len("".join(parts)) < 2 * len(letters):
            continue
        optional = [language.is_function_word(part) or len(part) == 1 for part in parts]
        if (initials := _initials_used(letters, spelled, optional)) > most:
            best, most = words, initials
    if best:
        yield Definition(short, " ".join(best))


def _initials_used(letters: str, parts: Sequence[str], optional: Sequence[bool]) -> float:
    """How many parts give their initial, if they spell `letters` in order; negative if not.

    Each part gives its initial unless it is optional, and may then give further letters.
    """

    @cache
    def best(done: int, part: int) -> float:
        if part == len(parts):
            return 0 if done == len(letters) else -float("inf")
        found = best(done, part + 1) if optional[part] and part else -float("inf")
        word = parts[part]
        if word.startswith("ex") and letters[done : done + 1] == "x":  # as in XML
            word = word[1:]
        if word[:1] == letters[done : done + 1]:
            rest = iter(word)
            while done < len(letters) and letters[done] in rest:
                done += 1
                found = max(found, 1 + best(done, part + 1))
        return found

    return best(0, 0) if parts else 0
