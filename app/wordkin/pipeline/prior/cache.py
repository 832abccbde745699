"""The vectors that an encoder has given so far, kept between builds."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager

import numpy as np

from wordkin.arrays import Array
from wordkin.errors import InputError
from wordkin.system import cache_folder

STORED_TYPE = np.float16
_WAIT_SECONDS = 60  # for another build that is writing to the same file


class VectorCache:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        database.execute("CREATE TABLE IF NOT EXISTS vectors (word TEXT PRIMARY KEY, vector BLOB)")

    def get(self, word: str) -> Array | None:
        row = self._database.execute("SELECT vector FROM vectors WHERE word = ?", [word]).fetchone()
        return np.frombuffer(row[0], STORED_TYPE) if row else None

    def add(self, words: Sequence[str], vectors: Array) -> None:
        """Each call is committed, so an interrupted build loses little."""
        rows = zip(words, map(bytes, vectors.astype(STORED_TYPE)), strict=True)
        with self._database:
            self._database.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows)


@contextmanager
def open_cache(encoder_id: str) -> Iterator[VectorCache]:
    path = cache_folder() / f"{encoder_id}.sqlite"
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)  # it holds corpora's words
        with closing(sqlite3.connect(path, timeout=_WAIT_SECONDS)) as database:
            yield VectorCache(database)
    except (OSError, sqlite3.Error) as error:
        raise InputError(
            f"Cannot use the prior's cache {path}: {error}. Delete that file if it is damaged, "
            "or name another folder in WORDKIN_CACHE."
        ) from error
