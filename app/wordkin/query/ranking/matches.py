"""Where a query's terms occur in some passages."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wordkin.arrays import Array
from wordkin.query.matching.word_match import VARIANT
from wordkin.query.ranking.terms import Term
from wordkin.text.analysis import TOKEN, Analyzer, Field, hashed

_FILTER_BITS = 2**16
_WIDEST_GAP = 12  # characters between two tokens of a form, as at the end of an indented line


class Tokens(NamedTuple):
    """The forward indexes of several passages, end to end."""

    rows: Array  # of `TOKEN`
    passage: Array  # for each row
    lengths: Array  # for each passage

    @classmethod
    def of(cls, passages: Sequence[bytes]) -> "Tokens":
        lengths = np.array([len(tokens) // TOKEN.itemsize for tokens in passages], np.int64)
        rows = np.frombuffer(b"".join(passages), TOKEN)
        return cls(rows, np.repeat(np.arange(len(passages)), lengths), lengths)

    @classmethod
    def of_texts(cls, analyzer: Analyzer, texts: Sequence[str]) -> "Tokens":
        return cls.of([analyzer.entry([(Field.TEXT, text)]).tokens for text in texts])

    def counted(self, column: str) -> tuple[Array, Array, Array]:
        """Passages, ascending, with each different "key" or "word" in them, and its count."""
        cells, counts = np.unique(self.passage << 32 | self.rows[column], return_counts=True)
        return cells >> 32, cells.astype(np.uint32), counts


class Matches(NamedTuple):
    """An entry in each field for each occurrence, by passage, field and place."""

    term: Array
    match: Array
    passage: Array
    field: Array
    start: Array  # in characters, within the passage
    end: Array

    def where(self, keep: Array | slice) -> "Matches":
        return Matches(*(values[keep] for values in self))


def find_matches(terms: Sequence[Term], tokens: Tokens) -> Matches:
    forms = sorted(
        (tuple(map(hashed, keys)), number, match)
        for number, term in enumerate(terms)
        for keys, match in term.forms.items()
    )
    keys, owners, strengths = zip(*forms, strict=True) if forms else ((), (), ())
    first, last, form = _occurrences(keys, tokens)
    rows, ends = tokens.rows[first], tokens.rows[last]
    term, match = np.array(owners, np.int64)[form], np.array(strengths)[form]
    typed = np.array([hashed(term.word) for term in terms], np.uint32)
    match[(rows["word"] == typed[term]) & (first == last) & (match == VARIANT)] = 1
    start, end = rows["start"].astype(np.int64), ends["start"].astype(np.int64) + ends["length"]
    found = Matches(term, match, tokens.passage[first], rows["field"], start, end)
    # A compound matches both whole and by its parts, and counts once.
    place = ((found.passage * 4 + found.field) << 16 | start) * len(terms) + term
    order = np.lexsort((-match, place))
    return found.where(order[np.diff(place[order], prepend=-1) > 0])


def _occurrences(forms: Sequence[tuple[int, ...]], tokens: Tokens) -> tuple[Array, Array, Array]:
    """The first and the last token of each, and which of the sorted `forms` it is."""
    keys, heads = tokens.rows["key"], np.array([form[0] for form in forms], np.uint32)
    possible = np.zeros(_FILTER_BITS, bool)  # few tokens pass, and a binary search of all is slow
    possible[heads.astype(np.uint16)] = True
    places = np.flatnonzero(possible.take(keys.astype(np.uint16)))
    low = heads.searchsorted(keys[places])
    counts = heads.searchsorted(keys[places], "right") - low
    first = np.repeat(places, counts)
    form = np.arange(len(first)) - np.repeat(np.cumsum(counts) - counts - low, counts)
    sizes = np.array(list(map(len, forms)), np.int64)[form]
    last = (first + sizes - 1).clip(max=len(keys) - 1)
    whole = (last - first == sizes - 1) & (tokens.passage[first] == tokens.passage[last])
    for step in range(1, sizes.max(initial=0)):
        longer = np.flatnonzero(whole & (sizes > step))
        wanted = np.array([one[step] if len(one) > step else 0 for one in forms], np.uint32)
        following, before = tokens.rows[first[longer] + step], tokens.rows[first[longer] + step - 1]
        gap = following["start"].astype(np.int64) - before["start"] - before["length"]
        whole[longer] = (
            (following["key"] == wanted[form[longer]]) & (gap >= 0) & (gap <= _WIDEST_GAP)
        )
    return first[whole], last[whole], form[whole]
