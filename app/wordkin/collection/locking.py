"""Folders that processes share. The kernel drops each lock with a process that dies."""

import fcntl
import hashlib
import os
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from wordkin.errors import StorageFailed
from wordkin.store.publishing import clear_leftovers, model_lock, scratch_named


class PathLock(threading.local):
    """On a folder or a file. A thread that holds it may take it again."""

    def __init__(self, path: Path) -> None:
        self._path, self._is_held = path, False

    @contextmanager
    def held(self) -> Iterator[None]:
        if self._is_held:
            yield
            return
        descriptor = os.open(self._path, os.O_RDONLY)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX)
            self._is_held = True
            yield
        finally:
            self._is_held = False
            os.close(descriptor)


class TemporaryFolder:
    """The same for this user's processes that give the same `identity`, and gone with the last."""

    def __init__(self, identity: str) -> None:
        self._home = Path(tempfile.gettempdir(), f"wordkin-documents-{os.getuid()}")
        self._home.mkdir(0o700, exist_ok=True)
        status = self._home.lstat()
        if status.st_uid != os.getuid() or status.st_mode & 0o077:
            raise StorageFailed(f"{self._home} is open to other users. Remove it, or set TMPDIR.")
        holder = scratch_named(self._home, hashlib.sha256(os.fsencode(identity)).hexdigest()[:16])
        self.path = holder / "collection"
        with model_lock(self._home):
            clear_leftovers(self._home)
            self.path.mkdir(parents=True, exist_ok=True)
            self._descriptor = os.open(holder, os.O_RDONLY)
            fcntl.flock(self._descriptor, fcntl.LOCK_SH)

    def release(self) -> None:
        os.close(self._descriptor)
        with suppress(OSError), model_lock(self._home):
            clear_leftovers(self._home)
