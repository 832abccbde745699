"""Opening one version of a model."""

import hashlib
import json
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import faiss
import numpy as np
from pydantic import ValidationError

from wordkin.arrays import Array
from wordkin.errors import DamagedModel, describe
from wordkin.store import parts
from wordkin.store.archive_index import ArchiveIndex
from wordkin.store.forms import Forms
from wordkin.store.kept_documents import KeptDocuments
from wordkin.store.manifest import FORMAT_VERSION, Manifest, PartName
from wordkin.store.packed_counts import open_window_counts
from wordkin.store.prior import PriorWords, word_probabilities
from wordkin.store.relations import Relations
from wordkin.store.search_index import SearchIndex
from wordkin.store.upgrade import relations_from_opposites, upgrade
from wordkin.store.window_ppmi import open_weighted

MANIFEST = "manifest.json"
INDEX_FIELD = "faiss"
Part = TypeVar("Part")


def file_name(part: PartName, field: str) -> str:
    return f"{part}.{field}" if field == INDEX_FIELD else f"{part}.{field}.npy"


def map_fields(folder: Path, part: PartName, fields: Iterable[str]) -> dict[str, Array]:
    # asarray drops numpy.memmap's slow indexing and keeps the mapping.
    return {
        field: np.asarray(np.load(folder / file_name(part, field), mmap_mode="r"))
        for field in fields
    }


def checksum(path: Path) -> str:
    """In large pieces, since after each a busy server's thread waits for the interpreter's lock."""
    digest = hashlib.sha256()
    with path.open("rb", buffering=0) as file:
        while piece := file.read(2**24):
            digest.update(piece)
    return digest.hexdigest()


def label(folder: Path) -> str:
    return f"{folder.parent.name}@{folder.name}"


def read_manifest(folder: Path) -> Manifest:
    try:
        fields = json.loads((folder / MANIFEST).read_bytes())
        if fields["format_version"] > FORMAT_VERSION:
            raise DamagedModel(
                f"{label(folder)} is in model format {fields['format_version']}, and this "
                f"wordkin reads up to format {FORMAT_VERSION}. Upgrade wordkin."
            )
        return Manifest.model_validate(upgrade(fields))
    except ValidationError as error:
        raise _damaged(folder, f"{MANIFEST} is invalid ({describe(error)})") from error
    except OSError as error:
        raise _damaged(folder, f"{MANIFEST} cannot be read ({error.strerror})") from error
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise _damaged(folder, f"{MANIFEST} is not a whole manifest") from error


def verify(folder: Path, *, checksums: bool = True) -> Manifest:
    """Raise DamagedModel unless every file has the size, and checksum, that the manifest gives."""
    manifest = read_manifest(folder)
    for part, files in manifest.parts.items():
        for field, expected in files.items():
            path = folder / file_name(part, field)
            try:
                if (size := path.stat().st_size) != expected.size:
                    raise _damaged(folder, f"{path.name} has {size} bytes of {expected.size}")
                if checksums and checksum(path) != expected.sha256:
                    raise _damaged(folder, f"{path.name} fails its checksum")
            except OSError as error:
                raise _damaged(folder, f"{path.name} cannot be read ({error.strerror})") from error
    return manifest


class Model:
    """A version's parts; None for those it lacks.

    Every file is mapped here, so the model keeps working after its folder is pruned.
    """

    def __init__(self, folder: Path, *, checksums: bool = False) -> None:
        self.folder = folder
        self.name, self.version, self.label = folder.parent.name, folder.name, label(folder)
        self.manifest = verify(folder, checksums=checksums)
        vocabulary = self._map("vocabulary", parts.Vocabulary)
        if vocabulary is None:
            raise _damaged(folder, f"{MANIFEST} lists no vocabulary")
        self.vocabulary = vocabulary
        self.vectors = self._map("vectors", parts.Vectors)
        self.neighbors = self._map("neighbors", parts.Neighbors)
        self.window_counts = self._map("window_counts", open_window_counts)
        self.weighted = self._map("weighted", partial(open_weighted, self.window_counts))
        self.forms = self._map("forms", Forms)
        self.grouped_neighbors = self._map("grouped_neighbors", parts.Neighbors)
        self.relations = self._map("relations", Relations) or self._map(
            "opposites", relations_from_opposites
        )
        self.adjacent_counts = self._map("adjacent_counts", parts.Counts)
        self.sentence_counts = self._map("sentence_counts", parts.SentenceCounts)
        self.document_counts = self._map("document_counts", parts.Counts)
        self.dependency_counts = self._map("dependency_counts", parts.Counts)
        self.table_counts = self._map("table_counts", parts.Counts)
        self.documents = self._map("documents", parts.Documents)
        self.kept_documents = self._map("kept_documents", KeptDocuments)
        self.archive_index = self._map("archive_index", ArchiveIndex)
        self.search = self._map("search", SearchIndex)
        self.prior = self._map("prior", PriorWords)
        self.index = self._map_index()

    @property
    def probabilities(self) -> Array:
        corpus, general = self.manifest.corpus, self.prior.frequencies if self.prior else None
        tokens = corpus.tokens if corpus else 0
        return word_probabilities(self.manifest.words, self.vocabulary.counts, tokens, general)

    def _map(self, part: PartName, kind: Callable[..., Part]) -> Part | None:
        if part not in self.manifest.parts:
            return None
        try:
            return kind(**map_fields(self.folder, part, self.manifest.parts[part]))
        except (OSError, ValueError, TypeError, KeyError, EOFError) as error:
            raise _damaged(self.folder, f"its {part} part cannot be mapped") from error

    def _map_index(self) -> Any:
        if "index" not in self.manifest.parts:
            return None
        path = self.folder / file_name("index", INDEX_FIELD)
        try:
            # IO_FLAG_MMAP would copy the vectors into every worker.
            return faiss.read_index(str(path), faiss.IO_FLAG_MMAP_IFC | faiss.IO_FLAG_READ_ONLY)
        except RuntimeError as error:
            raise _damaged(self.folder, f"{path.name} is no FAISS index") from error


def _damaged(folder: Path, fault: str) -> DamagedModel:
    return DamagedModel(f"{label(folder)} is damaged: {fault}. Copy or build it again.")
