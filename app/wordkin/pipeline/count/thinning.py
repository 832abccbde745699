"""How much of each token is left by subsampling (Mikolov et al. 2013) and by burstiness.

No token is dropped at random. Each weighs, and takes room in a window, by what is left of it.
"""

import numpy as np

from wordkin.arrays import Array
from wordkin.pipeline.corpus.vocabulary import Vocabulary
from wordkin.pipeline.count.stretches import END_CODE, FIRST_WORD, Stretch
from wordkin.pipeline.count.windows import mark_widths
from wordkin.pipeline.runtime.jit import kernel
from wordkin.pipeline.runtime.runner import Runner
from wordkin.pipeline.runtime.scratch_arrays import ScratchArray, keep_array
from wordkin.recipe import View


def presence(runner: Runner, vocabulary: Vocabulary, view: View, stretch: Stretch) -> ScratchArray:
    kept = np.ones(len(vocabulary.words))
    if view.subsample:
        kept = np.minimum(1, np.sqrt(view.subsample * vocabulary.tokens / vocabulary.counts))
    by_code = np.append(mark_widths(view.punctuation), kept).astype(np.float32)
    most = min(int(vocabulary.counts.max()), stretch.bounds[-1])
    by_repeats = np.arange(most + 1, dtype=np.float32).clip(1) ** np.float32(-view.burstiness)
    codes, left = stretch.codes.load(), np.empty(stretch.bounds[-1], np.float32)
    left[0] = by_code[END_CODE]

    def fill(number: int) -> None:
        own = slice(stretch.bounds[number], stretch.bounds[number + 1])
        documents = stretch.shards[number].shard["unit_documents"]
        last_units = np.flatnonzero(np.diff(documents, append=-1))
        stops = np.flatnonzero(codes[own] == END_CODE)[last_units] + 1
        uses = np.zeros(len(by_code), np.uint32)
        _fill(codes[own], stops, by_code, by_repeats, uses, left[own])

    runner.run(fill, range(len(stretch.shards)), local=True)
    return keep_array(stretch.folder, left)


@kernel
def _fill(
    codes: Array, stops: Array, by_code: Array, by_repeats: Array, uses: Array, left: Array
) -> None:
    """A word's repeats are those in its document, as far as one shard holds it."""
    start = 0
    for stop in stops:
        for position in range(start, stop):
            uses[codes[position]] += codes[position] >= FIRST_WORD
        for position in range(start, stop):
            left[position] = by_code[codes[position]] * by_repeats[uses[codes[position]]]
        for position in range(start, stop):
            uses[codes[position]] = 0
        start = stop
