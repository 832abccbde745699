"""Listing a zip or tar archive as a folder. No member is ever written under its own name."""

import io
import posixpath
import shutil
import stat
import tarfile
import tempfile
import weakref
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple, cast

from wordkin.errors import InputError
from wordkin.readers import remote
from wordkin.readers.sources import (
    Entry,
    Source,
    display,
    is_hidden_name,
    open_binary,
    open_raw,
    seekable,
)

MOST_MEMBERS = 200_000
# An archive may expand to the larger of these. Text shrinks about five times.
EXPANDED_BYTES, EXPANSION = 2**28, 100
_SUFFIXES = (".zip", ".tar", ".tgz", ".tbz2", ".txz")
_LONGEST_LINK = 4096


class _Member(NamedTuple):
    name: str
    size: int
    open: Callable[[], IO[bytes]] | None  # None for a link or a device
    target: str = ""  # of a link, from the archive's root


def is_archive(location: str) -> bool:
    return Source(location, "").suffix in _SUFFIXES


def list_archive(location: str, content: bytes | None = None) -> list[Entry]:
    """A single top folder is left out of the names, which then equal the packed folder's."""
    members = {member.name: member for member in _Archive(location, content).members()}
    visible = [name for name in members if not is_hidden_name(name)]
    top = posixpath.commonpath(visible or [""]).partition("/")[0]
    folders = {str(folder) for name in members for folder in Path(name).parents}
    base = posixpath.basename(remote.path_of(location)) if remote.is_url(location) else location
    entries = []
    for name, member in sorted(members.items(), key=lambda item: item[1].open is None):
        for _ in range(40):  # as many links in a row as Linux follows
            member = members.get(member.target, member) if member.target else member
        is_folder, fault = member.target in folders, None
        if not (member.open or is_folder):
            fault = "is a link to no file in the archive" if member.target else "is not a file"
        own, real = name.removeprefix(f"{top}/") + "/" * is_folder, f"{location}/{member.name}"
        entries.append(Entry(own, f"{base}/{own}", real, fault, is_folder, member.open))
    return entries


class _Archive:
    """Stays open for as long as something refers to one of its members."""

    def __init__(self, location: str, content: bytes | None) -> None:
        self._location, self._name, self._stack = location, display(location), ExitStack()
        weakref.finalize(self, self._stack.close)
        raw = self._stack.enter_context(open_raw(location, content))
        self._file = self._stack.enter_context(seekable(raw))
        self._size = self._file.seek(0, io.SEEK_END)
        self._file.seek(0)

    def members(self) -> Iterator[_Member]:
        limit, total = max(EXPANDED_BYTES, EXPANSION * self._size), 0
        is_zip = Source(self._location, "").suffix == ".zip"
        try:
            for count, member in enumerate(self._zipped() if is_zip else self._tarred(), 1):
                if (total := total + member.size) > limit or count > MOST_MEMBERS:
                    raise InputError(
                        f"{self._name} expands to over {limit // 2**20:,} MiB or {MOST_MEMBERS:,} "
                        "files, the most for an archive of its size. Unpack it yourself."
                    )
                if member.name:
                    yield member
        except (zipfile.BadZipFile, tarfile.TarError) as error:
            kind = "zip" if is_zip else "tar"
            raise InputError(
                f"{self._name} is damaged, or is not a {kind} archive ({error})."
            ) from error

    def _zipped(self) -> Iterator[_Member]:
        try:  # macOS writes names in UTF-8, without the flag that says so
            archive = zipfile.ZipFile(self._file, metadata_encoding="utf-8")
        except UnicodeDecodeError:
            archive = zipfile.ZipFile(self._file)
        for info in archive.infolist():
            path = info.filename.replace("\\", "/")
            name, opener = _inside(path), partial(self._unzip, archive, info)
            if stat.S_ISLNK(info.external_attr >> 16):
                with opener() as link:
                    target = link.read(_LONGEST_LINK).decode(errors="replace")
                yield _Member(name, _LONGEST_LINK, None, _resolved(name, target))
            else:
                yield _Member("" if path.endswith("/") else name, info.file_size, opener)

    def _unzip(self, archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> IO[bytes]:
        if info.flag_bits & 1:
            raise OSError("it is locked with a password. Unpack the archive first")
        try:
            return archive.open(info)
        except NotImplementedError as error:  # such as Windows' Deflate64
            raise OSError(f"{error}. Unpack the archive first") from error

    def _tarred(self) -> Iterator[_Member]:
        """A compressed tar can only be read from its start, so its files are copied to a zip."""
        scratch = self._stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        copies = self._stack.enter_context(zipfile.ZipFile(scratch, "w"))
        with (
            open_binary(self._location, lambda: self._file) as stream,
            tarfile.open(fileobj=stream, mode="r|") as archive,
        ):
            for number, info in enumerate(archive):
                name = "" if info.isdir() else _inside(info.name)
                if info.isfile():
                    copy = zipfile.ZipInfo(str(number))
                    yield _Member(name, info.size, partial(self._unzip, copies, copy))
                    with copies.open(copy, "w", force_zip64=True) as file:  # it passed the limits
                        shutil.copyfileobj(cast(IO[bytes], archive.extractfile(info)), file)
                elif info.issym():
                    yield _Member(name, 0, None, _resolved(name, info.linkname))
                else:
                    yield _Member(name, info.size, None, _inside(info.linkname))
            stream.read(2**20)  # the compression's checksum comes after the padding


def _inside(path: str) -> str:
    """Without a leading / or .., so that it is fit for an id."""
    return posixpath.normpath(f"/{path}").lstrip("/")


def _resolved(link: str, target: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(link), target))
