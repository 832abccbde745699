"""The task that turns a batch of units into a shard."""

import json
from collections.abc import Iterable, Sequence
from itertools import compress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from wordkin.arrays import Array, numbering
from wordkin.pipeline.kernel import inlined, kernel
from wordkin.pipeline.shards import PUNCTUATION, SENTENCE_END, UNIT_END, Shard, save_shard
from wordkin.recipe import Recipe
from wordkin.text.conllu import ParsedWord
from wordkin.text.sentences import parse, split_sentences
from wordkin.text.tokenizer import Tokenizer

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
        marked = ("\0".join(split_sentences(line, reading.language)) for line in _lines(batch))
        text = "".join(f"{line}\n" for line in marked).encode()
    else:
        text = batch.path.read_bytes()
    return save_shard(folder, *_number_tokens(text, recipe.tokenizer), batch.unit_documents)


def _lines(batch: Batch) -> list[str]:
    return batch.path.read_bytes().decode().split("\n")[:-1]


def _number_tokens(text: bytes, tokenizer: Tokenizer) -> tuple[list[str], Array, Array]:
    """Only the distinct runs between spaces, about a twentieth of all, go through the tokenizer."""
    is_closer = np.isin(np.arange(256), list(tokenizer.closers))
    runs, distinct = _number_runs(np.frombuffer(text, np.uint8), is_closer)
    written, pieces, bounds = _split_runs(distinct.tobytes().decode().split("\n")[:-1], tokenizer)
    ids = numbering()
    ids.update({"\n": UNIT_END, "": PUNCTUATION})
    spelled = np.fromiter(map(ids.__getitem__, pieces), np.int32, len(pieces))
    tokens, uses = _spell_out(runs, bounds, spelled)
    return list(ids)[2:], _capital_shares(written, spelled, uses, len(ids) - 2), tokens


def _split_runs(runs: list[str], tokenizer: Tokenizer) -> tuple[list[str], list[str], Array]:
    """All pieces, as written and normalised, and where each run's start and stop among them.

    Most runs are letters and digits alone, and so one word. They skip the tokenizer's pattern.
    """
    is_word = np.fromiter(map(str.isalnum, runs), bool, len(runs))
    words, others = (list(compress(runs, mask.tolist())) for mask in (is_word, ~is_word))
    pieces = tokenizer.pieces("\n".join([*others, ""]))
    stops = np.flatnonzero(np.fromiter(map("\n".__eq__, pieces), bool, len(pieces))) + len(words)
    bounds = np.empty((len(runs), 2), np.int32)
    bounds[is_word] = np.arange(len(words))[:, None] + [0, 1]
    bounds[~is_word] = np.column_stack([np.append(len(words), stops + 1)[:-1], stops])
    written = words + pieces
    return written, tokenizer.normalize("\t".join(written)).split("\t") if written else [], bounds


def _capital_shares(written: Sequence[str], numbers: Array, uses: Array, words: int) -> Array:
    """For each word, the share of its uses that begin with a capital letter."""
    capital = np.char.isupper(np.array(written, "U1"))
    is_word = numbers >= 0
    capitals = np.bincount(numbers[is_word], (uses * capital)[is_word], words)
    return np.asarray(capitals / np.bincount(numbers[is_word], uses[is_word], words))


@kernel
def _number_runs(text: Array, is_closer: Array) -> tuple[Array, Array]:
    """Number the runs between spaces, and list the distinct ones, a line each.

    A closing mark is given as punctuation at once, so that "end." is no other run than "end".
    """
    runs, distinct = np.empty(len(text), np.int32), np.empty(len(text) + 1, np.uint8)
    starts = np.zeros(len(text) // 2 + 2, np.int32)
    table = np.zeros(1024, np.int32)  # a run's number plus one; kept small, to stay in the cache
    filled = known = start = 0
    for end in range(len(text)):
        byte = text[end]
        if byte > _SPACE or byte not in (_SPACE, _NEWLINE, _SENTENCE_BYTE):
            continue
        stop = end
        while stop > start and is_closer[text[stop - 1]]:
            stop -= 1
        if stop > start:
            slot = _slot(text, start, stop, table, distinct, starts)
            runs[filled] = table[slot] - 1 if table[slot] else known
            filled += 1
            if not table[slot]:
                starts[known + 1] = starts[known] + stop - start + 1
                distinct[starts[known] : starts[known + 1] - 1] = text[start:stop]
                distinct[starts[known + 1] - 1] = _NEWLINE
                table[slot] = known = known + 1
                if 2 * known > len(table):
                    table = _grown(table, distinct, starts[: known + 1])
        for _ in range(stop, end):
            runs[filled] = PUNCTUATION
            filled += 1
        if byte != _SPACE:
            runs[filled] = UNIT_END if byte == _NEWLINE else SENTENCE_END
            filled += 1
        start = end + 1
    return runs[:filled], distinct[: starts[known]]


@kernel
def _grown(table: Array, distinct: Array, starts: Array) -> Array:
    larger = np.zeros(4 * len(table), np.int32)
    for run in range(len(starts) - 1):
        slot = _slot(distinct, starts[run], starts[run + 1] - 1, larger, distinct, starts)
        larger[slot] = run + 1
    return larger


@inlined
def _slot(text: Array, start: int, stop: int, table: Array, distinct: Array, starts: Array) -> Any:
    """Where the table holds the run `text[start:stop]`, or has room for it."""
    code = np.uint64(0)
    for place in range(start, stop):
        code = (code + np.uint64(text[place])) * np.uint64(0x9E3779B97F4A7C15)
    slot = np.int64(code >> np.uint64(32)) & (len(table) - 1)
    while table[slot]:
        place, other = start, starts[table[slot] - 1]
        while place < stop and text[place] == distinct[other]:
            place, other = place + 1, other + 1
        if place == stop and distinct[other] == _NEWLINE:
            break
        slot = (slot + 1) & (len(table) - 1)
    return slot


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
        list(ids),
        _capital_shares(written, stream, np.ones(len(stream)), len(ids)),
        stream,
        unit_documents[units],
        np.array(arcs, np.int32).reshape(-1, 3),
        list(relations),
    )
