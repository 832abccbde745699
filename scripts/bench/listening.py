"""Servers on loopback for the length of a benchmark."""

import json
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path
from typing import NamedTuple

import httpx

_PATIENCE = 120


class Listening(NamedTuple):
    port: int
    pid: int
    seconds_to_ready: float

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    def client(self) -> httpx.Client:
        return httpx.Client(base_url=self.url, trust_env=False, timeout=120)

    def timer(self, path: str) -> Callable[[object], float]:
        """From a body to its POST's milliseconds. httpx would add two or three of its own."""
        connection = HTTPConnection("127.0.0.1", self.port)

        def milliseconds(body: object) -> float:
            started = time.perf_counter()
            connection.request("POST", path, json.dumps(body))
            response = connection.getresponse()
            answer = response.read()
            if response.status != 200:
                sys.exit(answer.decode())
            return 1000 * (time.perf_counter() - started)

        return milliseconds


@contextmanager
def listening(*command: object) -> Iterator[Listening]:
    """Run a Python command that takes `--port`, and wait until its /ready says yes."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    started = time.perf_counter()
    arguments = [sys.executable, *map(str, command), "--port", str(port)]
    with tempfile.TemporaryFile() as log, subprocess.Popen(arguments, stderr=log) as process:
        try:
            while not _is_ready(port):
                if process.poll() is not None or time.perf_counter() > started + _PATIENCE:
                    log.seek(0)
                    sys.exit(f"The server did not start:\n{log.read().decode()}")
                time.sleep(0.01)
            yield Listening(port, process.pid, time.perf_counter() - started)
        finally:
            process.terminate()


@contextmanager
def wordkin_serving(models: Path, name: str) -> Iterator[Listening]:
    """One worker with its default settings, and this model alone."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, name).symlink_to((models / name).resolve())
        with listening("-m", "wordkin", "serve", "--models", folder) as server:
            yield server


def _is_ready(port: int) -> bool:
    connection = HTTPConnection("127.0.0.1", port)
    with suppress(ConnectionError):
        try:
            connection.request("GET", "/ready")
            return connection.getresponse().status == 200
        finally:
            connection.close()
    return False
