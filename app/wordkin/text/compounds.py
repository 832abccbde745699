"""The parts of a compound that is written with hyphens, underscores or dots."""

import regex

from wordkin.text.tokenizer import Token, Tokenizer

# An apostrophe, the signs of C++ and the marks within a number cut nothing.
_PART = regex.compile(r"[\p{L}\p{N}](?:[\p{L}\p{N}\p{M}\p{Cf}'’‘＇+#]|(?<=\d)[.,](?=\d))*+")


def parts(word: str) -> list[str]:
    """covid and 19 for covid-19. A simple word has none."""
    found = [] if word.isalnum() else _PART.findall(word)
    return found if len(found) > 1 else []


def part_tokens(tokenizer: Tokenizer, text: str, token: Token) -> list[Token]:
    """The parts of one of the text's tokens, each with its own offsets."""
    if not parts(token.word):
        return []
    matches = _PART.finditer(text, token.start, token.end)
    return [Token(tokenizer.normalize(match[0]), *match.span()) for match in matches]
