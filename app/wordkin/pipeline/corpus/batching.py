"""Writing units to the files that tasks tokenise."""

from pathlib import Path

import numpy as np

from wordkin.pipeline.corpus.tokenizing import Batch
from wordkin.pipeline.runtime.runner import fresh_path


class BatchWriter:
    """A batch ends with the line that reaches `limit` bytes."""

    def __init__(self, folder: Path, limit: int, parsed: bool) -> None:
        self._folder, self._limit, self._parsed = folder, limit, parsed
        self._start()

    def add(self, lines: bytes, kinds: bytes, document: int) -> tuple[bytes, bytes] | None:
        """Returns the lines that did not fit, and their kinds."""
        room, rest = self._limit - self.size, None
        if room <= 0:
            return lines, kinds
        if len(lines) > room and (end := lines.index(b"\n", room - 1) + 1) < len(lines):
            count = lines.count(b"\n", 0, end)
            lines, kinds, rest = lines[:end], kinds[:count], (lines[end:], kinds[count:])
        self.size += self._file.write(lines)
        self._kinds += kinds
        self._documents += [document] * len(kinds)
        return rest

    def finish(self) -> Batch:
        self._file.close()
        documents, kinds = np.array(self._documents, np.int64), np.array(self._kinds, np.uint8)
        batch = Batch(self._path, documents, self._parsed, kinds)
        self._start()
        return batch

    def close(self) -> None:
        self._file.close()
        self._path.unlink()

    def _start(self) -> None:
        self._path, self.size = fresh_path(self._folder), 0
        self._file = self._path.open("wb", buffering=2**20)
        self._documents, self._kinds = list[int](), bytearray()
