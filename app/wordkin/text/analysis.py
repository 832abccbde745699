"""The tokens that search indexes and scores: stems, and the parts of names, codes and versions.

A text gives a sequence of tokens that does not depend on letter case, and phrases are matched
against that. `max_wal_size` stands in it as three tokens. Other ways to find a word are extras:
`maxwalsize`, the parts of `camelCase`, the `4.1` of `v4.1.7`, and `IT` as no function word.
"""

import re
import struct
import zlib
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import cache, lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np
import regex

from wordkin.arrays import Array
from wordkin.text import segmenting
from wordkin.text.compounds import part_tokens
from wordkin.text.forms import index_key
from wordkin.text.language import Language, language_of
from wordkin.text.tokenizer import Token, Tokenizer

ANALYSIS_VERSION = 2  # raise it with any change to an `IndexEntry`, and indexes are made again

# A row of a forward index. `key` and `word` are `hashed`, and `start` is within the passage.
TOKEN = np.dtype(
    [("key", "<u4"), ("word", "<u4"), ("start", "<u2"), ("length", "u1"), ("field", "u1")]
)
FUNCTION_WORD = "_"  # begins such a word's key, so that "can" is no form of "cans"
_GAP = "|"  # a term that no query has, which keeps a phrase from running on
_LONGEST_WORD = 200  # characters
_LONGEST_REMEMBERED = 60
_REMEMBERED_RUNS = 2**17

_SPACE = re.compile(r"\s")
_FLAG = re.compile(r"""[\[(`'"]*-([^\W\d_][\w-]+)""")  # a command's, as in `ls -la`
_VERSION = re.compile(r"v?(\d+(?:\.\d+)+)")
_NUMBERED_NAME = re.compile(r"([^\W\d]{3,})(\d[\d.]*)")  # covid19, python3.11
_HUMP = regex.compile(r"(?<=[\p{Ll}\d])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})")


class Field(IntEnum):
    TEXT = 0
    HEADING = 1  # of the headings above the passage
    TITLE = 2  # or a keyword, or the file's name


class Piece(NamedTuple):
    key: str
    word: str
    start: int
    end: int


class Word(NamedTuple):
    """A token of the text, and the pieces by which it can be found."""

    whole: Piece
    sequence: list[Piece]  # `whole` alone, or its parts between hyphens, dots and underscores
    subwords: list[Piece]  # of camelCase and covid19
    aliases: list[Piece]  # the shorter versions that it belongs to, or a name's .extension


class IndexEntry(NamedTuple):
    terms: str  # between spaces, for an inverted index with positions
    tokens: bytes  # `TOKEN` rows, for scoring


class _Run(NamedTuple):
    """What the characters between two spaces add to an entry."""

    terms: str
    tokens: bytes
    extra_terms: str
    extra_tokens: bytes


def hashed(text: str) -> int:
    return zlib.crc32(text.encode(errors="surrogatepass"))


def flag_key(word: str) -> str:
    return f"-{word[:_LONGEST_WORD].lower()}"


