"""Work that is done once for a model, on first use, and freed with it."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar, cast
from weakref import WeakKeyDictionary, ref

from wordkin.query.core.loaded_model import LoadedModel

Value = TypeVar("Value")
Function = TypeVar("Function", bound=Callable[..., Any])


def per_model(compute: Callable[[LoadedModel], Value]) -> Callable[[LoadedModel], Value]:
    """The value must not refer to the model, or neither would ever be freed."""
    values: WeakKeyDictionary[LoadedModel, Value] = WeakKeyDictionary()

    def remembered(model: LoadedModel) -> Value:
        if model not in values:
            values[model] = compute(model)
        return values[model]

    return remembered


def recently_asked(size: int) -> Callable[[Function], Function]:
    """For a function of a model and hashable arguments: each model keeps its latest answers."""

    def decorate(compute: Function) -> Function:
        @per_model
        def cached(model: LoadedModel) -> Callable[..., Any]:
            held = ref(model)
            return lru_cache(size)(lambda *asked: compute(held(), *asked))

        return cast(Function, lambda model, *asked: cached(model)(*asked))

    return decorate
