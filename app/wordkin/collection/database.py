"""The SQLite database that holds a collection. No other module writes SQL.

`Database.reading()` gives one unchanging state, and `Database.writing()` one transaction.
"""

import json
import os
import sqlite3
import weakref
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from pydantic import BaseModel

from wordkin.arrays import Array
from wordkin.collection.entries import Entry, Owner, Row, digest_of
from wordkin.errors import DamagedModel, StorageFailed
from wordkin.readers.document import Block, Document
from wordkin.store.catalog import sync

SCHEMA_VERSION = 1
_WAIT_SECONDS = 30

# Long values end each row, as SQLite reads a row from its start.
_SCHEMA = f"""
pragma user_version = {SCHEMA_VERSION};
create table state (json text not null);
create table documents (
    number integer primary key,  -- new with each change
    first_number integer not null,  -- that this id had
    id text not null unique,
    owner text,
    digest blob not null,
    characters integer not null,
    title text,
    metadata text not null,
    warnings text not null,
    blocks blob not null,
    text text not null
);
create index documents_by_owner on documents (owner);
create index documents_by_age on documents (first_number);
create table files (path text primary key, stamp text) without rowid;
create table folders (path text primary key, reading text not null);
create table passages (
    number integer primary key,
    document integer not null,
    key blob not null,
    start integer not null,
    end integer not null,
    headings text not null,
    anchor text,
    tokens blob not null,
    text text not null
);
create index passages_by_document on passages (document);
create index passages_by_key on passages (key);
create table vectors (
    number integer primary key autoincrement,
    key blob not null,
    encoder text not null,
    vector blob not null,  -- float16
    unique (key, encoder)
);
create table learnt (version text primary key, documents blob not null);
create table earlier (version text, id text, title text, text text, primary key (id, version));
"""
_AMONG = "(select value from json_each(?))"
_DOCUMENT = "title, text, blocks, metadata, warnings"
_PASSAGE = """
    select p.number, document, id, title, start, end, headings, anchor, p.text, metadata
    from passages p join documents d on d.number = document
"""


class State(BaseModel):
    """Changes in the same transaction as the documents do."""

    language: str
    tokenizer_language: str
    analysis: str = ""  # what the passages and the index were derived by
    index: str = ""  # the text index's folder
    revision: str = ""  # new with each change of the documents
    documents: int = 0
    passages: int = 0
    last_document: int = 0  # numbers are not used again
    last_passage: int = 0
    removed: list[int] = []  # by the last write; the text index may still hold these documents
    removals: int = 0  # ever
    erased: int = 0  # how many of those have left the disk
    migrated: list[str] = []  # versions of format 2 whose documents are here


class Passage(NamedTuple):
    number: int
    document: int  # its number
    id: str
    title: str | None
    start: int  # in the document's text
    end: int
    headings: tuple[str, ...]
    anchor: str | None
    text: str
    metadata: dict[str, Any]


class Held(NamedTuple):
    """What is known of a document without reading it."""

    number: int
    first_number: int
    digest: bytes
    owner: Owner


class Listed(NamedTuple):
    id: str
    title: str | None
    characters: int
    metadata: dict[str, Any]


