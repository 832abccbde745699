"""The task that turns a batch of units into a shard."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wordkin.arrays import Array
from wordkin.pipeline.kernel import kernel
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
    """Only the distinct runs between spaces, about a twelfth of all, go through the tokenizer."""
    runs, distinct = _number_runs(np.frombuffer(text, np.uint8))
    written, pieces = tokenizer.pieces(distinct.tobytes().decode())
    ids = {"\n": -2, "": -1}
    spelled = np.array([ids.setdefault(piece, len(ids) - 2) for piece in pieces], np.int32)
    run_starts = np.append(0, np.flatnonzero(spelled == -2) + 1)
    spelled[spelled == -1] = PUNCTUATION
    tokens, uses = _spell_out(runs, run_starts, spelled)
    return list(ids)[2:], _capital_shares(written, spelled, uses, len(ids) - 2), tokens


def _capital_shares(written: Sequence[str], numbers: Array, uses: Array, words: int) -> Array:
    """For each word, the share of its uses that begin with a capital letter."""
    capital = np.char.isupper(np.array(written, "U1"))
    is_word = numbers >= 0
    capitals = np.bincount(numbers[is_word], (uses * capital)[is_word], words)
    return np.asarray(capitals / np.bincount(numbers[is_word], uses[is_word], words))


@kernel
def _number_runs(text: Array) -> tuple[Array, Array]:
    """Number the runs between spaces, and list the distinct ones, a line each."""
    separators = 1
    for byte in text:
        separators += byte <= _SPACE
    slots = 16
    while 3 * slots < 4 * separators:
        slots *= 2
    table = np.zeros(slots, np.int32)  # a run's number plus one
    starts = np.zeros(separators + 1, np.int64)
    runs, distinct = np.empty(2 * separators, np.int32), np.empty(len(text) + 1, np.uint8)
    filled = known = start = 0
    code = np.uint64(0)
    for end in range(len(text)):
        byte = text[end]
        if byte > _SPACE or byte not in (_SPACE, _NEWLINE, _SENTENCE_BYTE):
            code = (code + np.uint64(byte)) * np.uint64(0x9E3779B97F4A7C15)
            continue
        length = end - start
        if length:
            slot = np.int64(code >> np.uint64(32)) & (slots - 1)
            while table[slot]:
                if _same(text, start, length, distinct, starts, table[slot] - 1):
                    break
                slot = (slot + 1) & (slots - 1)
            if not table[slot]:
                distinct[starts[known] : starts[known] + length] = text[start:end]
                distinct[starts[known] + length] = _NEWLINE
                starts[known + 1] = starts[known] + length + 1
                known += 1
                table[slot] = known
            runs[filled] = table[slot] - 1
            filled += 1
        if byte != _SPACE:
            runs[filled] = UNIT_END if byte == _NEWLINE else SENTENCE_END
            filled += 1
        start, code = end + 1, np.uint64(0)
    return runs[:filled], distinct[: starts[known]]


@kernel
def _same(text: Array, start: int, length: int, distinct: Array, starts: Array, run: int) -> bool:
    if starts[run + 1] - starts[run] - 1 != length:
        return False
    offset = 0
    while offset < length and text[start + offset] == distinct[starts[run] + offset]:
        offset += 1
    return offset == length


@kernel
def _spell_out(runs: Array, run_starts: Array, spelled: Array) -> tuple[Array, Array]:
    """The token stream, and how often each piece of the distinct runs is used in it."""
    size, uses = 0, np.zeros(len(spelled), np.int32)
    for run in runs:
        size += 1 if run < 0 else run_starts[run + 1] - run_starts[run] - 1
    tokens, filled = np.empty(size, np.int32), 0
    for run in runs:
        if run < 0:
            tokens[filled] = run
            filled += 1
        else:
            for piece in range(run_starts[run], run_starts[run + 1] - 1):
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
