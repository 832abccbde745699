"""Listing a local folder or pattern, without following a link out of it."""

import os
from collections import deque
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from wordkin.readers.sources import Entry, is_hidden_name


def list_folder(folder: Path, pattern: Sequence[str] = ()) -> Iterator[Entry]:
    """Its files at any depth, or those that match `pattern`, which has a part for each level."""
    root = Path(os.path.realpath(folder))
    queue, entered = deque([("", str(folder), str(root))]), set[str]()
    while queue:
        above, path, real = queue.popleft()
        if real in entered:
            yield Entry(above, path, real, is_folder=True)
            continue
        if not is_hidden_name(above):  # a link may be the only way into a hidden folder
            entered.add(real)
        try:
            children = sorted(os.scandir(path), key=lambda child: child.name)
        except OSError as error:
            if not above:
                raise
            yield Entry(above, path, real, f"cannot be read: {error.strerror}", is_folder=True)
            continue
        for child in children:
            entry = _entry(child, above, real, root)
            if pattern and not _matches(entry.name.rstrip("/").split("/"), pattern, entry):
                continue
            if entry.fault or not entry.is_folder:
                yield entry
            elif not child.is_symlink():  # real folders first, so that files keep their own names
                queue.appendleft(entry[:3])
            elif not is_hidden_name(entry.name):
                queue.append(entry[:3])


def _entry(child: os.DirEntry[str], above: str, real_parent: str, root: Path) -> Entry:
    real, fault, is_folder = f"{real_parent.rstrip('/')}/{child.name}", None, False
    try:
        if child.is_symlink():
            real = os.path.realpath(real, strict=True)
            if not Path(real).is_relative_to(root):
                fault = "is a link that leaves the folder. To read it, name it outright"
        is_folder = child.is_dir()
        if not (is_folder or child.is_file()):
            fault = fault or "is not a regular file"
    except OSError as error:
        fault = f"is a broken link ({error.strerror})"
    return Entry(above + child.name + "/" * is_folder, child.path, real, fault, is_folder)


def _matches(parts: Sequence[str], pattern: Sequence[str], entry: Entry) -> bool:
    """As a shell matches. A folder matches if something inside it could."""
    if not (parts and pattern):
        return bool(pattern) == entry.is_folder and not parts
    fits = fnmatchcase(parts[0], pattern[0]) and (parts[0][0] != "." or pattern[0][0] == ".")
    if pattern[0] == "**":
        rest = pattern[1:] or ["*"]
        return _matches(parts, rest, entry) or (fits and _matches(parts[1:], pattern, entry))
    return fits and _matches(parts[1:], pattern[1:], entry)
