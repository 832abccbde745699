"""The stages of a build, in order."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wordkin.arrays import Array
from wordkin.errors import InputError
from wordkin.pipeline.corpus import vocabulary as vocabularies
from wordkin.pipeline.corpus.reading import CorpusTally
from wordkin.pipeline.corpus.shards import Shard
from wordkin.pipeline.corpus.vocabulary import Vocabulary
from wordkin.pipeline.count import counting, raw_counts, weighing
from wordkin.pipeline.count.counting import Corpus, Counted
from wordkin.pipeline.reduce import documents, gram, reduction, tiles
from wordkin.pipeline.reduce.tiles import TiledView
from wordkin.pipeline.runtime.blocks import Matrix, save_block
from wordkin.pipeline.runtime.runner import Runner
from wordkin.pipeline.terms.finding import add_terms
from wordkin.recipe import Recipe, View
from wordkin.store.manifest import CorpusFigures, Spectrum
from wordkin.store.writer import ModelWriter

_SMALL_CORPUS = 5e6  # tokens
_CELLS_IN_MEMORY = 50_000_000  # at 6 bytes each; the views that do not fit go to the scratch folder


class Weighed(NamedTuple):
    """The views as the recipe's reduction reads them, which uses them up."""

    tiled: list[TiledView]  # for an SVD
    rows: Matrix | None  # otherwise, of the one view
    mutual_information: float


class Reduced(NamedTuple):
    vectors: Array
    basis: Array | None = None
    spectrum: Spectrum | None = None
    as_contexts: Array | None = None  # the words' vectors as contexts, if the recipe adds them


def prepare(
    runner: Runner, shards: Sequence[Shard], recipe: Recipe, tally: CorpusTally, name: str
) -> Corpus:
    with runner.progress.stage("vocabulary"):
        vocabulary, terms = vocabularies.gather(runner, shards, recipe.selection, name), None
        if not recipe.finds_terms:
            encoded = vocabularies.encode(runner, shards, vocabulary.words)
    if recipe.finds_terms:
        with runner.progress.stage("terms"):
            vocabulary, encoded, terms = add_terms(runner, shards, vocabulary, recipe)
    return Corpus(encoded, vocabulary, recipe.language, tally.documents, tally.document_ids, terms)


def count(
    runner: Runner, writer: ModelWriter, corpus: Corpus, recipe: Recipe, tally: CorpusTally
) -> tuple[list[Counted], CorpusFigures]:
    if corpus.terms:
        writer.arrays("terms", **vars(corpus.terms))
    ready, sentences = {}, None
    if recipe.splits_sentences:
        counted, sentences = raw_counts.store_sentences(runner, writer, corpus)
        ready[_counting_of(View(context="sentence"))] = counted

    def count_views(text: Corpus) -> list[Counted]:
        return [ready.get(_counting_of(v)) or counting.count(runner, text, v) for v in recipe.views]

    prose = corpus.prose() if recipe.prose else None
    with counting.indexed(runner, corpus) as indexed:
        raw_counts.store_window(runner, writer, indexed, recipe.pmi_window)
        raw_counts.store_adjacent(runner, writer, indexed)
        views = [] if prose else count_views(indexed)
    if prose:
        ready.clear()
        with counting.indexed(runner, prose) as indexed:
            views = count_views(indexed)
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
    return views, figures


def _counting_of(view: View) -> str:
    """Two views with the same key have the same counts."""
    weights = {"weighting", "alpha", "shift", "add_k", "scale", "name_scale"}
    return view.model_dump_json(exclude=weights)


