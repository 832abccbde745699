"""A collection's folder: the database, and the indexes that are kept in step with it."""

import logging
import math
import os
import shutil
import time
import uuid
import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Literal

from wordkin.arrays import Array
from wordkin.collection.database import Database, State, Writing
from wordkin.collection.dense_index import DenseIndex, TextEncoder
from wordkin.collection.entries import Entry, Row, check_id, vector_key, whole_characters
from wordkin.collection.locking import PathLock, TemporaryFolder
from wordkin.collection.snapshot import Snapshot, language_in
from wordkin.collection.text_index import INDEX_VERSION, TextIndex, Unusable, View, Writer
from wordkin.errors import DamagedModel, InputError, ReadOnly, StorageFailed
from wordkin.readers.document import Document
from wordkin.readers.passages import Passage as Cut
from wordkin.readers.passages import labelled
from wordkin.store.catalog import sync
from wordkin.text.analysis import analyzer_of
from wordkin.text.language import Language

DATABASE = "documents.sqlite"
Outcome = Literal["added", "replaced", "unchanged"]
Step = Callable[[int, int], None]  # told how much is done, and of how much

_ENCODED_AT_ONCE = 128  # passages; an interruption loses no more work than this
_REWRITTEN_AT_ONCE = 3000
_LISTED_REMOVALS = 64  # each reader parses the list

logger = logging.getLogger("wordkin.collection")


class Change:
    """One transaction of the database and the text index. `Collection.changing` gives one."""

    def __init__(self, stored: Writing, open_index: Callable[[], Writer]) -> None:
        self.stored, self._open_index = stored, open_index
        self.index: Writer | None = None  # opened by the first change of a document

    def put(self, entry: Entry) -> Outcome:
        held = self.stored.held([entry.id]).get(entry.id)
        if held and held.digest == entry.digest:
            self.stored.set_owner(entry.id, entry.owner)
            return "unchanged"
        index, rows = self._index(), entry.rows(language_in(self.stored.state))
        if held:
            self.stored.remove(held.number)
        number = self.stored.insert(entry, held.first_number if held else None)
        index.add(number, self.stored.insert_passages(number, rows), rows, entry.filter_terms)
        return "replaced" if held else "added"

    def delete(self, id: str) -> bool:
        if held := self.stored.held([id]).get(id):
            self._index()
            self.stored.remove(held.number)
        return self.stored.remove_earlier(id) or held is not None

    def set_aside(self, id: str, version: str) -> None:
        """Take it out of every answer, and keep it for `models recover` of that version."""
        if document := self.stored.get(id):
            self._index()
            self.stored.add_earlier(version, id, document)
            self.stored.remove(self.stored.held([id])[id].number)

    def _index(self) -> Writer:
        if self.index is None:
            self.index = self._open_index()
            self.stored.state.removed = []
        return self.index


