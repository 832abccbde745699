"""A language's common words, from wordfreq."""

import re
from collections.abc import Mapping
from itertools import product

from wordkin.text.forms import in_dictionary


def frequency_bands(language: str) -> list[tuple[list[str], float]]:
    """Case-folded words that have one share of general text, the most frequent first."""
    import wordfreq

    code = {"hr": "sh", "sr": "sh", "bs": "sh", "tl": "fil"}.get(language, language)
    # Asked for a language that it lacks, wordfreq would answer with another.
    if not (path := wordfreq.available_languages().get(code)):
        return []
    bands = enumerate(wordfreq.read_cBpack(path))
    return [(words, wordfreq.cB_to_freq(-band)) for band, words in bands]


def general_frequencies(language: str) -> Mapping[str, float]:
    return {word: share for words, share in frequency_bands(language) for word in words}


def unfolded(word: str, language: str) -> str:
    """Folding case took the ß from German words, and the final ς from Greek ones."""
    if language == "de" and "ss" in word and word.count("ss") <= 3:
        choices = [("ß", "ss") if part == "ss" else (part,) for part in re.split("(ss)", word)]
        spellings = ["".join(parts) for parts in product(*choices)]
        known = [spelling for spelling in spellings if in_dictionary(spelling, language)]
        return known[0] if known else word
    return word[:-1] + "ς" if word.endswith("σ") else word
