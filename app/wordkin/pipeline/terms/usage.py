"""How the corpus uses each word or term: how often, in which kinds of block, and in which case."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from wordkin.arrays import Array
from wordkin.pipeline.corpus.shards import CODE, PROSE
from wordkin.pipeline.corpus.vocabulary import EncodedShard, Entry

_OCCURRENCES, _DOCUMENTS, _CAPITALS, _IN_PROSE, _IN_CODE, _AS_ACRONYM, _IN_CAMEL_CASE = range(7)


@dataclass(frozen=True)
class ShardUsage:
    ids: Array  # distinct
    tallies: Array  # for each of those, its first and last document, and then `Usage`'s columns


@dataclass(frozen=True)
class Usage:
    """Numbers of occurrences, by id."""

    tallies: Array

    @classmethod
    def summed(cls, size: int, shards: Iterable[ShardUsage]) -> "Usage":
        tallies, last_document = np.zeros((size, _IN_CAMEL_CASE + 1), np.int64), np.full(size, -1)
        for shard in shards:
            first, last = shard.tallies[:, :2].T
            tallies[shard.ids] += shard.tallies[:, 2:]
            # A document that spans two shards counts once.
            tallies[shard.ids, _DOCUMENTS] -= first == last_document[shard.ids]
            last_document[shard.ids] = last
        return cls(tallies)

    def entries(self, names: Iterable[str]) -> list[Entry]:
        return list(map(Entry, names, *self.tallies[:, : _CAPITALS + 1].T.tolist()))

    @property
    def counts(self) -> Array:
        return self.tallies[:, _OCCURRENCES]

    @property
    def prose_counts(self) -> Array:
        return self.tallies[:, _IN_PROSE]

    @property
    def code_shares(self) -> Array:
        return self._shares(_IN_CODE)

    @property
    def acronym_shares(self) -> Array:
        return self._shares(_AS_ACRONYM)

    @property
    def camel_case_shares(self) -> Array:
        return self._shares(_IN_CAMEL_CASE)

    def _shares(self, column: int) -> Array:
        return np.asarray(self.tallies[:, column] / self.counts.clip(1))


def word_usage(encoded: EncodedShard) -> ShardUsage:
    shard, ids = encoded.shard, encoded.ids()
    counts, documents, first, last = shard["tallies"].T
    in_prose, in_code = counts, np.zeros_like(counts)
    if (kinds := shard.kinds()) is not None:
        tokens = shard["tokens"]
        in_prose, in_code = (
            np.bincount(tokens[(tokens >= 0) & (kinds == kind)], minlength=len(ids))
            for kind in (PROSE, CODE)
        )
    inner = shard.get("inner_capital_shares")
    capitals = np.rint(shard["capital_shares"] * counts)
    cases = np.zeros((2, len(ids))) if inner is None else np.rint(inner.T * counts)
    columns = [first, last, counts, documents, capitals, in_prose, in_code, *cases]
    known = ids >= 0
    return ShardUsage(ids[known], np.column_stack([c[known] for c in columns]).astype(np.int64))


def term_usage(encoded: EncodedShard) -> ShardUsage:
    """A term has a capital as often as its first and last words both do anywhere."""
    shard, found = encoded.shard, encoded.terms()
    order = np.argsort(found.ids, kind="stable")
    starts, ends = found.starts[order], (found.starts + found.lengths - 1)[order]
    ids, firsts, counts = np.unique(found.ids[order], return_index=True, return_counts=True)
    documents, tokens = shard.documents_at(starts), shard["tokens"]
    opens_document = np.diff(documents, prepend=-1) != 0
    opens_document[firsts] = True
    capitals = np.minimum(*(shard["capital_shares"][tokens[at]] for at in (starts, ends)))
    sums = [
        np.rint(np.add.reduceat(column, firsts, dtype=np.float64))
        for column in (opens_document, capitals, shard.in_prose()[starts])
    ]
    columns = [documents[firsts], documents[firsts + counts - 1], counts, *sums]
    return ShardUsage(ids, np.pad(np.column_stack(columns).astype(np.int64), [(0, 0), (0, 3)]))
