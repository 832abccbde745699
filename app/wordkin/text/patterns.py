"""What a token looks like.

Models depend on these patterns: a change needs a new tokenizer version, with the old rules in
`store.upgrade`. No token crosses white space or ends in one of `CLOSERS`.
"""

import regex

from wordkin.text.normalizing import (
    APOSTROPHES,
    HEBREW_LETTER,
    HYPHENS,
    INVISIBLE,
    MIDDLE_DOTS,
)

CLOSERS = b',.;:)"'
BETWEEN_SPACES = rf"[^\s{INVISIBLE}]\S*+"

RUN = rf"[\p{{L}}\p{{N}}][\p{{L}}\p{{N}}\p{{M}}{INVISIBLE}]*+"
JOINER = rf"[-.'&{HYPHENS}{APOSTROPHES}][{INVISIBLE}]*+|_++|,(?<=\d,)(?=\d{{3}}(?!\d))"
LEADING_DOT = r"""\.(?<=(?:^|[\s/])[\p{Ps}\p{Pi}"'*`]{0,3}\.)(?=\p{L})"""  # .NET
SUFFIX = r"\+\+\d*+(?!\p{L})|\#(?![\p{L}\p{N}])"  # C++, C++17, C#

_CATALAN_DOT = rf"[{MIDDLE_DOTS}](?<=[lL].)(?=[lL])"
# A typed quotation mark is gershayim before an acronym's last letter. Elsewhere it opens a quote.
_GERSHAYIM = (
    rf"[\u05f3\u05f4]|[\"”](?<={HEBREW_LETTER}\p{{M}}*.)"
    rf"(?={HEBREW_LETTER}\p{{M}}*(?:ים|ית|ות|י|ה)?(?!\p{{L}}))"
)

# An address begins as a word does, so only its rest is matched. That keeps plain words fast.
_PATH = r"[\p{L}\p{N}\p{M}!#-(*-;=?@\\^_~]*[\p{L}\p{N}\p{M}/=_#-]"
_REST_OF_URL = rf"://{_PATH}|[/?:](?<=(?<![\w.])[wW]{{3}}\.[\w.-]{{3,253}}.){_PATH}"
_REST_OF_EMAIL = (
    r"(?:[+%][\w.+%-]{1,64}+)?@(?:[\p{L}\p{N}][\p{L}\p{N}-]*+\.)+\p{L}{2,}+(?![\p{L}\p{N}])"
)
_ADDRESS = regex.compile(r".://.|^[wW]{3}\.[^.]+\..|.@.+\.\p{L}{2,}$")

# Signs such as © and ↔ are emoji only in name, unless a variation selector asks for the picture.
_PICTURE = (
    r"[\u2190-\u3299\U0001f000-\U0001faff]"
    r"(?:(?<=\p{Emoji_Presentation}|[\u2600-\u27bf\U0001f000-\U0001faff])|(?=\ufe0f))"
    r"(?<=\p{Emoji})"
)
_VARIATION = r"[\p{Emoji_Modifier}\ufe0e\ufe0f\U000e0020-\U000e007f]*+"
_FLAG = r"[\U0001f1e6-\U0001f1ff]{2}"
_EMOJI = rf"{_FLAG}|{_PICTURE}{_VARIATION}(?:\u200d\p{{Extended_Pictographic}}{_VARIATION})*+"

# What stands before the apostrophe. Other words with one, such as aujourd'hui, stay whole.
ELIDED = {
    "fr": ["c", "d", "j", "l", "m", "n", "s", "t", "qu", "jusqu", "lorsqu", "puisqu", "quoiqu"],
    "it": [
        "c",
        "d",
        "l",
        "m",
        "s",
        "t",
        "v",
        "un",
        "all",
        "dall",
        "dell",
        "nell",
        "sull",
        "coll",
        "quell",
        "quest",
    ],
    "ca": ["d", "l", "m", "n", "s", "t"],
}
_APOSTROPHE = f"['{APOSTROPHES}]"
_ITALIAN_ELISION = rf"\p{{Latin}}{{2,20}}+{_APOSTROPHE}(?=(?i:[aeiouhàèéìòù]))"  # anch'io, dov'è
_CATALAN_ENCLITIC = rf"{_APOSTROPHE}(?i:ls?|ns?|[mst])(?![\p{{L}}\p{{N}}\p{{M}}])"  # porta'l


def words(language: str) -> str:
    joiner, tokens = f"{JOINER}|{_CATALAN_DOT}|{_GERSHAYIM}", []
    if language in ELIDED:
        tokens.append(f"(?i:{'|'.join(ELIDED[language])}){_APOSTROPHE}")
    if language == "it":
        tokens.append(_ITALIAN_ELISION)
    if language == "ca":
        tokens.append(rf"(?<=\p{{L}}){_CATALAN_ENCLITIC}")
        joiner = f"(?!{_CATALAN_ENCLITIC})(?:{joiner})"
    ending = f"{_REST_OF_URL}|{_REST_OF_EMAIL}|{SUFFIX}"
    # Most words end at a space, and are spared the rest.
    word = rf"(?:{LEADING_DOT})?{RUN}(?:(?= )|(?:(?:{joiner}){RUN})*+(?:{ending})?)"
    return "|".join([*tokens, word, _EMOJI])


def is_address(word: str) -> bool:
    """Whether a token is a URL or an e-mail address."""
    return not word.isalnum() and _ADDRESS.search(word) is not None
