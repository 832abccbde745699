import os
import shutil
import subprocess
from pathlib import Path

from typer.testing import CliRunner

from wordkin.cli.main import make_app

ENVIRONMENT = Path(__file__).parents[2] / "scripts" / "environment"
# An interpreter that names itself, makes a .venv of itself, and logs what pip is asked.
FAKE_PYTHON = """#!/bin/sh
case "$*" in
*base_prefix*) echo {name} ;;
"-m venv"*) rm -rf .venv; mkdir -p .venv/bin; cp "$0" .venv/bin/python ;;
"-m pip install"*) echo {name} >>installs ;;
esac
"""


def test_the_environment_is_made_anew_only_when_python_names_another_interpreter(tmp_path):
    (tmp_path / "scripts").mkdir()
    script = shutil.copy(ENVIRONMENT, tmp_path / "scripts")
    for name in ("old", "new", "pyproject.toml", "constraints.txt"):
        (tmp_path / name).write_text(FAKE_PYTHON.format(name=name))
        (tmp_path / name).chmod(0o755)

    def run(python):
        variables = os.environ | {"PYTHON": python and str(tmp_path / python)}
        return subprocess.run([script, "demo"], env=variables, capture_output=True, text=True)

    assert [run(python).returncode for python in ("old", "old", "new", "", "new")] == [0] * 5
    assert "PYTHON names" in run("absent").stderr
    assert (tmp_path / "installs").read_text().split() == ["old", "new"]


def test_help_lists_every_command():
    shown = CliRunner().invoke(make_app(), ["--help"]).output.split()
    commands = "demo build update serve models inspect evaluate import export reuse"
    assert set(commands.split()) <= set(shown)
