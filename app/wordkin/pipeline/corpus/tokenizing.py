"""The task that turns a batch of units into a shard."""

import json
from collections.abc import Iterable
from itertools import chain, compress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wordkin.arrays import Array
from wordkin.pipeline.corpus.capitals import case_shares
from wordkin.pipeline.corpus.packed_words import WordTable, enter, new_word_table, number_words
from wordkin.pipeline.corpus.parsed_shards import parsed_shard
from wordkin.pipeline.corpus.shards import PUNCTUATION, SENTENCE_END, UNIT_END, Shard, save_shard
from wordkin.pipeline.runtime.jit import bare_kernel
from wordkin.readers.conllu import ParsedWord
from wordkin.readers.parsing import parse
from wordkin.recipe import Recipe
from wordkin.store.parts import pack_names, unpack_names
from wordkin.text.abbreviations import definitions
from wordkin.text.tokenizer import Tokenizer

_SPACE, _NEWLINE = 32, 10
_SENTENCE_BYTE = 0  # free for this use, because readers let no NUL through


class Batch(NamedTuple):
    """A file with a unit on each line."""

    path: Path
    unit_documents: Array
    parsed: bool
    unit_kinds: Array  # uint8: each unit's, as its place in `readers.document.Kind`


def tokenize(folder: Path, recipe: Recipe, batch: Batch) -> Shard:
    reading = recipe.reading
    if batch.parsed:
        sentences = ([ParsedWord(*word) for word in json.loads(line)] for line in _lines(batch))
        return parsed_shard(folder, recipe, enumerate(sentences), batch.unit_documents)
    if recipe.uses("dependency") or reading.lemmas:
        parses = parse(_lines(batch), reading.parser, recipe.language, reading.lemmas)
        return parsed_shard(folder, recipe, parses, batch.unit_documents)
    text = _marked_text(batch, recipe)
    numbered = _number_tokens(text, recipe.tokenizer)
    return save_shard(folder, *numbered, batch.unit_documents, others=_for_terms(batch, recipe))


def _for_terms(batch: Batch, recipe: Recipe) -> dict[str, Array]:
    """What the terms stage needs, and tokens alone do not tell."""
    found = (
        definitions(batch.path.read_bytes(), recipe.language) if recipe.selection.phrases else ()
    )
    return {"unit_kinds": batch.unit_kinds, "definitions": pack_names(chain.from_iterable(found))}


def _marked_text(batch: Batch, recipe: Recipe) -> bytes:
    """With spaces between words, and a NUL between sentences where those are needed."""
    if not (recipe.splits_sentences or recipe.tokenizer.segments):
        return batch.path.read_bytes()
    lines: Iterable[str] = _lines(batch)
    if recipe.splits_sentences:
        lines = map("\0".join, map(recipe.language.sentences, lines))
    return b"".join(f"{recipe.tokenizer.spaced(line)}\n".encode() for line in lines)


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
    normalised = "\0".join(["\n", "", *map(tokenizer.normalize, written), ""])
    numbers, names = number_words(np.frombuffer(normalised.encode(), np.uint8))
    spelled = np.where(numbers < 2, PUNCTUATION, numbers - 2)[2:]
    runs, uses = runs[:filled], np.zeros(len(spelled), np.int32)
    tokens = np.empty(_spelled_length(runs, bounds), np.int32)
    _spell_out(runs, bounds, spelled, tokens, uses)
    return names[3:], case_shares(written, spelled, uses), tokens


def _split_runs(runs: list[str], tokenizer: Tokenizer) -> tuple[list[str], Array]:
    """All their pieces, and where each run's start and stop among them.

    Most runs are letters and digits alone, and so one word. They skip the tokenizer's pattern.
    """
    is_word = np.fromiter(map(tokenizer.is_one_word, runs), bool, len(runs))
    words, others = (list(compress(runs, mask.tolist())) for mask in (is_word, ~is_word))
    pieces = tokenizer.pieces("\n".join([*others, ""]))
    stops = np.flatnonzero(np.fromiter(map("\n".__eq__, pieces), bool, len(pieces))) + len(words)
    bounds = np.empty((len(runs), 2), np.int32)
    bounds[is_word] = np.arange(len(words))[:, None] + [0, 1]
    bounds[~is_word] = np.column_stack([np.append(len(words), stops + 1)[:-1], stops])
    return words + pieces, bounds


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


@bare_kernel
def _spelled_length(runs: Array, bounds: Array) -> int:
    size = 0
    for run in runs:
        size += 1 if run < 0 else bounds[run, 1] - bounds[run, 0]
    return size


@bare_kernel
def _spell_out(runs: Array, bounds: Array, spelled: Array, tokens: Array, uses: Array) -> None:
    """Fill the token stream, and count how often each piece of the distinct runs is used in it."""
    filled = 0
    for run in runs:
        if run < 0:
            tokens[filled] = run
            filled += 1
        else:
            for piece in range(bounds[run, 0], bounds[run, 1]):
                tokens[filled] = spelled[piece]
                uses[piece] += 1
                filled += 1
