"""Finding typed words among imported ones, which were spelled by another program's rules."""

from collections.abc import Mapping
from functools import cached_property

from wordkin.text.language import Language
from wordkin.text.terms import join_terms
from wordkin.text.tokenizer import Token

_LONGEST_PHRASE = 5  # words; each one more slows the reading of every text


class ImportedWords:
    """`ids` has the words by falling frequency. To fold a word is to normalise it in lower case."""

    def __init__(self, ids: Mapping[str, int], language: Language) -> None:
        self._ids, self._language, self._tokenizer = ids, language, language.tokenizer
        self._fold = language.tokenizer.model_copy(update={"keep_case": False}).entry

    def commonest(self, word: str) -> str:
        """The word's most frequent spelling in any case, or the word itself if there is none."""
        folded = self._fold(word)
        spellings = [w for w in (folded, self._unfolded.get(folded, folded)) if w in self._ids]
        return min(spellings, key=self._ids.__getitem__, default=word)

    def tokens(self, text: str) -> list[Token]:
        """With phrases joined, and a missing word in its commonest spelling."""
        tokens = self._tokenizer.tokens(text)
        if self._phrases:
            tokens = self._with_phrases(text, tokens)
        return [
            token if token.word in self._ids else token._replace(word=self.commonest(token.word))
            for token in tokens
        ]

    def _with_phrases(self, text: str, tokens: list[Token]) -> list[Token]:
        """A phrase is found in any case, and given as it was typed."""
        single = {(token.start, token.end): token for token in tokens}
        folded = [Token(self._fold(word), start, end) for word, start, end in tokens]
        return [
            single.get((start, end)) or Token(self._as_typed(text[start:end]), start, end)
            for _, start, end in join_terms(text, folded, self._phrases, _LONGEST_PHRASE)
        ]

    def _as_typed(self, phrase: str) -> str:
        return " ".join(self._tokenizer.words(phrase))

    @cached_property
    def _unfolded(self) -> dict[str, str]:
        """The commonest of the words that folding changes, by what it makes of them."""
        found = dict[str, str]()
        for word in self._ids:
            if (folded := self._fold(word)) != word:
                found.setdefault(folded, word)
        return found

    @cached_property
    def _phrases(self) -> frozenset[str]:
        """Files list "in the" and "The Who" too, which would swallow ordinary words."""
        phrases = (self._fold(word).split() for word in self._ids if " " in word)
        return frozenset(
            " ".join(words)
            for words in phrases
            if words and self._language.stop_words.isdisjoint((words[0], words[-1]))
        )
