"""Reading the corpus, once and in order, into batches that tasks tokenise."""

import hashlib
import sqlite3
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from itertools import compress, groupby, tee
from pathlib import Path

from pydantic import BaseModel

from wordkin.pipeline.corpus import repeats
from wordkin.pipeline.corpus.batching import BatchWriter
from wordkin.pipeline.corpus.keeping import DocumentKeeper, id_clash
from wordkin.pipeline.corpus.opening import CorpusFiles
from wordkin.pipeline.corpus.shards import Shard
from wordkin.pipeline.corpus.tokenizing import Batch, tokenize
from wordkin.pipeline.corpus.vocabulary import unmatched_patterns
from wordkin.pipeline.runtime.runner import Map, Runner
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
    """What has been counted into a folder of shards. An update carries it on."""

    shards: list[str] = []
    files: int = 0
    file_names: list[str] = []
    units: int = 0
    documents: int = 0
    document_ids: list[str] = []  # where documents are contexts, or --min-docs meets updates
    digest: str = ""


def read_corpus(
    runner: Runner,
    corpus: CorpusFiles,
    recipe: Recipe,
    folder: Path,
    tally: CorpusTally,
    keeper: DocumentKeeper | None = None,
) -> list[Shard]:
    """Add the corpus to the shards in `folder` and to their tally, and return all shards."""
    several, is_updatable = len(corpus.sources) > 1, folder != runner.folder
    keeps_ids = recipe.has_document_vectors or (is_updatable and repeats.needs_ids(recipe))
    screens = bool(tally.shards) or (several and recipe.selection.min_docs > 1)
    with _repeat_filter(folder, recipe.reading.dedupe) as is_new:
        reader = _Reader(runner, recipe, is_new, keeper, keeps_ids, hashes=screens)
        with closing(reader.batches(corpus)) as batches:
            read = reader.read
            if screens:
                old = [Shard(folder / name) for name in tally.shards]
                earlier = repeats.Earlier(old, set(tally.file_names), set(tally.document_ids))
                left, read = repeats.without_repeats(runner, recipe, list(batches), read, earlier)
            # Progress is told in files, or for a single file in shards.
            run = runner.shared_map if several else runner.stream
            _tokenize(run, recipe, folder, left if screens else batches, tally)
    tally.files, tally.documents = tally.files + len(read.files), tally.documents + read.documents
    tally.file_names += [file.name for file in read.files]
    tally.document_ids += read.ids
    for document_id, times in Counter(tally.document_ids).most_common(1):
        if times > 1 and recipe.has_document_vectors:
            raise id_clash(document_id)
    shards = [Shard(folder / name) for name in tally.shards]
    for warning in unmatched_patterns(recipe.selection, (unpack_names(s.names()) for s in shards)):
        runner.progress.warn(warning)
    return shards


def _tokenize(
    run: Map, recipe: Recipe, folder: Path, batches: Iterable[Batch], tally: CorpusTally
) -> None:
    digest = hashlib.sha256(tally.digest.encode())
    numbered = (b._replace(unit_documents=b.unit_documents + tally.documents) for b in batches)
    sent, awaited = tee(numbered)
    for shard, batch in zip(run(partial(tokenize, folder, recipe), sent), awaited, strict=True):
        with batch.path.open("rb") as file:
            hashlib.file_digest(file, lambda: digest)
        batch.path.unlink()
        digest.update(batch.unit_documents.data)
        tally.shards.append(shard.folder.name)
        tally.units += len(batch.unit_documents)
        tally.digest = digest.hexdigest()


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
    """Numbers the documents from 0, and hands each to the keeper whole."""

    def __init__(
        self,
        runner: Runner,
        recipe: Recipe,
        is_new: Callable[[bytes], bool] | None,
        keeper: DocumentKeeper | None,
        keeps_ids: bool,
        hashes: bool,
    ) -> None:
        self._runner, self._recipe, self._is_new, self._keeper = runner, recipe, is_new, keeper
        self._keeps_ids, self._hashes, self.read = keeps_ids, hashes, repeats.Read([], [])

    def batches(self, corpus: CorpusFiles) -> Generator[Batch, None, None]:
        reading = self._recipe.reading
        parsing = self._recipe.uses("dependency") or reading.lemmas
        if parsing and any(format_of(source, reading) != "conllu" for source in corpus.sources):
            load_parser(reading.parser)  # a missing parser is reported before any work
        with closing(corpus.open(self._runner)) as files:
            for parsed, group in groupby(files, lambda f: format_of(f[0], reading) == "conllu"):
                limit = _PARSED_SHARD_BYTES if parsed or parsing else SHARD_BYTES
                with closing(BatchWriter(self._runner.folder, limit, parsed)) as writer:
                    for source, parts in group:
                        yield from self._file(source, parts, writer)
                    if writer.size:
                        yield writer.finish()

    def _file(self, source: Source, parts: Iterator[Part], writer: BatchWriter) -> Iterator[Batch]:
        keeper, is_new, digest = self._keeper, self._is_new, hashlib.sha256()
        first = number = self.read.documents
        whole, is_counted, is_empty = list[Part](), False, True
        for part in parts:
            units, kinds, is_empty = part.units, part.kinds or bytes(len(part.units)), False
            for warning in getattr(part.content, "warnings", ()):
                self._runner.progress.warn_of_file(f"{part.id or source.name} {warning}")
            if self._hashes:
                digest.update("\n".join([*units, ""]).encode(errors="replace"))
            if is_new:
                new = [is_new(unit.encode(errors="replace")) for unit in units]
                units, kinds = list(compress(units, new)), bytes(compress(kinds, new))
            if units:
                text, is_counted = ("\n".join(units) + "\n").encode("utf-8", "replace"), True
                while rest := writer.add(text, kinds, number):
                    yield writer.finish()
                    text, kinds = rest
            if keeper:
                whole.append(part)
            if part.id is not None:
                if keeper:
                    keeper.keep(part.id, joined(whole), source)
                    whole, is_counted = [], True
                if self._keeps_ids and is_counted:
                    self.read.ids.append(part.id)
                number, is_counted = number + is_counted, False
        own = None if is_empty else digest.digest()
        self.read.files.append(repeats.ReadFile(source.name, slice(first, number), own))
