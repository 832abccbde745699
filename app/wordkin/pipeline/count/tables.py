"""Counts that come ready, as a table of word, context and count."""

import hashlib
from array import array
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from wordkin.arrays import Array
from wordkin.errors import InputError
from wordkin.pipeline.corpus import vocabulary as vocabularies
from wordkin.pipeline.corpus.vocabulary import Entry, Vocabulary
from wordkin.pipeline.count.counting import Counted
from wordkin.pipeline.runtime.blocks import add_up, from_cells
from wordkin.pipeline.runtime.runner import Runner
from wordkin.readers.count_tables import read_counts
from wordkin.readers.sources import Source, describe_replaced
from wordkin.recipe import Recipe
from wordkin.store.manifest import CorpusFigures


def load(
    runner: Runner, sources: Sequence[Source], recipe: Recipe, name: str
) -> tuple[Vocabulary, Counted, CorpusFigures]:
    word_ids, context_ids, (rows, columns, counts), digest = _read(runner, sources, recipe)
    if counts.sum(dtype=np.float64) >= 2**53:
        raise InputError(f"The counts in {name} add up to more than 2^53, the most kept exactly.")
    for warning in vocabularies.unmatched_patterns(recipe.selection, [[*word_ids, *context_ids]]):
        runner.progress.warn(warning)
    totals = _totals(rows, counts, word_ids)
    entries = vocabularies.select((Entry(*item) for item in totals.items()), recipe.selection)
    vocabulary = vocabularies.rank(entries, recipe.selection, int(counts.sum()), len(totals), name)
    rows = _numbers(word_ids, vocabulary.words)[rows]
    frequencies = _totals(columns, counts * (rows >= 0), context_ids)
    stop_words = frozenset(recipe.selection.stop_words)
    usable = (
        context
        for context, n in frequencies.items()
        if n and context not in stop_words and not recipe.selection.drops(context)
    )
    contexts = sorted(usable, key=lambda c: (-frequencies[c], c))[: recipe.views[0].max_contexts]
    if not contexts:
        raise InputError(f"--stop-words or --drop-pattern leaves no context in {name}.")
    columns = _numbers(context_ids, contexts)[columns]
    kept = (rows >= 0) & (columns >= 0)
    shape = (len(vocabulary.words), len(contexts))
    piece = from_cells(runner.folder, rows[kept], columns[kept], counts[kept], shape)
    figures = CorpusFigures(
        tokens=vocabulary.tokens,
        types=vocabulary.types,
        units=len(counts),
        documents=0,
        files=len(sources),
        digest=digest,
    )
    return vocabulary, Counted(add_up(runner, [piece]), contexts), figures


def _read(
    runner: Runner, sources: Sequence[Source], recipe: Recipe
) -> tuple[dict[str, int], dict[str, int], Array, str]:
    """The numbers of words and of contexts; the cells as rows, columns and counts; a digest."""
    word_ids, context_ids, flat = dict[str, int](), dict[str, int](), array("q")
    digest, entry, replaced = hashlib.sha256(), recipe.tokenizer.entry, Counter[str]()
    decoding = recipe.reading.encoding, recipe.reading.encoding_errors, replaced
    for source in sources:
        for word, context, count in read_counts(source.location, *decoding, source.content):
            if count:
                word, context = entry(word), entry(context)
                digest.update(f"{word}\t{context}\t{count}\n".encode())
                row = word_ids.setdefault(word, len(word_ids))
                flat.extend((row, context_ids.setdefault(context, len(context_ids)), count))
    if replaced:
        by_name = Counter({Path(location).name: n for location, n in replaced.items()})
        runner.progress.warn(describe_replaced(by_name))
    return word_ids, context_ids, np.array(flat).reshape(-1, 3).T, digest.hexdigest()


def _totals(numbers: Array, counts: Array, ids: dict[str, int]) -> dict[str, int]:
    sums = np.bincount(numbers, counts, len(ids)).astype(np.int64)
    return dict(zip(ids, sums.tolist(), strict=True))


def _numbers(ids: dict[str, int], kept: Sequence[str]) -> Array:
    numbers = np.full(len(ids), -1)
    numbers[[ids[name] for name in kept]] = np.arange(len(kept))
    return numbers
