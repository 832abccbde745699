"""Browsing the vocabulary."""

import numpy as np
from pydantic import BaseModel, Field

from wordkin.query.core.arguments import check_whole
from wordkin.query.core.loaded_model import Answer, LoadedModel
from wordkin.query.core.scopes import listed_words


class Entry(BaseModel):
    word: str
    count: int | None = Field(description="Occurrences in the corpus; null for imported vectors.")


class Words(Answer):
    prefix: str
    total: int = Field(description="How many words have the prefix.")
    words: list[Entry]


def words(
    model: LoadedModel, prefix: str = "", k: int = 10, *, offset: int = 0, corpus_only: bool = False
) -> Words:
    """Words that start with `prefix`, the most frequent first, after skipping `offset` of them."""
    check_whole("k", k)
    check_whole("offset", offset, 0)
    vocabulary, prefix = model.stored.vocabulary, model.tokenizer.entry(prefix)
    limit = listed_words(model, corpus_only)
    found = np.sort(vocabulary.starting_with(prefix)) if prefix else None
    ids = range(limit) if found is None else found[found < limit]
    listed = [
        Entry(word=model.entries[i], count=model.count_of(i)) for i in ids[offset : offset + k]
    ]
    return Words(model=model.label, prefix=prefix, total=len(ids), words=listed)
