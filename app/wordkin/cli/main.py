"""The `wordkin` command."""

import pkgutil
import signal
import sys
from collections.abc import Iterable, Sequence

import typer

from wordkin.errors import WordkinError

# Only the command that is run is imported, so a server never loads the pipeline.
_COMMANDS = {
    "demo": "demo:demo",
    "build": "build:build",
    "update": "build:update",
    "serve": "serve:serve",
    "models": "models:commands",
    "inspect": "inspect:inspect",
    "evaluate": "evaluate:evaluate",
    "import": "exchange:import_vectors",
    "export": "exchange:export",
    "reuse": "reuse:reuse",
}


def make_app(names: Iterable[str] = _COMMANDS) -> typer.Typer:
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback(help="Word similarity from your own text.")(lambda: None)
    for name in names:
        command = pkgutil.resolve_name(f"wordkin.cli.{_COMMANDS[name]}")
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


def main(arguments: Sequence[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    # Leaving by an exception lets a build clear its scratch folders.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        make_app(_COMMANDS.keys() & arguments[:1] or _COMMANDS)(arguments, prog_name="wordkin")
    except WordkinError as error:
        sys.exit(f"error: {error}")
