"""The job that builds the model's versions from the collection, and encodes its passages.

The first version is counted from whatever has been read, so that the server can start. Then come
a version of all the documents, one with the prior, and the passages' vectors.
"""

import os
import time
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

from joblib import cpu_count

from wordkin.cli.start.background import Reporter, yield_to_requests
from wordkin.cli.start.following import count_documents
from wordkin.cli.start.project import Project
from wordkin.collection import upkeep
from wordkin.collection.collection import collection_at, collection_of
from wordkin.collection.drift import CollectionFigures, figures_of
from wordkin.encoder import pretrained
from wordkin.encoder.encoders import Encoder
from wordkin.errors import InputError, PriorUnavailable, WordkinError
from wordkin.options import make_recipe
from wordkin.pipeline.runtime.progress import Progress
from wordkin.readers.diagnosis import diagnose
from wordkin.recipe import GlossaryRow, Recipe
from wordkin.store import catalog, maintenance
from wordkin.store.model import Model

_DRIFT = 0.1  # the share of documents that must change for a new version
_RESTS_A_BUILD = 3  # so that a folder in constant change keeps the cores a quarter busy at most
_KEPT_VERSIONS = 2  # requests may still be reading the one before
_MIN_COUNTS = {2_000_000: 5, 200_000: 2, 0: 1}  # by the characters of text
_ENCODING_SECONDS, _PAUSE_SECONDS, _RETRY_SECONDS = 20, 0.5, 30
_COUNTS_ALONE = (
    "Running on counts alone. Search then needs a question's own words, or near ones, synonyms "
    "are poor unless there are millions of words, and paraphrases go unnoticed."
)


def learn(project: Project, reporter: Reporter) -> None:
    os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    learner = Learner(project, reporter)
    if not project.has_version:
        learner.build_first()
        yield_to_requests()
    while True:
        try:
            if reporter.is_reading.value or not learner.step():
                reporter.rest()
                time.sleep(_PAUSE_SECONDS)
        except WordkinError as error:
            learner.warn_once(str(error))
            reporter.rest()
            time.sleep(_RETRY_SECONDS)


class _BuildProgress(Progress):
    def __init__(self, reporter: Reporter) -> None:
        super().__init__()
        self._reporter = reporter

    def show_start(self, stage: str) -> None:
        self._reporter.begin(f"Learning the model ({stage})")

    def show_step(self, done: int, total: int | None) -> None:
        self._reporter.show_step(done, total)

    def show_warning(self, message: str) -> None:
        """They are shown from the manifest, as each new version would repeat them."""


