"""The `wordkin` command."""

import os
import pkgutil
import signal
import sys
from collections.abc import Iterable, Sequence
from typing import NoReturn

import typer

from wordkin.errors import WordkinError
from wordkin.system import check_system
from wordkin.text.printable import printable

# Only the command that is run is imported, so a server never loads the pipeline.
_COMMANDS = {
    "start": "start.command:start",
    "demo": "demo:demo",
    "build": "build:build",
    "update": "build:update",
    "sync": "sync:sync",
    "serve": "serve:serve",
    "models": "models:commands",
    "inspect": "inspect:inspect",
    "terms": "terms:terms",
    "evaluate": "evaluate:evaluate",
    "import": "exchange:import_vectors",
    "export": "exchange:export",
    "slim": "slim:slim",
    "examples": "examples:examples",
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
        check_system()
        _run(arguments)
    except WordkinError as error:
        _fail(str(error))
    except BrokenPipeError:  # the reader, such as `head`, has all that it wants
        _drop_output()
        sys.exit(1)
    except OSError as error:
        _fail(f"{error.filename or 'Cannot read or write'}: {error.strerror or error}.")


def _run(arguments: Sequence[str]) -> None:
    app = make_app(_COMMANDS.keys() & arguments[:1] or _COMMANDS)
    try:
        app(arguments, prog_name="wordkin")
    except SystemExit:  # typer's way to end, even after a success
        if sys.stdout:
            sys.stdout.flush()  # at exit, a full disk would give a traceback
        raise


def _fail(message: str) -> NoReturn:
    try:
        if sys.stdout:
            sys.stdout.flush()
    except OSError:
        _drop_output()
    sys.exit(f"error: {printable(message)}")


def _drop_output() -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
