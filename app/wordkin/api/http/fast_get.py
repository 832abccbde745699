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

from fastapi import Request, Response
from fastapi.routing import APIRoute
from pydantic import BaseModel, ValidationError, validate_call
from starlette.types import ASGIApp, Receive, Scope, Send

from wordkin.api.http.middleware import route_path


class FastGet:
    def __init__(self, app: ASGIApp, routes: Iterable[APIRoute]) -> None:
        self._app = app
        self._handlers = {route.path: _Handler(route) for route in routes if _is_plain(route)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer = None
        if scope.get("method") == "GET" and (handler := self._handlers.get(route_path(scope))):
            answer = await handler.answer(scope, receive)
        await (answer or self._app)(scope, receive, send)


class _Handler:
    def __init__(self, route: APIRoute) -> None:
        self._route = route

    async def answer(self, scope: Scope, receive: Receive) -> Response | None:
        pairs = parse_qsl(scope["query_string"].decode("latin-1"), keep_blank_values=True)
        arguments: dict[str, Any] = dict(pairs)
        if len(arguments) < len(pairs) or "request" in arguments:
            return None
        scope["route"] = self._route
        arguments["request"] = Request(scope, receive)
        try:
            answer = await self._checked(**arguments)
        except ValidationError:
            return None
        body = self._route.response_model.__pydantic_serializer__.to_json(
            answer,
            by_alias=self._route.response_model_by_alias,
            exclude_none=self._route.response_model_exclude_none,
            exclude_unset=self._route.response_model_exclude_unset,
            exclude_defaults=self._route.response_model_exclude_defaults,
        )
        return Response(body, media_type="application/json")

    @cached_property
    def _checked(self) -> Callable[..., Awaitable[BaseModel]]:
        return validate_call(config={"arbitrary_types_allowed": True})(self._route.endpoint)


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
