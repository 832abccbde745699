"""Looking after a collection: following a new version, checking, erasing and backing up."""

import json
import math
import os
import shutil
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, nullcontext
from pathlib import Path
from typing import Protocol

from joblib import cpu_count

from wordkin.collection import migration
from wordkin.collection.collection import FOLDER, collection_at, has_database
from wordkin.collection.store import DATABASE, Collection
from wordkin.encoder.encoders import Encoder
from wordkin.errors import DamagedModel, InputError
from wordkin.store import catalog, publishing
from wordkin.store.model import Model


class Reporter(Protocol):
    def stage(self, name: str) -> AbstractContextManager[None]: ...
    def show_step(self, done: int, total: int | None) -> None: ...
    def show_note(self, message: str) -> None: ...


class Silent:
    def stage(self, name: str) -> AbstractContextManager[None]:
        return nullcontext()

    def show_step(self, done: int, total: int | None) -> None:
        pass

    def show_note(self, message: str) -> None:
        pass


def adopt(
    model: Model,
    progress: Reporter | None = None,
    seconds: float = math.inf,
    threads: int | None = None,
) -> int:
    """Index the documents by this version's language and encoder.

    Returns how many passages are still to be encoded after `seconds`.
    """
    if (collection := collection_at(model.folder.parent)) is None:
        return 0
    collection.set_language(model.manifest.language)
    with collection.database.reading() as stored:
        if not (model.encoder and stored.unencoded(model.encoder.settings.id)):
            return 0
    progress = progress or Silent()
    with progress.stage("encode"):
        encoder, threads = Encoder.load(model.encoder), threads or cpu_count()
        return collection.encode(encoder, progress.show_step, seconds, threads)


def check(model: Path) -> str | None:
    """A sentence on a model's collection. Raises DamagedModel if its documents are damaged."""
    if not has_database(model):
        return None
    collection = Collection(model / FOLDER, model.name)  # nothing is taken on trust from earlier
    with collection.database.reading() as stored:
        if fault := next(stored.faults(), None):
            raise DamagedModel(f"{model.name}'s documents are damaged: {fault}. Restore a backup.")
    sound = f"{model.name}'s {stored.state.documents:,} documents are sound"
    with collection.locked():
        fault = collection.repair() if collection.is_writable else collection.index_fault()
    if fault and not collection.is_writable:
        raise DamagedModel(
            f"{sound}, but their index is not: {fault}. Run this where the folder is writable."
        )
    return f"{sound}. Their index was made again, as {fault}." if fault else f"{sound}."


def secure(model: Path) -> None:
    """Before versions are pruned: documents that only an old version holds are migrated."""
    keeping = [] if has_database(model) else migration.versions_with_documents(model)
    if keeping and keeping[-1].name != catalog.current(model.parent, model.name):
        collection_at(model)


def erase(model: Path, *, dry_run: bool = False) -> int:
    """Clear the disk of removed and replaced documents, and say how many there were."""
    if not has_database(model):
        return 0
    collection = collection_at(model)
    assert collection
    with collection.database.reading() as stored:
        removals, pending = stored.state.removals, stored.state.removals - stored.state.erased
    if dry_run:
        return pending
    keeping, versions = migration.versions_with_documents(model), _versions(model)
    with collection.changing() as change:
        migration.set_aside(change.stored, keeping)
        dropped = change.stored.keep_only(
            [version.name for version in _versions(model)], list(_encoders(versions))
        )
        migrated = change.stored.state.migrated
    if pending:
        for version in keeping:
            if version.name in migrated:
                migration.strip(version)
        collection.rewrite_index()
    if pending or dropped:
        with collection.exclusive():
            collection.database.compact()
            with collection.database.writing() as writing:
                writing.state.erased = removals
    return pending


def back_up(models: Path, name: str, target: Path) -> tuple[str, int]:
    """Copy the current version and the documents into another models folder, whole or not at all.

    Returns the version's label and the number of documents. Writers wait only for a moment.
    """
    version, place = Model(catalog.locate(models, name)), target / name
    if place.exists():
        raise InputError(f"{place} exists already. Back up into a new folder, such as one a day.")
    with publishing.scratch(target) as draft:
        shutil.copytree(version.folder, draft / version.version)
        Model(draft / version.version)  # for its checksums
        catalog.make_current(draft / version.version)
        collection = collection_at(version.folder.parent)
        documents = _copy(collection, draft / FOLDER) if collection else 0
        for path in [*draft.rglob("*"), draft]:
            catalog.sync(path)
        draft.rename(place)
        catalog.sync(target)
    return version.label, documents


def recovered(version: Path) -> Iterator[str]:
    """As JSON lines, the documents of a version of format 2 that the migration did not bring."""
    if collection := collection_at(version.parent):
        with collection.changing() as change:
            migration.set_aside(change.stored, migration.versions_with_documents(version.parent))
        with collection.database.reading() as stored:
            for id, title, text in stored.earlier(version.name):
                yield json.dumps({"id": id, "title": title, "text": text})


def _copy(collection: Collection, folder: Path) -> int:
    with ExitStack() as stack:
        with collection.locked():  # files that are open outlast a merge
            stored = stack.enter_context(collection.database.reading())
            paths = (collection.folder / stored.state.index).glob("*.*")
            opened = [stack.enter_context(path.open("rb")) for path in paths if stored.state.index]
        (folder / stored.state.index).mkdir(parents=True)
        stored.copy_to(folder / DATABASE)
        for file in opened:
            with (folder / stored.state.index / os.path.basename(file.name)).open("wb") as copy:  # noqa: PTH119
                shutil.copyfileobj(file, copy)
        if fault := next(stored.faults(), None):
            raise DamagedModel(f"{collection.name}'s documents are damaged: {fault}.")
        return stored.state.documents


def _versions(model: Path) -> list[Path]:
    return [model / name for name in catalog.versions(model.parent, model.name)]


def _encoders(versions: list[Path]) -> Iterator[str]:
    for version in versions:
        try:
            files = Model(version).encoder
        except DamagedModel:
            continue
        if files:
            yield files.settings.id
