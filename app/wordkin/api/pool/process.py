"""A pool process. It ends with its input, so it cannot outlive a server that is killed."""

import asyncio
import gc
import os
import pickle
import sys
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from wordkin.api import logs
from wordkin.api.app import create_handlers
from wordkin.api.pool.messages import Job, Start, WhichVersion, ask
from wordkin.api.problems import Crash
from wordkin.api.replies import Reply, reply_to
from wordkin.api.settings import Settings
from wordkin.errors import WordkinError
from wordkin.space import Space
from wordkin.store.model import Model


class _PoolProcess:
    """A `handling.Host` that leaves the choice of a version to the server."""

    takes_heavy_work = True

    def __init__(self, settings: Settings, outward: IO[bytes], inward: IO[bytes]) -> None:
        self.settings, self._outward, self._inward = settings, outward, inward
        self._spaces: dict[Path, Space] = {}
        self._in_use: list[Space] = []
        self._app = create_handlers(self)

    async def serve(self) -> None:
        job = self._ask("ready")
        while True:
            outcome = await self._outcome(job)
            del job  # an idle process should hold neither a large body nor a large answer
            pickle.dump(outcome, self._outward)
            self._outward.flush()
            del outcome
            job = pickle.load(self._inward)

    async def space(self, reference: str | None) -> Space:
        version = self._ask(WhichVersion(reference))
        if isinstance(version, WordkinError):
            raise version
        space = self._spaces.get(version.folder)
        if space is None or space.stored.files.stamps != version.stamps:
            space = Space(Model(version.folder, passed=version.stamps))
            self._spaces[version.folder] = space
        self._in_use.append(space)
        return space

    async def _outcome(self, job: Job) -> Reply | Exception:
        for folder in self._spaces.keys() - set(job.loaded):
            del self._spaces[folder]
        try:
            return await self._reply(job)
        except WordkinError as error:
            return error
        except Exception as error:
            return Crash(logs.trace(error))

    async def _reply(self, job: Job) -> Reply:
        try:
            return await reply_to(self._app, job.scope, job.body, self.settings.max_answer)
        finally:
            while self._in_use:  # a file may have been written to while the work ran
                self._in_use.pop().stored.files.confirm()

    def _ask(self, message: object) -> Any:
        return ask(message, self._outward, self._inward)


def main() -> None:
    outward, inward = os.fdopen(os.dup(1), "wb"), sys.stdin.buffer
    os.dup2(2, 1)  # a stray print must not land among the answers
    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError), outward:
        start: Start = pickle.load(inward)
        os.nice(start.niceness)
        process = _PoolProcess(start.settings, outward, inward)
        gc.freeze()  # importing made many objects and little garbage
        gc.enable()
        asyncio.run(process.serve())
