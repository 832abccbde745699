"""Reading word vectors from word2vec, GloVe and fastText files."""

import io
import re
import reprlib
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import IO, Literal, NamedTuple, cast

import numpy as np

from wordkin.arrays import Array
from wordkin.errors import InputError
from wordkin.store.exporting import NO_BREAK_SPACE, check_joiner
from wordkin.text.files.sources import check_encoding, decode_lines, display, open_binary

ImportFormat = Literal["auto", "word2vec", "word2vec-binary", "glove", "fasttext"]

_MOST_DIMENSIONS = 10_000
_LARGEST_VALUE = 1e18  # a vector's squared length must fit a float32
_LONGEST_WORD = 4096  # bytes; beyond that, a binary file is being read out of step
_HEADER = re.compile(r"\s*([0-9]{1,12})[ \t]+([0-9]{1,12})\s*")
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1f]")
_OTHER_FILES = {
    b"\xba\x16\x4f\x2f": "is a fastText model. Import the .vec file that comes with it.",
    b"PK\x03\x04": "is a zip archive. Unpack it, and import a file from it.",
    b"\x93NUMPY": "is a NumPy array, which holds no words. Save the vectors in word2vec format.",
    b"\x80": "is a Python pickle. From gensim, save the vectors with save_word2vec_format.",
}


class WordVectors(NamedTuple):
    words: list[str]
    vectors: Array
    warnings: list[str]


class _Entry(NamedTuple):
    place: str
    word: str
    vector: Array


def read_vectors(
    location: str | Path,
    format: ImportFormat = "auto",
    *,
    encoding: str = "utf-8",
    max_vocab: int | None = None,
    phrase_joiner: str = NO_BREAK_SPACE,
) -> WordVectors:
    """Words in the file's order. Of a repeated word, the first vector is kept."""
    name = display(location)
    check_encoding(encoding)
    check_joiner(phrase_joiner)
    if max_vocab is not None and max_vocab < 1:
        raise InputError("--max-vocab must be at least 1.")
    with open_binary(location) as opened, io.BufferedReader(cast(io.RawIOBase, opened)) as file:
        head = file.peek()
        for start, explanation in _OTHER_FILES.items():
            if head.startswith(start):
                raise InputError(f"{name} {explanation}")
        if format == "word2vec-binary" or (format == "auto" and _is_binary(head)):
            entries = _binary_entries(file, name, encoding)
        else:
            entries = _text_entries(decode_lines(file, name, encoding), name, format)
        with np.errstate(over="ignore"):  # what overflows is reported with its line
            return _collect(entries, name, max_vocab, phrase_joiner)


def _is_binary(head: bytes) -> bool:
    """Text and binary files have the same first line, and their suffixes are used loosely."""
    header, _, body = head.partition(b"\n")
    if not _HEADER.fullmatch(header.decode("latin-1")):
        return False
    first_vector = body.partition(b"\n")[0].rpartition(b" ")[2]
    return bool(_CONTROL.search(body)) or not first_vector.isascii()


def _collect(entries: Iterable[_Entry], name: str, limit: int | None, joiner: str) -> WordVectors:
    words, values, repeats, dim = dict[str, None](), bytearray(), [], 0
    for place, written, vector in entries:
        if not np.abs(vector).max() < _LARGEST_VALUE:
            raise InputError(
                f"{name}, {place}: the vector of {reprlib.repr(written)} holds NaN, infinity or a "
                f"number beyond {_LARGEST_VALUE:g}. Remove that word, or save the vectors again."
            )
        word = _spelling(written, joiner)
        if word in words:
            repeats.append(f"{reprlib.repr(word)}, {place}")
            continue
        words[word], dim = None, len(vector)
        values += vector.tobytes()
        if len(words) == limit:
            break
    vectors = np.frombuffer(values, np.float32).reshape(len(words), dim)
    if not vectors.any():
        raise InputError(f"{name} holds no vectors{' but zeros' if words else ''}.")
    repeated = f"{name} repeats a word {len(repeats):,} times, and its first vector is kept"
    return WordVectors(list(words), vectors, [f"{repeated} ({first})." for first in repeats[:1]])


def _spelling(written: str, joiner: str) -> str:
    """As a query will type it: accents composed, and a phrase with its spaces."""
    word = unicodedata.normalize("NFC", written)
    parts = word.replace(NO_BREAK_SPACE, joiner).split(joiner)
    return " ".join(parts) if all(parts) else word


