"""The rows of a word2vec, GloVe or fastText file, as text or binary."""

import re
import reprlib
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import IO, Literal, NamedTuple, TypeAlias

import numpy as np

from wordkin.arrays import Array
from wordkin.errors import InputError

ImportFormat = Literal["auto", "word2vec", "word2vec-binary", "glove", "fasttext"]
Wanted: TypeAlias = Callable[[str], bool]  # of a row's key, before its numbers are read

MOST_DIMENSIONS = 10_000
_LONGEST_WORD = 4096  # bytes; beyond that, a binary file is being read out of step
_SURELY_TEXT = 20  # numbers in a row
_HEADER = re.compile(r"\s*([0-9]{1,12})[ \t]+([0-9]{1,12})\s*")
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1f]")


class Entry(NamedTuple):
    place: str
    word: str
    vector: Array


def is_binary(head: bytes) -> bool:
    """Text and binary files have the same first line, and their suffixes are used loosely."""
    first_line, _, body = head.partition(b"\n")
    if not (header := _HEADER.fullmatch(first_line.decode("latin-1"))):
        return False
    row, ended, _ = body.lstrip(b"\r\n").partition(b"\n")
    fields = _fields(row.decode("latin-1").rstrip("\r"))
    whole_fields = fields if ended else fields[:-1]
    if whole_fields and _trailing_numbers(whole_fields) >= min(int(header[2]), _SURELY_TEXT):
        return False
    # Either binary, or text whose first row is broken and should be reported as such.
    return bool(_CONTROL.search(body)) or not row.rpartition(b" ")[2].isascii()


def text_entries(
    lines: Iterable[str], name: str, format: ImportFormat, wanted: Wanted
) -> Iterator[Entry]:
    rows = ((number, fields) for number, line in enumerate(lines, 1) if (fields := _fields(line)))
    if (first := next(rows, None)) is None:
        return
    header = " ".join(first[1])
    if format == "glove" or (format == "auto" and not _HEADER.fullmatch(header)):
        promised, dim = None, _trailing_numbers(first[1])
        if not 1 <= dim <= MOST_DIMENSIONS:
            raise InputError(
                f"{name}, line {first[0]} should hold a word and up to {MOST_DIMENSIONS:,} "
                f"numbers, between spaces, and holds {reprlib.repr(header)}."
            )
        body = chain([first], rows)
    else:
        promised, dim = _shape(header, name)
        body = chain(rows)
    found = 0
    for line, fields in body:
        found += 1
        if wanted(fields[0]):
            yield _text_entry(line, fields, dim, name)
    if promised not in (None, found):
        raise _miscounted(name, f"{found:,}", promised or 0)


def _fields(line: str) -> list[str]:
    # str.split() would also cut at the no-break and other spaces that a word may hold.
    return list(filter(None, line.rstrip("\n").replace("\t", " ").split(" ")))


def _text_entry(line: int, fields: list[str], dim: int, name: str) -> Entry:
    # Some programs write a phrase's spaces as they are, so a word may take several fields.
    word, numbers = fields[:-dim], fields[-dim:]
    try:
        if word and not _trailing_numbers(word):
            return Entry(f"line {line}", " ".join(word), np.array(numbers, np.float32))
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


def binary_entries(
    file: IO[bytes], name: str, decode: Callable[[bytes], str], wanted: Wanted
) -> Iterator[Entry]:
    promised, dim = _shape(file.readline(100).decode("latin-1"), name)
    for number in range(1, promised + 1):
        word = bytearray()
        while (byte := file.read(1)) not in (b" ", b"") and len(word) < _LONGEST_WORD:
            word += byte
        values = file.read(4 * dim)
        if len(values) < 4 * dim:
            raise _miscounted(name, f"{number - 1:,}", promised)
        key = bytes(word.lstrip(b"\n"))  # some writers end each vector with a newline
        if not key or byte != b" " or b"\0" in key or b"\n" in key:
            raise InputError(
                f"{name}, word {number} is no word. Check --format, and the first line: a binary "
                "file has 4 bytes for each dimension."
            )
        try:
            text = decode(key)
        except UnicodeDecodeError as error:
            raise InputError(
                f"{name}, word {number} is not {error.encoding} text. If few words are affected, "
                "add --encoding-errors replace; otherwise name the encoding with --encoding."
            ) from None
        if wanted(text):
            yield Entry(f"word {number}", text, np.frombuffer(values, "<f4").astype(np.float32))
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
    if not 1 <= dim <= MOST_DIMENSIONS:
        raise InputError(f"{name} has {dim:,} dimensions; 1 to {MOST_DIMENSIONS:,} can be read.")
    return words, dim


def _miscounted(name: str, found: str, promised: int) -> InputError:
    return InputError(
        f"{name} announces {promised:,} words on its first line, and holds {found}. It was cut "
        "short or edited: copy it again, or correct that line. --max-vocab reads only its start."
    )
