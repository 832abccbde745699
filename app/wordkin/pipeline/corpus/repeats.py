"""Leaving out text that is counted already: copies of a file, and what an update has seen before.

Old text is recognised by hashing the word sequences in the model's own shards. So it needs no
list of files, and holds whatever a file's name, format, encoding or line ends.
"""

import shutil
from collections.abc import Collection, Sequence
from functools import partial
from itertools import compress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wordkin.arrays import Array
from wordkin.pipeline.corpus.shards import UNIT_END, Shard
from wordkin.pipeline.corpus.tokenizing import Batch, tokenize
from wordkin.pipeline.runtime.jit import kernel
from wordkin.pipeline.runtime.runner import Runner
from wordkin.recipe import Recipe

# New text repeats old lines by chance. So a file is old only if this share of its words is in
# counted units, or the smaller share if its name was counted too.
_OLD_SHARE, _OLD_SHARE_IF_NAMED = 0.5, 0.1
_NO_CHANCE_REPEAT = 30  # words; a document so long is left out even of a new file


class ReadFile(NamedTuple):
    name: str
    documents: slice  # among those just read
    digest: bytes | None  # of its units, if it has any


class Read(NamedTuple):
    """What a build or an update has just read."""

    files: list[ReadFile]
    ids: list[str]  # of the documents, if the tally keeps them

    @property
    def documents(self) -> int:
        return int(self.files[-1].documents.stop) if self.files else 0


class Earlier(NamedTuple):
    """What the model has counted. Names and ids are known only where its ledger kept them."""

    shards: Sequence[Shard]
    names: Collection[str]
    ids: Collection[str]


def without_repeats(
    runner: Runner, recipe: Recipe, batches: list[Batch], read: Read, earlier: Earlier
) -> tuple[list[Batch], Read]:
    """What is left to count, with its documents numbered anew. Names each file that loses text."""
    documents = np.concatenate([np.empty(0, np.int64), *(b.unit_documents for b in batches)])
    matches = _matches(runner, recipe, batches, earlier.shards) if earlier.shards else None
    fresh, originals = np.ones(len(documents), bool), dict[bytes | None, str]()
    for file in (file for file in read.files if file.digest):
        units = slice(*np.searchsorted(documents, [file.documents.start, file.documents.stop]))
        warning = None
        if (original := originals.setdefault(file.digest, file.name)) != file.name:
            fresh[units], warning = False, f"is not counted again: it is a copy of {original}."
        elif matches:
            own, ids = documents[units] - file.documents.start, read.ids[file.documents]
            fresh[units], warning = _judge(recipe, file, own, matches.of(units), ids, earlier)
        if warning:
            runner.progress.warn_of_file(f"{file.name} {warning}")
    is_left = np.bincount(documents[fresh], minlength=read.documents) > 0
    numbers, left = np.append(0, np.cumsum(is_left)), []
    for batch in batches:
        own, fresh = np.split(fresh, [len(batch.unit_documents)])
        if own.any():
            left.append(_select(batch._replace(unit_documents=numbers[batch.unit_documents]), own))
    files = [
        file._replace(documents=slice(*numbers[[file.documents.start, file.documents.stop]]))
        for file in read.files
        if is_left[file.documents].any()
    ]
    # Vectors need one id for each document. Otherwise a copy's id is worth remembering too.
    ids = list(compress(read.ids, is_left)) if recipe.has_document_vectors else read.ids
    return left, Read(files, ids)


class _Matches(NamedTuple):
    """For each new unit: its hash, its number of words, and how often the model has counted it."""

    hashes: Array
    words: Array
    times: Array

    def of(self, units: slice) -> "_Matches":
        return _Matches(*(column[units] for column in self))

    @property
    def known(self) -> Array:
        """A line that was counted twice accounts for only its first two occurrences."""
        order = np.argsort(self.hashes, kind="stable")
        occurrence = np.empty(len(order), np.int64)
        ordered = self.hashes[order]
        occurrence[order] = np.arange(len(order)) - np.searchsorted(ordered, ordered)
        return np.asarray(occurrence < self.times)


