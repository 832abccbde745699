"""Opening input files, and turning their bytes into lines. Every reader goes through here."""

import codecs
import io
import lzma
import re
import shutil
import sys
import tempfile
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path, PurePosixPath
from typing import IO, Literal, NamedTuple, cast

from xopen import xopen

from wordkin.errors import InputError
from wordkin.readers import remote

STDIN = "-"
LONGEST_LINE = 2**28
_COMPRESSIONS = (".gz", ".bz2", ".xz", ".zst")
_NAME_THE_ENCODING = (
    "If the whole file is in another encoding, name that with --encoding, such as cp1252 or "
    "utf-16. If only a few bytes are damaged, add --encoding-errors replace."
)
_IF_UTF16 = "If it is UTF-16, add --encoding utf-16."

_HIDDEN = re.compile(r"(?:^|/)(?:\.|~\$)")  # Word keeps ~$essay.docx beside an open file

EncodingErrors = Literal["strict", "replace"]
# An upload's bytes, or a function that opens an archive's member.
Content = bytes | Callable[[], IO[bytes]] | None

# The decoder puts this lone surrogate, which is in no valid text, for what it cannot decode.
# Python's own handlers tell neither the line nor which U+FFFD were in the file already.
_UNDECODED = "\udfff"
codecs.register_error("wordkin.mark", lambda e: (_UNDECODED, cast(UnicodeDecodeError, e).end))


class Source(NamedTuple):
    location: str  # a path, a URL, or "-"
    name: str  # short and free of absolute paths, as it may become a document's id
    named_outright: bool = True
    content: Content = None  # if given, `location` only names the file

    @property
    def suffix(self) -> str:
        """In lower case, and beneath any compression."""
        path = PurePosixPath(remote.path_of(self.location).lower())
        return (path.with_suffix("") if path.suffix in _COMPRESSIONS else path).suffix


class Entry(NamedTuple):
    """What a folder or an archive holds under one name."""

    name: str  # its path from there; a folder's ends in /
    location: str
    identity: str  # the same for two names of one file
    fault: str | None = None  # why it cannot be read, to follow its name
    is_folder: bool = False  # one that cannot be listed, or is listed under another name
    content: Content = None


def is_hidden_name(path: str) -> bool:
    return bool(_HIDDEN.search(path))


def display(location: str | Path) -> str:
    name = "standard input" if location == STDIN else remote.without_secrets(str(location))
    return name.encode(errors="replace").decode()  # a file name may be any bytes


@contextmanager
def naming_failures(location: str | Path) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError as error:
        raise InputError(f"{display(location)} does not exist. Check the path.") from error
    except _READ_FAILURES as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(
            f"{display(location)} cannot be read: {str(cause).rstrip('.')}."
        ) from error


def _read_failures() -> tuple[type[Exception], ...]:
    """Each of xopen's back ends has an error of its own, and which are installed varies."""
    back_ends = {
        "isal.isal_zlib": "error",
        "zlib_ng.zlib_ng": "error",
        "backports.zstd": "ZstdError",
        "compression.zstd": "ZstdError",
    }
    loaded = [getattr(sys.modules[m], name) for m, name in back_ends.items() if m in sys.modules]
    return (OSError, ValueError, EOFError, lzma.LZMAError, zlib.error, zipfile.BadZipFile, *loaded)


_READ_FAILURES = _read_failures()


@contextmanager
def open_binary(location: str | Path, content: Content = None) -> Iterator[IO[bytes]]:
    """A file's bytes, decompressed if need be. A failure to read them names the file."""
    with (
        naming_failures(location),
        open_raw(location, content) as raw,
        xopen(raw, "rb", threads=0) as file,
    ):
        yield file


def open_raw(location: str | Path, content: Content = None) -> AbstractContextManager[IO[bytes]]:
    if content is not None:
        return io.BytesIO(content) if isinstance(content, bytes) else content()
    if location == STDIN:
        return nullcontext(sys.stdin.buffer)
    if remote.is_url(str(location)):
        return remote.open_url(str(location))
    return Path(location).open("rb")


