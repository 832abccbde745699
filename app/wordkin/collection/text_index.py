"""The tantivy index, with a row for each passage: its words, trigrams and filter terms.

A write commits here first, and in the database second. Rows are deleted only after that. So,
wherever a process dies, this index holds every passage that the database does. A reader masks
the other rows, and the next writer removes them. One more row names the database's revision,
which is how an index that belongs to another state is recognised.
"""

import json
import os
import shutil
import tempfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import tantivy
from tantivy import Occur, Query

from wordkin.arrays import Array
from wordkin.collection.database import State
from wordkin.collection.entries import Row
from wordkin.collection.filters import Between, Condition
from wordkin.errors import StorageFailed
from wordkin.text.fingerprints import Fingerprinter

INDEX_VERSION = 1  # raise it with any change to the fields, and indexes are made again
_HEAP = 128 * 2**20
_TRIGRAM_BYTES = 5
_REMEMBERED_RUNS = 2**17


def _schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    builder.add_integer_field("passage", indexed=True, fast=True)  # 0 in a revision's row
    builder.add_integer_field("document", indexed=True, fast=True)
    builder.add_text_field("terms", tokenizer_name="whitespace")
    for name in ("trigrams", "filters", "revision"):
        builder.add_text_field(name, tokenizer_name="whitespace", index_option="basic")
    return builder.build()


SCHEMA = _schema()
_REVISIONS = Query.term_query(SCHEMA, "passage", 0)


class Hits(NamedTuple):
    """Best first."""

    passages: Array  # their numbers
    documents: Array
    scores: Array


class Unusable(Exception):
    """The index is missing or damaged, or belongs to another state of the database."""


class View:
    """The passages of one revision."""

    def __init__(self, searcher: tantivy.Searcher, state: State) -> None:
        self.searcher, self.revision = searcher, state.revision
        if not self._total(_revision(state.revision)):
            raise Unusable("it does not match the documents")
        self._revisions = self._total(_REVISIONS)
        self.is_clean = searcher.num_docs - self._revisions == state.passages
        self._masks = [] if self.is_clean else [(Occur.MustNot, _leftovers(state))]

    def search(self, query: Query, limit: int, where: Query | None = None) -> Hits:
        most = min(limit + self._revisions, self.searcher.num_docs)
        hits = self.searcher.search(self._narrowed(query, where), most, count=False).hits
        passages, documents = self._numbers([address for _, address in hits])
        scores = np.array([score for score, _ in hits], np.float32)
        kept = np.flatnonzero(passages)[:limit]
        return Hits(passages[kept], documents[kept], scores[kept])

    def count(self, query: Query, where: Query | None = None) -> int:
        return self._total(self._narrowed(query, where, (Occur.MustNot, _REVISIONS)))

    def passages_with(self, trigrams: Array, most: int) -> tuple[Array, Array, Array]:
        places, addresses = list[int](), list[tantivy.DocAddress]()
        search, holding = self.searcher.search, self.searcher.doc_freq
        for place, term in enumerate(_trigram_terms(trigrams).split()):
            if holding("trigrams", term):
                query = self._narrowed(Query.term_query(SCHEMA, "trigrams", term, "basic"), None)
                hits = search(query, most, count=False).hits
                places += [place] * len(hits)
                addresses += [address for _, address in hits]
        return np.array(places, np.int64), *self._numbers(addresses)

    def _narrowed(self, query: Query, where: Query | None, *more: tuple[Occur, Query]) -> Query:
        """A bare query stays bare, as tantivy can then skip the blocks that cannot score."""
        clauses = [*self._masks, *more]
        if where is not None:
            clauses.append((Occur.Must, Query.const_score_query(where, 0)))
        return Query.boolean_query([(Occur.Must, query), *clauses]) if clauses else query

    def _numbers(self, addresses: list[tantivy.DocAddress]) -> tuple[Array, Array]:
        values = self.searcher.fast_field_values
        return (
            np.array(values("passage", addresses), np.int64),
            np.array(values("document", addresses), np.int64),
        )

    def _total(self, query: Query) -> int:
        return int(self.searcher.search(query, 1).count)  # type: ignore[attr-defined]


class TextIndex:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._checked: set[tuple[str, int, int]] = set()

    def view(self, state: State) -> View:
        try:
            self._check_files()
            if os.access(self.folder, os.W_OK):
                return View(_open(self.folder).searcher(), state)
            # A reader takes a lock file, for which a read-only folder has no room.
            with tempfile.TemporaryDirectory(prefix="wordkin-") as links:
                shutil.copy(self.folder / "meta.json", links)
                for path in self._segment_files():
                    Path(links, path.name).symlink_to(path.absolute())
                return View(_open(Path(links)).searcher(), state)
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise Unusable("its files cannot be read") from error

    @contextmanager
    def writing(self, state: State | None) -> Iterator["Writer"]:
        """On top of `state`, or of nothing in a new folder. The caller holds the lock."""
        with _explained():
            if state is None:
                self.folder.mkdir()
            index = _open(self.folder) if state else tantivy.Index(SCHEMA, str(self.folder))
            writer = index.writer(_HEAP, 1)
        try:
            if state:
                with _explained():
                    writer.delete_documents_by_query(_leftovers(state))
                    writer.delete_documents_by_query(_other_revisions(state.revision))
            yield Writer(writer)
        finally:
            with suppress(ValueError):  # a merge that fails changes nothing
                writer.wait_merging_threads()

    def _segment_files(self) -> list[Path]:
        segments = json.loads((self.folder / "meta.json").read_bytes())["segments"]
        names = {segment["segment_id"].replace("-", "") for segment in segments}
        return [path for path in self.folder.iterdir() if path.name.partition(".")[0] in names]

    def _check_files(self) -> None:
        """tantivy ends each file with a CRC, and does not check it. Each is read here once."""
        checked = set()
        for path in self._segment_files():
            with suppress(FileNotFoundError):  # merged meanwhile
                status = path.stat()
                identity = (path.name, status.st_size, status.st_mtime_ns)
                if identity not in self._checked and not _matches_crc(path, status.st_size):
                    raise Unusable("a file fails its checksum")
                checked.add(identity)
        self._checked = checked


