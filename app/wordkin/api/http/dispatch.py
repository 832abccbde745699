"""Where a request is answered, so that no request can hold up the event loop.

A GET starts on the event loop. A POST or PUT with a small body starts on the side thread, which
the interpreter interrupts for the loop whatever the text costs. A large body goes to the pool
unparsed, and so does any request whose handler reaches `Call.heavy`.
"""

import asyncio
import sys
from collections.abc import Awaitable, Sequence

from starlette.requests import ClientDisconnect, Request
from starlette.routing import BaseRoute, Match
from starlette.types import ASGIApp, Receive, Scope, Send

from wordkin.api.access import require_write_key
from wordkin.api.handling import NeedsPool, Service
from wordkin.api.http.bodies import read_body
from wordkin.api.http.middleware import find_route, route_path
from wordkin.api.replies import Reply, reply_to, send_reply

_ALWAYS_HEAVY = {"/documents/search", "/documents/passages"}  # starting here would cost them 2 ms


class Dispatch:
    def __init__(self, app: ASGIApp, service: Service, routes: Sequence[BaseRoute]) -> None:
        self._app, self._service, self._routes = app, service, routes

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        method = scope.get("method")
        if method in ("PUT", "DELETE") and find_route(self._routes, scope) is Match.FULL:
            require_write_key(self._service.settings, scope)  # before a body is read
        if method in ("POST", "PUT") and find_route(self._routes, scope) is Match.FULL:
            reply = await self._with_body(scope, receive)
        elif method == "GET" and route_path(scope) == "/openapi.json":
            # Making the document takes half a second.
            document = reply_to(self._app, scope, [], max_answer=sys.maxsize)
            reply = await self._service.side_thread.run(document)
        else:
            try:
                return await self._app(scope, receive, send)
            except NeedsPool:
                reply = await _unless_caller_leaves(self._service.pool.reply(scope, []), receive)
        await send_reply(reply, scope, send)

    async def _with_body(self, scope: Scope, receive: Receive) -> Reply:
        service = self._service
        body = await read_body(Request(scope, receive), service.settings)
        if body.is_small and route_path(scope) not in _ALWAYS_HEAVY:
            try:
                light = reply_to(self._app, scope, body.pieces, service.settings.max_answer)
                return await service.side_thread.run(light)
            except NeedsPool:
                pass
        reply = service.pool.reply(scope, body.pieces, is_large=not body.is_small)
        return await _unless_caller_leaves(reply, receive)


async def _unless_caller_leaves(reply: Awaitable[Reply], receive: Receive) -> Reply:
    working, leaving = asyncio.ensure_future(reply), asyncio.create_task(_departure(receive))
    try:
        await asyncio.wait([working, leaving], return_when=asyncio.FIRST_COMPLETED)
        if not working.done():
            raise ClientDisconnect
        return working.result()
    finally:
        working.cancel()
        leaving.cancel()


async def _departure(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
