"""Summing the shards' own vocabularies into the model's, and encoding shards by it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import compress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wordkin.arrays import Array, spans
from wordkin.errors import InputError
from wordkin.pipeline.corpus.packed_words import number_words
from wordkin.pipeline.corpus.shards import BUCKETS, RARE, UNIT_END, Shard, renumber
from wordkin.pipeline.runtime.runner import Runner, fresh_path
from wordkin.recipe import Selection, drop_pattern
from wordkin.store.parts import pack_names, unpack_names
from wordkin.text.patterns import is_address

LONGEST_WORD = 100
_PATTERNS_FROM = 2000
WORDS_PER_TASK = 700_000


class Entry(NamedTuple):
    word: str
    occurrences: int
    documents: int = 1
    capitals: float = 0  # occurrences that begin with a capital letter


def _no_ids() -> Array:
    return np.zeros(0, np.int32)


@dataclass(frozen=True)
class Vocabulary:
    words: list[str]
    counts: Array
    document_counts: Array
    capitals: Array
    tokens: int
    types: int
    terms: Array = field(default_factory=_no_ids)  # multi-word; they are rows, but no contexts
    identifiers: Array = field(default_factory=_no_ids)
    in_little_prose: Array = field(default_factory=_no_ids)  # too little to learn a vector from
    abbreviations: tuple[tuple[int, int], ...] = ()  # a short and a long form, the best first

    @cached_property
    def ids(self) -> dict[str, int]:
        return dict(zip(self.words, range(len(self.words)), strict=True))

    @cached_property
    def is_term(self) -> Array:
        return np.isin(np.arange(len(self.words)), self.terms)

    @cached_property
    def is_identifier(self) -> Array:
        return np.isin(np.arange(len(self.words)), self.identifiers)

    @property
    def shows_patterns(self) -> bool:
        """Whether there are words enough to learn from their capitals, endings and spelling."""
        return len(self.words) >= _PATTERNS_FROM

    @property
    def name_likeness(self) -> Array:
        """1 for a word that always has a capital, and 0 if a quarter of its uses lack one."""
        if not self.shows_patterns or self.capitals.sum() > self.counts.sum() / 2:
            return np.zeros(len(self.words))  # in text of titles or capitals, they say nothing
        return np.asarray(np.interp(self.capitals / self.counts.clip(1), [0.75, 1], [0, 1]))


class Occurrences(NamedTuple):
    """Of multi-word terms, by ascending start. They may overlap."""

    starts: Array
    lengths: Array
    ids: Array


@dataclass(frozen=True)
class EncodedShard:
    shard: Shard
    ids_path: Path
    terms_path: Path | None = None

    def ids(self) -> Array:
        """The model's id, or RARE, for each of the shard's own words."""
        return np.asarray(np.load(self.ids_path))

    def terms(self) -> Occurrences:
        """At their places in the shard's own `tokens`."""
        listed = np.load(self.terms_path) if self.terms_path else np.zeros((3, 0), np.int32)
        return Occurrences(*listed)

    def tokens(self, *marks: int) -> Array:
        """The stream in the model's ids, with the ends of units and any other `marks`."""
        return renumber(self.shard["tokens"][self.kept(*marks)], self.ids())

    def kept(self, *marks: int) -> Array:
        """Which of the shard's own tokens `tokens` gives."""
        tokens = self.shard["tokens"]
        kept = tokens >= UNIT_END
        for mark in marks:
            kept |= tokens == mark
        return kept

    def with_terms(self, folder: Path, terms: Occurrences) -> "EncodedShard":
        return replace(self, terms_path=_saved(folder, np.array(terms, np.int32)))

    def renumbered(self, folder: Path, word_ids: Array, term_ids: Array) -> "EncodedShard":
        """With a new id, or RARE, for each word and each term."""
        terms = self.terms()
        ids = term_ids[terms.ids]
        kept = Occurrences(*(column[ids != RARE] for column in terms._replace(ids=ids)))
        words = _saved(folder, renumber(self.ids(), word_ids))
        return EncodedShard(self.shard, words).with_terms(folder, kept)


def _saved(folder: Path, array: Array) -> Path:
    path = fresh_path(folder).with_suffix(".npy")
    np.save(path, array)
    return path


