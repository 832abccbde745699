import zlib

import numpy as np
from tantivy import Query

from wordkin.readers.document import plain_document
from wordkin.text.analysis import analyzer_of


def put(collection, encoder=None, **texts):
    return collection.put([(id, plain_document(text)) for id, text in texts.items()], encoder)


def word_query(snapshot, word):
    (term,) = analyzer_of(snapshot.language).sequence(word)
    return Query.term_query(snapshot.schema, "terms", term)


def ids_in(snapshot, hits):
    return [passage.id for passage in snapshot.passages(hits.passages)]


def holding(collection, word):
    """The ids that the text index gives for a word."""
    with collection.snapshot() as snapshot:
        return sorted(set(ids_in(snapshot, snapshot.search(word_query(snapshot, word), 10_000))))


class WordEncoder:
    """The sum of a random vector for each word. It notes what it is given."""

    dim = 64

    def __init__(self, id="words"):
        self.id, self.seen = id, []

    def encode(self, texts, role, threads):
        self.seen += texts
        return np.array([self.vector(text) for text in texts], np.float32)

    def vector(self, text):
        seeds = [zlib.crc32(word.encode()) for word in text.split()]
        total = sum(np.random.default_rng(seed).normal(size=self.dim) for seed in seeds)
        return total / np.linalg.norm(total)
