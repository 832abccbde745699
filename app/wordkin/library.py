"""The Python API. Imports wait until a call, so that a server never loads the compiler."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wordkin.errors import InputError
from wordkin.system import check_system

if TYPE_CHECKING:
    from wordkin.collection.sync import Synced
    from wordkin.space import Space

Location = str | Path


def load(model: Location, models: Location = "models", *, checksums: bool = False) -> "Space":
    """Open `NAME` or `NAME@VERSION` under `models`, or the path of a model or of a version.

    Its files are checked, except those that passed before and have not changed since. `checksums`
    reads every byte anew, as `models verify` does.
    """
    from wordkin.space import Space
    from wordkin.store import catalog
    from wordkin.store.model import Model

    is_path = isinstance(model, Path) or Path(model).name != model
    folder = (
        catalog.locate_path(Path(model)) if is_path else catalog.locate(Path(models), str(model))
    )
    return Space(Model(folder, checksums=checksums))


def build(
    corpus: Location | Sequence[Location] | None,
    name: str,
    models: Location = "models",
    *,
    recipe: Location | None = None,
    updatable: bool = False,
    **options: Any,
) -> "Space":
    """Build, publish and open a model. Options are the flags of `wordkin build`: `min_count=2`."""
    return load(build_version(corpus, name, models, recipe, updatable, **options))


def update(
    name: str,
    new_text: Location | Sequence[Location] | None = None,
    models: Location = "models",
    **options: Any,
) -> "Space":
    """Publish and open a version with more text. Options are the flags of `wordkin update`."""
    return load(update_version(name, new_text, models, **options))


def sync(
    name: str,
    folder: Location,
    models: Location = "models",
    *,
    allow_empty: bool = False,
    **options: Any,
) -> "Synced":
    """Make a model's documents follow a folder. Options are the flags of `wordkin sync`."""
    from wordkin.collection.sync import FolderSync

    follower = FolderSync(Path(models), name, folder, options)
    synced = follower.run(allow_empty=allow_empty)
    follower.encode()
    return synced


def build_version(
    corpus: Location | Sequence[Location] | None,
    name: str,
    models: Location,
    recipe: Location | None,
    updatable: bool,
    **options: Any,
) -> Path:
    """Without opening it: loading the questions' code takes a tenth of a small build's time."""
    check_system()
    from wordkin.options import make_recipe
    from wordkin.pipeline import build as pipeline
    from wordkin.pipeline.runtime.resources import split_resources

    resources, options = split_resources(models, options)
    if options.pop("from_documents", False):
        if corpus:
            raise InputError("--from-documents takes no corpus. Add files with `wordkin sync`.")
        chosen = make_recipe(recipe or pipeline.current_recipe(resources.models, name), **options)
        return pipeline.build_from_documents(name, chosen, resources, updatable)
    chosen = make_recipe(recipe, **options)
    return pipeline.build(_listed(corpus or []), name, chosen, resources, updatable)


def update_version(
    name: str, new_text: Location | Sequence[Location] | None, models: Location, **options: Any
) -> Path:
    check_system()
    from wordkin.pipeline import build as pipeline
    from wordkin.pipeline.runtime.resources import split_resources

    resources, reading = split_resources(models, options)
    return pipeline.update(name, _listed(new_text or []), resources, **reading)


def _listed(corpus: Location | Sequence[Location]) -> list[Location]:
    return [corpus] if isinstance(corpus, str | Path) else list(corpus)
