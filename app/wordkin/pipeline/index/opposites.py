"""Finding opposites and siblings: text joins them, as in "hot or cold", and synonyms seldom.

The patterns follow Justeson and Katz (1991) and Lin et al. (2003).
"""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np

from wordkin.arrays import Array
from wordkin.pipeline.corpus.shards import PUNCTUATION, SENTENCE_END
from wordkin.pipeline.corpus.vocabulary import EncodedShard
from wordkin.pipeline.runtime.blocks import Matrix, add_up, from_cells
from wordkin.pipeline.runtime.runner import Runner
from wordkin.store.writer import ModelWriter
from wordkin.text.opposites import Marks, negated_pairs

# Joinings over the geometric mean of the two counts. Lower finds more opposites and loses more
# synonyms. Set on wiki-40m, where it keeps nine in ten of WordNet's synonyms.
_JOINED_SHARE = 0.0045


def store_opposites(
    runner: Runner,
    writer: ModelWriter,
    shards: Sequence[EncodedShard],
    words: Sequence[str],
    counts: Array,
    heads: Array,
    marks: Marks,
) -> None:
    """All forms of a word count together, under its head."""
    ids = {word: number for number, word in enumerate(words)}
    negated = _symmetric(heads[np.array(list(negated_pairs(ids, marks)), int).reshape(-1, 2)])
    joiners = [ids[word] for word in marks.joiners.split() if word in ids]
    joined, totals = [], np.bincount(heads, counts, len(words))
    if shards:
        matrix = add_up(
            runner, runner.run(partial(_joinings, runner.folder, heads, joiners), shards)
        )
        for block in matrix.blocks:
            rows = block.load()
            first = rows.per_cell(np.arange(block.start, block.stop))
            keys = first << 32 | rows.indices
            often = rows.data > _JOINED_SHARE * np.sqrt(totals[first] * totals[rows.indices])
            joined.append(np.column_stack([keys, rows.data])[often | np.isin(keys, negated)])
        matrix.delete()
    _write(writer, len(words), np.concatenate([np.zeros((0, 2), np.int64), *joined]), negated)


def _joinings(folder: Path, heads: Array, joiners: list[int], shard: EncodedShard) -> Matrix:
    tokens = shard.tokens(PUNCTUATION, SENTENCE_END)
    at = np.flatnonzero(np.isin(tokens[1:-1], joiners))
    pairs = np.column_stack([tokens[at], tokens[at + 2]])
    keys = _symmetric(heads[pairs[(pairs >= 0).all(axis=1)]])
    ones = np.ones(len(keys), np.int32)
    return from_cells(folder, keys >> 32, keys & 0xFFFFFFFF, ones, (len(heads),) * 2)


def _symmetric(pairs: Array) -> Array:
    """`first << 32 | second` for each pair of different heads, both ways round."""
    first, second = pairs[pairs[:, 0] != pairs[:, 1]].astype(np.int64).T
    return np.concatenate([first << 32 | second, second << 32 | first])


def _write(writer: ModelWriter, words: int, joined: Array, negated: Array) -> None:
    """`joined` has a key and a count in each row."""
    keys = np.union1d(joined[:, 0], negated)
    counts = np.zeros(len(keys), np.uint32)
    counts[np.searchsorted(keys, joined[:, 0])] = joined[:, 1]
    writer.arrays(
        "opposites",
        indptr=np.searchsorted(keys >> 32, np.arange(words + 1)),
        others=keys.astype(np.int32),
        joined=counts,
        negated=np.isin(keys, negated),
    )
