"""No released flag, Python name or argument has gone.

`python -m tests.compatibility.test_interface` records them, for a release.
"""

import inspect
import json
from pathlib import Path

from typer.main import get_command

import wordkin
from wordkin.cli.main import make_app
from wordkin.space import Space

INTERFACE = Path(__file__).with_name("interface.json")


def interface():
    def flags(command, name):
        yield from (f"{name} {flag}" for p in command.params for flag in p.opts + p.secondary_opts)
        for inner, subcommand in getattr(command, "commands", {}).items():
            yield from flags(subcommand, f"{name} {inner}")

    functions = {name: getattr(wordkin, name) for name in ("build", "load", "update")}
    functions |= {f"Space.{name}": f for name, f in vars(Space).items() if name[0] != "_"}
    arguments = [
        f"{name}: {p.name}" + (f" at {place}" if p.kind is p.POSITIONAL_OR_KEYWORD else "")
        for name, function in functions.items()
        for place, p in enumerate(inspect.signature(function).parameters.values())
        if place or not name.startswith("Space.")  # the model itself
    ]
    return sorted([*wordkin.__all__, *arguments, *flags(get_command(make_app()), "wordkin")])


def test_no_flag_function_or_argument_has_gone():
    assert set(json.loads(INTERFACE.read_bytes())) - set(interface()) == set()


if __name__ == "__main__":
    INTERFACE.write_text(json.dumps(interface(), indent=0) + "\n")
