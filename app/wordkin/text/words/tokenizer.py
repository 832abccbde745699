"""The one tokenizer, for building and for queries.

No token crosses white space. The build relies on that to tokenise each distinct run of
non-space characters once, however often it occurs. It also takes a run of letters and digits
alone for one word.
"""

import unicodedata
from typing import Literal, NamedTuple

import regex
from pydantic import BaseModel, ConfigDict

_HYPHENS = "\u2010\u2011\u2012\ufe63\uff0d"
_APOSTROPHES = "\u2019\u2018\u02bc\uff07"
_INVISIBLE = "\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"

_RUN = rf"[\p{{L}}\p{{N}}][\p{{L}}\p{{N}}\p{{M}}{_INVISIBLE}]*+"
_JOINER = rf"[-.'&{_HYPHENS}{_APOSTROPHES}][{_INVISIBLE}]*+|_++|,(?<=\d,)(?=\d{{3}}(?!\d))"
_LEADING_DOT = r"""\.(?<=(?:^|[\s/])[\p{Ps}\p{Pi}"'*`]{0,3}\.)(?=\p{L})"""  # .NET
_SUFFIX = r"\+\+\d*+(?!\p{L})|\#(?![\p{L}\p{N}])"  # C++, C++17, C#

_PATTERNS = {
    "words": rf"(?:{_LEADING_DOT})?{_RUN}(?:(?:{_JOINER}){_RUN})*+(?:{_SUFFIX})?",
    "whitespace": rf"[^\s{_INVISIBLE}]\S*+",
}
_TOKENS = {kind: regex.compile(pattern) for kind, pattern in _PATTERNS.items()}
_PIECES = {kind: regex.compile(rf"(\n|{pattern})|\S") for kind, pattern in _PATTERNS.items()}
_RESPELLINGS = (
    dict.fromkeys(_HYPHENS, "-") | dict.fromkeys(_APOSTROPHES, "'") | dict.fromkeys(_INVISIBLE, "")
)
_RESPELLED = regex.compile(f"[{''.join(_RESPELLINGS)}]")


class Token(NamedTuple):
    """A normalised word, and where it stands in the original text, in code points."""

    word: str
    start: int
    end: int


class Tokenizer(BaseModel):
    """Tokenizer settings. A model records them, so that queries meet the corpus's spelling."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    # A change to any pattern above needs a new version here, with the old patterns kept.
    version: Literal[1] = 1
    kind: Literal["words", "whitespace"] = "words"
    keep_case: bool = False

    @property
    def closers(self) -> bytes:
        """Marks that no token ends in, so that they can be cut from the end of a run."""
        return b',.;:)"' if self.kind == "words" else b""

    def normalize(self, text: str) -> str:
        if not text.isascii():
            text = _RESPELLED.sub(lambda match: _RESPELLINGS[match[0]], text)
            text = unicodedata.normalize("NFKC", text)
        return text if self.keep_case else text.lower()

    def entry(self, text: str) -> str:
        """A word or phrase as a vocabulary spells it."""
        return " ".join(self.normalize(text).split())

    def words(self, text: str) -> list[str]:
        return [self.normalize(word) for word in _TOKENS[self.kind].findall(text)]

    def tokens(self, text: str) -> list[Token]:
        if text.isascii():  # then normalising moves no offset, and one call does for all tokens
            matches = _TOKENS[self.kind].finditer(self.normalize(text), concurrent=False)
            return [Token(match[0], match.start(), match.end()) for match in matches]
        matches = _TOKENS[self.kind].finditer(text, concurrent=False)
        return [Token(self.normalize(match[0]), *match.span()) for match in matches]

    def pieces(self, text: str) -> list[str]:
        """Words as they are written, "\\n" for each newline, and "" for punctuation."""
        # Releasing the interpreter's lock at every match would mean waiting for it as often.
        found: list[str] = _PIECES[self.kind].findall(text, concurrent=False)
        return found
