"""From the files, folders, archives, patterns and URLs that a user names, to the files to read."""

import os
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from wordkin.errors import InputError, NothingToRead
from wordkin.readers import remote
from wordkin.readers.archives import is_archive, list_archive
from wordkin.readers.folders import list_folder
from wordkin.readers.sources import STDIN, Entry, Source, display, is_hidden_name, naming_failures

_NAMED_KINDS, _NAMED_FILES = 12, 3
_SPHINX_SOURCE = re.compile(r"((?:.*/)?)_sources/(.*)\.(?:rst|md)\.txt")


class Unread(NamedTuple):
    source: Source  # a folder's name ends in /
    reason: str  # a sentence that begins with that name


class Found(NamedTuple):
    sources: list[Source]
    passed_over: list[Source]  # in a folder, and hidden or of another suffix
    unread: list[Unread]  # links that are broken or leave their folder, and unreadable folders
    repeated: list[Source]  # further names of what `sources` has already

    @property
    def notes(self) -> list[str]:
        """What was left out with no loss of text."""
        notes = [describe_passed_over(self.passed_over)] if self.passed_over else []
        if self.repeated:
            notes.append(
                f"Read once, though present under another name too: {_some(self.repeated)}."
            )
        return notes


def find_files(locations: Sequence[str | Path], suffixes: Collection[str]) -> Found:
    """A folder or archive gives its files with these suffixes, and a pattern all that match."""
    found, seen = Found([], [], [], []), set[str]()
    for location, entries, outright in _listings(map(str, locations)):
        own = _sorted_out(entries, outright, suffixes, seen)
        if not (own.sources or own.repeated):
            raise _nothing_to_read(location, own, suffixes)
        found.sources.extend(own.sources)
        found.passed_over.extend(own.passed_over)
        found.unread.extend(own.unread)
        found.repeated.extend(own.repeated)
    return found._replace(sources=with_distinct_names(found.sources))


def find_in_upload(name: str, content: bytes, suffixes: Collection[str]) -> Found:
    """The files with these suffixes in an archive that is held in memory."""
    with naming_failures(name):
        found = _sorted_out(list_archive(name, content), False, suffixes, set())
    if not found.sources:
        raise _nothing_to_read(name, found, suffixes)
    return found._replace(sources=with_distinct_names(found.sources))


def _listings(locations: Iterable[str]) -> Iterator[tuple[str, list[Entry], bool]]:
    """An archive that is named outright, or matches a pattern, is listed as a folder."""
    for location in locations:
        with naming_failures(location):
            entries, outright = _listing(location)
        archives = [e for e in entries if outright and not e.fault and is_archive(e.location)]
        if len(archives) < len(entries) or not archives:
            yield location, [entry for entry in entries if entry not in archives], outright
        for archive in archives:
            with naming_failures(archive.location):
                members = list_archive(archive.location)
            yield archive.location, members, False


def _listing(location: str) -> tuple[list[Entry], bool]:
    """What a location stands for, and whether that counts as named outright."""
    path, is_pattern = Path(location), remote.is_pattern(location)
    if location.startswith("file://") and "::" not in location:
        return _listing(location.removeprefix("file://"))
    if remote.is_url(location):
        if (urls := remote.list_url(location)) is not None:
            return [Entry(name, url, url) for name, url in urls.items()], is_pattern
    elif location != STDIN:
        if path.is_dir():
            return list(list_folder(path)), False
        if is_pattern and not path.exists():
            base = next(above for above in path.parents if not remote.is_pattern(str(above)))
            pattern = path.relative_to(base).parts
            return list(list_folder(base, pattern)) if base.is_dir() else [], True
        path.stat()  # a missing file is reported before any work is done
    identity = location if remote.is_url(location) else os.path.realpath(location)
    return [Entry(PurePosixPath(remote.path_of(location)).name, location, identity)], True


