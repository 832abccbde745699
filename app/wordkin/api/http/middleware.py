"""What happens around every request. It is plain ASGI, since `/similar` pays for each line."""

import codecs
import hashlib
import hmac
import itertools
import logging
import re
import secrets
from collections.abc import Sequence
from time import perf_counter

from pydantic import SecretStr
from pydantic_core import from_json
from starlette.requests import ClientDisconnect, Request
from starlette.routing import BaseRoute, Match
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from wordkin.api import logs, problems
from wordkin.api.metrics import WORDS, Metrics
from wordkin.errors import InputError, WordkinError

_REQUEST_ID = re.compile(rb"[\w.:=-]{1,128}")
_METHODS = {"GET", "HEAD", "OPTIONS", "POST"}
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
    """Checks the key, and then the body, and answers with a problem whatever goes wrong inside."""

    def __init__(
        self, app: ASGIApp, keys: Sequence[SecretStr], guarded: Sequence[BaseRoute], max_body: int
    ) -> None:
        self._app, self._guarded, self._max_body = app, guarded, max_body
        self._keys = [_digest(key.get_secret_value().encode()) for key in keys]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        try:
            if self._keys:
                self._check_key(scope)
            if scope["method"] == "POST" and self._find_route(scope) is Match.FULL:
                receive = await self._read_json(scope, receive)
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
        scheme, _, token = _header(scope, b"authorization").partition(b" ")
        offered = _digest(token.strip())
        matches = sum(hmac.compare_digest(offered, key) for key in self._keys)
        if not (matches and scheme.lower() == b"bearer") and self._find_route(scope) != Match.NONE:
            raise problems.Unauthorized(
                "This server needs one of its API keys, in the header `Authorization: Bearer KEY`."
            )

    def _find_route(self, scope: Scope) -> Match:
        """How well a guarded route matches. It is noted, so that a refusal is counted under it."""
        best = Match.NONE
        for route in self._guarded:
            match = route.matches(scope)[0]
            if match is not Match.NONE:
                scope["route"], best = route, match
            if match is Match.FULL:
                break
        return best

    async def _read_json(self, scope: Scope, receive: Receive) -> Receive:
        declared = _header(scope, b"content-length")
        self._check_size(int(declared) if declared.isdigit() else 0)
        chunks, size = [], 0
        async for chunk in Request(scope, receive).stream():
            size += len(chunk)
            self._check_size(size)
            chunks.append(chunk)
        body = b"".join(chunks).removeprefix(codecs.BOM_UTF8)
        try:
            # FastAPI's own parser lets NaN through, and lone surrogates, which no answer can hold.
            from_json(body, allow_inf_nan=False, cache_strings=False)
        except ValueError as error:
            raise InputError(
                f"The body must be JSON in UTF-8, with finite numbers, and is not: {error}."
            ) from None
        # `curl -d` calls its body a form.
        others = [header for header in scope["headers"] if header[0] != b"content-type"]
        scope["headers"] = [*others, (b"content-type", b"application/json")]
        unread = [{"type": "http.request", "body": body}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        return replay

    def _check_size(self, size: int) -> None:
        if size > self._max_body:
            raise problems.BodyTooLarge(
                f"The body is larger than this server's limit of {self._max_body:,} bytes. "
                "Send less at a time, or raise WORDKIN_MAX_BODY."
            )


def _header(scope: Scope, wanted: bytes) -> bytes:
    for name, value in scope["headers"]:
        if name == wanted:
            return bytes(value)
    return b""


def _digest(key: bytes) -> bytes:
    """Digests are of one length, so a comparison's time tells nothing of a key's."""
    return hashlib.sha256(key).digest()
