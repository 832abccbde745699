"""A second event loop, on a thread of its own, for small requests that read text.

Most take a millisecond or two, and must not wait behind the pool's. A few take far longer: the
first to need a language's dictionary, or one with an odd text.
"""

import asyncio
import threading
from collections.abc import Coroutine
from typing import Any, TypeVar

from threadpoolctl import threadpool_limits

Result = TypeVar("Result")


class SideThread:
    def __init__(self) -> None:
        self._loop: asyncio.AbstractEventLoop | None = None

    async def run(self, work: Coroutine[Any, Any, Result]) -> Result:
        if self._loop is None:
            self._loop = asyncio.new_event_loop()
            threading.Thread(target=_serve, args=[self._loop], name="side", daemon=True).start()
        return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(work, self._loop))

    def close(self) -> None:
        if self._loop:
            self._loop.call_soon_threadsafe(self._loop.stop)
            self._loop = None


def _serve(loop: asyncio.AbstractEventLoop) -> None:
    threadpool_limits(1, "openmp")  # OpenMP's limit holds only for the thread that sets it
    try:
        loop.run_forever()
    finally:
        loop.close()
