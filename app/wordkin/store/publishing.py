"""Publishing a version, so that a build that dies at any point leaves the others whole."""

import fcntl
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from wordkin.errors import InputError
from wordkin.store import catalog

_SCRATCH_PREFIX = ".build-"


@contextmanager
def _locked(folder: Path, mode: int = fcntl.LOCK_EX) -> Iterator[None]:
    """The kernel drops this lock with its process, which is how a dead build is recognised."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, mode)
        yield
    finally:
        os.close(descriptor)


def model_lock(model: Path) -> AbstractContextManager[None]:
    """Held briefly by whoever adds, removes or switches a version of this model."""
    return _locked(model)


def clear_leftovers(parent: Path) -> None:
    """Remove the scratch folders of dead builds. The caller holds the lock on `parent`."""
    for folder in parent.glob(f"{_SCRATCH_PREFIX}*"):
        if not is_in_use(folder):
            shutil.rmtree(folder, ignore_errors=True)


def is_in_use(folder: Path) -> bool:
    """Whether a live build holds a folder that `scratch` gave it, even under another name."""
    with suppress(OSError), _locked(folder, fcntl.LOCK_EX | fcntl.LOCK_NB):
        return False
    return True


def discard(folder: Path) -> None:
    """Make it a leftover in one rename: nobody can open half of it, and a full disk allows it."""
    folder.rename(_scratch_name(folder.parent))


def _scratch_name(parent: Path) -> Path:
    return scratch_named(parent, uuid.uuid4().hex[:12])


def scratch_named(parent: Path, name: str) -> Path:
    """A folder of this name is a leftover unless a process holds a lock on it."""
    return parent / f"{_SCRATCH_PREFIX}{name}"


@contextmanager
def scratch(parent: Path) -> Iterator[Path]:
    """A hidden folder that goes when the build ends, or else when the next one starts."""
    parent.mkdir(parents=True, exist_ok=True)
    folder = _scratch_name(parent)
    with ExitStack() as stack:
        with _locked(parent):
            clear_leftovers(parent)
            folder.mkdir()
            stack.callback(shutil.rmtree, folder, ignore_errors=True)
            stack.enter_context(_locked(folder))
        yield folder.absolute()


@contextmanager
def draft(models: Path, name: str) -> Iterator[Path]:
    """An empty folder, beside its future place, in which to write a version for `publish`."""
    model = models / catalog.check_name(name)
    try:
        with scratch(model) as folder:
            yield folder
    finally:
        with suppress(OSError):
            model.rmdir()  # succeeds only if a model's first build failed


def new_version() -> str:
    """Versions sort by age, and no name is used twice."""
    return datetime.now(UTC).strftime("%Y%m%d-%H%M%S-%f")


def publish(folder: Path, version: str, *, replacing: str | None = None) -> Path:
    """Move a finished draft into place, and only then make it current.

    An update names the version that it is `replacing`, so that it cannot undo another update.
    """
    for path in [*folder.iterdir(), folder]:
        catalog.sync(path)
    with model_lock(folder.parent):
        if replacing and catalog.current(folder.parent.parent, folder.parent.name) != replacing:
            raise InputError(
                f"{folder.parent.name} got another current version while this update ran, "
                "so nothing was published. Run the update again."
            )
        published = folder.rename(folder.parent / version)
        catalog.sync(published.parent)
        catalog.make_current(published)
    return published
