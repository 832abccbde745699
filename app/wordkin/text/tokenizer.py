"""The one tokenizer, for building and for queries.

No token crosses white space. The build relies on that to tokenise each distinct run of
non-space characters once, however often it occurs.
"""

from collections.abc import Callable
from functools import cache, partial
from typing import Any, Literal, NamedTuple

import regex
from pydantic import BaseModel, ConfigDict

from wordkin.text import normalizing, patterns, segmenting


class Token(NamedTuple):
    """A normalised word, and where it stands in the original text, in code points."""

    word: str
    start: int
    end: int


# Token's own constructor is Python code, and slower.
_new_token: Callable[[tuple[str, int, int]], Token] = partial(tuple.__new__, Token)


class Tokenizer(BaseModel):
    """Tokenizer settings. A model records them, so that queries meet the corpus's spelling."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    version: Literal[1, 2] = 2  # `store.upgrade` has the rules of version 1
    kind: Literal["words", "whitespace"] = "words"
    keep_case: bool = False
    language: str = "en"  # a bare code, such as "de"

    @property
    def closers(self) -> bytes:
        """Marks that no token ends in, so that they can be cut from the end of a run."""
        return patterns.CLOSERS if self.kind == "words" else b""

    @property
    def segments(self) -> bool:
        """Whether words are found by a dictionary, as the language puts no spaces between them."""
        return self.language in segmenting.LANGUAGES and self.kind == "words"

    @property
    def is_one_word(self) -> Callable[[str], bool]:
        """A quick test that most runs pass, and no run that `pieces` would split."""
        if self.language in patterns.ELIDED:  # one of the apostrophes counts as a letter
            return lambda run: run.isalnum() and "\u02bc" not in run
        return str.isalnum

    def normalize(self, text: str) -> str:
        if not text.isascii():
            text = normalizing.respell(text)
        elif "I" not in text:
            return text if self.keep_case else text.lower()
        return text if self.keep_case else normalizing.lower_case(text, self.language)

    def word_pattern(self) -> str:
        return patterns.words(self.language)

    def entry(self, text: str) -> str:
        """A word or phrase as a vocabulary spells it."""
        return " ".join(self.normalize(text).split())

    def words(self, text: str) -> list[str]:
        return [token.word for token in self.tokens(text)]

    def tokens(self, text: str) -> list[Token]:
        find = _compiled(self).tokens.finditer
        if text.isascii() and self.language not in normalizing.DOTLESS_I_LANGUAGES:
            # Normalising moves no offset, so one call does for all tokens.
            matches = find(self.normalize(text), concurrent=False)
            return [_new_token((match[0], match.start(), match.end())) for match in matches]
        tokens, offset = [], 0
        for segment in segmenting.segments(text) if self.segments else [text]:
            found = list(find(segment, concurrent=False))
            for word, match in zip(self._normalized([m[0] for m in found]), found, strict=True):
                if word:
                    tokens.append(Token(word, offset + match.start(), offset + match.end()))
            offset += len(segment)
        return tokens

    def spaced(self, text: str) -> str:
        """With spaces between its words, as `pieces` needs it."""
        return " ".join(segmenting.segments(text)) if self.segments else text

    def pieces(self, text: str) -> list[str]:
        """Words as they are written, "\\n" for each newline, and "" for punctuation."""
        pattern = _compiled(self).pieces
        # Releasing the interpreter's lock at every match would mean waiting for it as often.
        found: list[str] = pattern.findall(text, concurrent=False)
        return found

    def _normalized(self, words: list[str]) -> list[str]:
        return self.normalize("\n".join(words)).split("\n") if words else []


class _Patterns(NamedTuple):
    tokens: Any
    pieces: Any


@cache
def _compiled(tokenizer: Tokenizer) -> _Patterns:
    token = patterns.BETWEEN_SPACES if tokenizer.kind == "whitespace" else tokenizer.word_pattern()
    return _Patterns(regex.compile(token), regex.compile(rf"(\n|{token})|\S"))
