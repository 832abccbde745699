"""Finding a word in a text, and the known words around it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from wordkin.arrays import Array
from wordkin.errors import InputError, LimitExceeded
from wordkin.query.core.forms import form_table
from wordkin.query.core.loaded_model import LoadedModel
from wordkin.query.senses import tuning
from wordkin.query.senses.context_profile import informativeness
from wordkin.text.tokenizer import Token

MAX_TEXTS = 1000
MAX_CHARACTERS = 500_000


@dataclass(frozen=True)
class Surroundings:
    """The tokens near a word that have vectors. In a text without the word, all are near."""

    occurrences: list[Token]
    tokens: list[Token]
    ids: Array
    offsets: Array  # from the nearest occurrence: -1 is just before it; REACH if there is none

    @property
    def nearness(self) -> Array:
        return np.asarray(np.abs(self.offsets) ** -tuning.DECAY)

    def weights(self, model: LoadedModel) -> Array:
        return np.asarray(self.nearness * informativeness(model, self.ids))

    def vector(self, model: LoadedModel) -> Array:
        """The weighted sum of the tokens' vectors."""
        return np.asarray(self.weights(model) @ model.dense.unit[self.ids])


def surroundings(
    model: LoadedModel, word: str, text: str, start: int | None = None
) -> Surroundings:
    """Around every occurrence of `word`, or around the one that holds the offset `start`."""
    plain = model.tokenizer.tokens(text)
    found = _occurrences(model, word, plain)
    if not found and (known := model.find(word)) is not None:  # a term, typed in another form
        found = _occurrences(model, model.entries[known], plain)
    if start is not None:
        chosen = _at(start, found + plain)
        found = sorted({chosen, *found}, key=lambda token: token.start)

    # The gaps are read one by one, so that no phrase of the model's swallows the word.
    tokens: list[Token] = []
    places, read = [], 0
    for occurrence in found:
        tokens += _tokens_between(model, text, read, occurrence.start)
        places.append(len(tokens))
        tokens.append(occurrence)
        read = occurrence.end
    tokens += _tokens_between(model, text, read, len(text))

    ids = np.array([model.ids.get(token.word, -1) for token in tokens], np.int64)
    ids[places] = -1
    if start is not None:
        found, places = [chosen], [tokens.index(chosen)]
    offsets = _offsets(len(tokens), np.array(places))
    near = np.flatnonzero((ids >= 0) & (np.abs(offsets) <= tuning.REACH))
    near = near[model.dense.lengths[ids[near]] > 0]
    return Surroundings(found, [tokens[place] for place in near], ids[near], offsets[near])


def check_size(texts: Sequence[str]) -> None:
    if len(texts) > MAX_TEXTS:
        raise LimitExceeded(f"This takes up to {MAX_TEXTS:,} texts, not {len(texts):,}.")
    if (characters := sum(map(len, texts))) > MAX_CHARACTERS:
        raise LimitExceeded(
            f"This takes up to {MAX_CHARACTERS:,} characters in all, not {characters:,}. "
            "Send only the sentences around the word."
        )


def _occurrences(model: LoadedModel, word: str, tokens: list[Token]) -> list[Token]:
    """A word may be several tokens long. Another form of it counts if it is absent itself."""
    parts = model.tokenizer.words(word)
    if not parts:
        raise InputError(f"word must hold a letter or a digit, and {word!r} has none.")
    words = [token.word for token in tokens]
    for lasts in _spellings(model, parts[-1], words):
        found: list[Token] = []
        for first, last in enumerate(range(len(parts) - 1, len(words))):
            if words[last] in lasts and words[first:last] == parts[:-1]:
                start, end = tokens[first].start, tokens[last].end
                if not found or start >= found[-1].end:
                    found.append(Token(" ".join(words[first : last + 1]), start, end))
        if found:
            return found
    return []


def _spellings(model: LoadedModel, word: str, among: list[str]) -> Iterator[set[str]]:
    yield {word}
    distinct = list(set(among))
    yield set(compress(distinct, form_table(model, [word], distinct)[0]))


def _at(offset: int, tokens: list[Token]) -> Token:
    for token in tokens:
        if token.start <= offset < token.end:
            return token
    raise InputError(
        f"start is {offset}, and the text has no word there. "
        "Give the word's offset in code points, counted from 0, or leave start out."
    )


def _tokens_between(model: LoadedModel, text: str, start: int, end: int) -> list[Token]:
    tokens = model.tokens(text[start:end])
    return [Token(word, first + start, last + start) for word, first, last in tokens]


def _offsets(length: int, places: Array) -> Array:
    if not len(places):
        return np.full(length, tuning.REACH)
    positions = np.arange(length)
    nearest = np.searchsorted((places[:-1] + places[1:]) / 2, positions)
    return np.asarray(positions - places[nearest])
