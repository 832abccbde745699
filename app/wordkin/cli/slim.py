"""`wordkin slim`."""

from pathlib import Path
from typing import Annotated

import typer
from rich import filesize

from wordkin.cli.common import DEFAULT_MODELS, ModelReference, ModelsFolder
from wordkin.cli.report import say


def slim(
    model: ModelReference,
    name: Annotated[str | None, typer.Option(help="The copy's name (NAME-slim).")] = None,
    models: ModelsFolder = DEFAULT_MODELS,
    to: Annotated[Path | None, typer.Option(help="Another models folder for the copy.")] = None,
) -> None:
    """Copy a model with only what /similar, /vector and /analogy need."""
    from wordkin.store import catalog, slimming
    from wordkin.store.checksums import label
    from wordkin.store.model import read_manifest

    source = catalog.locate(models, model)
    copy = slimming.slim(source, name or f"{source.parent.name}-slim", to or models)
    before, after = (filesize.decimal(read_manifest(folder).size) for folder in (source, copy))
    say(f"Published {label(copy)}: {after}, where {label(source)} takes {before}.")
