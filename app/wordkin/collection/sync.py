"""Making a collection follow a folder."""

import math
import os
import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any, NamedTuple

from wordkin.collection.collection import collection_at, created
from wordkin.collection.following import File, Follower, owner_of, stamped, vanished
from wordkin.collection.store import Collection
from wordkin.collection.upkeep import Reporter, Silent, adopt
from wordkin.errors import InputError, NothingToRead, WordkinError
from wordkin.options import changed_reading
from wordkin.readers.corpus import read_documents
from wordkin.readers.finding import Found, find_files
from wordkin.readers.formats import folder_suffixes
from wordkin.readers.sources import Source, describe_replaced, display
from wordkin.recipe import Reading, Recipe
from wordkin.store import catalog
from wordkin.store.manifest import Summary
from wordkin.store.model import Model, read_manifest

_PAUSE_SECONDS, _PAUSES_A_LOOK = 0.5, 5  # so watching takes at most a sixth of a core
_ENCODING_SECONDS = 3
_UNLESS_TOLD = "No document was removed. If its files are gone for good, add --allow-empty."


class Synced(NamedTuple):
    """Counts of documents, but for the first two."""

    files: int
    files_read: int
    added: int
    replaced: int
    removed: int
    warnings: list[str]

    @property
    def summary(self) -> str:
        return (
            f"Read {self.files_read:,} of {self.files:,} files. Documents: "
            f"{self.added:,} added, {self.replaced:,} replaced, {self.removed:,} removed."
        )