@contextmanager
def seekable(file: IO[bytes]) -> Iterator[IO[bytes]]:
    """The file if it is on disk, or else a temporary copy: for formats whose index comes last."""
    if isinstance(file, io.BufferedReader) and file.seekable():
        yield file
        return
    with tempfile.TemporaryFile() as copy:
        shutil.copyfileobj(file, copy)
        yield copy


def read_lines(
    location: str | Path,
    encoding: str = "utf-8",
    remedy: str = _NAME_THE_ENCODING,
    *,
    errors: EncodingErrors = "strict",
    replaced: Counter[str] | None = None,
    content: Content = None,
) -> Iterator[str]:
    """Lines, each ending in "\\n" whatever the file used, but perhaps for the last.

    `replaced` counts, by file, the characters that `errors="replace"` has put in.
    """
    with open_binary(location, content) as binary:
        name = display(location)
        yield from decode_lines(binary, name, encoding, remedy, errors=errors, replaced=replaced)


def decode_lines(
    binary: IO[bytes],
    name: str,
    encoding: str,
    remedy: str = _NAME_THE_ENCODING,
    *,
    errors: EncodingErrors = "strict",
    replaced: Counter[str] | None = None,
) -> Iterator[str]:
    """`read_lines`, for a caller that has opened the file."""
    if not check_encoding(encoding).startswith("utf-8"):
        binary = _without_utf8_mark(binary, name, encoding)
    with io.TextIOWrapper(binary, encoding, "wordkin.mark") as text:
        number = 0
        try:
            while line := text.readline(LONGEST_LINE):
                number += 1
                if "\0" in line:
                    raise InputError(
                        f"{name}, line {number} holds a NUL, so the file is binary, or not "
                        f"{encoding} text. {_IF_UTF16 if remedy == _NAME_THE_ENCODING else remedy}"
                    )
                if _UNDECODED in line:
                    if errors == "strict":
                        raise InputError(f"{name}, line {number} is not {encoding} text. {remedy}")
                    if replaced is not None:
                        replaced[name] += line.count(_UNDECODED)
                    line = line.replace(_UNDECODED, "\ufffd")
                if len(line) == LONGEST_LINE:
                    raise InputError(f"{name} has a line of over {LONGEST_LINE:,} characters.")
                # On every line, as files joined end to end keep their byte-order marks.
                yield line.removeprefix("\ufeff")
        except UnicodeError as error:  # such as UTF-16 without its mark
            raise InputError(f"{name} is not {encoding} text ({error}). {remedy}") from error


def _without_utf8_mark(binary: IO[bytes], name: str, encoding: str) -> IO[bytes]:
    buffered = io.BufferedReader(cast(io.RawIOBase, binary))
    if buffered.peek().startswith(codecs.BOM_UTF8):
        raise InputError(
            f"{name} begins with a UTF-8 byte-order mark, which contradicts --encoding {encoding}. "
            "Leave the option out, or save all files in one encoding."
        )
    return buffered


def describe_replaced(replaced: Counter[str]) -> str:
    total = replaced.total()
    files = [f"{name} ({count:,})" for name, count in replaced.most_common(10)]
    more = f" and {len(replaced) - len(files):,} more" if len(replaced) > len(files) else ""
    characters = "character" if total == 1 else "characters"
    return f"Replaced {total:,} undecodable {characters}, in {', '.join(files)}{more}."


def check_encoding(encoding: str) -> str:
    """The encoding's standard name."""
    try:
        "a".encode(encoding)  # codecs.lookup alone would admit hex and zip
    except (LookupError, ValueError):
        raise InputError(f"--encoding {encoding} is unknown; try cp1252 or utf-16.") from None
    return codecs.lookup(encoding).name


def read_text(
    location: str | Path, encoding: str = "utf-8", remedy: str = _NAME_THE_ENCODING
) -> str:
    return "".join(read_lines(location, encoding, remedy))
