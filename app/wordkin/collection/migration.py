"""Bringing over the documents that format 2 kept inside each version."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from wordkin.collection.database import Writing
from wordkin.collection.entries import EARLIER_RELEASE, Entry
from wordkin.errors import DamagedModel
from wordkin.readers.document import Document, plain_document
from wordkin.store import catalog
from wordkin.store.model import MANIFEST, Model, file_name, map_fields

_CONTENT = file_name("kept_documents", "content")
_PARTS = ("kept_documents", "search", "archive_index")


def versions_with_documents(model: Path) -> list[Path]:
    """The one whose documents become the collection is last: the current one, or the newest."""
    versions = [model / name for name in catalog.versions(model.parent, model.name)]
    keeping = [version for version in versions if keeps_documents(version)]
    current = catalog.current(model.parent, model.name) if keeping else None
    return sorted(keeping, key=lambda version: version.name == current)


def keeps_documents(version: Path) -> bool:
    return (version / _CONTENT).exists()


def migrate(stored: Writing, versions: Sequence[Path]) -> None:
    """Into an empty database. The versions' own files stay as they are."""
    *others, served = versions
    for id, document in _documents(served):
        stored.insert(Entry(id, document, EARLIER_RELEASE), None)
    stored.set_learnt(served.name, stored.generations())
    stored.state.migrated.append(served.name)
    set_aside(stored, others)


def set_aside(stored: Writing, versions: Sequence[Path]) -> None:
    """Keep what these versions hold and the collection does not, where no search finds it."""
    for version in versions:
        if version.name in stored.state.migrated:
            continue
        try:
            for id, document in _documents(version):
                held = stored.get(id)
                if held is None or (held.title, held.text) != (document.title, document.text):
                    stored.add_earlier(version.name, id, document)
        except DamagedModel:
            continue  # it stays as it is, and `models verify` names it
        stored.state.migrated.append(version.name)


def strip(version: Path) -> None:
    """Take a migrated version's own copy of the documents off the disk."""
    fields = json.loads((version / MANIFEST).read_bytes())
    fields["parts"] = {part: files for part, files in fields["parts"].items() if part not in _PARTS}
    draft = version / f".{MANIFEST}"
    draft.write_text(json.dumps(fields, indent=2), encoding="utf-8")
    catalog.sync(draft)
    draft.replace(version / MANIFEST)
    catalog.sync(version)
    # The content goes last, as it marks a version that is still to be stripped.
    files = [path for part in _PARTS for path in version.glob(f"{part}.*")]
    for path in sorted(files, key=lambda path: path.name == _CONTENT):
        path.unlink()


def _documents(version: Path) -> Iterator[tuple[str, Document]]:
    """Document n's id, title and text are the UTF-8 `content` between `bounds[3n : 3n + 4]`."""
    Model(version)  # for its checksums
    fields = map_fields(version, "kept_documents", ["content", "bounds"])
    content, bounds = fields["content"], fields["bounds"].tolist()
    for first in range(0, len(bounds) - 1, 3):
        id, title, text = (
            content[bounds[place] : bounds[place + 1]].tobytes().decode()
            for place in range(first, first + 3)
        )
        yield id, plain_document(text, title or None)
