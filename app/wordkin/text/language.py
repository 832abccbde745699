"""A model's language: its function words, its sentence rules and its words' forms."""

import re
from dataclasses import dataclass, field
from functools import cache

from wordkin.text import forms, patterns, segmenting, stop_words
from wordkin.text.normalizing import DOTLESS_I_LANGUAGES, lower_case
from wordkin.text.sentences import split_sentences, without_cut_tokens
from wordkin.text.tokenizer import Tokenizer

# Codes that are withdrawn or name a wider language, and the one that the libraries know.
_ALIASES = {"no": "nb", "iw": "he", "in": "id", "cmn": "zh"}


@dataclass(frozen=True)
class Language:
    code: str = "en"
    stop_words: frozenset[str] = field(default=stop_words.ENGLISH, repr=False)
    tokenizer: Tokenizer = field(default=Tokenizer(), repr=False)

    def is_function_word(self, word: str) -> bool:
        """Where case is kept, "The" is one as "the" is, and "US" is none."""
        if word in self.stop_words:
            return True
        return lower_case(word[:1], self.tokenizer.language) + word[1:] in self.stop_words

    def sentences(self, text: str) -> list[str]:
        """They add up to `text`."""
        return without_cut_tokens(split_sentences(text, self.code), self.tokenizer)

    def form_keys(self, word: str) -> frozenset[str]:
        """Words that share a key are forms of one word, unless their vectors disagree."""
        if self.tokenizer.language in DOTLESS_I_LANGUAGES:
            word = lower_case(word, self.tokenizer.language)
        return forms.form_keys(word, self.code)


@cache
def language_of(tokenizer: Tokenizer, code: str) -> Language:
    """Function words are spelled as tokens are, so they go with the tokenizer."""
    return Language(code, stop_words.of_language(tokenizer.language), tokenizer)


def language_code(written: str) -> str:
    """The "de" of DE, de-DE, de_DE.UTF-8 and German."""
    code = re.split(r"[-_.@]", written.strip().lower())[0]
    code = stop_words.codes_by_name().get(code, code) if len(code) > 3 else code
    return _ALIASES.get(code, code)


def language_warnings(code: str) -> list[str]:
    """Which rules apply, if the language has no stop list of its own."""
    if stop_words.has_list(code):
        return []
    has_rules = code in {*segmenting.LANGUAGES, *DOTLESS_I_LANGUAGES, *patterns.ELIDED}
    if has_rules or forms.knows(code):
        return [f"The language {code!r} has no stop list, so English's function words apply."]
    return [
        f"The language {code!r} is unknown, so general rules apply: words end at spaces and "
        "punctuation, function words are English's, sentences most likely end as in English, and "
        "inflected forms are not joined. --language takes a code such as de or pt-BR."
    ]
