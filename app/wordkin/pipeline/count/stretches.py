"""Runs of shards as one stream of tokens, indexed by word, so that a task can count whole rows.

Counted shard by shard, most cells would be written and added up several times. Only a corpus of
several stretches still has pieces to add up.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wordkin.arrays import Array
from wordkin.pipeline.corpus.shards import MARKS, UNIT_END
from wordkin.pipeline.corpus.vocabulary import EncodedShard, Occurrences
from wordkin.pipeline.runtime.jit import kernel
from wordkin.pipeline.runtime.runner import Runner
from wordkin.pipeline.runtime.scratch_arrays import ScratchArray, keep_array, read_only

# Counting maps 8 bytes for each, which the least memory budget must hold.
STRETCH_TOKENS = 50_000_000
# A stream holds codes: a word's id or a mark, plus this. None is negative.
FIRST_WORD = len(MARKS)
END_CODE = UNIT_END + FIRST_WORD


class Stream(NamedTuple):
    """A shard, as windows are counted in it."""

    tokens: Array  # word ids and marks, ending with UNIT_END
    terms: Occurrences | None = None  # at their places in `tokens`
    skipped: Array | None = None  # for each token, whether it is only a context, and has no window


@dataclass(frozen=True)
class Stretch:
    """Row w is counted at the places `positions[starts[w] : starts[w + 1]]` of `codes`."""

    shards: Sequence[EncodedShard]
    bounds: Sequence[int]  # of the shards in `codes`, which begins with the end of a unit
    codes: ScratchArray
    starts: ScratchArray
    positions: ScratchArray
    extents: ScratchArray  # for each of those, how many more tokens a multi-word term takes
    folder: Path | None  # none if it is held in memory

    def delete(self) -> None:
        for array in (self.codes, self.starts, self.positions, self.extents):
            array.delete()


def index(
    runner: Runner,
    shards: Sequence[EncodedShard],
    words: int,
    stream_of: Callable[[EncodedShard], Stream],
) -> list[Stretch]:
    runs = list(_runs(shards))
    folder = None if runner.is_roomy and len(runs) == 1 else runner.folder
    return [_index_run(runner, folder, words, stream_of, run) for run in runs]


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
    stream_of: Callable[[EncodedShard], Stream],
    shards: list[EncodedShard],
) -> Stretch:
    def encode(shard: EncodedShard) -> tuple[Stream, Array]:
        tokens, terms, skipped = stream_of(shard)
        own = tokens + FIRST_WORD
        counted = own if skipped is None else own[~skipped]
        uses = np.bincount(counted, minlength=FIRST_WORD + words)[FIRST_WORD:]
        if terms:
            uses += np.bincount(terms.ids, minlength=words)
        return Stream(own, terms, skipped), uses

    # Room for what `stream_of` may add. Only the pages that are filled take memory.
    room = sum(2 * len(shard.shard["tokens"]) + len(shard.terms().ids) for shard in shards)
    codes = np.empty(room + 1, np.uint32)
    codes[0], bounds, uses, rests = END_CODE, [1], np.zeros(words, np.int64), []
    for (own, terms, skipped), own_uses in runner.stream(encode, shards, local=True):
        bounds.append(bounds[-1] + len(own))
        codes[bounds[-2] : bounds[-1]] = own
        uses += own_uses
        rests.append((terms, skipped))
    codes, starts = read_only(codes[: bounds[-1]]), np.append(0, np.cumsum(uses))
    positions, extents = np.empty(starts[-1], np.uint32), np.zeros(starts[-1], np.uint8)
    cursors = starts.copy()
    for (start, stop), (terms, skipped) in zip(pairwise(bounds), rests, strict=True):
        own = codes[start:stop]
        if skipped is not None:
            own = read_only(np.where(skipped, np.uint32(END_CODE), own))
        _list_words(own, start, cursors, positions)
        if terms:
            _list_terms(terms, start, cursors, positions, extents)
    kept_codes, kept_starts, kept_positions, kept_extents = (
        keep_array(folder, array) for array in (codes, starts, positions, extents)
    )
    return Stretch(shards, bounds, kept_codes, kept_starts, kept_positions, kept_extents, folder)


@kernel
def _list_words(codes: Array, offset: int, cursors: Array, positions: Array) -> None:
    for position in range(len(codes)):
        word = codes[position] - FIRST_WORD
        if word >= 0:
            positions[cursors[word]] = offset + position
            cursors[word] += 1


@kernel
def _list_terms(
    terms: Occurrences, offset: int, cursors: Array, positions: Array, extents: Array
) -> None:
    for occurrence, term in enumerate(terms.ids):
        positions[cursors[term]] = offset + terms.starts[occurrence]
        extents[cursors[term]] = terms.lengths[occurrence] - 1
        cursors[term] += 1
