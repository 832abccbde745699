"""Opening input files, and turning their bytes into lines. Every reader goes through here."""

import codecs
import io
import lzma
import sys
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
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

EncodingErrors = Literal["strict", "replace"]

# The decoder puts this lone surrogate, which is in no valid text, for what it cannot decode.
# Python's own handlers tell neither the line nor which U+FFFD were in the file already.
_UNDECODED = "\udfff"
codecs.register_error("wordkin.mark", lambda e: (_UNDECODED, cast(UnicodeDecodeError, e).end))


class Source(NamedTuple):
    location: str  # a path, a URL, or "-"
    name: str  # short and free of absolute paths, as it may become a document's id
    named_outright: bool = True
    content: bytes | None = None  # of a file that was sent; then `location` is only its name

    @property
    def suffix(self) -> str:
        """In lower case, and beneath any compression."""
        path = PurePosixPath(remote.path_of(self.location).lower())
        return (path.with_suffix("") if path.suffix in _COMPRESSIONS else path).suffix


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
    return (OSError, ValueError, EOFError, lzma.LZMAError, zlib.error, *loaded)


_READ_FAILURES = _read_failures()


@contextmanager
def open_binary(location: str | Path, content: bytes | None = None) -> Iterator[IO[bytes]]:
    """A file's bytes, decompressed if need be. A failure to read them names the file."""
    with naming_failures(location), ExitStack() as stack:
        raw: IO[bytes]
        if content is not None:
            raw = io.BytesIO(content)
        elif location == STDIN:
            raw = sys.stdin.buffer
        elif remote.is_url(str(location)):
            raw = stack.enter_context(remote.open_url(str(location)))
        else:
            raw = stack.enter_context(Path(location).open("rb"))
        yield stack.enter_context(xopen(raw, "rb", threads=0))


def read_lines(
    location: str | Path,
    encoding: str = "utf-8",
    remedy: str = _NAME_THE_ENCODING,
    *,
    errors: EncodingErrors = "strict",
    replaced: Counter[str] | None = None,
) -> Iterator[str]:
    """Lines, each ending in "\\n" whatever the file used, but perhaps for the last.

    `replaced` counts, by file, the characters that `errors="replace"` has put in.
    """
    with open_binary(location) as binary:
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
