"""The task that turns a batch of units into a shard."""

import json
from collections.abc import Iterable, Sequence
from itertools import compress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wordkin.arrays import Array
from wordkin.pipeline.corpus.packed_words import WordTable, enter, new_word_table, number_words
from wordkin.pipeline.corpus.shards import PUNCTUATION, SENTENCE_END, UNIT_END, Shard, save_shard
from wordkin.pipeline.runtime.jit import bare_kernel, kernel
from wordkin.recipe import Recipe
from wordkin.store.parts import pack_names, unpack_names
from wordkin.text.files.conllu import ParsedWord
from wordkin.text.words.sentences import parse
from wordkin.text.words.tokenizer import Tokenizer

_SPACE, _NEWLINE = 32, 10
_SENTENCE_BYTE = 0  # free for this use, because readers let no NUL through


class Batch(NamedTuple):
    """A file with a unit on each line."""

    path: Path
    unit_documents: Array
    parsed: bool


def tokenize(folder: Path, recipe: Recipe, batch: Batch) -> Shard:
    reading = recipe.reading
    if batch.parsed:
        sentences = enumerate(map(json.loads, _lines(batch)))
        return _parsed_shard(folder, recipe.tokenizer, sentences, batch.unit_documents)
    if recipe.uses("dependency") or reading.lemmas:
        parses = parse(_lines(batch), reading.parser, reading.language, reading.lemmas)
        return _parsed_shard(folder, recipe.tokenizer, parses, batch.unit_documents)
    if recipe.splits_sentences:
        marked = ("\0".join(recipe.language.sentences(line)) for line in _lines(batch))
        text = "".join(f"{line}\n" for line in marked).encode()
    else:
        text = batch.path.read_bytes()
    return save_shard(folder, *_number_tokens(text, recipe.tokenizer), batch.unit_documents)


def _lines(batch: Batch) -> list[str]:
    return batch.path.read_bytes().decode().split("\n")[:-1]


def _number_tokens(text: bytes, tokenizer: Tokenizer) -> tuple[Array, Array, Array]:
    """Only the distinct runs between spaces, about a twentieth of all, go through the tokenizer."""
    is_closer = np.isin(np.arange(256), list(tokenizer.closers))
    codes, runs = np.frombuffer(text, np.uint8), np.empty(len(text), np.int32)
    table = new_word_table(int(np.count_nonzero(codes <= _SPACE)), len(text))
    filled, known = _number_runs(codes, is_closer, table, runs)
    written, bounds = _split_runs(unpack_names(table.words[: table.starts[known]]), tokenizer)
    # A newline and punctuation come first, so that words have the numbers from 2 on.
    normalised = tokenizer.normalize("\0".join(["\n", "", *written, ""]))
    numbers, names = number_words(np.frombuffer(normalised.encode(), np.uint8))
    spelled = np.where(numbers < 2, PUNCTUATION, numbers - 2)[2:]
    tokens, uses = _spell_out(runs[:filled], bounds, spelled)
    return names[3:], _capital_shares(written, spelled, uses), tokens


def _split_runs(runs: list[str], tokenizer: Tokenizer) -> tuple[list[str], Array]:
    """All their pieces, and where each run's start and stop among them.

    Most runs are letters and digits alone, and so one word. They skip the tokenizer's pattern.
    """
    is_word = np.fromiter(map(str.isalnum, runs), bool, len(runs))
    words, others = (list(compress(runs, mask.tolist())) for mask in (is_word, ~is_word))
    pieces = tokenizer.pieces("\n".join([*others, ""]))
    stops = np.flatnonzero(np.fromiter(map("\n".__eq__, pieces), bool, len(pieces))) + len(words)
    bounds = np.empty((len(runs), 2), np.int32)
    bounds[is_word] = np.arange(len(words))[:, None] + [0, 1]
    bounds[~is_word] = np.column_stack([np.append(len(words), stops + 1)[:-1], stops])
    return words + pieces, bounds


def _capital_shares(written: Sequence[str], numbers: Array, uses: Array) -> Array:
    """For each word, the share of its uses that begin with a capital letter."""
    capital = np.char.isupper(np.array(written, "U1"))
    is_word = numbers >= 0
    capitals = np.bincount(numbers[is_word], (uses * capital)[is_word])
    return np.asarray(capitals / np.bincount(numbers[is_word], uses[is_word]))


@bare_kernel
def _number_runs(text: Array, is_closer: Array, table: WordTable, runs: Array) -> tuple[int, int]:
    """Number the runs between spaces. Returns how many there are, and how many distinct ones.

    A closing mark is given as punctuation at once, so that "end." is no other run than "end".
    """
    filled = known = start = 0
    for end in range(len(text)):
        byte = text[end]
        if byte > _SPACE or byte not in (_SPACE, _NEWLINE, _SENTENCE_BYTE):
            continue
        stop = end
        while stop > start and is_closer[text[stop - 1]]:
            stop -= 1
        if stop > start:
            runs[filled] = enter(text, start, stop, table, known)
            known += runs[filled] == known
            filled += 1
        for _ in range(stop, end):
            runs[filled] = PUNCTUATION
            filled += 1
        if byte != _SPACE:
            runs[filled] = UNIT_END if byte == _NEWLINE else SENTENCE_END
            filled += 1
        start = end + 1
    return filled, known


@kernel
def _spell_out(runs: Array, bounds: Array, spelled: Array) -> tuple[Array, Array]:
    """The token stream, and how often each piece of the distinct runs is used in it."""
    size, uses = 0, np.zeros(len(spelled), np.int32)
    for run in runs:
        size += 1 if run < 0 else bounds[run, 1] - bounds[run, 0]
    tokens, filled = np.empty(size, np.int32), 0
    for run in runs:
        if run < 0:
            tokens[filled] = run
            filled += 1
        else:
            for piece in range(bounds[run, 0], bounds[run, 1]):
                tokens[filled] = spelled[piece]
                uses[piece] += 1
                filled += 1
    return tokens, uses


def _parsed_shard(
    folder: Path,
    tokenizer: Tokenizer,
    sentences: Iterable[tuple[int, list[ParsedWord]]],
    unit_documents: Array,
) -> Shard:
    """The parser's tokens stand as they are, and each sentence is a unit."""
    ids, relations = dict[str, int](), dict[str, int]()
    written, tokens, arcs, units = [], [], [], []
    for unit, words in sentences:
        entries = [tokenizer.entry(text) for text, _, _ in words]
        numbers = [ids.setdefault(entry, len(ids)) if entry else PUNCTUATION for entry in entries]
        for number, (_, head, relation) in zip(numbers, words, strict=True):
            if head and number >= 0 and numbers[head - 1] >= 0:
                kind = relations.setdefault(relation, len(relations))
                arcs.append((numbers[head - 1], number, kind))
        tokens += [*numbers, UNIT_END]
        written += [*(text for text, _, _ in words), ""]
        units.append(unit)
    stream = np.array(tokens, np.int32)
    return save_shard(
        folder,
        pack_names(ids),
        _capital_shares(written, stream, np.ones(len(stream))),
        stream,
        unit_documents[units],
        np.array(arcs, np.int32).reshape(-1, 3),
        list(relations),
    )
