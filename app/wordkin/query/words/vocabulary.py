"""Browsing the vocabulary."""

import numpy as np
from pydantic import BaseModel, Field

from wordkin.query.core.arguments import check_whole
from wordkin.query.core.lexicon import Answer, Lexicon
from wordkin.query.core.scopes import listed_words


class Entry(BaseModel):
    word: str
    count: int | None = Field(description="Occurrences in the corpus; null for imported vectors.")


class Words(Answer):
    prefix: str
    total: int = Field(description="How many words have the prefix.")
    words: list[Entry]


def words(
    lexicon: Lexicon, prefix: str = "", k: int = 10, *, offset: int = 0, corpus_only: bool = False
) -> Words:
    """Words that start with `prefix`, the most frequent first, after skipping `offset` of them."""
    check_whole("k", k)
    check_whole("offset", offset, 0)
    vocabulary, prefix = lexicon.model.vocabulary, lexicon.tokenizer.entry(prefix)
    limit = listed_words(lexicon, corpus_only)
    found = np.sort(vocabulary.starting_with(prefix)) if prefix else None
    ids = range(limit) if found is None else found[found < limit]
    listed = [
        Entry(word=lexicon.entries[i], count=lexicon.count_of(i)) for i in ids[offset : offset + k]
    ]
    return Words(model=lexicon.label, prefix=prefix, total=len(ids), words=listed)
