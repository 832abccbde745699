"""The bounded pool for heavy requests.

It is made of processes, because a thread that runs Python would hold the interpreter's lock
against the event loop. They map the same files as the server, so a model is in memory once.
"""

import asyncio
import multiprocessing
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

from wordkin.api.problems import Overloaded
from wordkin.query.space import Space
from wordkin.store.model import Model

Result = TypeVar("Result")


class Pool:
    def __init__(self, size: int, queue: int) -> None:
        self._places = size + queue
        self._executor = ProcessPoolExecutor(size, multiprocessing.get_context("spawn"))

    async def run(
        self,
        space: Space,
        function: Callable[..., Result],
        args: Sequence[Any],
        kwargs: Mapping[str, Any],
    ) -> Result:
        if not self._places:
            raise Overloaded("The server is busy with other heavy requests. Try again shortly.")
        self._places -= 1
        try:
            job = self._executor.submit(_work, space.model.folder, function, args, kwargs)
            return await asyncio.wrap_future(job)
        finally:
            self._places += 1

    def close(self) -> None:
        self._executor.shutdown(cancel_futures=True)


_spaces: dict[Path, Space] = {}


def _work(
    folder: Path, function: Callable[..., Result], args: Sequence[Any], kwargs: Mapping[str, Any]
) -> Result:
    if folder not in _spaces:
        _spaces[folder] = Space(Model(folder))
    return function(_spaces[folder], *args, **kwargs)
