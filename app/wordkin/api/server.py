"""Running the application under uvicorn. A supervising process imports nothing heavy."""

import gc
import os
import resource
import signal
import socket
import sys
import tempfile
from contextlib import suppress
from functools import partial
from pathlib import Path

import uvicorn
from starlette.types import ASGIApp
from uvicorn.config import STARTUP_FAILURE
from uvicorn.supervisors import Multiprocess

from wordkin.api import logs
from wordkin.api.pool.launch import launch_ahead
from wordkin.api.settings import Settings
from wordkin.errors import InputError, WordkinError
from wordkin.text.printable import printable

_KEEP_ALIVE_SECONDS = 75  # longer than load balancers', so that they are the ones to hang up
_SILENT_WORKER_SECONDS = 10
_OPEN_FILES = 65_536


def listen(settings: Settings) -> socket.socket:
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        return socket.create_server((settings.host, settings.http_port), family=family)
    except OSError as error:
        raise InputError(
            f"Cannot listen on {settings.host}, port {settings.http_port}: "
            f"{error.strerror}. Choose another --port or --host."
        ) from error


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def run(settings: Settings, listener: socket.socket) -> None:
    """Serve until SIGTERM or Ctrl-C, which let requests finish and are no failure."""
    logs.configure(settings.log_level)
    _allow_more_open_files()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    with listener, suppress(KeyboardInterrupt):
        if not (_run_one if settings.workers == 1 else _run_many)(settings, listener):
            sys.exit(STARTUP_FAILURE)


def _config(settings: Settings, listener: socket.socket, shared: Path | None) -> uvicorn.Config:
    return uvicorn.Config(
        partial(_worker_app, settings, url_of(listener), shared),
        factory=True,
        workers=settings.workers,
        lifespan="on",
        http="wordkin.api.http.protocol:Protocol",
        ws="none",
        log_config=None,
        access_log=False,
        proxy_headers=False,
        server_header=False,
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=settings.shutdown_seconds,
        timeout_worker_healthcheck=_SILENT_WORKER_SECONDS,
    )


def _allow_more_open_files() -> None:
    """A loaded version keeps about 40 open, and the usual soft limit is 256 or 1,024."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 < soft < _OPEN_FILES:
        wanted = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, _OPEN_FILES)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def _run_one(settings: Settings, listener: socket.socket) -> bool:
    config = _config(settings, listener, None)
    config.load()
    server = uvicorn.Server(config)
    server.run([listener])
    return server.started


def _run_many(settings: Settings, listener: socket.socket) -> bool:
    with tempfile.TemporaryDirectory(prefix="wordkin-workers-") as folder:
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = folder
        supervisor = Multiprocess(_config(settings, listener, Path(folder)), [listener])
        supervisor.run()
    return all(worker.exitcode != STARTUP_FAILURE for worker in supervisor.processes)


def _worker_app(settings: Settings, url: str, shared: Path | None) -> ASGIApp:
    launch_ahead()
    gc.disable()  # importing makes many objects and little garbage
    from wordkin.api.app import create_app

    logs.configure(settings.log_level)
    app = create_app(settings, url, shared)
    gc.freeze()  # a full collection that walked every module would stall requests
    gc.enable()
    try:
        app.state.service.open()  # in the lifespan, a failure would print a traceback
    except WordkinError as error:
        print(f"error: {printable(str(error))}", file=sys.stderr, flush=True)
        os._exit(STARTUP_FAILURE)  # the supervisor would wait out a ping to a slowly ending worker
    return app
