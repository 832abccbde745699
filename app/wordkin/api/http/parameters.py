"""Refusing query parameters that would have no effect, with the name that was probably meant."""

import difflib
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import Any, get_args, get_origin

from fastapi import Request
from pydantic import BaseModel

from wordkin.errors import InputError

_LONGEST_NAME = 60
# What other tools call our parameters.
_OTHER_NAMES = {
    "k": {"topn", "topk", "top", "n", "num", "limit", "count", "size", "max", "maxresults"},
    "word": {"q", "query", "term", "text", "key", "w"},
    "min_score": {"threshold", "cutoff", "minsimilarity"},
    "min_count": {"minfreq", "minfrequency", "restrictvocab"},
    "a": {"w1", "word1"},
    "b": {"w2", "word2"},
    "c": {"w3", "word3"},
}


async def check_parameters(request: Request) -> None:
    """A dependency of every guarded route. `FastGet` leaves it the queries that it would refuse."""
    route = request.scope["route"]
    declared = {field.alias: field.field_info.annotation for field in route.dependant.query_params}
    for name, times in Counter(name for name, _ in request.query_params.multi_items()).items():
        if name not in declared:
            name = name[:_LONGEST_NAME]
            if name in body_fields(route, ()):
                advice = "Send it in the body."
            else:
                advice = did_you_mean(name, declared) or f"It takes: {', '.join(declared)}."
            advice = advice if declared else "It takes none."
            raise InputError(f"This route has no query parameter {name!r}. {advice}")
        if times > 1 and not any(get_origin(kind) is list for kind in _types_in(declared[name])):
            has_sums = name == "word" and "positive" in declared
            advice = "For several words, use positive, or POST a batch." if has_sums else ""
            raise InputError(f"{name} takes one value, and was given {times}. {advice}".strip())


def did_you_mean(name: str, known: Collection[str]) -> str:
    """A sentence that names the nearest of `known`, or an empty string."""
    name = name[:_LONGEST_NAME].lower()
    bare = "".join(filter(str.isalnum, name))
    meant = [ours for ours, others in _OTHER_NAMES.items() if bare in others and ours in known]
    meant += difflib.get_close_matches(name, known, n=1)
    return f"Did you mean {meant[0]}?" if meant else ""


def body_fields(route: Any, path: Sequence[str | int]) -> dict[str, Any]:
    """The fields that a route's body may have at a pydantic error's `path`."""
    fields = _fields_in(route.body_field.field_info.annotation) if route.body_field else {}
    for step in path:
        if step in fields:  # the other steps are positions in lists, and choices in unions
            fields = _fields_in(fields[str(step)])
    return fields


def _fields_in(annotation: Any) -> dict[str, Any]:
    return {
        field.alias or name: field.annotation
        for kind in _types_in(annotation)
        if get_origin(kind) is None and isinstance(kind, type) and issubclass(kind, BaseModel)
        for name, field in kind.model_fields.items()
    }


def _types_in(annotation: Any) -> Iterator[Any]:
    yield annotation
    for argument in get_args(annotation):
        yield from _types_in(argument)
