"""Seeing through characters that change a text's bytes and leave its look alone."""

import numpy as np
import regex

from wordkin.arrays import Array

# Character classes, for patterns compiled with regex.V1.
INVISIBLE = r"[\p{Default_Ignorable_Code_Point}\p{Cf}\p{Cc}--\s]"
NARROW_SPACE = r"[\u2006\u2009\u200a\u202f]"
_INVISIBLE = regex.compile(rf"{INVISIBLE}+", regex.V1)

# For each script, its letters that pass for Latin ones, and the Latin letters they pass for.
_LOOK_ALIKES = {
    "Cyrillic": (
        "АВЕЁКМНОРСТУХІЇЈЅԀԚԜҺӀҮѴавеёкмнорстухіїјѕԁԛԝһӏүѵ",
        "ABEËKMHOPCTYXIÏJSDQWHIYVabeëkmhopctyxiïjsdqwhlyv",
    ),
    "Greek": ("ΑΒΕΖΗΙΚΜΝΟΡΤΥΧϹͿαβεζικνορτυχϲϳ", "ABEZHIKMNOPTYXCJabezikvoptuxcj"),
    "Armenian": ("ՕՍՏօսհոզց", "OUSouhnqg"),
    "Latin": ("ɑɡıȷ", "agij"),
}
_TO_LATIN = str.maketrans(*map("".join, zip(*_LOOK_ALIKES.values(), strict=True)))
# Reversed, so that of two look-alikes of one Latin letter, the first and commoner one is used.
_FROM_LATIN = [
    str.maketrans(latin[::-1], own[::-1])
    for own, latin in (_LOOK_ALIKES["Cyrillic"], _LOOK_ALIKES["Greek"])
]
_GREEK = regex.compile(r"\p{Greek}")
_GREEK_CAPITALS = str.maketrans("HNYM", "ηνυμ")


def visible(text: str) -> str:
    return text if text.isascii() and text.isprintable() else str(_INVISIBLE.sub("", text))


def without_invisibles(text: str) -> tuple[str, Array]:
    """The characters that show, and where each of them stands in `text`."""
    shows = np.ones(len(text), bool)
    for hidden in _INVISIBLE.finditer(text):
        shows[hidden.start() : hidden.end()] = False
    return visible(text), np.flatnonzero(shows)


def skeleton(word: str) -> str:
    """One lower-case spelling for all words that look like this one, in whichever script."""
    latin = word.translate(_TO_LATIN)
    if _GREEK.search(latin):
        # These capitals look like other Latin letters than their small forms do.
        latin = latin.translate(_GREEK_CAPITALS).lower().translate(_TO_LATIN)
    return latin.lower()


def undisguised(word: str) -> str:
    """In Latin letters, if it has some and the rest pass for them."""
    latin = word.translate(_TO_LATIN)
    return latin if latin.isascii() and any(map(str.isascii, word)) else word


def spellings(word: str) -> list[str]:
    """The word as written, and as it would be if wholly Latin, Cyrillic or Greek."""
    if word.isascii():
        return [word]
    latin = word.translate(_TO_LATIN)
    return [word, latin, *(latin.translate(table) for table in _FROM_LATIN)]
