"""Starting a pool process. This imports nothing heavy, so a server can call it before its own."""

import os
import subprocess
import sys

# systemd sends SIGTERM to all of a service's processes, and this one has a request to finish.
_PROGRAM = """
import gc, signal
signal.signal(signal.SIGTERM, signal.SIG_IGN)
gc.disable()
from wordkin.api.pool.process import main
main()
"""
_started_ahead: list[subprocess.Popen[bytes]] = []


def launch_ahead() -> None:
    """Start the process that the next `launch` gives, so that it imports while the server does."""
    _started_ahead.append(launch())


def launch() -> subprocess.Popen[bytes]:
    if _started_ahead:
        return _started_ahead.pop()
    single_threaded = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    return subprocess.Popen(
        [sys.executable, "-P", "-c", _PROGRAM],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env={**os.environ, **single_threaded, "PYTHONPATH": os.pathsep.join(sys.path)},
        start_new_session=True,  # out of the reach of Ctrl-C
    )
