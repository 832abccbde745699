"""Building and updating a model, from corpus files to a published version."""

import shutil
from collections.abc import Sequence
from contextlib import ExitStack, closing
from pathlib import Path

from wordkin.collection.collection import collection_at
from wordkin.collection.upkeep import adopt
from wordkin.errors import DamagedModel, InputError, UnknownModel
from wordkin.options import with_glossary, with_reading
from wordkin.pipeline import stages, updating
from wordkin.pipeline.corpus.keeping import DocumentKeeper, StoredCorpus
from wordkin.pipeline.corpus.opening import CorpusFiles
from wordkin.pipeline.corpus.reading import CorpusTally, read_corpus
from wordkin.pipeline.corpus.vocabulary import EncodedShard, Vocabulary
from wordkin.pipeline.count import raw_counts, tables
from wordkin.pipeline.count.counting import Counted
from wordkin.pipeline.prior.alone import build_alone
from wordkin.pipeline.prior.joining import Prior
from wordkin.pipeline.runtime import budget
from wordkin.pipeline.runtime.resources import Resources, prepared_build
from wordkin.pipeline.runtime.runner import Runner
from wordkin.pipeline.topics import store_topics
from wordkin.pipeline.updating import Predecessor
from wordkin.pipeline.vector_stages import DenseVectors, VectorStages
from wordkin.readers import count_tables, formats
from wordkin.readers.finding import find_files
from wordkin.readers.sources import display
from wordkin.recipe import Recipe
from wordkin.store import catalog, publishing
from wordkin.store.kept_shards import note_owner
from wordkin.store.manifest import CorpusFigures, Lineage, Summary
from wordkin.store.model import Model, read_manifest
from wordkin.store.writer import ModelWriter
from wordkin.text.language import language_warnings

Locations = Sequence[str | Path]


def build(
    corpus: Locations, name: str, recipe: Recipe, resources: Resources, updatable: bool = False
) -> Path:
    """Returns the published version's folder."""
    if updatable and recipe.uses("table"):
        raise InputError("--updatable keeps token shards, and a table has none.")
    if recipe.prior and not corpus:
        if updatable or recipe.keep_documents:
            raise InputError("--updatable and --keep-documents need a corpus.")
        return _with_documents(build_alone(name, recipe, resources), resources)
    return _Build(name, recipe, resources, updatable).run(corpus)


def build_from_documents(name: str, recipe: Recipe, resources: Resources, updatable: bool) -> Path:
    """Learn a new version from the model's own collection."""
    collection = collection_at(resources.models / catalog.check_name(name))
    if collection is None or recipe.uses("table"):
        raise InputError(
            f"{name} has no documents to learn from. Add some with `wordkin sync`."
            if collection is None
            else "--from-documents reads text, and this recipe reads a table of counts."
        )
    reading = recipe.reading.model_copy(update={"format": "auto", "unit": "auto"})
    recipe = recipe.model_copy(update={"keep_documents": True, "reading": reading})
    build = _Build(name, recipe, resources, updatable)
    return build.run_on(StoredCorpus(collection, recipe, resources), f"{name}'s documents")


def current_recipe(models: Path, name: str) -> Recipe | None:
    return read_manifest(catalog.locate(models, catalog.check_name(name))).recipe


def _with_documents(published: Path, resources: Resources) -> Path:
    """Encoding comes after publishing, so that search by words need not wait for it."""
    if resources.encodes and collection_at(published.parent):
        adopt(Model(published), resources.progress, threads=resources.workers)
    return published


def update(name: str, new_text: Locations, resources: Resources, **reading: object) -> Path:
    """`reading` says how the new files differ from the old, such as in their encoding."""
    model = Model(catalog.locate(resources.models, catalog.check_name(name)))
    home = catalog.shards_home(resources.models, resources.shards)
    predecessor = Predecessor(model, home / name / model.version)
    assert model.manifest.recipe  # only a build keeps shards
    glossary = reading.pop("glossary", None)
    recipe = with_glossary(with_reading(model.manifest.recipe, reading), glossary)
    try:
        settles = reading.get("document") is None
        return _Build(name, recipe, resources, True, predecessor, settles).run(new_text)
    except _NothingNew:
        resources.progress.show_warning(f"No new text to count: {model.label} stays current.")
        return _with_documents(model.folder, resources)


