"""The `wordkin` command."""

import signal
import sys
from collections.abc import Sequence

import typer

from wordkin.cli import build, serve
from wordkin.errors import WordkinError

app = typer.Typer(
    help="Word similarity from your own text.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(build.build)
app.command()(build.update)
app.command()(serve.serve)


def main(arguments: Sequence[str] | None = None) -> None:
    # Leaving by an exception lets a build clear its scratch folders.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        app(arguments, prog_name="wordkin")
    except WordkinError as error:
        sys.exit(f"error: {error}")
