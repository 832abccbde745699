"""Large bodies and large answers, for every POST route."""

import asyncio
import json
import threading
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st
from starlette.requests import Request

from tests.routes import examples
from tests.serving import client
from wordkin.api import handling
from wordkin.api.http.bodies import read_body
from wordkin.api.settings import Settings
from wordkin.errors import LimitExceeded

POSTS = [example for example in examples() if example.method == "POST"]


@pytest.fixture(scope="module")
def http(models):
    with client(models, max_results=3000, max_answer="200KB") as http:
        yield http


def refusal(response):
    assert response.status_code == 422
    fields = response.json()
    return fields["detail"] if "detail" in fields else fields["error"]["message"]


@pytest.mark.parametrize("example", POSTS, ids=str)
def test_a_body_of_many_values_is_refused_without_being_parsed(http, example):
    bodies = [example.changed([at], lambda _: [0] * 100_000).fields for at in example.places(list)]
    bodies.append(example.fields | {"unheard_of": [0] * 100_000})
    for body in (json.dumps(fields).encode() for fields in bodies):
        tracemalloc.start()
        answer = http.post(example.path, content=body)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert "WORDKIN_MAX_BATCH" in refusal(answer)
        assert peak < 5 * len(body)


@pytest.mark.parametrize("field", ["candidates", "positive"])
def test_words_between_commas_count_as_items(http, field):
    body = {"items": [{"word": "cat", field: ["cat," * 20_000]}]}
    assert "WORDKIN_MAX_BATCH" in refusal(http.post("/similar", json=body))


@pytest.mark.parametrize("item", [[[]] * 300, dict.fromkeys(map(str, range(900)))])
def test_many_short_lists_or_objects_are_refused_too(http, item):
    assert "WORDKIN_MAX_BATCH" in refusal(http.post("/similar", json={"items": [item] * 300}))


def test_only_the_first_fault_of_a_list_is_described(http):
    detail = refusal(http.post("/similar", json={"items": [{"word": "cat"}, *range(5000)]}))
    assert detail.startswith("body.items.1:")
    assert "items.2" not in detail


@given(st.text('\\",[]{}:a', max_size=6), st.integers(0, 12))
def test_what_stands_in_a_string_is_not_counted_wherever_the_body_is_cut(text, cut):
    def read(items):
        body = json.dumps([text] * items).encode()
        chunks = [body[:cut], *(body[at : at + 97] for at in range(cut, len(body), 97))]

        async def receive():
            return {"type": "http.request", "body": chunks.pop(0), "more_body": bool(chunks)}

        request = Request({"type": "http", "headers": []}, receive)
        assert b"".join(asyncio.run(read_body(request, limits)).pieces) == body

    limits = Settings(max_batch=2500)
    read(2500)
    with pytest.raises(LimitExceeded):
        read(2501)


def test_the_event_loop_handles_no_post_and_the_server_no_large_body(http, monkeypatch):
    threads, check = set(), handling.Call.check

    def noting(self, **given):
        threads.add(threading.current_thread())
        check(self, **given)

    monkeypatch.setattr(handling.Call, "check", noting)
    small = json.dumps({"a": "The cat drank.", "b": "A dog ate."})
    large = http.post("/compare", content=small.ljust(300_000))
    assert not threads
    assert large.json() == http.post("/compare", content=small).json()
    assert len(threads) == 1
    assert http.portal.call(threading.current_thread) not in threads


def test_sparse_vectors_count_as_their_weights_and_dense_ones_as_one(http):
    def ask(items, **fields):
        return http.post("/vector", json={"items": [{"word": "cat", **fields}] * items})

    fitting = 3000 // len(http.get("/vector?word=cat&space=sparse").json()["contexts"])
    assert ask(fitting, space="sparse").status_code == 200
    assert "WORDKIN_MAX_RESULTS" in refusal(ask(fitting + 1, space="sparse"))
    assert len(ask(300).json()["results"]) == 300


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/vector", {"items": [{"word": "cat"}] * 2000}),
        ("/v1/embeddings", {"input": ["cat"] * 2000}),
        ("/rank", {"query": "cat", "passages": [{"id": "a" * 210_000, "text": "cat"}]}),
    ],
)
def test_no_answer_is_larger_than_the_limit(http, path, body):
    assert "WORDKIN_MAX_ANSWER" in refusal(http.post(path, json=body))


def test_the_default_limits_admit_a_full_batch_of_long_vectors():
    limits, dimensions = Settings(), 1000
    assert limits.max_answer > limits.max_batch * dimensions * len("-0.012345678,")


@pytest.mark.parametrize(
    ("sent", "meant"),
    [
        (r"cat \ud83d", "cat \ufffd"),
        (r"\uDE00 cat \uD83D\ud83d\ude00", "\ufffd cat \ufffd😀"),
        (r"cat \\ud83d", r"cat \ud83d"),
    ],
)
def test_half_an_emoji_stands_as_one_replacement_character(http, sent, meant):
    body = f'{{"query": "cat", "passages": ["dog", {{"id": "{sent}", "text": "{sent}"}}]}}'
    expected = {"query": "cat", "passages": ["dog", {"id": meant, "text": meant}]}
    assert http.post("/rank", content=body).json() == http.post("/rank", json=expected).json()
    vectors = http.post("/v1/embeddings", content=f'{{"input": ["dog", "{sent}"]}}').json()["data"]
    assert len(vectors) == 2
