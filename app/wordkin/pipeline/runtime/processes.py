"""A `map` on processes of this machine, for tasks that hold the interpreter's lock."""

import os
import signal
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from joblib.externals import loky

from wordkin.errors import InputError
from wordkin.pipeline.runtime.runner import Map, in_order


@contextmanager
def process_map(processes: int) -> Iterator[Map]:
    """Unlike multiprocessing's, loky's processes do not run the caller's script again."""
    with loky.ProcessPoolExecutor(processes, initializer=_follow, initargs=[os.getpid()]) as pool:

        def run(task: Callable[[Any], Any], items: Iterable[Any]) -> Iterator[Any]:
            return in_order((pool.submit(task, item) for item in items), 2 * processes)

        try:
            yield run
        except loky.BrokenProcessPool as error:
            raise InputError(
                "One of the build's processes died, perhaps for want of memory. "
                "Try fewer --workers."
            ) from error


def _follow(parent: int) -> None:
    """Leave Ctrl-C to the parent, and end when it does, even if it is killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(1)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
