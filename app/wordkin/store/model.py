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
from wordkin.encoder.files import EncoderFiles
from wordkin.errors import DamagedModel, describe
from wordkin.store import parts
from wordkin.store.checksums import CheckedFiles, Stamps, check_size, damaged, label
from wordkin.store.forms import Forms
from wordkin.store.manifest import FORMAT_VERSION, Manifest, PartName, StoredFile
from wordkin.store.packed_counts import open_window_counts
from wordkin.store.prior import PriorWords, word_probabilities
from wordkin.store.relations import Relations
from wordkin.store.topics import Topics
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


def write_manifest(folder: Path, manifest: Manifest) -> None:
    fields = json.loads(manifest.model_dump_json())
    text = json.dumps({**fields, "checksum": _own_checksum(fields)}, indent=1)
    (folder / MANIFEST).write_text(text, encoding="utf-8")


def _own_checksum(fields: dict[str, Any]) -> str:
    """Of the manifest's values. `parts` needs none: a wrong entry disagrees with its file."""
    values = {name: value for name, value in fields.items() if name not in ("checksum", "parts")}
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()


def read_manifest(folder: Path) -> Manifest:
    try:
        fields = json.loads((folder / MANIFEST).read_bytes())
        if fields["format_version"] > FORMAT_VERSION:
            raise DamagedModel(
                f"{label(folder)} is in model format {fields['format_version']}, and this "
                f"wordkin reads up to format {FORMAT_VERSION}. Upgrade wordkin."
            )
        if "checksum" in fields and fields["checksum"] != _own_checksum(fields):
            raise damaged(folder, f"{MANIFEST} fails its checksum")
        return Manifest.model_validate(upgrade(fields))
    except ValidationError as error:
        raise damaged(folder, f"{MANIFEST} is invalid ({describe(error)})") from error
    except OSError as error:
        raise damaged(folder, f"{MANIFEST} cannot be read ({error.strerror})") from error
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise damaged(folder, f"{MANIFEST} is not a whole manifest") from error


def verify(folder: Path, *, checksums: bool = True) -> Manifest:
    """Raise DamagedModel unless every file has the size, and checksum, that the manifest gives."""
    manifest = read_manifest(folder)
    expected = _files_of(manifest)
    if checksums:
        CheckedFiles(folder, expected, reread=True)
    else:
        for name, file in expected.items():
            check_size(folder / name, file)
    return manifest


def _files_of(manifest: Manifest) -> dict[str, StoredFile]:
    return {
        file_name(part, field): file
        for part, files in manifest.parts.items()
        for field, file in files.items()
    }


class Model:
    """A version's parts; None for those it lacks.

    Every file has passed its checksum, and is mapped here. A check is remembered while the file
    stays the same; `checksums` reads every byte anew. For `passed`, see `CheckedFiles`.
    """

    def __init__(
        self, folder: Path, *, checksums: bool = False, passed: Stamps | None = None
    ) -> None:
        self.folder = folder
        self.name, self.version, self.label = folder.parent.name, folder.name, label(folder)
        self.manifest = read_manifest(folder)
        self.files = CheckedFiles(folder, _files_of(self.manifest), reread=checksums, passed=passed)
        vocabulary = self._map("vocabulary", parts.Vocabulary)
        if vocabulary is None:
            raise damaged(folder, f"{MANIFEST} lists no vocabulary")
        self.vocabulary = vocabulary
        self.terms = self._map("terms", parts.Terms)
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
        self.topics = self._map("topics", Topics)
        self.prior = self._map("prior", PriorWords)
        self.encoder = self._map("encoder", EncoderFiles)
        self.reranker = self._map("reranker", EncoderFiles)
        self.index = self._map_index()
        if not self.files.recheck():
            raise damaged(folder, "a file changed while it was being loaded")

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
            raise damaged(self.folder, f"its {part} part cannot be mapped") from error

    def _map_index(self) -> Any:
        if "index" not in self.manifest.parts:
            return None
        path = self.folder / file_name("index", INDEX_FIELD)
        try:
            # IO_FLAG_MMAP would copy the vectors into every worker.
            return faiss.read_index(str(path), faiss.IO_FLAG_MMAP_IFC | faiss.IO_FLAG_READ_ONLY)
        except RuntimeError as error:
            raise damaged(self.folder, f"{path.name} is no FAISS index") from error
