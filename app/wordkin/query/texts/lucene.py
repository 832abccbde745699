"""Which terms Lucene's analysers leave whole.

Lucene refuses a whole synonyms file for one term that its analyser drops, or leaves a gap in, as
a stop filter does in `surface-to-air`.
"""

import regex

from wordkin.text import stop_words

_LETTERS = regex.compile(r"[\p{L}\p{M}]+")  # the finest that its tokenizers cut
_KEPT = regex.compile(r"[\p{L}\p{Nd}]")  # not ½ or ²
# Stop words of Lucene 8.7's that the language's list lacks.
_ALSO_DROPPED = {"de": {"anderr", "unse", "unsem", "unsen", "unses"}, "ru": {"ним"}}


def survives_analysis(term: str, language: str) -> bool:
    """By the language's own stop list, even for a model that was built with English's."""
    parts = {term.lower(), *_LETTERS.findall(term.lower())}
    stop_lists = (stop_words.of_language(language), _ALSO_DROPPED.get(language, set()))
    return bool(_KEPT.search(term)) and all(words.isdisjoint(parts) for words in stop_lists)
