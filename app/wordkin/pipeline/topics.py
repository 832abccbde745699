"""Latent semantic analysis (Deerwester et al. 1990) of a collection's passages."""

from collections.abc import Iterable

import numpy as np

from wordkin.arrays import Rows, top
from wordkin.collection.snapshot import Snapshot
from wordkin.formulas.retrieval import bm25_idf, log_tfidf
from wordkin.pipeline.reduce.lanczos import decompose
from wordkin.pipeline.runtime.blocks import save_block
from wordkin.pipeline.runtime.runner import Runner
from wordkin.store.topics import Topics
from wordkin.store.writer import ModelWriter
from wordkin.text.analysis import FUNCTION_WORD, TOKEN, hashed
from wordkin.text.language import Language

_TOPICS = 128
_PASSAGES_PER_TOPIC = 3  # at least; as many topics as passages would generalise nothing
_MOST_TERMS = 50_000
_MOST_PASSAGES = 30_000  # in the sample that the topics are learnt from


def store_topics(runner: Runner, writer: ModelWriter, snapshot: Snapshot) -> None:
    passages, count = snapshot.token_blobs(), snapshot.passage_count
    if topics := learn_topics(runner, passages, count, snapshot.language):
        writer.arrays("topics", keys=topics.keys, idf=topics.idf, basis=topics.basis)


def learn_topics(
    runner: Runner, passages: Iterable[bytes], count: int, language: Language
) -> Topics | None:
    """`passages` has the `count` passages' forward indexes. None if no two share a term."""
    step = count // _MOST_PASSAGES + 1
    sample = [
        np.unique(np.frombuffer(tokens, TOKEN)["key"], return_counts=True)
        for number, tokens in enumerate(passages)
        if number % step == 0
    ]
    if not sample:
        return None
    keys, counts = map(np.concatenate, zip(*sample, strict=True))
    terms, holding = np.unique(keys, return_counts=True)
    holding[np.isin(terms, [hashed(FUNCTION_WORD + word) for word in language.stop_words])] = 0
    kept = np.sort(top(holding, min(_MOST_TERMS, int(np.count_nonzero(holding > 1)))))
    if not len(kept):
        return None
    idf = bm25_idf(np.append(holding[kept], 1), len(sample)).astype(np.float32)
    topics = Topics(terms[kept], idf, np.zeros(0))
    bounds, rows = np.cumsum([0, *(len(own) for own, _ in sample)]), topics.rows(keys)
    cells = Rows(bounds, rows.astype(np.int32), log_tfidf(counts, idf[rows])).where(rows >= 0)
    lengths = np.sqrt(cells.sums(cells.data**2)).astype(np.float32)
    block = save_block(runner.folder, 0, cells._replace(data=cells.data / cells.per_cell(lengths)))
    wanted = min(_TOPICS, len(sample) // _PASSAGES_PER_TOPIC + 1)
    basis = decompose(runner, [block], len(kept), wanted).vectors
    return Topics(topics.keys, idf, basis.astype(np.float32))
