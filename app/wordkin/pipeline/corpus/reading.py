"""Reading the corpus, once and in order, into batches that tasks tokenise."""

import hashlib
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from itertools import compress, groupby, tee
from pathlib import Path

import numpy as np
from pydantic import BaseModel

from wordkin.pipeline.corpus.keeping import DocumentKeeper, id_clash
from wordkin.pipeline.corpus.opening import CorpusFiles
from wordkin.pipeline.corpus.shards import Shard
from wordkin.pipeline.corpus.tokenizing import Batch, tokenize
from wordkin.pipeline.corpus.vocabulary import unmatched_patterns
from wordkin.pipeline.runtime.runner import Runner, fresh_path
from wordkin.readers.corpus import Part, joined
from wordkin.readers.formats import format_of
from wordkin.readers.parsing import load_parser
from wordkin.readers.sources import Source
from wordkin.recipe import Recipe
from wordkin.store.kept_shards import SEEN_LINES
from wordkin.store.parts import unpack_names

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
    corpus: CorpusFiles,
    recipe: Recipe,
    folder: Path,
    tally: CorpusTally,
    keeper: DocumentKeeper | None = None,
) -> list[Shard]:
    """Add the sources to the shards in `folder` and to their tally, and return all shards."""
    sources = corpus.sources
    parsing = recipe.uses("dependency") or recipe.reading.lemmas
    if parsing and any(format_of(source, recipe.reading) != "conllu" for source in sources):
        load_parser(recipe.reading.parser)  # a missing parser is reported before any work
    files = corpus.open(runner)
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
    shards = [Shard(folder / name) for name in tally.shards]
    for warning in unmatched_patterns(recipe.selection, (unpack_names(s.names()) for s in shards)):
        runner.progress.warn(warning)
    return shards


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
        self, files: Iterator[tuple[Source, Iterator[Part]]], parsing: bool
    ) -> Iterator[Batch]:
        reading = self._recipe.reading
        for parsed, group in groupby(files, lambda file: format_of(file[0], reading) == "conllu"):
            limit = _PARSED_SHARD_BYTES if parsed or parsing else SHARD_BYTES
            writer = _BatchWriter(self._runner.folder, limit, parsed)
            with closing(writer):
                for source, parts in group:
                    yield from self._read(source, parts, writer)
                if writer.size:
                    yield self._counted(writer.finish())
        self._tally.digest = self._digest.hexdigest()

    def _read(
        self, source: Source, parts: Iterator[Part], writer: "_BatchWriter"
    ) -> Iterator[Batch]:
        tally, keeper, is_new = self._tally, self._keeper, self._is_new
        has_ids, kept, is_counted = self._recipe.has_document_vectors, list[Part](), False
        tally.files += 1
        for part in parts:
            units, kinds = part.units, part.kinds or bytes(len(part.units))
            if type(part.content) is not str:
                self._warn(source, part)
            if is_new:
                new = [is_new(unit.encode(errors="replace")) for unit in units]
                units, kinds = list(compress(units, new)), bytes(compress(kinds, new))
            if not is_counted and (units or keeper):
                tally.documents, is_counted = tally.documents + 1, True
            if units:
                text = ("\n".join(units) + "\n").encode("utf-8", "replace")
                while rest := writer.add(text, kinds, tally.documents - 1):
                    yield self._counted(writer.finish())
                    text, kinds = rest
            if keeper:  # a kept document stays whole
                kept.append(part)
            if part.id is not None:
                if has_ids and is_counted:
                    tally.document_ids.append(part.id)
                if keeper:
                    keeper.keep(part.id, joined(kept), source)
                    kept = []
                is_counted = False

    def _warn(self, source: Source, part: Part) -> None:
        for warning in getattr(part.content, "warnings", ()):
            self._runner.progress.warn_of_file(f"{part.id or source.name} {warning}")

    def _counted(self, batch: Batch) -> Batch:
        with batch.path.open("rb") as file:
            hashlib.file_digest(file, lambda: self._digest)
        self._digest.update(batch.unit_documents.data)
        self._tally.units += len(batch.unit_documents)
        return batch


class _BatchWriter:
    """Writes units to a file. A batch ends with the line that reaches `limit` bytes."""

    def __init__(self, folder: Path, limit: int, parsed: bool) -> None:
        self._folder, self._limit, self._parsed = folder, limit, parsed
        self._start()

    def add(self, lines: bytes, kinds: bytes, document: int) -> tuple[bytes, bytes] | None:
        """Returns the lines that did not fit, and their kinds."""
        room, rest = self._limit - self.size, None
        if room <= 0:
            return lines, kinds
        if len(lines) > room and (end := lines.index(b"\n", room - 1) + 1) < len(lines):
            count = lines.count(b"\n", 0, end)
            lines, kinds, rest = lines[:end], kinds[:count], (lines[end:], kinds[count:])
        self.size += self._file.write(lines)
        self._kinds += kinds
        self._documents += [document] * len(kinds)
        return rest

    def finish(self) -> Batch:
        self._file.close()
        documents, kinds = np.array(self._documents, np.int64), np.array(self._kinds, np.uint8)
        batch = Batch(self._path, documents, self._parsed, kinds)
        self._start()
        return batch

    def close(self) -> None:
        self._file.close()
        self._path.unlink()

    def _start(self) -> None:
        self._path, self.size = fresh_path(self._folder), 0
        self._file = self._path.open("wb", buffering=2**20)
        self._documents, self._kinds = list[int](), bytearray()
