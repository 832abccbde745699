"""Heavy requests: where they run, and what happens when they fail, overrun or are abandoned."""

import json
import shutil
import signal
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from tests.serving import answered, connect, has_ended, server, wait_until
from tests.versions import copy_version, flip_a_byte

HEAVY = {"items": [{"word": "cat"}] * 50}


@pytest.fixture
def running(models):
    with server(models, pool_size=1, pool_queue=2) as running:
        yield running


def pool_process(running):
    assert running.http.post("/similar", json=HEAVY).status_code == 200
    [process] = [
        one for one in psutil.Process(running.process.pid).children() if not has_ended(one)
    ]
    return process


def frozen_pool_process(running):
    """Work sent to it never ends, as though it were very long."""
    process = pool_process(running)
    process.send_signal(signal.SIGSTOP)
    return process


def start_request(running, path="/similar", body=HEAVY):
    caller, body = connect(running), json.dumps(body)
    caller.sendall(f"POST {path} HTTP/1.1\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode())
    return caller


def test_a_refusal_in_the_pool_is_the_same_as_outside_it(running):
    process = pool_process(running)
    heavy, light = (running.http.get(f"/similar?word=catt{more}") for more in ("&min_count=1", ""))
    assert (heavy.status_code, heavy.json()) == (404, light.json())
    for body in (HEAVY, {"items": [{"word": "cat"}] * 5000}):
        answer = running.http.post("/similar", json=body | {"model": "other"})
        assert answer.json()["code"] == "unknown_model"
    assert not has_ended(process)


def test_a_full_pool_answers_503_and_callers_who_leave_give_up_their_places(running):
    process = frozen_pool_process(running)
    callers = [start_request(running) for _ in range(4)]
    [refused] = answered(callers)
    assert b"retry-after: 1" in refused.recv(1000)
    assert running.http.post("/similar", json=HEAVY).json()["code"] == "overloaded"
    assert running.http.get("/similar?word=cat").status_code == 200
    assert running.http.post("/compare", json={"a": "cat", "b": "dog"}).status_code == 200
    over_the_limit = running.http.post("/similar", json={"items": [{"word": "cat"}] * 10_001})
    assert over_the_limit.json()["code"] == "limit_exceeded"

    for caller in callers:
        caller.close()
    wait_until(lambda: has_ended(process))
    assert 'route="/similar",status="499"} 3.0' in running.http.get("/metrics").text
    assert running.http.get("/analogy?a=cat&b=dog&c=tea").status_code == 200
    assert '"error"' not in running.log


def test_short_requests_never_wait_behind_long_jobs_or_another_route(running):
    def fill_queue(*request):
        callers = [start_request(running, *request) for _ in range(4)]
        [refused] = answered(callers)
        refused.close()
        return set(callers) - {refused}

    essays = {"texts": ["the cat drinks tea", "the dog drinks tea"]}
    short = pool_process(running)
    assert running.http.post("/reuse/batch", json=essays).status_code == 200
    [long] = set(psutil.Process(running.process.pid).children()) - {short}
    assert long.nice() > short.nice()
    long.send_signal(signal.SIGSTOP)
    callers = fill_queue("/reuse/batch", essays)
    assert running.http.post("/similar", json=HEAVY).status_code == 200
    short.send_signal(signal.SIGSTOP)
    callers |= fill_queue()
    assert running.http.get("/analogy?a=cat&b=dog&c=tea").status_code == 200
    for process in (long, short):
        process.send_signal(signal.SIGCONT)
    for caller in callers:
        with caller:
            assert caller.recv(1000).startswith(b"HTTP/1.1 200")


def test_a_process_that_dies_costs_only_its_own_request(running):
    process = frozen_pool_process(running)
    with ThreadPoolExecutor(4) as callers:
        asked = [callers.submit(running.http.post, "/similar", json=HEAVY) for _ in range(4)]
        wait_until(lambda: any(one.done() for one in asked))  # so the other three have places
        process.kill()
    assert sorted(one.result().status_code for one in asked) == [200, 200, 500, 503]
    assert f"ended with status {-signal.SIGKILL}" in running.log


def test_no_process_answers_from_a_version_that_was_pruned_or_written_to(space, tmp_path):
    pruned, spoilt, _ = (copy_version(space.stored.folder, tmp_path, "m", v) for v in "abc")
    with server(tmp_path, reload_seconds=600, pool_size=1) as running:

        def statuses(version):
            heavy = running.http.post(f"/similar?model=m@{version}", json=HEAVY)
            light = running.http.get(f"/similar?word=cat&model=m@{version}")
            return {heavy.status_code, light.status_code}

        assert statuses("a") == statuses("b") == {200}
        shutil.rmtree(pruned)
        assert statuses("a") == {404}
        flip_a_byte(spoilt)
        assert statuses("b") == {503}
        flip_a_byte(spoilt)
        assert statuses("b") == {200}
        for process in (pool_process(running), psutil.Process(running.process.pid)):
            assert not any(str(pruned) in area.path for area in process.memory_maps())


def test_work_is_stopped_at_the_time_limit(models):
    with server(models, max_seconds=2) as running:
        process = frozen_pool_process(running)
        assert "WORDKIN_MAX_SECONDS" in running.http.post("/similar", json=HEAVY).json()["detail"]
        wait_until(lambda: has_ended(process))
    assert running.process.returncode == 0
