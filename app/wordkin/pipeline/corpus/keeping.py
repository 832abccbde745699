"""A build and its model's collection: `--keep-documents` fills it, `--from-documents` reads it."""

import pickle
import re
import sqlite3
from array import array
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from wordkin.arrays import Array
from wordkin.collection.collection import collection_at, created
from wordkin.collection.entries import CALLER, EARLIER_RELEASE, Owner, check_id
from wordkin.collection.following import File, Follower, owner_of, stamped, vanished
from wordkin.collection.store import Change, Collection
from wordkin.collection.sync import describe_refused, remember
from wordkin.errors import InputError
from wordkin.pipeline.corpus.opening import CorpusFiles
from wordkin.pipeline.runtime.resources import Resources
from wordkin.pipeline.runtime.runner import Runner, fresh_path
from wordkin.readers.corpus import Part, stored_parts
from wordkin.readers.document import Document
from wordkin.readers.finding import Found
from wordkin.readers.sources import Source
from wordkin.recipe import Recipe


def id_clash(id: str) -> InputError:
    return InputError(
        f"Two documents have the id {id!r}. Give each its own: "
        "by --id-field, by its file's name, or by a folder within the one that you name."
    )


class DocumentKeeper:
    """Documents wait in a scratch file, so a build that fails leaves the collection as it was."""

    def __init__(
        self, runner: Runner, corpus: Sequence[str | Path], files: CorpusFiles, recipe: Recipe
    ) -> None:
        self._progress, self._corpus, self._recipe = runner.progress, files, recipe
        self._folders = [owner_of(location) for location in corpus]
        lone_folder = None if corpus[1:] else self._folders[0]
        self._files = {one.name: one for one in stamped(files.sources, recipe.reading, lone_folder)}
        self._waiting = sqlite3.connect(fresh_path(runner.folder), check_same_thread=False)
        with _scratch_failures():
            self._waiting.execute("create table documents (file, id unique, pickled)")

    def keep(self, id: str, document: Document, source: Source) -> None:
        row = [source.name, check_id(id), pickle.dumps(document)]
        with _scratch_failures():
            try:
                self._waiting.execute("insert into documents values (?, ?, ?)", row)
            except sqlite3.IntegrityError:
                raise id_clash(id) from None

    def write(self, model: Path, updated_version: str | None) -> Collection:
        """A build follows its folders as `sync` does. An update adds and replaces."""
        collection = collection_at(model) or created(model, self._recipe.language)
        collection.set_language(self._recipe.language)
        kind = _UpdateFollower if updated_version else _BuildFollower
        follower = kind(collection, self._files.values())
        with collection.database.reading() as stored:
            migrated = len(stored.ids_of(EARLIER_RELEASE))
        for name, id, document in self._documents():
            follower.add(self._files[name], id, document)
        for file in map(self._files.__getitem__, self._corpus.opened):
            follower.finish(file._replace(stamp=None) if updated_version else file)
        follower.close([] if updated_version else self._gone(collection))
        if migrated and not updated_version:
            self._drop_unclaimed(collection, migrated)
        self._collection, self._learnt = collection, np.reshape(follower.written, (-1, 2))
        with collection.database.reading() as stored:
            others = stored.state.documents - len(self._learnt)
            earlier = stored.learnt(updated_version or "")
        earlier = earlier[~np.isin(earlier[:, 0], self._learnt[:, 0])]
        self._learnt = np.concatenate([earlier, self._learnt])
        if not updated_version:
            for folder in filter(lambda folder: Path(folder).is_dir(), self._folders):
                remember(collection, folder, self._recipe.reading)
        self._report(follower, 0 if updated_version else others)
        return collection

    def record_version(self, version: str) -> None:
        _record(self._collection, version, self._learnt)

    def close(self) -> None:
        self._waiting.close()

    def _documents(self) -> Iterator[tuple[str, str, Document]]:
        with _scratch_failures():
            (total,) = self._waiting.execute("select max(rowid) from documents").fetchone()
            for done, name, id, pickled in self._waiting.execute("select rowid, * from documents"):
                yield name, id, pickle.loads(pickled)
                if done % 100 == 0:
                    self._progress.show_step(done, total)

    def _drop_unclaimed(self, collection: Collection, migrated: int) -> None:
        """Format 2 recorded no files. If this corpus has some of its documents, the rest left."""
        with collection.changing() as change:
            unclaimed = change.stored.ids_of(EARLIER_RELEASE)
            if not 0 < len(unclaimed) < migrated:
                return
            version = change.stored.state.migrated[0]
            for id in unclaimed:
                change.set_aside(id, version)
        self._progress.show_note(
            f"Removed {len(unclaimed):,} documents that the corpus no longer has. "
            f"`wordkin models recover {collection.name}@{version}` prints them."
        )

    def _gone(self, collection: Collection) -> list[str]:
        present, gone = {file.path for file in self._files.values()}, list[str]()
        with collection.database.reading() as stored:
            for folder in self._folders:
                gone += vanished(folder, stored.stamps(folder), present, self._corpus.found)[0]
        return gone

    def _report(self, follower: Follower, others: int) -> None:
        for warning in describe_refused(follower.refused):
            self._progress.warn(warning)
        if others > 0:
            self._progress.show_note(
                f"The model also keeps {others:,} documents from elsewhere, which stay as they are."
            )
        selection = self._recipe.selection
        if selection.drop_patterns or selection.min_docs > 1:
            self._progress.warn(
                "--drop-pattern and --min-docs hide words from the model, and not from the kept "
                "documents, which search shows whole."
            )


