"""Which terms Lucene's analysers leave whole.

Lucene refuses a whole synonyms file for one term that its analyser drops, or leaves a gap in, as
a stop filter does in `surface-to-air`.
"""

import regex

from wordkin.text import stop_words

_LETTERS = regex.compile(r"[\p{L}\p{M}]+")  # the finest that its tokenizers cut
_KEPT = regex.compile(r"[\p{L}\p{Nd}]")  # not ½ or ²
# Lucene drops only these in English, so "heap-only tuples" and "turn off" are safe.
_ENGLISH = """a an and are as at be but by for if in into is it no not of on or such that the their
    then there these they this to was will with"""
# Stop words of Lucene 8's that the language's list lacks.
_ALSO_DROPPED = {"de": {"anderr", "unse", "unsem", "unsen", "unses"}, "ru": {"ним"}}


def survives_analysis(term: str, language: str) -> bool:
    """By the language's own stop list, even for a model that was built with English's."""
    parts = {term.lower(), *_LETTERS.findall(term.lower())}
    own = _ENGLISH.split() if language == "en" else stop_words.of_language(language)
    stop_lists = (own, _ALSO_DROPPED.get(language, set()))
    return bool(_KEPT.search(term)) and all(map(parts.isdisjoint, stop_lists))
