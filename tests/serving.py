"""Servers for tests. Settings are keywords, named as in `wordkin.api.settings`.

    with client(models, max_k=5) as http:  # in this process
        http.get("/similar", params={"word": "cat"})

    with server(models, default_model="pets") as running:  # a real `wordkin serve`
        running.http.get("/similar", params={"word": "cat"})
        OpenAI(base_url=f"{running.url}/v1", api_key="none")

A server takes about a second to start, and so does the first heavy request to either kind, so
share one in a module-scoped fixture.
"""

import json
import os
import selectors
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import httpx
import psutil
from fastapi.testclient import TestClient

from wordkin.api.app import create_app
from wordkin.api.settings import Settings

WORDKIN = (sys.executable, "-m", "wordkin")
_PATIENCE = 90


@dataclass(frozen=True)
class Server:
    url: str
    http: httpx.Client
    process: subprocess.Popen
    log_file: Path

    @property
    def log(self) -> str:
        return self.log_file.read_text(encoding="utf-8")


@contextmanager
def client(models: Path, **settings) -> Iterator[TestClient]:
    with TestClient(create_app(Settings(models=models, **settings))) as http:
        yield http


@contextmanager
def server(models: Path, command=(*WORDKIN, "serve"), **settings) -> Iterator[Server]:
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    with (
        tempfile.NamedTemporaryFile() as log,
        httpx.Client(base_url=url, timeout=_PATIENCE, trust_env=False) as http,
        subprocess.Popen(
            [*command, "--port", str(port)],
            env=environment(models=models, **settings),
            stdout=log,
            stderr=log,
        ) as process,
    ):
        running = Server(url, http, process, Path(log.name))
        try:
            wait_until(lambda: _answers(running))
            yield running
        finally:
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.wait(_PATIENCE)
            process.kill()


def environment(**settings) -> dict[str, str]:
    inherited = {name: value for name, value in os.environ.items() if "WORDKIN_" not in name}
    return inherited | {
        f"WORDKIN_{name.upper()}": ",".join(value) if isinstance(value, list) else str(value)
        for name, value in settings.items()
    }


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until(condition):
    deadline = time.monotonic() + _PATIENCE
    while not (outcome := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return outcome


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def connect(running):
    return socket.create_connection(("127.0.0.1", running.http.base_url.port), _PATIENCE)


def answered(callers, seconds=_PATIENCE):
    """Those that have something to read within the time."""
    with selectors.DefaultSelector() as selector:
        for caller in callers:
            selector.register(caller, selectors.EVENT_READ)
        return [key.fileobj for key, _ in selector.select(seconds)]


def answer_on(caller):
    with caller.makefile("rb") as answer:
        return json.loads(answer.read().partition(b"\r\n\r\n")[2])


def _answers(running: Server) -> bool:
    assert running.process.poll() is None, running.log
    try:
        running.http.get("/ready")
    except httpx.TransportError:
        return False
    return True
