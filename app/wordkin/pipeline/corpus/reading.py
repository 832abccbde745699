"""Reading the corpus, once and in order, into batches that tasks tokenise."""

import hashlib
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from itertools import chain, groupby, starmap, tee
from pathlib import Path

import numpy as np
from pydantic import BaseModel

from wordkin.pipeline.corpus.keeping import DocumentKeeper, id_clash
from wordkin.pipeline.corpus.opening import open_files
from wordkin.pipeline.corpus.shards import Shard
from wordkin.pipeline.corpus.tokenizing import Batch, tokenize
from wordkin.pipeline.runtime.runner import Runner, fresh_path
from wordkin.readers.formats import format_of
from wordkin.readers.parsing import load_parser
from wordkin.readers.plain import Unit
from wordkin.readers.sources import Source
from wordkin.recipe import Recipe
from wordkin.store.kept_shards import SEEN_LINES

SHARD_BYTES = 32 * 2**20
_PARSED_SHARD_BYTES = 2 * 2**20  # parses are Python objects, and spaCy is slow


class CorpusTally(BaseModel):
    """What has been read into a folder of shards. An update carries it on."""

    shards: list[str] = []
    files: int = 0
    units: int = 0
    documents: int = 0
    document_ids: list[str] = []  # kept only where documents are contexts
    digest: str = ""


def read_corpus(
    runner: Runner,
    sources: Sequence[Source],
    recipe: Recipe,
    folder: Path,
    tally: CorpusTally,
    keeper: DocumentKeeper | None = None,
) -> list[Shard]:
    """Add the sources to the shards in `folder` and to their tally, and return all shards."""
    parsing = recipe.uses("dependency") or recipe.reading.lemmas
    if parsing and any(format_of(source, recipe.reading) != "conllu" for source in sources):
        load_parser(recipe.reading.parser)  # a missing parser is reported before any work
    files = open_files(runner, sources, recipe.reading)
    with closing(files), _repeat_filter(folder, recipe.reading.dedupe) as is_new:
        batches, awaited = tee(
            _Reader(runner, recipe, tally, is_new, keeper).batches(files, parsing)
        )
        # Progress is told in files, or for a single file in shards.
        run = runner.shared_map if len(sources) > 1 else runner.stream
        for shard in run(partial(tokenize, folder, recipe), batches):
            tally.shards.append(shard.folder.name)
            next(awaited).path.unlink()
    for document_id, times in Counter(tally.document_ids).most_common(1):
        if times > 1:
            raise id_clash(document_id)
    return [Shard(folder / name) for name in tally.shards]


@contextmanager
def _repeat_filter(folder: Path, dedupe: bool) -> Iterator[Callable[[bytes], bool] | None]:
    """The hashes of seen lines stay on disk, so that they need no share of a memory budget."""
    if not dedupe:
        yield None
        return
    try:
        with closing(sqlite3.connect(folder / SEEN_LINES)) as seen, seen:
            seen.execute("create table if not exists seen (hash blob primary key) without rowid")

            def is_new(line: bytes) -> bool:
                digest = hashlib.blake2b(b" ".join(line.split()), digest_size=16).digest()
                return seen.execute("insert or ignore into seen values (?)", [digest]).rowcount > 0

            yield is_new
    except sqlite3.OperationalError as error:
        raise OSError(f"--dedupe cannot keep its list of lines: {error}") from error


class _Reader:
    def __init__(
        self,
        runner: Runner,
        recipe: Recipe,
        tally: CorpusTally,
        is_new: Callable[[bytes], bool] | None,
        keeper: DocumentKeeper | None,
    ) -> None:
        self._keeper = keeper
        self._runner, self._recipe, self._tally, self._is_new = runner, recipe, tally, is_new
        self._digest = hashlib.sha256(tally.digest.encode())

    def batches(
        self, files: Iterator[tuple[Source, Iterator[Unit]]], parsing: bool
    ) -> Iterator[Batch]:
        reading = self._recipe.reading
        for parsed, group in groupby(files, lambda file: format_of(file[0], reading) == "conllu"):
            limit = _PARSED_SHARD_BYTES if parsed or parsing else SHARD_BYTES
            lines = chain.from_iterable(starmap(self._lines, group))
            for first in lines:
                yield self._batch(chain([first], lines), limit, parsed)
        self._tally.digest = self._digest.hexdigest()

    def _batch(self, lines: Iterator[tuple[bytes, int]], limit: int, parsed: bool) -> Batch:
        path, documents, size = fresh_path(self._runner.folder), [], 0
        with path.open("wb", buffering=2**20) as file:
            for line, document in lines:
                size += file.write(line)
                documents.append(document)
                if size >= limit:
                    break
        batch = Batch(path, np.array(documents, np.int64), parsed)
        with path.open("rb") as file:
            hashlib.file_digest(file, lambda: self._digest)
        self._digest.update(batch.unit_documents.data)
        self._tally.units += len(documents)
        return batch

    def _lines(self, source: Source, units: Iterator[Unit]) -> Iterator[tuple[bytes, int]]:
        """Each line to count, with the number of its document."""
        tally, keeper, is_new = self._tally, self._keeper, self._is_new
        tally.files += 1
        format = format_of(source, self._recipe.reading)
        first, number = None, 0  # the current document's first unit, and its place in the file
        for unit in units:
            line = unit.text.encode("utf-8", "replace") + b"\n"  # JSON may hold a lone surrogate
            counted = is_new is None or is_new(line)
            if not (counted or keeper):  # a kept document stays whole
                continue
            if first is None or unit.document != first.document:
                if first:
                    self._close(first, f"{source.name}#{number}", format)
                first, number = unit, number + 1
                tally.documents += 1
            if keeper:
                keeper.add(unit, format)
            if counted:
                yield line, tally.documents - 1
        if first:
            self._close(first, source.name if number == 1 else f"{source.name}#{number}", format)

    def _close(self, first: Unit, default_id: str, format: str) -> None:
        id = first.document_id or default_id
        if self._recipe.has_document_vectors:
            self._tally.document_ids.append(id)
        if self._keeper:
            self._keeper.finish(id, first.title, format)
