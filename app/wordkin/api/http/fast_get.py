"""The fast path to the GET handlers.

FastAPI looks at each declared parameter of a route on each request, which costs more than
`/similar` itself. Here pydantic checks a handler's arguments in one call. A query that does not
pass, or that repeats a parameter, takes FastAPI's way, which refuses it or gives the same answer.
"""

import inspect
from collections.abc import Awaitable, Callable, Iterable
from functools import cached_property
from typing import Any
from urllib.parse import parse_qsl

from fastapi import Request
from fastapi.routing import APIRoute
from pydantic import BaseModel, ValidationError, validate_call
from pydantic_core import SchemaSerializer
from starlette.types import ASGIApp, Receive, Scope, Send

from wordkin.api.handling import begin
from wordkin.api.http.middleware import route_path
from wordkin.query.words.stored_answer import stored_answer

_LOOK_UP_PARAMETERS = {"word", "k", "model"}
_SMALL_NUMBERS = {str(number): number for number in range(1, 101)}


class FastGet:
    def __init__(self, app: ASGIApp, routes: Iterable[APIRoute]) -> None:
        self._app = app
        self._handlers = {route.path: _Handler(route) for route in routes if _is_plain(route)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer = None
        if scope.get("method") == "GET" and (handler := self._handlers.get(route_path(scope))):
            answer = await handler.answer(scope, receive)
        if answer is None:
            return await self._app(scope, receive, send)
        headers = [(b"content-length", b"%d" % len(answer)), (b"content-type", b"application/json")]
        await send({"type": "http.response.start", "status": 200, "headers": headers})
        await send({"type": "http.response.body", "body": answer})


class _Handler:
    def __init__(self, route: APIRoute) -> None:
        self._route = route

    async def answer(self, scope: Scope, receive: Receive) -> bytes | None:
        pairs = _parameters(scope["query_string"].decode("latin-1"))
        arguments: dict[str, Any] = dict(pairs)
        if len(arguments) < len(pairs) or "request" in arguments:
            return None
        scope["route"] = self._route
        request = Request(scope, receive)
        if self._route.path == "/similar" and (body := await _look_up(request, arguments)):
            return body
        arguments["request"] = request
        try:
            answer = await self._checked(**arguments)
        except ValidationError:
            return None
        serializer: SchemaSerializer = self._route.response_model.__pydantic_serializer__
        return serializer.to_json(
            answer,
            by_alias=self._route.response_model_by_alias,
            exclude_none=self._route.response_model_exclude_none,
            exclude_unset=self._route.response_model_exclude_unset,
            exclude_defaults=self._route.response_model_exclude_defaults,
        )

    @cached_property
    def _checked(self) -> Callable[..., Awaitable[BaseModel]]:
        return validate_call(config={"arbitrary_types_allowed": True})(self._route.endpoint)


def _parameters(query: str) -> list[tuple[str, str]]:
    """As `parse_qsl` gives them, which is slow where there is nothing to decode."""
    if "%" in query or "+" in query:
        return parse_qsl(query, keep_blank_values=True)
    return [pair.partition("=")[::2] for pair in query.split("&") if pair]


async def _look_up(request: Request, given: dict[str, str]) -> bytes | None:
    """The answer to the commonest request of all: a known word's neighbours, with no options."""
    word, k = given.get("word"), _SMALL_NUMBERS.get(given.get("k", "10"))
    if not (word and k and given.keys() <= _LOOK_UP_PARAMETERS):
        return None
    call = await begin(request, given.get("model"))
    call.check(k=k, words=[word])
    return stored_answer(call.space, word, k)


def _is_plain(route: APIRoute) -> bool:
    """Whether a handler takes only `request` and the query, and gives one kind of answer."""
    takes = set(inspect.signature(route.endpoint).parameters)
    return (
        route.methods == {"GET"}
        and inspect.iscoroutinefunction(route.endpoint)
        and takes == {"request", *(field.alias for field in route.dependant.query_params)}
        and not route.dependant.dependencies
        and inspect.isclass(route.response_model)
        and issubclass(route.response_model, BaseModel)
    )
