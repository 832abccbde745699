"""Naming, in an answer, the query parameters that had no effect on it.

Refusing them would break callers who send them today. `FastGet` answers only queries that have
none, so this costs its path nothing.
"""

import difflib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any, get_args, get_origin
from urllib.parse import parse_qsl

from fastapi.routing import APIRoute
from pydantic import TypeAdapter
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from wordkin.api import problems
from wordkin.errors import WordkinError
from wordkin.query.core.loaded_model import IgnoredParameter

_MOST_NAMED, _LONGEST_NAME = 10, 60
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
_AS_JSON = TypeAdapter(list[IgnoredParameter]).dump_json

_Declared = Mapping[str, bool]  # each parameter of a route, and whether it may be repeated


class NameStrayParameters:
    def __init__(self, app: ASGIApp, routes: Iterable[APIRoute]) -> None:
        self._app = app
        self._declared = {
            (route.path, method): _declared(route)
            for route in routes
            for method in route.methods or ()
        }

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if not scope.get("query_string"):
            return await self._app(scope, receive, send)
        start: Message = {}

        async def send_with_names(message: Message) -> None:
            if message["type"] == "http.response.start":
                return start.update(message)  # held back, as the body's length may change
            if start:
                if ignored := self._ignored(scope, message):
                    field = b',"ignored_parameters":%b}' % _AS_JSON(ignored)
                    message = {**message, "body": message["body"][:-1] + field}
                    MutableHeaders(scope=start)["content-length"] = str(len(message["body"]))
                await send(dict(start))
                start.clear()
            await send(message)

        try:
            await self._app(scope, receive, send_with_names)
        except WordkinError as error:  # a misspelt parameter may be its very cause
            await problems.refusal(error, scope)(scope, receive, send_with_names)

    def _ignored(self, scope: Scope, answer: Message) -> list[IgnoredParameter]:
        declared = self._declared.get((getattr(scope.get("route"), "path", ""), scope["method"]))
        if declared is None or answer.get("more_body") or answer.get("body", b"")[-1:] != b"}":
            return []
        pairs = parse_qsl(scope["query_string"].decode("latin-1"), keep_blank_values=True)
        strays = _strays(Counter(name for name, _ in pairs), declared, scope["method"])
        return list(islice(strays, _MOST_NAMED))


def _declared(route: APIRoute) -> _Declared:
    def is_list(annotation: Any) -> bool:
        return get_origin(annotation) is list or any(map(is_list, get_args(annotation)))

    return {f.alias: is_list(f.field_info.annotation) for f in route.dependant.query_params}


def _strays(given: Counter[str], declared: _Declared, method: str) -> Iterator[IgnoredParameter]:
    for name, times in given.items():
        if name not in declared:
            name = name[:_LONGEST_NAME]
            meant = _probably_meant(name, declared)
            advice = "Send it in the body." if method == "POST" else "/docs lists the parameters."
            advice = f"Did you mean {meant}?" if meant else advice
            detail = f"This route has no parameter {name!r}. {advice}"
            yield IgnoredParameter(name=name, suggestion=meant, detail=detail)
        elif times > 1 and not declared[name]:
            meant = "positive" if name == "word" and "positive" in declared else None
            advice = " For several words, use positive, or POST a batch." if meant else ""
            detail = f"{name} was given {times} times, and only the last counts.{advice}"
            yield IgnoredParameter(name=name, suggestion=meant, detail=detail)


def _probably_meant(name: str, declared: _Declared) -> str | None:
    bare = "".join(filter(str.isalnum, name.lower()))
    for ours, others in _OTHER_NAMES.items():
        if bare in others and ours in declared:
            return ours
    return next(iter(difflib.get_close_matches(name.lower(), declared, n=1)), None)
