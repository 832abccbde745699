"""The operating systems that wordkin runs on, and its cache folder there."""

import os
import sys
from importlib.util import find_spec
from pathlib import Path

from wordkin.errors import InputError


def check_system() -> None:
    """Builds lock folders with fcntl, which Windows lacks."""
    if sys.platform == "win32" or find_spec("fcntl") is None:
        raise InputError("wordkin does not support Windows. Run it under WSL or in Docker.")


def cache_folder() -> Path:
    if named := os.environ.get("WORDKIN_CACHE"):
        return Path(named)
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "wordkin"
