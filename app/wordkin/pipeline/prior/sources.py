"""What `--prior` can name: an encoder, on the Hub or in a folder, or another model."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Protocol

import numpy as np

from wordkin.arrays import Array, spans
from wordkin.encoder import pretrained
from wordkin.encoder.converting import NEEDED, network_file
from wordkin.encoder.encoders import CrossEncoder, Encoder
from wordkin.encoder.files import EncoderFiles, TextEncoders
from wordkin.errors import InputError
from wordkin.pipeline.prior.cache import STORED_TYPE, open_cache
from wordkin.pipeline.prior.frequencies import general_frequencies, unfolded
from wordkin.pipeline.runtime.runner import Runner
from wordkin.recipe import Recipe
from wordkin.store import catalog
from wordkin.store.model import MANIFEST, Model

GENERAL, NO_RERANKER = "general", "none"
_WORDS_PER_TASK = 1000
_LIBRARIES = 150e6  # bytes: onnxruntime and wordfreq's list
_BYTES_PER_GRAPH_BYTE = 8  # it is made from 32-bit weights, and loading it makes copies


class Source(Protocol):
    name: str  # for the manifest, so never a path
    revision: str
    location: str  # finds it again, for an update
    memory: float  # bytes that it takes while in use
    text_encoders: TextEncoders

    def words(self) -> Iterator[str]:
        """General words, the most frequent first."""

    def frequency(self, word: str) -> float:
        """The word's share of general text, or 0."""

    def vectors(self, runner: Runner, words: Sequence[str]) -> Array:
        """A row for each word; zeros for one that it does not know."""


def open_source(location: str, recipe: Recipe, models: Path) -> Source:
    language = recipe.language.code
    if location == GENERAL:
        location = pretrained.general(language).words
    elif location.partition("@")[0] in catalog.names(models):
        return ModelSource(
            Model(catalog.locate(models, location), checksums=True), location, recipe
        )
    elif (folder := Path(location).expanduser()).is_dir():
        location = str(folder := folder.resolve())
        if (folder / MANIFEST).is_file() or (folder / catalog.CURRENT).is_file():
            return ModelSource(Model(catalog.locate_path(folder), checksums=True), location, recipe)
        if not network_file(folder):
            raise InputError(f"{folder} holds neither a wordkin model nor an encoder ({NEEDED}).")
        return EncoderSource(pretrained.fetch(location), language, location)
    elif not pretrained.HUB_ID.fullmatch(location):
        names = ", ".join(catalog.names(models)) or "none yet"
        raise InputError(
            f"There is no prior {location!r}. Give general, a Hugging Face model as OWNER/NAME, a "
            f"folder, or one of the models in {models} ({names})."
        )
    return EncoderSource(pretrained.fetch(location), language)


def text_encoders(source: Source, recipe: Recipe) -> TextEncoders:
    """Those that a new model keeps for its text routes. Downloads what it needs."""
    assert recipe.prior
    (encoder, reranker), wanted = source.text_encoders, recipe.prior.reranker
    if recipe.prior.source == GENERAL:
        general = pretrained.general(recipe.language.code)
        if general.passages != general.words:
            encoder = pretrained.fetch(general.passages)
        wanted = wanted or general.reranker
    if wanted == NO_RERANKER:
        reranker = None
    elif wanted:
        reranker = pretrained.fetch(wanted, "reranker")
        CrossEncoder.load(reranker)  # a fault shows now, and not at the first search
    return TextEncoders(encoder, reranker)


class EncoderSource:
    def __init__(self, files: EncoderFiles, language: str, folder: str | None = None) -> None:
        self.encoder, self._language = Encoder.load(files), language
        self.name, self.revision = files.settings.name, files.settings.revision
        self.location = folder or f"{self.name}@{self.revision}"
        self.text_encoders = TextEncoders(files)
        self.memory = _LIBRARIES + _BYTES_PER_GRAPH_BYTE * len(files.graph)

    @cached_property
    def _frequencies(self) -> Mapping[str, float]:
        return general_frequencies(self._language)

    def words(self) -> Iterator[str]:
        return (unfolded(word, self._language) for word in self._frequencies)

    def frequency(self, word: str) -> float:
        return self._frequencies.get(word.casefold(), 0)

    def vectors(self, runner: Runner, words: Sequence[str]) -> Array:
        with open_cache(self.encoder.id) as cache:
            if missing := [word for word in words if cache.get(word) is None]:
                runner.progress.show_note(
                    f"Encoding {len(missing):,} words with {self.name}, once."
                )
                batches = [missing[span] for span in spans(len(missing), _WORDS_PER_TASK)]
                encoded = runner.stream(self.encoder.encode, batches, local=True)
                for batch, vectors in zip(batches, encoded, strict=True):
                    cache.add(batch, vectors)
            return np.array([cache.get(word) for word in words], STORED_TYPE)


class ModelSource:
    def __init__(self, model: Model, location: str, recipe: Recipe) -> None:
        if model.vectors is None:
            raise InputError(f"{model.label} has no dense vectors, so it cannot be a prior.")
        self.name, self.revision, self.location = model.name, model.version, location
        self.memory = float(model.vectors.unit.nbytes)
        self.text_encoders = TextEncoders(model.encoder, model.reranker)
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
