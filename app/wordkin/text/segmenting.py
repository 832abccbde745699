"""Cutting text into words where its script has no spaces, by ICU's dictionaries."""

from collections.abc import Iterator
from functools import cache
from typing import Any

import regex

from wordkin.errors import InputError, import_extra

SCRIPTS = {
    "ja": r"\p{Hiragana}\p{Katakana}ーｰﾞﾟ",
    "zh": r"\p{Han}",
    "th": r"\p{Thai}",
    "lo": r"\p{Lao}",
    "km": r"\p{Khmer}",
    "my": r"\p{Myanmar}",
}
LANGUAGES = frozenset([*SCRIPTS, "yue"])
_LETTERS = "".join(SCRIPTS.values())
UNSPACED = regex.compile(rf"([{_LETTERS}][{_LETTERS}\p{{M}}]*+)")


def segments(text: str) -> Iterator[str]:
    """Each word of an unspaced script, and whatever lies between. They add up to `text`.

    ICU sees one stretch of letters at a time, so a word is cut alike in a corpus and in a query.
    """
    for place, stretch in enumerate(UNSPACED.split(text, concurrent=False)):
        if place % 2:
            yield from word_breaker()(stretch, "")
        elif stretch:
            yield stretch


@cache
def word_breaker() -> Any:
    try:
        return import_extra("icu4py.breakers", "segment").WordBreaker
    except InputError as error:
        raise InputError(
            "A model of Chinese, Japanese or Thai cuts text into words with ICU, where it is "
            "built and where it is served, unless it is built from spaced text with --tokenizer "
            f"whitespace. {error}"
        ) from error