class Learner:
    stored: Model  # the current version

    def __init__(self, project: Project, reporter: Reporter) -> None:
        self._project, self._reporter, self._prior = project, reporter, project.prior
        self._warned: set[str] = set()
        self._glossary: tuple[GlossaryRow, ...] = ()
        self._glossary_stamp: tuple[int, int] | None = None
        self._built_with: str | None = None  # the current version's prior
        self._encoder: Encoder | None = None
        self._least_drift, self._rested_at, self._is_busy = _DRIFT, 0.0, False
        if project.has_version:
            self.stored = Model(catalog.locate(project.models, project.name))
            self._glossary, used = self._recipe_in_use.glossary, self._recipe_in_use.prior
            # A manifest holds no path, and has a folder's name in its place.
            is_wanted = (
                used and self._prior and used.source in (self._prior, Path(self._prior).name)
            )
            self._built_with = self._prior if is_wanted else used.source if used else None

    def build_first(self) -> None:
        from wordkin.cli.startup import load_pipeline

        load_pipeline()
        while not count_documents(self._project):
            time.sleep(0.05)
        self._build(None, is_draft=True)
        with collection_of(self).database.reading() as stored:
            _, id, document = next(stored.documents())
        sample = " ".join(document.text[:2000].split())
        for warning in diagnose([sample], self._recipe_in_use.reading):
            self.warn_once(f"{id} {warning}")

    def step(self) -> bool:
        """Do the most urgent thing, and say whether there was one."""
        if (
            current := catalog.locate(self._project.models, self._project.name)
        ) != self.stored.folder:
            self.stored = Model(current)
        figures, self._glossary = figures_of(self), self._read_glossary()
        if not (figures and figures.documents):
            return False
        is_stale, lacks_prior = self._is_stale(figures), self._built_with != self._prior
        if is_stale and lacks_prior and self._to_download():
            self._build(None)  # the download may be slow, or fail
        elif is_stale or lacks_prior:
            self._build_with_prior()
        elif figures.unencoded:
            self._encode(figures)
        else:
            if self._is_busy:
                self._reporter.show_note("Up to date, and following the folder.")
            self._is_busy = False
            return False
        return True

    def warn_once(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            self._reporter.show_warning(message)

    @property
    def _recipe_in_use(self) -> Recipe:
        return self.stored.manifest.recipe or make_recipe()

    def _is_stale(self, figures: CollectionFigures) -> bool:
        used = self._recipe_in_use
        return (
            (figures.drift.share > self._least_drift and time.monotonic() > self._rested_at)
            or used.glossary != self._glossary
            or used.language != make_recipe(language=self._project.language).language
        )

    def _read_glossary(self) -> tuple[GlossaryRow, ...]:
        """The rows stay as they were while the file is faulty."""
        if (path := self._project.glossary()) is None:
            self._glossary_stamp = None
            return ()
        with suppress(FileNotFoundError):
            stamp = ((status := path.stat()).st_size, status.st_ctime_ns)
            if stamp != self._glossary_stamp:
                self._glossary_stamp = stamp
                try:
                    return make_recipe(language=self._project.language, glossary=path).glossary
                except InputError as error:
                    self._reporter.show_warning(f"The glossary is not applied. {error}")
        return self._glossary

    def _to_download(self) -> list[str]:
        language = make_recipe(language=self._project.language).language.code
        return pretrained.not_cached(self._prior, language) if self._prior else []

    def _build_with_prior(self) -> None:
        try:
            if missing := self._to_download():
                self._reporter.show_note(
                    f"Downloading {pretrained.describe(missing)} from Hugging Face, once. No text "
                    "of yours is sent. To do without, start with --prior none."
                )
                for done, location in enumerate(missing):
                    self._reporter.begin("Downloading the encoders", done, len(missing))
                    pretrained.download(location)
            if self._prior and not self.stored.manifest.prior:
                self._reporter.show_note(
                    "Adding general knowledge. Meanwhile, search goes by words."
                )
            self._build(self._prior)
        except PriorUnavailable as error:
            if self.stored.manifest.prior:  # it is better than a new version without one
                raise
            self._prior = None
            cause = str(error.__cause__ or error).strip().partition("\n")[0][:200]
            self.warn_once(
                f"The encoders could not be downloaded ({cause}). {_COUNTS_ALONE} The next start "
                "tries again."
            )

    def _build(self, prior: str | None, *, is_draft: bool = False) -> None:
        from wordkin.pipeline.build import build_from_documents
        from wordkin.pipeline.runtime.resources import Resources

        project, started = self._project, time.monotonic()
        collection = collection_at(project.model)
        assert collection
        with collection.database.reading() as stored:
            characters = stored.characters()
        min_count = next(count for least, count in _MIN_COUNTS.items() if characters >= least)
        recipe = make_recipe(language=project.language, min_count=min_count, prior=prior)
        recipe = recipe.model_copy(update={"glossary": self._glossary})
        progress = _BuildProgress(self._reporter)
        progress.show_start("start")
        resources = Resources(project.models, progress=progress, encodes=False)
        self.stored = Model(build_from_documents(project.name, recipe, resources, False))
        self._built_with, self._is_busy, seconds = prior, True, time.monotonic() - started
        if is_draft:
            self._least_drift = 0
            return
        self._least_drift, self._rested_at = _DRIFT, time.monotonic() + _RESTS_A_BUILD * seconds
        self._reporter.show_note(_describe(self.stored, seconds))
        for warning in progress.warnings:
            if "--dim" not in warning:  # a small folder has fewer dimensions, and that is all
                self.warn_once(warning)
        progress.show_start("prune")
        maintenance.prune(project.models, project.name, keep=_KEPT_VERSIONS, min_age=timedelta())
        upkeep.erase(project.model)

    def _encode(self, figures: CollectionFigures) -> None:
        assert self.stored.encoder and figures.unencoded
        total, reporter = figures.passages, self._reporter
        reporter.begin("Encoding passages", total - figures.unencoded, total)
        self._encoder = Encoder.load(self.stored.encoder)  # held, so that it stays loaded
        left = collection_of(self).encode(
            self._encoder,
            lambda done, missing: reporter.show_step(total - missing + done, total),
            _ENCODING_SECONDS,
            cpu_count(),
        )
        self._is_busy |= bool(left)


def _describe(model: Model, seconds: float) -> str:
    prior, words = model.manifest.prior, model.manifest.words
    own = f"{words - (prior.general_words if prior else 0):,} words and terms of the folder"
    general = f", and {prior.general_words:,} general words" if prior else ""
    return f"Learnt {own}{general}, in {seconds:.0f} s."