def _judge(
    recipe: Recipe,
    file: ReadFile,
    documents: Array,
    matches: _Matches,
    ids: Sequence[str],
    earlier: Earlier,
) -> tuple[Array, str | None]:
    """Which of a file's units to count, and what to say if not all."""
    count, words, known = file.documents.stop - file.documents.start, matches.words, matches.known
    sizes, repeated = (np.bincount(documents, w, count) for w in (words, words * known))
    least = _OLD_SHARE_IF_NAMED if file.name in earlier.names else _OLD_SHARE
    is_old_file, is_repeat = repeated.sum() > least * sizes.sum(), repeated == sizes
    if is_old_file:
        dropped = known | is_repeat[documents]
    else:
        dropped = (is_repeat & (sizes >= _NO_CHANCE_REPEAT))[documents]
    if dropped.all():
        return ~dropped, "is not counted again: the model has all of its text."
    if needs_ids(recipe):
        revised = is_old_file & (repeated > _OLD_SHARE * sizes)
        # A numbered id, such as a.txt#2, marks a revision only where it may not recur.
        numbers_count = recipe.has_document_vectors and (is_old_file or recipe.keep_documents)
        for number, id in enumerate(ids):
            if id in earlier.ids and (numbers_count or not id.startswith(f"{file.name}#")):
                revised[number] = True
        if (revised := revised[documents] & ~dropped).any():
            return ~(dropped | revised), (
                "has changed, and its changed documents are not counted again, since with "
                "--min-docs or document vectors each may count only once. Build anew to count them."
            )
    if not words[dropped].any():
        return ~dropped, None
    return ~dropped, (
        f"was partly counted before, so only its {words[~dropped].sum():,} new words of "
        f"{words.sum():,} are added."
    )


def needs_ids(recipe: Recipe) -> bool:
    """A revision would vouch for its original's secrets, or give one id two vectors."""
    return recipe.selection.min_docs > 1 or recipe.has_document_vectors


def _matches(
    runner: Runner, recipe: Recipe, batches: list[Batch], old: Sequence[Shard]
) -> _Matches:
    probes = runner.run(partial(_probe, runner.folder, recipe), batches)
    empty = (np.empty(0, np.uint64), np.empty(0, np.int64))
    hashes, words = map(np.concatenate, zip(empty, *probes, strict=True))
    distinct, places = np.unique(hashes, return_inverse=True)
    times = np.zeros(len(distinct), np.int64)
    for counted in runner.stream(_counted_hashes, old):
        times += np.searchsorted(counted, distinct, "right") - np.searchsorted(counted, distinct)
    return _Matches(hashes, words, times[places])


def _probe(folder: Path, recipe: Recipe, batch: Batch) -> tuple[Array, Array]:
    """The hash of each of a batch's lines, and its number of words."""
    lines = np.arange(len(batch.unit_documents))
    shard = tokenize(folder, recipe, batch._replace(unit_documents=lines))
    found = _hash_groups(shard["tokens"], shard.names(), shard["unit_documents"], len(lines))
    shutil.rmtree(shard.folder)
    return found


def _counted_hashes(shard: Shard) -> Array:
    """Sorted. Documents' too, as format 1 read Markdown's paragraphs as documents of lines."""
    tokens, names = shard["tokens"], shard.names()
    _, documents, sizes = np.unique(
        shard["unit_documents"], return_inverse=True, return_counts=True
    )
    units = _hash_groups(tokens, names, np.arange(len(documents)), len(documents))[0]
    wholes = _hash_groups(tokens, names, documents, len(sizes))[0][sizes > 1]
    return np.sort(np.concatenate([units, wholes]))


@kernel
def _hash_groups(tokens: Array, names: Array, groups: Array, count: int) -> tuple[Array, Array]:
    """A 64-bit FNV-1a hash of the words in each group of units, and their number."""
    basis, prime = np.uint64(0xCBF29CE484222325), np.uint64(0x100000001B3)
    spellings, word = np.full(len(names) + 1, basis), 0
    for byte in names:
        spellings[word] = (spellings[word] ^ np.uint64(byte)) * prime
        word += byte == 0
    hashes, words, unit = np.full(count, basis), np.zeros(count, np.int64), 0
    for token in tokens:
        if token >= 0:
            mixed = (hashes[groups[unit]] ^ spellings[token]) * prime
            hashes[groups[unit]] = mixed ^ (mixed >> np.uint64(32))
            words[groups[unit]] += 1
        unit += token == UNIT_END
    return hashes, words


def _select(batch: Batch, units: Array) -> Batch:
    if not units.all():
        lines = batch.path.read_bytes().split(b"\n")
        batch.path.write_bytes(b"\n".join([*compress(lines, units.tolist()), b""]))
    documents, kinds = batch.unit_documents[units], batch.unit_kinds[units]
    return batch._replace(unit_documents=documents, unit_kinds=kinds)
