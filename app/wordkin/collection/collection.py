"""From a model to its collection: `models/NAME/.collection`, which all its versions share."""

import errno
import os
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Protocol

from wordkin.collection import migration
from wordkin.collection.database import State
from wordkin.collection.store import DATABASE, Collection, read_only, temporary_collection
from wordkin.errors import StorageFailed, Unanswerable
from wordkin.store import catalog
from wordkin.store.model import Model, read_manifest
from wordkin.text.language import Language

FOLDER = ".collection"


class HasModel(Protocol):
    stored: Model


def has_collection(model: HasModel) -> bool:
    version = model.stored.folder
    return has_database(version.parent) or bool(_to_migrate(version))


def has_database(model: Path) -> bool:
    return (model / FOLDER / DATABASE).exists()


def find_collection(model: HasModel) -> Collection | None:
    """Documents of format 2 are migrated on the way."""
    version = model.stored.folder
    return _existing(version.parent) or _migrated(version.parent, _to_migrate(version))


def collection_of(model: HasModel, *, create: bool = False) -> Collection:
    version = model.stored.folder
    if found := find_collection(model):
        return found
    if not create:
        raise Unanswerable(
            f"{model.stored.label} has no documents. Build it with --keep-documents, or add some "
            "with `wordkin sync` or PUT /documents."
        )
    if not (version.parent / catalog.CURRENT).exists():
        raise Unanswerable(f"{model.stored.label} is in no models folder, so it keeps nothing.")
    return created(version.parent, model.stored.manifest.language)


def collection_at(model: Path) -> Collection | None:
    """The collection of the model whose folder this is, if it has one."""
    if found := _existing(model):
        return found
    has_version = (model / catalog.CURRENT).exists()
    return _migrated(model, migration.versions_with_documents(model) if has_version else [])


def created(model: Path, language: Language, versions: Sequence[Path] = ()) -> Collection:
    """Unless another process is quicker. It starts with the documents of these versions."""
    try:
        (model / FOLDER).mkdir(exist_ok=True)
        _fill(Collection(model / FOLDER, model.name), language, versions)
        catalog.sync(model)
    except OSError as error:
        if error.errno in (errno.EROFS, errno.EACCES, errno.EPERM):
            raise read_only(model.name) from error
        raise StorageFailed(
            f"{model.name}'s documents cannot be kept: {error.strerror}."
        ) from error
    found = _existing(model)
    assert found
    return found


def _existing(model: Path) -> Collection | None:
    try:
        status = (model / FOLDER / DATABASE).stat()
    except (FileNotFoundError, NotADirectoryError):
        return None
    return _opened(model.absolute(), status.st_ino)


@lru_cache(64)
def _opened(model: Path, inode: int) -> Collection:
    """One for each process, which keeps its indexes open. A restored file has another inode."""
    return Collection(model / FOLDER, model.name)


def _to_migrate(version: Path) -> list[Path]:
    if (version.parent / catalog.CURRENT).exists():
        return migration.versions_with_documents(version.parent)
    return [version] if migration.keeps_documents(version) else []


def _migrated(model: Path, versions: list[Path]) -> Collection | None:
    if not versions:
        return None
    folder = model / FOLDER if (model / FOLDER).exists() else model
    if (model / catalog.CURRENT).exists() and os.access(folder, os.W_OK):
        return created(model, read_manifest(versions[-1]).language, versions)
    return _migrated_elsewhere(versions[-1].resolve())


@lru_cache(16)
def _migrated_elsewhere(version: Path) -> Collection:
    collection = temporary_collection(version.parent.name, str(version))
    _fill(collection, read_manifest(version).language, [version])
    return collection


def _fill(collection: Collection, language: Language, versions: Sequence[Path]) -> None:
    with collection.locked():
        if not collection.database.path.exists():
            state = State(language=language.code, tokenizer_language=language.tokenizer.language)
            with collection.database.creating(state) as stored:
                if versions:
                    migration.migrate(stored, versions)
            collection.repair()
