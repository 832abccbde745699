"""Writing the documents of files to a collection, in batches, for `sync` and for builds."""

import hashlib
import os
import time
from collections import Counter
from collections.abc import Collection as Among
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from wordkin.collection.entries import CALLER, EARLIER_RELEASE, Entry, Owner, check_id
from wordkin.collection.store import Change, Collection
from wordkin.readers import remote
from wordkin.readers.document import Document
from wordkin.readers.finding import Found
from wordkin.readers.sources import STDIN, Source
from wordkin.recipe import Reading

# A batch holds the lock for about a second, and other writers take their turns in between.
# The first ones are smaller, so that there is soon something to search.
_BATCH_CHARACTERS, _FIRST_BATCH, _DOCUMENT_OVERHEAD = 3_000_000, 300_000, 200
_MOUNTED = "mounted "  # begins the stamp of a file on another device than its folder


class File(NamedTuple):
    path: str  # as `owner_of` gives it
    name: str
    stamp: str | None  # taken before it is read


class Follower:
    """A file's stamp is saved with its last document, so an interrupted run reads it again."""

    def __init__(self, collection: Collection, files: Iterable[File]) -> None:
        self.counts = Counter[str]()  # by outcome
        self.refused: list[tuple[str, str]] = []  # a file's name, and an id that another has
        self._collection, self._unfinished = collection, {file.path: file for file in files}
        self._seen: dict[str, set[str]] = {}  # the ids of the files that are unfinished
        self._contested: set[str] = set()
        self._waiting: list[Entry | File] = []
        self._leftovers: list[tuple[File, list[str]]] = []
        self._released: set[str] = set()  # the ids among the leftovers
        self._size, self._batch = 0, _FIRST_BATCH

    def add(self, file: File, id: str, document: Document) -> None:
        self._waiting.append(Entry(check_id(id), document, file.path))
        self._size += len(document.text) + _DOCUMENT_OVERHEAD
        if self._size >= min(self._batch, _BATCH_CHARACTERS):
            self._batch += self._size
            self._flush()

    def finish(self, file: File) -> None:
        """It was read to its end, so documents that it held before and did not give are gone."""
        self._waiting.append(file)

    def abandon(self, file: File) -> None:
        """It could not be read to its end. What it gave and is not yet written is dropped."""
        while self._waiting and getattr(self._waiting[-1], "owner", None) == file.path:
            self._waiting.pop()
        self._flush()
        self._seen.pop(file.path, None)
        del self._unfinished[file.path]

    def close(self, vanished: Iterable[str] = ()) -> None:
        """Removals come last, so a document that moved to another file is never missing."""
        self._leftovers += [(File(path, "", None), []) for path in vanished]
        self._flush(is_last=True)

    def may_replace(self, id: str, owner: Owner, path: str) -> bool:
        """Whether the file at `path` gets an id that is `owner`'s."""
        if owner is CALLER:
            return False
        if owner in self._unfinished:
            return id not in self._seen.get(owner, ())
        return (
            id in self._released or owner in (path, EARLIER_RELEASE) or not os.path.lexists(owner)
        )

    def is_stale(self, id: str, file: File) -> bool:
        """Whether to remove a document that a file had, and no longer has."""
        return True

    def note_written(self, change: Change, id: str) -> None:
        pass

    def _flush(self, *, is_last: bool = False) -> None:
        waiting, self._waiting, self._size = self._waiting, [], 0
        if not (waiting or (is_last and self._leftovers)):
            return
        self._collection.prepare([one for one in waiting if isinstance(one, Entry)])
        with self._collection.changing() as change:
            for one in waiting:
                if isinstance(one, Entry):
                    self._put(change, one)
                else:
                    self._finish(change, one)
            for file, ids in self._leftovers if is_last else ():
                self._remove(change, file, ids)

    def _put(self, change: Change, entry: Entry) -> None:
        stored, path = change.stored, str(entry.owner)
        held = stored.held([entry.id]).get(entry.id)
        if path not in self._seen:
            stored.set_stamp(path, None)
        seen = self._seen.setdefault(path, set())
        if held and not self.may_replace(entry.id, held.owner, path):
            self._contested.add(path)
            if held.digest != entry.digest:
                self.refused.append((self._unfinished[path].name, entry.id))
            return
        if held and held.owner and held.owner != path:
            stored.set_stamp(held.owner, None)  # should it come back, it is read again
        seen.add(entry.id)
        self._released.discard(entry.id)
        self.counts[change.put(entry)] += 1
        self.note_written(change, entry.id)

    def _finish(self, change: Change, file: File) -> None:
        seen, had = self._seen.pop(file.path, set()), change.stored.ids_of(file.path)
        del self._unfinished[file.path]
        if file.path in self._contested:
            file = file._replace(stamp=None)  # the id may be free by the next run
        if stale := [id for id in had if id not in seen and self.is_stale(id, file)]:
            self._leftovers.append((file, stale))
            self._released.update(stale)
        else:
            change.stored.set_stamp(file.path, file.stamp)

    def _remove(self, change: Change, file: File, ids: Sequence[str]) -> None:
        """With no ids, the file itself is gone."""
        owned = change.stored.ids_of(file.path)
        for id in set(owned).intersection(ids) if ids else owned:
            self.counts["removed"] += change.delete(id)
        if ids:
            change.stored.set_stamp(file.path, file.stamp)
        else:
            change.stored.forget_file(file.path)


