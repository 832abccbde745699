"""Counting the runs of two to four words in prose that could be terms."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np

from wordkin.arrays import Array
from wordkin.pipeline.corpus.shards import MARKS, RARE, renumber
from wordkin.pipeline.corpus.vocabulary import EncodedShard
from wordkin.pipeline.runtime.runner import Runner, fresh_path
from wordkin.pipeline.terms.grammar import CLOSES, CONTENT, LINK, OPENS

LONGEST = 4
NO_WORD = -1

# `key` is a hash of `words`, which are ids filled up with NO_WORD. `phrases` counts the
# occurrences as a whole noun phrase.
NGRAM = np.dtype([("key", "u8"), ("count", "u4"), ("phrases", "u4"), ("words", "i4", LONGEST)])

_MIXER, _PAIR_MIXER = np.uint64(0x9E3779B97F4A7C15), np.uint32(0x9E3779B1)
_NGRAMS_PER_TASK = 1_500_000


def commonest(runner: Runner, shards: Sequence[EncodedShard], roles: Array, most: int) -> Array:
    """The `most` frequent n-grams of those that occur twice or more, as NGRAM records."""
    paths = runner.run(partial(_count_shard, runner.folder, roles), shards)
    shares = sum(path.stat().st_size for path in paths) // NGRAM.itemsize // _NGRAMS_PER_TASK + 1
    bounds = [(2**64 * n // shares, 2**64 * (n + 1) // shares - 1) for n in range(shares)]
    best = np.zeros(0, NGRAM)
    filled = [path for path in paths if path.stat().st_size]  # an empty file cannot be mapped
    for found in runner.stream(partial(_sum_share, filled, most), bounds):
        best = _most_frequent(np.concatenate([best, found]), most)
    for path in paths:
        path.unlink()
    return best


def _most_frequent(ngrams: Array, most: int) -> Array:
    return np.asarray(ngrams[np.lexsort((ngrams["key"], ~ngrams["count"]))[:most]])


def _count_shard(folder: Path, roles: Array, shard: EncodedShard) -> Path:
    """Saves its n-grams in the order of their keys."""
    tokens = renumber(shard.shard["tokens"], shard.ids())
    by_token = np.append(roles, np.where(MARKS == RARE, 0, CLOSES)).astype(np.uint8)
    role = by_token[tokens] * shard.shard.in_prose()
    starts = np.flatnonzero(role[:-1] & CONTENT).astype(np.int32)
    starts = starts[role[1:][starts] & (CONTENT | LINK) > 0]
    # Text without function words has three n-grams a token, too many to sort at once.
    pairs = tokens[starts].view(np.uint32) * _PAIR_MIXER + tokens[1:][starts].view(np.uint32)
    leads = (pairs * _PAIR_MIXER >> 24).astype(np.uint8)
    del pairs
    path, passes = fresh_path(folder), (LONGEST - 1) * len(starts) // _NGRAMS_PER_TASK + 1
    with path.open("wb") as file:
        for own in np.array_split(np.arange(256), min(passes, 256)):
            chosen = np.flatnonzero((own[0] <= leads) & (leads <= own[-1]))
            _count_from(tokens, role, starts[chosen], leads[chosen]).tofile(file)
    return path


def _count_from(tokens: Array, role: Array, starts: Array, leads: Array) -> Array:
    """The n-grams at those starts. A key's first byte is its start's lead."""
    keys, found = _mixed(np.uint64(1), tokens[starts]), []
    for length in range(2, LONGEST + 1):
        goes_on = np.flatnonzero(role[starts + length - 1] & (CONTENT | LINK))
        starts, leads = starts[goes_on], leads[goes_on]
        keys = _mixed(keys[goes_on], tokens[starts + length - 1])
        ends = np.flatnonzero(role[starts + length - 1] & CONTENT)
        at = starts[ends]
        is_phrase = (role[at - 1] & OPENS > 0) & (role[at + length] & CLOSES > 0)
        led = leads[ends].astype(np.uint64) << np.uint64(56) | keys[ends] >> np.uint64(8)
        found.append((led, is_phrase, at, np.full(len(at), length, np.uint8)))
    keys, is_phrase, starts, lengths = map(np.concatenate, zip(*found, strict=True))
    ngrams, examples = _grouped(keys, np.ones(len(keys), np.uint8), is_phrase)
    starts, lengths = starts[examples], lengths[examples]
    for place in range(LONGEST):
        words = tokens.take(starts + place, mode="clip")
        ngrams["words"][:, place] = np.where(place < lengths, words, NO_WORD)
    return ngrams


def _mixed(keys: Array | np.uint64, words: Array) -> Array:
    mixed = (keys + words.astype(np.uint64)) * _MIXER
    return np.asarray(mixed ^ mixed >> np.uint64(29))


def _grouped(keys: Array, counts: Array, phrases: Array) -> tuple[Array, Array]:
    """A record for each distinct key, still without its words, and a place that has the key."""
    order = np.argsort(keys)
    keys = keys[order]
    firsts = np.flatnonzero(np.append(len(keys) > 0, keys[1:] != keys[:-1]))
    ngrams = np.empty(len(firsts), NGRAM)
    ngrams["key"] = keys[firsts]
    ngrams["count"] = np.add.reduceat(counts[order], firsts, dtype=np.uint32)
    ngrams["phrases"] = np.add.reduceat(phrases[order], firsts, dtype=np.uint32)
    return ngrams, order[firsts]


def _sum_share(paths: Sequence[Path], most: int, bounds: tuple[int, int]) -> Array:
    pieces = [np.zeros(0, NGRAM)]
    for path in paths:
        own, (low, high) = np.memmap(path, NGRAM, "r"), np.array(bounds, np.uint64)
        pieces.append(own[bisect_left(own["key"], low) : bisect_right(own["key"], high)].copy())
    listed = np.concatenate(pieces)
    ngrams, examples = _grouped(listed["key"].copy(), listed["count"], listed["phrases"])
    repeated = ngrams["count"] > 1
    ngrams = ngrams[repeated]
    ngrams["words"] = listed["words"][examples[repeated]]
    return _most_frequent(ngrams, most)
