"""The operating systems that wordkin runs on."""

import sys
from importlib.util import find_spec

from wordkin.errors import InputError


def check_system() -> None:
    """Builds lock folders with fcntl, which Windows lacks."""
    if sys.platform == "win32" or find_spec("fcntl") is None:
        raise InputError("wordkin does not support Windows. Run it under WSL or in Docker.")
