"""The job that keeps the collection in step with the folder."""

from collections.abc import Iterator
from contextlib import contextmanager

from wordkin.cli.start.background import Reporter
from wordkin.cli.start.project import GLOSSARY, Project
from wordkin.collection.collection import collection_at
from wordkin.collection.sync import FolderSync, Synced
from wordkin.errors import InputError, WordkinError
from wordkin.options import make_recipe


class _SyncProgress:
    def __init__(self, reporter: Reporter) -> None:
        self._reporter = reporter
        self.show_step, self.show_note = reporter.show_step, reporter.show_note

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        self._reporter.is_reading.value = True
        self._reporter.begin("Reading files")
        yield


def follow(project: Project, reporter: Reporter) -> None:
    sync = FolderSync(
        project.models,
        project.name,
        project.folder,
        project.reading,
        _SyncProgress(reporter),
        recipe=make_recipe(language=project.language),
        ignored=[GLOSSARY],
    )
    warned = set[str]()  # a file that cannot be read is tried again with each change
    for outcome in sync.watch(encode=False, allow_empty=project.allow_empty):
        if isinstance(outcome, WordkinError):
            if not project.has_version:
                raise outcome
            reporter.show_warning(str(outcome))
        else:
            for warning in outcome.warnings:
                if warning not in warned:
                    reporter.show_warning(warning)
            warned = set(outcome.warnings) if outcome.files_read else warned
            _report(outcome, project, reporter)
        reporter.is_reading.value = False
        reporter.rest()


def _report(synced: Synced, project: Project, reporter: Reporter) -> None:
    if synced.added or synced.replaced or synced.removed:
        reporter.show_note(synced.summary)
    if not (project.has_version or count_documents(project)):
        raise InputError(f"{project.folder} holds no file with text that can be read.")


def count_documents(project: Project) -> int:
    if collection := collection_at(project.model):
        with collection.database.reading() as stored:
            return stored.state.documents
    return 0