class Reading:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection, self._run = connection, connection.execute
        self.state = State.model_validate_json(self._run("select json from state").fetchone()[0])

    def get(self, id: str) -> Document | None:
        row = self._run(f"select {_DOCUMENT} from documents where id = ?", [id]).fetchone()
        return _document(*row) if row else None

    def text(self, document: int) -> str:
        return str(self._one("select text from documents where number = ?", document))

    def documents(self, after: int = 0) -> Iterator[tuple[int, str, Document]]:
        """Each with its number and id, in the order in which they were written."""
        query = f"select number, id, {_DOCUMENT} from documents where number > ? order by number"
        for number, id, *fields in self._run(query, [after]):
            yield number, id, _document(*fields)

    def listed(self, after: str, prefix: str, limit: int, offset: int = 0) -> list[Listed]:
        rows = self._run(
            """select id, title, characters, metadata from documents
            where id >= max(?1, ?2) and id != ?1 and id < ?2 || char(1114111)
            order by id limit ?3 offset ?4""",
            [after, prefix, limit, offset],
        )
        return [Listed(id, title, size, json.loads(metadata)) for id, title, size, metadata in rows]

    def characters(self) -> int:
        return int(self._one("select total(characters) from documents"))

    def held(self, ids: Iterable[str]) -> dict[str, Held]:
        query = "select number, first_number, digest, owner from documents where id = ?"
        rows = ((id, self._run(query, [id]).fetchone()) for id in ids)
        return {id: Held(*row) for id, row in rows if row}

    def ids_of(self, owner: Owner) -> list[str]:
        return [id for (id,) in self._run("select id from documents where owner is ?", [owner])]

    def stamps(self, folder: str) -> dict[str, str | None]:
        """The files at or beneath a path, as they were when read. None asks for another reading."""
        query = "select * from files where path = ?1 or path > ?1 || '/' and path < ?1 || '0'"
        return dict(self._run(query, [folder]))

    def reading_of(self, folder: str) -> str | None:
        """The options by which a folder was last read, as JSON."""
        found: str | None = self._one("select reading from folders where path = ?", folder)
        return found

    def passages(self, numbers: Iterable[int]) -> list[Passage]:
        """In the order asked."""
        numbers = list(map(int, numbers))
        found = {passage.number: passage for passage in self.existing_passages(numbers)}
        return [found[number] for number in numbers]

    def existing_passages(self, numbers: list[int]) -> list[Passage]:
        return _passages(self._run(f"{_PASSAGE} where p.number in {_AMONG}", [json.dumps(numbers)]))

    def passages_of(self, id: str) -> list[Passage]:
        return _passages(self._run(f"{_PASSAGE} where id = ? order by p.number", [id]))

    def tokens(self, passages: Iterable[int]) -> list[bytes]:
        """Each passage's `IndexEntry.tokens`, in the order asked."""
        numbers = list(map(int, passages))
        query = f"select number, tokens from passages where number in {_AMONG}"
        found = dict(self._run(query, [json.dumps(numbers)]))
        return [found[number] for number in numbers]

    def token_blobs(self) -> Iterator[bytes]:
        return (tokens for (tokens,) in self._run("select tokens from passages order by number"))

    def passage_vectors(self, encoder: str, passages: Iterable[int]) -> tuple[Array, Array, Array]:
        """Numbers, documents and vectors of those that exist and are encoded, by number."""
        rows = self._run(
            f"""select p.number, document, vector from passages p join vectors using (key)
            where encoder = ? and p.number in {_AMONG} order by p.number""",
            [encoder, json.dumps(list(map(int, passages)))],
        ).fetchall()
        numbers = np.array([row[:2] for row in rows], np.int64).reshape(-1, 2)
        return numbers[:, 0], numbers[:, 1], _matrix([row[2] for row in rows])

    def last_vector(self) -> int:
        return int(self._one("select max(seq) from sqlite_sequence") or 0)

    def vectors_since(
        self, encoder: str, passage: int, vector: int
    ) -> Iterator[tuple[Array, Array]]:
        """Batches of passages and their vectors, where either's number is above the one given."""
        of_new_vectors = """select p.number, vector from vectors v not indexed cross join passages p
            using (key) where encoder = ?1 and v.number > ?3"""
        of_new_passages = """select p.number, vector from passages p cross join vectors v
            using (key) where encoder = ?1 and p.number > ?2 and v.number <= ?3"""
        for query in (of_new_vectors, of_new_passages)[: 2 if vector else 1]:
            cursor = self._run(query, [encoder, passage, vector])
            while rows := cursor.fetchmany(8192):
                numbers, blobs = zip(*rows, strict=True)
                yield np.array(numbers, np.int64), _matrix(blobs)

    def encoded(self, encoder: str, keys: Iterable[bytes]) -> set[bytes]:
        query = "select 1 from vectors where key = ? and encoder = ?"
        return {key for key in keys if self._run(query, [key, encoder]).fetchone()}

    def unencoded(self, encoder: str) -> list[int]:
        """One passage for each text that has no vector."""
        rows = self._run(
            """select min(number) from passages p where not exists
            (select 1 from vectors v where v.key = p.key and encoder = ?) group by key""",
            [encoder],
        )
        return sorted(number for (number,) in rows)

    def generations(self) -> Array:
        """Each document's first number and its present one. Shape (documents, 2)."""
        rows = self._run("select first_number, number from documents order by first_number")
        return np.fromiter(rows, np.dtype((np.int64, 2)))

    def learnt(self, version: str) -> Array:
        """The `generations` of the documents that a version of the model was built from."""
        blob = self._one("select documents from learnt where version = ?", version)
        return np.frombuffer(zlib.decompress(blob) if blob else b"", np.int64).reshape(-1, 2)

    def earlier(self, version: str) -> Iterator[tuple[str, str | None, str]]:
        """Ids, titles and texts that only this version of format 2 had."""
        return self._run("select id, title, text from earlier where version = ?", [version])

    def faults(self) -> Iterator[str]:
        """Reads every page, and checks each document against its digest."""
        yield from (fault for (fault,) in self._run("pragma integrity_check(3)") if fault != "ok")
        for id, digest, *fields in self._run(f"select id, digest, {_DOCUMENT} from documents"):
            try:
                is_whole = digest_of(_document(*fields)) == digest
            except (ValueError, TypeError, zlib.error):
                is_whole = False
            if not is_whole:
                yield f"the document {id!r} fails its checksum"

    def copy_to(self, path: Path) -> None:
        with _drafted(path) as copy:
            self._connection.backup(copy)

    def _one(self, query: str, *values: object) -> Any:
        row = self._run(query, values).fetchone()
        return row[0] if row else None


