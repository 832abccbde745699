"""`wordkin examples`."""

from typing import Annotated

import typer

from wordkin.cli.common import DEFAULT_MODELS, ModelReference, ModelsFolder
from wordkin.cli.report import AsJson, print_json
from wordkin.text.printable import printable


def examples(
    name: ModelReference,
    words: Annotated[
        list[str],
        typer.Argument(metavar="WORD [WORD]", help='A word or a "quoted term", or two together.'),
    ],
    k: Annotated[int, typer.Option(help="How many sentences.")] = 10,
    offset: Annotated[int, typer.Option(help="How many to skip.")] = 0,
    models: ModelsFolder = DEFAULT_MODELS,
    as_json: AsJson = False,
) -> None:
    """Show sentences of a model's documents that use a word or term."""
    from wordkin.library import load

    found = load(name, models).examples(words, k, offset=offset)
    if as_json:
        return print_json(found)
    for example in found.examples:
        print(printable(f"{example.id}:{example.start}: {' '.join(example.text.split())}"))
    if not found.examples:
        typer.echo("No sentence was found.", err=True)
