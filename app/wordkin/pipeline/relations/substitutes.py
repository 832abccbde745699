"""How well one word can stand in another's place: the cosine of their closest contexts.

In a small corpus the dense vectors mostly show a shared topic, as of `table` and `column`. Sparse
rows of the words on either side, with all of a word's forms counted together, show a shared slot,
as of `table` and `relation` (Lin, 1998).
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array, diags_array, vstack

from wordkin.arrays import Array, spans, top, unit
from wordkin.pipeline.corpus.mentions import mentions
from wordkin.pipeline.corpus.shards import PUNCTUATION
from wordkin.pipeline.corpus.vocabulary import EncodedShard
from wordkin.pipeline.relations.evidence import Words, cosines
from wordkin.pipeline.runtime.jit import kernel
from wordkin.pipeline.runtime.runner import Runner, fresh_path

NO_ROW = -1
_LARGEST_CORPUS = 5e6  # content words. With more, the dense vectors do well, and this is costly.
_GROUPS = 10_000  # the commonest
_CONTEXTS = 300  # that a row keeps
_REACH = 6  # tokens to a content word
_SMOOTHING = 0.75
_GRAMMAR = 100  # contexts
_ROWS, _MENTIONS = 200, 200_000  # at a time, for a memory budget's sake
_SLOTS = 4  # the token on the left and on the right, and the two content words on each side
_SLOT_OF = np.array([0, 1, 2, 2, 3, 3], np.int32)  # for each of those six places


@dataclass(frozen=True)
class Substitutes:
    heads: Array  # of the groups that have a row
    row_of: Array  # for every word, or NO_ROW
    rows: csr_array  # of unit length, and then an empty one
    grammar: Array  # unit rows of the function words and marks next to the word

    def cosines(self, a: Array, b: Array) -> Array:
        """0 where a word has no row."""
        dots, line = np.zeros(len(a), np.float32), np.zeros(self.rows.shape[1], np.float32)
        last = len(self.heads)  # the empty row
        first, second = (np.where(self.row_of[ids] < 0, last, self.row_of[ids]) for ids in (a, b))
        _dots(*self._rows, first, second, line, dots)
        return dots

    def agreement(self, a: Array, b: Array) -> Array:
        """Near 1 for one part of speech: law and rule, but not law and legal."""
        return cosines(self.grammar, self.row_of[a], self.row_of[b])

    def with_all(self, ids: Array) -> Array:
        """Cosines with each row. Shape (ids, heads + 1)."""
        table = np.zeros((len(ids), self.rows.shape[0]), np.float32)
        _multiply(*_arrays(self.rows[self.row_of[ids]]), *self._columns, table)
        return table

    @cached_property
    def _rows(self) -> tuple[Array, Array, Array]:
        return _arrays(self.rows)

    @cached_property
    def _columns(self) -> tuple[Array, Array, Array]:
        return _arrays(self.rows.T.tocsr())


def find_substitutes(runner: Runner, words: Words, shards: Sequence[EncodedShard]) -> Substitutes:
    """Without text, or with very much, no word has a row."""
    is_content, size = ~words.is_function_word, len(words.heads)
    is_plain = is_content & ~words.is_general & ~words.vocabulary.is_identifier
    heads = np.flatnonzero(is_plain & (words.heads == np.arange(size)))[:_GROUPS]
    if not shards or words.vocabulary.counts[is_plain].sum() > _LARGEST_CORPUS:
        heads, shards = heads[:0], ()
    row_of = np.full(size, NO_ROW)
    row_of[heads] = np.arange(len(heads))
    row_of = row_of[words.heads]
    path = fresh_path(runner.folder).with_suffix(".npy")
    np.save(path, [row_of, words.heads, is_content])
    counts = csr_array((len(heads) + 1, _SLOTS * (size - PUNCTUATION)), dtype=np.float32)
    for own in runner.stream(partial(_count_shard, path, counts.shape), shards):
        counts += own
    return Substitutes(heads, row_of, _weighted(counts), _grammar(counts, is_content))


def _count_shard(path: Path, shape: tuple[int, int], shard: EncodedShard) -> csr_array:
    row_of, heads, is_content = np.load(path)
    text = mentions(shard, row_of != NO_ROW)
    # Marks have negative ids, so they take the last places.
    contexts = np.append(heads, len(heads) + np.arange(-PUNCTUATION)).astype(np.int32)[text.tokens]
    content = np.flatnonzero(np.append(is_content, [0] * -PUNCTUATION)[text.tokens])
    content = np.pad(content, 2, constant_values=(-_REACH - 1, len(contexts) + _REACH))
    counts, row_of = csr_array(shape, dtype=np.float32), row_of.astype(np.int32)
    for own in spans(len(text.ids), _MENTIONS):
        starts, ends, rows = text.starts[own], text.ends[own], row_of[text.ids[own]]
        before, after = np.searchsorted(content, starts), np.searchsorted(content, ends)
        left, right = content[[before - 1, before - 2]], content[[after, after + 1]]
        places = np.vstack([starts - 1, ends, left, right], dtype=np.int32)
        near = (starts - _REACH <= places) & (places < ends + _REACH)
        near &= (places >= 0) & (places < len(contexts))
        kinds, at = np.nonzero(near)
        columns = contexts[places[near]] * _SLOTS + _SLOT_OF[kinds]
        counts += csr_array((np.ones(len(at), np.float32), (rows[at], columns)), shape)
    return counts


def _grammar(counts: csr_array, is_content: Array) -> Array:
    closed = np.flatnonzero(np.append(~is_content, [True] * -PUNCTUATION))
    columns = (closed[:, None] * _SLOTS + [0, 1]).ravel()
    columns = columns[top(counts.sum(axis=0)[columns], min(_GRAMMAR, len(columns)))]
    return unit(np.sqrt(counts[:, columns].toarray()))


def _weighted(counts: csr_array) -> csr_array:
    """Each row's heaviest contexts by PPMI times log count, which distrusts a single meeting."""
    shares = counts.sum(axis=0).reshape(-1, _SLOTS) ** _SMOOTHING
    shares = (shares / shares.sum(axis=0).clip(1)).ravel()
    blocks = [_weighted_rows(counts[rows], shares) for rows in spans(counts.shape[0], _ROWS)]
    return csr_array(vstack(blocks, "csr"))


