"""Latent semantic analysis of the passages (Deerwester et al. 1990), with forms as one term."""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from wordkin.arrays import Array, Rows, top, unit
from wordkin.formulas.retrieval import bm25_idf, log_tfidf
from wordkin.pipeline.index.passages import Passages
from wordkin.pipeline.reduce.lanczos import decompose
from wordkin.pipeline.runtime.blocks import as_csr, save_block
from wordkin.pipeline.runtime.runner import Runner
from wordkin.text.forms import group_forms
from wordkin.text.language import Language

# Set on Cranfield, and checked on the Python FAQ and the PostgreSQL manual.
_TOPICS = 128  # a search may read them all, for every passage
_PASSAGES_PER_TOPIC = 3  # at least; as many topics as passages would generalise nothing
_MOST_WORDS = 50_000
_SAMPLE_CELLS = 2_000_000  # the topics are learnt from a sample of about this size


class Topics(NamedTuple):
    rows: Array  # each word's term, or -1
    idf: Array  # of each term
    basis: Array  # terms by topics

    def of(self, counts: Rows) -> Array:
        """A vector of length 1 or 0 for each passage."""
        return unit(_weighted(counts, self.rows, self.idf) @ self.basis)


def learn_topics(runner: Runner, passages: Passages, holding: Array, language: Language) -> Topics:
    """`holding` is the number of passages that hold each word."""
    counts, rows = passages.counts, _term_rows(passages.words, holding, language)
    terms = int(rows.max(initial=-1)) + 1
    if not terms:
        return Topics(rows, np.zeros(0), np.zeros((0, 0), np.float32))
    with_term = sum(np.bincount(_by_term(block, rows).indices, minlength=terms) for block in counts)
    idf, step = bm25_idf(with_term, counts.height), counts.cells // _SAMPLE_CELLS + 1
    sample = sparse.vstack([_weighted(block, rows, idf)[::step] for block in counts], "csr")
    cells = Rows(sample.indptr, sample.indices, sample.data)
    lengths = np.sqrt(cells.sums(cells.data**2)).astype(np.float32)
    block = save_block(runner.folder, 0, cells._replace(data=cells.data / cells.per_cell(lengths)))
    wanted = min(_TOPICS, counts.height // _PASSAGES_PER_TOPIC + 1)
    return Topics(rows, idf, decompose(runner, [block], terms, wanted).vectors)


def _term_rows(words: list[str], holding: Array, language: Language) -> Array:
    """Function words have no topic, nor have numbers and codes, which match only themselves."""
    common = [
        word
        for word in top(holding, _MOST_WORDS).tolist()
        if not (language.is_function_word(words[word]) or any(map(str.isdigit, words[word])))
    ]
    heads = group_forms([language.form_keys(words[word]) for word in common])
    recurs = np.bincount(heads, holding[common])[heads] > 1
    rows = np.full(len(words), -1, np.int32)
    rows[np.array(common, np.int64)[recurs]] = np.unique(heads[recurs], return_inverse=True)[1]
    return rows


def _by_term(counts: Rows, rows: Array) -> Any:
    cells = counts.where(rows[counts.indices] >= 0)
    csr = as_csr(cells._replace(indices=rows[cells.indices]), int(rows.max(initial=-1)) + 1)
    csr.sum_duplicates()
    return csr


def _weighted(counts: Rows, rows: Array, idf: Array) -> Any:
    csr = _by_term(counts, rows)
    csr.data = log_tfidf(csr.data, idf[csr.indices])
    return csr
