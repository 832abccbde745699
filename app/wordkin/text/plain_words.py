"""Words as the reuse check and its archive cut them: runs of letters and digits.

This is cruder than a model's tokenizer on purpose. "object-oriented" must meet "object oriented"
whatever the model's settings, and scripts without spaces are matched letter by letter.
An archive's index depends on these rules, so a change needs a new version of that part.
"""

import unicodedata

import regex

from wordkin.text.disguises import skeleton

UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_RUN = rf"[\p{{L}}\p{{N}}--[{UNSPACED}]][\p{{L}}\p{{N}}\p{{M}}--[{UNSPACED}]]*+"
WORD = regex.compile(
    rf"({_RUN}(?:(?:['’ʼ]|[.,](?<=\d.)(?=\d)){_RUN})*+|[{UNSPACED}]\p{{M}}*+)", regex.V1
)


def normalized(word: str) -> str:
    return unicodedata.normalize("NFKC", word).replace("’", "'").replace("ʼ", "'")


def word_key(word: str) -> str:
    """The same for a word in any letter case and any disguise."""
    return word.lower() if word.isascii() else skeleton(normalized(word))
