"""One spelling for the ways in which a word can be written."""

import re
import unicodedata

import regex

HYPHENS = "\u2010\u2011\u2012\ufe63\uff0d"
APOSTROPHES = "\u2019\u2018\u02bc\uff07"
INVISIBLE = "\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"
MIDDLE_DOTS = "\u00b7\u0387\u2022\u2027\u2219\u22c5"
HEBREW_LETTER = "[\u05d0-\u05ea]"
DOTLESS_I_LANGUAGES = ("tr", "az")

RESPELLINGS = (
    dict.fromkeys(HYPHENS, "-") | dict.fromkeys(APOSTROPHES, "'") | dict.fromkeys(INVISIBLE, "")
)
# Also variation selectors, and Arabic vowels that stand alone, to which NFKC would add a space.
_RESPELLED = re.compile(f"[{''.join(RESPELLINGS)}\ufe0e\ufe0f\ufe70-\ufe7f]")
_PICTURE = regex.compile(r"\p{Extended_Pictographic}")
_NEEDS_MENDING = re.compile(f"[\u0591-\u06ed{MIDDLE_DOTS}]")
_MENDS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        ("[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7]", ""),  # Hebrew points and accents
        ("[\u0610-\u061a\u064b-\u0652\u0656-\u065f\u0670\u06d6-\u06ed]", ""),  # Arabic's
        ("\u0640", ""),  # the tatweel, which only stretches a word
        (f'["”](?<={HEBREW_LETTER}.)(?={HEBREW_LETTER})', "\u05f4"),  # gershayim
        (f"'(?<={HEBREW_LETTER}.)(?={HEBREW_LETTER})", "\u05f3"),  # geresh
        (f"[{MIDDLE_DOTS}](?<=[lL].)(?=[lL])", "·"),
    ]
]


def respell(text: str) -> str:
    """NFKC, with one hyphen, one apostrophe and no invisible characters.

    The vowel marks that Arabic and Hebrew writers mostly leave out go too.
    """
    text = unicodedata.normalize("NFKC", _RESPELLED.sub(_respelling_outside_emoji, text))
    if _NEEDS_MENDING.search(text):
        for pattern, replacement in _MENDS:
            text = pattern.sub(replacement, text)
    return text


def lower_case(text: str, language: str) -> str:
    """Python would make two characters of İ, and an i of Turkish's I."""
    if language in DOTLESS_I_LANGUAGES:
        text = text.replace("I", "ı")
    return text.replace("İ", "i").lower()


def _respelling_outside_emoji(match: re.Match[str]) -> str:
    joins_emoji = match[0] == "\u200d" and _PICTURE.match(match.string, match.end())
    return match[0] if joins_emoji else RESPELLINGS.get(match[0], "")
