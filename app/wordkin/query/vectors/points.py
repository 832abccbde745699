"""From what a caller names to a point: a word, a term of several words, a sum, or a vector."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, Literal

import numpy as np

from wordkin.arrays import Array, unit
from wordkin.errors import InputError, LimitExceeded, Unanswerable, UnknownWord
from wordkin.formulas.weights import smooth_inverse_frequency
from wordkin.query.core.loaded_model import LoadedModel
from wordkin.query.vectors.geometry import INFERRED, Geometry, Point, zero_vector

Infer = bool | Literal["words"]
MOST_WORDS = 1000  # in one list
_LONGEST_TERM = 10  # words
_LARGEST_VALUE = 1e15  # a vector's squared length must fit a float32
_COMPOSE = "To compose it from its words, add infer=words; or name it in a --glossary."


def locate(geometry: Geometry, term: str, infer: Infer) -> Point:
    """With `infer`, a term that the model lacks is placed by its words, or else by its spelling.

    With "words", an unknown word stays an error.
    """
    model, by_spelling = geometry.model, bool(infer) and infer != "words"
    if geometry.name != "dense" or model.find(term) is not None:
        return geometry.locate(term, by_spelling)
    words = [token.word for token in model.terms_in(term)]
    if not 1 < len(words) <= _LONGEST_TERM:
        return geometry.locate(term, by_spelling)
    if not infer:
        raise UnknownWord(term, model.suggestions(term), _COMPOSE)
    parts = [geometry.locate(word, by_spelling) for word in words]
    shares = np.array([0 if part.inferred else model.probabilities[part.id] for part in parts])
    weights = smooth_inverse_frequency(shares)
    length = weights @ [np.linalg.norm(part.values) for part in parts] / weights.sum()
    point = _made_of(" ".join(words), parts, weights)
    return replace(point, read=lambda: point.values * length)


def sum_of_words(geometry: Geometry, positive: Sequence[Point], negative: Sequence[Point]) -> Point:
    """The unit vectors of some words, less those of others."""
    _need_dense(geometry, "A sum of words")
    if reason := zero_vector(*positive, *negative):
        raise Unanswerable(reason)
    name = " - ".join([" + ".join(p.word for p in positive), *(p.word for p in negative)]).strip()
    signs = np.repeat([1.0, -1.0], [len(positive), len(negative)])
    point = _made_of(name, [*positive, *negative], signs)
    if point.is_zero:
        raise InputError("The positive and negative words cancel out. Leave one out.")
    return point


def given_vector(geometry: Geometry, values: Iterable[float]) -> Point:
    _need_dense(geometry, "A vector")
    dim = geometry.model.dense.unit.shape[1]
    try:
        vector = np.array(values, np.float64)
    except (TypeError, ValueError):
        raise InputError("vector is a list of numbers, as /vector gives it.") from None
    if vector.shape != (dim,):
        label = geometry.model.label
        raise InputError(f"vector has {vector.size:,} numbers, and {label} has {dim} dimensions.")
    if not 1 / _LARGEST_VALUE < np.abs(vector).max() < _LARGEST_VALUE:
        raise InputError(
            f"vector must not be zero, and its numbers lie within ±{_LARGEST_VALUE:g}."
        )
    return Point("", INFERRED, False, lambda: vector)


def locate_all(geometry: Geometry, name: str, terms: Sequence[str], infer: Infer) -> list[Point]:
    listed = list(split_at_commas(geometry.model, terms))
    if len(listed) > MOST_WORDS:
        raise LimitExceeded(f"{name} takes up to {MOST_WORDS:,} words, not {len(listed):,}.")
    return [locate(geometry, term, infer) for term in listed]


def split_at_commas(model: LoadedModel, words: Sequence[str]) -> Iterator[str]:
    """`cat,dog` is two words, but an entry such as `1,000` is one."""
    for given in [words] if isinstance(words, str) else words:
        whole = model.tokenizer.entry(given) in model.ids
        yield from filter(None, map(str.strip, [given] if whole else given.split(",")))


def inference(points: Iterable[Point]) -> dict[str, Any]:
    """An answer's fields that say what `infer` did."""
    inferred = [point for point in points if point.inferred]
    words = [part.word for point in inferred for part in point.parts]
    return {"inferred": bool(inferred), "composed_of": words or None}


def words_behind(points: Iterable[Point]) -> list[Point]:
    """The points, and the words that they were made of."""
    return [one for point in points for one in (point, *words_behind(point.parts))]


def _made_of(name: str, parts: Sequence[Point], weights: Array) -> Point:
    total = weights @ unit(np.array([part.values for part in parts]))
    is_zero = bool(np.linalg.norm(total) < 1e-6)
    return Point(name, INFERRED, is_zero, lambda: unit(total), parts=parts)


def _need_dense(geometry: Geometry, what: str) -> None:
    if geometry.name != "dense":
        _ = geometry.model.dense  # its error names the remedy
        raise InputError(f"{what} belongs to the dense space. Leave out space=sparse.")
