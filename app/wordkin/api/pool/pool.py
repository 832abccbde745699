"""The bounded pool for heavy requests.

It is made of processes, because parsing and serialising hold the interpreter's lock against the
event loop, and because a process can be stopped. They map the same files as the server, so a model
is in memory once. Unlike in a ProcessPoolExecutor, one can die at no cost to the others' requests.
"""

import asyncio
import os
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from joblib import cpu_count
from starlette.types import Scope

from wordkin.api.pool.messages import Job, Version, WhichVersion, ask
from wordkin.api.problems import Crash, Overloaded
from wordkin.api.registry import Registry
from wordkin.api.replies import Reply
from wordkin.api.settings import Settings
from wordkin.errors import LimitExceeded, WordkinError

# Work whose caller has left may run this long, since stopping it costs the next caller a start.
_GRACE_SECONDS = 0.5
# systemd sends SIGTERM to all of a service's processes, and this one has a request to finish.
_PROGRAM = """
import gc, signal
signal.signal(signal.SIGTERM, signal.SIG_IGN)
gc.disable()
from wordkin.api.pool.process import main
main()
"""
_SCOPE_FIELDS = ("type", "method", "path", "root_path", "query_string", "headers", "server")


class Pool:
    def __init__(self, settings: Settings, registry: Registry) -> None:
        size = settings.pool_size or max(1, cpu_count() // settings.workers)
        self._places, self._seconds = size + settings.pool_queue, settings.max_seconds
        self._registry = registry
        self._lanes = [_Lane(settings, registry) for _ in range(size)]
        # Last in, first out, so that a quiet server starts only one process.
        self._free = asyncio.LifoQueue[_Lane]()
        for lane in self._lanes:
            self._free.put_nowait(lane)

    async def reply(self, scope: Scope, body: list[bytes]) -> Reply:
        """Cancelling this gives up the request's place at once, and stops its work."""
        if not self._places:
            raise Overloaded("The server is busy with other heavy requests. Try again shortly.")
        self._places -= 1
        try:
            lane = await self._started_lane()
            plain_scope = {name: scope.get(name) for name in _SCOPE_FIELDS}
            return await self._run(lane, Job(plain_scope, body, self._registry.folders()))
        finally:
            self._places += 1

    def close(self) -> None:
        for lane in self._lanes:
            lane.close()

    async def _started_lane(self) -> "_Lane":
        lane = await self._free.get()
        try:
            await lane.start()
        except BaseException:
            self._free.put_nowait(lane)
            raise
        return lane

    async def _run(self, lane: "_Lane", job: Job) -> Reply:
        def release(work: asyncio.Task[Reply]) -> None:
            self._free.put_nowait(lane)
            if not work.cancelled():
                work.exception()  # or asyncio would log an abandoned request's, with its words

        work = asyncio.create_task(lane.run(job))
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


class _Lane:
    """A process, started when first needed, and the thread that waits for it."""

    def __init__(self, settings: Settings, registry: Registry) -> None:
        self._settings, self._registry = settings, registry
        self._thread = ThreadPoolExecutor(1)
        self._process: subprocess.Popen[bytes] | None = None
        self._killed = False  # it may take a moment to die

    async def start(self) -> None:
        """The start goes on if this is cancelled, or impatient callers would never see one end."""
        await asyncio.wrap_future(self._thread.submit(self._start_unless_running))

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
        self._kill()
        self._thread.shutdown()
        self._reap()

    async def _exchange(self, message: object) -> Any:
        return await asyncio.wrap_future(self._thread.submit(self._ask, message))

    def _start_unless_running(self) -> None:
        if self._process is None or self._killed or self._process.poll() is not None:
            self._reap()
            self._process, self._killed = _start(), False
            self._ask(self._settings)

    def _ask(self, message: object) -> Any:
        assert self._process and self._process.stdin and self._process.stdout
        try:
            return ask(message, self._process.stdin, self._process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            self._kill()
            raise Crash([f"a pool process ended with status {self._process.wait()}"]) from None

    def _kill(self) -> None:
        if process := self._process:
            self._killed = True
            process.kill()

    def _reap(self) -> None:
        if self._process:
            with suppress(OSError), self._process:  # closes its pipes and waits for it
                self._kill()
                self._process = None


def _start() -> subprocess.Popen[bytes]:
    single_threaded = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    return subprocess.Popen(
        [sys.executable, "-P", "-c", _PROGRAM],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env={**os.environ, **single_threaded, "PYTHONPATH": os.pathsep.join(sys.path)},
        start_new_session=True,  # out of the reach of Ctrl-C
    )