class Writing(Reading):
    """Changes of `state` are saved with the rest."""

    def insert(self, entry: Entry, first_number: int | None) -> int:
        """Returns the document's number."""
        state, document = self.state, entry.document
        state.last_document += 1
        state.documents += 1
        self._run(
            "insert into documents values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            [
                state.last_document,
                first_number or state.last_document,
                entry.id,
                entry.owner,
                entry.digest,
                len(document.text),
                document.title,
                json.dumps(document.metadata, ensure_ascii=False),
                json.dumps(document.warnings),
                zlib.compress(json.dumps(document.blocks).encode(), 1),
                document.text,
            ],
        )
        return state.last_document

    def insert_passages(self, document: int, rows: Sequence[Row]) -> range:
        """Returns their numbers."""
        first = self.state.last_passage + 1
        self.state.last_passage += len(rows)
        self.state.passages += len(rows)
        self._connection.executemany(
            "insert into passages values (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (
                (number, document, row.key, start, end, headings, anchor, row.tokens, row.text)
                for number, row in enumerate(rows, first)
                for start, end, path, anchor in [row.passage]
                for headings in [json.dumps(path, ensure_ascii=False)]
            ),
        )
        return range(first, first + len(rows))

    def remove(self, document: int) -> None:
        state = self.state
        self._run("delete from documents where number = ?", [document])
        state.passages -= self._run("delete from passages where document = ?", [document]).rowcount
        state.documents -= 1
        state.removals += 1
        state.removed.append(document)

    def remove_passages(self) -> None:
        self._run("delete from passages")
        self.state.passages = 0

    def set_owner(self, id: str, owner: Owner) -> None:
        self._run("update documents set owner = ?1 where id = ?2 and owner is not ?1", [owner, id])

    def set_stamp(self, path: str, stamp: str | None) -> None:
        self._run("insert or replace into files values (?, ?)", [path, stamp])

    def forget_file(self, path: str) -> None:
        self._run("delete from files where path = ?", [path])

    def set_reading(self, folder: str, reading: str) -> None:
        self._run("insert or replace into folders values (?, ?)", [folder, reading])

    def add_vectors(self, encoder: str, vectors: dict[bytes, Array]) -> None:
        self._connection.executemany(
            "insert or ignore into vectors (key, encoder, vector) values (?, ?, ?)",
            ((key, encoder, vector.astype("<f2").tobytes()) for key, vector in vectors.items()),
        )

    def set_learnt(self, version: str, generations: Array) -> None:
        blob = zlib.compress(generations.astype(np.int64).tobytes(), 1)
        self._run("insert or replace into learnt values (?, ?)", [version, blob])

    def add_earlier(self, version: str, id: str, document: Document) -> None:
        row = [version, id, document.title, document.text]
        self._run("insert or replace into earlier values (?, ?, ?, ?)", row)

    def remove_earlier(self, id: str) -> bool:
        found = self._run("delete from earlier where id = ?", [id]).rowcount
        self.state.removals += found
        return found > 0

    def keep_only(self, versions: Sequence[str], encoders: Sequence[str]) -> int:
        """Drop what other versions and encoders left, and the vectors of removed passages."""
        before = self._connection.total_changes
        for table in ("learnt", "earlier"):
            self._run(f"delete from {table} where version not in {_AMONG}", [json.dumps(versions)])
        self._run(
            f"""delete from vectors where encoder not in {_AMONG}
            or not exists (select 1 from passages p where p.key = vectors.key)""",
            [json.dumps(encoders)],
        )
        return self._connection.total_changes - before


