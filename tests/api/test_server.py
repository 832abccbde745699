"""Real server processes: starting, stopping, and several workers."""

import json
import re
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from tests.serving import (
    WORDKIN,
    answer_on,
    connect,
    environment,
    free_port,
    has_ended,
    server,
    wait_until,
)
from tests.versions import copy_version, cut_short
from wordkin.api.server import listen
from wordkin.api.settings import Settings
from wordkin.errors import InputError

HEAVY = {"items": [{"word": "cat"}] * 50}


def test_every_worker_follows_swaps_under_load_and_shares_its_metrics_and_default(space, tmp_path):
    copy_version(space.stored.folder, tmp_path, "m", "v0")
    with server(tmp_path, workers=2, reload_seconds=0.02, access_log=True) as running:
        asked = []

        def lines(event):
            whole = [json.loads(line) for line in running.log.split("\n")[:-1]]
            return [line for line in whole if line["event"] == event]

        def ask(_):
            answer = running.http.get("/similar?word=cat", headers={"connection": "close"})
            asked.append(answer.status_code)
            return answer.json()["model"]

        def workers_that_answered():
            return {line["pid"] for line in lines("request") if line["route"] == "/similar"}

        wait_until(lambda: len(lines("Application startup complete.")) == 2)
        with ThreadPoolExecutor(4) as callers:
            for number in range(1, 21):
                copy_version(space.stored.folder, tmp_path, "m", f"v{number}")
                while len(lines("version loaded")) < 2 * (number + 1):
                    assert len(asked) < 20_000
                    list(callers.map(ask, range(4)))
            wait_until(
                lambda: list(callers.map(ask, range(8))) and len(workers_that_answered()) == 2
            )
            assert set(callers.map(ask, range(20))) == {"m@v20"}
        assert set(asked) == {200}
        counted = f'route="/similar",status="200"}} {len(asked)}.0'
        wait_until(lambda: counted in running.http.get("/metrics").text)
        assert 'outcome="loaded"} 40.0' in running.http.get("/metrics").text
        for pid in workers_that_answered():
            paths = " ".join(area.path for area in psutil.Process(pid).memory_maps())
            assert set(re.findall(r"/m/(v\d+)/", paths)) == {"v20"}
            assert "llvmlite" not in paths

        copy_version(space.stored.folder, tmp_path, "second", "v0")
        for pid in (replaced := workers_that_answered()):
            psutil.Process(pid).kill()
        wait_until(lambda: {line["pid"] for line in lines("serving")} - replaced)
        assert ask(0) == "m@v20"
    assert running.process.returncode == 0


def test_sigterm_to_every_process_lets_a_request_finish(models):
    with server(models) as running:
        assert running.http.post("/similar", json=HEAVY).status_code == 200
        [pooled] = psutil.Process(running.process.pid).children()
        body = json.dumps(HEAVY).encode()
        with connect(running) as caller:
            head = "POST /similar HTTP/1.1\r\nHost: a\r\nExpect: 100-continue\r\n"
            caller.sendall(f"{head}Content-Length: {len(body)}\r\n\r\n".encode())
            assert b"100 Continue" in caller.recv(100)
            pooled.terminate()
            running.process.terminate()
            wait_until(lambda: "Shutting down" in running.log)
            assert not has_ended(pooled)
            caller.sendall(body)
            assert len(answer_on(caller)["results"]) == 50
        assert running.process.wait() == 0
        assert has_ended(pooled)
        assert '"event": "request"' not in running.log


def test_a_request_that_is_not_http_gets_a_problem_document(models):
    with server(models) as running, connect(running) as caller:
        caller.sendall(b"GET /similar?word=ice cream HTTP/1.1\r\n\r\n")
        assert answer_on(caller)["code"] == "bad_request"


def test_plain_uvicorn_logs_no_query_and_leaves_no_process_when_killed(models, request):
    uvicorn = (sys.executable, "-m", "uvicorn", "--app-dir", request.config.rootpath)
    with server(models, command=(*uvicorn, "app.main:app")) as running:
        assert running.http.get("/similar?word=violin").json()["word"] == "violin"
        upgrade = {"connection": "upgrade", "upgrade": "websocket", "sec-websocket-version": "13"}
        running.http.get(
            "/similar?word=violin", headers=upgrade | {"sec-websocket-key": "A" * 22 + "=="}
        )
        running.http.post("/similar", json=HEAVY)
        [pooled] = psutil.Process(running.process.pid).children()
        running.process.send_signal(signal.SIGKILL)
        wait_until(lambda: has_ended(pooled))
        assert "version loaded" in running.log
        assert "violin" not in running.log


@pytest.mark.parametrize("workers", [1, 2])
def test_a_server_that_cannot_start_exits_with_the_reason(space, tmp_path, workers):
    cut_short(copy_version(space.stored.folder, tmp_path, "m", "v1"))
    ended = subprocess.run(
        [*WORDKIN, "serve", "--workers", str(workers), "--port", str(free_port())],
        env=environment(models=tmp_path),
        capture_output=True,
        text=True,
        timeout=90,
    )
    assert ended.returncode > 0
    assert "error: m@v1 is damaged" in ended.stderr
    assert "Traceback" not in ended.stderr


def test_the_default_address_is_loopback_and_a_taken_port_is_named():
    with listen(Settings(http_port=0)) as first:
        host, port = first.getsockname()
        assert host == "127.0.0.1"
        with pytest.raises(InputError, match=f"port {port}.*--port"):
            listen(Settings(http_port=port))


def test_the_server_imports_no_pipeline():
    script = (
        "import sys, wordkin.api.app, wordkin.cli.main as cli; cli.make_app(['serve']);"
        "print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "wordkin.query.words.similar" in loaded
    assert {"wordkin.pipeline", "numba", "sklearn", "gensim"}.isdisjoint(loaded)