class FolderSync:
    """Each `run` brings the collection up to date. Its new passages then await `encode`."""

    def __init__(
        self,
        models: Path,
        name: str,
        folder: str | Path,
        options: Mapping[str, Any] | None = None,
        progress: Reporter | None = None,
        *,
        recipe: Recipe | None = None,
        ignored: Sequence[str] = (),
    ) -> None:
        """With a `recipe`, the model needs no version yet. `ignored` has names in lower case."""
        self._models, self._name = models, catalog.check_name(name)
        self._folder, self._path, self._ignored = str(folder), owner_of(folder), ignored
        self._options, self._progress = options or {}, progress or Silent()
        self._last_seen: tuple[list[File], list[str]] | None = None
        if recipe:
            self._reading, self._language = recipe.reading, recipe.language
        else:
            manifest = read_manifest(catalog.locate(models, name))
            self._reading, self._language = folder_reading(manifest), manifest.language

    def encode(self, seconds: float = math.inf) -> int:
        """Returns how many passages are left."""
        return adopt(Model(catalog.locate(self._models, self._name)), self._progress, seconds)

    def watch(
        self, *, encode: bool = True, allow_empty: bool = False
    ) -> Iterator[Synced | WordkinError]:
        """Yields each look and each new failure, for ever. It encodes between its looks.

        It polls, as file events do not cross network mounts or every container's.
        """
        failure, encoded_for = "", None  # the version that has no passage left to encode
        while True:
            started = time.monotonic()
            try:
                synced, looked = self.run(allow_empty=allow_empty), time.monotonic() - started
                yield synced
                allow_empty = False  # a later unmounting is not what was allowed
                if is_changed := bool(synced.files_read or synced.removed):
                    encoded_for = None
                if encode and encoded_for != (version := catalog.current(self._models, self._name)):
                    encoded_for = None if self.encode(max(_ENCODING_SECONDS, looked)) else version
                else:
                    time.sleep(max(_PAUSE_SECONDS, 0 if is_changed else _PAUSES_A_LOOK * looked))
                failure = ""
            except WordkinError as error:
                if failure != (failure := str(error)):
                    yield error
                time.sleep(_PAUSE_SECONDS)

    def run(self, *, allow_empty: bool = False) -> Synced:
        reading, before = self._remembered()
        found = self._find(reading, bool(before), allow_empty)
        files = stamped(found.sources, reading, self._path)
        gone, away = vanished(self._path, before, {file.path for file in files}, found)
        if allow_empty:
            gone, away = gone + away, []
        elif len(gone) == len(before) > 2 * len(files):
            raise InputError(
                f"{display(self._folder)} has none of its {len(before):,} files. "
                f"Is it mounted? {_UNLESS_TOLD}"
            )
        # A file that fails is tried once by each process, and again when anything changes.
        if self._last_seen == (files, gone) and all(file.stamp for file in files):
            return Synced(len(files), 0, 0, 0, 0, [])
        changed = [
            (file, source)
            for file, source in zip(files, found.sources, strict=True)
            if file.stamp is None or file.stamp != before.get(file.path)
        ]
        for note in found.notes if changed and self._last_seen is None else ():
            self._progress.show_note(note)
        warnings = [f"Passed over: {one.reason}" for one in found.unread]
        if away:
            warnings.append(
                f"{len(away):,} files, such as {away[0]}, were on a volume that is not mounted. "
                "Their documents stay, unless you add --allow-empty."
            )
        counts = self._write(reading, changed, gone, warnings)
        self._last_seen = (files, [])
        added, replaced, removed = counts["added"], counts["replaced"], counts["removed"]
        return Synced(len(files), len(changed), added, replaced, removed, warnings)

    def _remembered(self) -> tuple[Reading, dict[str, str | None]]:
        reading, before = self._reading, {}
        if collection := collection_at(self._models / self._name):
            with collection.database.reading() as stored:
                before = stored.stamps(self._path)
                if earlier := stored.reading_of(self._path):
                    language = {"language": reading.language}
                    reading = Reading.model_validate_json(earlier).model_copy(update=language)
        return changed_reading(reading, self._options), before

    def _find(self, reading: Reading, before: bool, allow_empty: bool) -> Found:
        try:
            found = find_files([self._folder], folder_suffixes(reading))
            wanted = [one for one in found.sources if one.name.lower() not in self._ignored]
            if not wanted:
                raise NothingToRead(f"{display(self._folder)} holds only {found.sources[0].name}.")
            return found._replace(sources=wanted)
        except InputError as error:
            if (
                before
                and allow_empty
                and (isinstance(error, NothingToRead) or not os.path.lexists(self._path))
            ):
                return Found([], [], [], [])
            raise InputError(f"{error} {_UNLESS_TOLD}" if before else str(error)) from error

    def _write(
        self,
        reading: Reading,
        changed: list[tuple[File, Source]],
        gone: list[str],
        warnings: list[str],
    ) -> Counter[str]:
        model = self._models / self._name
        collection = collection_at(model) or created(model, self._language)
        remember(collection, self._path, reading)
        follower, replaced = Follower(collection, (file for file, _ in changed)), Counter[str]()
        with self._progress.stage("documents") if changed else nullcontext():
            for done, (file, source) in enumerate(changed, 1):
                try:
                    for id, document in read_documents(source, reading, replaced):
                        follower.add(file, id, document)
                        warnings += [f"{file.name} {warning}" for warning in document.warnings]
                except InputError as error:
                    follower.abandon(file)
                    warnings.append(f"Passed over, and its documents stay as they were: {error}")
                else:
                    follower.finish(file)
                self._progress.show_step(done, len(changed))
            follower.close(gone)
        warnings += describe_refused(follower.refused)
        warnings += [describe_replaced(replaced)] if replaced else []
        return follower.counts


def folder_reading(model: Summary) -> Reading:
    """The model's own options, less those that suited only a lone corpus file."""
    if model.recipe is None:
        return Reading(language=model.language.code)
    if model.recipe.keep_documents and model.corpus and model.corpus.files > 1:
        return model.recipe.reading
    return model.recipe.reading.model_copy(
        update={"format": "auto", "unit": "auto", "document": "auto"}
    )


def remember(collection: Collection, folder: str, reading: Reading) -> None:
    with collection.exclusive(), collection.database.writing() as stored:
        stored.set_reading(folder, reading.model_dump_json())


def describe_refused(refused: list[tuple[str, str]]) -> list[str]:
    if not refused:
        return []
    name, id = refused[0]
    more = f", and {len(refused) - 1:,} more likewise" if refused[1:] else ""
    return [
        f"{id!r} of {name} was not written, as a document from elsewhere has that id{more}. "
        "Delete that document, or give this one another id."
    ]