def _weighted_rows(counts: csr_array, shares: Array) -> csr_array:
    cells, slots = counts.tocoo(), counts.indices % _SLOTS
    in_slot = cells.row.astype(np.int64) * _SLOTS + slots
    expected = np.bincount(in_slot, cells.data)[in_slot] * shares[cells.col]
    weights = (np.log(cells.data / expected) * np.log1p(cells.data)).astype(np.float32)
    ranks = weights.clip(0).view(np.int32)  # ordered as the weights are
    order = np.argsort((cells.row.astype(np.int64) << 32) - ranks, kind="stable")
    kept = order[np.arange(len(order)) - counts.indptr[cells.row] < _CONTEXTS]
    kept = kept[weights[kept] > 0]
    rows = csr_array((weights[kept], (cells.row[kept], cells.col[kept])), counts.shape)
    return csr_array(diags_array(1 / np.sqrt((rows * rows).sum(axis=1)).clip(1e-9)) @ rows)


def _arrays(matrix: csr_array) -> tuple[Array, Array, Array]:
    """Unsigned indices spare a kernel its test for negative ones."""
    return matrix.indptr.astype(np.uint32), matrix.indices.astype(np.uint32), matrix.data


@kernel
def _dots(
    starts: Array, columns: Array, values: Array, a: Array, b: Array, line: Array, dots: Array
) -> None:
    """Of pairs of rows. `line` holds row `a[pair]` densely, for as long as that stays the same."""
    for pair in range(len(a)):
        own = range(starts[a[pair]], starts[a[pair] + 1])
        if pair == 0 or a[pair - 1] != a[pair]:
            for cell in own:
                line[columns[cell]] = values[cell]
        for cell in range(starts[b[pair]], starts[b[pair] + 1]):
            dots[pair] += line[columns[cell]] * values[cell]
        if pair + 1 == len(a) or a[pair + 1] != a[pair]:
            for cell in own:
                line[columns[cell]] = 0


@kernel
def _multiply(
    a_starts: Array,
    a_columns: Array,
    a_values: Array,
    b_starts: Array,
    b_columns: Array,
    b_values: Array,
    product: Array,
) -> None:
    """Of two CSR matrices. Scipy's product is sparse, and several times as slow."""
    for row in range(len(product)):
        line = product[row]
        for cell in range(a_starts[row], a_starts[row + 1]):
            middle, value = a_columns[cell], a_values[cell]
            for other in range(b_starts[middle], b_starts[middle + 1]):
                line[b_columns[other]] += value * b_values[other]
