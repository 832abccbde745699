"""Files behind fsspec's URLs: on the web, in object stores, and in archives (`zip://a::b.zip`)."""

import io
import re
import string
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath
from typing import IO, Any
from urllib.parse import quote, unquote

import fsspec

_WEB = re.compile(r"(?:\w+::)*https?://", re.I)  # perhaps behind a cache, as in simplecache::
_SECRETS = re.compile(r"(?<=://)[^/@:]*:[^/@]*@|\?\S*=\S*")


def is_url(location: str) -> bool:
    return "://" in location


def is_pattern(location: str) -> bool:
    return bool(re.search(r"[*?\[]", path_of(location)))


def path_of(location: str) -> str:
    """The part that names the file: without a web address's query, or the archive around it."""
    if not is_url(location):
        return location
    path = next(link for link in location.split("::") if is_url(link)).partition("://")[2]
    if _WEB.match(location):
        return unquote(re.split("[?#]", path)[0].partition("/")[2])
    return re.sub(r"\?\w+=.*", "", path)  # elsewhere, a bare ? is a pattern's


def without_secrets(location: str) -> str:
    """A URL's password or signature must not reach a log or a manifest."""
    return _SECRETS.sub("", location) if is_url(location) else location


def list_url(url: str) -> dict[str, str] | None:
    """The files in a folder or matching a pattern, as URLs by path. None for a single file."""
    # To fsspec, any web page with links is a folder, and it fetches a whole file to see.
    is_file = "?" in url or (PurePosixPath(path_of(url)).suffix and not is_pattern(url))
    if _WEB.match(url) and is_file:
        return None
    with _as_os_errors():
        system, root = _file_system(url)
        if is_pattern(url) and not system.exists(root):
            paths = [path for path in system.glob(root) if system.isfile(path)]
            root = re.split(r"[*?\[]", root)[0].rpartition("/")[0]
        elif system.isdir(root):
            paths = system.find(root)
        else:
            return None
    before, own, after = re.split(r"(\w+://.*?)(?=::\w|::[/.~]|$)", url, maxsplit=1)
    protocol = own.partition("://")[0]
    return {
        path.removeprefix(root).lstrip("/"): (
            f"{before}{path if is_url(path) else f'{protocol}://{path}'}{after}"
        )
        for path in sorted(paths)
    }


@contextmanager
def open_url(url: str) -> Iterator[IO[bytes]]:
    with _as_os_errors():
        system, path = _file_system(url)
        # In one request, since not every web server answers requests for ranges.
        options = {"block_size": 0} if url.lower().startswith(("http:", "https:")) else {}
        file = system.open(path, "rb", **options)
    with file:
        yield io.BufferedReader(_Stream(file), 2**20)


def _file_system(url: str) -> tuple[Any, str]:
    """A signature covers an address's exact spelling, so that is kept, in redirects too."""
    web = {"encoded": True, "get_client": _web_client}
    links = [_escaped(link) if _WEB.match(link) else link for link in url.split("::")]
    options = {scheme: web for scheme in ("http", "https") if f"{scheme}://" in url}
    system, path = fsspec.url_to_fs("::".join(links), **options)
    return system, path


def _escaped(address: str) -> str:
    """Only what cannot be sent as it is: spaces, and letters outside ASCII after the host."""
    return re.sub(r"(?<=[^/:])/.*", lambda rest: quote(rest[0], string.punctuation), address)


async def _web_client(**options: Any) -> Any:
    import aiohttp

    # trust_env honours HTTP_PROXY, HTTPS_PROXY and NO_PROXY.
    return aiohttp.ClientSession(trust_env=True, requote_redirect_url=False, **options)


class _Stream(io.RawIOBase):
    """A remote file, read from start to end."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        with _as_os_errors():
            piece = self._file.read(len(buffer))
        buffer[: len(piece)] = piece
        return len(piece)


@contextmanager
def _as_os_errors() -> Iterator[None]:
    """Each protocol's package has errors of its own."""
    try:
        yield
    except Exception as error:
        # For a web server, fsspec reports any failure as a missing file.
        cause = error.__cause__ if isinstance(error, FileNotFoundError) else error
        if cause is None or isinstance(cause, FileNotFoundError):
            raise
        status = getattr(cause, "status", None)
        reason = f"the server answered {status}" if status else str(cause) or type(cause).__name__
        raise OSError(_SECRETS.sub("", reason)) from error
