"""Reading word vectors from word2vec, GloVe and fastText files."""

import io
import re
import reprlib
import struct
import unicodedata
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple, cast

import numpy as np

from wordkin.arrays import Array
from wordkin.errors import InputError
from wordkin.readers import sources
from wordkin.readers.sources import EncodingErrors
from wordkin.store import vector_rows
from wordkin.store.exporting import NO_BREAK_SPACE, check_joiner
from wordkin.store.vector_rows import MOST_DIMENSIONS, Entry, ImportFormat
from wordkin.text.language import language_code

_LARGEST_VALUE = 1e18  # a vector's squared length must fit a float32
_CONCEPT = re.compile(r"/c/([a-z]{2,3}(?:-[\w-]+)?)/(.+)")
_FASTTEXT_MODEL = "is a fastText model. Import the .vec file that comes with it."
_OTHER_FILES = {
    b"\xba\x16\x4f\x2f": _FASTTEXT_MODEL,
    b"PK\x03\x04": "is a zip archive. Unpack it, and import a file from it.",
    b"\x93NUMPY": "is a NumPy array, which holds no words. Save the vectors in word2vec format.",
    b"\x80": "is a Python pickle. From gensim, save the vectors with save_word2vec_format.",
}


class WordVectors(NamedTuple):
    words: list[str]
    vectors: Array
    warnings: list[str]


def read_vectors(
    location: str | Path,
    format: ImportFormat = "auto",
    *,
    encoding: str = "utf-8",
    encoding_errors: EncodingErrors = "strict",
    max_vocab: int | None = None,
    phrase_joiner: str = NO_BREAK_SPACE,
    language: str = "en",
) -> WordVectors:
    """Words in the file's order. Of a repeated word, the first vector is kept."""
    name = sources.display(location)
    sources.check_encoding(encoding)
    check_joiner(phrase_joiner)
    if max_vocab is not None and max_vocab < 1:
        raise InputError("--max-vocab must be at least 1.")
    keys, replaced = _Keys(language_code(language), phrase_joiner), Counter[str]()

    def decode(key: bytes) -> str:
        word = key.decode(encoding, encoding_errors)
        if "\ufffd" in word:
            replaced[name] += len(word) - len(key.decode(encoding, "ignore"))
        return word

    with (
        sources.open_binary(location) as opened,
        io.BufferedReader(cast(io.RawIOBase, opened)) as file,
        np.errstate(over="ignore"),  # what overflows is reported with its line
    ):
        head = file.peek()
        _refuse_other_files(head, name)
        if format == "word2vec-binary" or (format == "auto" and vector_rows.is_binary(head)):
            entries = vector_rows.binary_entries(file, name, decode, keys.wanted)
        else:
            lines = sources.decode_lines(
                file, name, encoding, errors=encoding_errors, replaced=replaced
            )
            entries = vector_rows.text_entries(lines, name, format, keys.wanted)
        read = _collect(entries, name, max_vocab, keys)
    if keys.left_out:
        read.warnings.append(
            f"Read the words of --language {keys.language} from {name}, and left out "
            f"{keys.left_out.total():,} in other languages."
        )
    if replaced.total():
        read.warnings.append(sources.describe_replaced(replaced))
    return read


def _refuse_other_files(head: bytes, name: str) -> None:
    if _is_early_fasttext(head):
        raise InputError(f"{name} {_FASTTEXT_MODEL}")
    for start, explanation in _OTHER_FILES.items():
        if head.startswith(start):
            raise InputError(f"{name} {explanation}")


def _is_early_fasttext(head: bytes) -> bool:
    """The first models had no magic number, and begin with their settings as 32-bit integers."""
    dim, *_, loss, model = struct.unpack_from("<8i", head.ljust(32, b"\0"))
    return 1 <= dim <= MOST_DIMENSIONS and loss in (1, 2, 3) and model in (1, 2, 3)


class _Keys:
    """From a file's keys to words. ConceptNet's, such as /c/en/ice_cream, name their language."""

    def __init__(self, language: str, joiner: str) -> None:
        self.language, self.joiner = language, joiner
        self.left_out = Counter[str]()  # by language

    def wanted(self, key: str) -> bool:
        concept = _CONCEPT.fullmatch(key)
        if concept and language_code(concept[1]) != self.language:
            self.left_out[concept[1]] += 1
            return False
        return True

    def word(self, key: str) -> str:
        """As a query will type it: accents composed, and a phrase with its spaces."""
        concept = _CONCEPT.fullmatch(key)
        written, joiner = (concept[2], "_") if concept else (key, self.joiner)
        word = unicodedata.normalize("NFC", written)
        parts = word.replace(NO_BREAK_SPACE, joiner).split(joiner)
        return " ".join(parts) if all(parts) else word


def _collect(entries: Iterable[Entry], name: str, limit: int | None, keys: _Keys) -> WordVectors:
    words, values, repeats, dim = dict[str, None](), bytearray(), [], 0
    for place, written, vector in entries:
        if not np.abs(vector).max() < _LARGEST_VALUE:
            raise InputError(
                f"{name}, {place}: the vector of {reprlib.repr(written)} holds NaN, infinity or a "
                f"number beyond {_LARGEST_VALUE:g}. Remove that word, or save the vectors again."
            )
        word = keys.word(written)
        if word in words:
            repeats.append(f"{reprlib.repr(word)}, {place}")
            continue
        words[word], dim = None, len(vector)
        values += vector.tobytes()
        if len(words) == limit:
            break
    vectors = np.frombuffer(values, np.float32).reshape(len(words), dim)
    if keys.left_out and not words:
        raise InputError(
            f"{name} has no words in {keys.language!r}. Choose one of its languages with "
            f"--language: {', '.join(code for code, _ in keys.left_out.most_common(20))}."
        )
    if not vectors.any():
        raise InputError(f"{name} holds no vectors{' but zeros' if words else ''}.")
    repeated = f"{name} repeats a word {len(repeats):,} times, and its first vector is kept"
    return WordVectors(list(words), vectors, [f"{repeated} ({first})." for first in repeats[:1]])
