"""Counting each kind of context, into a matrix of words by contexts."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from wordkin.arrays import Array
from wordkin.errors import InputError
from wordkin.pipeline.corpus.shards import PUNCTUATION, SENTENCE_END, UNIT_END
from wordkin.pipeline.corpus.vocabulary import EncodedShard, Vocabulary
from wordkin.pipeline.count import stretches, thinning
from wordkin.pipeline.count.stretches import Stretch
from wordkin.pipeline.count.windows import Window, count_windows
from wordkin.pipeline.runtime.blocks import Matrix, add_up, from_cells
from wordkin.pipeline.runtime.runner import Runner
from wordkin.recipe import Context, View
from wordkin.store.parts import unpack_names
from wordkin.text.language import Language

# Pairs grow as the square of a sentence, so one without punctuation is cut after so many tokens.
LONGEST_SENTENCE = 500


@dataclass(frozen=True)
class Corpus:
    shards: Sequence[EncodedShard]
    vocabulary: Vocabulary
    language: Language
    documents: int
    document_ids: Sequence[str]  # empty unless the model keeps its documents
    text: Sequence[Stretch] = ()  # what windows are counted in; see `indexed`


@dataclass(frozen=True)
class Counted:
    """Words by contexts. Column `n * len(prefixes) + p` is named `prefixes[p] + stems[n]`."""

    matrix: Matrix
    stems: Sequence[str]
    prefixes: Sequence[str] = ("",)

    @property
    def contexts(self) -> list[str]:
        return [prefix + stem for stem in self.stems for prefix in self.prefixes]


@contextmanager
def indexed(runner: Runner, corpus: Corpus) -> Iterator[Corpus]:
    """The corpus with its `text`."""
    words = len(corpus.vocabulary.words)
    text = stretches.index(runner, corpus.shards, words, lambda shard: shard.tokens(PUNCTUATION))
    yield replace(corpus, text=text)
    for stretch in text:
        stretch.delete()


def count(runner: Runner, corpus: Corpus, view: View) -> Counted:
    return _COUNTERS[view.context](runner, corpus, view)


def _context_words(corpus: Corpus, view: View) -> tuple[list[str], Array]:
    """The words that serve as contexts, and every word's number among them."""
    words = corpus.vocabulary.words
    kept = [
        i
        for i, word in enumerate(words)
        if not view.open_class or _is_open_class(word, corpus.language)
    ]
    kept = kept[: view.max_contexts]
    if not kept:
        raise InputError("No open-class word is left as a context. Try --stop-words none.")
    numbers = np.full(len(words), -1)
    numbers[kept] = np.arange(len(kept))
    return [words[i] for i in kept], numbers


def _is_open_class(word: str, language: Language) -> bool:
    return not language.is_function_word(word.lower()) and any(map(str.isalnum, word))


def window_of(runner: Runner, corpus: Corpus, view: View) -> tuple[Window, list[str]]:
    """How to count a view's window, and the stems of its contexts' names."""
    stems, numbers = _context_words(corpus, view)
    window = Window(view.window, view.shape, view.direction, numbers)
    if view.punctuation:
        window, stems = window._replace(punctuation_number=len(stems)), [*stems, "<punctuation>"]
    if view.subsample or view.burstiness:
        presence = partial(thinning.presence, runner, corpus.vocabulary, view)
        window = window._replace(presence=presence)
    return window, stems


def _windows(runner: Runner, corpus: Corpus, view: View) -> Counted:
    window, stems = window_of(runner, corpus, view)
    return Counted(count_windows(runner, corpus.text, window), stems, window.prefixes)


def _sentences(runner: Runner, corpus: Corpus, view: View) -> Counted:
    """With each word left in a sentence once, a window as wide as any sentence counts them."""
    stems, numbers = _context_words(corpus, view)
    text = stretches.index(runner, corpus.shards, len(numbers), _sentences_as_units)
    counts = count_windows(runner, text, Window(LONGEST_SENTENCE, "flat", "symmetric", numbers))
    for stretch in text:
        stretch.delete()
    return Counted(counts, stems)


def _sentences_as_units(shard: EncodedShard) -> Array:
    sentence_of, words, _ = _sentence_words(shard)
    ends = np.append(np.flatnonzero(np.diff(sentence_of)) + 1, len(words))
    return np.insert(words, ends, UNIT_END)


