"""Token shards: a stretch of the corpus as numbers, with a small vocabulary of its own."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from wordkin.arrays import Array
from wordkin.pipeline.corpus.packed_words import grouped
from wordkin.pipeline.runtime.jit import kernel
from wordkin.pipeline.runtime.runner import fresh_path
from wordkin.store.kept_shards import shard_file
from wordkin.store.parts import pack_names

# A token stream holds word ids and these marks.
RARE = -1  # a word outside the vocabulary, once the stream has been encoded
UNIT_END = -2
SENTENCE_END = -3
PUNCTUATION = -4
MARKS = np.arange(PUNCTUATION, 0, dtype=np.int32)

PROSE, HEADING, CODE, TABLE = range(4)  # in the order of `readers.document.Kind`

# A shard's words are grouped by hash, so that the vocabulary can be summed a share at a time.
BUCKETS = 1024


@dataclass(frozen=True)
class Shard:
    folder: Path

    def __getitem__(self, name: str) -> Array:
        return np.asarray(np.load(shard_file(self.folder, name), mmap_mode="r"))

    def get(self, name: str) -> Array | None:
        """For the arrays that only some recipes and formats of shard have."""
        return self[name] if shard_file(self.folder, name).exists() else None

    def kinds(self) -> Array | None:
        """For each token, its unit's kind of block. None if all are prose."""
        if (kinds := self.get("unit_kinds")) is None or (kinds == PROSE).all():
            return None
        ends = np.flatnonzero(self["tokens"] == UNIT_END)
        return np.repeat(kinds, np.diff(ends, prepend=-1))

    def in_prose(self) -> Array:
        kinds = self.kinds()
        return np.ones(len(self["tokens"]), bool) if kinds is None else kinds == PROSE

    def documents_at(self, positions: Array) -> Array:
        ends = np.flatnonzero(self["tokens"] == UNIT_END)
        return np.asarray(self["unit_documents"][np.searchsorted(ends, positions)])

    def names(self, buckets: slice = slice(0, BUCKETS)) -> Array:
        start, stop = self["bucket_bytes"][[buckets.start, buckets.stop]]
        return self["names"][start:stop].copy()  # a view would keep every shard's file mapped


def renumber(tokens: Array, new_ids: Array) -> Array:
    """Give each word its new id, and leave the marks as they are."""
    return np.asarray(np.concatenate([new_ids, MARKS], dtype=np.int32)[tokens])


def save_shard(
    parent: Path,
    names: Array,
    case_shares: Array,
    tokens: Array,
    unit_documents: Array,
    arcs: Array | None = None,
    relations: Sequence[str] = (),
    others: Mapping[str, Array] | None = None,
) -> Shard:
    """`unit_documents` numbers each unit's document. An arc is (head, dependent, relation)."""
    names, order, buckets = grouped(names, BUCKETS)
    new_ids = np.argsort(order).astype(np.int32)
    tokens = renumber(tokens, new_ids)
    bucket_starts = np.searchsorted(buckets, np.arange(BUCKETS + 1))
    arrays = {
        "tokens": tokens,
        "unit_documents": unit_documents,
        "names": names,
        "capital_shares": case_shares[order, 0].astype(np.float32),
        "inner_capital_shares": case_shares[order, 1:].astype(np.float16),
        "bucket_starts": bucket_starts,
        "bucket_bytes": np.append(0, np.flatnonzero(names == 0) + 1)[bucket_starts],
        "tallies": _tally(tokens, unit_documents, len(order)),
        **(others or {}),
    }
    if arcs is not None:
        arrays["arcs"] = np.column_stack([new_ids[arcs[:, :2]], arcs[:, 2]])
        arrays["relations"] = pack_names(relations)
    folder = fresh_path(parent)
    folder.mkdir()
    for name, array in arrays.items():
        np.save(shard_file(folder, name), array)
    return Shard(folder)


@kernel
def _tally(tokens: Array, unit_documents: Array, words: int) -> Array:
    """For each word: its count, its number of documents, and the first and last of those."""
    tallies = np.zeros((words, 4), np.int64)
    unit = 0
    for token in tokens:
        if token == UNIT_END:
            unit += 1
        elif token >= 0:
            document = unit_documents[unit]
            if tallies[token, 0] == 0:
                tallies[token, 1], tallies[token, 2] = 1, document
            elif tallies[token, 3] != document:
                tallies[token, 1] += 1
            tallies[token, 0] += 1
            tallies[token, 3] = document
    return tallies
