"""One vector for each text: the model's encoder's, or the weighted mean of its words' vectors."""

import hashlib
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from wordkin.arrays import Array, unit
from wordkin.errors import InputError, LimitExceeded
from wordkin.query.core.arguments import check_whole
from wordkin.query.core.cache import per_model
from wordkin.query.core.loaded_model import LoadedModel
from wordkin.query.matching.text import PassageLike, WordIds, all_named, check_length
from wordkin.query.matching.traits import traits
from wordkin.query.ranking.encoding import encoder_of

MAX_CHARACTERS = 10_000_000  # of all texts together
MAX_NUMBERS = 10_000_000  # in the answer
_CENTRE_AMONG = 10_000  # the most frequent words


class Embeddings(NamedTuple):
    vectors: Array  # float32, a row of length 1 for each text
    tokens: int


def embed(
    model: LoadedModel,
    texts: Iterable[PassageLike],
    *,
    dimensions: int | None = None,
    encoder: bool = True,
) -> Embeddings:
    """`dimensions` keeps the leading ones. No vector is zero, which vector stores would refuse."""
    sent = [passage.text for passage in all_named(texts, "texts")]
    check_length(sent, MAX_CHARACTERS, "The texts to embed together")
    used = encoder_of(model, encoder)
    whole = used.dim if used else model.dense.unit.shape[1]
    size = whole if dimensions is None else dimensions
    check_whole("dimensions", size)
    if size > whole:
        raise InputError(f"{model.label} has {whole} dimensions, so it cannot give {size}.")
    if len(sent) * size > MAX_NUMBERS:
        raise LimitExceeded(f"Send at most {MAX_NUMBERS // size:,} texts of {size} dimensions.")
    vectors, tokens = np.zeros((len(sent), size), np.float32), 0
    for row, text in zip(vectors, sent, strict=True):
        word_ids = WordIds(model)
        ids = word_ids.of_text(text).ids
        tokens += len(ids)
        total = (used.encode([text])[0] if used else _sum(word_ids, ids))[:size]
        row[:] = unit(total if total.any() else _signatures([""], size)[0])
    return Embeddings(vectors, tokens)


def _sum(word_ids: WordIds, tokens: Array) -> Array:
    ids, repeats = np.unique(tokens, return_counts=True)
    words, centre = (
        traits(word_ids, ids, _function_word_test(word_ids.model)),
        _centre(word_ids.model),
    )
    weights = np.sqrt(repeats) * words.weights(number=1)
    placed = words.has_vector & ~words.has_digit
    total: Array = weights[placed] @ unit(word_ids.vectors(ids[placed]) - centre)
    others = [words.spellings[place] for place in np.flatnonzero(~placed)]
    # einsum widens the signs as it goes, where a product would copy them all as floats.
    signed = np.einsum("i,ij->j", weights[~placed], _signatures(others, len(centre)))
    total += signed / np.sqrt(len(centre))
    return total


def _function_word_test(model: LoadedModel) -> Callable[[str], bool]:
    language = model.language
    if model.manifest.exact_spellings:
        return language.stop_words.__contains__
    return language.is_function_word


def _signatures(words: list[str], size: int) -> Array:
    """Rows of 1 and -1 that depend on spelling alone: a name or a number meets only itself."""
    length = -(-size // 8)
    hashes = b"".join(
        hashlib.shake_128(word.encode(errors="surrogatepass")).digest(length) for word in words
    )
    bits = np.unpackbits(np.frombuffer(hashes, np.uint8).reshape(-1, length), axis=1, count=size)
    return bits.view(np.int8) * 2 - 1


@per_model
def _centre(model: LoadedModel) -> Array:
    """The mean vector of running text. Left in, it would make all long texts look alike."""
    shares = model.probabilities[:_CENTRE_AMONG]
    centre: Array = (shares / shares.sum()).astype(np.float32) @ model.dense.unit[:_CENTRE_AMONG]
    return centre