def owner_of(location: str | Path) -> str:
    """Links are not resolved, so `current -> release-2` stays one folder."""
    location = str(location).removeprefix("file://")
    if remote.is_url(location):
        return remote.without_secrets(location).rstrip("/")
    path = location if location == STDIN else os.path.abspath(location)  # noqa: PTH100
    return path.encode(errors="backslashreplace").decode()


def stamped(sources: Iterable[Source], reading: Reading, folder: str | None = None) -> list[File]:
    """A stamp changes with the file's content, its name and the options that it is read by."""
    options = hashlib.sha256(reading.model_dump_json().encode()).hexdigest()[:12]
    device, files = lru_cache(None)(_device), []
    for source in sources:
        path, stamp = owner_of(source.location), _times(source)
        is_mounted = folder and device(path.rpartition("/")[0]) != device(folder)
        if stamp or is_mounted:
            stamp = (
                f"{_MOUNTED if is_mounted else ''}{stamp or time.time()} {options} {source.name}"
            )
        files.append(File(path, source.name, stamp))
    return files


def vanished(
    folder: str, before: dict[str, str | None], present: Among[str], found: Found
) -> tuple[list[str], list[str]]:
    """Of the files that were read before: those that are gone, and those that are out of reach."""
    unread = tuple(f"{owner_of(one.source.location)}/" for one in found.unread)
    gone, away = list[str](), list[str]()
    for path in sorted(before.keys() - present):
        if f"{path}/".startswith(unread) or os.path.isfile(path):  # noqa: PTH113
            continue
        is_unmounted = (before[path] or "").startswith(_MOUNTED) and (
            _device(path) == _device(folder)
        )
        (away if is_unmounted else gone).append(path)
    return gone, away


def _times(source: Source) -> str | None:
    try:
        status = os.stat(source.location)  # noqa: PTH116
    except (OSError, ValueError):  # a URL, or a member of an archive
        return None
    # A second write within one tick of the file system's clock would not show.
    tick = 0.02 if status.st_ctime_ns % 10**7 else 2
    if source.location == STDIN or abs(time.time() - status.st_ctime) < tick:
        return None
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def _device(path: str) -> int | None:
    """Of the nearest folder that exists."""
    folders = (one for one in (Path(path), *Path(path).parents) if os.path.isdir(one))  # noqa: PTH112
    return next((folder.stat().st_dev for folder in folders), None)
