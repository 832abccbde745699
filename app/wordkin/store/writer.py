"""Writing the parts of a version into a draft folder."""

import dataclasses
import filecmp
import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import IO, Any

import faiss
import numpy as np
from numpy.typing import DTypeLike

from wordkin.arrays import Array, Rows
from wordkin.encoder.files import TextEncoders
from wordkin.store.checksums import checksum
from wordkin.store.manifest import FORMAT_VERSION, Manifest, PartName, StoredFile, Summary
from wordkin.store.model import INDEX_FIELD, file_name, map_fields, write_manifest
from wordkin.store.packed_counts import PackedRows, open_window_counts
from wordkin.store.parts import BIG_COUNT, WindowCounts, pack_names

NARROW_CELLS = 2**31  # offsets into fewer take 32 bits


def row_lengths(rows: Rows) -> Array:
    return np.asarray(np.sqrt(rows.sums(np.square(rows.data, dtype=np.float64))))


class ModelWriter:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._fields: dict[PartName, list[str]] = {}

    def arrays(self, part: PartName, **arrays: Array | None) -> None:
        """Add fields to a part; `store.parts` says which each has."""
        for field, array in arrays.items():
            if array is not None:
                with self._path(part, field).open("wb") as file:
                    header = _header(array.dtype, array.shape)
                    np.lib.format.write_array_header_1_0(file, header)
                    file.write(np.ascontiguousarray(array).data)

    def vocabulary(
        self, words: Sequence[str], counts: Array | None, document_counts: Array | None
    ) -> None:
        alphabetical = np.array(sorted(range(len(words)), key=words.__getitem__), np.int32)
        self.arrays("vocabulary", names=pack_names(words), alphabetical=alphabetical)
        self.arrays("vocabulary", counts=counts, document_counts=document_counts)

    def index(self, index: Any) -> None:
        try:
            faiss.write_index(index, str(self._path("index", INDEX_FIELD)))
        except RuntimeError as error:
            raise OSError(f"FAISS could not write its index: {error}") from error

    def encoders(self, encoders: TextEncoders) -> None:
        """Each version has its encoders, so that it can be copied. The disk holds them once."""
        parts: tuple[PartName, ...] = ("encoder", "reranker")
        for part, files in zip(parts, encoders, strict=True):
            for field in dataclasses.fields(files) if files else ():
                self.arrays(part, **{field.name: getattr(files, field.name)})
                _link_to_twin(self.folder / file_name(part, field.name))

    def offsets(self, part: PartName, field: str, sizes: Iterable[Array]) -> None:
        """Where each of these runs of cells starts, and the last ends."""
        starts = np.cumsum(np.concatenate([[0], *sizes]))
        self.arrays(part, **{field: starts.astype(_offset_type(starts[-1]))})

    def weighted(self, blocks: Iterable[Rows], cells: int, contexts: Sequence[str]) -> None:
        """`cells` is their number, or more."""
        lengths = []
        with self.open_array("weighted", "data", np.float32) as file:
            for rows in self._layout("weighted", blocks, cells, contexts):
                file.write(rows.data.data)
                lengths.append(row_lengths(rows))
        self.arrays("weighted", lengths=np.concatenate(lengths))

    def counts(
        self, part: PartName, blocks: Iterable[Rows], cells: int, contexts: Sequence[str]
    ) -> None:
        written, big_at, big, row_sums = 0, [], [], []
        with self.open_array(part, "small", np.uint8) as file:
            for rows in self._layout(part, blocks, cells, contexts):
                file.write(np.minimum(rows.data, BIG_COUNT).astype(np.uint8).data)
                at = np.flatnonzero(rows.data >= BIG_COUNT)
                big_at.append(at + written)
                big.append(rows.data[at].astype(np.int64))
                row_sums.append(rows.sums(rows.data).astype(np.int64))
                written += len(rows.data)
        gathered = {"big_at": big_at, "big": big, "row_sums": row_sums}
        self.arrays(part, **{name: np.concatenate(arrays) for name, arrays in gathered.items()})

    def window_counts(
        self, blocks: Iterable[PackedRows], words: Sequence[str], terms: Array
    ) -> None:
        """The table is symmetric, but that multi-word `terms` have empty columns."""
        part: PartName = "window_counts"
        written, rest = 0, defaultdict[str, list[Array]](list)
        with (
            self.open_array(part, "low_ids", np.uint16) as ids,
            self.open_array(part, "sides", "u1") as sides,
        ):
            for rows in blocks:
                fields = rows._asdict()
                ids.write(fields.pop("low_ids").data)
                sides.write(fields.pop("sides").data)
                for name, array in fields.items():
                    rest[name].append(array + written if name.endswith("_at") else array)
                written += len(rows.sides)
        page_sizes = np.concatenate(rest.pop("page_sizes"))
        self.offsets(part, "page_starts", [page_sizes.ravel()])
        self.offsets(part, "indptr", [page_sizes.sum(axis=1)])
        for name, arrays in rest.items():
            dtype = _offset_type(written) if name.endswith("_at") else None
            self.arrays(part, **{name: np.concatenate(arrays, dtype=dtype)})
        self.arrays(part, names=pack_names(words))
        if len(terms):
            column_sums = np.concatenate(rest["row_sums"])
            column_sums[terms] = 0
            self.arrays(part, column_sums=column_sums)

    def written_window_counts(self) -> WindowCounts:
        return open_window_counts(
            **map_fields(self.folder, "window_counts", self._fields["window_counts"])
        )

    def stored_parts(self) -> dict[PartName, dict[str, StoredFile]]:
        """The size and checksum of each file written so far."""
        with ThreadPoolExecutor(2) as pool:
            pending = {
                part: {field: pool.submit(self._stored, part, field) for field in fields}
                for part, fields in self._fields.items()
            }
        return {
            part: {field: future.result() for field, future in futures.items()}
            for part, futures in pending.items()
        }

    def finish(self, summary: Summary, space_id: str | None = None) -> Manifest:
        """Write the manifest. Only vectors rotated onto an older space pass its `space_id`."""
        parts = self.stored_parts()
        space = {**parts["vocabulary"], **(parts.get("vectors") or parts["weighted"])}
        digest = hashlib.sha256("".join(file.sha256 for file in space.values()).encode())
        manifest = Manifest(
            **dict(summary),
            format_version=FORMAT_VERSION,
            created=datetime.now(UTC),
            space_id=space_id or digest.hexdigest()[:16],
            parts=parts,
        )
        write_manifest(self.folder, manifest)
        return manifest

    def _layout(
        self, part: PartName, blocks: Iterable[Rows], cells: int, contexts: Sequence[str]
    ) -> Iterator[Rows]:
        """Write the blocks' rows and columns as they pass by."""
        # scipy maps the two index arrays without a copy only if they share a type.
        index_type, indptr = _offset_type(cells), [np.zeros(1, np.int64)]
        with self.open_array(part, "indices", index_type) as file:
            for rows in blocks:
                file.write(rows.indices.astype(index_type, copy=False).data)
                indptr.append(rows.indptr[1:] + indptr[-1][-1])
                yield rows
        self.arrays(
            part, indptr=np.concatenate(indptr).astype(index_type), names=pack_names(contexts)
        )

    @contextmanager
    def open_array(self, part: PartName, field: str, dtype: DTypeLike) -> Iterator[IO[bytes]]:
        """For a flat array of any length. numpy leaves room in a header for that to grow."""
        with self._path(part, field).open("wb") as file:
            np.lib.format.write_array_header_1_0(file, _header(dtype, (0,)))
            start = file.tell()
            yield file
            length = (file.tell() - start) // np.dtype(dtype).itemsize
            file.seek(0)
            np.lib.format.write_array_header_1_0(file, _header(dtype, (length,)))

    def _path(self, part: PartName, field: str) -> Path:
        self._fields.setdefault(part, []).append(field)
        return self.folder / file_name(part, field)

    def _stored(self, part: PartName, field: str) -> StoredFile:
        path = self.folder / file_name(part, field)
        return StoredFile(size=path.stat().st_size, sha256=checksum(path))


def _link_to_twin(path: Path) -> None:
    """Replace a draft's file by a hard link to the same bytes elsewhere in the models folder."""
    link = path.with_name("link")
    for other in path.parents[2].glob(f"*/[!.]*/{path.name}"):
        with suppress(OSError):  # pruned meanwhile, or a file system without links
            if filecmp.cmp(other, path, shallow=False):
                link.hardlink_to(other)
                link.replace(path)
                return


def _header(dtype: DTypeLike, shape: tuple[int, ...]) -> dict[str, Any]:
    return {"descr": np.dtype(dtype).str, "fortran_order": False, "shape": shape}


def _offset_type(cells: int) -> DTypeLike:
    return np.int32 if cells < NARROW_CELLS else np.int64
