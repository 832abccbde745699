"""The models folder: which models and versions it holds, and which version is current."""

import os
import re
from pathlib import Path

from wordkin.errors import InputError, UnknownModel
from wordkin.store.model import MANIFEST

CURRENT = "current"
_NAME = re.compile(r"\w[\w.-]{0,59}")  # no separator and no leading dot, so it stays inside


def check_name(name: str) -> str:
    if not _NAME.fullmatch(name):
        raise InputError(
            f"{name!r} cannot name a model. Use up to 60 letters, digits, dots, hyphens and "
            "underscores, starting with a letter or digit."
        )
    return name


def names(models: Path) -> list[str]:
    """The models that have a current version."""
    return [name for name in _folders(models) if (models / name / CURRENT).is_file()]


def versions(models: Path, name: str) -> list[str]:
    """A model's versions, oldest first. The hidden folders of unfinished builds are not listed."""
    return _folders(models / check_name(name))


def current(models: Path, name: str) -> str:
    pointer = models / name / CURRENT
    if not _NAME.fullmatch(name) or not pointer.is_file():
        known = ", ".join(names(models)) or "none yet; make one with `wordkin build`"
        raise UnknownModel(f"There is no model {name!r}. Models: {known}.")
    return pointer.read_text(encoding="utf-8-sig", errors="replace").strip()


def locate(models: Path, reference: str) -> Path:
    """The folder of `NAME` (its current version) or of `NAME@VERSION`."""
    name, pinned, version = reference.partition("@")
    if not pinned:
        version = current(models, name)
    folder = models / name / version
    if not (_NAME.fullmatch(name) and _NAME.fullmatch(version) and folder.is_dir()):
        raise UnknownModel(
            f"There is no version {version!r} of a model {name!r}. See `wordkin models list`."
        )
    return folder


def locate_path(path: Path) -> Path:
    """The version at a path, which is a version's folder or a model's."""
    path = path.resolve()
    return path if (path / MANIFEST).is_file() else locate(path.parent, path.name)


def shards_home(models: Path, shards: Path | None = None) -> Path:
    """Where `--updatable` keeps NAME/VERSION/: they amount to the corpus, so not in `models`."""
    models = models.resolve()
    home = shards.resolve() if shards else models.with_name(f"{models.name}.shards")
    if home.is_relative_to(models):
        raise InputError("--shards must lie outside the models folder, which is served.")
    return home


def make_current(version: Path) -> None:
    """Switch in one step. The caller holds `publishing.model_lock`."""
    draft = version.parent / f".{CURRENT}"
    draft.write_text(f"{version.name}\n", encoding="utf-8")
    sync(draft)
    draft.replace(version.parent / CURRENT)
    sync(version.parent)


def sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _folders(parent: Path) -> list[str]:
    entries = parent.iterdir() if parent.is_dir() else ()
    return sorted(entry.name for entry in entries if _NAME.fullmatch(entry.name) and entry.is_dir())
