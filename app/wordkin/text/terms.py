"""Multi-word terms: which spellings are one term, and finding terms among a text's tokens."""

import re
from collections.abc import Container, Mapping
from functools import cached_property, lru_cache

from wordkin.text import forms
from wordkin.text.tokenizer import Token

LONGEST_TERM = 10  # words

_BETWEEN_WORDS = re.compile(r"[ -]|(?<=')(?=\w\w)")  # the last as in "d'école"


@lru_cache(2**16)
def singular(word: str, language: str) -> str:
    """English keeps its other endings, as a table partition is no table partitioning."""
    if language != "en":
        return forms.lemma(word, language) if word.islower() else word
    if not word.endswith(("s", "men", "children")) or not word.islower() or "'" in word:
        return word
    if forms.in_dictionary(word, language):
        return forms.lemma(word, language)
    return word if len(word) < 4 or word.endswith(("ss", "us", "is")) else word.removesuffix("s")


def term_key(entry: str, language: str) -> str:
    """The same for "write-ahead log" and "write ahead logs", which share a row."""
    return "".join(singular(word, language) for word in _BETWEEN_WORDS.split(entry))


class TermFinder:
    """From any form of a multi-word entry to its id. Of several that fit, the commonest."""

    def __init__(self, ids: Mapping[str, int], language: str) -> None:
        self._ids, self._language = ids, language

    def __contains__(self, entry: object) -> bool:
        """Only in the forms that a build counts as the term."""
        return isinstance(entry, str) and term_key(entry, self._language) in self._by_key

    def find(self, entry: str) -> int | None:
        """A single word must be spelled as its entry is."""
        if entry in self._ids or not 0 < len(_BETWEEN_WORDS.findall(entry)) < 2 * LONGEST_TERM:
            return self._ids.get(entry)
        if not self.terms:
            return None
        found = self._by_key.get(term_key(entry, self._language))
        if found is None:
            found = self._ids.get(entry.replace(" ", "-"))
        return self._by_stems.get(self._stems(entry)) if found is None else found

    @cached_property
    def terms(self) -> dict[str, int]:
        return {entry: id for entry, id in self._ids.items() if " " in entry}

    @cached_property
    def _by_key(self) -> dict[str, int]:
        return {term_key(entry, self._language): id for entry, id in reversed(self.terms.items())}

    @cached_property
    def _by_stems(self) -> dict[str, int]:
        return {self._stems(entry): id for entry, id in reversed(self.terms.items())}

    def _stems(self, entry: str) -> str:
        words = _BETWEEN_WORDS.split(entry.lower())
        return "".join(forms.index_key(word, self._language) for word in words)


def join_terms(
    text: str, tokens: list[Token], entries: Container[str], longest: int
) -> list[Token]:
    """Join neighbours that spell an entry, longest first. Punctuation keeps them apart."""
    merged, position = [], 0
    while position < len(tokens):
        best = run = tokens[position]
        taken = 1
        for length, token in enumerate(tokens[position + 1 : position + longest], 2):
            if text[run.end : token.start].strip():
                break
            run = Token(f"{run.word} {token.word}", run.start, token.end)
            if run.word in entries:
                best, taken = run, length
        merged.append(best)
        position += taken
    return merged
