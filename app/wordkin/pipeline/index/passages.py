"""Cutting the kept documents into passages, and counting each passage's words."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import chain, count, pairwise
from typing import NamedTuple

import numpy as np
from scipy import sparse

from wordkin.arrays import Array, Rows
from wordkin.formulas.retrieval import OPENING, OPENING_WEIGHT
from wordkin.pipeline.runtime.blocks import Block, Matrix, save_block
from wordkin.pipeline.runtime.runner import Runner
from wordkin.recipe import Recipe
from wordkin.store.kept_documents import KeptDocument, KeptDocuments
from wordkin.text.compounds import words_and_parts
from wordkin.text.language import Language
from wordkin.text.sections import section_starts
from wordkin.text.tokenizer import Tokenizer

_LONGEST_TITLE = 200  # characters that every passage of the document counts as its own
_LONGEST_WORD = 200
_BLOCK_TOKENS = 1_000_000
_REMEMBERED_RUNS = 2**16


class Passages(NamedTuple):
    words: list[str]
    counts: Matrix  # passages by words
    documents: Array
    spans: Array  # as `SearchIndex.passage_spans`


def count_passages(runner: Runner, kept: KeptDocuments, recipe: Recipe) -> Passages:
    numbers = defaultdict[str, int](count().__next__)
    numbers_in, language = _word_numbers(recipe.tokenizer, numbers), recipe.language
    documents, spans, blocks = array("i"), array("q"), list[Block]()
    tokens, ends = array("i"), [0]
    for number in range(len(kept)):
        for span, runs in _passages(kept[number], recipe.tokenizer, language):
            if len(tokens) >= _BLOCK_TOKENS:
                blocks.append(_block(runner, len(documents), tokens, ends, len(numbers)))
                tokens, ends = array("i"), [0]
                runner.progress.show_step(number, len(kept))
            documents.append(number)
            spans.extend(span)
            tokens.extend(chain.from_iterable(map(numbers_in, runs)))
            ends.append(len(tokens))
    blocks.append(_block(runner, len(documents), tokens, ends, len(numbers)))
    counts = Matrix(blocks, len(numbers))
    return Passages(list(numbers), counts, np.array(documents), np.array(spans).reshape(-1, 4))


def _word_numbers(tokenizer: Tokenizer, numbers: dict[str, int]) -> Callable[[str], list[int]]:
    """No token crosses white space, so each run between spaces is tokenised once."""

    @lru_cache(_REMEMBERED_RUNS)
    def numbers_in(run: str) -> list[int]:
        words = words_and_parts(tokenizer, run)
        return [numbers[word] for word in words if len(word) <= _LONGEST_WORD]

    return numbers_in


def _passages(
    document: KeptDocument, tokenizer: Tokenizer, language: Language
) -> Iterator[tuple[tuple[int, ...], list[str]]]:
    """Each passage's span, and the runs between spaces whose words it counts."""
    text, first_byte = document.text, 0
    title = tokenizer.spaced((document.title or "")[:_LONGEST_TITLE]).split()
    for start, end in pairwise([*section_starts(text, language), len(text)]):
        runs = tokenizer.spaced(text[start:end]).split()
        opening = [] if start else runs[:OPENING] * (OPENING_WEIGHT - 1)
        last_byte = first_byte + len(text[start:end].encode())
        yield (start, end, first_byte, last_byte), title + runs + opening
        first_byte = last_byte


def _block(runner: Runner, stop: int, tokens: "array[int]", ends: list[int], words: int) -> Block:
    """The passages that come just before number `stop`."""
    height, ones = len(ends) - 1, np.ones(len(tokens), np.uint32)
    csr = sparse.csr_array((ones, np.array(tokens), ends), shape=(height, words))
    csr.sum_duplicates()
    return save_block(runner.folder, stop - height, Rows(csr.indptr, csr.indices, csr.data))
