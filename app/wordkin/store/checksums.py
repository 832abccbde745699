"""Checking a version's files against their checksums, and noticing when one changes afterwards."""

import hashlib
import os
import time
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from wordkin.errors import DamagedModel
from wordkin.store.manifest import StoredFile
from wordkin.system import cache_folder

_REMEMBERED_BYTES = 8_000_000  # a smaller file is hashed in a few milliseconds
_REMEMBERED_SECONDS = 30 * 86_400  # a failing disk changes no time, so a check expires
_CLOCK_TICK_SECONDS = 2  # the coarsest file times: a second write within one tick would not show
# Looking at every file costs about as much as /similar, so looks are rationed by a token bucket.
_LOOK_SECONDS, _BURST_SECONDS = 0.005, 5


class Stamp(NamedTuple):
    """What any write to a file changes. No program can set `ctime` back."""

    inode: int
    size: int
    mtime: int
    ctime: int


Stamps = Mapping[str, Stamp]  # by file name


def stamp_of(path: Path) -> Stamp | None:
    fields = _stat(bytes(path))
    return Stamp(*fields) if fields else None


def _stat(path: bytes) -> tuple[int, int, int, int] | None:
    try:
        status = os.stat(path)  # noqa: PTH116 - this runs for each file before a question
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def checksum(path: Path) -> str:
    """In large pieces, since after each a busy server's thread waits for the interpreter's lock."""
    digest = hashlib.sha256()
    with path.open("rb", buffering=0) as file:
        while piece := file.read(2**24):
            digest.update(piece)
    return digest.hexdigest()


def label(folder: Path) -> str:
    return f"{folder.parent.name}@{folder.name}"


def damaged(folder: Path, fault: str) -> DamagedModel:
    return DamagedModel(f"{label(folder)} is damaged: {fault}. Copy or build it again.")


def check_size(path: Path, expected: StoredFile) -> Stamp:
    stamp = stamp_of(path)
    if stamp is None:
        raise damaged(path.parent, f"{path.name} cannot be read, or is missing")
    if stamp.size != expected.size:
        raise damaged(path.parent, f"{path.name} has {stamp.size} bytes of {expected.size}")
    return stamp


class CheckedFiles:
    """Files that have passed their checksums, each with its stamp at that moment.

    A file is not read if it still has the stamp with which it passed: in `passed`, which comes
    from another process, or in the cache folder. `reread` disregards the cache.
    """

    def __init__(
        self,
        folder: Path,
        expected: Mapping[str, StoredFile],
        *,
        reread: bool = False,
        passed: Stamps | None = None,
    ) -> None:
        self._folder, self._expected = folder.absolute(), expected
        self._paths = {name: bytes(self._folder / name) for name in expected}
        self._next_look, self._fault = 0.0, ""
        self.stamps = {name: check_size(folder / name, file) for name, file in expected.items()}
        unread = [name for name in expected if self.stamps[name] != (passed or {}).get(name)]
        with ThreadPoolExecutor(4) as threads:
            list(threads.map(lambda name: self._verify(name, self.stamps[name], reread), unread))

    def look_unchanged(self) -> bool:
        """Cheap enough for every question: past 200 calls a second, it looks every 5 ms."""
        now = time.monotonic()
        if now < self._next_look:
            return True
        if self._fault or self._changed():
            return False
        self._next_look = max(self._next_look, now - _BURST_SECONDS) + _LOOK_SECONDS
        return True

    def recheck(self) -> bool:
        """Whether every file is still in its place, and sound. Only changed ones are read."""
        for name, then in self.stamps.items():
            if not (now := stamp_of(self._folder / name)) or now.inode != then.inode:
                return False
        with suppress(DamagedModel):
            self.confirm()
        return not self._fault

    def confirm(self) -> None:
        """Raise DamagedModel if the mapped bytes are, or ever were, found wrong."""
        for name in self._changed():
            stamp = stamp_of(self._folder / name)
            if stamp is None or stamp.inode != self.stamps[name].inode:
                # Deleted or replaced, so the mapping keeps the bytes that passed.
                self._paths = {other: path for other, path in self._paths.items() if other != name}
            elif not self._fault:
                try:
                    self._verify(name, stamp, reread=True)
                    self.stamps[name] = stamp  # only its times, links or permissions changed
                except DamagedModel as error:
                    self._fault, self._next_look = f"{error} Then load it again.", 0
        if self._fault:
            raise DamagedModel(self._fault)

    def _changed(self) -> list[str]:
        return [name for name, path in self._paths.items() if _stat(path) != self.stamps[name]]

    def _verify(self, name: str, stamp: Stamp, reread: bool) -> None:
        expected = self._expected[name].sha256
        note = _note_of(stamp, expected)
        if note and not reread and _is_recent(note):
            return
        is_settled = time.time() - stamp.ctime / 1e9 > _CLOCK_TICK_SECONDS
        try:
            is_sound = checksum(self._folder / name) == expected
        except OSError as error:
            raise damaged(self._folder, f"{name} cannot be read ({error.strerror})") from error
        if note:
            _record(note, is_sound and is_settled)
        if not is_sound:
            raise damaged(self._folder, f"{name} fails its checksum")


def _note_of(stamp: Stamp, sha256: str) -> Path | None:
    """An empty file whose presence says that a file with this stamp had this checksum."""
    if stamp.size >= _REMEMBERED_BYTES:
        with suppress(RuntimeError):  # a container's user may have no home folder
            name = hashlib.sha256(f"{stamp} {sha256}".encode()).hexdigest()
            return cache_folder() / "checked" / name
    return None


def _is_recent(note: Path) -> bool:
    stamp = stamp_of(note)
    return stamp is not None and time.time() - stamp.mtime / 1e9 < _REMEMBERED_SECONDS


def _record(note: Path, passed: bool) -> None:
    with suppress(OSError):  # with no cache to write in, every load reads every byte
        if not passed:
            return note.unlink()
        note.parent.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        note.parent.mkdir(exist_ok=True)
        note.touch()
        for other in note.parent.iterdir():
            if not _is_recent(other):
                other.unlink()
