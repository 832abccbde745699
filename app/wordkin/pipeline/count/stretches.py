"""Runs of shards as one stream of tokens, indexed by word, so that a task can count whole rows.

Counted shard by shard, most cells would be written and added up several times. Only a corpus of
several stretches still has pieces to add up.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from wordkin.arrays import Array
from wordkin.pipeline.corpus.shards import MARKS, UNIT_END
from wordkin.pipeline.corpus.vocabulary import EncodedShard
from wordkin.pipeline.runtime.jit import kernel
from wordkin.pipeline.runtime.runner import Runner
from wordkin.pipeline.runtime.scratch_arrays import ScratchArray, keep_array, read_only

# Counting maps 8 bytes for each, which the least memory budget must hold.
STRETCH_TOKENS = 50_000_000
# A stream holds codes: a word's id or a mark, plus this. None is negative.
FIRST_WORD = len(MARKS)
END_CODE = UNIT_END + FIRST_WORD


@dataclass(frozen=True)
class Stretch:
    """Word w stands at the places `positions[starts[w] : starts[w + 1]]` of `codes`."""

    shards: Sequence[EncodedShard]
    bounds: Sequence[int]  # of the shards in `codes`, which begins with the end of a unit
    codes: ScratchArray
    starts: ScratchArray
    positions: ScratchArray
    folder: Path | None  # none if it is held in memory

    def delete(self) -> None:
        for array in (self.codes, self.starts, self.positions):
            array.delete()


def index(
    runner: Runner,
    shards: Sequence[EncodedShard],
    words: int,
    tokens_of: Callable[[EncodedShard], Array],
) -> list[Stretch]:
    """`tokens_of` gives a shard's word ids and marks, ending with UNIT_END."""
    runs = list(_runs(shards))
    folder = None if runner.is_roomy and len(runs) == 1 else runner.folder
    return [_index_run(runner, folder, words, tokens_of, run) for run in runs]


def _runs(shards: Sequence[EncodedShard]) -> Iterator[list[EncodedShard]]:
    run, tokens = list[EncodedShard](), 0
    for shard in shards:
        size = len(shard.shard["tokens"])
        if run and tokens + size > STRETCH_TOKENS:
            yield run
            run, tokens = [], 0
        run.append(shard)
        tokens += size
    yield run


def _index_run(
    runner: Runner,
    folder: Path | None,
    words: int,
    tokens_of: Callable[[EncodedShard], Array],
    shards: list[EncodedShard],
) -> Stretch:
    def encode(shard: EncodedShard) -> tuple[Array, Array]:
        own = tokens_of(shard) + FIRST_WORD
        return own, np.bincount(own, minlength=FIRST_WORD + words)[FIRST_WORD:]

    # Room for ends that `tokens_of` may add. Only the pages that are filled take memory.
    codes = np.empty(2 * sum(len(shard.shard["tokens"]) for shard in shards) + 1, np.uint32)
    codes[0], bounds, uses = END_CODE, [1], np.zeros(words, np.int64)
    for own, own_uses in runner.stream(encode, shards, local=True):
        bounds.append(bounds[-1] + len(own))
        codes[bounds[-2] : bounds[-1]] = own
        uses += own_uses
    codes, starts = read_only(codes[: bounds[-1]]), np.append(0, np.cumsum(uses))
    positions = np.empty(starts[-1], np.uint32)
    _list_positions(codes, starts.copy(), positions)
    kept_codes, kept_starts, kept_positions = (
        keep_array(folder, array) for array in (codes, starts, positions)
    )
    return Stretch(shards, bounds, kept_codes, kept_starts, kept_positions, folder)


@kernel
def _list_positions(codes: Array, cursors: Array, positions: Array) -> None:
    for position in range(len(codes)):
        word = codes[position] - FIRST_WORD
        if word >= 0:
            positions[cursors[word]] = position
            cursors[word] += 1
