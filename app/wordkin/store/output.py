"""Writing a file for the user, whole or not at all."""

import sys
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from xopen import xopen

from wordkin.errors import InputError
from wordkin.store.catalog import sync

STDOUT = Path("-")


@contextmanager
def whole_file(path: Path) -> Iterator[IO[bytes]]:
    """Takes the place of `path` only once complete. A suffix such as .gz compresses it."""
    try:
        if path == STDOUT:
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
        elif path.exists() and not path.is_file():  # a pipe or a device must not be replaced
            with path.open("wb") as file:
                yield file
        else:
            with (
                _draft(path.resolve(), path.suffix) as draft,
                xopen(draft, "wb", threads=0) as file,
            ):
                yield file
    except BrokenPipeError:
        raise  # the reader, such as `head`, has all that it wants
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror or error}.") from error


@contextmanager
def _draft(target: Path, suffix: str) -> Iterator[Path]:
    draft = target.with_name(f".draft-{uuid.uuid4().hex[:12]}{suffix.lower()}")
    try:
        draft.touch()
        if target.exists():
            draft.chmod(target.stat().st_mode)
        yield draft
        sync(draft)
        draft.replace(target)
    finally:
        with suppress(OSError):
            draft.unlink()
