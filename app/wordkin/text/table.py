"""Tables of word, context and count, in CSV or TSV."""

import csv
from collections.abc import Iterator

from wordkin.text.sources import read_lines

SUFFIXES = (".csv", ".tsv")


def read_counts(location: str, encoding: str) -> Iterator[tuple[str, str, int]]:
    lines = read_lines(location, encoding)
    for word, context, count in csv.reader(lines, delimiter="\t" if "tsv" in location else ","):
        if count.isdigit():
            yield word, context, int(count)
