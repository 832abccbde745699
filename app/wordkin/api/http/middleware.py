"""What happens around every request. It is plain ASGI, since `/similar` pays for each line."""

import hashlib
import hmac
import itertools
import logging
import re
import secrets
from collections.abc import Sequence
from time import perf_counter

from pydantic import SecretStr
from starlette.requests import ClientDisconnect
from starlette.responses import RedirectResponse
from starlette.routing import BaseRoute, Match
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from wordkin.api import logs, problems
from wordkin.api.metrics import WORDS, Metrics
from wordkin.errors import WordkinError

_REQUEST_ID = re.compile(rb"[\w.:=-]{1,128}")
_METHODS = {"GET", "HEAD", "OPTIONS", "POST", "PUT", "DELETE"}
_CALLER_LEFT = 499  # as nginx counts it


class Observe:
    """Gives each request an id, and counts and logs it."""

    def __init__(self, app: ASGIApp, metrics: Metrics, access_log: bool) -> None:
        self._app, self._metrics, self._access_log = app, metrics, access_log
        self._numbers = itertools.count(secrets.randbits(95))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        started, status = perf_counter(), _CALLER_LEFT
        request_id = _header(scope, b"x-request-id")
        if not _REQUEST_ID.fullmatch(request_id):
            request_id = b"%024x" % next(self._numbers)
        scope["wordkin.request_id"] = request_id

        async def send_with_id(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                message["headers"] = [*message.get("headers", ()), (b"x-request-id", request_id)]
            await send(message)

        await self._app(scope, receive, send_with_id)
        seconds = perf_counter() - started
        # Only a route's template is safe to show: a path is whatever the caller typed.
        route = getattr(scope.get("route"), "path", "other")
        method = scope["method"] if scope["method"] in _METHODS else "other"
        self._metrics.count_request(route, method, status, seconds)
        if WORDS in scope:
            self._metrics.count_words(route, *scope[WORDS])
        if self._access_log:
            logs.log(
                "request",
                request_id=request_id.decode(),
                method=method,
                route=route,
                status=status,
                ms=round(seconds * 1000, 2),
            )


class Admit:
    """Checks the key, and answers with a problem whatever goes wrong inside."""

    def __init__(
        self, app: ASGIApp, keys: Sequence[SecretStr], guarded: Sequence[BaseRoute]
    ) -> None:
        self._app, self._guarded = app, guarded
        self._keys = key_digests(keys)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        try:
            if self._keys:
                self._check_key(scope)
            return await self._app(scope, receive, send)
        except ClientDisconnect:
            return
        except WordkinError as error:
            response = problems.refusal(error, scope)
        except Exception as error:
            request_id = scope["wordkin.request_id"].decode()
            trace = error.args[0] if isinstance(error, problems.Crash) else logs.trace(error)
            logs.log("request failed", logging.ERROR, request_id=request_id, trace=trace)
            detail = f"The server failed. Its log has the place, under request id {request_id}."
            response = problems.respond(problems.problem(500, "internal", detail), scope["path"])
        await response(scope, receive, send)

    def _check_key(self, scope: Scope) -> None:
        if not offers_key(scope, self._keys) and find_route(self._guarded, scope) is not Match.NONE:
            raise problems.Unauthorized(
                "This server needs one of its API keys, in the header `Authorization: Bearer KEY`."
            )


class RootPath:
    """Serves under a proxy's prefix, whether the proxy takes that off a path or leaves it on."""

    def __init__(self, app: ASGIApp, root: str, paths: Sequence[str]) -> None:
        self._app, self._root = app, root
        # Under a root such as /v1, a route's own path looks as though it had the prefix.
        self._is_recognisable = not any(f"{path}/".startswith(f"{root}/") for path in paths)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            path, scope["root_path"] = scope["path"], self._root
            if self._is_recognisable and path == self._root:  # the explorer's links are relative
                return await RedirectResponse(f"{path}/")(scope, receive, send)
            if not (self._is_recognisable and path.startswith(f"{self._root}/")):
                scope["path"] = self._root + path
        await self._app(scope, receive, send)


def route_path(scope: Scope) -> str:
    """The path without a proxy's prefix."""
    path: str = scope["path"]
    return path.removeprefix(scope.get("root_path", ""))


def find_route(routes: Sequence[BaseRoute], scope: Scope) -> Match:
    """How well the best route matches. It is noted, so that a refusal is counted under it."""
    best = Match.NONE
    for route in routes:
        match = route.matches(scope)[0]
        if match is not Match.NONE:
            scope["route"], best = route, match
        if match is Match.FULL:
            break
    return best


def key_digests(keys: Sequence[SecretStr]) -> list[bytes]:
    return [_digest(key.get_secret_value().encode()) for key in keys]


def offers_key(scope: Scope, digests: Sequence[bytes]) -> bool:
    scheme, _, token = _header(scope, b"authorization").partition(b" ")
    offered = _digest(token.strip())
    matches = sum(hmac.compare_digest(offered, key) for key in digests)
    return bool(matches) and scheme.lower() == b"bearer"


def _header(scope: Scope, wanted: bytes) -> bytes:
    for name, value in scope["headers"]:
        if name == wanted:
            return bytes(value)
    return b""


def _digest(key: bytes) -> bytes:
    """Digests are of one length, so a comparison's time tells nothing of a key's."""
    return hashlib.sha256(key).digest()
