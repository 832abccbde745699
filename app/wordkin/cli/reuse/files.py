"""Reading a class's files. One that cannot be read is named, and the others are checked."""

import os
import re
from collections import Counter
from collections.abc import Callable
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from pydantic import BaseModel, Field

from wordkin.errors import InputError
from wordkin.readers import finding
from wordkin.readers.sources import EncodingErrors, Source, check_encoding, describe_replaced
from wordkin.readers.texts import TEXT_SUFFIXES, read_file_text
from wordkin.reuse.answers import AuthoredText, BatchReuse, SuspiciousPair, TextShare
from wordkin.reuse.check import check_size
from wordkin.reuse.texts import FEWEST_WORDS

# How a report begins, as a page, printed to PDF or saved from the terminal.
_REPORT = re.compile(
    r"Checked on \d{4}-\d\d-\d\d by wordkin, with the model"
    r"|\A\S+@\S+ finds reused text in [\d,]+ of [\d,]+ essays"
)
_REPORT_HEAD = 200  # characters


class UnreadFile(BaseModel):
    name: str
    reason: str


class Findings(BatchReuse):
    unread: list[UnreadFile] = Field(description="Files that were not checked, or only in part.")
    passed_over: list[str] = Field(description="Files in the folders, of kinds that are not read.")
    notes: list[str] = Field(description="Whatever else was left out or repaired.")

    @property
    def checked(self) -> list[TextShare]:
        return [text for text in self.texts if text.words >= FEWEST_WORDS]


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
        self._paths: dict[str, str] = {}  # by name

    def read(self, essays: list[str], readings: list[str], ignore: list[str]) -> None:
        groups = {"ignored": ignore, "essays": essays, "readings": readings}
        mentions = _once_each([m for group in groups.items() for m in self._find(*group)])
        for mention in mentions:
            self._passed_over.pop(_path(mention.file), None)
        if self._passed_over:
            self.notes.append(finding.describe_passed_over(list(self._passed_over.values())))
        texts = {"ignored": self.ignored, "essays": self.essays, "readings": self.readings}
        files = finding.with_distinct_names([mention.file for mention in mentions])
        replaced, characters = Counter[str](), 0
        for (group, _, author), file in zip(mentions, files, strict=True):
            self._paths[file.name] = file.location
            try:
                read = read_file_text(file, *self._reading)
                if group != "ignored" and not any(map(str.isalnum, read.prose)):
                    raise InputError(f"{file.name} has no text.")
            except InputError as error:
                self._leave_unread(group, file.name, str(error))
                continue
            if _REPORT.search(" ".join(read.text[:_REPORT_HEAD].split())):
                self.notes.append(
                    f"{file.name} is the report of an earlier check, and is left out."
                )
                del self._paths[file.name]
                continue
            check_size(len(files), characters := characters + len(read.text))
            texts[group].append(AuthoredText(id=file.name, text=read.prose, author=author))
            self.as_written[file.name] = read.text
            replaced += Counter({file.name: read.replaced})
            self.unread += [UnreadFile(name=file.name, reason=read.caveat)] if read.caveat else []
        self.notes += [describe_replaced(replaced)] if replaced else []
        if authors := Counter(essay.author for essay in self.essays if essay.author):
            self.notes.append(
                f"Took {len(authors):,} folders for authors, with up to {max(authors.values()):,} "
                "essays each. One folder's essays are not compared with each other."
            )

    def find_in_archive(self, is_kept: Callable[[str], bool], essays_are_kept: bool) -> None:
        """A kept file's id is the end of its path, from whichever folder was named then."""
        ids = []
        for essay in self.essays:
            parts = Path(self._paths[str(essay.id)]).absolute().parts
            ids.append(
                next(filter(is_kept, ("/".join(parts[n:]) for n in range(len(parts)))), None)
            )
        claims, absent = Counter(ids), []
        for essay, id in zip(self.essays, ids, strict=True):
            if id is None or claims[id] > 1:
                absent.append(essay.id)
                continue
            essay.kept = essays_are_kept and id
            if id.endswith(f"/{essay.id}") and id not in self.as_written:
                self.as_written[id], essay.id = self.as_written.pop(str(essay.id)), id
        if essays_are_kept and absent:
            self.notes.append(
                f"The archive lacks {len(absent):,} of the essays, such as {absent[0]}."
            )

    def refuse_to_overwrite(self, path: Path) -> None:
        if os.path.realpath(path) in map(os.path.realpath, self._paths.values()):
            raise InputError(f"{path} is among the files to check. Write the report elsewhere.")

    def findings(self, answer: BatchReuse) -> Findings:
        for pair in answer.pairs:
            self.restore_markup(pair)
        passed_over = finding.with_distinct_names(list(self._passed_over.values()))
        names = [file.name for file in passed_over if not finding.is_hidden(file)]
        too_short = [
            UnreadFile(
                name=str(text.id), reason=f"{text.id} has too few words of its own to check."
            )
            for text in answer.texts
            if text.words < FEWEST_WORDS
        ]
        unread = [*self.unread, *too_short]
        return Findings(**dict(answer), unread=unread, passed_over=names, notes=self.notes)

    def restore_markup(self, pair: SuspiciousPair) -> SuspiciousPair:
        for passage in pair.passages:
            passage.text = self.as_written[str(pair.text_id)][passage.start : passage.end]
            if pair.source_in != "archive":
                source = self.as_written[str(pair.source_id)]
                passage.source_text = source[passage.source_start : passage.source_end]
        return pair

    def _leave_unread(self, group: str, name: str, reason: str) -> None:
        if group == "ignored":  # without it, everyone who repeats it would be accused
            raise InputError(reason)
        self.unread.append(UnreadFile(name=name, reason=reason))

    def _find(self, group: str, locations: list[str]) -> list[_Mention]:
        mentions = []
        for location in locations:
            found = finding.find_files([location], TEXT_SUFFIXES)
            files = found.sources
            self._passed_over |= {_path(file): file for file in found.passed_over}
            for file, reason in found.unread:
                self._leave_unread(group, file.name, reason)
            for file in found.repeated if group == "essays" else ():  # one student's, to another's
                self._leave_unread(group, file.name, f"{file.name} is a link to another essay.")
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
