"""Finding input files, and turning their bytes into lines. Every reader goes through here."""

import codecs
import io
import lzma
import sys
import unicodedata
import zlib
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

import fsspec
from xopen import xopen

from wordkin.errors import InputError

STDIN = "-"
LONGEST_LINE = 2**28
_COMPRESSIONS = (".gz", ".bz2", ".xz", ".zst")
_NAME_THE_ENCODING = "Name its encoding with --encoding, such as --encoding cp1252 or utf-16."


class Source(NamedTuple):
    location: str  # a path, a URL, or "-"
    name: str  # short and free of absolute paths, as it may become a document's id
    named_outright: bool = True

    @property
    def suffix(self) -> str:
        """In lower case, and beneath any compression."""
        path = PurePosixPath(self.location.lower())
        return (path.with_suffix("") if path.suffix in _COMPRESSIONS else path).suffix


def display(location: str | Path) -> str:
    name = "standard input" if location == STDIN else str(location)
    return name.encode(errors="replace").decode()  # a file name may be any bytes


def find_sources(
    locations: Sequence[str | Path], suffixes: Collection[str]
) -> tuple[list[Source], int]:
    """The files named, those in the folders named, and how many of the latter were passed over."""
    sources, passed_over = [], 0
    for location in map(str, locations):
        inside = _folder_contents(location)
        if inside is None:
            sources.append(Source(location, PurePosixPath(location).name))
            continue
        known = [s for s in inside if s.suffix in suffixes and "/." not in f"/{s.name}"]
        if not known:
            raise InputError(
                f"{location} holds no file ending in {', '.join(sorted(suffixes))}. "
                "To read other files, name them outright."
            )
        sources += known
        passed_over += len(inside) - len(known)
    return _with_distinct_names(sources), passed_over


def _folder_contents(location: str) -> list[Source] | None:
    if location == STDIN:
        return None
    with _naming_failures(location):
        if "://" not in location:
            folder = Path(location)
            if not folder.is_dir():
                folder.stat()  # a missing file is reported before any work is done
                return None
            paths = sorted(path for path in folder.rglob("*") if path.is_file())
            return [Source(str(path), path.relative_to(folder).as_posix(), False) for path in paths]
        system, root = fsspec.url_to_fs(location)
        if not system.isdir(root):
            return None
        return [
            Source(system.unstrip_protocol(path), path.removeprefix(root).lstrip("/"), False)
            for path in sorted(system.find(root))
        ]


def _with_distinct_names(sources: list[Source]) -> list[Source]:
    seen = Counter[str]()
    distinct = []
    for source in sources:
        name = source.name.encode(errors="replace").decode()
        name = unicodedata.normalize("NFC", name)  # macOS stores accents apart
        seen[name] += 1
        distinct.append(source._replace(name=name if seen[name] == 1 else f"{name} ({seen[name]})"))
    return distinct


@contextmanager
def _naming_failures(location: str | Path) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError as error:
        raise InputError(f"{display(location)} does not exist. Check the path.") from error
    except _READ_FAILURES as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"{display(location)} cannot be read: {cause}.") from error


def _read_failures() -> tuple[type[Exception], ...]:
    """Each of xopen's back ends has an error of its own, and which are installed varies.

    fsspec raises ValueError for an unknown protocol, and ImportError for one not installed.
    """
    back_ends = {
        "isal.isal_zlib": "error",
        "zlib_ng.zlib_ng": "error",
        "backports.zstd": "ZstdError",
        "compression.zstd": "ZstdError",
    }
    loaded = [getattr(sys.modules[m], name) for m, name in back_ends.items() if m in sys.modules]
    return (OSError, ValueError, ImportError, EOFError, lzma.LZMAError, zlib.error, *loaded)


_READ_FAILURES = _read_failures()


@contextmanager
def open_binary(location: str | Path) -> Iterator[IO[bytes]]:
    """A file's bytes, decompressed if need be. A failure to read them names the file."""
    with _naming_failures(location), ExitStack() as stack:
        if location == STDIN:
            raw = sys.stdin.buffer
        elif "://" in str(location):
            raw = stack.enter_context(fsspec.open(str(location), "rb", expand=False))
        else:
            raw = stack.enter_context(Path(location).open("rb"))
        yield stack.enter_context(xopen(raw, "rb", threads=0))


def read_lines(
    location: str | Path, encoding: str = "utf-8", remedy: str = _NAME_THE_ENCODING
) -> Iterator[str]:
    """Lines, each ending in "\\n" whatever the file used, but perhaps for the last."""
    with open_binary(location) as binary:
        yield from decode_lines(binary, display(location), encoding, remedy)


def decode_lines(
    binary: IO[bytes], name: str, encoding: str, remedy: str = _NAME_THE_ENCODING
) -> Iterator[str]:
    """`read_lines`, for a caller that has opened the file to look at its first bytes."""
    with io.TextIOWrapper(binary, check_encoding(encoding)) as text:
        try:
            while line := text.readline(LONGEST_LINE):
                if "\0" in line:
                    raise InputError(
                        f"{name} holds a NUL, so it is binary, or not {encoding} text. {remedy}"
                    )
                if len(line) == LONGEST_LINE:
                    raise InputError(f"{name} has a line of over {LONGEST_LINE:,} characters.")
                # On every line, as files joined end to end keep their byte-order marks.
                yield line.removeprefix("\ufeff")
        except UnicodeError as error:
            raise InputError(f"{name} is binary, or not {encoding} text. {remedy}") from error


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
