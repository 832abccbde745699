"""From the files, folders, patterns and URLs that a user names, to the files to read."""

import glob
import os
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from wordkin.errors import InputError
from wordkin.readers import remote
from wordkin.readers.sources import STDIN, Source, display, naming_failures

_HIDDEN = re.compile(r"(?:^|/)(?:\.|~\$)")  # Word keeps ~$essay.docx beside an open file
_NAMED_KINDS, _NAMED_FILES = 12, 3


class Found(NamedTuple):
    sources: list[Source]
    passed_over: list[Source]  # in a folder, and hidden or of another suffix


def find_files(locations: Sequence[str | Path], suffixes: Collection[str]) -> Found:
    """A folder gives its files with these suffixes, and a pattern all the files that match."""
    sources, passed_over = list[Source](), list[Source]()
    for location in map(str, locations):
        with naming_failures(location):
            listed = _listing(location)
        if not listed and listed is not None:
            raise InputError(f"{display(location)} holds or matches no file. Check the path.")
        if listed is None:
            sources.append(Source(location, PurePosixPath(remote.path_of(location)).name))
        elif remote.is_pattern(location) and not Path(location).exists():
            sources += [Source(path, name) for name, path in listed.items()]
        else:
            inside = [Source(path, name, False) for name, path in listed.items()]
            known = {s for s in inside if s.suffix in suffixes and not is_hidden(s)}
            if not known:
                raise InputError(
                    f"{display(location)} holds no file ending in "
                    f"{', '.join(sorted(filter(None, suffixes)))}, only {_by_suffix(inside)}. "
                    "To read those, name them outright; a build also takes --format."
                )
            sources += [source for source in inside if source in known]
            passed_over += [source for source in inside if source not in known]
    return Found(with_distinct_names(sources), passed_over)


def _listing(location: str) -> dict[str, str] | None:
    """The files in a folder or matching a pattern, by their paths from there. None for a file."""
    if location == STDIN:
        return None
    if remote.is_url(location):
        return remote.list_url(location)
    folder = Path(location)
    if folder.is_dir():
        paths = list(folder.rglob("*"))
    elif remote.is_pattern(location) and not folder.exists():
        paths = list(map(Path, glob.glob(location, recursive=True)))  # noqa: PTH207
        folder = next(above for above in folder.parents if not remote.is_pattern(str(above)))
    else:
        folder.stat()  # a missing file is reported before any work is done
        return None
    return {p.relative_to(folder).as_posix(): str(p) for p in sorted(paths) if p.is_file()}


def is_hidden(source: Source) -> bool:
    return bool(_HIDDEN.search(source.name))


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
    kinds = defaultdict[str, list[str]](list)
    for source in sources:
        kind = "hidden" if is_hidden(source) else _tidy(source.suffix) or "without a suffix"
        kinds[kind].append(_tidy(source.name))
    listed = [
        f"{len(names):,} {kind} ({', '.join(names[:_NAMED_FILES])}"
        + (", ...)" if names[_NAMED_FILES:] else ")")
        for kind, names in sorted(kinds.items(), key=lambda item: -len(item[1]))
    ]
    more = f" and {len(listed) - _NAMED_KINDS} more kinds" if listed[_NAMED_KINDS:] else ""
    return ", ".join(listed[:_NAMED_KINDS]) + more
