"""What `--prior` can name: an encoder, on the Hub or in a folder, or another model."""

import hashlib
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Protocol

import numpy as np

from wordkin.arrays import Array, spans
from wordkin.errors import InputError, PriorUnavailable, import_extra
from wordkin.pipeline.prior import hub
from wordkin.pipeline.prior.cache import STORED_TYPE, open_cache
from wordkin.pipeline.prior.encoder import NEEDED, Encoder, encoder_files
from wordkin.pipeline.prior.frequencies import general_frequencies, unfolded
from wordkin.pipeline.runtime.runner import Runner
from wordkin.recipe import Recipe
from wordkin.store import catalog
from wordkin.store.checksums import checksum
from wordkin.store.model import MANIFEST, Model

GENERAL = "general"
ENGLISH_ENCODER = "sentence-transformers/paraphrase-MiniLM-L6-v2"
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_HUB_ID = re.compile(r"(\w[\w.-]*/\w[\w.-]*)(?:@(.+))?")
_WORDS_PER_TASK = 1000
_LIBRARIES = 150e6  # bytes: onnxruntime and wordfreq's list
_BYTES_PER_GRAPH_BYTE = 2  # loading a graph copies its weights


class Source(Protocol):
    name: str  # for the manifest, so never a path
    revision: str
    location: str  # finds it again, for an update
    memory: float  # bytes that it takes while in use

    def words(self) -> Iterator[str]:
        """General words, the most frequent first."""

    def frequency(self, word: str) -> float:
        """The word's share of general text, or 0."""

    def vectors(self, runner: Runner, words: Sequence[str]) -> Array:
        """A row for each word; zeros for one that it does not know."""


def open_source(location: str, recipe: Recipe, models: Path) -> Source:
    language = recipe.language.code
    if location == GENERAL:
        location = ENGLISH_ENCODER if language == "en" else MULTILINGUAL_ENCODER
    elif location.partition("@")[0] in catalog.names(models):
        return ModelSource(
            Model(catalog.locate(models, location), checksums=True), location, recipe
        )
    elif (folder := Path(location).expanduser()).is_dir():
        return _open_folder(folder.resolve(), recipe, language)
    if not (match := _HUB_ID.fullmatch(location)):
        names = ", ".join(catalog.names(models)) or "none yet"
        raise InputError(
            f"There is no prior {location!r}. Give general, a Hugging Face model as OWNER/NAME, a "
            f"folder, or one of the models in {models} ({names})."
        )
    _require_encoding()
    folder = hub.download(*match.groups())
    return EncoderSource(folder, match[1], folder.name, f"{match[1]}@{folder.name}", language)


def _open_folder(folder: Path, recipe: Recipe, language: str) -> Source:
    if (folder / MANIFEST).is_file() or (folder / catalog.CURRENT).is_file():
        return ModelSource(Model(catalog.locate_path(folder), checksums=True), str(folder), recipe)
    if not (files := encoder_files(folder)):
        raise InputError(f"{folder} holds neither a wordkin model nor an encoder ({NEEDED}).")
    _require_encoding()
    digest = hashlib.sha256("".join(map(checksum, files)).encode())
    return EncoderSource(folder, folder.name, digest.hexdigest()[:40], str(folder), language)


def _require_encoding() -> None:
    """Before a download or a count, which a missing package would waste."""
    try:
        for module in ("huggingface_hub", "onnxruntime", "tokenizers", "wordfreq"):
            import_extra(module, "prior")
    except InputError as error:
        raise PriorUnavailable(str(error)) from error


class EncoderSource:
    def __init__(
        self, folder: Path, name: str, revision: str, location: str, language: str
    ) -> None:
        self.name, self.revision, self.location = name, revision, location
        self._folder, self._language = folder, language
        weights = sum(file.stat().st_size for file in encoder_files(folder))
        self.memory = _LIBRARIES + _BYTES_PER_GRAPH_BYTE * weights

    @cached_property
    def _frequencies(self) -> Mapping[str, float]:
        return general_frequencies(self._language)

    def words(self) -> Iterator[str]:
        return (unfolded(word, self._language) for word in self._frequencies)

    def frequency(self, word: str) -> float:
        return self._frequencies.get(word.casefold(), 0)

    def vectors(self, runner: Runner, words: Sequence[str]) -> Array:
        with open_cache(self.revision) as cache:
            if missing := [word for word in words if cache.get(word) is None]:
                runner.progress.show_note(
                    f"Encoding {len(missing):,} words with {self.name}, once."
                )
                batches = [missing[span] for span in spans(len(missing), _WORDS_PER_TASK)]
                encoded = runner.stream(Encoder(self._folder, self.name), batches, local=True)
                for batch, vectors in zip(batches, encoded, strict=True):
                    cache.add(batch, vectors)
            return np.array([cache.get(word) for word in words], STORED_TYPE)


class ModelSource:
    def __init__(self, model: Model, location: str, recipe: Recipe) -> None:
        if model.vectors is None:
            raise InputError(f"{model.label} has no dense vectors, so it cannot be a prior.")
        self.name, self.revision, self.location = model.name, model.version, location
        self.memory = float(model.vectors.unit.nbytes)
        self._unit, self._frequencies = model.vectors.unit, model.probabilities
        self._ids: dict[str, int] = {}
        # Where the new model's spelling joins Apple and apple, the more frequent stands for both.
        for word in np.argsort(-self._frequencies, kind="stable").tolist():
            if model.vectors.lengths[word]:
                self._ids.setdefault(recipe.tokenizer.entry(model.vocabulary.words[word]), word)

    def words(self) -> Iterator[str]:
        return iter(self._ids)

    def frequency(self, word: str) -> float:
        found = self._find(word)
        return 0 if found is None else float(self._frequencies[found])

    def vectors(self, runner: Runner, words: Sequence[str]) -> Array:
        vectors = np.zeros((len(words), self._unit.shape[1]), STORED_TYPE)
        for row, word in zip(vectors, words, strict=True):
            if (found := self._find(word)) is not None:
                row[:] = self._unit[found]
        return vectors

    def _find(self, word: str) -> int | None:
        return self._ids.get(word, self._ids.get(word.lower()))
