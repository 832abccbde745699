"""Keeping the documents as they are read, for `--keep-documents`."""

import os
import shutil
import sqlite3
import tempfile
from array import array
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import IO

import numpy as np

from wordkin.errors import InputError
from wordkin.pipeline.runtime.runner import fresh_path
from wordkin.readers.document import Document
from wordkin.readers.sources import Source
from wordkin.store.kept_documents import KeptDocuments
from wordkin.store.model import Model, file_name
from wordkin.store.writer import ModelWriter

_CONTENT = file_name("kept_documents", "content")
_PIECE = 2**22  # bytes held in memory at once


def id_clash(id: str) -> InputError:
    return InputError(
        f"Two documents have the id {id!r}, and an update never replaces one. Give each its own: "
        "by --id-field, by its file's name, or by a folder within the one that you name."
    )


class DocumentKeeper:
    """Text and ids go to files, so that they need no share of a memory budget."""

    def __init__(self, content: IO[bytes], ids: sqlite3.Connection) -> None:
        self._content, self._ids = content, ids
        self._bounds = array("q", [0])
        ids.execute("create table ids (id blob primary key, number) without rowid")

    def keep(self, id: str, document: Document, source: Source) -> None:
        self._enter(id, len(self._bounds) // 3)
        for string in (id, document.title or "", document.text):
            self._content.write(string.encode(errors="replace"))
            self._bounds.append(self._content.tell())

    def carry_over(self, earlier: Model) -> None:
        """Start with an earlier version's documents. They are read, as mapped pages would stay."""
        kept = earlier.kept_documents
        assert kept is not None
        with (earlier.folder / _CONTENT).open("rb") as file:
            file.seek(-len(kept.content), os.SEEK_END)
            shutil.copyfileobj(file, self._content, _PIECE)
        self._content.flush()
        self._bounds = array("q", kept.bounds.tobytes())
        for number in range(len(kept)):
            start, end = self._bounds[3 * number : 3 * number + 2]
            self._enter(os.pread(self._content.fileno(), end - start, start).decode(), number)

    def store(self, writer: ModelWriter) -> KeptDocuments:
        self._content.seek(0)
        with writer.open_array("kept_documents", "content", np.uint8) as file:
            shutil.copyfileobj(self._content, file, _PIECE)
        # The order of UTF-8 bytes is that of Python's strings.
        ordered = self._ids.execute("select number from ids order by id")
        by_id = np.fromiter((number for (number,) in ordered), np.int64)
        bounds = np.frombuffer(self._bounds, np.int64)
        writer.arrays("kept_documents", bounds=bounds, by_id=by_id)
        content = np.load(writer.folder / _CONTENT, mmap_mode="r")
        return KeptDocuments(np.asarray(content), bounds, by_id)

    def _enter(self, id: str, number: int) -> None:
        try:
            self._ids.execute("insert into ids values (?, ?)", [id.encode(), number])
        except sqlite3.IntegrityError:
            raise id_clash(id) from None


@contextmanager
def document_keeper(folder: Path, earlier: Model | None) -> Iterator[DocumentKeeper]:
    """A keeper that starts with the `earlier` model's documents, and has its files in `folder`."""
    try:
        with (
            tempfile.TemporaryFile(dir=folder) as content,
            closing(sqlite3.connect(fresh_path(folder))) as ids,
        ):
            keeper = DocumentKeeper(content, ids)
            if earlier:
                keeper.carry_over(earlier)
            yield keeper
    except sqlite3.OperationalError as error:
        raise OSError(f"--keep-documents cannot keep its list of ids: {error}") from error
