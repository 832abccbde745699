"""The bounded pool for heavy requests.

It is made of processes, because a thread that runs Python would hold the interpreter's lock
against the event loop. They map the same files as the server, so a model is in memory once.
Unlike in a ProcessPoolExecutor, one can be stopped, or die, at no cost to the others' requests.
"""

import asyncio
import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable, Collection, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from wordkin.api import logs
from wordkin.api.problems import Crash, Overloaded
from wordkin.errors import DamagedModel, LimitExceeded, WordkinError
from wordkin.query.space import Space
from wordkin.store.model import Model

Result = TypeVar("Result")
_NICENESS = 3  # the event loop goes first, and other programs do not starve the pool


class _Job(NamedTuple):
    folder: Path
    loaded: Collection[Path]  # the versions that are still worth keeping open
    function: Callable[..., Any]
    args: Sequence[Any]
    kwargs: Mapping[str, Any]


class Pool:
    def __init__(
        self, size: int, queue: int, seconds: float, loaded: Callable[[], Collection[Path]]
    ) -> None:
        self._places, self._seconds, self._loaded = size + queue, seconds, loaded
        self._lanes = [_Lane() for _ in range(size)]
        # Last in, first out, so that a quiet server starts only one process.
        self._free = asyncio.LifoQueue[_Lane]()
        for lane in self._lanes:
            self._free.put_nowait(lane)

    async def run(
        self,
        space: Space,
        function: Callable[..., Result],
        args: Sequence[Any],
        kwargs: Mapping[str, Any],
    ) -> Result:
        if not self._places:
            raise Overloaded("The server is busy with other heavy requests. Try again shortly.")
        job = _Job(space.model.folder, self._loaded(), function, args, kwargs)
        self._places -= 1
        try:
            result: Result = await self._in_turn(job, space)
        finally:
            self._places += 1
        return result

    def close(self) -> None:
        for lane in self._lanes:
            lane.close()

    async def _in_turn(self, job: _Job, space: Space) -> Any:
        lane = await self._free.get()
        try:
            return await asyncio.wait_for(lane.run(job, space), self._seconds)
        except TimeoutError:
            raise LimitExceeded(
                f"The request was stopped at this server's limit of {self._seconds:g} s. "
                "Send less at a time, or raise WORDKIN_MAX_SECONDS."
            ) from None
        finally:
            self._free.put_nowait(lane)


class _Lane:
    """A process, started when first needed, and the thread that waits for it."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1)
        self._process: subprocess.Popen[bytes] | None = None

    async def run(self, job: _Job, space: Space) -> Any:
        try:
            return await asyncio.wrap_future(self._thread.submit(self._exchange, job, space))
        except asyncio.CancelledError:
            self._kill()
            raise

    def close(self) -> None:
        self._kill()
        self._thread.shutdown()
        self._forget()

    def _exchange(self, job: _Job, space: Space) -> Any:
        if self._process is None or self._process.poll() is not None:
            self._forget()
            self._process = _start()
        assert self._process.stdin and self._process.stdout
        try:
            self._process.stdin.write(pickle.dumps(job))
            self._process.stdin.flush()
            outcome = pickle.load(self._process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            self._kill()
            raise Crash([f"a pool process ended with status {self._process.wait()}"]) from None
        if isinstance(outcome, DamagedModel):
            # The version was pruned, and only this process still has it mapped.
            return job.function(space, *job.args, **job.kwargs)
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def _kill(self) -> None:
        if process := self._process:
            process.kill()

    def _forget(self) -> None:
        if self._process:
            with suppress(OSError), self._process:  # closes its pipes and reaps it
                self._process = None


def _start() -> subprocess.Popen[bytes]:
    single_threaded = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    return subprocess.Popen(
        [sys.executable, "-P", "-c", f"from {__name__} import work; work()"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env={**os.environ, **single_threaded, "PYTHONPATH": os.pathsep.join(sys.path)},
        start_new_session=True,  # out of the reach of Ctrl-C
    )


def work() -> None:
    """A pool process. It ends with its input, so it cannot outlive a server that is killed."""
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # systemd signals all of a service's processes
    os.nice(_NICENESS)
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a stray print must not land among the answers
    spaces: dict[Path, Space] = {}
    with suppress(EOFError, BrokenPipeError), answers:
        while True:
            answers.write(_outcome(pickle.load(sys.stdin.buffer), spaces))
            answers.flush()


def _outcome(job: _Job, spaces: dict[Path, Space]) -> bytes:
    for folder in spaces.keys() - {job.folder, *job.loaded}:
        del spaces[folder]
    try:
        if job.folder not in spaces:
            spaces[job.folder] = Space(Model(job.folder))
        return pickle.dumps(job.function(spaces[job.folder], *job.args, **job.kwargs))
    except WordkinError as error:
        return pickle.dumps(error)
    except Exception as error:
        return pickle.dumps(Crash(logs.trace(error)))