def weigh(
    runner: Runner,
    writer: ModelWriter,
    counts: list[Counted],
    vocabulary: Vocabulary,
    recipe: Recipe,
) -> Weighed:
    """Also stores the sparse space. The views' counts are used up."""
    if len(recipe.views) == 1:
        weighed = _weigh_one(runner, writer, counts[0], vocabulary, recipe)
    else:
        weighed = _weigh_several(runner, counts, vocabulary, recipe)
        weighing.store_window_ppmi(runner, writer, recipe.store_weighted)
    for counted in counts:
        counted.matrix.delete()
    if not any(view.cells for view in ([weighed.rows] if weighed.rows else weighed.tiled)):
        raise InputError(
            "No word has a context of any weight, so there is nothing to compare. Check that "
            "lines hold several words, or add text, lower --min-count or try --weighting count."
        )
    return weighed


def _weigh_one(
    runner: Runner, writer: ModelWriter, counted: Counted, vocabulary: Vocabulary, recipe: Recipe
) -> Weighed:
    counts, view = counted.matrix, recipe.views[0]
    margins, save = weighing.margins_of(runner, counts), partial(save_block, runner.folder)
    information = weighing.mutual_information(runner, counts, margins)
    blocks = weighing.weigh(runner, counts, margins, view, vocabulary.name_likeness, save)
    rows = Matrix(list(blocks), counts.columns)
    writer.weighted(rows, rows.cells, counted.contexts)
    if recipe.has_document_vectors:
        word_weights = weighing.word_weights(counts, margins, view)
        documents.store(runner, writer, counted.contexts, rows, word_weights)
    if recipe.reduction.method != "svd":
        return Weighed([], rows, information)
    tiled = tiles.from_matrix(runner, _tiles_folder(runner, counted, [counted]), rows)
    rows.delete()
    return Weighed([tiled], None, information)


def _weigh_several(
    runner: Runner, views: list[Counted], vocabulary: Vocabulary, recipe: Recipe
) -> Weighed:
    tiled, information, names = list[TiledView](), 0.0, vocabulary.name_likeness
    for counted, view in zip(views, recipe.views, strict=True):
        counts = counted.matrix
        margins = weighing.margins_of(runner, counts)
        if not tiled:
            information = weighing.mutual_information(runner, counts, margins)
        keep = partial(tiles.from_rows, _tiles_folder(runner, counted, views), counts.columns)
        tiled.append(tiles.joined(weighing.weigh(runner, counts, margins, view, names, keep)))
    return Weighed(tiled, None, information)


def _tiles_folder(runner: Runner, own: Counted, views: list[Counted]) -> Path | None:
    """The smallest views stay in memory."""
    sizes = [counted.matrix.cells for counted in views]
    fits = sum(size for size in sizes if size <= own.matrix.cells) <= _CELLS_IN_MEMORY
    return None if fits and runner.is_roomy else runner.folder


def reduce(
    runner: Runner,
    writer: ModelWriter,
    weighed: Weighed,
    vocabulary: Vocabulary,
    recipe: Recipe,
    start: Array | None,
) -> Reduced:
    settings, words = recipe.reduction, len(vocabulary.words)
    if weighed.rows:
        return Reduced(reduction.highest_variance(runner, weighed.rows, int(settings.dim)))
    if settings.adapt_tolerance and vocabulary.tokens < _SMALL_CORPUS:
        looser = settings.tolerance * _SMALL_CORPUS / vocabulary.tokens
        settings = settings.model_copy(update={"tolerance": looser})
    basis, spectrum = reduction.factor(runner, weighed.tiled, settings, start)
    values, exponent = np.array(spectrum.values[: spectrum.kept], np.float32), settings.exponent
    if settings.adapt_exponent:
        exponent += (1 - exponent) * spectrum.kept / words
    if recipe.has_document_vectors:
        documents.store_reduced(runner, writer, weighed.tiled[0], basis)
    as_contexts = None
    if recipe.refinements.context_vectors and vocabulary.shows_patterns:
        as_contexts = gram.project(runner, weighed.tiled[0], basis)[:words]
        as_contexts *= values ** (exponent - 1)
    for view in weighed.tiled:
        view.delete()
    return Reduced(basis * values**exponent, basis, spectrum, as_contexts)
