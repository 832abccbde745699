"""A model's language: its function words, its sentence rules and its words' forms."""

from dataclasses import dataclass, field

from wordkin.text.words import forms
from wordkin.text.words.sentences import split_sentences
from wordkin.text.words.stop_words import ENGLISH
from wordkin.text.words.tokenizer import Tokenizer


@dataclass(frozen=True)
class Language:
    code: str = "en"
    stop_words: frozenset[str] = field(default=ENGLISH, repr=False)

    def is_function_word(self, word: str) -> bool:
        """Where case is kept, "The" is one as "the" is, and "US" is none."""
        return word in self.stop_words or word[:1].lower() + word[1:] in self.stop_words

    def sentences(self, text: str) -> list[str]:
        """They add up to `text`."""
        return split_sentences(text, self.code)

    def form_keys(self, word: str) -> frozenset[str]:
        """Words that share a key are forms of one word, unless their vectors disagree."""
        return forms.form_keys(word, self.code)


def language_of(tokenizer: Tokenizer, code: str) -> Language:
    """The rules that go with a tokenizer's version. Version 1 has English stop words for all."""
    return Language(code)