class Writer:
    def __init__(self, writer: tantivy.IndexWriter) -> None:
        self._writer, self._fingerprinter = writer, Fingerprinter()

    def add(self, document: int, numbers: Iterable[int], rows: Sequence[Row], filters: str) -> None:
        if len(self._fingerprinter) > _REMEMBERED_RUNS:
            self._fingerprinter.clear()
        for number, row in zip(numbers, rows, strict=True):
            fields = _row(number, document)
            fields.add_text("terms", row.terms)
            fields.add_text("trigrams", _trigram_terms(self._fingerprinter.trigrams(row.text)))
            fields.add_text("filters", filters)
            with _explained():
                self._writer.add_document(fields)

    def delete(self, document: int) -> None:
        self._writer.delete_documents_by_query(Query.term_query(SCHEMA, "document", document))

    def commit(self, revision: str | None = None) -> None:
        with _explained():
            if revision:
                fields = _row(0, 0)
                fields.add_text("revision", revision)
                self._writer.add_document(fields)
            self._writer.commit()

    def tidy(self, state: State) -> bool:
        """Once the database has committed. If this fails, readers go on masking the rows."""
        with suppress(ValueError):
            self._writer.delete_documents_by_query(_leftovers(state))
            self._writer.delete_documents_by_query(_other_revisions(state.revision))
            self._writer.commit()
            return True
        return False


def query_for(conditions: Sequence[Condition]) -> Query:
    return Query.boolean_query([(Occur.Must, _meeting(condition)) for condition in conditions])


def among(field: str, numbers: Iterable[int]) -> Query:
    """The rows of these passages, or of these documents."""
    return Query.term_set_query(SCHEMA, field, list(map(int, numbers)))


def _meeting(condition: Condition) -> Query:
    if isinstance(condition, Between):
        if condition.first >= condition.stop:
            return Query.empty_query()
        # The bindings have ranges of text only through the parser. Both ends are hexadecimal.
        return _parser().parse_query(f"filters:[{condition.first} TO {condition.stop}}}")
    if len(condition) == 1:
        return Query.term_query(SCHEMA, "filters", condition[0], "basic")
    return Query.term_set_query(SCHEMA, "filters", condition)


@cache
def _parser() -> tantivy.Index:
    index = tantivy.Index(SCHEMA)
    index.config_reader("manual")
    return index


def _open(folder: Path) -> tantivy.Index:
    index = tantivy.Index.open(str(folder))
    index.config_reader("manual")
    return index


def _row(passage: int, document: int) -> tantivy.Document:
    fields = tantivy.Document()
    fields.add_integer("passage", passage)
    fields.add_integer("document", document)
    return fields


def _revision(revision: str) -> Query:
    return Query.term_query(SCHEMA, "revision", revision, "basic")


def _other_revisions(revision: str) -> Query:
    return Query.boolean_query([(Occur.Must, _REVISIONS), (Occur.MustNot, _revision(revision))])


def _leftovers(state: State) -> Query:
    """Rows of a write that the database has not committed, and of documents that it removed."""
    later = Query.range_query(SCHEMA, "passage", tantivy.FieldType.Integer, state.last_passage + 1)
    removed = among("document", state.removed)
    return Query.boolean_query([(Occur.Should, later), (Occur.Should, removed)])


def _trigram_terms(trigrams: Array) -> str:
    high = trigrams.astype(">u8").view(np.uint8).reshape(-1, 8)[:, :_TRIGRAM_BYTES]
    return str(high.tobytes().hex(" ", _TRIGRAM_BYTES))


def _matches_crc(path: Path, size: int) -> bool:
    """A file is its body, a JSON footer, the footer's length and a magic number."""
    with path.open("rb") as file:
        file.seek(size - 8)
        left = size - 8 - int.from_bytes(file.read(4), "little")
        file.seek(0)
        crc = 0
        while left > 0 and (piece := file.read(min(left, 2**22))):
            crc, left = zlib.crc32(piece, crc), left - len(piece)
        return bool(json.loads(file.read()[:-8])["crc"] == crc)


@contextmanager
def _explained() -> Iterator[None]:
    """tantivy raises ValueError for every failure, and its message holds paths."""
    try:
        yield
    except (ValueError, OSError) as error:
        raise StorageFailed(
            "The search index cannot be written, so nothing was changed. "
            "Check the disk's free space, and the models folder's permissions."
        ) from error