class Analyzer:
    """Get one from `analyzer_of`."""

    def __init__(self, language: Language) -> None:
        self.language, self.tokenizer = language, language.tokenizer
        self.id = f"{ANALYSIS_VERSION}-{language.code}-{self.tokenizer.language}"
        self._remembered_run = lru_cache(_REMEMBERED_RUNS)(self._run)
        self.key = lru_cache(_REMEMBERED_RUNS)(self._key)

    def words(self, text: str) -> list[Word]:
        tokens = self.tokenizer.tokens(text)
        return [self._word(text, token) for token in tokens if len(token.word) <= _LONGEST_WORD]

    def sequence(self, text: str) -> list[str]:
        """The keys of a phrase."""
        return [piece.key for word in self.words(text) for piece in word.sequence]

    def entry(self, fields: Sequence[tuple[Field, str]]) -> IndexEntry:
        """Each text has fewer than 65,536 characters."""
        terms, extra_terms, tokens, extra_tokens = list[str](), list[str](), [], []
        for field, text in fields:
            runs = _SPACE.split(text)
            lengths = np.fromiter(map(len, runs), np.uint16, len(runs))
            analyse = self._run if lengths.max() > _LONGEST_REMEMBERED else self._remembered_run
            own_terms, own, own_extra_terms, extras = zip(*map(analyse, runs), strict=True)
            starts = np.cumsum(lengths + 1, dtype=np.uint16) - lengths - 1
            terms += [*own_terms, f"{_GAP} "]
            extra_terms += own_extra_terms
            tokens.append(_placed(own, starts, field))
            extra_tokens.append(_placed(extras, starts, field))
        return IndexEntry("".join(terms + extra_terms), b"".join(tokens + extra_tokens))

    def _key(self, word: str) -> str:
        if word in self.language.stop_words:
            return FUNCTION_WORD + word
        if version := _VERSION.fullmatch(word):
            return version[1]
        return index_key(word, self.language.code)

    def _word(self, text: str, token: Token) -> Word:
        whole = self._piece(token)
        if text[token.start : token.end] == token.word and token.word.isalpha():
            return Word(whole, [whole], [], [])
        sequence = list(map(self._piece, part_tokens(self.tokenizer, text, token))) or [whole]
        subwords = list(chain.from_iterable(self._subwords(text, part) for part in sequence))
        aliases = list(chain.from_iterable(map(_shorter_versions, sequence + subwords)))
        last = sequence[-1]
        if len(sequence) > 1 and text[last.start - 1] == "." and last.word.isalpha():
            aliases.append(self._piece(Token(f".{last.word}", last.start - 1, last.end)))
        if len(token.word) > 1 and text[token.start : token.end].isupper():
            whole = whole._replace(key=whole.key.removeprefix(FUNCTION_WORD))  # IT, WHO
        return Word(whole, sequence, subwords, aliases)

    def _piece(self, token: Token) -> Piece:
        return Piece(self.key(token.word), *token)

    def _subwords(self, text: str, part: Piece) -> Iterator[Piece]:
        written, start = text[part.start : part.end], part.start
        numbered = _NUMBERED_NAME.fullmatch(written)
        humps = [*_HUMP.split(numbered[1]), numbered[2]] if numbered else _HUMP.split(written)
        for hump in humps if len(humps) > 1 else ():
            yield self._piece(Token(self.tokenizer.normalize(hump), start, start + len(hump)))
            start += len(hump)

    def _run(self, run: str) -> _Run:
        sequence, extras, extra_terms = [], [], ""
        for word in self.words(run):
            sequence += word.sequence
            whole = [] if word.sequence == [word.whole] else [word.whole]
            for group in filter(None, (whole, word.subwords, word.aliases)):
                extras += group
                extra_terms += f"{_terms(group)}{_GAP} "
        if flag := _FLAG.match(run):
            extra_terms += f"{flag_key(flag[1])} "
        return _Run(_terms(sequence), _packed(sequence), extra_terms, _packed(extras))


def analyzer_of(language: Language) -> Analyzer:
    """Search ignores case and punctuation, whatever the model's own tokenizer does."""
    is_spaced = language.code in segmenting.LANGUAGES and not language.tokenizer.segments
    return _analyzer(language.code, "en" if is_spaced else language.code)


@cache
def _analyzer(code: str, word_rules: str) -> Analyzer:
    return Analyzer(language_of(Tokenizer(language=word_rules), code))


def _shorter_versions(piece: Piece) -> list[Piece]:
    numbers = piece.key.split(".") if _VERSION.fullmatch(piece.key) else []
    ends = range(2, min(len(numbers), 4))
    return [piece._replace(key=".".join(numbers[:end])) for end in ends]


def _terms(pieces: list[Piece]) -> str:
    return "".join(f"{piece.key} " for piece in pieces)


def _packed(pieces: list[Piece]) -> bytes:
    return b"".join(
        struct.pack("<IIHBx", hashed(key), hashed(word), start, min(end - start, 255))
        for key, word, start, end in pieces
    )


def _placed(packed: Sequence[bytes], starts: Array, field: Field) -> bytes:
    """The runs' tokens, with offsets into the text where they had them into their runs."""
    tokens = np.frombuffer(bytearray().join(packed), TOKEN)
    sizes = np.fromiter(map(len, packed), np.int64, len(packed)) // TOKEN.itemsize
    tokens["start"] += np.repeat(starts, sizes)
    tokens["field"] = field
    return tokens.tobytes()