def _sorted_out(
    entries: Iterable[Entry], outright: bool, suffixes: Collection[str], seen: set[str]
) -> Found:
    found = Found([], [], [], [])
    # Of a file and a link to it, the file is read.
    for entry in sorted(entries, key=lambda entry: not entry.identity.endswith(f"/{entry.name}")):
        source = Source(entry.location, entry.name, outright, entry.content)
        # A broken link without a suffix may have led to a folder.
        wanted = source.suffix in suffixes or entry.is_folder or (entry.fault and not source.suffix)
        if not outright and (is_hidden(source) or not wanted):
            found.passed_over.append(source)
        elif entry.fault:
            found.unread.append(Unread(source, f"{_tidy(entry.name)} {entry.fault}."))
        elif entry.is_folder or entry.identity in seen:
            found.repeated.append(source)
        else:
            seen.add(entry.identity)
            found.sources.append(source)
    # A Sphinx site holds each page's source too, which would count all its text twice.
    pages = {source.name for source in found.sources if source.suffix == ".html"}
    copies = {s for s in found.sources if pages and _page_of(s.name) in pages}
    found.repeated.extend(sorted(copies, key=lambda source: source.name))
    found.sources[:] = [source for source in found.sources if source not in copies]
    for sources in (found.sources, found.passed_over):
        sources.sort(key=lambda source: source.name.split("/"))
    return found


def _page_of(name: str) -> str | None:
    found = _SPHINX_SOURCE.fullmatch(name)
    return found and f"{found[1]}{found[2]}.html"


def _nothing_to_read(location: str, found: Found, suffixes: Collection[str]) -> InputError:
    name = display(location)
    if found.unread:
        return InputError(f"{name} holds no file that can be read: {found.unread[0].reason}")
    if not found.passed_over:
        return NothingToRead(f"{name} holds or matches no file. Check the path.")
    return NothingToRead(
        f"{name} holds no file ending in {', '.join(sorted(filter(None, suffixes)))}, only "
        f"{_by_suffix(found.passed_over)}. To read those, name them outright; a build also takes "
        "--format."
    )


def is_hidden(source: Source) -> bool:
    return is_hidden_name(source.name)


def with_distinct_names(sources: Sequence[Source]) -> list[Source]:
    """Files that share a name get as many of their folders as tell them apart."""
    names = [_tidy(source.name) for source in sources]
    places = defaultdict[str, list[int]](list)
    for place, name in enumerate(names):
        places[name].append(place)
    for name, clashing in places.items():
        if len(clashing) > 1:
            longer = _shortest_distinct(
                [sources[p].location for p in clashing], name.count("/") + 1
            )
            for place, own in zip(clashing, longer, strict=True):
                names[place] = _tidy(own)
    seen, distinct = Counter[str](), []
    for source, name in zip(sources, names, strict=True):
        seen[name] += 1  # the same file may be named twice
        distinct.append(source._replace(name=name if seen[name] == 1 else f"{name} ({seen[name]})"))
    return distinct


def _shortest_distinct(locations: list[str], depth: int) -> list[str]:
    paths = [
        PurePosixPath(remote.path_of(at) if remote.is_url(at) else os.path.abspath(at)).parts  # noqa: PTH100
        for at in locations
    ]
    while len({path[-depth:] for path in paths}) < len(set(paths)):
        depth += 1
    return ["/".join(path[-depth:]).lstrip("/") for path in paths]


def _tidy(name: str) -> str:
    name = name.encode(errors="replace").decode()
    return unicodedata.normalize("NFC", name)  # macOS stores accents apart


def describe_passed_over(passed_over: Sequence[Source]) -> str:
    files = "file" if len(passed_over) == 1 else "files"
    return f"Passed over {len(passed_over):,} {files}: {_by_suffix(passed_over)}."


def _by_suffix(sources: Sequence[Source]) -> str:
    kinds = defaultdict[str, list[Source]](list)
    for source in sources:
        kind = "hidden" if is_hidden(source) else _tidy(source.suffix) or "without a suffix"
        kinds[kind].append(source)
    listed = [
        f"{len(own):,} {kind} ({_some(own)})"
        for kind, own in sorted(kinds.items(), key=lambda item: -len(item[1]))
    ]
    more = f" and {len(listed) - _NAMED_KINDS} more kinds" if listed[_NAMED_KINDS:] else ""
    return ", ".join(listed[:_NAMED_KINDS]) + more


def _some(sources: Sequence[Source]) -> str:
    names = [_tidy(source.name) for source in sources[:_NAMED_FILES]]
    return ", ".join(names) + (", ..." if sources[_NAMED_FILES:] else "")
