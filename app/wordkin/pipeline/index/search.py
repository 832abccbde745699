"""The search index of the kept documents: postings, topics, and a vector for each passage."""

from array import array
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import DTypeLike

from wordkin.arrays import Array, Rows, unit
from wordkin.collection.snapshot import Snapshot
from wordkin.formulas.retrieval import bm25_idf, log_tfidf
from wordkin.pipeline.index.passages import Passages, count_passages
from wordkin.pipeline.index.topics import learn_topics
from wordkin.pipeline.runtime.blocks import Matrix, as_csr, transpose
from wordkin.pipeline.runtime.runner import Runner
from wordkin.recipe import Recipe
from wordkin.store.kept_documents import KeptDocuments
from wordkin.store.search_index import hashed_keys
from wordkin.store.writer import ModelWriter
from wordkin.text.language import Language

_MOST_REPEATS = 255  # of a word in a passage


def store_search_index(
    runner: Runner,
    writer: ModelWriter,
    snapshot: Snapshot,
    recipe: Recipe,
    vocabulary: Sequence[str],
    vectors: Array | None,
) -> None:
    """`vectors` has a row for each word of the model's `vocabulary`."""
    documents = [(id, one.title or "", one.text) for _, id, one in snapshot.stored.documents()]
    strings = [string.encode() for document in documents for string in document]
    kept = KeptDocuments(
        np.frombuffer(b"".join(strings), np.uint8),
        np.cumsum([0, *map(len, strings)]),
        np.array(sorted(range(len(documents)), key=documents.__getitem__)),
    )
    writer.arrays("kept_documents", **vars(kept))
    passages = count_passages(runner, kept, recipe)
    _store_words(writer, passages.words, recipe.language)
    _store_passages(writer, passages)
    holding = _store_postings(runner, writer, passages.counts)
    topics = learn_topics(runner, passages, holding, recipe.language)
    writer.arrays("search", topic_rows=topics.rows, topic_idf=topics.idf, topic_basis=topics.basis)
    _stream(writer, "passage_topics", np.float32, map(topics.of, passages.counts))
    if vectors is not None:
        means = _mean_vectors(passages, holding, recipe.language, vocabulary, vectors)
        _stream(writer, "passage_vectors", np.float16, means)  # a search reads only a few
    passages.counts.delete()


def _store_words(writer: ModelWriter, words: list[str], language: Language) -> None:
    keys, key_words = array("I"), array("i")
    for number, word in enumerate(words):
        for key in hashed_keys(language, word):
            keys.append(key)
            key_words.append(number)
    order = np.argsort(keys, kind="stable")
    writer.arrays(
        "search",
        spellings=np.frombuffer("".join(words).encode(), np.uint8),
        spelling_bounds=np.cumsum([0, *(len(word.encode()) for word in words)]),
        keys=np.array(keys)[order],
        key_words=np.array(key_words)[order],
    )


def _store_passages(writer: ModelWriter, passages: Passages) -> None:
    lengths = np.concatenate([rows.sums(rows.data) for rows in passages.counts])
    document_lengths = np.bincount(passages.documents, lengths)
    writer.arrays(
        "search",
        passage_documents=passages.documents,
        passage_spans=passages.spans,
        passage_lengths=(lengths / (lengths.mean() or 1)).astype(np.float32),
        document_lengths=(document_lengths / (document_lengths.mean() or 1)).astype(np.float32),
    )


def _store_postings(runner: Runner, writer: ModelWriter, counts: Matrix) -> Array:
    """Returns the number of passages that hold each word."""
    by_word = transpose(runner, counts)
    holding = by_word.row_sizes()
    repeats = (rows.data.clip(max=_MOST_REPEATS) for rows in by_word)
    writer.offsets("search", "posting_bounds", [holding])
    _stream(writer, "posting_passages", np.int32, (rows.indices for rows in by_word))
    _stream(writer, "posting_counts", np.uint8, repeats)
    by_word.delete()
    return holding


def _mean_vectors(
    passages: Passages,
    holding: Array,
    language: Language,
    vocabulary: Sequence[str],
    vectors: Array,
) -> Iterator[Array]:
    """Each passage's mean word vector."""
    ids = {word: id for id, word in enumerate(vocabulary) if not language.is_function_word(word)}
    id_of = np.array([ids.get(word, -1) for word in passages.words], np.int32)
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    idf = bm25_idf(holding, passages.counts.height)
    for rows in passages.counts:
        known = rows.where((id_of[rows.indices] >= 0) & (lengths[id_of[rows.indices]] > 0))
        words = id_of[known.indices]
        weights = log_tfidf(known.data, idf[known.indices] / lengths[words])
        sums = as_csr(Rows(known.indptr, words, weights), len(vectors)) @ vectors
        yield unit(sums)


def _stream(writer: ModelWriter, field: str, dtype: DTypeLike, blocks: Iterable[Array]) -> None:
    """As one flat array, of which no more than a block is ever in memory."""
    with writer.open_array("search", field, dtype) as file:
        for block in blocks:
            file.write(block.astype(dtype, copy=False).tobytes())
