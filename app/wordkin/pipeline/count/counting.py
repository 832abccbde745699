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
from wordkin.pipeline.corpus.shards import PUNCTUATION, SENTENCE_END, UNIT_END, renumber
from wordkin.pipeline.corpus.vocabulary import EncodedShard, Occurrences, Vocabulary
from wordkin.pipeline.count import stretches, thinning
from wordkin.pipeline.count.stretches import Stream, Stretch
from wordkin.pipeline.count.windows import Window, count_windows
from wordkin.pipeline.runtime.blocks import Matrix, add_up, from_cells
from wordkin.pipeline.runtime.runner import Runner
from wordkin.recipe import Context, View
from wordkin.store.parts import Terms, unpack_names
from wordkin.text.language import Language
from wordkin.text.terms import LONGEST_TERM

# Pairs grow as the square of a sentence, so one without punctuation is cut after so many tokens.
LONGEST_SENTENCE = 500


@dataclass(frozen=True)
class Corpus:
    shards: Sequence[EncodedShard]
    vocabulary: Vocabulary
    language: Language
    documents: int
    document_ids: Sequence[str]  # empty unless the model keeps its documents
    terms: Terms | None = None
    text: Sequence[Stretch] = ()  # what windows are counted in; see `indexed`
    # If set, a row is counted outside prose only where this is true for it.
    beyond_prose: Array | None = None

    def prose(self) -> "Corpus | None":
        """As vectors learn from it if code and tables must not spoil them. None if it has none."""
        if all(shard.shard.kinds() is None for shard in self.shards):
            return None
        rows = np.arange(len(self.vocabulary.words))
        return replace(self, beyond_prose=np.isin(rows, self.vocabulary.in_little_prose))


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
    text = stretches.index(
        runner, corpus.shards, words, partial(_stream, corpus.beyond_prose, (PUNCTUATION,))
    )
    yield replace(corpus, text=text)
    for stretch in text:
        stretch.delete()


def _stream(beyond_prose: Array | None, marks: Sequence[int], shard: EncodedShard) -> Stream:
    kept, terms, skipped = shard.kept(*marks), shard.terms(), None
    tokens = renumber(shard.shard["tokens"][kept], shard.ids())
    if len(tokens) < len(kept):
        dropped = np.searchsorted(np.flatnonzero(~kept), terms.starts).astype(np.int32)
        terms = terms._replace(starts=terms.starts - dropped)
    if beyond_prose is not None:
        in_prose = shard.shard.in_prose()[kept]
        skipped = (tokens >= 0) & ~in_prose & ~beyond_prose[tokens.clip(0)]
        counted = in_prose[terms.starts] | beyond_prose[terms.ids]
        terms = Occurrences(*(column[counted] for column in terms))
    return Stream(tokens, terms if len(terms.ids) else None, skipped)


def _rows_at(stream: Stream) -> tuple[Array, Array]:
    """The places and ids of all that is counted in a stream: its words, and then its terms."""
    tokens, terms, skipped = stream
    places = np.flatnonzero(tokens >= 0 if skipped is None else (tokens >= 0) & ~skipped)
    if not terms:
        return places, tokens[places]
    return np.append(places, terms.starts), np.append(tokens[places], terms.ids)


def count(runner: Runner, corpus: Corpus, view: View) -> Counted:
    return _COUNTERS[view.context](runner, corpus, view)


def _context_words(corpus: Corpus, view: View) -> tuple[list[str], Array]:
    """The words that serve as contexts, and every word's number among them."""
    words, is_term = corpus.vocabulary.words, corpus.vocabulary.is_term
    kept: Sequence[int] = range(len(words))  # a term's column stays empty, so that ids are columns
    if view.open_class or view.max_contexts:
        kept = [
            i
            for i in np.flatnonzero(~is_term).tolist()
            if not view.open_class or _is_open_class(words[i], corpus.language)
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
    as_units = partial(_sentences_as_units, corpus.beyond_prose)
    text = stretches.index(runner, corpus.shards, len(numbers), as_units)
    width = LONGEST_SENTENCE * (LONGEST_TERM if len(corpus.vocabulary.terms) else 1)
    counts = count_windows(runner, text, Window(width, "flat", "symmetric", numbers))
    for stretch in text:
        stretch.delete()
    return Counted(counts, stems)


def _sentences_as_units(beyond_prose: Array | None, shard: EncodedShard) -> Stream:
    sentence_of, words, _ = _sentence_words(shard, beyond_prose)
    ends = np.append(np.flatnonzero(np.diff(sentence_of)) + 1, len(words))
    return Stream(np.insert(words, ends, UNIT_END))


def _sentence_words(
    shard: EncodedShard, beyond_prose: Array | None = None
) -> tuple[Array, Array, int]:
    """The distinct (sentence, entry) pairs, and the number of sentences that hold any token."""
    stream = _stream(beyond_prose, (SENTENCE_END,), shard)
    is_token = stream.tokens > UNIT_END
    places = np.arange(len(is_token), dtype=np.int32)
    place_in_sentence = places - np.maximum.accumulate(np.where(is_token, 0, places + 1))
    opens_sentence = is_token & (place_in_sentence % LONGEST_SENTENCE == 0)
    places, ids = _rows_at(stream)
    keys = np.sort(np.cumsum(opens_sentence)[places] << 32 | ids)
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
    task = partial(_document_piece, runner.folder, shape, corpus.beyond_prose)
    return Counted(add_up(runner, runner.run(task, corpus.shards)), corpus.document_ids)


def _document_piece(
    folder: Path, shape: tuple[int, int], beyond_prose: Array | None, shard: EncodedShard
) -> Matrix:
    stream = _stream(beyond_prose, (), shard)
    places, ids = _rows_at(stream)
    units = np.cumsum(stream.tokens == UNIT_END, dtype=np.int32)[places]
    documents = shard.shard["unit_documents"].astype(np.int32)[units]
    return from_cells(folder, ids, documents, np.ones(len(units), np.int32), shape)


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
