"""Keeping a version's files within other processes' reach after the version is pruned."""

import os
import tempfile
import weakref
from collections.abc import Mapping
from pathlib import Path

from wordkin.errors import DamagedModel, UnknownModel
from wordkin.store.model import MANIFEST, Model, file_name, label


class HeldFiles:
    """Open for as long as this lives. Linux lets another process open them again by `paths`."""

    def __init__(self, model: Model) -> None:
        parts = model.manifest.parts
        self.paths: dict[str, Path] = {}
        for name in [
            MANIFEST,
            *(file_name(part, field) for part in parts for field in parts[part]),
        ]:
            try:
                descriptor = os.open(model.folder / name, os.O_RDONLY)
            except OSError as error:
                raise DamagedModel(f"{model.label} cannot be read ({error.strerror}).") from error
            weakref.finalize(self, os.close, descriptor)
            self.paths[name] = Path(f"/proc/{os.getpid()}/fd/{descriptor}")


def open_model(folder: Path, held: Mapping[str, Path]) -> Model:
    """The version in `folder`, or if that has gone, the same from another process's held files."""
    try:
        return Model(folder)
    except DamagedModel:
        try:
            return _from_links(folder, held)
        except (DamagedModel, OSError):
            if not folder.exists():
                raise UnknownModel(f"{label(folder)} has been pruned. Ask for another.") from None
        raise


def _from_links(folder: Path, held: Mapping[str, Path]) -> Model:
    with tempfile.TemporaryDirectory(prefix="wordkin-") as scratch:
        links = Path(scratch, folder.parent.name, folder.name)
        links.mkdir(parents=True)
        for name, path in held.items():
            (links / name).symlink_to(path)
        return Model(links)
