"""Reading the corpus, once and in order, into batches that tasks tokenise."""

import hashlib
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from itertools import chain, groupby, islice, tee
from pathlib import Path

import numpy as np
from pydantic import BaseModel

from wordkin.errors import InputError
from wordkin.pipeline.corpus.keeping import DocumentKeeper
from wordkin.pipeline.corpus.shards import Shard
from wordkin.pipeline.corpus.tokenizing import Batch, tokenize
from wordkin.pipeline.runtime.runner import Runner, fresh_path
from wordkin.recipe import Recipe
from wordkin.store.kept_documents import KeptDocument
from wordkin.text.files.diagnosis import diagnose
from wordkin.text.files.sources import Source, display
from wordkin.text.files.units import Unit, format_of, read_units
from wordkin.text.words.sentences import load_parser

SHARD_BYTES = 32 * 2**20
_PARSED_SHARD_BYTES = 2 * 2**20  # parses are Python objects, and spaCy is slow
_DIAGNOSED_FILES, _DIAGNOSED_UNITS = 100, 200
SEEN_LINES = "seen-lines.sqlite"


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
    with _repeat_filter(folder, recipe.reading.dedupe) as is_new:
        reader = _Reader(runner, recipe, tally, is_new, keeper)
        batches, awaited = tee(reader.batches(sources, parsing))
        for shard in runner.stream(partial(tokenize, folder, recipe), batches):
            tally.shards.append(shard.folder.name)
            next(awaited).path.unlink()
    for document_id, times in Counter(tally.document_ids).most_common(1):
        if times > 1:
            raise InputError(
                f"{times} documents have the id {document_id!r}. "
                "Give each its own, by --id-field or by its file's name."
            )
    return [Shard(folder / name) for name in tally.shards]


@contextmanager
def _repeat_filter(folder: Path, dedupe: bool) -> Iterator[Callable[[bytes], bool]]:
    """The hashes of seen lines stay on disk, so that they need no share of a memory budget."""
    if not dedupe:
        yield lambda line: True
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
        is_new: Callable[[bytes], bool],
        keeper: DocumentKeeper | None,
    ) -> None:
        self._keeper = keeper
        self._runner, self._recipe, self._tally, self._is_new = runner, recipe, tally, is_new
        self._digest = hashlib.sha256(tally.digest.encode())
        self._warned = set[str]()

    def batches(self, sources: Sequence[Source], parsing: bool) -> Iterator[Batch]:
        reading = self._recipe.reading
        for parsed, group in groupby(sources, lambda s: format_of(s, reading) == "conllu"):
            limit = _PARSED_SHARD_BYTES if parsed or parsing else SHARD_BYTES
            lines = chain.from_iterable(self._lines(source, parsed) for source in group)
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

    def _lines(self, source: Source, parsed: bool) -> Iterator[tuple[bytes, int]]:
        tally, units = self._tally, read_units(source, self._recipe.reading)
        head = list(islice(units, _DIAGNOSED_UNITS))
        if not head and source.named_outright:
            raise InputError(f"{display(source.location)} is empty. Give a file that holds text.")
        if not parsed and tally.files < _DIAGNOSED_FILES:
            self._diagnose(source, head)
        tally.files += 1
        own_ids, texts, current = [], list[list[str]](), None
        for unit in chain(head, units):
            line = f"{unit.text}\n".encode(errors="replace")  # JSON may hold a lone surrogate
            if not self._is_new(line):
                continue
            if unit.document != current:
                current = unit.document
                tally.documents += 1
                if self._recipe.has_document_vectors or self._keeper:
                    own_ids.append(unit.document_id)
                    texts.append([])
            if self._keeper:
                texts[-1].append(unit.text)
            yield line, tally.documents - 1
        tally.document_ids += [
            own or (source.name if len(own_ids) == 1 else f"{source.name}#{number}")
            for number, own in enumerate(own_ids, 1)
        ]
        if self._keeper and texts:
            for name, lines in zip(tally.document_ids[-len(texts) :], texts, strict=True):
                self._keeper.add(KeptDocument(name, None, "\n".join(lines)))

    def _diagnose(self, source: Source, head: list[Unit]) -> None:
        for warning in diagnose([unit.text[:2000] for unit in head], self._recipe.reading):
            if warning not in self._warned:
                self._warned.add(warning)
                self._runner.progress.warn(f"{display(source.name)} {warning}")
