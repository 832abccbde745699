"""The part that searches the kept documents. Its unit is the passage, a piece of a document."""

import zlib
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from wordkin.arrays import Array
from wordkin.text.forms import respelled
from wordkin.text.language import Language


def hashed_keys(language: Language, word: str) -> set[int]:
    """A word shares one with each of its forms and spellings, and with a few others by chance."""
    return set(map(_hashed, [*language.form_keys(word), respelled(word)]))


def _hashed(key: str) -> int:
    return zlib.crc32(key.encode(errors="replace"))


@dataclass(frozen=True)
class SearchIndex:
    """It numbers its own words: all that the documents hold, and the parts of their compounds."""

    spellings: Array  # UTF-8; word n lies between `spelling_bounds[n : n + 2]`
    spelling_bounds: Array
    keys: Array  # every word's `hashed_keys`, ascending
    key_words: Array
    posting_bounds: Array  # word n's postings lie between `posting_bounds[n : n + 2]`
    posting_passages: Array  # ascending for each word
    posting_counts: Array
    passage_documents: Array  # ascending; every document has a passage
    passage_spans: Array  # start and end in the document's text in code points, and then in bytes
    passage_lengths: Array  # over the mean, as are the next
    document_lengths: Array
    topic_rows: Array  # each word's row of `topic_basis`, which its forms share, or -1
    topic_idf: Array  # for each row
    topic_basis: Array
    passage_topics: Array  # flat, as is the next: a row of length 1 or 0 for each passage
    passage_vectors: Array | None = None  # from the model's word vectors, if it has any

    def by_passage(self, flat: Array) -> Array:
        passages = len(self.passage_documents)
        return flat.reshape(passages, flat.size // passages)

    def spelling(self, word: int) -> str:
        start, end = self.spelling_bounds[word : word + 2]
        return self.spellings[start:end].tobytes().decode()

    def possible_forms(self, language: Language, word: str) -> list[int]:
        return self._words_with(hashed_keys(language, word))

    def possible_spellings(self, word: str) -> list[int]:
        """Quicker, as it asks no dictionary."""
        return self._words_with([_hashed(respelled(word))])

    def _words_with(self, hashes: Iterable[int]) -> list[int]:
        keys = np.array(list(hashes), self.keys.dtype)
        spans = map(slice, self.keys.searchsorted(keys), self.keys.searchsorted(keys, "right"))
        return sorted({other for span in spans for other in self.key_words[span].tolist()})

    def postings(self, word: int) -> tuple[Array, Array]:
        """The passages that hold a word, and how often each does."""
        span = slice(*self.posting_bounds[word : word + 2])
        return self.posting_passages[span], self.posting_counts[span]

    def topic_row(self, forms: Iterable[int]) -> int:
        return next((row for word in forms if (row := self.topic_rows.item(word)) >= 0), -1)

    def topics_of(self, rows: Array) -> Array:
        """These rows of the basis, and zeros for -1."""
        topics = np.zeros((len(rows), self.topic_basis.shape[1]), np.float32)
        topics[rows >= 0] = self.topic_basis[rows[rows >= 0]]
        return topics
