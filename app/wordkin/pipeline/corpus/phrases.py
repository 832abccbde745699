"""Merging sticky pairs into single tokens. A second round joins a third word."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np

from wordkin.arrays import Array
from wordkin.formulas.association import pmi
from wordkin.pipeline.corpus import vocabulary as vocabularies
from wordkin.pipeline.corpus.shards import PUNCTUATION, SENTENCE_END, Shard, save_shard
from wordkin.pipeline.corpus.vocabulary import EncodedShard, Vocabulary
from wordkin.pipeline.runtime.blocks import Matrix, add_up, from_cells
from wordkin.pipeline.runtime.jit import kernel
from wordkin.pipeline.runtime.runner import Runner
from wordkin.recipe import Recipe
from wordkin.store.parts import pack_names, unpack_names
from wordkin.text.phrases import LONGEST_PHRASE

_FEWEST_SIGHTINGS = 5  # below this, a high PMI is mostly luck


def merge(runner: Runner, shards: Sequence[Shard], recipe: Recipe, corpus: str) -> Sequence[Shard]:
    for _ in range(LONGEST_PHRASE - 1):
        vocabulary = vocabularies.gather(runner, shards, recipe.selection, corpus)
        encoded = vocabularies.encode(runner, shards, vocabulary)
        pieces = runner.run(partial(_pair_piece, runner.folder, len(vocabulary.words)), encoded)
        pairs = add_up(runner, pieces)
        sticky = _sticky_pairs(pairs, vocabulary, recipe)
        pairs.delete()
        if not len(sticky[0]):
            break
        shards = runner.run(
            partial(_merge_shard, runner.folder, vocabulary.words, *sticky), encoded
        )
    return shards


def _pair_piece(folder: Path, words: int, shard: EncodedShard) -> Matrix:
    tokens = shard.tokens(SENTENCE_END, PUNCTUATION)
    at = np.flatnonzero((tokens[:-1] >= 0) & (tokens[1:] >= 0))
    return from_cells(folder, tokens[at], tokens[at + 1], np.ones(len(at), np.int32), (words,) * 2)


def _sticky_pairs(pairs: Matrix, vocabulary: Vocabulary, recipe: Recipe) -> tuple[Array, Array]:
    """Ascending keys, `first << 32 | second`, and the NPMI of each pair."""
    words, counts, total = vocabulary.words, vocabulary.counts, vocabulary.tokens
    sizes = np.array([word.count(" ") + 1 for word in words])
    selection, is_function_word = recipe.selection, recipe.language.is_function_word
    content = np.array(
        [not is_function_word(w.lower()) and any(map(str.isalpha, w)) for w in words]
    )
    keys, scores = [], []
    for block in pairs.blocks:
        rows = block.load()
        rows = rows.where(rows.data >= max(selection.min_count, _FEWEST_SIGHTINGS))
        first, second = rows.per_cell(np.arange(block.start, block.stop)), rows.indices
        npmi = pmi(rows.data, counts[first], counts[second], total) / np.log2(total / rows.data)
        keep = (npmi >= selection.phrase_threshold) & content[first] & content[second]
        keep &= (sizes[first] + sizes[second] <= LONGEST_PHRASE) & (first != second)
        keys.append(first[keep] << 32 | second[keep])
        scores.append(npmi[keep])
    return np.concatenate(keys), np.concatenate(scores)


def _merge_shard(
    folder: Path, words: list[str], keys: Array, scores: Array, shard: EncodedShard
) -> Shard:
    starts, pairs = _matches(shard.tokens(SENTENCE_END, PUNCTUATION), keys, scores)
    ids = {word: number for number, word in enumerate(unpack_names(shard.shard.names()))}
    used, which = np.unique(pairs, return_inverse=True)
    names = (f"{words[key >> 32]} {words[key & 0xFFFFFFFF]}" for key in keys[used].tolist())
    phrase_ids = np.array([ids.setdefault(name, len(ids)) for name in names], np.int32)
    tokens = shard.shard["tokens"].copy()
    capitals = np.resize(shard.shard["capital_shares"], len(ids))
    capitals[phrase_ids[which]] = (capitals[tokens[starts]] + capitals[tokens[starts + 1]]) / 2
    tokens[starts] = phrase_ids[which]
    merged = np.delete(tokens, starts + 1)
    return save_shard(
        folder, pack_names(ids), capitals, merged, shard.shard["unit_documents"].copy()
    )


def _matches(tokens: Array, keys: Array, scores: Array) -> tuple[Array, Array]:
    """Where pairs start, and which they are."""
    starts, pairs = np.empty((2, len(tokens) // 2), np.int64)
    found = _find_matches(tokens, keys, scores, starts, pairs)
    return starts[:found], pairs[:found]


@kernel
def _find_matches(tokens: Array, keys: Array, scores: Array, starts: Array, pairs: Array) -> int:
    """Of two pairs that overlap, the stickier one is taken."""
    found = 0
    for position in range(len(tokens) - 1):
        if tokens[position] < 0 or tokens[position + 1] < 0:
            continue
        key = np.int64(tokens[position]) << 32 | tokens[position + 1]
        pair = np.searchsorted(keys, key)
        if pair == len(keys) or keys[pair] != key:
            continue
        if found and starts[found - 1] == position - 1:
            if scores[pairs[found - 1]] >= scores[pair]:
                continue
            found -= 1
        starts[found], pairs[found] = position, pair
        found += 1
    return found
