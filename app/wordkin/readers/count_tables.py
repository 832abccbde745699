"""Tables of word, context and count, in CSV or TSV."""

import re
import reprlib
from collections import Counter
from collections.abc import Iterator

from wordkin.errors import InputError
from wordkin.readers.delimited import parse_number
from wordkin.readers.sources import Content, EncodingErrors, display, read_lines
from wordkin.readers.triples import Columns, read_triples

SUFFIXES = (".csv", ".tsv")
_COLUMNS = Columns(
    first=("word", "words", "word1", "w1", "term", "target"),
    second=("context", "contexts", "contextword", "word2", "w2", "feature", "collocate"),
    number=("count", "counts", "frequency", "freq", "n", "occurrences", "cooccurrences"),
)
_LARGEST_COUNT = 2**53
_THOUSANDS_OR_DECIMALS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")


def read_counts(
    location: str,
    encoding: str,
    errors: EncodingErrors = "strict",
    replaced: Counter[str] | None = None,
    content: Content = None,
) -> Iterator[tuple[str, str, int]]:
    name = display(location)
    lines = read_lines(location, encoding, errors=errors, replaced=replaced, content=content)
    for line, word, context, count in read_triples(lines, name, _COLUMNS):
        is_plain = count.isdecimal() and len(count) < 16
        yield word, context, int(count) if is_plain else _count(count, f"{name}, line {line}")


def _count(text: str, place: str) -> int:
    if _THOUSANDS_OR_DECIMALS.fullmatch(text):
        raise InputError(
            f"{place} has the count {text!r}, whose {text[-4]!r} may mark thousands or decimals. "
            "Save counts as digits alone, such as 1200."
        )
    number = parse_number(text)
    if number is None or not 0 <= number < _LARGEST_COUNT or number != int(number):
        raise InputError(
            f"{place} has the count {reprlib.repr(text)}. "
            "A count is a whole number, from 0 and below 2^53."
        )
    return int(number)
