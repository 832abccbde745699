"""Signs that a text was altered to get past a check. They are reported, and change no score."""

import regex

from wordkin.reuse.answers import Tampering, TamperingKind
from wordkin.text.disguises import INVISIBLE, NARROW_SPACE

# Other scripts have everyday uses for invisible characters, and all have one for the soft hyphen.
_LETTER = r"[\p{L}&&[\p{Latin}\p{Cyrillic}\p{Greek}]]"
_UNSEEN = rf"[[{INVISIBLE}--\u00ad]{NARROW_SPACE}]"
_HIDDEN = rf"{_UNSEEN}(?<={_LETTER}.){_UNSEEN}*+(?={_LETTER})"
_FOREIGN = r"[\p{Cyrillic}οΟ]"  # other Greek letters are at home in the names of science
_MIXED = rf"{_FOREIGN}(?:(?<=\p{{Latin}}.)|(?=\p{{Latin}}))\p{{L}}*+"
_RUN_TOGETHER = rf"\b(?![acgtuACGTU]{{40}}|\p{{Lu}}{{40}}){_LETTER}{{40,}}+"  # but for genes

# Each sign, and how often it must occur: pasting from a web page leaves a few by accident.
_SIGNS: dict[TamperingKind, "tuple[regex.Pattern[str], int]"] = {
    "hidden_characters": (regex.compile(_HIDDEN, regex.V1), 8),
    "mixed_alphabets": (regex.compile(_MIXED, regex.V1), 5),
    "missing_spaces": (regex.compile(_RUN_TOGETHER, regex.V1), 2),
}


def signs_of_tampering(text: str, index: int, id: str | int | None) -> list[Tampering]:
    signs = []
    for kind, (pattern, fewest) in _SIGNS.items():
        if text.isascii() and kind != "missing_spaces":
            continue
        spans = [sign.span() for sign in pattern.finditer(text, concurrent=False)]
        if (count := len(spans)) >= fewest:
            start, end = spans[0][0], spans[-1][1]
            signs.append(
                Tampering(text=index, text_id=id, kind=kind, count=count, start=start, end=end)
            )
    return signs