def _sentence_words(shard: EncodedShard) -> tuple[Array, Array, int]:
    """The distinct (sentence, word) pairs, and the number of sentences that hold any token."""
    tokens = shard.tokens(SENTENCE_END)
    is_token = tokens > UNIT_END
    places = np.arange(len(tokens), dtype=np.int32)
    place_in_sentence = places - np.maximum.accumulate(np.where(is_token, 0, places + 1))
    opens_sentence = is_token & (place_in_sentence % LONGEST_SENTENCE == 0)
    known = tokens >= 0
    keys = np.sort(np.cumsum(opens_sentence)[known] << 32 | tokens[known])
    keys = keys[np.diff(keys, prepend=-1) != 0]
    return keys >> 32, keys.astype(np.int32), int(opens_sentence.sum())


def sentence_margins(runner: Runner, corpus: Corpus) -> tuple[Array, int]:
    """How many sentences hold each word, and how many there are."""
    holding, total = np.zeros(len(corpus.vocabulary.words), np.int64), 0
    for own, sentences in runner.stream(partial(_sentences_holding, len(holding)), corpus.shards):
        holding, total = holding + own, total + sentences
    return holding, total


def _sentences_holding(words: int, shard: EncodedShard) -> tuple[Array, int]:
    _, held, sentences = _sentence_words(shard)
    return np.bincount(held, minlength=words), sentences


def _documents(runner: Runner, corpus: Corpus, view: View) -> Counted:
    shape = (len(corpus.vocabulary.words), corpus.documents)
    pieces = runner.run(partial(_document_piece, runner.folder, shape), corpus.shards)
    return Counted(add_up(runner, pieces), corpus.document_ids)


def _document_piece(folder: Path, shape: tuple[int, int], shard: EncodedShard) -> Matrix:
    tokens = shard.tokens()
    known = tokens >= 0
    units = np.cumsum(tokens == UNIT_END, dtype=np.int32)[known]
    documents = shard.shard["unit_documents"].astype(np.int32)[units]
    return from_cells(folder, tokens[known], documents, np.ones(len(units), np.int32), shape)


def _dependencies(runner: Runner, corpus: Corpus, view: View) -> Counted:
    frequencies = Counter[tuple[str, int]]()
    for own in runner.stream(_arc_contexts, corpus.shards):
        frequencies.update(own)
    kept = sorted(frequencies, key=lambda key: (-frequencies[key], key))[: view.max_contexts]
    if not kept:
        raise InputError(
            "No arc joins two words of the vocabulary. "
            "Check that the HEAD column is filled, or lower --min-count."
        )
    words = corpus.vocabulary.words
    columns = {context: column for column, context in enumerate(kept)}
    pieces = runner.run(
        partial(_dependency_piece, runner.folder, len(words), columns), corpus.shards
    )
    return Counted(add_up(runner, pieces), [f"{relation}/{words[word]}" for relation, word in kept])


def _arcs(shard: EncodedShard) -> list[tuple[int, tuple[str, int]]]:
    """Each arc twice: drink has the context (obj, tea), and tea has (obj-of, drink)."""
    arcs, relations = shard.shard["arcs"], unpack_names(shard.shard["relations"])
    ends = shard.ids()[arcs[:, :2]]
    known = (ends >= 0).all(axis=1)
    cells = []
    for (head, dependent), kind in zip(ends[known].tolist(), arcs[known, 2].tolist(), strict=True):
        relation = relations[kind]
        cells += [(head, (relation, dependent)), (dependent, (f"{relation}-of", head))]
    return cells


def _arc_contexts(shard: EncodedShard) -> Counter[tuple[str, int]]:
    return Counter(context for _, context in _arcs(shard))


def _dependency_piece(
    folder: Path, words: int, columns: dict[tuple[str, int], int], shard: EncodedShard
) -> Matrix:
    kept = [(word, columns[context]) for word, context in _arcs(shard) if context in columns]
    rows, contexts = np.array(kept, np.int32).reshape(-1, 2).T
    return from_cells(folder, rows, contexts, np.ones(len(rows), np.int32), (words, len(columns)))


_COUNTERS: dict[Context, Callable[[Runner, Corpus, View], Counted]] = {
    "window": _windows,
    "sentence": _sentences,
    "document": _documents,
    "dependency": _dependencies,
}
