"""The server's hold on pool processes.

They are processes because parsing and serialising hold the interpreter's lock against the event
loop, and because a process can be stopped. They map the same files as the server, so a model is in
memory once. Unlike in a ProcessPoolExecutor, one can die at no cost to the others' requests.
"""

import asyncio
import pickle
import subprocess
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from wordkin.api.pool.launch import launch
from wordkin.api.pool.messages import Job, Start, Version, WhichVersion, ask
from wordkin.api.problems import Crash
from wordkin.api.registry import Registry
from wordkin.api.replies import Reply
from wordkin.errors import WordkinError


class Lanes:
    """Up to `size` processes. One starts when a request finds none free."""

    def __init__(self, size: int, start: Start, registry: Registry) -> None:
        self._all = [Lane(start, registry) for _ in range(size)]
        self._unused = list(self._all)
        self._free = asyncio.LifoQueue[Lane]()  # the last to be used has the warmest caches
        self._waiting = self._starting = 0

    async def take(self) -> "Lane":
        """The first that is ready: a busy one often comes free before a new one has started."""
        self._waiting += 1
        if self._unused and self._waiting > self._free.qsize() + self._starting:
            self.give_back(self._unused.pop())
        try:
            lane = await self._free.get()
        finally:
            self._waiting -= 1
        try:
            if not lane.is_running:
                await lane.start()
        except BaseException:
            self._free.put_nowait(lane)
            raise
        return lane

    def give_back(self, lane: "Lane") -> None:
        def started(start: asyncio.Future[None]) -> None:
            if not start.cancelled():
                start.exception()  # the request that takes it starts it again, and gets the error
            self._starting -= 1
            self._free.put_nowait(lane)

        if lane.is_running:
            self._free.put_nowait(lane)
        elif not lane.is_closed:
            self._starting += 1
            lane.start().add_done_callback(started)

    def close(self) -> None:
        for lane in self._all:
            lane.close()


class Lane:
    """A process, and the thread that waits for it."""

    def __init__(self, start: Start, registry: Registry) -> None:
        self._start, self._registry = start, registry
        self._thread = ThreadPoolExecutor(1)
        self._process: subprocess.Popen[bytes] | None = None
        self._is_ready = self.is_closed = False

    @property
    def is_running(self) -> bool:
        return self._is_ready and self._process is not None and self._process.poll() is None

    def start(self) -> asyncio.Future[None]:
        """The start goes on if this is cancelled, or impatient callers would never see one end."""
        started: Future[None] = self._thread.submit(self._start_unless_running)
        return asyncio.wrap_future(started)

    async def run(self, job: Job) -> Reply:
        try:
            said = await self._exchange(job)
            while isinstance(said, WhichVersion):
                try:
                    model = (await self._registry.space(said.reference)).stored
                    version: object = Version(model.folder, model.files.stamps)
                except WordkinError as error:
                    version = error
                said = await self._exchange(version)
        except BaseException:
            self._kill()
            raise
        if isinstance(said, Exception):
            raise said
        assert isinstance(said, Reply)
        return said

    def close(self) -> None:
        self.is_closed = True
        self._kill()
        self._thread.shutdown()
        self._reap()

    async def _exchange(self, message: object) -> Any:
        return await asyncio.wrap_future(self._thread.submit(self._ask, message))

    def _start_unless_running(self) -> None:
        if not (self.is_running or self.is_closed):
            self._reap()
            self._process = launch()
            self._ask(self._start)
            self._is_ready = True

    def _ask(self, message: object) -> Any:
        assert self._process and self._process.stdin and self._process.stdout
        try:
            return ask(message, self._process.stdin, self._process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            self._kill()
            raise Crash([f"a pool process ended with status {self._process.wait()}"]) from None

    def _kill(self) -> None:
        self._is_ready = False  # it may take a moment to die
        if process := self._process:
            process.kill()

    def _reap(self) -> None:
        if self._process:
            with suppress(OSError), self._process:  # closes its pipes and waits for it
                self._kill()
                self._process = None
