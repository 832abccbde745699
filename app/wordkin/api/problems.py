"""Every error that the server answers with, as an RFC 9457 problem document.

Handlers only raise `wordkin.errors` classes. `problem_for(error)` makes the document, for a
whole request or for one item of a batch. OpenAI's routes keep OpenAI's shape.
"""

import re
from collections.abc import Mapping, Sequence
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException
from starlette.routing import Match
from starlette.types import Scope

from wordkin import errors
from wordkin.api.http.parameters import body_fields, did_you_mean
from wordkin.api.metrics import WORDS

MEDIA_TYPE = "application/problem+json"
OPENAI_ROUTES = re.compile(r"/v1/(embeddings|models(/[^/]+)?)$")
_COMPLAINTS_SHOWN = 5


class Unauthorized(errors.WordkinError):
    code = "unauthorized"


class Forbidden(errors.WordkinError):
    code = "forbidden"


class BodyTooLarge(errors.LimitExceeded):
    pass


class Overloaded(errors.WordkinError):
    code = "overloaded"


class NotReady(errors.WordkinError):
    code = "not_ready"


class Crash(Exception):
    """An unexpected failure in the pool. Its argument is a trace that is safe to log."""


_STATUS: dict[type, int] = {
    Unauthorized: 401,
    Forbidden: 403,
    errors.ReadOnly: 403,
    errors.UnknownWord: 404,
    errors.UnknownDocument: 404,
    errors.UnknownModel: 404,
    BodyTooLarge: 413,
    errors.WordkinError: 422,
    errors.DamagedModel: 503,
    Overloaded: 503,
    NotReady: 503,
    errors.StorageFailed: 507,
}
_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": "1"}}


class Problem(BaseModel):
    """What went wrong, in RFC 9457's form."""

    type: str = "about:blank"
    title: str
    status: int
    code: str = Field(description="A stable name for the kind of failure.")
    detail: str = Field(description="What happened, and what to do about it.")
    suggestions: list[str] | None = Field(
        default=None,
        description="For an unknown word: known words that are spelt much like it.",
        exclude_if=lambda suggestions: suggestions is None,
    )
    message: str | None = Field(
        default=None,
        description="On the rerank routes: `detail`, under Cohere's name for it.",
        exclude_if=lambda message: message is None,
    )


class OpenAIError(BaseModel):
    message: str
    type: str
    param: str | None = None
    code: str


class OpenAIFailure(BaseModel):
    """What went wrong, as OpenAI's clients expect it."""

    error: OpenAIError


def problem(status: int, code: str, detail: str, suggestions: list[str] | None = None) -> Problem:
    title = HTTPStatus(status).phrase
    return Problem(title=title, status=status, code=code, detail=detail, suggestions=suggestions)


def problem_for(error: errors.WordkinError) -> Problem:
    status = next(_STATUS[kind] for kind in type(error).__mro__ if kind in _STATUS)
    suggestions = error.suggestions if isinstance(error, errors.UnknownWord) else None
    return problem(status, error.code, str(error), suggestions)


def respond(failure: Problem, path: str, headers: Mapping[str, str] | None = None) -> Response:
    headers = {**_HEADERS.get(failure.status, {}), **(headers or {})}
    if path.endswith("/rerank"):  # Cohere's clients show `message`
        failure = failure.model_copy(update={"message": failure.detail})
    if not OPENAI_ROUTES.search(path):
        return Response(failure.model_dump_json(), failure.status, headers, MEDIA_TYPE)
    kind = "server_error" if failure.status >= 500 else "invalid_request_error"
    body = OpenAIFailure(error=OpenAIError(message=failure.detail, type=kind, code=failure.code))
    return Response(body.model_dump_json(), failure.status, headers, "application/json")


def refusal(error: errors.WordkinError, scope: Scope) -> Response:
    if isinstance(error, errors.UnknownWord):
        scope[WORDS] = (1, 1)
    else:
        scope.pop(WORDS, None)
    return respond(problem_for(error), scope["path"])


def install(app: FastAPI, routes: Sequence[APIRoute]) -> None:
    """Restate FastAPI's own refusals. `middleware.Admit` catches everything else."""

    @app.exception_handler(RequestValidationError)
    async def invalid(request: Request, error: RequestValidationError) -> Response:
        faults, route = error.errors()[:_COMPLAINTS_SHOWN], request.scope["route"]
        advice = [
            did_you_mean(str(fault["loc"][-1]), body_fields(route, fault["loc"][1:-1]))
            for fault in faults
            if fault["type"] == "extra_forbidden"
        ]
        detail = " ".join(filter(None, ["; ".join(map(_complaint, faults)) + ".", *advice]))
        return respond(problem(422, errors.InputError.code, detail), request.scope["path"])

    @app.exception_handler(HTTPException)
    async def refused(request: Request, error: HTTPException) -> Response:
        status, headers = HTTPStatus(error.status_code), dict(error.headers or {})
        at_path = [route for route in routes if route.matches(request.scope)[0] is not Match.NONE]
        if "Allow" in headers and at_path:  # FastAPI names only its first route's methods
            headers["Allow"] = ", ".join(sorted(m for one in at_path for m in one.methods or ()))
        failure = problem(status, status.name.lower(), f"{error.detail}. /docs lists the routes.")
        return respond(failure, request.scope["path"], headers)


def _complaint(fault: Mapping[str, Any]) -> str:
    """Never the input itself, which may be huge, or NaN."""
    return f"{'.'.join(map(str, fault['loc']))}: {fault['msg'].removeprefix('Value error, ')}"
