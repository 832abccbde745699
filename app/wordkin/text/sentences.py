"""Splitting text into sentences."""

import re
from itertools import accumulate, pairwise

import sentencex

from wordkin.text.tokenizer import Tokenizer

# sentencex takes the space before a full stop for one byte, and cannot be handed a surrogate.
_UNFIT = re.compile(r"[^\S\x00-\x7f](?=\.)|[\ud800-\udfff]")


def split_sentences(text: str, language: str) -> list[str]:
    """They add up to `text`, whatever it holds."""
    try:
        found = sentencex.segment(language, text if text.isascii() else _UNFIT.sub(" ", text))
    except BaseException as error:
        if type(error).__name__ != "PanicException":  # Rust's panic has no class to import
            raise
        return [text]
    return [text[start:end] for start, end in pairwise([0, *accumulate(map(len, found))])]


def without_cut_tokens(sentences: list[str], tokenizer: Tokenizer) -> list[str]:
    """Undo the cuts that fall inside a token, such as ASP.NET or a URL."""
    if not any("!" <= sentence[-1] <= "~" for sentence in sentences[:-1]):
        return sentences
    text, cuts = "".join(sentences), dict.fromkeys([0, *accumulate(map(len, sentences))])
    for token in tokenizer.tokens(text):
        if not token.word.isalnum():
            for inside in range(token.start + 1, token.end):
                cuts.pop(inside, None)
    return [text[start:end] for start, end in pairwise(cuts)]
