"""Where and how a build's tasks run. A task is a pure function of files in a shared folder."""

import threading
import uuid
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sized
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Protocol, TypeVar

from wordkin.pipeline.runtime.progress import Progress

Item = TypeVar("Item")
Result = TypeVar("Result")

_this_thread = threading.local()


class Map(Protocol):
    """Like the built-in `map`: lazy, and in order."""

    def __call__(
        self, task: Callable[[Item], Result], items: Iterable[Item], /
    ) -> Iterator[Result]: ...


def in_order(futures: Iterable["Future[Result]"], ahead: int) -> Iterator[Result]:
    """Start only so many tasks ahead, so that their results cannot pile up."""
    running = deque[Future[Result]]()
    for future in futures:
        running.append(future)
        if len(running) > ahead:
            yield running.popleft().result()
    while running:
        yield running.popleft().result()


@contextmanager
def thread_map(workers: int) -> Iterator[Map]:
    stopping = threading.Event()
    pool = ThreadPoolExecutor(
        workers, initializer=setattr, initargs=(_this_thread, "stopping", stopping)
    )

    def run(task: Callable[[Any], Any], items: Iterable[Any]) -> Iterator[Any]:
        return in_order((pool.submit(task, item) for item in items), 2 * workers)

    try:
        yield run
    finally:
        stopping.set()
        pool.shutdown(cancel_futures=True)


def heed_stop() -> None:
    """A long task calls this between steps, since a build that is ending waits for its tasks."""
    if (stopping := getattr(_this_thread, "stopping", None)) and stopping.is_set():
        raise CancelledError


@dataclass(frozen=True)
class Runner:
    folder: Path
    shared_map: Map  # a cluster's, if there is one
    local_map: Map  # for tasks on this process's own arrays
    progress: Progress
    workers: int = 1
    frugal: bool = False  # give mapped pages back as soon as they have been read

    @property
    def is_roomy(self) -> bool:
        """Whether what tasks share may stay in memory: there is no budget, and no cluster."""
        return not self.frugal and self.shared_map is self.local_map

    def run(
        self, task: Callable[[Item], Result], items: Iterable[Item], *, local: bool = False
    ) -> list[Result]:
        return list(self.stream(task, items, local=local))

    def stream(
        self, task: Callable[[Item], Result], items: Iterable[Item], *, local: bool = False
    ) -> Iterator[Result]:
        total = len(items) if isinstance(items, Sized) else None
        results = (self.local_map if local else self.shared_map)(task, items)
        for done, result in enumerate(results, 1):
            self.progress.show_step(done, total)
            yield result

    def narrowed(self, workers: int) -> "Runner":
        """With only so many local tasks at once. The threads stay, as each keeps its own heap."""
        turns = threading.Semaphore(workers)

        def local(task: Callable[[Any], Any], items: Iterable[Any]) -> Iterator[Any]:
            def in_turn(item: Any) -> Any:
                with turns:
                    return task(item)

            return self.local_map(in_turn, items)

        shared = local if self.shared_map is self.local_map else self.shared_map
        return replace(self, shared_map=shared, local_map=local, workers=workers)


def fresh_path(folder: Path) -> Path:
    """Each run of a task writes to new names, so a task that runs twice does no harm."""
    return folder / uuid.uuid4().hex
