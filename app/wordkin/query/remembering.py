"""Work that is done once for a model, on first use, and freed with it."""

from collections.abc import Callable
from typing import TypeVar
from weakref import WeakKeyDictionary

from wordkin.query.lexicon import Lexicon

Value = TypeVar("Value")


def per_model(compute: Callable[[Lexicon], Value]) -> Callable[[Lexicon], Value]:
    """The value must not refer to the lexicon, or neither would ever be freed."""
    values: WeakKeyDictionary[Lexicon, Value] = WeakKeyDictionary()

    def remembered(lexicon: Lexicon) -> Value:
        if lexicon not in values:
            values[lexicon] = compute(lexicon)
        return values[lexicon]

    return remembered
