"""Work that is done once for a model, on first use, and freed with it."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar, cast
from weakref import WeakKeyDictionary, ref

from wordkin.query.core.lexicon import Lexicon

Value = TypeVar("Value")
Function = TypeVar("Function", bound=Callable[..., Any])


def per_model(compute: Callable[[Lexicon], Value]) -> Callable[[Lexicon], Value]:
    """The value must not refer to the lexicon, or neither would ever be freed."""
    values: WeakKeyDictionary[Lexicon, Value] = WeakKeyDictionary()

    def remembered(lexicon: Lexicon) -> Value:
        if lexicon not in values:
            values[lexicon] = compute(lexicon)
        return values[lexicon]

    return remembered


def recently_asked(size: int) -> Callable[[Function], Function]:
    """For a function of a lexicon and hashable arguments: each model keeps its latest answers."""

    def decorate(compute: Function) -> Function:
        @per_model
        def cached(lexicon: Lexicon) -> Callable[..., Any]:
            held = ref(lexicon)
            return lru_cache(size)(lambda *asked: compute(held(), *asked))

        return cast(Function, lambda lexicon, *asked: cached(lexicon)(*asked))

    return decorate
