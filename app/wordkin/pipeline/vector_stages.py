"""The stages from weighted views to stored vectors: reduce, refine, prior and index."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from wordkin.arrays import Array
from wordkin.pipeline import stages, updating
from wordkin.pipeline.corpus.vocabulary import EncodedShard, Vocabulary
from wordkin.pipeline.prior.joining import Prior
from wordkin.pipeline.refine import context_vectors
from wordkin.pipeline.refine.refining import refine
from wordkin.pipeline.relations.stage import store_with_lists
from wordkin.pipeline.runtime.runner import Runner
from wordkin.pipeline.updating import Predecessor
from wordkin.recipe import Recipe
from wordkin.store.manifest import PriorRecord, Spectrum
from wordkin.store.writer import ModelWriter


class DenseVectors(NamedTuple):
    vocabulary: Vocabulary  # with a prior's general words
    vectors: Array | None = None
    spectrum: Spectrum | None = None
    prior: PriorRecord | None = None
    mean_cosine: float | None = None  # with the vectors that an update started from


@dataclass(frozen=True)
class VectorStages:
    runner: Runner
    writer: ModelWriter
    recipe: Recipe
    old: Predecessor | None
    prior: Prior | None
    kept: Path | None  # where to keep what the next update starts from

    def run(
        self, weighed: stages.Weighed, vocabulary: Vocabulary, shards: Sequence[EncodedShard]
    ) -> DenseVectors:
        runner, writer, stage = self.runner, self.writer, self.runner.progress.stage
        with stage("reduce"):
            vectors, as_contexts, spectrum = self._reduce(weighed, vocabulary)
        with stage("refine"):
            if as_contexts is not None:
                context_vectors.add(vectors, as_contexts, vocabulary, self.recipe.refinements)
            del as_contexts  # it is as large as the vectors
            self._refine(vectors, vocabulary)
        general = record = mixed = None
        if self.prior:
            with stage("prior"):
                vocabulary, vectors, general, record, mixed = self.prior.join(
                    runner, writer, vocabulary, vectors, shards
                )
                if self.kept:
                    self.prior.keep_location(self.kept)
        mean_cosine = self.old.align(vocabulary.words, vectors) if self.old and spectrum else None
        store_with_lists(runner, writer, self.recipe, vocabulary, vectors, shards, general, mixed)
        return DenseVectors(vocabulary, vectors, spectrum, record, mean_cosine)

    def _reduce(
        self, weighed: stages.Weighed, vocabulary: Vocabulary
    ) -> tuple[Array, Array | None, Spectrum | None]:
        start = self.old.basis(vocabulary.words) if self.old else None
        reduced = stages.reduce(self.runner, self.writer, weighed, vocabulary, self.recipe, start)
        if self.kept and reduced.basis is not None:
            updating.keep_basis(self.kept, reduced.basis)
        return reduced.vectors, reduced.as_contexts, reduced.spectrum

    def _refine(self, vectors: Array, vocabulary: Vocabulary) -> None:
        earlier = self.old.neighborhoods(vocabulary.words) if self.old else None
        neighborhoods = refine(self.runner, vectors, vocabulary, self.recipe, earlier)
        if self.kept and neighborhoods:
            updating.keep_neighborhoods(self.kept, neighborhoods)
