"""What `exclude_variants` leaves out: a word's forms, and its misspellings."""

from collections.abc import Callable, Sequence

from rapidfuzz.distance import OSA

from wordkin.query.core import forms
from wordkin.query.core.loaded_model import LoadedModel
from wordkin.query.vectors.geometry import Point
from wordkin.text.forms import respelled

_SHORTEST_TYPO = 6
_TYPO_RARITY = 50  # words of like frequency, such as sulfate and sulfite, are two words


def variant_test(model: LoadedModel, points: Sequence[Point]) -> Callable[[int], bool]:
    """Whether the entry with an id is a variant of one of these words."""
    tests = [forms.form_test(model, point.word) for point in points]
    return lambda other: (
        any(test(other) for test in tests)
        or any(_is_a_typo(model, point, other) for point in points)
    )


def _is_a_typo(model: LoadedModel, point: Point, other: int) -> bool:
    a, b = (
        respelled(word.casefold().removesuffix("'s")) for word in (point.word, model.entries[other])
    )
    if a[:1] != b[:1] or min(len(a), len(b)) < _SHORTEST_TYPO or not (a + b).isalpha():
        return False
    if OSA.distance(a, b) != 1:
        return False
    if point.inferred:
        return True
    rarer, commoner = sorted(model.probabilities[[point.id, other]])
    return bool(commoner >= _TYPO_RARITY * rarer)
