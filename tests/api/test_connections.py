"""Callers of a real server that stall, offer another protocol, or come through a proxy's prefix."""

import json
import re
import socket
from http.client import HTTPResponse
from urllib.parse import urljoin

import psutil
import pytest
from openai import NotFoundError, OpenAI

from tests.serving import answer_on, answered, client, connect, server, wait_until

BODY = b'{"items": [{"word": "cat"}]}'
POST = b"POST /similar HTTP/1.1\r\nHost: a\r\n"
# As Java's HttpClient and `curl --http2` send it.
OFFER = b"Connection: Upgrade, HTTP2-Settings\r\nHTTP2-Settings: AAEAAEAA\r\nUpgrade: h2c\r\n"
SIZED = b"Content-Length: %d\r\n\r\n%b" % (len(BODY), BODY)
CHUNKED = b"Transfer-Encoding: chunked\r\n\r\n%x\r\n%b\r\n0\r\n\r\n" % (len(BODY), BODY)


@pytest.fixture(scope="module")
def running(models):
    with server(models, stall_seconds=0.5, root_path="/words-api/") as running:
        yield running


def next_answer(caller):
    with HTTPResponse(caller) as answer:
        answer.begin()
        return json.loads(answer.read())


def test_an_offer_to_upgrade_is_disregarded(running):
    expected = running.http.post("/similar", content=BODY).json()
    with connect(running) as caller:
        for rest in (SIZED, CHUNKED):
            caller.sendall(POST + OFFER + rest)
            assert next_answer(caller) == expected
        caller.sendall(POST + OFFER + b"Expect: 100-continue\r\n" + SIZED.removesuffix(BODY))
        assert b"100 Continue" in caller.recv(100)
        caller.sendall(BODY)
        assert next_answer(caller) == expected
        caller.sendall(b"GET /similar?word=cat HTTP/1.1\r\n" + OFFER + b"\r\n")
        assert [next_answer(caller)] == expected["results"]


def test_callers_that_stall_are_dropped_and_idle_ones_are_not(running):
    idle, silent, stray, in_head, in_body = (connect(running) for _ in range(5))
    with idle, silent, stray, in_head, in_body:
        for caller in (idle, stray):
            caller.sendall(POST + SIZED)
            next_answer(caller)
        stray.sendall(b"\r\n")
        in_head.sendall(POST)
        in_body.sendall(POST + SIZED[:-5])
        for caller in (stray, in_head, in_body):
            assert answer_on(caller)["code"] == "request_timeout"
        assert silent.recv(1) == b""
        idle.sendall(POST + SIZED)
        assert next_answer(idle)["results"]


def test_a_trickle_is_dropped_and_a_slow_upload_is_not(running):
    with connect(running) as trickle, connect(running) as upload:
        trickle.sendall(POST + b"Content-Length: 1000\r\n\r\n")
        upload.sendall(POST + b"Transfer-Encoding: chunked\r\n\r\n")
        while not answered([trickle], 0.05):
            trickle.sendall(b" ")
            upload.sendall(b"1000\r\n" + b" " * 0x1000 + b"\r\n")
        assert b"408 Request Timeout" in trickle.recv(100)
        upload.sendall(CHUNKED.partition(b"\r\n\r\n")[2])
        assert next_answer(upload)["results"]


def test_a_caller_may_wait_long_for_its_answer_but_must_then_read_it(running):
    body = json.dumps({"query": "cat", "passages": [{"id": "a" * 20_000_000, "text": "cat"}]})
    with connect(running) as caller:
        caller.sendall(f"POST /rank HTTP/1.1\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode())
        assert caller.recv(15, socket.MSG_WAITALL) == b"HTTP/1.1 200 OK"  # after the pool's start
        connections = psutil.Process(running.process.pid).net_connections
        wait_until(lambda: caller.getsockname() not in [one.raddr for one in connections()])


def test_endless_headers_are_refused(running):
    with connect(running) as caller:
        caller.sendall((POST + b"Cookie: ").ljust(2**18 + 1, b"a"))
        assert "headers are longer" in answer_on(caller)["detail"]


@pytest.mark.parametrize("left_on", ["", "/words-api"])
def test_pages_work_under_a_prefix_whether_or_not_the_proxy_takes_it_off(running, left_on):
    def through_proxy(address):
        assert address.startswith("/words-api/")
        return running.http.get(left_on + address.removeprefix("/words-api")).raise_for_status()

    for page in ("/words-api/", "/words-api/docs"):
        links = re.findall(r"""(?:src=|href=|url: )["']([^"']+)""", through_proxy(page).text)
        assert len(links) >= 3
        for link in links:
            through_proxy(urljoin(page, link))
    assert through_proxy("/words-api/openapi.json").json()["servers"] == [{"url": "/words-api"}]
    assert through_proxy("/words-api/similar?word=cat").json()["word"] == "cat"
    assert through_proxy("/words-api/similar?word=cat&min_count=1").json()["word"] == "cat"
    assert running.http.get("/words-api").headers["location"] == "/words-api/"


def test_a_prefix_may_look_like_a_route_and_keys_still_guard(models):
    with client(models, root_path="v1", api_keys="key") as http:
        assert http.get("/v1/models").status_code == 401
        http.headers["authorization"] = "Bearer key"
        assert http.get("/v1/models").json()["object"] == "list"


def test_openais_client_lists_the_models(running, space):
    with OpenAI(base_url=f"{running.url}/v1", api_key="none") as openai:
        [listed] = openai.models.list()
        assert (listed.id, listed.created) == ("themes", int(space.manifest.created.timestamp()))
        assert openai.models.retrieve("themes") == listed
        with pytest.raises(NotFoundError) as missing:
            openai.models.retrieve("other")
    assert missing.value.code == "unknown_model"
