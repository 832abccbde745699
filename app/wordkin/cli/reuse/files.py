"""Reading a class's files. One that cannot be read is named, and the others are checked."""

import os
from collections import Counter
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from pydantic import BaseModel, Field

from wordkin.errors import InputError
from wordkin.readers import finding
from wordkin.readers.sources import EncodingErrors, Source, check_encoding, describe_replaced
from wordkin.readers.texts import TEXT_SUFFIXES, read_file_text
from wordkin.reuse.answers import AuthoredText, BatchReuse, SuspiciousPair
from wordkin.reuse.check import check_size
from wordkin.store.kept_documents import KeptDocuments


class UnreadFile(BaseModel):
    name: str
    reason: str


class Findings(BatchReuse):
    unread: list[UnreadFile] = Field(description="Files that could not be read.")
    passed_over: list[str] = Field(description="Files in the folders, of kinds that are not read.")


class _Mention(NamedTuple):
    group: str
    file: Source
    author: str | None


class Course:
    def __init__(self, encoding: str, errors: EncodingErrors, language: str, authors: bool) -> None:
        check_encoding(encoding)
        self._reading, self._has_authors = (encoding, errors, language), authors
        self.essays: list[AuthoredText] = []
        self.readings: list[AuthoredText] = []
        self.ignored: list[AuthoredText] = []
        self.unread: list[UnreadFile] = []
        self.notes: list[str] = []
        # By name. What is checked has spaces in place of Markdown's markup, and this has not.
        self.as_written: dict[str, str] = {}
        self._passed_over: dict[str, Source] = {}
        self._paths: set[str] = set()

    def read(self, essays: list[str], readings: list[str], ignore: list[str]) -> None:
        groups = {"ignored": ignore, "essays": essays, "readings": readings}
        mentions = _once_each([m for group in groups.items() for m in self._find(*group)])
        self._paths = {_path(mention.file) for mention in mentions}
        self._passed_over = {at: f for at, f in self._passed_over.items() if at not in self._paths}
        if self._passed_over:
            self.notes.append(finding.describe_passed_over(list(self._passed_over.values())))
        texts = {"ignored": self.ignored, "essays": self.essays, "readings": self.readings}
        files = finding.with_distinct_names([mention.file for mention in mentions])
        replaced, characters = Counter[str](), 0
        for (group, _, author), file in zip(mentions, files, strict=True):
            try:
                read = read_file_text(file, *self._reading)
            except InputError as error:
                if group == "ignored":  # without it, everyone who repeats it would be accused
                    raise
                self.unread.append(UnreadFile(name=file.name, reason=str(error)))
                continue
            check_size(len(files), characters := characters + len(read.text))
            texts[group].append(AuthoredText(id=file.name, text=read.prose, author=author))
            self.as_written[file.name] = read.text
            replaced += Counter({file.name: read.replaced})
            self.notes += [read.caveat] if read.caveat else []
        self.notes += [describe_replaced(replaced)] if replaced else []

    def note_archived_names(self, kept: KeptDocuments | None) -> None:
        names = [str(essay.id) for essay in self.essays]
        if kept and (own := [name for name in names if kept.find(name) is not None]):
            self.notes.append(
                f"The archive has documents with the names of {len(own):,} of the essays, such as "
                f"{own[0]}. Each is taken for that essay's own, and is not compared with it."
            )

    def refuse_to_overwrite(self, path: Path) -> None:
        if os.path.realpath(path) in self._paths:
            raise InputError(f"{path} is among the files to check. Write the report elsewhere.")

    def findings(self, answer: BatchReuse) -> Findings:
        for pair in answer.pairs:
            self.restore_markup(pair)
        passed_over = finding.with_distinct_names(list(self._passed_over.values()))
        names = [file.name for file in passed_over if not finding.is_hidden(file)]
        return Findings(**dict(answer), unread=self.unread, passed_over=names)

    def restore_markup(self, pair: SuspiciousPair) -> SuspiciousPair:
        for passage in pair.passages:
            passage.text = self.as_written[str(pair.text_id)][passage.start : passage.end]
            if pair.source_in != "archive":
                source = self.as_written[str(pair.source_id)]
                passage.source_text = source[passage.source_start : passage.source_end]
        return pair

    def _find(self, group: str, locations: list[str]) -> list[_Mention]:
        mentions = []
        for location in locations:
            files, passed_over = finding.find_files([location], TEXT_SUFFIXES)
            self._passed_over |= {_path(file): file for file in passed_over}
            # Of several flat folders, as `class/*` gives, each is an author's.
            is_authors = len(locations) > 1 and not any("/" in file.name for file in files)
            for file in files:
                author = _author(file, is_authors) if self._has_authors else None
                mentions.append(_Mention(group, file, author))
        return mentions


def _path(file: Source) -> str:
    return os.path.realpath(file.location)


def _author(file: Source, is_in_authors_folder: bool) -> str | None:
    """The path of the file's first folder beneath the one that was named."""
    depth = len(PurePosixPath(file.name).parts)
    if depth == 1 and (file.named_outright or not is_in_authors_folder):
        return None
    return os.path.realpath(Path(file.location).parents[max(depth - 2, 0)])


def _once_each(mentions: list[_Mention]) -> list[_Mention]:
    """A file in two groups, such as a reading in a folder under the essays, would copy itself.

    It stays in the group that names it most closely, or else in the first.
    """

    def depth(place: int) -> int:
        file = mentions[place].file
        return 0 if file.named_outright else 1 + file.name.count("/")

    closest: dict[str, int] = {}
    for place in sorted(range(len(mentions)), key=depth):
        closest.setdefault(_path(mentions[place].file), place)
    return [mentions[place] for place in sorted(closest.values())]
