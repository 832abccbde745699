"""A copy of a model with only what `/similar`, `/vector` and `/analogy` need."""

import shutil
from datetime import UTC, datetime
from pathlib import Path

from wordkin.encoder.files import TextEncoders
from wordkin.errors import InputError
from wordkin.store import catalog, publishing
from wordkin.store.manifest import FORMAT_VERSION, Manifest, PartName
from wordkin.store.model import Model, file_name, write_manifest
from wordkin.store.parts import EXACT_UP_TO
from wordkin.store.writer import ModelWriter

_WHOLE: tuple[PartName, ...] = (
    "vocabulary",
    "terms",
    "vectors",
    "forms",
    "relations",
    "opposites",
    "prior",
)
_STORED_NEIGHBORS = 10  # as many as a default request asks for; more take a search


def slim(source: Path, name: str, models: Path) -> Path:
    """Publish a slim copy of the version in `source` under `name`, and return its folder."""
    model = Model(source, checksums=True)
    if model.vectors is None:
        raise InputError(f"{model.label} has no dense vectors, and a slim model keeps little else.")
    if (models / catalog.check_name(name)).resolve() == source.parent.resolve():
        raise InputError(
            f"A slim copy would become the current version of {model.name}. "
            "Give it another --name, or another folder with --to."
        )
    try:
        with publishing.draft(models, name) as folder:
            write_manifest(folder, _copy(model, folder))
            model.files.confirm()
            return publishing.publish(folder, publishing.new_version())
    except OSError as error:
        raise InputError(
            f"Cannot write the copy under {models}: {error.strerror or error}. Nothing was "
            "published. Check free space and permissions."
        ) from error


def _copy(model: Model, folder: Path) -> Manifest:
    """The manifest keeps its `space_id`, as the answers stay the same."""
    manifest = model.manifest
    wanted = (*_WHOLE, "index") if manifest.words > EXACT_UP_TO else _WHOLE
    parts = {part: files for part, files in manifest.parts.items() if part in wanted}
    for part, files in parts.items():
        for field in files:
            shutil.copyfile(model.folder / file_name(part, field), folder / file_name(part, field))
    grouped = manifest.recipe and manifest.recipe.forms == "grouped" and model.grouped_neighbors
    # A search could not restore the order of a grouped list.
    writer, first = ModelWriter(folder), slice(None if grouped else _STORED_NEIGHBORS)
    if table := model.grouped_neighbors if grouped else model.neighbors:
        lists: PartName = "grouped_neighbors" if grouped else "neighbors"
        writer.arrays(lists, ids=table.ids[:, first], scores=table.scores[:, first])
    writer.encoders(TextEncoders(model.encoder, model.reranker))
    changes = {"parts": parts | writer.stored_parts(), "slim": True, "created": datetime.now(UTC)}
    return manifest.model_copy(update=changes | {"format_version": FORMAT_VERSION})