class _BuildFollower(Follower):
    """The corpus that is named now comes before files that were named earlier."""

    def __init__(self, collection: Collection, files: Iterable[File]) -> None:
        super().__init__(collection, files)
        self.written = array("q")  # as `Reading.generations`

    def may_replace(self, id: str, owner: Owner, path: str) -> bool:
        return owner is not CALLER

    def note_written(self, change: Change, id: str) -> None:
        held = change.stored.held([id])[id]
        self.written.extend([held.first_number, held.number])


class _UpdateFollower(_BuildFollower):
    def may_replace(self, id: str, owner: Owner, path: str) -> bool:
        return True

    def is_stale(self, id: str, file: File) -> bool:
        """Records stay, as one file's name may serve for each day's new ones."""
        return bool(re.fullmatch(rf"{re.escape(file.name)}(#\d+)?", id))


class StoredCorpus(CorpusFiles):
    """The collection as one corpus file."""

    def __init__(self, collection: Collection, recipe: Recipe, resources: Resources) -> None:
        source = Source("documents.txt", "documents")
        super().__init__(Found([source], [], [], []), recipe, resources.progress, False)
        self._collection = collection

    def open(self, runner: Runner) -> Generator[tuple[Source, Iterator[Part]], None, None]:
        with self._collection.database.reading() as stored:
            if not stored.state.documents:
                raise InputError(f"{self._collection.name} has no documents left to learn from.")
            self._learnt = stored.generations()
            documents = ((id, document) for _, id, document in stored.documents())
            yield self.sources[0], stored_parts(documents, self._recipe.reading)

    def write(self, model: Path, updated_version: str | None) -> Collection:
        self._collection.set_language(self._recipe.language)
        return self._collection

    def record_version(self, version: str) -> None:
        _record(self._collection, version, self._learnt)


def _record(collection: Collection, version: str, generations: Array) -> None:
    with collection.exclusive(), collection.database.writing() as stored:
        stored.set_learnt(version, generations)


@contextmanager
def _scratch_failures() -> Iterator[None]:
    try:
        yield
    except sqlite3.OperationalError as error:
        raise OSError(f"--keep-documents cannot keep its scratch file: {error}") from error
