"""Indexing the kept documents by their word trigrams, for `/reuse` with `archive=true`.

Each batch of text is sorted into a file of its own. The files are then merged a range of hashes
at a time, so memory does not grow with the archive.
"""

import mmap
from array import array
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wordkin.arrays import Array
from wordkin.errors import LimitExceeded
from wordkin.pipeline.runtime.runner import Runner, fresh_path
from wordkin.store.archive_index import BLOCK_BITS, MOST_BLOCKS_PER_TRIGRAM, entries_for
from wordkin.store.kept_documents import KeptDocuments
from wordkin.store.writer import ModelWriter
from wordkin.text.fingerprints import Fingerprinter

_BLOCK = 2_000  # characters; a check reads three blocks for each that the index names
_BATCH = 2**23  # characters
_MERGED_AT_ONCE = 2**22  # entries
_RANGE_BITS = 12
_RANGE_STARTS = np.arange(2**_RANGE_BITS, dtype=np.uint64) << np.uint64(64 - _RANGE_BITS)


class _Batch(NamedTuple):
    first_block: int
    blocks: list[str]


class _SortedFile(NamedTuple):
    path: Path
    bounds: Array  # where each range of hashes starts in it, and the last ends


def store_archive_index(runner: Runner, writer: ModelWriter, kept: KeptDocuments) -> None:
    places = array("q")
    files = runner.run(partial(_sort_batch, runner.folder), _batches(kept, places))
    with writer.open_array("archive_index", "entries", np.uint64) as entries:
        for merged in _merged(files):
            entries.write(merged.data)
    for file in files:
        file.path.unlink()
    documents, starts, stops = np.array(places, np.int64).reshape(-1, 3).T
    writer.arrays("archive_index", documents=documents, starts=starts, stops=stops)


def _batches(kept: KeptDocuments, places: "array[int]") -> Iterator[_Batch]:
    """Each block's document, start and stop are added to `places` as it passes."""
    batch, size = _Batch(0, []), 0
    for number in range(len(kept)):
        text = kept.text(number)
        for start, stop in _block_spans(text):
            places.extend([number, start, stop])
            batch.blocks.append(text[start:stop])
            if (size := size + stop - start) >= _BATCH:
                _release_pages(kept)
                yield batch
                batch, size = _Batch(len(places) // 3, []), 0
        if len(places) // 3 > 2**BLOCK_BITS:
            raise LimitExceeded(
                f"--keep-documents takes up to {2**BLOCK_BITS:,} blocks of {_BLOCK:,} characters."
            )
    _release_pages(kept)
    yield batch


def _release_pages(kept: KeptDocuments) -> None:
    """Text that has been read would otherwise count against a memory budget."""
    mapping = getattr(kept.content.base, "base", None)
    if isinstance(mapping, mmap.mmap) and hasattr(mmap, "MADV_DONTNEED"):
        mapping.madvise(mmap.MADV_DONTNEED)


def _block_spans(text: str) -> Iterator[tuple[int, int]]:
    """Blocks end at a space where there is one."""
    start = 0
    while len(text) - start > _BLOCK:
        stop = text.rfind(" ", start + _BLOCK // 2, start + _BLOCK) + 1 or start + _BLOCK
        yield start, stop
        start = stop
    yield start, len(text)


def _sort_batch(folder: Path, batch: _Batch) -> _SortedFile:
    fingerprinter, found = Fingerprinter(), [np.empty(0, np.uint64)]
    for block, text in enumerate(batch.blocks, batch.first_block):
        found.append(entries_for(fingerprinter.trigrams(text), block))
    entries, path = _thinned(np.concatenate(found)), fresh_path(folder)
    path.write_bytes(entries.data)
    return _SortedFile(path, np.append(np.searchsorted(entries, _RANGE_STARTS), len(entries)))


def _merged(files: list[_SortedFile]) -> Iterator[Array]:
    bounds = np.sum([file.bounds for file in files], axis=0)
    cuts = np.unique(bounds // _MERGED_AT_ONCE, return_index=True)[1].tolist()
    for first, last in pairwise([*cuts, len(_RANGE_STARTS)]):
        pieces = [
            np.fromfile(path, np.uint64, own[last] - own[first], offset=8 * own[first])
            for path, own in files
        ]
        yield _thinned(np.concatenate(pieces))


def _thinned(entries: Array) -> Array:
    """Sorted, with none twice, and with only the first blocks of a trigram that many have."""
    entries.sort()
    keep = np.ones(len(entries), bool)
    keep[1:] = entries[1:] != entries[:-1]
    entries = entries[keep]
    trigrams, most = entries >> np.uint64(BLOCK_BITS), MOST_BLOCKS_PER_TRIGRAM
    keep = np.ones(len(entries), bool)
    keep[most:] = trigrams[most:] != trigrams[:-most]
    return np.asarray(entries[keep])