class _NothingNew(Exception):
    """Ends an update, which then publishes nothing."""


class _Build:
    def __init__(
        self,
        name: str,
        recipe: Recipe,
        resources: Resources,
        updatable: bool,
        predecessor: Predecessor | None = None,
        settles: bool = True,
    ) -> None:
        self.settles = settles  # whether the files may decide what a document is
        self.name, self.recipe, self.resources = name, recipe, resources
        self.updatable, self.predecessor = updatable, predecessor
        self.progress, self.tally = resources.progress, CorpusTally()
        self.corpus: Locations = ()
        self.documents: DocumentKeeper | StoredCorpus | None = None
        self.prior: Prior | None = None
        self.encoded: Sequence[EncodedShard] = ()

    def run(self, corpus: Locations) -> Path:
        title = ", ".join(map(display, corpus[:3])) + (" and more" if corpus[3:] else "")
        self.corpus = corpus
        return self.run_on(self._find(corpus), title)

    def run_on(self, files: CorpusFiles, title: str) -> Path:
        for warning in language_warnings(self.recipe.tokenizer.language):
            self.progress.warn(warning)
        if self.recipe.prior:
            self.prior = Prior(self.recipe, self.resources, self.predecessor)
        with prepared_build(self.name, self.resources) as (runner, writer), ExitStack() as stack:
            shards = runner.folder
            if self.updatable:
                home = catalog.shards_home(self.resources.models, self.resources.shards)
                shards = stack.enter_context(publishing.scratch(home / self.name))
            if isinstance(files, StoredCorpus):
                self.documents = files
            elif self.recipe.keep_documents:
                keeper = DocumentKeeper(runner, self.corpus, files, self.recipe)
                self.documents = stack.enter_context(closing(keeper))
            vocabulary, counts, figures = self._count(runner, writer, files, shards, title)
            if not self.predecessor:
                files.check_loss(figures.tokens, self._current_tokens())
            runner = runner.narrowed(self.workers)
            summary = self._derive(runner, writer, vocabulary, counts, figures, shards)
            with self.progress.stage("publish"):
                published = self._publish(writer, summary, shards)
        return _with_documents(published, self.resources)

    def _find(self, corpus: Locations) -> CorpusFiles:
        if not (corpus or self.new_glossary):
            other = "a changed --glossary" if self.predecessor else "--prior"
            raise InputError(f"Name at least one corpus file or folder, or give {other}.")
        is_table = self.recipe.uses("table")
        suffixes = (
            count_tables.SUFFIXES if is_table else formats.folder_suffixes(self.recipe.reading)
        )
        found = find_files(corpus, suffixes)
        if self.settles:
            self.recipe = formats.settled(self.recipe, found.sources, bool(self.predecessor))
        return CorpusFiles(found, self.recipe, self.progress, self.resources.allow_unread)

    @property
    def new_glossary(self) -> bool:
        """Whether an update has corrections to publish, even without new text."""
        before = self.predecessor.model.manifest.recipe if self.predecessor else None
        return before is not None and set(before.glossary) != set(self.recipe.glossary)

    def _current_tokens(self) -> int:
        try:
            figures = read_manifest(catalog.locate(self.resources.models, self.name)).corpus
        except (UnknownModel, DamagedModel):
            return 0
        return figures.tokens if figures else 0

    def _count(
        self, runner: Runner, writer: ModelWriter, files: CorpusFiles, folder: Path, title: str
    ) -> tuple[Vocabulary, list[Counted], CorpusFigures]:
        recipe = self.recipe
        if recipe.uses("table"):
            with self.progress.stage("read"):
                files.check_share()
                vocabulary, counted, figures = tables.load(runner, files.sources, recipe, title)
                self._admit(vocabulary)
                writer.vocabulary(vocabulary.words, vocabulary.counts, None)
                raw_counts.store(runner, writer, "table_counts", counted)
            return vocabulary, [counted], figures
        with self.progress.stage("read"):
            if self.predecessor:
                self.tally = self.predecessor.share_shards(folder)
            keeper = self.documents if isinstance(self.documents, DocumentKeeper) else None
            units = self.tally.units
            shards = read_corpus(runner, files, recipe, folder, self.tally, keeper)
        if self.predecessor and self.tally.units == units and not self.new_glossary:
            if keeper:  # a copy under a new id is a new document all the same
                keeper.write(self.predecessor.model.folder.parent, self.predecessor.model.version)
                keeper.record_version(self.predecessor.model.version)
            raise _NothingNew
        corpus = stages.prepare(runner, shards, recipe, self.tally, title)
        vocabulary, self.encoded = corpus.vocabulary, corpus.shards
        self._admit(vocabulary)
        with self.progress.stage("count"):
            writer.vocabulary(vocabulary.words, vocabulary.counts, vocabulary.document_counts)
            runner = runner.narrowed(self.workers)
            return vocabulary, *stages.count(runner, writer, corpus, recipe, self.tally)

    def _admit(self, vocabulary: Vocabulary) -> None:
        """Refuse a budget that cannot hold the vectors, or note how many workers it leaves."""
        reduction, resources = self.recipe.reduction, self.resources
        dim = reduction.max_dim if reduction.dim == "auto" else reduction.dim
        shape = (len(vocabulary.words), 0 if reduction.method == "none" else dim)
        updates, tokens = self.predecessor is not None, vocabulary.tokens
        if self.prior:
            self.workers = self.prior.affordable_workers(
                resources, vocabulary.words, updates, tokens
            )
        else:
            self.workers = budget.affordable_workers(
                resources.memory, resources.workers, *shape, updating=updates, tokens=tokens
            )

    def _derive(
        self,
        runner: Runner,
        writer: ModelWriter,
        vocabulary: Vocabulary,
        counts: list[Counted],
        figures: CorpusFigures,
        shards: Path,
    ) -> Summary:
        recipe, old, dense = self.recipe, self.predecessor, DenseVectors(vocabulary)
        with self.progress.stage("weigh"):
            weighed = stages.weigh(runner, writer, counts, vocabulary, recipe)
        if recipe.reduction.method != "none":
            kept = shards if self.updatable else None
            dense = VectorStages(runner, writer, recipe, old, self.prior, kept).run(
                weighed, vocabulary, self.encoded
            )
        if self.documents:
            with self.progress.stage("documents"):
                updated = old.model.version if old else None
                collection = self.documents.write(self.resources.models / self.name, updated)
            with self.progress.stage("topics"), collection.snapshot() as snapshot:
                store_topics(runner, writer, snapshot)
        lineage = Lineage(version=old.model.version, mean_cosine=dense.mean_cosine) if old else None
        return Summary(
            tokenizer=recipe.tokenizer,
            recipe=self.prior.recipe if self.prior else recipe,
            prior=dense.prior,
            corpus=figures,
            words=len(dense.vocabulary.words),
            dim=None if dense.vectors is None else dense.vectors.shape[1],
            spectrum=dense.spectrum,
            mutual_information=weighed.mutual_information,
            updated_from=lineage,
            timings=self.progress.timings,
            warnings=self.progress.warnings,
        )

    def _publish(self, writer: ModelWriter, summary: Summary, shards: Path) -> Path:
        old = self.predecessor.model if self.predecessor else None
        aligned = summary.updated_from and summary.updated_from.mean_cosine is not None
        writer.finish(summary, old.manifest.space_id if old and aligned else None)
        if old:
            old.files.confirm()
        version = publishing.new_version()
        if self.documents:
            self.documents.record_version(version)
        with ExitStack() as unless_published:
            if self.updatable:
                note_owner(shards, self.resources.models)
                kept = updating.keep_shards(shards, self.tally, version, self.predecessor)
                unless_published.callback(shutil.rmtree, kept)
            replacing = old.version if old else None
            published = publishing.publish(writer.folder, version, replacing=replacing)
            unless_published.pop_all()
        return published
