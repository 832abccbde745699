"""Arguments that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

DEFAULT_MODELS = Path("models")
ModelsFolder = Annotated[
    Path, typer.Option("--models", envvar="WORDKIN_MODELS", help="The models folder.")
]
ModelReference = Annotated[str, typer.Argument(metavar="NAME", help="NAME or NAME@VERSION.")]
