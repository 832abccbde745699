"""The stages of a build, in order."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wordkin.arrays import Array
from wordkin.errors import InputError
from wordkin.pipeline.corpus import phrases
from wordkin.pipeline.corpus import vocabulary as vocabularies
from wordkin.pipeline.corpus.reading import CorpusTally
from wordkin.pipeline.corpus.shards import Shard
from wordkin.pipeline.corpus.vocabulary import Vocabulary
from wordkin.pipeline.count import counting, raw_counts, weighing
from wordkin.pipeline.count.counting import Corpus, Counted
from wordkin.pipeline.reduce import documents, reduction
from wordkin.pipeline.refine import refining
from wordkin.pipeline.runtime.blocks import Matrix, transpose
from wordkin.pipeline.runtime.runner import Runner
from wordkin.recipe import Recipe, View
from wordkin.store.manifest import CorpusFigures, Spectrum
from wordkin.store.writer import ModelWriter


class Counts(NamedTuple):
    """Each view's counts, and the raw window's where a model's sparse space is made of those."""

    views: list[Counted]
    window: Counted | None = None

    def delete(self) -> None:
        for counted in filter(None, [*self.views, self.window]):
            counted.matrix.delete()


class Reduced(NamedTuple):
    vectors: Array
    basis: Array | None = None
    spectrum: Spectrum | None = None


def prepare(
    runner: Runner, shards: Sequence[Shard], recipe: Recipe, tally: CorpusTally, name: str
) -> Corpus:
    if recipe.selection.phrases:
        with runner.progress.stage("phrases"):
            shards = phrases.merge(runner, shards, recipe, name)
    with runner.progress.stage("vocabulary"):
        vocabulary = vocabularies.gather(runner, shards, recipe.selection, name)
        encoded = vocabularies.encode(runner, shards, vocabulary)
    return Corpus(encoded, vocabulary, recipe.language, tally.documents, tally.document_ids)


def count(
    runner: Runner, writer: ModelWriter, corpus: Corpus, recipe: Recipe, tally: CorpusTally
) -> tuple[Counts, CorpusFigures]:
    ready, sentences = {}, None
    window = raw_counts.store_window(runner, writer, corpus, recipe.pmi_window)
    ready[_counting_of(View(window=recipe.pmi_window))] = window
    raw_counts.store_adjacent(runner, writer, corpus)
    if recipe.splits_sentences:
        counted, sentences = raw_counts.store_sentences(runner, writer, corpus)
        ready[_counting_of(View(context="sentence"))] = counted
    views = [ready.get(_counting_of(v)) or counting.count(runner, corpus, v) for v in recipe.views]
    if recipe.has_document_vectors:
        raw_counts.store(runner, writer, "document_counts", views[0])
    if recipe.uses("dependency"):
        first = [view.context for view in recipe.views].index("dependency")
        raw_counts.store(runner, writer, "dependency_counts", views[first])
    figures = CorpusFigures(
        tokens=corpus.vocabulary.tokens,
        types=corpus.vocabulary.types,
        sentences=sentences,
        **tally.model_dump(include={"units", "documents", "files", "digest"}),
    )
    return Counts(views, window if len(views) > 1 else None), figures


def _counting_of(view: View) -> str:
    """Two views with the same key have the same counts."""
    weights = {"weighting", "alpha", "shift", "add_k", "scale", "name_scale"}
    return view.model_dump_json(exclude=weights)


def weigh(
    runner: Runner, writer: ModelWriter, counts: Counts, vocabulary: Vocabulary, recipe: Recipe
) -> list[Matrix]:
    names = vocabulary.name_likeness
    weighed = [
        weighing.weigh(runner, counted.matrix, view, names)
        for counted, view in zip(counts.views, recipe.views, strict=True)
    ]
    if not any(view.matrix.cells for view in weighed):
        raise InputError(
            "No word has a context of any weight, so there is nothing to compare. Check that "
            "lines hold several words, or add text, lower --min-count or try --weighting count."
        )
    if counts.window:
        sparse = weighing.weigh(runner, counts.window.matrix, View(), names).matrix
        writer.weighted(sparse, sparse.cells, counts.window.contexts)
        sparse.delete()
    else:
        writer.weighted(weighed[0].matrix, weighed[0].matrix.cells, counts.views[0].contexts)
        if recipe.has_document_vectors:
            documents.store(runner, writer, counts.views[0].contexts, weighed[0])
    return [view.matrix for view in weighed]


def reduce(
    runner: Runner,
    writer: ModelWriter,
    views: list[Matrix],
    vocabulary: Vocabulary,
    recipe: Recipe,
    start: Array | None,
) -> Reduced:
    settings, words = recipe.reduction, len(vocabulary.words)
    if settings.method == "variance":
        return Reduced(reduction.highest_variance(runner, views[0], int(settings.dim)))
    has_contexts = np.any([view.row_sizes() for view in views], axis=0)
    flipped = []
    for view in views:
        flipped.append(transpose(runner, view))
        view.delete()
    columns = [block for view in flipped for block in view.blocks]
    basis, spectrum = reduction.factor(runner, columns, has_contexts, settings, start)
    values, exponent = np.array(spectrum.values[: spectrum.kept], np.float32), settings.exponent
    if settings.adapt_exponent:
        exponent += (1 - exponent) * spectrum.kept / words
    vectors = basis * values**exponent
    if recipe.has_document_vectors:
        documents.store_reduced(runner, writer, columns, basis)
    if (weight := recipe.refinements.context_vectors) and vocabulary.shows_patterns:
        as_contexts = reduction.project(runner, flipped[0].blocks, basis)[:words]
        as_contexts *= values ** (exponent - 1)
        refining.center(vectors)
        refining.center(as_contexts)
        refining.blend(vectors, as_contexts, weight * (1 - vocabulary.name_likeness))
    for view in flipped:
        view.delete()
    return Reduced(vectors, basis, spectrum)
