"""Counting how a text sets two words side by side.

It joins opposites and siblings, as in "hot or cold", and synonyms seldom (Justeson and Katz, 1991;
Lin et al., 2003). All forms of a word count together, under its head.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from wordkin.arrays import Array
from wordkin.pipeline.corpus.mentions import mentions
from wordkin.pipeline.corpus.shards import PUNCTUATION, RARE
from wordkin.pipeline.corpus.vocabulary import EncodedShard
from wordkin.pipeline.runtime.jit import bare_kernel, inlined
from wordkin.pipeline.runtime.runner import Runner, fresh_path
from wordkin.text.opposites import Marks

_REACH = 8  # tokens between the two
_CONTENT, _FUNCTION, _AND, _OR, _VERSUS, _FRAME, _ALIAS = range(7)  # a word's role in a pattern


class Pattern(IntEnum):
    NEARBY = 0  # in one sentence, in none of these ways
    ADJACENT = 1
    LISTED = 2  # "X, Y"
    AND = 3
    OR = 4
    VERSUS = 5  # also "both X and Y" and "from X to Y"
    PARALLEL = 6  # "X join ... Y join"
    ALIAS = 7  # "X, also called Y"


JOINING = [Pattern.AND, Pattern.OR, Pattern.VERSUS]
_PATTERNS = len(Pattern)


@dataclass(frozen=True)
class PatternCounts:
    heads: Array
    keys: Array  # of the pairs that were seen, ascending, and then one past all others
    counts: Array  # shape (keys, patterns); the last row is zeros

    def of(self, a: Array, b: Array) -> Array:
        """Shape (pairs, patterns)."""
        keys = pair_keys(self.heads[a], self.heads[b])
        places = np.searchsorted(self.keys, keys)
        return np.asarray(self.counts[np.where(self.keys[places] == keys, places, -1)])


def pair_keys(a: Array, b: Array) -> Array:
    """One number for each pair of ids, whichever comes first."""
    return np.asarray(np.minimum(a, b).astype(np.int64) << 32 | np.maximum(a, b))


def word_roles(words: Sequence[str], is_function_word: Array, marks: Marks) -> Array:
    named = {_FRAME: marks.frames, _ALIAS: marks.aliases, _VERSUS: marks.versus}
    named |= {_AND: marks.ands, _OR: marks.ors}
    roles = {word: role for role, listed in named.items() for word in listed.split()}
    found = np.array([roles.get(word, _CONTENT) for word in words], np.int8)
    return np.where((found == _CONTENT) & is_function_word, np.int8(_FUNCTION), found)


def count_patterns(
    runner: Runner, shards: Sequence[EncodedShard], heads: Array, roles: Array, wanted: Array
) -> PatternCounts:
    """`wanted` has the `pair_keys` of the heads to look for, ascending."""
    path = fresh_path(runner.folder)
    path.mkdir()
    starts = np.searchsorted(wanted, np.arange(len(heads) + 1, dtype=np.int64) << 32)
    marks = np.zeros(1 << len(wanted).bit_length() + 3, bool)
    marks[_hashed(wanted) & len(marks) - 1] = True
    arrays = heads, roles, starts, wanted.astype(np.int32), np.packbits(marks, bitorder="little")
    for number, array in enumerate(arrays):
        np.save(path / f"{number}.npy", array)
    totals = np.zeros((len(wanted), _PATTERNS), np.uint32)
    for cells, counts in runner.stream(partial(_count_shard, path), shards):
        totals.ravel()[cells] += counts
    seen = np.flatnonzero(totals.any(axis=1))
    table = np.pad(totals[seen], [(0, 1), (0, 0)])
    return PatternCounts(heads, np.append(wanted[seen], np.iinfo(np.int64).max), table)


def _hashed(keys: Any) -> Any:
    return (keys >> 32) * 0x9E3779B1 + keys


_hashed_inline = inlined(_hashed)


def _count_shard(folder: Path, shard: EncodedShard) -> tuple[Array, Array]:
    """The cells (pair * patterns + pattern) that the shard has, and their counts."""
    heads, roles, rows, partners, marks = (
        np.asarray(np.load(folder / f"{number}.npy", mmap_mode="r")) for number in range(5)
    )
    text = mentions(shard, roles == _CONTENT)
    token_roles = np.append(roles, [_FUNCTION] * -PUNCTUATION).astype(np.int8)[text.tokens]
    spans = text.starts, text.ends, text.sentences, heads[text.ids]
    counts = np.zeros(len(partners) * _PATTERNS, np.uint32)
    _find(text.tokens, token_roles, *spans, rows, partners, marks, counts)
    cells = np.flatnonzero(counts)
    return cells, counts[cells]


@bare_kernel
def _find(
    tokens: Array,
    roles: Array,
    starts: Array,
    ends: Array,
    sentences: Array,
    heads: Array,
    rows: Array,
    partners: Array,
    marks: Array,
    counts: Array,
) -> None:
    """`marks` has a bit for each wanted pair's hash, which spares most other pairs the search."""
    for x in range(len(starts)):
        for y in range(x + 1, len(starts)):
            if sentences[y] != sentences[x] or starts[y] > ends[x] + _REACH:
                break
            if starts[y] < ends[x]:
                continue
            first, second = min(heads[x], heads[y]), max(heads[x], heads[y])
            bit = _hashed_inline(np.int64(first) << 32 | second) & 8 * len(marks) - 1
            if not marks[bit >> 3] >> (bit & 7) & 1:
                continue
            low, high = rows[first], rows[first + 1]
            while low < high:
                middle = (low + high) >> 1
                low, high = (middle + 1, high) if partners[middle] < second else (low, middle)
            if low < rows[first + 1] and partners[low] == second:
                pattern = _pattern(tokens, roles, starts[x], ends[x], starts[y], ends[y])
                counts[low * _PATTERNS + pattern] += 1


@inlined
def _pattern(tokens: Array, roles: Array, x: int, x_end: int, y: int, y_end: int) -> int:
    """X is `tokens[x:x_end]`. A stream ends in a mark, so the places on either side exist."""
    if x_end == y:
        return Pattern.ADJACENT.value
    between, last = x_end + (tokens[x_end] == PUNCTUATION), y - 1
    if between == y:
        return Pattern.LISTED.value
    if between < last and roles[last] == _FUNCTION:  # as in "a cat or a dog"
        last -= 1
    if roles[last] == _ALIAS and last - between <= 2:
        return Pattern.ALIAS.value
    if between == last and _AND <= roles[last] <= _VERSUS:
        if roles[last] == _VERSUS or roles[x - 1] == _FRAME:
            return Pattern.VERSUS.value
        return Pattern.AND.value if roles[last] == _AND else Pattern.OR.value
    same_before = tokens[x - 1] == tokens[y - 1] > RARE and roles[x - 1] == _CONTENT
    same_after = tokens[x_end] == tokens[y_end] > RARE and roles[x_end] == _CONTENT
    return Pattern.PARALLEL.value if same_before or same_after else Pattern.NEARBY.value
