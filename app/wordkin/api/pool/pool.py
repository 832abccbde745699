"""Which heavy request runs when, so that a short one never waits behind a long one.

Long jobs have a queue and processes of their own, at a lower priority. Each other route has its own
queue, and may fill all but two of the other processes. One of the two is left to word routes.
"""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext, suppress
from urllib.parse import urlencode

from joblib import cpu_count
from starlette.types import Scope

from wordkin.api.pool.lanes import Lanes
from wordkin.api.pool.messages import Job, Start
from wordkin.api.problems import Crash, Overloaded
from wordkin.api.registry import Registry
from wordkin.api.replies import Reply
from wordkin.api.settings import Settings
from wordkin.collection.collection import has_collection
from wordkin.errors import LimitExceeded, WordkinError

# Work whose caller has left may run this long, since stopping it costs a process's start.
_GRACE_SECONDS = 0.5
_SCOPE_FIELDS = ("type", "method", "path", "root_path", "query_string", "headers", "server")
_LONG_ROUTES = {"/reuse/batch"}  # whatever the size of the body
_WORD_TAGS = {"words", "counts"}
# The event loop goes first, and other programs do not starve the pool.
_SHORT_NICENESS, _LONG_NICENESS = 3, 10


class Pool:
    def __init__(self, settings: Settings, registry: Registry) -> None:
        size = settings.pool_size or max(1, cpu_count() // settings.workers)
        self._registry, self._seconds = registry, settings.max_seconds
        self._long = Lanes(size, Start(settings, _LONG_NICENESS), registry)
        self._short = Lanes(size + 2, Start(settings, _SHORT_NICENESS), registry)
        self._queues = defaultdict[object, _Queue](lambda: _Queue(size, settings.pool_queue))
        self._beside_words = asyncio.Semaphore(size + 1)

    async def reply(self, scope: Scope, body: list[bytes], *, is_large: bool = False) -> Reply:
        """Cancelling this gives up the request's place at once, and stops its work."""
        route, method = scope["route"], scope["method"]
        if is_large or route.path in _LONG_ROUTES:
            async with self._queues["long"].turn():
                return await self._run(self._long, scope, body)
        is_about_words = method == "GET" and not _WORD_TAGS.isdisjoint(route.tags)
        share = nullcontext() if is_about_words else self._beside_words
        async with self._queues[method, route.path].turn(), share:
            return await self._run(self._short, scope, body)

    async def warm_up(self) -> None:
        """Start a process, and search each collection in it, so that no caller has to wait."""
        scope = {"type": "http", "method": "POST", "path": "/documents/search", "root_path": ""}
        with suppress(Crash, WordkinError):  # a caller's request will show what is wrong
            self._short.give_back(await self._short.take())
            for space in filter(has_collection, self._registry.spaces()):
                query = urlencode({"model": space.label}).encode()
                asked = {**scope, "query_string": query, "headers": []}
                await self._run(self._short, asked, [b'{"query": "first search"}'])

    def close(self) -> None:
        self._long.close()
        self._short.close()

    async def _run(self, lanes: Lanes, scope: Scope, body: list[bytes]) -> Reply:
        def release(work: asyncio.Task[Reply]) -> None:
            lanes.give_back(lane)
            if not work.cancelled():
                work.exception()  # or asyncio would log an abandoned request's, with its words

        lane = await lanes.take()
        plain_scope = {name: scope.get(name) for name in _SCOPE_FIELDS}
        work = asyncio.create_task(lane.run(Job(plain_scope, body, self._registry.folders())))
        work.add_done_callback(release)
        try:
            await asyncio.wait([work], timeout=self._seconds)
        except asyncio.CancelledError:
            asyncio.get_running_loop().call_later(_GRACE_SECONDS, work.cancel)
            raise
        if work.cancel():
            raise LimitExceeded(
                f"The request was stopped at this server's limit of {self._seconds:g} s. "
                "Send less at a time, or raise WORDKIN_MAX_SECONDS."
            )
        return work.result()


class _Queue:
    def __init__(self, running: int, waiting: int) -> None:
        self._running, self._places = asyncio.Semaphore(running), running + waiting

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        if not self._places:
            raise Overloaded("The server is busy with other such requests. Try again shortly.")
        self._places -= 1
        try:
            async with self._running:
                yield
        finally:
            self._places += 1