def _text_entries(lines: Iterable[str], name: str, format: ImportFormat) -> Iterator[_Entry]:
    rows = ((number, fields) for number, line in enumerate(lines, 1) if (fields := _fields(line)))
    if (first := next(rows, None)) is None:
        return
    header = " ".join(first[1])
    if format == "glove" or (format == "auto" and not _HEADER.fullmatch(header)):
        promised, dim = None, _trailing_numbers(first[1])
        if not 1 <= dim <= _MOST_DIMENSIONS:
            raise InputError(
                f"{name}, line {first[0]} should hold a word and up to {_MOST_DIMENSIONS:,} "
                f"numbers, between spaces, and holds {reprlib.repr(header)}."
            )
        entries = (_text_entry(*row, dim, name) for row in chain([first], rows))
    else:
        promised, dim = _shape(header, name)
        entries = (_text_entry(*row, dim, name) for row in rows)
    found = 0
    for entry in entries:
        found += 1
        yield entry
    if promised not in (None, found):
        raise _miscounted(name, f"{found:,}", promised or 0)


def _fields(line: str) -> list[str]:
    # str.split() would also cut at the no-break and other spaces that a word may hold.
    return list(filter(None, line.rstrip("\n").replace("\t", " ").split(" ")))


def _text_entry(line: int, fields: list[str], dim: int, name: str) -> _Entry:
    # Some programs write a phrase's spaces as they are, so a word may take several fields.
    word, numbers = fields[:-dim], fields[-dim:]
    try:
        if word and not _trailing_numbers(word):
            return _Entry(f"line {line}", " ".join(word), np.array(numbers, np.float32))
    except ValueError:
        spoilt = next(field for field in numbers if not _is_number(field))
        raise InputError(
            f"{name}, line {line} has {reprlib.repr(spoilt)} where a number, such as -0.25, is due."
        ) from None
    raise InputError(
        f"{name}, line {line} has {len(fields) - 1} values after {reprlib.repr(fields[0])}, where "
        f"{dim} are due. The file is cut short or ragged, or --format is wrong."
    )


def _trailing_numbers(fields: list[str]) -> int:
    """How many numbers end the row. Its first field is a word, whatever it looks like."""
    words = (at for at in range(len(fields) - 1, 0, -1) if not _is_number(fields[at]))
    return len(fields) - 1 - next(words, 0)


def _is_number(field: str) -> bool:
    try:
        float(field)
    except ValueError:
        return False
    return True


def _binary_entries(file: IO[bytes], name: str, encoding: str) -> Iterator[_Entry]:
    promised, dim = _shape(file.readline(100).decode("latin-1"), name)
    for number in range(1, promised + 1):
        word = bytearray()
        while (byte := file.read(1)) not in (b" ", b"") and len(word) < _LONGEST_WORD:
            word += byte
        values = file.read(4 * dim)
        if len(values) < 4 * dim:
            raise _miscounted(name, f"{number - 1:,}", promised)
        try:
            # Some writers end each vector with a newline, and some do not.
            text = word.lstrip(b"\n").decode(encoding)
        except UnicodeError:
            text = ""
        if not text or byte != b" " or "\0" in text or "\n" in text:
            raise InputError(
                f"{name}, word {number} is not {encoding} text. Name its encoding with --encoding, "
                "or check --format: a binary file has 4 bytes for each dimension."
            )
        yield _Entry(f"word {number}", text, np.frombuffer(values, "<f4").astype(np.float32))
    if file.read(100).strip():
        raise _miscounted(name, "more", promised)


def _shape(line: str, name: str) -> tuple[int, int]:
    header = _HEADER.fullmatch(line)
    if not header:
        raise InputError(
            f"{name} does not start with its numbers of words and dimensions, as word2vec and "
            "fastText files do. For a file without them, use --format glove."
        )
    words, dim = map(int, header.groups())
    if not 1 <= dim <= _MOST_DIMENSIONS:
        raise InputError(f"{name} has {dim:,} dimensions; 1 to {_MOST_DIMENSIONS:,} can be read.")
    return words, dim


def _miscounted(name: str, found: str, promised: int) -> InputError:
    return InputError(
        f"{name} announces {promised:,} words on its first line, and holds {found}. It was cut "
        "short or edited: copy it again, or correct that line. --max-vocab reads only its start."
    )