class Collection:
    """Readers neither wait nor write, unless the text index must be made again."""

    def __init__(self, folder: Path, name: str, *, is_copy: bool = False) -> None:
        self.folder, self.name, self.is_copy = folder, name, is_copy
        self.database = Database(folder / DATABASE, name)
        self.locked = PathLock(folder).held
        self._copies: dict[str, Collection] = {}
        self._text = TextIndex(folder)
        self._view: View | None = None
        self._dense: dict[tuple[str, str], DenseIndex] = {}

    @property
    def is_writable(self) -> bool:
        return os.access(self.folder, os.W_OK) and os.access(self.database.path, os.W_OK)

    @contextmanager
    def snapshot(self) -> Iterator[Snapshot]:
        """It holds every write that has returned, and later ones do not change it."""
        failed_at, repairs = None, 0
        while True:
            with self.database.reading() as stored:
                state = stored.state
                try:
                    view = self._cached_view(state)
                except Unusable:
                    is_overtaken, failed_at = failed_at != state.revision, state.revision
                else:
                    yield Snapshot(stored, view, partial(self._dense_index, state))
                    return
            if is_overtaken:  # perhaps: a writer may have moved the index on
                continue
            if (repairs := repairs + 1) > 3:
                raise DamagedModel(f"{self.name}'s search index cannot be opened or made again.")
            with self.locked():
                if self.is_writable:
                    self.repair()
                elif self.index_fault():
                    break
        with self._copy_at(state.revision).snapshot() as snapshot:
            yield snapshot

    def exclusive(self) -> AbstractContextManager[None]:
        """No other process or thread writes meanwhile."""
        self.check_writable()
        return self.locked()

    def check_writable(self) -> None:
        if self.is_copy or not self.is_writable:
            raise read_only(self.name)

    def put(
        self, documents: Iterable[tuple[str, Document]], encoder: TextEncoder | None = None
    ) -> list[Outcome]:
        """Add or replace them all, or none. They are on the disk when this returns."""
        entries = [Entry(check_id(id), document) for id, document in documents]
        check_distinct(entry.id for entry in entries)
        self.check_writable()
        rows = self.prepare(entries)
        vectors = (
            self._vectors(encoder, {row.key: row.to_encode for row in rows}) if encoder else {}
        )
        with self.changing() as change:
            if encoder:
                change.stored.add_vectors(encoder.id, vectors)
            return [change.put(entry) for entry in entries]

    def delete(self, ids: Iterable[str]) -> list[bool]:
        """Says of each whether it was there."""
        with self.changing() as change:
            return [change.delete(whole_characters(id)) for id in ids]

    def prepare(self, entries: Sequence[Entry]) -> list[Row]:
        """The passages of those that are new or changed. This is most of a write's work."""
        with self.database.reading() as stored:
            held, language = stored.held(e.id for e in entries), language_in(stored.state)
        changed = (e for e in entries if e.id not in held or held[e.id].digest != e.digest)
        return [row for entry in changed for row in entry.rows(language)]

    @contextmanager
    def changing(self) -> Iterator[Change]:
        """`text_index` says why the order of these commits is safe."""
        with self.exclusive(), ExitStack() as stack:
            self.repair()
            with self.database.writing() as stored:
                state, text = stored.state, self._text_index(stored.state)
                change = Change(stored, lambda: stack.enter_context(text.writing(state)))
                yield change
                if change.index:
                    state.revision = uuid.uuid4().hex
                    change.index.commit(state.revision)
            is_tidy = change.index and state.removed and change.index.tidy(state)
            if is_tidy and len(state.removed) > _LISTED_REMOVALS:
                with suppress(StorageFailed), self.database.writing() as stored:
                    stored.state.removed = []

    def encode(
        self,
        encoder: TextEncoder,
        step: Step | None = None,
        seconds: float = math.inf,
        threads: int = 1,
    ) -> int:
        """Give passages the vectors that they lack, and say how many are left after `seconds`.

        Searches and writes go on meanwhile, and a later call takes up where this one stopped.
        """
        missing, deadline = self.unencoded(encoder), time.monotonic() + seconds
        for start in range(0, len(missing), _ENCODED_AT_ONCE):
            if time.monotonic() > deadline:
                return len(missing) - start
            with self.database.reading() as stored:
                passages = stored.existing_passages(missing[start : start + _ENCODED_AT_ONCE])
            texts = (labelled(one.title, one.headings, one.text) for one in passages)
            with self._turn_to_encode():
                vectors = self._vectors(encoder, {vector_key(one): one for one in texts}, threads)
                with self.exclusive(), self.database.writing() as writing:
                    writing.add_vectors(encoder.id, vectors)
            if step:
                step(min(start + _ENCODED_AT_ONCE, len(missing)), len(missing))
        return 0

    def unencoded(self, encoder: TextEncoder) -> list[int]:
        with self.database.reading() as stored:
            return stored.unencoded(encoder.id)

    def rewrite_index(self) -> None:
        """Replace every row by itself, so that no segment with a deleted row's words is left.

        It goes a batch at a time, and other writers take their turns in between.
        """
        with self.database.reading() as stored:
            done, last = 0, stored.state.last_document
        while done < last:
            with self.exclusive(), self.database.reading() as stored:
                state, rows_done = stored.state, 0
                with self._text_index(state).writing(state) as index:
                    for done, id, document in stored.documents(after=done):  # noqa: B020
                        entry, passages = Entry(id, document), stored.passages_of(id)
                        rows = [
                            entry.row(Cut(one.start, one.end, one.headings), language_in(state))
                            for one in passages
                        ]
                        index.delete(done)
                        index.add(done, (one.number for one in passages), rows, entry.filter_terms)
                        if (rows_done := rows_done + len(rows)) > _REWRITTEN_AT_ONCE:
                            break
                    else:
                        done = last
                    index.commit()

    def set_language(self, language: Language) -> None:
        with self.exclusive():
            with self.database.reading() as stored:
                before = analyzer_of(language_in(stored.state))
            if before.id != analyzer_of(language).id:
                self._reindex(language)

    def repair(self) -> str | None:
        """Make the text index again if it is unusable, and say why. The caller holds the lock."""
        if fault := self.index_fault():
            with self.database.reading() as stored:
                state = stored.state
            if state.index:
                logger.warning("Making %s's search index again, as %s.", self.name, fault)
            self._reindex(language_in(state))
        return fault

    def index_fault(self) -> str | None:
        with self.database.reading() as stored:
            try:
                self._fresh_view(stored.state)
            except Unusable as fault:
                return str(fault)
        return None

    def _turn_to_encode(self) -> AbstractContextManager[None]:
        """Without turns, a build and a sync would both encode each batch."""
        self.check_writable()
        (path := self.folder / "encoding.lock").touch()
        return PathLock(path).held()

    def _copy_at(self, revision: str) -> "Collection":
        """Where the folder is read-only, its index is made again beside a copy of the database."""
        if revision not in self._copies:
            copy = temporary_collection(self.name, f"{self.folder.resolve()} {revision}")
            with copy.locked():
                if not copy.database.path.exists():
                    with self.database.reading() as stored:
                        stored.copy_to(copy.database.path)
            self._copies = {revision: copy}
        return self._copies[revision]

    def _reindex(self, language: Language) -> None:
        """Into a new folder, which the database's commit then puts in force."""
        text = TextIndex(self.folder / f"index-{uuid.uuid4().hex[:12]}")
        try:
            with self.database.writing() as stored, text.writing(None) as index:
                stored.remove_passages()
                for number, id, document in stored.documents():
                    entry = Entry(id, document)
                    rows = entry.rows(language)
                    index.add(
                        number, stored.insert_passages(number, rows), rows, entry.filter_terms
                    )
                state = stored.state
                state.language, state.tokenizer_language = (
                    language.code,
                    language.tokenizer.language,
                )
                state.analysis, state.index = _analysis(state), text.folder.name
                state.revision, state.removed = uuid.uuid4().hex, []
                index.commit(state.revision)
                sync(self.folder)
        finally:
            with self.database.reading() as reading:
                for folder in set(self.folder.glob("index-*")) - {
                    self.folder / reading.state.index
                }:
                    shutil.rmtree(folder, ignore_errors=True)

    def _cached_view(self, state: State) -> View:
        view = self._view
        if view is None or view.revision != state.revision or not view.is_clean:
            view = self._view = self._fresh_view(state)
        return view

    def _fresh_view(self, state: State) -> View:
        if state.analysis != _analysis(state):
            raise Unusable("it is missing, or was made by other rules")
        return self._text_index(state).view(state)

    def _text_index(self, state: State) -> TextIndex:
        text = self._text
        if text.folder.name != state.index:
            text = self._text = TextIndex(self.folder / state.index)
        return text

    def _dense_index(self, state: State, encoder: TextEncoder) -> DenseIndex:
        key = (state.index, encoder.id)
        if (dense := self._dense.get(key)) is None:
            dense = DenseIndex(encoder.id, encoder.dim)
            self._dense = {at: one for at, one in self._dense.items() if at[0] == state.index}
            self._dense[key] = dense
        return dense

    def _vectors(
        self, encoder: TextEncoder, texts: dict[bytes, str], threads: int = 1
    ) -> dict[bytes, Array]:
        """Of those texts that have none yet."""
        with self.database.reading() as stored:
            known = stored.encoded(encoder.id, texts)
        keys = [key for key in texts if key not in known]
        if not keys:
            return {}
        return dict(
            zip(keys, encoder.encode([texts[key] for key in keys], "passage", threads), strict=True)
        )


def temporary_collection(name: str, identity: str) -> Collection:
    """In a temporary folder that processes share by `identity`. It replaces a read-only one."""
    holder = TemporaryFolder(identity)
    collection = Collection(holder.path, name, is_copy=True)
    weakref.finalize(collection, holder.release)
    return collection


def read_only(name: str) -> ReadOnly:
    return ReadOnly(
        f"{name}'s documents cannot be changed here, as the models folder is read-only. "
        "Mount it for writing, or check its permissions."
    )


def check_distinct(ids: Iterable[str]) -> None:
    seen = set[str]()
    for id in ids:
        if id in seen:
            raise InputError(f"Two documents have the id {id!r}. Give each its own.")
        seen.add(id)


def _analysis(state: State) -> str:
    return f"{INDEX_VERSION}-{analyzer_of(language_in(state)).id}"
