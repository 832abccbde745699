"""Texts as callers send them, and as the arrays that questions about texts work on."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from pydantic import BaseModel, Field, ValidationError

from wordkin.arrays import Array
from wordkin.errors import InputError, LimitExceeded, describe
from wordkin.query.core.loaded_model import LoadedModel
from wordkin.text.tokenizer import Token


class NamedText(BaseModel):
    id: str | int | None = Field(None, description="Any name of yours; it comes back unchanged.")
    text: str


Passage: TypeAlias = str | NamedText  # for request bodies
PassageLike: TypeAlias = str | NamedText | Mapping[str, Any]  # for Python callers


class Occurrence(BaseModel):
    word: str = Field(description="As the model spells it.")
    start: int = Field(description="In code points, into the text as it was sent.")
    end: int


def named(passage: PassageLike) -> NamedText:
    """A plain string has no id."""
    if isinstance(passage, str):
        passage = {"text": passage}
    try:
        return NamedText.model_validate(passage)
    except ValidationError as error:
        raise InputError(f"A text is a string or an {{id, text}}: {describe(error)}") from None


def all_named(passages: Iterable[PassageLike], argument: str) -> list[NamedText]:
    if isinstance(passages, str | Mapping | NamedText):
        raise InputError(f"{argument} is a list of texts. Put a single text in a list.")
    return [named(passage) for passage in passages]


def length_of(passages: Iterable[Passage]) -> int:
    return sum(len(passage if isinstance(passage, str) else passage.text) for passage in passages)


def check_length(texts: list[str], limit: int, what: str) -> None:
    if (length := sum(map(len, texts))) > limit:
        raise LimitExceeded(f"{what} may have {limit:,} characters, not {length:,}. Send less.")


@dataclass(frozen=True)
class Text:
    """A text's tokens in order, with an id for each."""

    tokens: list[Token]
    ids: Array


class WordIds:
    """Reads the texts of one request, so that they agree on the ids of unknown words.

    Ids below `known` are the model's. A word that the model lacks takes the next free id from
    `known` on, so names and numbers still match themselves.
    """

    def __init__(self, model: LoadedModel) -> None:
        self.model = model
        self.known = len(model.entries)
        self.unknown_words: list[str] = []
        self._unknown_ids: dict[str, int] = {}

    def of_text(self, text: str) -> Text:
        tokens = self.model.tokens(text)
        return Text(tokens, self.of_words(token.word for token in tokens))

    def of_words(self, words: Iterable[str]) -> Array:
        """`words` are normalised already, as the tokenizer gives them."""
        find = self.model.ids.get
        found = [known if (known := find(word)) is not None else self._new(word) for word in words]
        return np.array(found, np.int64)

    def word(self, word_id: int) -> str:
        if word_id < self.known:
            return self.model.entries[word_id]
        return self.unknown_words[word_id - self.known]

    def shares(self, ids: Array) -> Array:
        """Each word's share of the corpus; 0 for an unknown word."""
        known = ids < self.known
        return np.where(known, self.model.probabilities[np.where(known, ids, 0)], 0)

    def vectors(self, ids: Array) -> Array:
        """Unit vectors, and zeros for unknown words. The model must have dense vectors."""
        known = ids < self.known
        vectors: Array = self.model.dense.unit[np.where(known, ids, 0)]
        vectors[~known] = 0
        return vectors

    def _new(self, word: str) -> int:
        if word not in self._unknown_ids:
            self._unknown_ids[word] = self.known + len(self.unknown_words)
            self.unknown_words.append(word)
        return self._unknown_ids[word]