class Database:
    """Each use has its own connection, so threads share nothing."""

    def __init__(self, path: Path, name: str) -> None:
        self.path, self._name = path, name
        self._log = Path(f"{path}-wal")
        self._anchor: sqlite3.Connection | None = None

    @contextmanager
    def creating(self, state: State) -> Iterator[Writing]:
        """The file appears whole or not at all. The caller holds the collection's lock."""
        with self._explained(), _drafted(self.path) as connection:
            connection.executescript(_SCHEMA)
            connection.execute("insert into state values (?)", [state.model_dump_json()])
            with _transaction(connection) as writing:
                yield writing

    @contextmanager
    def reading(self) -> Iterator[Reading]:
        with self._explained(), closing(self._connect("ro")) as connection:
            connection.execute("begin")
            yield Reading(connection)

    @contextmanager
    def writing(self) -> Iterator[Writing]:
        with self._explained(), closing(self._connect("rw")) as connection:
            connection.execute("begin immediate")
            with _transaction(connection) as writing:
                yield writing

    def compact(self) -> None:
        """Write the file anew and empty its log, so that nothing removed stays in either."""
        with self._explained(), closing(self._connect("rw")) as connection:
            connection.execute("vacuum")
            if connection.execute("pragma wal_checkpoint(truncate)").fetchone()[0]:
                raise StorageFailed(
                    f"A long request is still reading {self._name}'s removed documents. Try again."
                )

    def _connect(self, mode: str) -> sqlite3.Connection:
        # Without its log, a database in a read-only folder opens only as immutable.
        if not self._log.exists() and not os.access(self.path.parent, os.W_OK):
            return self._open("immutable=1")
        # While a reader is connected, a writer that closes leaves the log for read-only servers.
        if self._anchor is None:
            self._anchor = self._open("mode=ro")
            weakref.finalize(self, self._anchor.close)
        connection = self._open(f"mode={mode}")
        if mode == "rw":
            connection.executescript(
                f"""pragma synchronous = full; pragma cache_size = -32768;
                pragma journal_size_limit = {2**26}"""
            )
        return connection

    def _open(self, options: str) -> sqlite3.Connection:
        uri = f"{self.path.absolute().as_uri()}?{options}"
        connection = sqlite3.connect(
            uri, _WAIT_SECONDS, isolation_level=None, check_same_thread=False, uri=True
        )
        if (found := connection.execute("pragma user_version").fetchone()[0]) > SCHEMA_VERSION:
            connection.close()
            raise DamagedModel(
                f"{self._name}'s documents are in format {found}, and this wordkin reads up to "
                f"format {SCHEMA_VERSION}. Upgrade wordkin."
            )
        return connection

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            kind = getattr(error, "sqlite_errorname", "SQLITE_CORRUPT")  # text that is no UTF-8
            if kind.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")):
                raise DamagedModel(
                    f"{self._name}'s documents are damaged ({str(error)[:60]}). Restore a backup."
                ) from error
            raise StorageFailed(
                f"{self._name}'s documents cannot be read or written ({error}). "
                "Check the disk's free space, and the models folder's permissions."
            ) from error


@contextmanager
def _drafted(path: Path) -> Iterator[sqlite3.Connection]:
    draft = path.with_suffix(".new")
    draft.unlink(missing_ok=True)
    try:
        with closing(sqlite3.connect(draft)) as connection:
            connection.executescript("pragma page_size = 8192; pragma journal_mode = off")
            yield connection
            connection.execute("pragma journal_mode = wal")
        sync(draft)
        draft.replace(path)
        sync(path.parent)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def _transaction(connection: sqlite3.Connection) -> Iterator[Writing]:
    """Closing the connection undoes whatever was not committed."""
    writing = Writing(connection)
    yield writing
    connection.execute("update state set json = ?", [writing.state.model_dump_json()])
    connection.commit()


def _document(
    title: str | None, text: str, blocks: bytes, metadata: str, warnings: str
) -> Document:
    structure = tuple(
        Block(kind, start, end, tuple(headings), anchor)
        for kind, start, end, headings, anchor in json.loads(zlib.decompress(blocks))
    )
    return Document(title, text, structure, json.loads(metadata), tuple(json.loads(warnings)))


def _passages(rows: Iterable[Any]) -> list[Passage]:
    return [
        Passage(number, document, id, title, start, end, headings, anchor, text, json.loads(fields))
        for number, document, id, title, start, end, path, anchor, text, fields in rows
        for headings in [tuple(json.loads(path))]
    ]


def _matrix(blobs: Sequence[bytes]) -> Array:
    flat = np.frombuffer(b"".join(blobs), "<f2").astype(np.float32)
    return flat.reshape(len(blobs), -1 if blobs else 0)
