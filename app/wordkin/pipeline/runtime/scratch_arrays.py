"""Flat arrays that many tasks read at once, in the scratch folder or in memory."""

import mmap
import threading
from dataclasses import dataclass
from pathlib import Path
from weakref import WeakValueDictionary

import numpy as np

from wordkin.arrays import Array
from wordkin.pipeline.runtime.runner import fresh_path

_in_use: WeakValueDictionary[Path, Array] = WeakValueDictionary()
_lock = threading.Lock()


@dataclass(frozen=True)
class _OnDisk:
    path: Path
    dtype: str

    def load(self) -> Array:
        """Threads share one mapping, since each would count again as resident memory."""
        with _lock:
            if (mapped := _in_use.get(self.path)) is None:
                # The SVD maps its tiles thousands of times, and np.memmap takes thrice as long.
                with self.path.open("rb", buffering=0) as file:
                    pages = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
                mapped = _in_use[self.path] = np.frombuffer(pages, self.dtype)
        return mapped

    def part(self, start: int, stop: int) -> Array:
        """A copy, whose pages leave memory with it."""
        offset = int(start) * np.dtype(self.dtype).itemsize
        return read_only(np.fromfile(self.path, self.dtype, stop - start, offset=offset))

    def delete(self) -> None:
        self.path.unlink(missing_ok=True)


@dataclass
class _InMemory:
    array: Array

    def load(self) -> Array:
        return self.array

    def part(self, start: int, stop: int) -> Array:
        return self.array[start:stop]

    def delete(self) -> None:
        self.array = np.empty(0)


ScratchArray = _OnDisk | _InMemory


def keep_array(folder: Path | None, array: Array) -> ScratchArray:
    """Without a folder it stays in memory, as does an empty one, which could not be mapped."""
    if folder is None or not len(array):
        return _InMemory(read_only(array))
    path = fresh_path(folder)
    path.write_bytes(array.data)
    return _OnDisk(path, array.dtype.str)


def read_only(array: Array) -> Array:
    """As a mapped one is. numba would compile a kernel once for each kind."""
    view = array.view()
    view.flags.writeable = False
    return view