def select(entries: Iterable[Entry], selection: Selection) -> list[Entry]:
    stop_words = frozenset(selection.stop_words)
    return [
        entry
        for entry in entries
        if entry.occurrences >= selection.min_count
        and entry.documents >= selection.min_docs
        and len(entry.word) <= LONGEST_WORD
        and entry.word not in stop_words
        and (selection.keep_addresses or not is_address(entry.word))
        and not selection.drops(entry.word)
    ]


def unmatched_patterns(selection: Selection, word_lists: Iterable[Sequence[str]]) -> list[str]:
    """A warning for each drop pattern that matches no word, however rare."""
    unmatched, lists = list(selection.drop_patterns), iter(word_lists)
    while unmatched and (words := next(lists, None)) is not None:
        unmatched = [p for p in unmatched if not any(map(drop_pattern(p).search, words))]
    return [
        f"--drop-pattern '{pattern}' matches no word, so it drops nothing. A pattern is matched "
        "against one word at a time, without the spaces and punctuation around it."
        for pattern in unmatched
    ]


def rank(
    entries: list[Entry], selection: Selection, tokens: int, types: int, corpus: str
) -> Vocabulary:
    if not tokens:
        raise InputError(f"{corpus} holds no words. Check the file, and --tokenizer.")
    if not entries:
        narrowed = selection.min_docs > 1 or selection.drop_patterns or selection.stop_words
        filters = " and passes --min-docs, --drop-pattern and --stop-words" if narrowed else ""
        raise InputError(
            f"The vocabulary is empty: of the {tokens:,} tokens in {corpus}, no word occurs "
            f"{selection.min_count} times or more{filters}. Lower --min-count, or add text."
        )
    return ranked(sorted(entries, key=by_count)[: selection.max_vocab], tokens, types)


def by_count(entry: Entry) -> tuple[int, str]:
    return -entry.occurrences, entry.word


def ranked(entries: Iterable[Entry], tokens: int, types: int) -> Vocabulary:
    words, *figures = zip(*sorted(entries, key=by_count), strict=True)
    counts, documents, capitals = map(np.array, figures)
    return Vocabulary(list(words), counts, documents, capitals, tokens, types)


def gather(
    runner: Runner, shards: Sequence[Shard], selection: Selection, corpus: str
) -> Vocabulary:
    listed = sum(len(shard["tallies"]) for shard in shards)
    buckets_per_task = max(1, BUCKETS // (listed // WORDS_PER_TASK + 1))
    shares = list(spans(BUCKETS, buckets_per_task))
    entries, tokens, types = list[Entry](), 0, 0
    for kept, occurrences, words in runner.stream(partial(_sum_share, shards, selection), shares):
        entries, tokens, types = entries + kept, tokens + occurrences, types + words
    return rank(entries, selection, tokens, types, corpus)


def encode(runner: Runner, shards: Sequence[Shard], words: Sequence[str]) -> list[EncodedShard]:
    return runner.run(partial(_encode_shard, runner.folder, pack_names(words)), shards)


def _sum_share(
    shards: Sequence[Shard], selection: Selection, buckets: slice
) -> tuple[list[Entry], int, int]:
    ids, names = number_words(np.concatenate([shard.names(buckets) for shard in shards]))
    size = np.count_nonzero(names == 0)
    counts, documents = np.zeros((2, size), np.int64)
    last_document, capitals = np.full(size, -1), np.zeros(size)
    for shard in shards:
        start, stop = shard["bucket_starts"][[buckets.start, buckets.stop]]
        own, ids = np.split(ids, [stop - start])
        tallies = shard["tallies"][start:stop]
        capitals[own] += np.rint(shard["capital_shares"][start:stop] * tallies[:, 0])
        counts[own] += tallies[:, 0]
        # A document that spans two shards counts once.
        documents[own] += tallies[:, 1] - (tallies[:, 2] == last_document[own])
        last_document[own] = tallies[:, 3]
    frequent = counts >= selection.min_count
    figures = (column[frequent].tolist() for column in (counts, documents, capitals))
    entries = map(Entry, compress(unpack_names(names), frequent.tolist()), *figures)
    return select(entries, selection), int(counts.sum()), int(np.count_nonzero(counts))


def _encode_shard(folder: Path, vocabulary: Array, shard: Shard) -> EncodedShard:
    words = np.count_nonzero(vocabulary == 0)
    ids = number_words(np.concatenate([vocabulary, shard.names()]))[0][words:]
    return EncodedShard(shard, _saved(folder, np.where(ids < words, ids, RARE)))
